// What a result, a verdict or a note of `check` still counts for later, and what harmless changes leave standing.
import assert from "node:assert/strict";
import {
  answerTo,
  BASELINE,
  findingIn,
  importAnswer,
  judged,
  packetFor,
  seedTask,
  seedWork,
  TODAY,
  W,
} from "./check_fixture.ts";
import { type Sandbox, test } from "./harness.ts";

const CLOSE = ["check", "stage", "close"];
const BASELINE_PATH = `${W}/.convergence-baseline.md`;
const CRITERIA = `${W}/.test/${TODAY}-exec-criteria.md`;
const RESULTS = `${W}/.test/${TODAY}-post-exec-results.md`;
const LEDGER = `${W}/.skillrev/ledger.json`;
const LESSONS = ".library/.memory/.experiences/documentation";

async function succeeds(box: Sandbox, args: string[]) {
  const { code, stderr } = await box.run(args);
  assert.equal(code, 0, stderr);
}

async function nextStage(box: Sandbox) {
  await succeeds(box, CLOSE);
  await succeeds(box, ["check", "status", "--set=planning"]);
  await judged(box, "post-plan");
  await succeeds(box, ["check", "status", "--set=executing"]);
  box.commit({ "work.txt": "more\n" });
}

test("results of one stage do not pass the next, until they are written again", async (box) => {
  seedWork(box, {}, { [CRITERIA]: "- It builds\n", [RESULTS]: "Result: PASS\n" });
  assert.equal((await judged(box, "post-exec", { met: { R2: 0.75 } })).verdict, "ACCEPT");
  await nextStage(box);
  assert.match((await judged(box, "post-exec")).reason, /results.md was written for an earlier stage/);
  const checkedOut = [`${W}/.status.json`, RESULTS];
  box.write(Object.fromEntries(checkedOut.map((path) => [path, null]))).git("checkout", "--", ...checkedOut);
  assert.match((await judged(box, "post-exec")).reason, /results.md was written for an earlier stage/);
  Deno.utimeSync(box.path(RESULTS), new Date(), new Date(Date.now() + 1000));
  assert.equal((await judged(box, "post-exec")).verdict, "ACCEPT");
});

test("results from an answer do not pass other criteria", async (box) => {
  seedWork(box, {}, { [CRITERIA]: "- It builds\n" });
  await judged(box, "post-exec", { tests: [{ criterion: "C1", result: "pass" }] });
  assert.equal((await judged(box, "post-exec")).verdict, "ACCEPT");
  const { reason } = await judged(box.write({ [CRITERIA]: "- It locks\n" }), "post-exec");
  assert.match(reason, /an earlier stage or other criteria/);
});

test("formatting and ticks leave a PASS and an ACCEPT standing, and other words do not", async (box) => {
  const written = BASELINE.replace("each refusal", "*each* refusal * 2");
  const formatted = written.replace("*each*", "_each_").replace(" * ", " \\* ").replaceAll(" | ", "   | ");
  seedTask(box.commit(), {}, { [BASELINE_PATH]: written, [CRITERIA]: "- [ ] It builds\n" });
  await judged(box, "post-plan");
  await succeeds(box.write({ [BASELINE_PATH]: formatted }), ["check", "status", "--set=executing"]);
  await judged(box.commit({ "work.txt": "done\n", [RESULTS]: "Result: PASS\n" }), "post-exec");
  box.write({ [BASELINE_PATH]: written, [CRITERIA]: "- [x] It builds fast\n" });
  await box.refuses(CLOSE, /since the ACCEPT, \S+criteria.md has changed/);
  await succeeds(box.write({ [CRITERIA]: "* [x] It\n  builds\n" }), CLOSE);
});

test("an ACCEPT outlasts a checkout that converts line endings", async (box) => {
  await judged(seedWork(box), "post-exec");
  box.git("config", "core.autocrlf", "true");
  box.write({ "work.txt": null }).git("checkout", "work.txt");
  assert.equal(box.read("work.txt"), "done\r\n");
  await succeeds(box, CLOSE);
});

