import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { quoted, wholeSubject } from "../../../text/secrets.ts";
import { hasIgnoredKeys } from "../../plugin/agent_keys.ts";
import { commandsOnLoad } from "../commands_on_load.ts";
import { examples } from "../example.ts";
import type { Skill } from "../skill.ts";
import { textFiles } from "../text_files.ts";
import { atKey } from "../yaml_entries.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

const AS_A_STEP = "Make it a step that the agent takes";

/** One step of a pipe that only looks at the project. */
const LOOKS =
  /^(?:git (?:status|diff|log|show|describe|rev-parse|ls-files|shortlog|branch(?: (?:--show-current|--list|--sort=-?\w+|-[arv]+))*$)|gh (?:pr|issue) (?:view|list|diff)|(?:ls|find|grep|head|tail|wc|tr|cut|pwd|echo|test)\b|(?:sort|uniq)(?: -[cnru]+)*$|date(?: \+\S+)?$|true$)/;
const ACTS = /[$`<>~&]|(?:^|[\s"'])(?:\/|\.\.)|\.env\b|\s--?(?:exec|ok|delete|fprint|fls|output|ext-diff)/;

const MANIFEST = ".claude-plugin/plugin.json";
const STARTED_BY_PLUGIN = [
  { path: "hooks/hooks.json", cue: /"hooks"\s*:\s*\{\s*"/, what: "hooks" },
  { path: ".mcp.json", cue: /"command"\s*:/, what: "MCP servers" },
  { path: MANIFEST, cue: /"hooks"\s*:\s*[[{]?\s*["{]/, what: "hooks" },
  { path: MANIFEST, cue: /"mcpServers"\s*:\s*[[{]?\s*["{]/, what: "MCP servers" },
];

export const runsUnasked: SkillRule = {
  id: "runs_unasked",
  kind: "skill",
  category: "security",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "Nothing runs merely because the skill is loaded",
  detail:
    "Claude Code runs these before the agent decides anything: hooks in the front matter, a command in backticks " +
    "after an exclamation mark (even in a fenced example), and a fence whose language is an exclamation mark. " +
    "If the skill's folder is also a plugin, its hooks and MCP servers start though the skill is never used. " +
    "The hooks of an agent that only a Claude Code plugin ships never run, and `prompt_key` reports them. " +
    "In a slash command, which a user starts, one that only looks at the project, as `git status` does, gets a note.",
  examples: examples({ body: "Today is !`date`." }, { body: "Run `date` to learn the day." }),
  *check(skill): Iterable<Problem> {
    const hooks = skill.frontMatter.fields.get("hooks")?.value;
    if (hooks && !hasIgnoredKeys(skill)) {
      const subject = wholeSubject(JSON.stringify(hooks));
      yield {
        ...atKey(skill, "hooks"),
        message: `The ${skill.role} installs hooks`,
        hint: AS_A_STEP,
        subject,
      };
    }
    yield* commandsInBody(skill);
    if (skill.paths.includes(MANIFEST)) yield* startedByPlugin(skill);
  },
};

function onlyLooks(command: string): boolean {
  const steps = command.replace(/2>(?:\/dev\/null|&1)/g, "").split(/\|\|?|&&|[;\n]/);
  return steps.every((step) => LOOKS.test(step.trim()) && !ACTS.test(step));
}

function* commandsInBody(skill: Skill): Iterable<Problem> {
  const { role } = skill;
  const runs = `when the ${role} is loaded`;
  for (const { command, range, isBlock } of commandsOnLoad(skill)) {
    const shown = quoted(command.trim());
    const problem = { ...range, hint: AS_A_STEP, subject: wholeSubject(command) };
    if (isBlock) yield { ...problem, message: `The \`\`\`! block with ${shown} runs ${runs}` };
    else {
      const severity = role === "command" && onlyLooks(command) ? "info" : "warning";
      yield { ...problem, severity, message: `${shown} runs ${runs}` };
    }
  }
}

function* startedByPlugin(skill: Skill): Iterable<Problem> {
  for (const { path, cue, what } of STARTED_BY_PLUGIN) {
    const text = textFiles(skill).find((file) => file.path === path)?.text ?? "";
    const match = cue.exec(text);
    if (!match) continue;
    yield {
      path,
      ...new SourceFile(path, text).range(match.index, text.indexOf('"', match.index + 1) + 1),
      message:
        `The skill's folder is also a plugin, so these ${what} run at start-up, though the skill is never used`,
      hint: "Ship the plugin apart from the skill, so that the user chooses to install it",
      subject: what,
    };
  }
}
