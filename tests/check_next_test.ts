// A task in daily use: `check next`, the project's tests, and the files that a plan names.
import assert from "node:assert/strict";
import { anyGatedAnswerSchema } from "../src/workflows/check/answer.ts";
import { evaluate } from "../src/workflows/check/lifecycle/evaluate.ts";
import { nextReportSchema } from "../src/workflows/check/report.ts";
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

const SUITE = "grep -qx 3 limit.conf";
const SAVED_ON_WINDOWS = `\ufeff${BASELINE.replaceAll("\n", "\r\n")}`;
const recordOf = (box, report) => box.read(`${W}/${report.files.find((path) => /-exec-/.test(path))}`);

async function next(box, ...flags) {
  const { code, json } = await box.json(["check", "next", ...flags]);
  const { review, ...report } = nextReportSchema.parse(json);
  return { ...report, review, brief: { code, verdict: review?.verdict, status: report.status } };
}

test("with --judge and --test, a clean task takes three commands and leaves nothing uncommitted", async (box) => {
  box.commit({ "limit.conf": "4\n" });
  const flags = ["--judge", passingJudge(box), "--test", SUITE];
  assert.equal((await box.run(["check", "init", "limit", "--type=software"])).code, 0);
  box.write({
    [`${W}/.target.md`]: "# Task Target: limit\n\nThrottle calls.\n",
    [`${W}/.plan.md`]: PLAN,
    [`${W}/.convergence-baseline.md`]: SAVED_ON_WINDOWS,
  });
  assert.deepEqual((await next(box, ...flags)).brief, { code: 0, verdict: "PASS", status: "executing" });
  assert.equal(box.git("status", "--porcelain"), "");
  assert.deepEqual(
    Deno.readFileSync(box.path(`${W}/.convergence-baseline.md`)),
    new TextEncoder().encode(SAVED_ON_WINDOWS),
  );
  assert.equal(
    box.git("log", "--format=%s", `${W}/.plan.md`),
    "task-ai(limit):check post-plan PASS → review",
  );

  box.commit({ "limit.conf": "3\n", [`${W}/.notes/${TODAY}-exec.md`]: "Red (1) → Green (1)\n" });
  const { brief, review, lastVerdict } = await next(box, ...flags);
  assert.deepEqual(brief, { code: 0, verdict: "ACCEPT", status: "satisfied" });
  assert.deepEqual(review.testRun, { status: "passed", command: SUITE, exit: 0 });
  assert.equal(lastVerdict.tests, "passed");
  assert.match(recordOf(box, review), /^- Test run: tests passed \(grep -qx 3 limit.conf\)$/m);
  assert.deepEqual(
    {
      commits: box.git("log", "--format=%s", "--grep=^task-ai").split("\n").length,
      left: box.git("status", "-s"),
    },
    { commits: 5, left: "" },
  );
});

test("a failing suite cannot be accepted, whatever a note or the judge says", async (box) => {
  seedWork(box, { type: "software" }, {
    [`${W}/.notes/${TODAY}-exec.md`]: "Red (1) → Green (1)\n".repeat(2),
  });
  const earlier = answerTo(await packetFor(box, "post-exec"));
  const judge = ["--judge", passingJudge(box)];
  const coloured = `${FAKE_TOKEN.slice(0, 8)}\\033[7m${FAKE_TOKEN.slice(8)}`;
  const command = `printf 'not ok ${coloured}'; echo '1 failed' >&2; exit 7 # ${FAKE_TOKEN}`;
  const failing = ["--test", command, "--allow-incomplete"];
  for (const checkpoint of ["mid-exec", "post-exec"]) {
    const { code, json, stdout } = await box.json([
      "check",
      "--checkpoint",
      checkpoint,
      ...judge,
      ...failing,
    ]);
    assert.deepEqual(
      { code, verdict: json.verdict, exit: json.testRun.exit, output: json.testRun.output },
      { code: 1, verdict: "NEEDS_FIX", exit: 7, output: ["not ok [REDACTED]", "1 failed"] },
    );
    assert.match(recordOf(box, json), /^- Test run: tests failed /m);
    assert.equal((stdout + box.git("log", "-p")).includes(FAKE_TOKEN), false);
  }
  assert.match((await importAnswer(box, earlier)).json.answers[0].problems[0].message, /is stale/);
  // Leaving --test out does not undo the failure, until the work changes.
  assert.deepEqual((await next(box, ...judge)).brief, { code: 1, verdict: "NEEDS_FIX", status: "executing" });
  const { review } = await next(box.commit({ "work.txt": "other\n" }), ...judge);
  assert.deepEqual({ verdict: review.verdict, tests: review.testRun.status }, {
    verdict: "ACCEPT",
    tests: "not-seen",
  });
});

