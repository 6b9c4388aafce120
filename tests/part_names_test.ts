// Calls of a plugin's own commands, skills and agents, by the names that Claude Code knows them by.
import assert from "node:assert/strict";
import { examplePlugin } from "../src/kinds/plugin/rules/example.ts";
import { fix, lint } from "../src/library/mod.ts";
import { test } from "./harness.ts";

const part = (keys, body = "Sow.") =>
  `---\n${keys}\ndescription: Sows. Use when asked to sow.\n---\n${body}\n`;
const PARTS = examplePlugin({}, {
  "skills/peas/SKILL.md": part("name: sow-peas"),
  "commands/water.md": part("name: wet"),
  "commands/weed.md": part("model: inherit"),
  "commands/review.md": part("model: inherit"),
  "agents/digger.md": part("name: Bed Digger"),
  "agents/raker.md": part("model: inherit"),
  "agents/plan.md": part("name: plan"),
  "agents/beds/a.md": part("name: hoer"),
});
const calling = (body, keys = "name: other") => ({ ...PARTS, "skills/caller/SKILL.md": part(keys, body) });
const twoPlugins = (body, command = "mow") => ({
  ...Object.fromEntries(Object.entries(PARTS).map(([path, text]) => [`one/${path}`, text])),
  "two/.claude-plugin/plugin.json": '{ "name": "garden-tools" }',
  [`two/commands/${command}.md`]: part("model: inherit", body),
});
const userOnly = (body) => ({ ...calling(body), "commands/burn.md": part("disable-model-invocation: true") });
const agent = (name) => `Start \`subagent_type: "${name}"\`.`;
const ofParts = (findings) => findings.map(({ rule }) => rule).filter((rule) => rule.startsWith("part_"));

const CASES = {
  "skills and commands by their names": [calling("Run /garden:sow-peas and Skill(garden:wet).")],
  "and by their paths": [calling("Run /garden:peas and Skill(garden:water).")],
  "by neither": [calling("Run /garden:mulch."), "part_exists"],
  "agents by their names": [
    calling(["bed-digger", "raker", "beds:hoer"].map((a) => agent(`garden:${a}`)).join("\n")),
  ],
  "an agent by a file name that is not its name": [calling(agent("garden:digger")), "part_exists"],
  "an agent without its subfolder": [calling(agent("garden:hoer")), "part_exists"],
  "a skill as an agent": [calling(agent("garden:peas")), "part_exists"],
  "a call that the text forbids": [calling('Do NOT call `Task(subagent_type="garden:peas")`.')],
  "an agent without the namespace": [calling(agent("raker")), "part_namespace"],
  "a fork's agent without it": [calling("Sow.", "context: fork\nagent: raker"), "part_namespace"],
  "a command without it": [calling('Call Skill(skill: "weed").'), "part_namespace"],
  "a skill's folder without it": [calling("Call Skill(peas)."), "part_namespace"],
  "a declared name, which needs none": [calling("Call Skill(sow-peas) and Skill(wet).")],
  "a fork's agent with it": [calling("Sow.", "context: fork\nagent: garden:raker")],
  "an agent with no fork": [calling("Sow.", "agent: raker")],
  "the client's own": [calling(`${agent("Plan")} Call Skill(review).`)],
  "someone else's": [calling(`${agent("mower")} ${agent("lawn:raker")}`)],
  "names in prose": [calling("Ask the raker agent, then run /weed.")],
  "both spellings": [calling(`${agent("garden:raker")} Outside the plugin: ${agent("raker")}`)],
  "an example": [calling(`For example, ${agent("raker")}`)],
  "a subfolder's name as the namespace": [
    { ...calling("Run /beds:turn."), "commands/beds/turn.md": part("model: inherit") },
    "part_namespace",
  ],
  "a namespace that resembles the plugin's": [calling("Run /Gar-den:weed."), "part_namespace"],
  "that namespace, with a part that the plugin lacks": [calling("Run /Gar-den:mulch.")],
  "a namespace unlike it": [calling("Run /lawn:weed.")],
  "a name that is declared with a colon": [
    { ...calling("Run /beds:turn."), "commands/beds/turn.md": part("name: beds:turn") },
  ],
  "a part of another plugin": [twoPlugins("Run /garden:weed and /garden:wet.")],
  "a part that the other plugin lacks": [twoPlugins("Run /garden:mulch."), "part_exists"],
  "another plugin whose name is in the caller's": [twoPlugins("Run /garden:weed.", "weed")],
  "a project's call of its plugin": [
    { ...twoPlugins("Mow."), ".claude/commands/a.md": part("model: inherit", agent("garden:mower")) },
    "part_exists",
  ],
  "a call in words": [calling("Use the `garden:mulch` skill."), "part_exists"],
  "a call in words that names the tool": [calling('Call the Skill tool with "garden:mulch".'), "part_exists"],
  "a part that only users start": [userOnly("Call Skill(garden:burn)."), "part_user_only"],
  "that part, in words": [userOnly("Invoke the garden:burn skill."), "part_user_only"],
  "that part, as the caller": [userOnly("It is started through the Skill tool by `garden:burn`.")],
  "that part, ruled out": [userOnly("You must not load the garden:burn skill.")],
  "that part, left to the user": [userOnly("Tell the user to invoke the garden:burn skill.")],
  "the plugin that this one was forked from": [
    calling("With the Gar-den plugin, use the Gar-den:weed skill, else garden:weed."),
  ],
  "that part, offered to the user": [userOnly("Tell the user to run /garden:burn.")],
  "that part, where a skill has its name": [{
    ...userOnly("Call Skill(garden:burn)."),
    "skills/burn/SKILL.md": part("name: burn"),
  }],
  "outside a plugin": [{
    ".claude/agents/raker.md": part("name: raker"),
    ".claude/commands/sow.md": part("model: inherit", agent("raker")),
  }],
};
for (const [name, [files, ...rules]] of Object.entries(CASES)) {
  Deno.test(`calls of parts: ${name}`, async () => {
    assert.deepEqual(ofParts((await lint({ files })).findings), rules);
  });
}

