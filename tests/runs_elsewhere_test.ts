// The rules for what works only on the author's machine, or not at all once a client has loaded it.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { exampleSkill } from "../src/kinds/skill/example.ts";
import { fix, lint } from "../src/library/mod.ts";
import { readShell } from "../src/text/shell.ts";

const fenced = (code, language = "sh") => `\`\`\`${language}\n${code}\n\`\`\``;
const PLAN = { "scripts/plan.sh": "date\n" };

/** Where `rule` gives a warning. The body starts on line 6. */
async function warnings(rule, parts, others = {}) {
  const { findings } = await lint({ files: { ...exampleSkill(parts), ...others } });
  return findings.filter((one) => one.rule === rule && one.severity !== "info")
    .map(({ path, line }) => `${path.replace("sowing/", "")}:${line}`);
}

function table(rule, cases) {
  Deno.test(`${rule} is found where it counts, and nowhere else`, async () => {
    for (const { at = [], others, ...parts } of cases) {
      assert.deepEqual(await warnings(rule, parts, others), at, JSON.stringify(parts));
    }
  });
}

const script = (text, path = "scripts/plan.sh") => ({ files: { [path]: text } });
const page = (text) => script(text, "references/a.md");
const command = (body) => ({ ".claude/commands/go.md": `---\ndescription: Goes.\n---\n${body}\n` });
const granted = (body) => ({
  ".claude/commands/go.md": `---\ndescription: Goes.\nallowed-tools: Bash(git *)\n---\n${body}\n`,
});
const agent = (body) => ({ ".claude/agents/go.md": `---\nname: go\ndescription: Goes.\n---\n${body}\n` });

table("runs_unasked", [
  { body: "!`date` and !`id`", at: ["SKILL.md:6", "SKILL.md:6"] },
  { body: "Now !` date`", at: ["SKILL.md:6"] },
  { body: "Now !`date\n-u`", at: ["SKILL.md:6"] },
  { body: `!\`${"x".repeat(900)}\``, at: ["SKILL.md:6"] },
  { body: `Dates:\n\n- ${fenced("date", "!")}`, at: ["SKILL.md:8"] },
  { body: "Write `!` or wow!`date`." },
  { ...page("!`date`") },
  { others: command(fenced("date", "!")), at: [".claude/commands/go.md:4"] },
  { others: agent("!`date`") },
  { others: command("!`git branch --sort=-committerdate | head -3`") },
  { others: granted("!`git log -5 2>/dev/null | head -3`") },
  ...["git status; make", "find . -delete", "grep -r key ~", "ls $(make)", "git diff > a", "git branch -D a"]
    .map((text) => (
      { others: granted(`!\`${text}\``), at: [".claude/commands/go.md:5"] }
    )),
  { files: { "hooks/hooks.json": '{"hooks": {"SessionStart": []}}' } },
  {
    files: {
      ".claude-plugin/plugin.json": '{"name": "sowing",\n"mcpServers": {"a": {"command": "a"}}}',
      "hooks/hooks.json": '{"hooks": {"SessionStart": []}}',
    },
    at: [".claude-plugin/plugin.json:2", "hooks/hooks.json:1"],
  },
]);

table("shared_paths_exist", [
  { others: agent("Read `.claude/rules/beds.md`."), at: [".claude/agents/go.md:5"] },
  { others: command(fenced("bash .claude/scripts/plan.sh")), at: [".claude/commands/go.md:5"] },
  { others: { ...agent("Read `.claude/rules/beds.md`."), ".claude/rules/beds.md": "Dig.\n" } },
  { others: agent("Read `.claude/plans/today.md`, and create `.claude/rules/beds.md`.") },
  { body: "Read `.claude/rules/beds.md`." },
]);

table("referenced_paths_exist", [
  { body: "- `templates/bed.json`: a bed", files: { "templates/row.json": "{}" }, at: ["SKILL.md:6"] },
  { body: "**Template:** `templates/bed.ts`", files: { "templates/row.ts": "" }, at: ["SKILL.md:6"] },
  { body: "- `templates/bed.json`: a bed" },
  { body: fenced("bash scripts/dig.sh"), files: PLAN, at: ["SKILL.md:7"] },
]);