test("an ACCEPT outlasts a narrower sparse checkout, but no deletion", async (box) => {
  await judged(seedWork(box).commit({ "docs/a.md": "a\n" }), "post-exec");
  await box.write({ "docs/a.md": null }).refuses(CLOSE, /docs\/a.md was removed/);
  box.git("checkout", "docs");
  box.git("sparse-checkout", "set", "--cone", "limit");
  assert.equal(box.exists("docs/a.md"), false);
  await succeeds(box, CLOSE);
});

test("changes after an ACCEPT are named for what they are", async (box) => {
  await judged(seedWork(box.commit({ "a.txt": "a\n", "b.txt": "b\n" })), "post-exec");
  box.stage({ "a.txt": "edited\n", "b.txt": null, "c.txt": "c\n" });
  await box.refuses(CLOSE, /a.txt has changed, b.txt was removed and c.txt was added/);
});

test("an ACCEPT does not repeat the warning that no answer can pass", async (box) => {
  await judged(seedWork(box), "post-exec", (packet) => ({ unsure: true, findings: [findingIn(packet)] }));
  await box.commit({ "work.txt": "other\n" }).run(["check", "fix", "red", "--finding=F1", "--", "true"]);
  const { verdict, notes, packet } = await judged(box, "post-exec", { withdrawn: ["F1"] });
  assert.match(packet.subject.notes.join("\n"), /No answer can pass .* unless it withdraws/);
  assert.equal(verdict, "ACCEPT");
  assert.doesNotMatch(notes.join("\n"), /No answer can pass/);
});

/** Drops from the ledger what version 0.1 did not keep. */
function asReleased(box: Sandbox) {
  const { approved: _approved, summaryLines: _lines, ...ledger } = JSON.parse(box.read(LEDGER));
  for (const { red } of ledger.findings) delete red?.files;
  return box.commit({ [LEDGER]: JSON.stringify(ledger) });
}

test("a released task is held to the requirements that it has when first opened", async (box) => {
  await judged(seedWork(box), "mid-exec");
  await packetFor(asReleased(box), "mid-exec");
  box.write({ [BASELINE_PATH]: BASELINE.replace(/\| R2.*\n/, "") });
  await box.refuses(["check", "--checkpoint=post-exec"], /R2 was removed/);
});

test("making a file executable is a fix after a released red step", async (box) => {
  const step = (name: string) => ["check", "fix", name, "--finding=F1", "--", "test -x work.txt"];
  await judged(seedWork(box), "post-exec", (packet) => ({ unsure: true, findings: [findingIn(packet)] }));
  await succeeds(box, step("red"));
  await asReleased(box).refuses(step("green"), /nothing has changed/);
  Deno.chmodSync(box.path("work.txt"), 0o755);
  await succeeds(box, step("green"));
  assert.equal((await box.json(["check", "status"])).json.findings[0].state, "green");
}, Deno.build.os === "windows");

test("an invalidated lesson stays so, and later ones get a note of their own", async (box) => {
  const stateOf = (name: string) => /quality_status: (\w+)/.exec(box.read(`${LESSONS}/${name}`))[1];
  await judged(seedTask(box.commit()), "post-plan", { lessons: ["Throttle webhook calls by dropping all"] });
  await succeeds(box, ["check", "status", "--set=executing"]);
  const misleading = [`${LESSONS.slice(1)}/limit-eval.md`];
  await judged(box.commit({ "work.txt": "done\n" }), "mid-exec", {
    request: "REPLAN",
    misleading,
    lessons: ["Count first"],
  });
  await judged(box, "post-plan");
  await succeeds(box, ["check", "status", "--set=executing"]);
  await judged(box, "post-exec");
  assert.deepEqual({ old: stateOf("limit-eval.md"), later: stateOf("limit_2-eval.md") }, {
    old: "invalidated",
    later: "verified",
  });
  assert.match(box.read(`${LESSONS}/limit_2-eval.md`), /- Count first\n$/);
});

test("a verdict that is finished from the journal has its lessons in the library", async (box) => {
  const answer = answerTo(await packetFor(seedWork(box), "post-exec"), { lessons: ["Count first"] });
  const lock = `.git/${box.git("symbolic-ref", "HEAD")}.lock`;
  box.write({ [lock]: "" });
  await box.refuses(["check", "import", "--input=-"], /The result is saved/, {
    stdin: JSON.stringify(answer),
  });
  const { json } = await box.write({ [lock]: null }).json(["check", "status"]);
  assert.equal(json.lastVerdict.verdict, "ACCEPT");
  assert.match(box.read(`${LESSONS}/limit-eval.md`), /quality_status: verified\n[^]*\n\n- Count first\n$/);
});

