// What users stored with the release opens whole. scripts/released/record.ts made the recordings by running it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { loadRecording, restoreFiles } from "../scripts/released/recording.ts";
import { installProgram } from "./assess_harness.ts";
import { type Sandbox, test } from "./harness.ts";

function restore(box: Sandbox, name: string) {
  const recording = loadRecording(name);
  box.git("init", "--quiet", `--initial-branch=${recording.branch}`);
  execFileSync("git", ["fast-import", "--quiet"], { cwd: box.root, env: box.env, input: recording.history });
  box.git("reset", "--quiet");
  restoreFiles(recording, box.base);
}

/** The exit code and the named fields of the report, since later releases may add fields. */
async function report(box: Sandbox, line: string, ...fields: string[]) {
  const { code, json } = await box.json(line.split(" "));
  return { code, ...pick(json, ...fields) };
}

function pick(object, ...fields: string[]) {
  return Object.fromEntries(fields.map((field) => [field, object[field]]));
}

async function imported(box: Sandbox, line: string) {
  const { answers } = await report(box, line, "answers");
  return answers.map((answer) => pick(answer, "name", "status", "result", "problems"));
}

async function assertUsedAlready(box: Sandbox, line: string) {
  const { code, stdout, stderr } = await box.run(line.split(" "));
  assert.notEqual(code, 0);
  assert.match(stdout + stderr, /used\s+already/);
}

test("a released baseline excuses its findings, and no other broken link", async (box) => {
  restore(box, "triage");
  const triage = () => report(box, "triage --baseline ../baseline.json --fail-on warning", "baseline");
  assert.deepEqual(await triage(), {
    code: 0,
    baseline: { known: 3, new: { error: 0, warning: 0, info: 0 } },
  });
  const path = "skills/rotate-logs/SKILL.md";
  box.stage({ [path]: box.read(path).replace("guide.md", "other.md") });
  assert.deepEqual(await triage(), {
    code: 1,
    baseline: { known: 2, new: { error: 0, warning: 1, info: 0 } },
  });
});

test("released shards merge, with their records and their baseline", async (box) => {
  restore(box, "triage");
  const merge = "triage merge ../shards --fail-on warning --result-dir ../results";
  assert.deepEqual(await report(box, merge, "completed", "findings", "baseline"), {
    code: 0,
    completed: 2,
    findings: { error: 0, warning: 3, info: 0 },
    baseline: { known: 3, new: { error: 0, warning: 0, info: 0 } },
  });
  const records = box.read("../results/scan-results.jsonl").trim().split("\n").map((line) =>
    JSON.parse(line)
  );
  assert.deepEqual(records.map((record) => pick(record, "skillId", "local_quality_score")), [
    { skillId: "prune-logs", local_quality_score: 97 },
    { skillId: "rotate-logs", local_quality_score: 87 },
  ]);
});

for (const [folder, flag] of [["the default folder", ""], ["--result-dir", " --result-dir ../results"]]) {
  /** Only the folder under test is left, so that the other one cannot stand in for it. */
  const restoreSemantic = (box: Sandbox, name: string) => {
    restore(box, name);
    box.write({ [flag ? "../home/.local" : "../results"]: null });
  };
  const assertVerified = async (box: Sandbox) => {
    const all = await report(box, `semantic verify --all${flag}`, "verified");
    assert.deepEqual(all, { code: 0, verified: true });
    const { semantic } = await report(box, `review rotate-logs${flag}`, "semantic");
    assert.deepEqual(pick(semantic, "status", "judge", "score"), {
      status: "verified",
      judge: "recorded",
      score: 60,
    });
  };

  test(`an answer to a released semantic packet in ${folder} imports`, async (box) => {
    restoreSemantic(box, "semantic-out");
    assert.deepEqual(await imported(box, `semantic import --input ../answers/semantic.json${flag}`), [
      { name: "rotate-logs", status: "imported", result: "score 60", problems: [] },
    ]);
    await assertVerified(box);
  });

  test(`a released semantic judgment in ${folder} holds`, async (box) => {
    restoreSemantic(box, "semantic-judged");
    await assertVerified(box);
  });
}