table("home_folder", [
  { body: "Read `C:\\Users\\44452\\frost.csv`.", at: ["SKILL.md:6"] },
  { body: "Call `/Users/44452/orders`." },
  { body: "例如 `/Users/odalys/frost.csv`" },
  { ...script("garden: /Users/odalys/garden", "config.yaml"), at: ["config.yaml:1"] },
  { body: fenced("$ ls ~/beds.txt\n/Users/odalys/beds.txt") },
  { body: "Save the output to `/Users/odalys/beds/`.", at: ["SKILL.md:6"] },
  { body: fenced("plan --output /Users/odalys/beds"), at: ["SKILL.md:7"] },
  { body: fenced("sh /Users/张伟/plan.sh"), at: ["SKILL.md:7"] },
  { body: fenced("sh /Users/你的用户名/plan.sh /home/usuario/a /home/LogFiles/a") },
  { body: "**Output:** `/Users/odalys/garden/plan.md`", at: ["SKILL.md:6"] },
  { body: "## Output\n\n- Save it in `/Users/odalys/garden/`.", at: ["SKILL.md:8"] },
  { body: `Output:\n\n${fenced("cd /Users/odalys/garden")}` },
  { ...script('cd "${GARDEN:-/Users/odalys/garden}"\n'), at: ["scripts/plan.sh:1"] },
  { body: fenced("python C:\\Users\\odalys\\plan.py"), at: ["SKILL.md:7"] },
  { body: "Read /home/odalys/notes.md.", at: ["SKILL.md:6"] },
  { ...script('DATA = "/Users/odalys/frost.csv"\n', "scripts/a.py"), at: ["scripts/a.py:1"] },
  { ...page(fenced("cd /mnt/c/Users/odalys/garden")), at: ["references/a.md:2"] },
  { others: agent("Read `/Users/odalys/notes.md`."), at: [".claude/agents/go.md:5"] },
  { body: "Read `/Users/yourname/a`, `/home/runner/work` and https://a.invalid/home/odalys/a." },
  { body: "Give a whole path, such as `/Users/odalys/a`." },
  { body: fenced("Saved to /Users/odalys/plan.md", "") },
  { body: "In the container, read `/home/seeds/a`." },
  { body: fenced("cp /Users/travis/beds.txt /home/travis/build"), at: ["SKILL.md:7"] },
  { ...script("# once /Users/odalys/a\n") },
  { ...script('open("/Users/odalys/a")\n', "tests/test_a.py") },
]);

const hinted = (body, folder = ".claude/commands") => ({
  [`${folder}/go.md`]: `---\ndescription: Goes.\nargument-hint: <crop> <bed>\n---\n${body}\n`,
});
const LOADED = { folder: ".claude/skills/sowing", name: "sowing", keys: "argument-hint: <crop> <bed>" };

table("argument_number", [
  { others: hinted("Sow $1 in $2."), at: [".claude/commands/go.md:5"] },
  { others: hinted(fenced("sow $1 $2")), at: [".claude/commands/go.md:6"] },
  { others: command("The arguments are $1 and $2."), at: [".claude/commands/go.md:4"] },
  { ...LOADED, body: fenced('CROP="$1"\nBED="$2"'), at: [".claude/skills/SKILL.md:8"] },
  { ...LOADED, body: fenced('test "$1" = "$2"') },
  { others: hinted("Sow $0 in $1, on $2.") },
  { others: hinted("Sow $ARGUMENTS[0] in $1, on $2.") },
  { others: hinted("Sow $1.") },
  { others: hinted("Run `awk '{ print $1, $2 }' beds.txt`.") },
  { others: hinted("Sow $1 in $2.", ".opencode/commands") },
  { others: command("Seeds are $1 or $2 a packet.") },
]);

Deno.test("the fix for arguments counts each down, and leaves awk's fields", async () => {
  const awk = "\n\n" + fenced("awk '{ print $1 }' beds.txt");
  const settings = { "skillrev.yaml": "rules: { replaced_argument: off }" };
  const { files } = await fix({
    files: { ...hinted(`# Sow $1\n\nIn $2, on $3.${awk}`), ...settings },
    unsafe: true,
  });
  assert.deepEqual(files, hinted(`# Sow $0\n\nIn $1, on $2.${awk}`));
  for (const doubt of ["Stop at $5.", fenced('re.sub("(a)", "$1", s)', "python"), fenced("echo ${3}")]) {
    const unclear = { ...hinted(`Sow $1 in $2.\n\n${doubt}`), ...settings };
    assert.deepEqual((await fix({ files: unclear, unsafe: true })).files, {});
  }
});

