// Checks in the real Claude Code, against a scripted model, what it does with commands on load, hooks' answers and subagents. It needs Linux.
// Usage: behaviour.ts <claude>, where <claude> is a copy that you have installed from npm into a scratch folder.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { HOOK_ANSWERS, LOAD_COMMANDS } from "../lib/behaviour_probes.ts";
import { JUDGE_ROLE, ScriptedClient } from "../plugin/client.ts";
import { clientWithoutNetwork } from "../plugin/offline.ts";

const client = new ScriptedClient(await clientWithoutNetwork());
const part = (keys: string, body: string): string => `---\n${keys}\ndescription: Sows.\n---\n${body}\n`;

await client.installPlugin({
  ...Object.fromEntries(LOAD_COMMANDS.map(({ grant, command }, at) => [
    `commands/load${at}.md`,
    part(`allowed-tools: ${grant}`, `Now: !\`${command}\``),
  ])),
  "skills/lime/SKILL.md": part("name: lime\ndisable-model-invocation: true", "Spread the lime."),
  "skills/mow/SKILL.md": part("name: mow", "Mow the paths."),
  "agents/asker.md": part("name: asker\nskills: lime, mow\ntools: Read, AskUserQuestion", JUDGE_ROLE),
});

for (const [at, { command, loads }] of LOAD_COMMANDS.entries()) {
  const { output } = await client.start(`/garden:load${at}`);
  assert.equal(!output.includes("permission check failed"), loads, command);
}

// Without a way to ask, the main session has no such tool either.
client.flags = ["--permission-prompt-tool=stdio"];
let subagent = "";
client.judge = ({ tools, messages }) => {
  subagent = JSON.stringify({ tools, messages });
  return "Done.";
};
const input = { subagent_type: "garden:asker", description: "Ask", prompt: "Ask" };
const { output } = await client.start("Sow the peas", { tool: "Agent", input });
assert.match(output, /"AskUserQuestion"/);
assert.match(subagent, /Mow the paths/);
assert.doesNotMatch(subagent, /AskUserQuestion|Spread the lime/);
client.flags = [];

for (const [at, { command, blocks }] of HOOK_ANSWERS.entries()) {
  const hooks = { PreToolUse: [{ matcher: "Write", hooks: [{ type: "command", command }] }] };
  client.write({ "project/.claude/settings.json": { hooks } });
  const path = join(client.project, `bed${at}`);
  await client.start("Sow the peas", { tool: "Write", input: { file_path: path, content: "Peas" } });
  assert.equal(!existsSync(path), blocks, command);
}
await client.close();
console.log("The client treats commands on load, hooks' answers and subagents as the rules say.");
