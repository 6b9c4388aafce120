// Which failures a baseline and --changed take for known, and what a change or a package may do to a gate.
import assert from "node:assert/strict";
import { sha256 } from "../src/store/hash.ts";
import { assess, command, writeSkill } from "./assess_harness.ts";
import { type Sandbox, test } from "./harness.ts";

const CHANGED = ["--changed", "HEAD"];
const forbid = (pattern: string, target = "src/**") => ({ type: "regex_not", target, pattern });
const known = async (box: Sandbox, ...flags: string[]) =>
  (await assess(box, ...flags)).json.checkpoints.map(({ known }) => known);
const entriesOf = (box: Sandbox) => JSON.parse(box.read("known.json")).findings;

const LONG = "x".repeat(300);
const token = (part: string) => `ghp_${part.repeat(6)}`;
const key = (part: string) =>
  `-----BEGIN PRIVATE KEY-----\nMII${part.repeat(10)}\n-----END PRIVATE KEY-----\n`;

for (const flags of [["--baseline", "known.json"], CHANGED]) {
  test(`${flags[0]} tells apart failures that are shown alike`, async (box) => {
    const files = (part: string, above = "") => ({
      "src/long.js": `${above}log(${LONG}${part})\n`,
      "src/token.js": `${above}t = ${token(part)}\n`,
      "src/key.pem": above + key(part),
      "src/lines.js": `${above}exec(\n${part} + a)\n`,
      "a.json": JSON.stringify(LONG + part),
    });
    writeSkill(box.commit(files("aB3dE6")), "demo", [
      forbid("log"),
      forbid("ghp_"),
      forbid("^MII"),
      { ...forbid("exec\\(\\n.*\\+"), multiline: true },
      { type: "json_path", target: "a.json", pattern: "error", match: "all" },
      command("! grep -n log src/long.js"),
      command("! grep -n ghp_ src/token.js"),
      command("cat src/key.pem; false"),
    ]);
    const written = await assess(box, "--write-baseline", "known.json");
    assert.doesNotMatch(box.read("known.json") + JSON.stringify(written.json), /aB3dE6/);
    const digests = (id: string) =>
      entriesOf(box).filter(({ rule }) => rule === `demo/${id}`).map(({ digest }) => digest);
    assert.deepEqual(digests("C-0"), [sha256(`log(${LONG}aB3dE6)`)]);
    assert.deepEqual(["C-1", "C-2", "C-6"].flatMap(digests).map(({ length }) => length), [4, 4, 4]);

    assert.deepEqual(await known(box.write(files("aB3dE6", "\n\n")), ...flags), Array(8).fill(true));
    assert.deepEqual(await known(box.write(files("zY9xW8")), ...flags), Array(8).fill(false));
  });
}

test("an entry without a digest still excuses its failure, and keeps its note", async (box) => {
  writeSkill(box.commit({ "src/a.js": `log(${LONG})\n` }), "demo", [
    forbid("log"),
    command('! grep -rn log "$PWD/src"'),
  ]);
  await assess(box, "--write-baseline", "known.json");
  const findings = entriesOf(box).map((entry) => ({ ...entry, digest: undefined, note: "ours" }));
  const text = JSON.stringify({ schemaVersion: 1, findings });
  assert.deepEqual(await known(box.write({ "known.json": text }), "--baseline", "known.json"), [true, true]);
  await assess(box, "--write-baseline", "known.json");
  assert.equal(box.read("known.json"), text);
});