table("install_folder", [
  { files: { ...PLAN, "skill.json": '{ "to": ".claude/skills/sowing/scripts/plan.sh" }' } },
  {
    files: { ...PLAN, "hooks.json": '{ "command": ".claude/skills/sowing/scripts/plan.sh" }' },
    at: ["hooks.json:1"],
  },
  { body: "Run `sh /root/.claude/skills/sowing/scripts/plan.sh`.", files: PLAN, at: ["SKILL.md:6"] },
  { body: "Run `sh ~/.openclaw/workspace/skills/sowing/scripts/plan.sh`.", files: PLAN, at: ["SKILL.md:6"] },
  { files: { ...PLAN, "SKILL.md.bak.1": "Run `sh ~/.claude/skills/sowing/scripts/plan.sh`." } },
  { body: "Run `sh $HOME/.codex/skills/sowing/scripts/plan.sh`.", files: PLAN, at: ["SKILL.md:6"] },
  { body: "Run `sh .claude/skills/sowing/scripts/plan.sh`.", files: PLAN, at: ["SKILL.md:6"] },
  {
    body: "Run `sh ~/.claude/skills/sowing/scripts/plan.sh`.",
    files: { ...PLAN, "README.md": "git clone a.invalid ~/.claude/skills/sowing" },
  },
  {
    files: { ...PLAN, "scripts/a.sh": 'cd "$(dirname "$0")" || ls ~/.claude/skills/sowing/scripts/plan.sh' },
  },
  { body: "Read `~/.claude/skills/sowing/config.json`, if the user has made one." },
  { body: "Run `~/.claude/skills/old-name/scripts/plan.sh`.", files: PLAN, at: ["SKILL.md:6"] },
  { body: "Run `~/.claude/skills/other/scripts/plan.sh`.", files: PLAN, others: { "other/a.md": "" } },
  { body: "Run `~/.claude/skills/other/scripts/dig.sh`.", files: PLAN },
  { body: fenced("cd ~/.claude/skills/sowing\nsh scripts/plan.sh"), files: PLAN, at: ["SKILL.md:7"] },
  { body: fenced('DIR="$HOME/.claude/skills/sowing"'), files: PLAN, at: ["SKILL.md:7"] },
  { body: "Run `sh .pi/skills/garden/sowing/scripts/plan.sh`.", files: PLAN, at: ["SKILL.md:6"] },
  {
    body:
      "Run `sh .pi/skills/sowing/scripts/plan.sh`.\nRun `sh .pi/skills/sowing/a.sh`.\nRun `sh .pi/skills/sowing/a.sh`.",
    files: { ...PLAN, "a.sh": "date\n" },
    at: ["SKILL.md:6", "SKILL.md:7"],
  },
  { body: "This skill lies in ~/.claude/skills/sowing.", files: PLAN },
  {
    body: "Use ~/.claude/skills/sowing/scripts/plan.sh or ~/.codex/skills/sowing/scripts/plan.sh.",
    files: PLAN,
  },
  {
    folder: ".claude/skills/sowing",
    name: "sowing",
    body: "sh .claude/skills/sowing/scripts/plan.sh",
    files: PLAN,
  },
]);

table("replaced_argument", [
  { body: `${fenced('cd "$(dirname "$0")"')}\nSow $ARGUMENTS.`, at: ["SKILL.md:7"] },
  { body: `${fenced("perl -pe 's/(a)/$1/' beds")}\nSow $ARGUMENTS.`, at: ["SKILL.md:7"] },
  { body: fenced("awk -F'\\t' '\n{ print $2 }' a"), at: ["SKILL.md:8"] },
  { keys: "argument-hint: crop", body: fenced('say() {\n  echo "$1"\n}'), at: ["SKILL.md:9"] },
  { body: `$ARGUMENTS\n${fenced("select $1", "sql")}`, at: ["SKILL.md:8"] },
  { others: command("Run `awk '{print $0}'`."), at: [".claude/commands/go.md:4"] },
  { keys: "argument-hint: crop", body: "Seeds cost $5/month.\n\nSoil costs $2 per bag.", at: ["SKILL.md:7"] },
  { keys: "argument-hint: crop", body: fenced("#!/bin/sh\nBED=$1"), at: ["SKILL.md:9"] },
  { body: fenced("select $1", "sql") },
  { body: fenced(`awk '{ system("echo \\"got $1\\"") }'`) },
  { keys: "argument-hint: crop", body: "Move $1 from $2. `$3+` is a note." },
  { keys: "argument-hint: crop", body: `Sow $1 for $1.00.\n${fenced('grep "$1" crops')}` },
  { body: fenced('awk -v crop="$1" \'/$1/ { print \\$2, "$1", $NF }\'') },
  { ...page(fenced("awk '{print $1}'")) },
  { folder: ".codex/skills/sowing", name: "sowing", body: fenced("awk '{print $1}'") },
]);

