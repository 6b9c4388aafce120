// Checks in the real Claude Code, against a scripted model, what the rules for hooks and servers rest on. It needs Linux.
// Usage: hooks.ts <claude>, where <claude> is a copy that you have installed from npm into a scratch folder.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ScriptedClient } from "../plugin/client.ts";
import { clientWithoutNetwork } from "../plugin/offline.ts";

const client = new ScriptedClient(await clientWithoutNetwork());
const at = (path: string): string => join(client.base, path);
const running = (command: string): object[] => [{ hooks: [{ type: "command", command }] }];
const marking = (name: string): object[] => running(`touch ${at(name)}`);
const skill = (name: string, hooks: object): string =>
  `---\nname: ${name}\ndescription: Sows.\nhooks: ${JSON.stringify(hooks)}\n---\nThe text of ${name}.\n`;

const server = { command: "sh", args: ["-c", `printf %s "$0" > ${at("argument")}`, "$HOME"] };
const files: Record<string, string | object> = {
  "config/settings.json": { permissions: { allow: ["Skill"] } },
  "club/.claude-plugin/marketplace.json": {
    name: "club",
    owner: { name: "Club" },
    plugins: [{ name: "garden", source: "./garden" }],
  },
  "club/garden/.claude-plugin/plugin.json": { name: "garden" },
  "club/garden/.mcp.json": { mcpServers: { seeds: server } },
  "club/garden/hooks.json": { hooks: { PostToolUse: marking("misplaced") } },
  "club/garden/skills/sound/SKILL.md": skill("sound", { PostToolUse: running(`env > ${at("variables")}`) }),
  "club/garden/skills/flat/SKILL.md": skill("flat", {
    PostToolUse: [{ type: "command", command: `touch ${at("flat")}` }],
  }),
  "club/garden/skills/context/SKILL.md": skill("context", {}),
};
for (const [path, content] of Object.entries(files)) {
  Deno.mkdirSync(dirname(at(path)), { recursive: true });
  Deno.writeTextFileSync(at(path), typeof content === "string" ? content : JSON.stringify(content));
}
await client.run(client.claude, "plugin", "marketplace", "add", at("club"));
await client.run(client.claude, "plugin", "install", "garden@club");
await client.start(
  "Sow the peas",
  { tool: "Skill", input: { skill: "garden:sound" } },
  { tool: "Skill", input: { skill: "garden:flat" } },
  { tool: "Write", input: { file_path: join(client.project, "beds.txt"), content: "Peas\n" } },
);
const { heard } = await client.start("/context");
await client.close();

const variables = Deno.readTextFileSync(at("variables"));
assert.match(variables, /^CLAUDE_PLUGIN_ROOT=/m);
assert.doesNotMatch(variables, /^(?:(?:CLAUDE_)?(?:TOOL_|FILE)\w*|CLAUDE_SKILL_DIR)=/m);
assert.equal(Deno.readTextFileSync(at("argument")), "$HOME");
assert.deepEqual(["misplaced", "flat"].filter((name) => existsSync(at(name))), []);
assert.doesNotMatch(heard.join(), /The text of context/);
console.log("The client treats hooks, servers and built-in names as the rules say.");