test("a failure is not known because the base's copy lacks untracked files", async (box) => {
  box.commit({ ".gitignore": "vendor\ndist\n", "AGENTS.md": "Build", "old.js": "TODO\n" });
  box.write({ "AGENTS.md": "", "vendor/load.php": "", "dist/a.js": "eval", "local.txt": "" });
  Deno.mkdirSync(box.path("empty"));
  const needing = (what: string) => command(`${what} && grep -q Build AGENTS.md`);
  const regressions = [
    needing("test -f vendor/load.php"),
    needing("test -d vendor"),
    needing("test -f local.txt"),
    needing("test -d empty"),
    needing("find . -name load.php | grep -q ."),
    command('test -d vendor && grep -q Build AGENTS.md || { echo "AGENTS.md: not in order"; false; }'),
    command("test -e dist/a.js && ! grep -q eval dist/a.js"),
    command("! test -d dist"),
    { type: "contains", target: "dist/a.js", pattern: "banner" },
    { type: "file_not_exists", target: "local.txt" },
  ];
  const old = [
    command("test -f LICENSE"),
    command("! grep -rn --exclude-dir=.git TODO ."),
    forbid("TODO", "**"),
    { type: "contains", target: "*.{js,txt}", pattern: "banner" },
  ];
  const { json } = await assess(writeSkill(box, "demo", [...regressions, ...old]), ...CHANGED);
  assert.deepEqual(json.checkpoints.map(({ known }) => known), [
    ...regressions.map(() => false),
    ...old.map(() => true),
  ]);
  assert.match(json.checkpoints[0].hint, /vendor is missing, since Git does not track it/);
});

test("a failure is not known because the base's copy has no branch, hooks or file times", async (box) => {
  box.commit({ "LICENSE": "MIT", "a.lock": "", "z.json": "", "old.js": "TODO\n" });
  box.write({ "LICENSE": null, ".git/hooks/pre-commit": "" }).git("checkout", "--quiet", "-b", "feature");
  box.git("branch", "--quiet", "--set-upstream-to", "main");
  const needing = (what: string) => command(`${what} && test -f LICENSE`);
  const regressions = [
    needing("git branch --show-current | grep -q ."),
    needing("git branch | grep -q '^[*] feature'"),
    needing("git rev-parse --abbrev-ref HEAD | grep -q feature"),
    needing("git rev-parse '@{u}'"),
    needing("git symbolic-ref -q HEAD"),
    needing("git status -sb | grep -q feature"),
    needing("grep -q ref: .git/HEAD"),
    needing("test -f .git/hooks/pre-commit"),
    needing('test -d "$(git rev-parse --git-dir)/hooks"'),
    needing("test a.lock -nt z.json"),
    { type: "contains", target: ".git/hooks/pre-commit", pattern: "lint" },
  ];
  const old = [
    command("test -d .git && git ls-files | grep -q NOTICE"),
    command("git rev-parse HEAD > /dev/null && git log --format=%s | grep -q Signed"),
    command("find . -name NOTICE | grep -q ."),
    command("! grep -rn '^TODO' ."),
  ];
  const { json } = await assess(writeSkill(box, "demo", [...regressions, ...old]), ...CHANGED);
  assert.deepEqual(json.checkpoints.map(({ known }) => known), [
    ...regressions.map(() => false),
    ...old.map(() => true),
  ]);
  assert.match(json.checkpoints[0].hint, /on a copy of the base it asks Git for the branch/);
});

test("under --changed, old matches stay known in a renamed file and under an absolute path", async (box) => {
  const text = "let first = one;\nlet second = two;\nlet third = three;\nlog(1)\n";
  writeSkill(box.commit({ "src/a.js": text }), "demo", [
    forbid("log"),
    command("! grep -rn log src"),
    command('! grep -rn log "$PWD/src"'),
    command("! grep -rl log ./src"),
  ]);
  const cases = [
    [{}, true],
    [{ "src/a.js": null, "src/b.js": text }, true],
    [{ "src/a.js": null, "src/b.js": `${text}let more;\n` }, true],
    [{ "src/b.js": text }, false],
    [{ "src/a.js": null, "src/b.js": "quite another file than that one\nlog(1)\n" }, false],
  ] as const;
  for (const [files, expected] of cases) {
    box.write(files);
    assert.deepEqual(await known(box, ...CHANGED), Array(4).fill(expected), JSON.stringify(files));
    assert.deepEqual(await known(box.stage(), ...CHANGED), Array(4).fill(expected), JSON.stringify(files));
    box.git("reset", "--quiet", "--hard");
  }
});

test("a baseline with absolute paths in a command's output serves another clone", async (box) => {
  writeSkill(box.commit({ "src/a.js": "log\n" }), "demo", [command('! grep -rn log "$PWD/src"')]);
  await assess(box, "--write-baseline", "known.json");
  box.git("clone", "--quiet", ".", "../clone");
  const flags = ["--skills", "../shelf", "--baseline", box.path("known.json")];
  assert.equal((await box.run(["assess", ...flags], { cwd: "../clone" })).code, 0);
});