async function assertAssessJudged(box: Sandbox) {
  const { checkpoints, review } = await report(
    box,
    "assess --skills ../skills --review",
    "checkpoints",
    "review",
  );
  assert.deepEqual(pick(checkpoints.at(-1), "id", "status", "judge"), {
    id: "R-1",
    status: "pass",
    judge: "recorded",
  });
  assert.deepEqual(review.fixable.map((failure) => pick(failure, "id", "reason", "by")), [
    { id: "C-3", reason: "Add a health check.", by: "recorded" },
  ]);
}

test("answers to both released assess packets import", async (box) => {
  restore(box, "assess-out");
  assert.deepEqual(await imported(box, "assess import --skills ../skills --input ../answers"), [
    { name: "failures", status: "imported", result: "1 sorted", problems: [] },
    { name: "docs", status: "imported", result: "1 pass", problems: [] },
  ]);
  await assertAssessJudged(box);
});

async function reviewStatuses(box: Sandbox) {
  const { checkpoints } = await report(box, "assess", "checkpoints");
  return checkpoints.map(({ status }) => status);
}

for (const state of ["out", "judged"]) {
  test(`a released review (${state}) stays bound to the files that it was about, even if its skill moves`, async (box) => {
    restore(box, `assess-folders-${state}`);
    box.write({ "src/link.js": { symlink: "../README.md" } }).git("mv", "skills/demo", "skills/moved");
    if (state === "out") await imported(box, "assess import --input ../answers");
    assert.deepEqual(await reviewStatuses(box), ["fail", "fail"]);
    const { checkpoints } = await report(box, "assess", "checkpoints");
    assert.match(checkpoints[0].evidence, /left out .*: src\/build and vendor/);
    assert.deepEqual(await reviewStatuses(box.write({ "src/db.js": "edited" })), ["pending", "pending"]);
  });
}

test("a released failure that lapses does not give way to an older pass of the same content", async (box) => {
  restore(box, "assess-folders-out");
  const { packetHash } = await report(box, "assess packet sql", "packetHash");
  const pass = { status: "pass", reason: "Each is.", present: ["src/db.js"] };
  const answer = { packetHash, judge: "test", reviews: { "demo/R-1": pass, "demo/R-2": pass } };
  await imported(box.write({ "../pass.json": JSON.stringify(answer) }), "assess import --input ../pass.json");
  assert.deepEqual(await reviewStatuses(box), ["pass", "pass"]);
  await imported(box, "assess import --input ../answers");
  assert.deepEqual(await reviewStatuses(box.write({ "earlier.md": null })), ["pending", "fail"]);
});

test("released assess history, judgments and issue receipts count", async (box) => {
  restore(box, "assess-judged");
  const { runs, debt } = await report(box, "checkpoints calibrate --runs 2", "runs", "debt");
  assert.equal(runs, 2);
  assert.deepEqual(debt.map((entry) => pick(entry, "kind", "checkpoint", "detail")), [
    { kind: "missed_defect", checkpoint: null, detail: "leak" },
    { kind: "mostly_dismissed", checkpoint: "C-1", detail: "dismissed 2 of 3 times" },
    { kind: "never_fired", checkpoint: "C-2", detail: "passed all of 2 runs" },
  ]);
  await assertAssessJudged(box);

  // With a gh that fails, only the receipt can tell that an issue was filed.
  installProgram(box, "gh", "exit 4");
  const { issues } = await report(box, "assess --skills ../skills --create-issues", "issues");
  assert.deepEqual(pick(issues.find(({ title }) => title.includes("C-1")), "state", "location"), {
    state: "exists",
    location: "acme/demo",
  });
});

/** The release named a project's store after its path. */
function renameRepository(box: Sandbox) {
  const root = box.path("../renamed");
  Deno.renameSync(box.root, root);
  Object.assign(box, { root });
}

for (const state of ["out", "judged"]) {
  test(`a released semantic store (${state}) is found after the folder is renamed`, async (box) => {
    restore(box, `semantic-${state}`);
    renameRepository(box);
    if (state === "out") await imported(box, "semantic import --input ../answers/semantic.json");
    assert.deepEqual(await report(box, "semantic verify --all", "verified"), { code: 0, verified: true });
  });

  test(`a released assess store (${state}) is found after the folder is renamed`, async (box) => {
    restore(box, `assess-${state}`);
    renameRepository(box);
    if (state === "out") await imported(box, "assess import --skills ../skills --input ../answers");
    await assertAssessJudged(box);
  });
}