test("an index.lock that stays is named, with the way out", async (box) => {
  seedWork(box).write({ ".git/index.lock": "" });
  await box.refuses(["check", "status", "--set=cancelled"], /If none is running.*remove \S+index\.lock/);
});

test("a linked work tree uses the main one's ignored library", async (box) => {
  seedTask(box, {}, { ".gitignore": ".library\n" });
  box.write({ ".library/.evolving-rules/security/active/a.yaml": "id: a\npattern: Count the calls\n" });
  box.git("worktree", "add", "-q", "../linked");
  const { json } = await box.json(["check", "--checkpoint=post-plan"], { cwd: "../linked" });
  assert.equal(json.verdict, "REPLAN");
});

test("check's own output, and results in a second format, hold up nothing", async (box) => {
  const raw = RESULTS.replace(/md$/, "json");
  seedWork(box, {}, { [CRITERIA]: "- It builds\n", [RESULTS]: "Result: PASS\n", [raw]: "{}" });
  await box.run(["check", "--checkpoint=post-exec", "--format=markdown", "--output=packet.md"]);
  assert.match(box.read("packet.md"), /^# Review packet/);
  const { packet, ...report } = await judged(box, "post-exec");
  assert.equal(report.verdict, "ACCEPT");
  await box.write({ "verdict.py": JSON.stringify({ ...report, packet }) }).refuses(
    CLOSE,
    /untracked verdict.py/,
  );
  await succeeds(box, ["check", "status", "--output=json=status.json"]);
  await succeeds(box.write({ "verdict.py": null, "verdict.json": JSON.stringify(report, null, 2) }), CLOSE);
});

test("the cycles of one stage do not count for the next", async (box) => {
  const notes = `${W}/.notes/${TODAY}-exec.md`;
  const cycles = "Red (1) → Green (1) → Refactor (no)\n".repeat(2);
  seedWork(box, { type: "software" }, { [notes]: cycles });
  assert.equal((await judged(box, "post-exec", { met: { R2: 0.75 } })).verdict, "ACCEPT");
  await nextStage(box);
  assert.equal((await packetFor(box, "post-exec")).subject.cycles.completed, 0);
  assert.equal(
    (await packetFor(box.write({ [notes]: cycles + cycles }), "post-exec")).subject.cycles.completed,
    2,
  );
});

test("a plan is told that its stage cannot be accepted, and its criteria cannot be deleted", async (box) => {
  seedTask(box, {}, { [CRITERIA]: "- It builds\n", [RESULTS]: "Result: PASS\n" });
  await judged(box, "post-plan");
  await succeeds(box, ["check", "status", "--set=executing"]);
  box.commit({ "work.txt": "done\n", [CRITERIA]: null });
  await box.refuses(["check", "--checkpoint", "post-exec"], /criteria\.md passed with the plan, and is gone/);
  await judged(box.commit({ [CRITERIA]: "- It builds\n" }), "post-exec");
  await succeeds(box, CLOSE);
  await succeeds(box, ["check", "status", "--set=planning"]);
  assert.match((await packetFor(box, "post-plan")).subject.notes.join(), /Every requirement is met already/);
});

test("a test failure stands when its report is deleted", async (box) => {
  const review = async (...args) => (await box.json(["check", "--checkpoint", "post-exec", ...args])).json;
  seedWork(box);
  await review("--test", "echo failed > junit.xml; false");
  box.write({ "junit.xml": null });
  assert.equal((await review()).testRun.status, "failed");
});

test("tests that leave a helper running pass, and a packet saved as Markdown is no work", async (box) => {
  const run = ["--test", "sleep 60 & true", "--output", "markdown=packet.md"];
  const packet = await packetFor(seedWork(box), "post-exec", ...run);
  assert.equal((await importAnswer(box, answerTo(packet))).json.verdict, "ACCEPT");
});
