import assert from "node:assert/strict";
import { command, writeSkill } from "./assess_harness.ts";
import { skill, test } from "./harness.ts";

test("validate gives the id, range and fix of each mistake", async (box) => {
  box.write({
    "../skills/demo/checkpoints.yaml": "version: 1\nskill_id: demo\nmechanical:\n" +
      "  - { id: DE-01, severity: info, type: command, pattern: if then }\n" +
      "  - { id: DE-02, severity: info, type: file_exists, path: a }\n",
  });
  const { code, json } = await box.json(["checkpoints", "validate", "../skills"]);
  const [shell, spelling] = json.findings;
  assert.deepEqual({ code, count: json.findings.length }, { code: 1, count: 2 });
  assert.deepEqual({ id: shell.id, rule: shell.rule, line: shell.line }, {
    id: "DE-01",
    rule: "invalid_shell",
    line: 4,
  });
  const range = { line: 5, column: 53, endLine: 5, endColumn: 57 };
  assert.deepEqual(spelling, {
    rule: "old_spelling",
    category: "checkpoints",
    severity: "warning",
    path: Deno.realPathSync(box.path("../skills/demo/checkpoints.yaml")),
    ...range,
    id: "DE-02",
    message: "DE-02: path is an old spelling of target",
    hint: "Rename it to target",
    fix: { safe: true, edits: [{ ...range, text: "target" }] },
  });
  await box.refuses(["checkpoints", "validate"], /no checkpoints.yaml was found/);
});

test("add needs one skill, and a type or a review's question", async (box) => {
  writeSkill(writeSkill(box, "one", [command("true")]), "two", [command("true")]);
  const add = (path: string) => ["checkpoints", "add", path, "--desc", "It holds"];
  await box.refuses([...add("../shelf"), "--type", "file_exists"], /holds several skills/);
  await box.refuses(add("../shelf/one"), /give --type, or for a review --prompt or --rubric/);
});

const FILE = `# Ours
version: 1
skill_id: demo
mechanical:
    # Predicts: no docs
    - id: WR-007
      type: file_exists
      target: README.md

    - id: WR-012b
      type: script
      severity: info
      pattern: |
        test -f a

# Reviews come later
`;

