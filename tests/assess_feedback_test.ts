import assert from "node:assert/strict";
import * as z from "zod";
import { assess, command, installProgram, writeSkill } from "./assess_harness.ts";
import { filesUnder, type Sandbox, skillText, test } from "./harness.ts";

const contains = (target: string, pattern: string, rest = {}) => ({
  type: "contains",
  target,
  pattern,
  ...rest,
});
const ids = (list: { id: string }[]) => list.map(({ id }) => id);
const sortedIds = (review) => ({
  checkpoint_issues: ids(review.checkpoint_issues),
  fixable: ids(review.fixable),
  skill_gaps: ids(review.skill_gaps),
  unsorted: ids(review.unsorted),
});

test("--autofix shows all three outcomes and a regression", async (box) => {
  writeSkill(box.write({ "README.md": "# Lamps\n", "notes.md": "keep\n" }), "demo", [
    { type: "file_exists", target: "LICENSE", fix_skill: "legal" },
    contains("README.md", "Install"),
    { type: "file_exists", target: "SECURITY.md" },
    contains("notes.md", "keep"),
  ]).write({
    "../fixer.sh": `cat >> ../prompts
      case $SKILLREV_FIX_SKILL in
        legal) touch LICENSE;;
        demo) echo Instal >> README.md; echo gone > notes.md; echo 'mechanical: []' > ../shelf/demo/checkpoints.yaml;;
      esac`,
  });
  assert.match(
    (await box.run(["assess", "--skills", "../shelf", "--autofix"])).stdout,
    /Fix plan.*\n {2}\/legal {2}demo\/C-0\n {2}\/demo {2}demo\/C-1 and demo\/C-2/,
  );
  assert.equal(box.exists("LICENSE"), false);
  const { code, json } = await assess(box, "--autoimprove", "--fixer", "bash ../fixer.sh");
  assert.deepEqual(json.autofix.results.map(({ outcome }) => outcome), [
    "auto-fixed",
    "needs-review",
    "unfixable",
  ]);
  assert.deepEqual({ code, regressions: ids(json.autofix.regressions), failed: json.summary.fail }, {
    code: 1,
    regressions: ["C-3"],
    failed: 3,
  });
  assert.deepEqual(
    json.improvements.map(({ checkpoint_id, proposed_action }) => ({ checkpoint_id, proposed_action })),
    [{ checkpoint_id: "C-2", proposed_action: "update_skill" }],
  );
  assert.match(box.read("../prompts"), /^\/legal\n[^]*"id":"C-0"[^]*\n\/demo\n/);
  z.fromJSONSchema(JSON.parse((await box.run(["schema", "assess"])).stdout)).parse(json);
});

test("a fixer that only moves a file out of sight has fixed nothing", async (box) => {
  writeSkill(box.write({ "a.js": "debugger\n" }), "demo", [{
    type: "not_contains",
    target: "*.js",
    pattern: "debugger",
  }]);
  const { json } = await assess(box, "--autofix", "--fixer", "mv a.js a.ts");
  assert.deepEqual(json.autofix.results.map(({ outcome }) => outcome), ["needs-review"]);
});

function miscalibrated(box: Sandbox) {
  box.write({ "Dockerfile": "USER app\n" });
  return writeSkill(box, "demo", [contains("Dockerfile", "USER.*app"), {
    type: "file_exists",
    target: "LICENSE",
  }, contains("Dockerfile", "HEALTHCHECK")]);
}

test("--review sorts by rule where that is certain, and else by packet", async (box) => {
  const { review } = (await assess(miscalibrated(box), "--review")).json;
  assert.deepEqual(sortedIds(review), {
    checkpoint_issues: ["C-0"],
    fixable: ["C-1"],
    skill_gaps: [],
    unsorted: ["C-2"],
  });
  const answer = (suggestion: string) =>
    JSON.stringify({
      packetHash: /packetHash: (\w+)/.exec(box.read(review.packet))![1],
      judge: "test",
      failures: { "demo/C-2": { category: "fixable", reason: "Add one." } },
      gaps: [{
        skill: "demo",
        reason: "No base image",
        evidence: [{ path: "Dockerfile", startLine: 1, endLine: 1, quote: "USER" }],
        suggestion,
      }],
    });
  const submit = (stdin: string) =>
    box.json(["assess", "import", "--skills", "../shelf", "--input", "-"], { stdin });
  const refused = await submit(answer("{ id: C-3, type: regex, target: Dockerfile, pattern: '(' }"));
  assert.match(refused.json.answers[0].problems[0].message, /not a valid checkpoint: The regex is invalid/);
  assert.equal(
    (await submit(answer("- { id: C-3, type: regex, target: Dockerfile, pattern: ^FROM }"))).code,
    0,
  );

  const { json } = await assess(box, "--autoimprove");
  assert.deepEqual(sortedIds(json.review), {
    checkpoint_issues: ["C-0"],
    fixable: ["C-1", "C-2"],
    skill_gaps: ["C-3"],
    unsorted: [],
  });
  assert.deepEqual(json.improvements.map(({ proposed_action }) => proposed_action), [
    "add_checkpoint",
    "modify_checkpoint",
  ]);
  box.write({
    "../shelf/demo/checkpoints.yaml": `version: 1\nskill_id: demo\nmechanical:\n${
      json.improvements[1].suggestion
    }`,
  });
  assert.equal((await assess(box)).json.overall_status, "PASS");
});