Deno.test("the unsafe fix gives every call its full name", async () => {
  const files = calling(`${agent("hoer")}\n\n${agent("hoer")}`, "name: caller\ncontext: fork\nagent: raker");
  const full = agent("garden:beds:hoer");
  assert.equal(
    (await fix({ files, unsafe: true })).files["skills/caller/SKILL.md"],
    part("name: caller\ncontext: fork\nagent: garden:raker", `${full}\n\n${full}`),
  );
});

test("a cached result lapses when the agent that it calls gets another name", async (box) => {
  box.commit(calling(agent("garden:raker")));
  const found = async () => ofParts((await box.json(["lint"])).json.findings);
  assert.deepEqual([await found(), await found()], [[], []]);
  box.commit({ "agents/raker.md": part("name: comber") });
  assert.deepEqual([await found(), await found()], [["part_exists"], ["part_exists"]]);
});

test("a cached result lapses when the plugin that it calls appears, or loses the part", async (box) => {
  const manifest = "one/.claude-plugin/plugin.json";
  const { [manifest]: garden, ...others } = twoPlugins("Run /garden:mulch.");
  const found = async () => ofParts((await box.json(["lint"])).json.findings);
  box.commit(others);
  assert.deepEqual(await found(), []);
  box.commit({ [manifest]: garden });
  assert.deepEqual(await found(), ["part_exists"]);
  box.commit({ "one/commands/a.md": part("name: mulch") });
  assert.deepEqual(await found(), []);
  box.commit({ "one/commands/a.md": part("name: cover") });
  assert.deepEqual(ofParts((await box.json(["lint", "--changed", "HEAD~1"])).json.findings), ["part_exists"]);
});

Deno.test("a page among the agents is a note if a skill reads it by its path", async () => {
  const severityOf = async (body) =>
    (await lint({ files: { ...calling(body), "agents/grader.md": "Grade the peas.\n" } })).findings
      .find(({ rule }) => rule === "prompt_fields").severity;
  assert.equal(await severityOf("Sow."), "warning");
  assert.equal(await severityOf("Give it `${CLAUDE_PLUGIN_ROOT}/agents/grader.md`."), "info");
});

