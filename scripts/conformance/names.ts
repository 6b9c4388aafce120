// Checks in the real Claude Code, against a scripted model, the names that the rules about a plugin's calls and arguments rest on. It needs Linux.
// Usage: names.ts <claude>, where <claude> is a copy that you have installed from npm into a scratch folder.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { ScriptedClient } from "../plugin/client.ts";
import { clientWithoutNetwork } from "../plugin/offline.ts";

const client = new ScriptedClient(await clientWithoutNetwork());
const at = (path: string): string => join(client.base, path);
const part = (keys: string): string => `---\n${keys}\ndescription: Sows.\n---\nSow.\n`;

const USER_ONLY = "disable-model-invocation: true";

/** An MCP server with one tool. */
const SERVER = `import json, sys
for line in sys.stdin:
    call = json.loads(line)
    result = {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"},
              "tools": [{"name": "count", "inputSchema": {"type": "object"}}]}
    if "id" in call: print(json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": result}), flush=True)
`;

const files: Record<string, string | object> = {
  "config/settings.json": { permissions: { allow: ["Skill", "Agent"] } },
  "club/.claude-plugin/marketplace.json": {
    name: "club",
    owner: { name: "Club" },
    plugins: [{ name: "garden", source: "./garden" }],
  },
  "club/garden/.claude-plugin/plugin.json": { name: "garden" },
  "club/garden/.mcp.json": {
    mcpServers: { "seed.bank": { command: "python3", args: ["${CLAUDE_PLUGIN_ROOT}/server.py"] } },
  },
  "club/garden/server.py": SERVER,
  "club/garden/skills/peas/SKILL.md": part("name: sow"),
  "club/garden/skills/forked/SKILL.md": part("context: fork\nagent: hoer"),
  "club/garden/commands/water.md": part("name: wet"),
  "club/garden/commands/beds/weed.md": `${part("argument-hint: <bed> <day>")}Weed [$0] [$1] [$2].\n`,
  "club/garden/skills/lime/SKILL.md": `${part("name: lime")}Lime by the skill.\n`,
  "club/garden/commands/lime.md": `${part("model: inherit")}Lime by the command.\n`,
  "club/garden/skills/mow/SKILL.md": `${part("name: mow")}Mow by the skill.\n`,
  "club/garden/commands/mow.md": `${part(USER_ONLY)}Mow by the command.\n`,
  "club/garden/commands/burn.md": part(USER_ONLY),
  "club/garden/agents/raker.md": part("name: hoer"),
  "club/garden/agents/beds/digger.md": part("model: inherit"),
};
for (const [path, content] of Object.entries(files)) {
  Deno.mkdirSync(dirname(at(path)), { recursive: true });
  Deno.writeTextFileSync(at(path), typeof content === "string" ? content : JSON.stringify(content));
}
await client.run(client.claude, "plugin", "marketplace", "add", at("club"));
await client.run(client.claude, "plugin", "install", "garden@club");

async function foundAmong(tool: "Skill" | "Agent", names: readonly string[]): Promise<string[]> {
  const found: string[] = [];
  for (const name of names) {
    const input = tool === "Skill"
      ? { skill: name }
      : { subagent_type: name, description: "Dig", prompt: "Dig" };
    const { heard } = await client.start("Sow the peas", { tool, input });
    if (!/Unknown skill|Agent type .* not found/.test(heard.slice(1).join())) found.push(name);
  }
  return found;
}

async function answerTo(skill: string): Promise<string> {
  return (await client.start("Sow the peas", { tool: "Skill", input: { skill } })).heard.slice(1).join();
}

const SKILLS = ["garden:peas", "garden:sow", "sow", "garden:water", "garden:wet", "wet", "garden:beds:weed"];
const AGENTS = ["garden:hoer", "garden:beds:digger"];
const skills = await foundAmong("Skill", [...SKILLS, "peas", "water", "beds:weed"]);
const agents = await foundAmong("Agent", [...AGENTS, "garden:raker", "hoer", "garden:digger", "digger"]);
const fork = await client.start("/garden:forked");
const withTwo = await client.start("/garden:beds:weed north today");
const lime = await answerTo("garden:lime");
const mow = await answerTo("garden:mow");
const burn = await answerTo("garden:burn");
await client.close();

assert.deepEqual({ skills, agents }, { skills: SKILLS, agents: AGENTS });
assert.match(fork.output, /"subagent_type":"general-purpose"/);
assert.deepEqual([...new Set(fork.output.match(/\bmcp__\w+/g))], ["mcp__plugin_garden_seed_bank__count"]);
assert.match(withTwo.heard[0]!, /Weed \[north\] \[today\] \[\$2\]/);
assert.match(lime, /Lime by the command/);
assert.match(mow, /Mow by the skill/);
assert.match(burn, /cannot be used with Skill tool/);
console.log("The client knows a plugin's parts and arguments by the names that the rules say.");