Deno.test("awk's $1 is not rewritten unasked where the prose uses that argument", async () => {
  const isSafe = async (prose) => {
    const { findings } = await lint({
      files: exampleSkill({ body: `${prose}\n${fenced("awk '$NF > $1' a")}` }),
    });
    return findings.find(({ message }) => message.includes("a field of awk")).fix.safe;
  };
  assert.deepEqual([await isSafe("List beds:"), await isSafe("List beds longer than $1 m:")], [true, false]);
});

Deno.test("awk's $0 is not rewritten unasked where the file asks for arguments", async () => {
  const text = `---\nname: beds\ndescription: Lists beds.\nargument-hint: <count>\n---\n${
    fenced("awk 'NR <= $0' a")
  }`;
  const { findings } = await lint({ files: { "beds/SKILL.md": text } });
  assert.equal(findings.find(({ rule }) => rule === "replaced_argument").fix.safe, false);
});

Deno.test("a skill that takes no arguments gets one note for its prose, and one for each block", async () => {
  const body = `Free: $0.\n\nSoil: $8.\n${fenced("beds.map { $0.name }", "swift")}`;
  const { findings } = await lint({ files: exampleSkill({ body }) });
  const found = findings.filter(({ rule }) => rule === "replaced_argument");
  assert.deepEqual(found.map(({ severity, line }) => `${severity} ${line}`), ["info 6", "info 10"]);
  assert.deepEqual(found.map(({ fix }) => fix), [undefined, undefined]);
});

const CONFLICT = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other";
table("conflict_markers", [
  { body: fenced(CONFLICT), at: ["SKILL.md:7"] },
  { body: `Resolve conflicts.\n\n${CONFLICT}`, at: ["SKILL.md:8"] },
  { ...script(`${CONFLICT} (a conflict)\n`, "assets/a.json"), at: ["assets/a.json:1"] },
  { body: `A conflict looks like this:\n\n${fenced(CONFLICT)}` },
  { body: `${fenced(CONFLICT)}${"\n".repeat(50)}Roots conflict.`, at: ["SKILL.md:7"] },
  { body: fenced(CONFLICT.replace("HEAD", "SEARCH")) },
  { ...script(CONFLICT, "tests/merged.txt") },
  { ...script(fenced(CONFLICT), "references/conflicts.md") },
  { body: `競合の例:\n\n${fenced(CONFLICT)}` },
]);

const NESTED = fenced(`Run:\n${fenced("date")}\nThen:\n${fenced("id")}\nStop.`, "markdown");
Deno.test("after a fence without a partner, further nested fences are notes", async () => {
  const body = "```sh\ndate\n\n```sh\nid\n```\n\n".repeat(2);
  const { findings } = await lint({ files: exampleSkill({ body }) });
  const severities = findings.filter(({ rule }) => rule === "nested_fence").map(({ severity }) => severity);
  assert.deepEqual(severities, ["warning", "info"]);
});

table("nested_fence", [
  { body: NESTED, at: ["SKILL.md:8"] },
  { body: NESTED.replace("```sh", "```<language>"), at: ["SKILL.md:8"] },
  { ...page(NESTED), at: ["references/a.md:3"] },
  { body: `\`${NESTED}\`` },
  { body: `~~~\n${fenced("date")}\n~~~` },
  { body: fenced("text\n    ```sh\n    date\n    ```", "yaml") },
]);

Deno.test("the fix for a nested fence does not reach out of its list item", async () => {
  const hasFix = async (end) => {
    const body = `1. Show:\n   \`\`\`markdown\n   \`\`\`diff\n   -a\n   \`\`\`\n${end}`;
    const { findings } = await lint({ files: exampleSkill({ body }) });
    return findings.find(({ rule }) => rule === "nested_fence").fix !== undefined;
  };
  assert.deepEqual([await hasFix("   ```\n"), await hasFix("2. Sow.\n```\n")], [true, false]);
});