test("under --changed, an entry that cannot run does not land, and its repair does", async (box) => {
  const withEntry = (fields: string) => ({
    "skills/own/checkpoints.yaml": `version: 1
skill_id: own
mechanical:
  - { id: O-1, type: file_exists, target: a.js }
${fields && `  - { id: O-2, ${fields} }`}
`,
  });
  const run = async (fields: string) => {
    const { code, json } = await box.write(withEntry(fields)).json(["assess", ...CHANGED]);
    return [code, ...json.problems.map(({ rule }) => rule)];
  };
  const sound = "type: regex_not, target: a.js, pattern: eval";
  const broken = {
    invalid_regex: 'type: regex_not, target: a.js, pattern: "("',
    unknown_type: "type: file_exsts, target: a.js",
    invalid_shell: "type: command, pattern: if true",
    invalid_jq: "type: json_path, target: a.js, pattern: $.a",
    missing_rubric: "rubric: gone.md",
  };
  box.commit({ "a.js": "", ...withEntry("") });
  assert.deepEqual(await run(sound), [0]);
  for (const [rule, fields] of Object.entries(broken)) assert.deepEqual(await run(fields), [3, rule]);
  box.commit(withEntry(broken.invalid_regex));
  assert.deepEqual([await run(sound), await run(""), await run(broken.unknown_type)], [[0], [0], [3]]);
});

test("--write-baseline keeps the entries of a sub-project that it did not read", async (box) => {
  box.commit({ "src/a.js": "log", "src/gone.js": "log", "b/src/a.js": "log" });
  writeSkill(box, "demo", [forbid("log"), command("test -f LICENSE"), forbid("eval", "**/*.js")]);
  await box.run(["assess", "--skills", "../../shelf", "--write-baseline", "../known.json"], { cwd: "b" });
  await assess(box, "--write-baseline", "known.json");
  assert.equal(entriesOf(box).length, 5);
  await assess(
    box.write({ "src/a.js": "", "src/gone.js": null, LICENSE: "" }),
    "--write-baseline",
    "known.json",
  );
  assert.deepEqual(entriesOf(box).map(({ path }) => path), ["b", "b/src/a.js"]);
});

test("assess init in a package leaves the root's settings alone, and keeps what they said", async (box) => {
  const root = "assess: { exclude: [made] }\n";
  box.commit({ "skillrev.yaml": root, "a/src/a.js": "", "a/src/made/b.js": "log" });
  writeSkill(box, "demo", [forbid("log")]);
  const inPackage = (...args: string[]) =>
    box.json(["assess", ...args, "--skills", "../../shelf"], { cwd: "a" });
  assert.equal((await inPackage("init")).json.file, "skillrev.yaml");
  assert.equal(box.read("skillrev.yaml"), root);
  assert.match(box.read("a/skillrev.yaml"), /skills:\n +- demo\n/);
  assert.equal((await inPackage()).code, 0);
});

for (const flags of [["--baseline", "known.json"], CHANGED]) {
  test(`under ${flags[0]}, a fixer is held only to what is new`, async (box) => {
    writeSkill(box.commit({ "src/a.js": "log(1); eval(1)\n" }), "demo", [forbid("log"), forbid("eval")]);
    await assess(box, "--write-baseline", "known.json");
    const fixers = {
      "echo > src/b.js": { code: 0, outcomes: ["auto-fixed"], broke: [] },
      "true": { code: 1, outcomes: ["unfixable"], broke: [] },
      "echo 'eval(2)' > src/b.js": { code: 1, outcomes: ["auto-fixed"], broke: ["C-1"] },
    };
    for (const [fixer, expected] of Object.entries(fixers)) {
      box.write({ "src/b.js": "log(2)\n" });
      const { code, json: { autofix } } = await assess(box, ...flags, "--fixer", fixer);
      const outcomes = autofix.results.map(({ outcome }) => outcome);
      assert.deepEqual({ code, outcomes, broke: autofix.regressions.map(({ id }) => id) }, expected, fixer);
    }
  });
}
