import assert from "node:assert/strict";
import { type Sandbox, skillText } from "./harness.ts";

export const HINT = "rotate and compress the nginx access logs";
export const TASK = "Please rotate the nginx logs";

/** A trust home in its default place, and the commands on it. */
export class Trust {
  readonly home: string;

  constructor(readonly box: Sandbox) {
    this.home = `${box.env.HOME}/.claude/compounded`;
    box.write({
      "task.jsonl": `${JSON.stringify({ type: "user", message: { role: "user", content: TASK } })}\n`,
    });
  }

  /** Puts a skill in a folder, as the plugin would. */
  place(state: string, name: string, text = skillText(name, { body: `1. Run \`${name}\`.\n` }), hint = HINT) {
    this.box.write({
      [`${this.folder(state, name)}/SKILL.md`]: text,
      [`${this.folder(state, name)}/.verification_hint`]: hint,
    });
    return this;
  }

  folder(state: string, name: string) {
    return `${this.home}/skills/.${state}/${name}`;
  }

  statesOf(name: string) {
    return ["proposed", "verified", "trusted", "autonomous", "rejected"].filter((state) =>
      this.box.exists(this.folder(state, name))
    );
  }

  events() {
    return this.box.read(`${this.home}/skillrev/events.jsonl`).trim().split("\n").map((line) =>
      JSON.parse(line)
    );
  }

  async json(...args: string[]) {
    const { code, json, stderr } = await this.box.json(["trust", ...args]);
    assert.equal(code, 0, stderr);
    return json;
  }

  packet(name: string) {
    return this.json("packet", name, "--transcript", "task.jsonl");
  }

  import(name: string, answer: unknown) {
    return this.box.json(["trust", "import", name, "--input", "-"], { stdin: JSON.stringify(answer) });
  }

  async hook(input: unknown, env = {}) {
    const { code, stdout, stderr } = await this.box.run(["trust", "hook"], {
      stdin: typeof input === "string" ? input : JSON.stringify(input),
      env,
    });
    assert.equal(code, 0, stderr);
    return { ...JSON.parse(stdout), stderr };
  }
}

export function quotes({ sources }, ...paths: string[]) {
  return paths.map((path) => ({
    path,
    startLine: 1,
    endLine: 1,
    quote: sources.find((source) => source.path === path).text.split("\n")[0],
  }));
}

export function passFor(packet, more = {}) {
  const evidence = quotes(packet, "SKILL.md", "task/last-user-message");
  return {
    packetHash: packet.packetHash,
    judge: "test",
    verdict: "PASS",
    reason_code: "ok",
    reason_text: "It fits.",
    step_or_field: null,
    confidence: 0.9,
    evidence,
    ...more,
  };
}

export function failFor(packet, reason_code: string, ...paths: string[]) {
  return passFor(packet, {
    verdict: "FAIL",
    reason_code,
    reason_text: "It does not fit.",
    step_or_field: "step-1",
    evidence: quotes(packet, "SKILL.md", ...paths),
  });
}