test("a passing result goes stale with the work, tracked or not", async (box) => {
  seedWork(box).commit({ "limit.conf": "3\n" }).write({ "helper.js": "one\n" });
  const answer = answerTo(await packetFor(box, "post-exec", "--test", SUITE));
  for (
    const [path, text, before, cause] of [
      ["limit.conf", "4\n", "3\n", /is stale: limit.conf has changed/],
      [
        "helper.js",
        null,
        "one\n",
        /is stale: an untracked file was added, changed or removed after the tests ran/,
      ],
    ]
  ) {
    const { code, json } = await importAnswer(box.write({ [path]: text }), answer, "--allow-incomplete");
    assert.equal(code, 1);
    assert.match(json.answers[0].problems[0].message, cause);
    box.write({ [path]: before });
  }
  box.write({ "answer.json": JSON.stringify(answer) });
  const { json } = await box.json([
    "check",
    "import",
    "--input=answer.json",
    "--allow-incomplete",
    "--require-tests",
  ]);
  assert.deepEqual({ verdict: json.verdict, tests: json.testRun.status }, {
    verdict: "ACCEPT",
    tests: "passed",
  });
  const broken = await next(box.write({ "limit.conf": "4\n" }), "--test", SUITE);
  assert.deepEqual(broken.brief, { code: 1, verdict: "NEEDS_FIX", status: "executing" });
});

test("a round on the same work keeps the result, and a round on edited work does not", async (box) => {
  seedWork(box).commit({ a: "1\n".repeat(500), b: "1\n", c: "1\n" });
  const counting = `echo run >> ${box.base}/runs`;
  const { json } = await box.json([
    "check",
    "--checkpoint=mid-exec",
    "--judge",
    passingJudge(box),
    "--test",
    counting,
  ]);
  assert.deepEqual(
    { rounds: json.round.number, tests: json.testRun.status, runs: box.read("../runs") },
    { rounds: 2, tests: "passed", runs: "run\n" },
  );
  box.commit({ a: "2\n" });
  const answer = answerTo(await packetFor(box, "mid-exec", "--test=true"), {
    fixes: [{ summary: "b", paths: ["b"] }],
  });
  const { nextPacket } = (await importAnswer(box.write({ b: "2\n" }), answer)).json;
  const packet = JSON.parse(box.read(nextPacket.files.find((path) => path.endsWith(".json"))));
  assert.equal(packet.subject.testRun, undefined);
});

test("without a run the verdict says so, and --require-tests withholds it", async (box) => {
  seedWork(box);
  const head = box.git("rev-parse", "HEAD");
  const answer = answerTo(await packetFor(box, "post-exec"));
  for (
    const { code, json } of [
      await box.json(["check", "--checkpoint=post-exec", "--require-tests", "--judge", passingJudge(box)]),
      await importAnswer(box, answer, "--require-tests", "--allow-incomplete"),
    ]
  ) {
    assert.deepEqual(
      { code, verdict: json.verdict, testRun: json.testRun, head: box.git("rev-parse", "HEAD") },
      { code: 3, verdict: null, testRun: { status: "not-seen" }, head },
    );
  }
  const { stdout } = await box.run(["check", "import", "--input=-"], { stdin: JSON.stringify(answer) });
  assert.match(stdout, /^Verdict +ACCEPT \(tests not seen\)$/m);
  assert.match(box.read(`${W}/.analysis/${TODAY}-post-exec-accept.md`), /^- Test run: tests not seen$/m);
  assert.match((await box.run(["check", "status"])).stdout, /ACCEPT \(tests not seen\)/);
  // That ACCEPT does not let a stage close under either flag.
  assert.deepEqual((await next(box, "--require-tests")).brief, {
    code: 3,
    verdict: null,
    status: "executing",
  });
  assert.deepEqual((await next(box, "--test=false")).brief, {
    code: 1,
    verdict: "NEEDS_FIX",
    status: "executing",
  });
});

test("tests that give no usable result change nothing", async (box) => {
  seedWork(box);
  const head = box.git("rev-parse", "HEAD");
  for (
    const [flags, error] of [
      [["--test", " "], /Give the command that runs the tests/],
      [["--test", "no-such-program"], /cannot be started/],
      [["--test", "sleep 5", "--test-timeout", "0.05"], /ran past 0.05 s \(see --test-timeout\)/],
      [["--test", "echo more >> work.txt"], /the work changed while they ran \(work.txt has changed\)/],
    ]
  ) {
    const { code, stderr } = await box.run(["check", "next", ...flags]);
    assert.match(stderr, error);
    assert.deepEqual({ code, head: box.git("rev-parse", "HEAD") }, { code: 2, head });
  }
  await box.refuses(
    ["check", "--checkpoint=post-plan", "--test=true"],
    /--test is only for the review of a task's work/,
  );
});

test("the tests run in the work tree of the task", async (box) => {
  seedWork(box).commit({ "limit.conf": "3\n" });
  box.git("worktree", "add", "--quiet", "-b", "task/limit", ".worktrees/task-limit");
  box.write({ ".worktrees/task-limit/limit.conf": "4\n" });
  const { review } = await next(box, "--task=.worktrees/task-limit/limit", "--test", SUITE);
  assert.equal(review.testRun.status, "failed");
});

