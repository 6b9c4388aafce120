// Faults that show only when Claude Code runs a part. `scripts/conformance/behaviour.ts` checks the facts in the client.
import assert from "node:assert/strict";
import { exampleHook, examplePlugin } from "../src/kinds/plugin/rules/example.ts";
import { lint } from "../src/library/mod.ts";
import { HOOK_ANSWERS, LOAD_COMMANDS } from "../scripts/lib/behaviour_probes.ts";

const part = (keys, body) =>
  `---\nname: sow\ndescription: Sows. Use when asked to sow.\n${keys}\n---\n${body}\n`;
const found = async (id, files) =>
  (await lint({ files })).findings.filter(({ rule }) => rule === id).map(({ severity }) => severity);
const warningIf = (isFault) => isFault ? ["warning"] : [];

for (const { grant, command, loads } of LOAD_COMMANDS) {
  Deno.test(`on load: ${command} with ${grant}`, async () => {
    const text = part(`allowed-tools: ${grant}`, `Now: !\`${command}\``);
    assert.deepEqual(
      await found("load_refused", examplePlugin({}, { "commands/sow.md": text })),
      warningIf(!loads),
    );
  });
}

Deno.test("a project's own settings may allow a command that runs on load", async () => {
  const files = { ".claude/commands/sow.md": part("model: inherit", "Now: !`npm test`") };
  assert.deepEqual(await found("load_refused", files), ["info"]);
});

const inScript = (text, event = "PreToolUse", after = "") => ({
  ...exampleHook(`sh "\${CLAUDE_PLUGIN_ROOT}/a.sh"${after}`, event),
  "a.sh": `${text}\n`,
});

for (const { command, blocks } of HOOK_ANSWERS) {
  Deno.test(`a guard's answer: ${command}`, async () => {
    assert.deepEqual(await found("hook_output", exampleHook(command, "PreToolUse")), warningIf(!blocks));
    assert.deepEqual(await found("hook_output", inScript(command)), warningIf(!blocks));
  });
}

Deno.test("a hook that does not mean to block, or serves another client too, is left alone", async () => {
  const exits = 'echo "BLOCKED" >&2\nexit 1';
  for (
    const files of [
      inScript('echo "jq is missing" >&2\nexit 1'),
      inScript(exits, "PostToolUse"),
      inScript(`case $1 in\n  *vault*) exit 2 ;;\nesac\n${exits}`),
      inScript('print("BLOCKED")\nsys.exit(EXIT_BLOCK)\nsys.exit(1)'),
      inScript('print(json.dumps(wrap({"permissionDecision": "deny"})))'),
      inScript(exits, "PreToolUse", " || exit 2"),
      inScript(`# For Copilot CLI too.\necho '{"permissionDecision": "deny"}'`),
      inScript('# It once gave {"permissionDecision": "deny"}.\necho done'),
    ]
  ) assert.deepEqual(await found("hook_output", files), []);
  const context = inScript(`echo '{"additionalContext": "Frost tonight"}'`, "SessionStart");
  const inArm = inScript('case $1 in\n  *vault*) echo "BLOCKED" >&2; exit 1 ;;\nesac');
  const printedLater = inScript('answer = {\n  "permissionDecision": "deny",\n}\nprint(json.dumps(answer))');
  for (const files of [context, inArm, printedLater]) {
    assert.deepEqual(await found("hook_output", files), ["warning"]);
  }
});

Deno.test("only a subagent that is told to ask gets a finding", async () => {
  const ask = "Use the `AskUserQuestion` tool for the date.";
  const cases = [
    ["agents/sow.md", "model: inherit", ask, true],
    ["skills/sow/SKILL.md", "context: fork", ask, true],
    ["skills/sow/SKILL.md", "model: inherit", ask, false],
    ["agents/sow.md", "model: inherit", "Do not use AskUserQuestion.", false],
    ["agents/sow.md", "model: inherit", "Avoid using AskUserQuestion.", false],
    ["agents/sow.md", "model: inherit", "The main session will then\nuse AskUserQuestion.", false],
    ["agents/sow.md", "model: inherit", "## Never do these\n\n- Use AskUserQuestion", false],
    ["agents/sow.md", "model: inherit", "The orchestrator asks via AskUserQuestion.", false],
  ];
  for (const [path, keys, body, isFault] of cases) {
    const files = examplePlugin({}, { [path]: part(keys, body) });
    assert.deepEqual(await found("subagent_question", files), warningIf(isFault), `${path}: ${body}`);
  }
});

Deno.test("an agent cannot preload a skill that only users start", async () => {
  const preloading = (keys) =>
    examplePlugin({}, {
      "agents/a.md": part("skills:\n  - garden:sow", "You sow."),
      "skills/sow/SKILL.md": part(keys, "Sow."),
    });
  assert.deepEqual(await found("part_user_only", preloading("disable-model-invocation: true")), ["warning"]);
  assert.deepEqual(await found("part_user_only", preloading("model: inherit")), []);
});

Deno.test("Bash 4 is a fault only in a script for /bin/bash that does not know of it", async () => {
  const cases = [
    ["declare -A beds", true],
    ['echo "${1,,}"', true],
    ["# For macOS and Linux.\ndeclare -A beds", true],
    ["# For Linux.\ndeclare -A beds", false],
    ["declare -a beds", false],
    ["echo '${1,,}' # mapfile", false],
    ["((BASH_VERSINFO[0] >= 4)) || exit 1\ndeclare -A beds", false],
  ];
  for (const [code, isFault] of cases) {
    const files = { "sow/SKILL.md": part("license: MIT", "Sow."), "sow/a.sh": `#!/bin/bash\n${code}\n` };
    assert.deepEqual(await found("bash_version", files), warningIf(isFault), code);
  }
});
