import assert from "node:assert/strict";
import { command, writeSkill } from "./assess_harness.ts";
import { skill, test } from "./harness.ts";

test("validate names the id and line of each mistake", async (box) => {
  const file = (type: string, pattern: string, rest = {}) => ({ type, target: "a", pattern, ...rest });
  const cases: [Record<string, unknown>, ...string[]][] = [
    [file("regex", "a\\n?b|[^\\n]")],
    [file("contains", "$GLOBALS['TCA'] TYPO3\\CMS")],
    [command("find . -name x | head -1 | grep -q . || { echo no; exit 1; }")],
    [command("grep -c x a || echo 0", { expected: "^0$" })],
    [command("set -o pipefail; grep x a | head -1")],
    [{ type: "regex", target: "a", value: "b" }, "warning old_spelling"],
    [{ type: "regex", target: "a" }, "error missing_field"],
    [{ type: "regx" }, "error unknown_type"],
    [file("regex", "a", { severity: "high" }), "error unknown_severity"],
    [file("regex", "a", { multilne: true }), "warning unknown_field"],
    [file("regex", "[a"), "error invalid_regex"],
    [file("json_path", ".["), "error invalid_jq"],
    [command("if then"), "error invalid_shell"],
    [command("! grep -r '->x' ."), "error invalid_grep"],
    [command("composer validate || true"), "warning cannot_fail"],
    [command("grep x a | head -1"), "warning cannot_fail"],
    [command("ls | while read f; do exit 1; done; exit 0"), "warning cannot_fail"],
    [command("grep x a | head -1 && exit 1 || exit 0"), "warning cannot_pass"],
    [command("find . -type f | xargs grep -qP x"), "warning gnu_only"],
    [file("not_contains", "ENV.*KEY"), "warning regex_in_literal"],
    [file("regex_not", "a\\nb"), "warning spans_lines"],
    [{ type: "gh_api", endpoint: "repos/{owner}/{repo}/branches/main" }, "warning hard_coded_branch"],
    [{ type: "file_exists", target: "build/junit.xml" }, "warning unbounded_report_age"],
    [{ prompt: "Is it good?" }, "warning vague_prompt", "warning wrong_list"],
    [{ rubric: "gone.md#x" }, "error missing_rubric", "warning wrong_list"],
    [file("regex", "a", { id: "first" }), "warning id_format"],
    [file("regex", "a", { id: "C-0" }), "error repeated_id"],
    [file("regex", "a", { severity: "error" }), "info no_prediction"],
  ];
  writeSkill(box, "demo", cases.map(([entry]) => ({ severity: "info", ...entry })));
  const { code, json } = await box.json(["checkpoints", "validate", "../shelf"]);
  const starts = box.read("../shelf/demo/checkpoints.yaml").split("\n").flatMap((text, at) =>
    text.startsWith("  - ") ? [at + 1] : []
  );
  const found = cases.map((_, at) =>
    json.findings.filter(({ line, rule }) =>
      line >= starts[at] && line < (starts[at + 1] ?? Infinity) && !(rule === "no_prediction" && at === 8)
    )
  );
  assert.deepEqual(
    found.map((all) => all.map(({ severity, rule }) => `${severity} ${rule}`)),
    cases.map(([, ...expected]) => expected),
  );
  assert.deepEqual([code, found[5][0].id], [1, "C-5"]);
  await box.refuses(["checkpoints", "validate"], /no checkpoints.yaml was found/);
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
  assert.deepEqual([
    (await add(...flags, "--against", "../clean")).code,
    box.read("skills/demo/checkpoints.yaml"),
  ], [1, before]);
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
  assert.deepEqual(checkpoints.map(({ id, type, severity }) => `${id} ${type} ${severity}`), [
    "RU-01 file_exists error",
    "RU-02 file_not_exists info",
    "RU-03 llm_review info",
  ]);
  await box.refuses(["checkpoints", "init", "rules"], /has checkpoints already/);
  const unsuited = await box.run(["checkpoints", "init", "skills/chat"]);
  assert.match(`${unsuited.code} ${unsuited.stderr}`, /^1 .*unsuited.*about a project's files/);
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
  assert.deepEqual(
    json.coverage.map(({ category, need, checkpoints }) => `${category} ${need} ${checkpoints}`),
    [
      "api-compatibility recommended ",
      "mock-validity required C-0",
      "phpstan-ignores recommended ",
      "test-specificity required ",
      "lighting required C-1",
    ],
  );
  assert.deepEqual([code, (await box.json(["assess", "--check-coverage", "--skills", "../shelf"])).json], [
    1,
    json,
  ]);
});
