// Hooks, servers and agents that load and then do nothing, each beside its look-alikes.
import assert from "node:assert/strict";
import { fix, lint } from "../src/library/mod.ts";
import { skillText } from "./harness.ts";

const MANIFEST = ".claude-plugin/plugin.json";
const MARKETPLACE = ".claude-plugin/marketplace.json";
const HOOKS = "hooks/hooks.json";
const ROOT = "${CLAUDE_PLUGIN_ROOT}";
const SCRIPT = "#!/bin/sh\ndate\n";
const SKILL = { "skills/peas/SKILL.md": skillText("peas") };
const json = (value) => JSON.stringify(value, null, 2);
const plugin = (fields = {}, files = {}) => ({ [MANIFEST]: json({ name: "garden", ...fields }), ...files });
const market = (entry, files = {}) => ({
  [MARKETPLACE]: json({ name: "club", owner: { name: "Club" }, plugins: [{ name: "garden", ...entry }] }),
  ...files,
});
const run = (command, fields = {}) => [{ type: "command", command, ...fields }];
const matching = (matcher, event = "PreToolUse") => ({
  hooks: { [event]: [{ matcher, hooks: run("date") }] },
});
const running = (command, fields = {}) => json({ hooks: { Stop: [{ hooks: run(command, fields) }] } });
const hook = (command, fields = {}) =>
  plugin({}, { [HOOKS]: running(command, fields), "hooks/a.sh": SCRIPT });
const ownHook = (command) => ({
  ".claude/settings.json": running(command),
  ".claude/hooks/a.sh": SCRIPT,
  ...SKILL,
});
const server = (fields, manifest = {}) =>
  plugin(manifest, { ".mcp.json": json({ mcpServers: { seeds: fields } }), "server/app.py": "" });
const prompt = (keys = "") => `---\ndescription: Sows.\n${keys}\n---\nSow.\n`;
const agent = (keys, files = {}) => plugin({}, { "agents/a.md": prompt(keys), ...files });
const openai = (text) => ({ ...SKILL, "skills/peas/agents/openai.yaml": text });
const OPTION = { key: { type: "string", title: "Key", description: "The key." } };
const AGENT_HOOKS = `hooks: { Stop: [{ command: date }] }`;