test("add changes no other byte, and continues the file's numbering", async (box) => {
  const add = (...flags: string[]) =>
    box.json(["checkpoints", "add", "demo", "--desc", "It: holds", ...flags]);
  const entry =
    '\n    # Predicts: leaks\n    - id: WR-013\n      type: regex_not\n      target: "*.js"\n      pattern: eval\\(\n      severity: warning\n      desc: "It: holds"\n';
  const flags = ["--type", "regex_not", "--target", "*.js", "--pattern", "eval\\(", "--predicts", "leaks"];
  for (
    const convert of [(text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`, (text: string) => text]
  ) {
    box.write({ "skills/demo/checkpoints.yaml": convert(FILE) });
    assert.equal((await add(...flags)).json.id, "WR-013");
    assert.deepEqual(
      Deno.readFileSync(box.path("skills/demo/checkpoints.yaml")),
      new TextEncoder().encode(convert(FILE.replace("test -f a\n", `$&${entry}`))),
    );
  }
  const before = box.read("skills/demo/checkpoints.yaml");
  await box.refuses([
    "checkpoints",
    "add",
    "demo",
    "--desc",
    "x",
    "--type",
    "regex",
    "--target",
    "a",
    "--pattern",
    "(",
  ], /not valid: The regex is invalid/);
  box.write({ "../clean/a.js": "x", "../dirty/a.js": "eval(x)" });
  const unproven = await add(...flags, "--against", "../clean");
  assert.deepEqual({ code: unproven.code, file: box.read("skills/demo/checkpoints.yaml") }, {
    code: 1,
    file: before,
  });
  assert.equal((await add(...flags, "--against", "../dirty")).json.proof.evidence, "a.js:1: eval(x)");
  await add("--prompt", "Read the README, and fail if it has no example.");
  assert.match(
    box.read("skills/demo/checkpoints.yaml"),
    /# Calibration: fires on dirty\n {4}- id: WR-014[^]*later\n\nllm_reviews:\n {4}- id: WR-015/,
  );
  assert.deepEqual((await box.json(["checkpoints", "validate"])).json.findings, []);
});

test("init drafts a file that validates, or says why the skill is unsuited", async (box) => {
  box.write({
    ...skill("rules", {
      body:
        "- The project must have a `LICENSE`, because users cannot adopt it otherwise.\n- Never commit `.env`.\n" +
        "- Functions should be short: under\n  forty lines.\n- Always ask the user first.\n\n```\nYou must not read this code.\n```\n",
    }),
    ...skill("chat", { body: "Always ask the user what they want." }),
  });
  assert.equal((await box.run(["checkpoints", "init", "rules"])).code, 0);
  const { checkpoints } = (await box.json(["assess"])).json;
  assert.deepEqual(checkpoints.map(({ id, type, severity }) => ({ id, type, severity })), [
    { id: "RU-01", type: "file_exists", severity: "error" },
    { id: "RU-02", type: "file_not_exists", severity: "info" },
    { id: "RU-03", type: "llm_review", severity: "info" },
  ]);
  await box.refuses(["checkpoints", "init", "rules"], /has checkpoints already/);
  const unsuited = await box.run(["checkpoints", "init", "skills/chat"]);
  assert.equal(unsuited.code, 1);
  assert.match(unsuited.stderr, /unsuited.*about a project's files/);
  await box.run(["checkpoints", "init", "skills/fresh", "--new"]);
  assert.deepEqual(
    (await box.json(["checkpoints", "validate", "skills/fresh", "skills/rules"])).json.findings,
    [],
  );
});

test("coverage, built in and extended", async (box) => {
  writeSkill(box, "typo3-testing", [
    command("true", { desc: "Mocked methods exist" }),
    command("true", { tags: ["lighting"] }),
  ]);
  box.write({
    "skillrev.yaml":
      "assess:\n  coverage:\n    categories: { lighting: [lamp] }\n    skills: { typo3-testing: { lighting: required } }",
  });
  const { code, json } = await box.json(["checkpoints", "coverage", "--skills", "../shelf"]);
  const skill = "typo3-testing";
  assert.deepEqual(json.coverage, [
    { skill, category: "api-compatibility", need: "recommended", checkpoints: [] },
    { skill, category: "mock-validity", need: "required", checkpoints: ["C-0"] },
    { skill, category: "phpstan-ignores", need: "recommended", checkpoints: [] },
    { skill, category: "test-specificity", need: "required", checkpoints: [] },
    { skill, category: "lighting", need: "required", checkpoints: ["C-1"] },
  ]);
  assert.equal(code, 1);
  assert.deepEqual((await box.json(["assess", "--check-coverage", "--skills", "../shelf"])).json, json);
});

test("add appends after a block that keeps its blank lines, and blames only a flow list for being one", async (box) => {
  const path = "skills/own/checkpoints.yaml";
  const start = "version: 1\nskill_id: own\nmechanical:";
  const add = (text: string) =>
    box.write({ [path]: text, "skills/own/SKILL.md": "---\nname: own\n---\n" })
      .run([
        "checkpoints",
        "add",
        "own",
        "--type",
        "file_exists",
        "--target",
        "LICENSE",
        "--desc",
        "Licence",
      ]);
  const kept = `${start}\n  - id: O-01\n    type: command\n    pattern: |+\n      test -f a\n\n\n`;
  assert.equal((await add(`${kept}llm_reviews: []\n`)).code, 0);
  assert.ok(box.read(path).startsWith(`${kept}  - id: O-02\n`));
  const entry = "{ id: O-01, type: file_exists, target: a }";
  assert.match((await add(`${start} [${entry}]\n`)).stderr, /as a block list/);
  assert.match((await add(`${start}\n    -\n      ${entry}\n`)).stderr, /by hand/);
});