async function assertCoherenceJudged(box: Sandbox) {
  assert.deepEqual(await report(box, "coherence validate dawn-switch --require-judged", "judged", "gaps"), {
    code: 0,
    judged: "yes",
    gaps: [],
  });
}

test("an answer to a released coherence packet imports", async (box) => {
  restore(box, "coherence-out");
  assert.deepEqual(await imported(box, "coherence import dawn-switch --input ../answers/coherence.json"), [
    { name: "dawn-switch", status: "imported", result: "13 covered", problems: [] },
  ]);
  await assertCoherenceJudged(box.commit());
});

test("a released coherence judgment holds, with nothing but the repository", async (box) => {
  restore(box, "coherence-judged");
  await assertCoherenceJudged(box.write({ "../home/.local": null }));
});

test("a released check journal is finished and committed", async (box) => {
  restore(box, "check-task-interrupted");
  assert.deepEqual(await report(box, "check status", "status", "lastVerdict"), {
    code: 0,
    status: "review",
    lastVerdict: { checkpoint: "post-plan", verdict: "PASS" },
  });
  assert.equal(box.git("log", "-1", "--format=%s"), "task-ai(limit):check post-plan PASS → review");
  assert.equal(box.git("status", "--porcelain"), "");
});

test("an answer to a released packet of a task imports", async (box) => {
  restore(box, "check-task-out");
  assert.deepEqual(await report(box, "check import --input ../answers/work.json", "verdict", "judge"), {
    code: 1,
    verdict: "NEEDS_FIX",
    judge: "recorded",
  });
});

test("a released ledger keeps its verdict, its used answers and a fix that has begun", async (box) => {
  restore(box, "check-task-judged");
  assert.deepEqual(await report(box, "check status", "lastVerdict", "failures", "findings"), {
    code: 0,
    lastVerdict: { checkpoint: "post-exec", verdict: "NEEDS_FIX" },
    failures: { "post-exec": 1 },
    findings: [{ id: "F1", summary: "The limit is off by one", state: "red", blocks: true }],
  });
  await assertUsedAlready(box, "check import --input ../answers/work.json");
  box.commit({ "limit.conf": "3\n" });
  const green = await box.run("check fix green --finding F1 --json -- grep -qx 3 limit.conf".split(" "));
  assert.equal(JSON.parse(green.stdout).state, "green");
});

test("answers to released packets of a text and of a skill import", async (box) => {
  restore(box, "check-targets-out");
  assert.deepEqual(await report(box, "check import --input ../answers/text.json", "name", "round"), {
    code: 3,
    name: "design.md",
    round: { number: 1, max_rounds: 3, stop: null },
  });
  assert.deepEqual(await report(box, "check import --input ../answers/skill.json", "name", "verdict"), {
    code: 0,
    name: "rotate-logs",
    verdict: "PROMOTE",
  });
});

test("a released target keeps its round and its used answers", async (box) => {
  restore(box, "check-targets-judged");
  await assertUsedAlready(box, "check import --input ../answers/text.json");
  const { subject } = await report(box, "check --target design.md --type design", "subject");
  assert.deepEqual(subject.loop, { round: 2, maxRounds: 3, cleanRounds: 0, files: 1 });
});

async function trustedSkills(box: Sandbox) {
  const { skills } = await report(box, "trust status", "skills");
  return skills.map((skill) => pick(skill, "name", "state", "use_count", "verification"));
}

const VERIFIED = { name: "rotate-logs", verification: { verdict: "PASS", reason_text: "It fits." } };

test("an answer to a released trust packet imports", async (box) => {
  restore(box, "trust-out");
  await report(box, "trust import rotate-logs --input ../answers/trust.json");
  assert.deepEqual(await trustedSkills(box), [{ ...VERIFIED, state: "verified", use_count: 0 }]);
});

test("released trust events count towards the next promotion", async (box) => {
  restore(box, "trust-judged");
  await report(box, "trust use rotate-logs");
  assert.deepEqual(await trustedSkills(box), [{ ...VERIFIED, state: "trusted", use_count: 3 }]);
});

test("a released trust journal is finished", async (box) => {
  restore(box, "trust-interrupted");
  assert.deepEqual(await trustedSkills(box), [{ ...VERIFIED, state: "autonomous", use_count: 10 }]);
  assert.equal(box.exists("../home/.claude/compounded/skillrev/journal.json"), false);
});