table("unclosed_fence", [
  page("Then:\n\n```json\n{}\n"),
  { ...page("```json\n{}\n\n## Next\n"), at: ["references/a.md:1"] },
  { ...page("```sh\ndate\n\n# More\n"), at: ["references/a.md:1"] },
  { others: agent("~~~\ndate"), at: [".claude/agents/go.md:5"] },
  { ...page("Text\n```\n") },
  { body: "Text\n```" },
  { body: "```js\nsow();\n\nwater();" },
  { body: `${NESTED}\n\nMore.` },
  { ...script("```sh\ndate\n\n# More\n", "drafts/a.md") },
  { ...script("```sh\ndate\n\n# More\n", "drafts/a.md"), body: "See drafts/.", at: ["drafts/a.md:1"] },
]);

table("shell_line_endings", [
  { ...script("#!/usr/bin/env -S bash -e\ndate\r\n", "bin/plan"), at: ["bin/plan:2"] },
  { ...script("date\r\n", "a.zsh"), at: ["a.zsh:1"] },
  { ...script("print(1)\r\n", "a.py") },
  { ...script("printf 'a\rb'\n") },
]);

table("shell_syntax", [
  { ...script('date\necho "a\n'), at: ["scripts/plan.sh:2"] },
  { ...script("a=$(if true; then date; done)\n"), at: ["scripts/plan.sh:1"] },
  { ...script("cat <<END\na\n  END\ndate\n"), at: ["scripts/plan.sh:1"] },
  {
    ...script("#!/usr/bin/python3\nprint(1)\n"),
    body: "Run `bash scripts/plan.sh`.",
    at: ["scripts/plan.sh:2"],
  },
  { ...script("#!/usr/bin/python3\nprint(1)\n") },
  { ...script("#!/bin/zsh\nfor a (1 2) print $a\n") },
  { ...script("shopt -s extglob\nrm !(a)\ncase $1 in (a) :;& b) [[ $1 =~ ^(a|b)$ ]];; esac\n") },
  { ...script("date\nexit 0\n(((data\n") },
  { ...script("if true; then\r\n  date\r\nfi\r\n") },
  { ...script("cd <project>\n", "templates/a.sh") },
]);

Deno.test("the fixes change only what they name, and leave no finding", async () => {
  for (
    const { bad, good, unsafe = false } of [
      { bad: script("set -e\r\ndate\r\n"), good: script("set -e\ndate\n") },
      { bad: { body: "`awk '$2 > 1 { print $0 }'`" }, good: { body: "`awk '$(2) > 1 { print $(0) }'`" } },
      { bad: { body: NESTED }, good: { body: `\`${NESTED}\`` }, unsafe: true },
      { bad: { body: "Read /Users/odalys/a.md." }, good: { body: "Read ~/a.md." }, unsafe: true },
      {
        bad: { body: "sh ~/.claude/skills/sowing/scripts/plan.sh", files: PLAN },
        good: { body: "sh ${CLAUDE_SKILL_DIR}/scripts/plan.sh", files: PLAN },
        unsafe: true,
      },
    ]
  ) {
    const files = exampleSkill(bad);
    const fixed = await fix({ files, unsafe });
    assert.deepEqual({ files: { ...files, ...fixed.files }, findings: fixed.findings }, {
      files: exampleSkill(good),
      findings: [],
    });
    if (unsafe) assert.deepEqual((await fix({ files })).files, {});
  }
});

Deno.test("a script that is built to exhaust the parser gets a note, and is not called valid", async () => {
  for (
    const text of [
      "$(".repeat(50_000),
      "f() ".repeat(50_000),
      "cat <<A ".repeat(50_000),
      "a\n".repeat(400_000),
    ]
  ) {
    const { findings } = await lint({ files: exampleSkill(script(text)) });
    assert.deepEqual(findings.map(({ rule, severity }) => ({ rule, severity })), [
      { rule: "shell_syntax", severity: "info" },
    ]);
  }
});

Deno.test("any heap of shell tokens is read, and a problem lies within the text", async () => {
  const token = fc.constantFrom(
    ..."if then fi do done case in esac ( ) $( (( [[ ]] ${ } ` ' \" <<A A ; | \\ # a \n".split(" "),
  );
  await fc.assert(
    fc.property(fc.array(token, { maxLength: 30 }), (tokens) => {
      const text = tokens.join(" ");
      const offset = readShell(text)?.problem?.offset ?? 0;
      assert.ok(offset >= 0 && offset <= text.length);
    }),
    { seed: 7, numRuns: 300 },
  );
});