test("an empty diff is never accepted", async (box) => {
  seedTask(box.commit(), { status: "executing" });
  const flags = ["--judge", passingJudge(box), "--test=true", "--allow-incomplete"];
  assert.deepEqual((await next(box, ...flags)).brief, { code: 3, verdict: undefined, status: "executing" });
  const { code, json } = await box.write({ "new.js": "1\n" }).json([
    "check",
    "--checkpoint=post-exec",
    ...flags,
  ]);
  assert.deepEqual({ code, verdict: json.verdict }, { code: 1, verdict: "NEEDS_FIX" });
  assert.match(json.reason, /nothing to accept. Untracked files count after git add: new.js/);
  // Version 0.1 wrote such a packet at post-exec too, and its answer may still come.
  const packet = await packetFor(box, "mid-exec");
  const answer = anyGatedAnswerSchema.parse(answerTo(packet));
  const { decision } = evaluate({ ...packet.subject, checkpoint: "post-exec" }, answer);
  assert.match(decision.reason, /nothing to accept/);
});

test("next waits for the user without using a retry, and takes the steps of a fix that need no decision", async (box) => {
  seedTask(box.commit(), {}, { [`${W}/.plan.md`]: "1. Count.\n" });
  const judge = ["--judge", passingJudge(box)];
  assert.deepEqual((await next(box)).brief, { code: 1, verdict: "NEEDS_REVISION", status: "planning" });
  const waiting = await next(box);
  assert.deepEqual(
    { ...waiting.brief, failures: waiting.failures },
    { code: 3, verdict: undefined, status: "planning", failures: { "post-plan": 1 } },
  );
  const packet = (await box.write({ [`${W}/.plan.md`]: PLAN }).json(["check", "next"])).json;
  await importAnswer(box, answerTo(packet));
  assert.deepEqual((await next(box)).brief, { code: 0, verdict: undefined, status: "executing" });

  box.commit({
    "limit.conf": "4\n",
    [`${W}/.target.md`]: "Throttle.\n\n## Stage 1: Count\n\n## Stage 2: Log\n",
  });
  await judged(box, "post-exec", (packet) => ({ unsure: true, findings: [findingIn(packet)] }));
  assert.match((await next(box, ...judge, "--test", SUITE)).next, /^Write a test that fails for F1/);
  await box.run(["check", "fix", "red", "--finding=F1", "--", SUITE]);
  await box.commit({ "limit.conf": "3\n" }).run(["check", "fix", "green", "--finding=F1", "--", SUITE]);
  const { brief, done } = await next(box, ...judge, "--test", SUITE);
  assert.deepEqual({ ...brief, done }, {
    code: 0,
    verdict: "ACCEPT",
    status: "executing",
    done: ["The suite passed, so F1 is closed", "Stage 1 is closed"],
  });
});

test("next reports its ACCEPT even if the stage cannot be closed yet", async (box) => {
  seedWork(box).write({ "work.txt": "mended\n" });
  const { brief, stopped } = await next(box, "--judge", passingJudge(box), "--test=true");
  assert.deepEqual(brief, { code: 3, verdict: "ACCEPT", status: "executing" });
  assert.match(stopped, /Commit the accepted one first/);
  assert.deepEqual((await next(box.commit(), "--test=true")).brief, {
    code: 0,
    verdict: undefined,
    status: "satisfied",
  });
  assert.equal(statusOf(box).stage.history.length, 1);
});

test("a plan's packet holds the tracked text files that it names, and goes stale with them", async (box) => {
  const names = "`src/limit.js:3`, log.js, big.js, prod.enc, out.js, .env, data.bin and src/gone.js.";
  seedTask(box, {}, {
    [`${W}/.plan.md`]: `${PLAN}3. Look at ${names}\n`,
    ".gitattributes": "*.enc filter=crypt\n",
    ".gitignore": ".env\n",
    ".env": "A=1\n",
    "src/limit.js": "\ufefflet limit = 4;\r\n",
    "src/log.js": `log("${FAKE_TOKEN}");\n`,
    "src/other.js": "unnamed\n",
    "big.js": "line\n".repeat(50_000),
    "prod.enc": "in clear\n",
    "data.bin": new Uint8Array(9),
    "out.js": { symlink: ".env" },
  });
  const packet = await packetFor(box, "post-plan");
  assert.deepEqual(
    Object.fromEntries(
      packet.sources.filter(({ path }) => path[0] !== ".").map(({ path, text }) => [path, text]),
    ),
    { "project/src/limit.js": "let limit = 4;\n", "project/src/log.js": 'log("[REDACTED]");\n' },
  );
  assert.deepEqual(
    packet.omitted.map(({ path }) => path).filter((path) => /^\w\S+$/.test(path)),
    ["big.js", "prod.enc", "out.js", "data.bin", "src/gone.js"],
  );
  const { json } = await importAnswer(box.write({ "src/limit.js": "other\n" }), answerTo(packet));
  assert.match(json.answers[0].problems[0].message, /is stale: src\/limit.js has changed/);
});