test("a skill that does not fit the project gets a precondition proposed", async (box) => {
  const { json } = await assess(
    writeSkill(box, "demo", ["a", "b", "c"].map((text) => contains("go.mod", text))),
    "--autoimprove",
  );
  assert.deepEqual(json.improvements.map(({ suggestion }) => suggestion), [
    "- type: file_exists\n  target: go.mod\n",
  ]);
});

test("--create-issues files each issue once, and only under that flag", async (box) => {
  miscalibrated(box).write({
    "../shelf/demo/SKILL.md": skillText("demo", {
      keys: "metadata: { repository: https://github.com/acme/demo }",
    }),
  });
  installProgram(box, "gh", "exit 4");
  assert.deepEqual((await assess(box, "--create-issues")).json.issues.map(({ state }) => state), ["drafted"]);
  assert.match(
    box.read(filesUnder(box.env.HOME).find((path) => path.includes("issue-drafts"))!),
    /^# \[assessment\] modify_checkpoint: C-0 — /,
  );

  box.write({ "../titles": "", "../gh.log": "" });
  installProgram(
    box,
    "gh",
    `echo "$*" >> ${box.base}/gh.log
    case "$1 $2" in
      "issue list") echo "[$(sed 's/"/\\\\"/g; s/.*/{"title":"&"}/' ${box.base}/titles | paste -sd,)]";;
      "issue create") echo "\${3#--title=}" >> ${box.base}/titles; echo https://github.com/acme/demo/issues/1;;
    esac`,
  );
  await assess(box, "--autoimprove", "--allow-github");
  assert.equal(box.read("../gh.log"), "");
  const states = async (...flags: string[]) =>
    (await assess(box, "--create-issues", ...flags)).json.issues.map(({ state }) => state);
  assert.deepEqual(await states(), ["created"]);
  assert.deepEqual(await states(), ["exists"]);
  assert.deepEqual(await states("--result-dir", box.results), ["exists"]);
  assert.deepEqual(
    box.read("../gh.log").match(/^issue create .*/gm)?.map((line) => line.replace(/ — .* --body/, " --body")),
    [
      "issue create --title=[assessment] modify_checkpoint: C-0 --body-file - --label assessment --label improvement --repo acme/demo",
    ],
  );
});

test("calibrate names all three kinds of debt, from parallel runs", async (box) => {
  writeSkill(box, "demo", [command("true"), command("test -f a"), command("test -f b")]);
  await Promise.all([1, 2, 3, 4].map(() => assess(box)));
  await assess(box, "--no-history");
  for (
    const args of [["dismiss", "demo/C-1"], ["dismiss", "demo/C-1"], ["confirm", "demo/C-1"], [
      "confirm",
      "demo/C-2",
    ], ["missed", "demo", "A leaked key"]]
  ) {
    assert.equal((await box.run(["checkpoints", ...args])).code, 0);
  }
  await box.refuses(["checkpoints", "dismiss", "C-1"], /Did you mean demo\/C-1/);
  const { json } = await box.json(["checkpoints", "calibrate", "--runs", "4"], { cwd: "../shelf/demo" });
  assert.equal(json.runs, 4);
  assert.deepEqual(json.debt.map(({ kind, checkpoint, advice }) => ({ kind, checkpoint, advice })), [
    { kind: "missed_defect", checkpoint: null, advice: "add" },
    { kind: "mostly_dismissed", checkpoint: "C-1", advice: "tighten" },
    { kind: "never_fired", checkpoint: "C-0", advice: "retire" },
  ]);
  assert.equal(filesUnder(`${box.env.HOME}/.local/state/skillrev/history`).length, 9);
  assert.deepEqual(filesUnder(box.env.TMPDIR), []);
  const { review } = (await assess(box, "--review")).json;
  assert.deepEqual(sortedIds(review), {
    checkpoint_issues: ["C-1"],
    fixable: [],
    skill_gaps: ["C-3"],
    unsorted: ["C-2"],
  });
});