test("one skill, linted outside Git, knows the names of its plugin's parts", async (box) => {
  const files = calling(`Run /garden:sow-peas.\n\n${agent("raker")}`);
  box.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [`../plain/${path}`, text])));
  const { json } = await box.json(["-C", "../plain", "lint", "skills/caller"]);
  assert.deepEqual(ofParts(json.findings), ["part_namespace"]);
});

test("--changed reports a command whose agent the change renames", async (box) => {
  box.commit({ ...PARTS, "commands/sow.md": part("model: inherit", agent("garden:raker")) });
  box.commit({ "agents/raker.md": part("name: comber") });
  const { json } = await box.json(["lint", "--changed", "HEAD~1"]);
  assert.deepEqual(ofParts(json.findings), ["part_exists"]);
});

Deno.test("the tools of a plugin's own server have the plugin in their names", async () => {
  const path = "agents/a.md";
  const withTools = (tools) => ({
    ...examplePlugin(),
    ".mcp.json": '{"seeds": {"type": "http", "url": "https://seeds.example.org"}}',
    [path]: part(`name: a\ntools: ${tools}`),
  });
  const full = "mcp__plugin_garden_seeds";
  const { files } = await fix({
    files: withTools("mcp__seeds__count, mcp__seeds, mcp__seeds-2__count"),
    unsafe: true,
  });
  assert.equal(files[path], withTools(`${full}__count, ${full}, mcp__seeds-2__count`)[path]);
  for (const tools of [`mcp__seeds__count, ${full}__count`, "mcp__soil__test"]) {
    assert.deepEqual((await lint({ files: withTools(tools) })).findings, []);
  }
});

test("a cached lint sees a plugin's new server", async (box) => {
  box.stage({ ...examplePlugin(), "agents/a.md": part("name: a\ntools: mcp__seeds__count") });
  assert.deepEqual((await box.json(["lint"])).json.findings, []);
  box.stage({ ".mcp.json": '{"seeds": {"type": "http", "url": "https://seeds.example.org"}}' });
  assert.deepEqual((await box.json(["lint"])).json.findings.map(({ rule }) => rule), ["server_tool"]);
});

Deno.test("a command hides the plugin's skill of its name, unless only users start it", async () => {
  const found = async (command, files = PARTS) =>
    (await lint({ files: { ...files, "commands/peas.md": command } })).findings
      .filter(({ rule }) => rule === "shadowed_skill").map(({ severity }) => severity);
  assert.deepEqual(await found(part("model: inherit")), ["warning"]);
  assert.deepEqual(await found("Sow peas.\n"), ["warning"]);
  assert.deepEqual(await found(part("model: inherit", "Read ../skills/peas/SKILL.md.")), ["info"]);
  assert.deepEqual(await found(part("disable-model-invocation: true")), []);
  assert.deepEqual(await found(part("model: inherit"), examplePlugin()), []);
  const hidden = { ...PARTS, "skills/peas/SKILL.md": part("disable-model-invocation: true") };
  assert.deepEqual(await found(part("model: inherit"), hidden), []);
  assert.deepEqual(await found(part("model: inherit", "Use the garden:peas skill."), hidden), ["warning"]);
});

test("a cached lint and --changed see a skill that the model may no longer start, and a new namesake", async (box) => {
  box.commit({ ...PARTS, "commands/sow.md": part("model: inherit", "Call Skill(garden:weed).") });
  const rules = async (...args) =>
    (await box.json(["lint", ...args])).json.findings.map(({ rule }) => rule)
      .filter((rule) => /^(?:part_|shadowed)/.test(rule));
  assert.deepEqual(await rules(), []);
  box.stage({
    "commands/weed.md": part("disable-model-invocation: true"),
    "skills/water/SKILL.md": part("name: water"),
  });
  for (const args of [[], ["--changed", "HEAD"]]) {
    assert.deepEqual(await rules(...args), ["part_user_only", "shadowed_skill"]);
  }
});
