// A copy of Claude Code with an empty environment and a scratch home, talking to the scripted model.
import { dirname, join } from "node:path";
import { shellQuote } from "../../src/text/strings.ts";
import { scratchFolder } from "../lib/data.ts";
import { must, skillrev } from "../lib/project.ts";
import { type ModelReply, type ModelRequest, serveModel, textIn } from "./model_api.ts";

/** The agent's next reply. A function gets all that the client has sent since the last one. */
export type Step = ModelReply | ((news: string) => ModelReply);

export interface Exchange {
  /** What the client sent to the model after each of its replies, and before the first. */
  heard: string[];
  output: string;
}

/** A text, or a value to save as JSON, for each path. */
export type Files = Record<string, string | object>;

/** A subagent whose prompt has these words is answered by `judge`. */
export const JUDGE_ROLE = "You are the judge of one skillrev packet";

export class ScriptedClient {
  readonly base = scratchFolder();
  readonly project = join(this.base, "project");
  readonly program = join(this.base, "bin", "skillrev");
  /** Answers the requests of the plugin's subagent. */
  judge: (request: ModelRequest) => ModelReply = () => "There is no judge yet.";
  /** Added to each turn. */
  flags: string[] = [];
  #steps: Step[] = [];
  #heard: string[] = [];
  readonly #server = serveModel((request) => this.#reply(request));

  constructor(readonly claude: string) {
    for (const folder of ["project", "bin", "home", "config", "tmp"]) Deno.mkdirSync(join(this.base, folder));
    // Deno's cache is in the real home, and nothing can be downloaded.
    const cache = Deno.env.get("DENO_DIR") ?? join(Deno.env.get("HOME") ?? "", ".cache", "deno");
    this.installProgram(`DENO_DIR=${shellQuote(cache)} exec ${skillrev().map(shellQuote).join(" ")} "$@"`);
  }

  installProgram(script: string): void {
    Deno.writeTextFileSync(this.program, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  write(files: Files, folder = "."): void {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.base, folder, name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      Deno.writeTextFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    }
  }

  /** Installs the files as the plugin `garden`, and lets the model start its skills and agents. */
  async installPlugin(files: Files): Promise<void> {
    const plugins = [{ name: "garden", source: "./garden" }];
    this.write({
      "config/settings.json": { permissions: { allow: ["Skill", "Agent"] } },
      "club/.claude-plugin/marketplace.json": { name: "club", owner: { name: "Club" }, plugins },
    });
    this.write({ ".claude-plugin/plugin.json": { name: "garden" }, ...files }, "club/garden");
    await this.run(this.claude, "plugin", "marketplace", "add", join(this.base, "club"));
    await this.run(this.claude, "plugin", "install", "garden@club");
  }

  run(...command: string[]): Promise<string> {
    const env = {
      HOME: join(this.base, "home"),
      TMPDIR: join(this.base, "tmp"),
      PATH: `${join(this.base, "bin")}:/usr/bin:/bin`,
      CLAUDE_CONFIG_DIR: join(this.base, "config"),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${this.#server.addr.port}`,
      ANTHROPIC_API_KEY: "scripted",
    };
    return must(command, { cwd: this.project, env, clearEnv: true, stdin: "null" });
  }

  /** The user's first turn in a new conversation. */
  start(prompt: string, ...steps: Step[]): Promise<Exchange> {
    return this.#turn([prompt], steps);
  }

  /** The user's next turn in the last conversation. */
  reply(prompt: string, ...steps: Step[]): Promise<Exchange> {
    return this.#turn(["--continue", prompt], steps);
  }

  close(): Promise<void> {
    return this.#server.shutdown();
  }

  async #turn(args: string[], steps: Step[]): Promise<Exchange> {
    [this.#steps, this.#heard] = [steps, []];
    // The rules that the manual suggests, and the tools of the scripted tasks.
    const allowed = [
      "Read(~/.claude/compounded/**)",
      "Bash(skillrev trust use * --corrected)",
      "Bash(skillrev trust import *)",
    ];
    const tools = [...allowed, "Bash(skillrev trust propose *)", "Bash(echo *)", "Bash(sleep *)", "Write"];
    const flags = [`--allowedTools=${tools.join()}`, "--output-format=stream-json", "--verbose", "--print"];
    return { output: await this.run(this.claude, ...flags, ...this.flags, ...args), heard: this.#heard };
  }

  #reply(request: ModelRequest): ModelReply {
    if (textIn(request.system).includes(JUDGE_ROLE)) {
      return this.judge(request);
    }
    // The client also asks for titles and summaries.
    if (!request.tools?.length) return "Logs";
    const { messages } = request;
    const news = textIn(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1));
    this.#heard.push(news);
    const step = this.#steps.shift() ?? "Nothing more to do.";
    return typeof step === "function" ? step(news) : step;
  }
}