async function assertFinds(files, ...expected) {
  const { findings } = await lint({ files, executable: [] });
  const found = findings.filter(({ rule }) => rule !== "hook_quotes")
    .map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`);
  assert.equal(found.length, expected.length, `${found.join("\n")}\n${json(files)}`);
  found.forEach((text, at) => assert.match(text, expected[at]));
}

Deno.test("a folder's variable is put in quotes wherever a shell would split it", async () => {
  const fixed = async (files) =>
    (await fix({ files, unsafe: true, executable: ["hooks/a.sh"] })).files[HOOKS];
  const mended = [
    [`sh ${ROOT}/hooks/a.sh`, `sh "${ROOT}"/hooks/a.sh`],
    [
      `cd $CLAUDE_PROJECT_DIR && sh "${ROOT}/hooks/a.sh"`,
      `cd "$CLAUDE_PROJECT_DIR" && sh "${ROOT}/hooks/a.sh"`,
    ],
    [`echo "a\\"" --in=${ROOT}`, `echo "a\\"" --in="${ROOT}"`],
  ];
  for (const [before, after] of mended) assert.equal(await fixed(hook(before)), running(after));
  const sound = [
    hook(`sh "${ROOT}"/hooks/a.sh`),
    hook(`bash -c 'sh "${ROOT}/hooks/a.sh"'`),
    hook("DIR=$CLAUDE_PLUGIN_ROOT date"),
    hook(`echo "$(cat "${ROOT}/hooks/a.sh")"`),
    hook(`${ROOT}/hooks/a.sh`, { args: [] }),
    server({ command: "python3", args: [`${ROOT}/server/app.py`] }),
  ];
  for (const files of sound) {
    const { findings } = await lint({ files });
    assert.deepEqual(findings.filter(({ rule }) => rule === "hook_quotes"), [], json(files));
  }
});

Deno.test("a matcher that can never match is reported wherever hooks are", async () => {
  const dead = [
    ["Bash(git commit:*)", /sees only the tool's name/],
    ["Edit|Skill(sow)", /"Skill\(sow\)" never/],
    ["Bash:git", /sees only/],
    [".*\\.py$", /sees only/],
    ['tool == "Bash" && input matches "(a|b)"', /sees only/],
    ['tool == "Edit" || tool == "Write"', /matches every tool/],
    ["*.py", /not a valid regular expression/],
    ["Edit|write", /"write" in the matcher/],
    ["mcp__seeds", /a server and no tool/],
    ["start", /no cause of SessionStart/, "SessionStart"],
    ["Auto", /"Auto" in the matcher/, "PreCompact"],
  ];
  for (const [matcher, message, event] of dead) {
    const value = matching(matcher, event);
    await assertFinds(plugin({}, { [HOOKS]: json(value) }), message);
    await assertFinds({ ".claude/settings.json": json(value), ...SKILL }, message);
    const keys = `hooks: ${JSON.stringify(value.hooks)}`;
    const { findings } = await lint({ files: { ".claude/commands/a.md": prompt(keys) } });
    assert.match(findings.find(({ rule }) => rule === "hooks_field").message, message);
  }
});

Deno.test("a matcher that can match is left alone", async () => {
  const live = "* .* Bash|bash Edit,Write (Write|Edit) Task(Create|Update) Bash(Output)? Bash(.*) ^Bash$ " +
    "mcp__seeds__.* mcp__my-seeds__list apply_patch TaskGet Edit|\\s?Write mcp__.*[.:]?x";
  for (const matcher of ["", "Edit | Write", ...live.split(" ")]) {
    await assertFinds(plugin({}, { [HOOKS]: json(matching(matcher)) }));
  }
  for (
    const [matcher, event] of [["startup|later", "SessionStart"], ["*.md", "FileChanged"], ["a b", "Stop"]]
  ) {
    await assertFinds(plugin({}, { [HOOKS]: json(matching(matcher, event)) }));
  }
  await assertFinds({ ".codex/hooks.json": json(matching("bash")) });
});

Deno.test("a matcher's fix is unsafe, and changes only the matcher", async () => {
  const keys = "hooks:\n  PreToolUse:\n    - hooks: [{ type: command, command: bash }]\n      matcher: bash";
  const files = plugin({}, { [HOOKS]: json(matching("edit|Write")), "commands/a.md": prompt(keys) });
  assert.deepEqual((await fix({ files })).files, {});
  assert.deepEqual((await fix({ files, unsafe: true })).files, {
    [HOOKS]: json(matching("Edit|Write")),
    "commands/a.md": prompt(keys.replace("matcher: bash", "matcher: Bash")),
  });
});

const uv = (...args) => server({ command: "uv", args });
const gemini = (path) => ({
  "gemini-extension.json": json({
    name: "x",
    version: "1.0.0",
    mcpServers: { a: { command: "node", args: [path] } },
  }),
  "a.js": "",
});
const GARDEN = { [`garden/${MANIFEST}`]: json({ name: "garden" }), "garden/commands/a.md": prompt() };
const COMMANDS = {
  "commands/a.md": prompt(),
  "commands/b.md": prompt(),
  "commands/README.md": "Commands.\n",
};

const CASES = {
  "a server's command with arguments": [
    server({ command: "npx -y seeds" }),
    /^error plugin_shape: .*holds arg/,
  ],
  "a script with a flag": [server({ command: `${ROOT}/server/app.py --stdio` }), /holds arg/, /no run bit/],
  "a program in a folder with a space": [server({ command: "/Applications/My Seeds.app/seeds" })],
  "an undeclared option": [
    server({ command: "x", env: { K: "${user_config.key}" } }),
    /^error server_variable/,
  ],
  "a declared option": [server({ command: "x", args: ["${user_config.key}"] }, { userConfig: OPTION })],
  "a channel's option": [
    server({ command: "x", args: ["${user_config.key}"] }, {
      channels: [{ server: "seeds", userConfig: OPTION }],
    }),
  ],
  "a placeholder": [server({ command: "node", args: ["/path/to/a.js"] }), /is a placeholder/],
  "a placeholder outside a plugin": [{ ".mcp.json": json({ mcpServers: { a: { command: "/path/to/a" } } }) }],
  "uv with a missing script": [
    uv("--directory", `${ROOT}/server`, "run", "main.py"),
    /"main.py" does not exist/,
  ],
  "uv with its script": [uv("run", "--directory", `${ROOT}/server`, "python", "app.py")],
  "uv with an entry point": [uv("--directory", ROOT, "run", "seeds", "--out", "b.py")],
  "Gemini's separator and a missing file": [gemini("${extensionPath}${/}b.js"), /b.js" does not exist/],
  "Gemini's separator": [gemini("${extensionPath}${/}a.js")],

  "servers under another key": [
    plugin({}, { ".mcp.json": json({ servers: { a: { command: "x" } } }) }),
    /servers is not the key/,
  ],
  "a server that is named mcp": [plugin({}, { ".mcp.json": json({ mcp: { command: "x" } }) })],
  "a variable in a manifest's path": [plugin({ commands: `${ROOT}/commands` }, COMMANDS), /has a variable/],
  "a pattern in a manifest's path": [plugin({ commands: "./commands/*.md" }, COMMANDS), /is a pattern/],
  "a source that is the manifest's folder": [
    market({ source: "./garden/.claude-plugin" }, GARDEN),
    /^error manifest_path: .*manifest's folder/,
  ],
  "a source of that name with its parts": [market({ source: "./.claude-plugin" }, {
    ".claude-plugin/commands/a.md": prompt(),
  })],
  "an address as a repository": [
    market({ source: { source: "github", repo: "https://github.com/a/b" } }),
    /^error plugin_shape: .*owner\/name/,
  ],
  "a repository": [market({ source: { source: "github", repo: "a-b/c.js" } })],

  "a misspelt key of a manifest": [plugin({ mcpservers: {} }), /^warning plugin_shape: .*"mcpservers"/],
  "a manifest's own keys": [plugin({ _hooks: {}, category: "a", authors: [], author: { name: "Ada" } })],
  "a misspelt key for Codex": [
    openai("policy:\n  allow-implicit-invocation: false\n"),
    /Codex ignores the key/,
  ],
  "a key outside its section": [openai("display_name: Peas\n"), /ignores the key "display_name"/],
  "a key in another section": [openai("interface:\n  allow_implicit_invocation: false\n"), /ignores the key/],
  "other tools' keys for Codex": [openai("version: 1\ntools: []\ninterface:\n  display_name: Peas\n")],
  "mcp.json without its dot": [plugin({}, { "mcp.json": "{}" }), /does not read "mcp.json"/],
  "Cursor's mcp.json": [plugin({}, { "mcp.json": "{}", ".cursor-plugin/plugin.json": json({ name: "a" }) })],
  "skills in skill/": [plugin({}, { "skill/peas/SKILL.md": skillText("peas") }), /does not read "skill"/],
  "code in skill/": [plugin({}, { "skill/a.py": "" })],
  "a project's stray files": [
    { ".claude/hooks.json": running("date"), ".claude/mcp.json": "{}" },
    /does not read ".claude\/hooks.json"/,
    /does not read ".claude\/mcp.json"/,
  ],
  "such a file that a manifest names": [
    plugin({ hooks: "./.claude/hooks.json" }, { ".claude/hooks.json": running("date") }),
  ],
  "an agent in .claude/agent": [{ ".claude/agent/a.md": prompt("name: a") }, /prompt_location/],
  "an agent in .opencode/agent": [{ ".opencode/agent/a.md": prompt("name: a") }],
  "a language server without its languages": [
    plugin({}, { ".lsp.json": json({ go: { command: "gopls" } }) }),
    /^error plugin_shape: go.extensionToLanguage is missing/,
  ],
  "a language server": [
    plugin({}, { ".lsp.json": json({ go: { command: "gopls", extensionToLanguage: { ".go": "go" } } }) }),
  ],
  "a list that leaves out a command": [
    plugin({ commands: ["./commands/a.md"] }, COMMANDS),
    /load "commands\/b.md"$/,
  ],
  "a list that names the folder": [plugin({ commands: ["./commands/"] }, COMMANDS)],

  "two agents with one name": [
    agent("name: a", { "agents/b.md": prompt("name: a") }),
    /duplicate_name: .*agents\/b.md/,
    /duplicate_name: .*agents\/a.md/,
  ],
  "one name in two namespaces": [
    agent("name: a", { "agents/deep/a.md": prompt("name: a"), ".claude/agents/a.md": prompt("name: a") }),
  ],
  "an agent's misspelt tool and model": [
    agent("tools: Raed, Grep\nmodel: sonet"),
    /"Raed"/,
    /no model "sonet"/,
  ],
  "other tools and models": [agent("tools: Read, TaskGet, Agent(a, b), mcp__a__b\nmodel: Sonnet")],
  "another client's agent": [{ ".github/agents/a.md": prompt("tools: Raed\nmodel: sonet") }],
  "a command's open grant": [
    plugin({}, { "commands/a.md": prompt("allowed-tools: Bash(git add:*") }),
    /does not end with its parenthesis/,
  ],
  "a grant with a list's bracket": [
    plugin({}, { "commands/a.md": prompt('allowed-tools: "[Bash(ls:*)]"') }),
    /the bracket becomes a part of the grant/,
  ],
  "a command's quoted grant": [plugin({}, { "commands/a.md": prompt('allowed-tools: Read, "Bash(ls:*)"') })],

  "keys that a plugin's agent cannot have": [
    agent(`${AGENT_HOOKS}\nmcpServers: [a]\npermissionMode: plan`),
    /^warning prompt_key: .*"hooks"/,
    /"mcpServers"/,
    /"permissionMode"/,
  ],
  "such keys that ask for nothing": [agent("permissionMode: default\nmcpServers: []")],
  "such keys in a project's agent": [{ ".claude/agents/a.md": prompt("name: a\npermissionMode: plan") }],

  "a script from the project": [hook('sh "$CLAUDE_PROJECT_DIR"/hooks/a.sh'), /user's project/],
  "a script from .claude": [hook("sh .claude/hooks/a.sh"), /user's project/],
  "a script from the home folder": [hook("sh ~/.claude/hooks/a.sh"), /user's home folder/],
  "a misspelt root in front matter": [
    plugin({}, {
      "commands/a.md": prompt(`hooks: ${JSON.stringify({ Stop: [{ hooks: run("sh $PLUGIN_DIR/a.sh") }] })}`),
      "a.sh": SCRIPT,
    }),
    /runs_unasked/,
    /hooks_field: .*does not set/,
  ],
  "a misspelt root": [hook("sh ${CLAUDE_PLUGIN_DIR}/hooks/a.sh"), /does not set/],
  "a root in single quotes": [hook("sh '$CLAUDE_PLUGIN_ROOT/hooks/a.sh'"), /single quotes/],
  "single quotes that do no harm": [hook(`sh -c '$CLAUDE_PLUGIN_ROOT/hooks/a.sh'; sh '${ROOT}/hooks/a.sh'`)],
  "the user's own script": [hook('sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/mine.sh')],
  "the user's copy, if there is one": [hook("[ -f .claude/hooks/a.sh ] && sh .claude/hooks/a.sh")],
  "a root that the command sets": [hook("PLUGIN_DIR=$(find-it); sh $PLUGIN_DIR/hooks/a.sh")],
  "a missing script after cd": [hook(`cd "${ROOT}" && node hooks/b.js`), /"hooks\/b.js" does not exist/],
  "a script after cd": [hook(`cd "${ROOT}/hooks" && sh a.sh b.js`)],
  "a script behind timeout": [hook(`MODE=1 timeout 5 ${ROOT}/hooks/a.sh`), /hook_not_executable/],
  "an interpreter behind timeout": [hook(`timeout 5 sh ${ROOT}/hooks/a.sh`)],
  "a command that does not parse": [hook("if true; then date"), /^warning hook_syntax/],
  "a command for PowerShell": [hook("if ($a) { date }", { shell: "powershell" })],
  "a project's missing script": [ownHook("bash .claude/hooks/b.sh"), /b.sh" does not exist/],
  "a project's script without its run bit": [ownHook(".claude/hooks/a.sh"), /hook_not_executable/],
  "a project's hook with a plugin's root": [ownHook(`sh ${ROOT}/a.sh`), /only for the hooks of a plugin/],
  "a project's script": [ownHook("sh .claude/hooks/a.sh out/b.js; echo 'then; sh c.sh now'")],
  "a project's optional script": [ownHook("[ -f b.sh ] && sh b.sh")],
  "a project's script in another folder": [ownHook("cd tools && sh b.sh")],
};

for (const [name, [files, ...expected]] of Object.entries(CASES)) {
  Deno.test(`plugin faults: ${name}`, () => assertFinds(files, ...expected));
}

Deno.test("an agent's hooks stay a security finding where they may run", async () => {
  const projects = [
    agent(AGENT_HOOKS, { ".cursor-plugin/plugin.json": json({ name: "garden" }) }),
    plugin({ agents: "./.claude/agents/a.md" }, { ".claude/agents/a.md": prompt(AGENT_HOOKS) }),
  ];
  for (const files of projects) {
    assert.ok((await lint({ files })).findings.some(({ rule }) => rule === "runs_unasked"));
  }
});

Deno.test("only raising an entry's version is a safe fix", async () => {
  const garden = { [`garden/${MANIFEST}`]: json({ name: "garden", version: "1.10.0-rc.1" }) };
  for (const [version, safe] of [["1.9.0", true], ["2.0.0", false], ["1.10.0", false], ["next", false]]) {
    const { findings } = await lint({ files: market({ source: "./garden", version }, garden) });
    assert.deepEqual(findings.map(({ fix }) => fix.safe), [safe], version);
  }
});

Deno.test("a hook that asks a model is reported under an event that takes none", async () => {
  const under = (event, type = "prompt") => ({ [event]: [{ hooks: [{ type, prompt: "Sow." }] }] });
  await assertFinds(
    plugin({ hooks: under("SessionStart") }),
    /^warning hook_event: SessionStart takes no .*"prompt"/,
  );
  await assertFinds(plugin({ hooks: under("Stop") }));
  const keys = `hooks: ${JSON.stringify(under("PreCompact", "agent"))}`;
  await assertFinds(
    { "peas/SKILL.md": skillText("peas", { keys }) },
    /runs_unasked/,
    /^warning hooks_field: PreCompact takes no/,
    /client_key/,
  );
});

Deno.test("a command's path from its plugin's root is reported, unless it may be for the maintainers", async () => {
  const asking = (text, root = "garden/") => ({
    [`${root}${MANIFEST}`]: json({ name: "garden" }),
    [`${root}commands/sow.md`]: `${prompt()}${text}\n`,
    [`${root}scripts/a.sh`]: SCRIPT,
    [`${root}references/clay.md`]: "Clay.\n",
  });
  const found = /^warning plugin_folder: .* lies in the plugin/;
  await assertFinds(asking("Run `bash scripts/a.sh`."), found);
  await assertFinds(asking("First consult:\n- `references/clay.md`"), found);
  await assertFinds(asking("Read `references/clay.md`.", ""), found);
  await assertFinds(asking("Run `bash scripts/a.sh`.", ""));
  await assertFinds(asking("Run `bash scripts/build.sh`."));
  await assertFinds(asking("Run `bash ~/.claude/scripts/a.sh`."), found);
  await assertFinds(asking("Run `bash ~/.claude/scripts/build.sh`."));
  await assertFinds(asking("Copy it to `~/.claude/scripts/a.sh`."));
});

Deno.test("a command in .claude-plugin is reported even if others lie in their place", async () => {
  const files = (name) =>
    plugin({}, { "commands/sow.md": prompt(), [`.claude-plugin/commands/${name}.md`]: prompt() });
  await assertFinds(files("weed"), /^warning misplaced_part: /);
  await assertFinds(files("sow"));
});

Deno.test("no fix or hint trades a finding for a fault that is not reported", async () => {
  const first = async (files) => {
    const [{ rule, hint, fix }] = (await lint({ files })).findings.filter(({ severity }) =>
      severity !== "info"
    );
    return { rule, hint, hasFix: fix !== undefined };
  };
  const inPlugin = (text) => ({
    [`club/garden/${MANIFEST}`]: json({ name: "garden" }),
    "club/garden/commands/sow.md": `${prompt()}${text}\n`,
    "club/garden/crops.md": "Peas.\n",
    "docs/rules.md": "Rules.\n",
  });
  assert.deepEqual(await first(inPlugin("Read `/home/odalys/club/garden/crops.md`.")), {
    rule: "home_folder",
    hint: `It ends in a file that is installed too, so write "${ROOT}/crops.md"`,
    hasFix: false,
  });
  const outside = await first(inPlugin("Follow [the rules](../../docs/rules.md)."));
  assert.deepEqual(outside, { ...outside, rule: "relative_links", hasFix: false });
  assert.match(outside.hint, /is not installed with the plugin/);
  assert.match(
    (await first(plugin({}, { ...SKILL, "skills/peas.md": skillText("peas") }))).hint,
    /^Merge it into/,
  );
  assert.match(
    (await first(plugin({}, { "skills/SKILL.md": skillText("peas") }))).hint,
    /into skills\/peas\//,
  );
});

Deno.test("a skill that looks for its script by $0 is told the client's variable", async () => {
  const body = (start) => `\`\`\`sh\nbash "${start}/scripts/a.sh"\n\`\`\`\n`;
  const files = (start) => ({
    "peas/SKILL.md": skillText("peas", { body: body(start) }),
    "peas/scripts/a.sh": SCRIPT,
  });
  const { findings: [{ severity, fix }] } = await lint({ files: files('$(dirname "$0")') });
  assert.deepEqual({ severity, text: fix.edits[0].text }, {
    severity: "warning",
    text: "${CLAUDE_SKILL_DIR}",
  });
});
