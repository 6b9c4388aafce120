// Checks in the real Claude Code, against a scripted model, the names that the rules about a plugin's calls and arguments rest on. It needs Linux.
// Usage: names.ts <claude>, where <claude> is a copy that you have installed from npm into a scratch folder.
import assert from "node:assert/strict";
import { ScriptedClient } from "../plugin/client.ts";
import { clientWithoutNetwork } from "../plugin/offline.ts";

const client = new ScriptedClient(await clientWithoutNetwork());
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

await client.installPlugin({
  ".mcp.json": {
    mcpServers: { "seed.bank": { command: "python3", args: ["${CLAUDE_PLUGIN_ROOT}/server.py"] } },
  },
  "server.py": SERVER,
  "skills/peas/SKILL.md": part("name: sow"),
  "skills/forked/SKILL.md": part("context: fork\nagent: hoer"),
  "commands/water.md": part("name: wet"),
  "commands/beds/weed.md": `${part("argument-hint: <bed> <day>")}Weed [$0] [$1] [$2].\n`,
  "skills/lime/SKILL.md": `${part("name: lime")}Lime by the skill.\n`,
  "commands/lime.md": `${part("model: inherit")}Lime by the command.\n`,
  "skills/mow/SKILL.md": `${part("name: mow")}Mow by the skill.\n`,
  "commands/mow.md": `${part(USER_ONLY)}Mow by the command.\n`,
  "commands/burn.md": part(USER_ONLY),
  "agents/raker.md": part("name: hoer"),
  "agents/beds/digger.md": part("model: inherit"),
});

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
