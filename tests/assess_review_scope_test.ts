// Which files a review is about, and which of several answers decides it.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { assess, writeSkill } from "./assess_harness.ts";
import { type Sandbox, test } from "./harness.ts";

const SHELF = ["--skills", "../shelf"];
const QUERY = "rawQuery(sql);\n";

function withReview(box: Sandbox, target?: string, ...checks: Record<string, unknown>[]) {
  return writeSkill(box, "demo", [
    { type: "llm_review", target, desc: "No rawQuery() call takes joined SQL" },
    ...checks,
  ]);
}

const packetOf = async (box: Sandbox, ...flags: string[]) =>
  (await box.json(["assess", "packet", "general", ...SHELF, ...flags])).json;
const pathsOf = (entries: { path: string }[]) => entries.map(({ path }) => path).sort();

function answerTo(packetHash: string, status: string, proof: object = { present: ["src/db.js"] }) {
  return JSON.stringify({
    packetHash,
    judge: "test",
    reviews: { "demo/C-0": { status, reason: "So.", ...proof } },
  });
}

async function judge(box: Sandbox, status: string, proof?: object, ...flags: string[]) {
  const stdin = answerTo((await packetOf(box, ...flags)).packetHash, status, proof);
  const { code, stdout } = await box.run(["assess", "import", ...SHELF, "--input", "-"], { stdin });
  assert.equal(code, 0, stdout);
}

async function result(box: Sandbox) {
  const { code, json: { checkpoints: [{ status, evidence }] } } = await assess(box);
  return { code, status, evidence };
}

test("a pass does not come back when a later failure of the same content lapses", async (box) => {
  withReview(box.commit({ "src/db.js": QUERY, "notes.txt": "zip\n" }), "src/**");
  await judge(box, "pass");
  await judge(box, "fail", { evidence: [{ path: "notes.txt", startLine: 1, endLine: 1, quote: "zip" }] });
  assert.deepEqual(await result(box.write({ "notes.txt": "zip\nmore\n" })), {
    code: 3,
    status: "pending",
    evidence: "it failed, and that answer lapsed: notes.txt changed",
  });
  await judge(box, "pass");
  assert.equal((await result(box)).status, "pass");
});

test("a pass counts again once the project returns from the content that failed", async (box) => {
  withReview(box.commit({ "src/db.js": QUERY }), "src/**");
  await judge(box, "pass");
  await judge(box.write({ "src/bad.js": QUERY }), "fail");
  assert.equal((await result(box.write({ "src/bad.js": null }))).status, "pass");
});

for (const target of [undefined, "**/*.js"]) {
  test(`a usual folder stays out only in its usual place, and is named (${target ?? "no target"})`, async (box) => {
    const vendored = `${QUERY}vendored();\n`;
    box.commit({
      "src/db.js": QUERY,
      "src/build/a.js": QUERY,
      "dist/a.js": vendored,
      "pkg/package.json": "{}",
      "pkg/build/a.js": vendored,
      "src/node_modules/a.js": vendored,
    });
    withReview(box.write({ "src/out/a.js": vendored }), target);
    const { sources, omitted } = await packetOf(box);
    assert.deepEqual(pathsOf(sources).filter((path) => path.endsWith(".js")), [
      "src/build/a.js",
      "src/db.js",
    ]);
    assert.deepEqual(pathsOf(omitted.filter(({ reason }) => reason.startsWith("excluded"))), [
      "dist",
      "pkg/build",
      "src/node_modules",
      "src/out",
    ]);
    await judge(box, "pass", { absent: [{ text: "vendored(" }] });
    assert.match((await result(box)).evidence, /left out .*: dist, pkg\/build, src\/node_modules/);
    assert.equal((await result(box.write({ "dist/a.js": "edited" }))).status, "pass");
    assert.equal((await result(box.write({ "src/build/a.js": "edited" }))).status, "pending");
  });
}

test("a binary file that is mostly words is left out, and holds up no review", async (box) => {
  const pickle = Buffer.from(`\x80\x04\x95\x10\0\0${"a list of words ".repeat(300)}`, "latin1");
  withReview(box.commit({ "src/db.js": QUERY, "src/words.pkl": pickle }), "src/**");
  await judge(box, "pass", { absent: [{ text: "eval(" }] });
  assert.deepEqual(await result(box), {
    code: 0,
    status: "pass",
    evidence: 'So. (no "eval("; left out as secret, binary or excluded: src/words.pkl)',
  });
});

test("the report says why an answer does not count, and its advice works", async (box) => {
  withReview(box.commit({ "src/db.js": QUERY, "src/large.js": "// filler\n".repeat(200) }), "src/**");
  await judge(box, "pass", undefined, "--budget", "1");
  const { stdout } = await box.run(["assess", ...SHELF]);
  assert.match(stdout, /did not see src\/large.js\s+→ Raise --budget/);
  assert.doesNotMatch(stdout, /--judge/);
  const markdown = await box.run(["assess", ...SHELF, "--format", "markdown"]);
  assert.match(markdown.stdout, /did not see src\/large/);
  await judge(box, "pass", undefined, "--budget", "8");
  assert.equal((await result(box)).status, "pass");
});

const NO_TODO = { type: "not_contains", target: "**/*.{md,json,sarif,txt}", pattern: "TODO" };

test("earlier reports, packets and answers are no part of the project", async (box) => {
  box.commit({ ".gitignore": "ignored.md\n", "src/db.js": QUERY, "README.md": "TODO\n" });
  withReview(box, "**", NO_TODO);
  const outputs = ["json=a.json", "markdown=ignored.md", "sarif=reports/a.sarif"];
  await box.run(["assess", ...SHELF, ...outputs.flatMap((output) => ["--output", output])]);
  const { packetHash, subject } = await packetOf(box.write({ "README.md": "Done\n" }));
  assert.deepEqual(subject.files, [".gitignore", "README.md", "src/db.js"]);
  for (const [format, file] of [["markdown", "packet.md"], ["json", "packet.json"]]) {
    await box.run(["assess", "packet", "general", ...SHELF, "--format", format, "--output", file]);
  }
  box.write({ "answer.json": answerTo(packetHash, "pass", { absent: [{ text: "TODO" }] }) });
  assert.equal((await box.run(["assess", "import", ...SHELF, "--input", "answer.json"])).code, 0);
  assert.equal((await assess(box)).code, 0);
  assert.equal((await assess(box.write({ "old.txt": "TODO" }), "--output", "text=old.txt")).code, 0);
});

test("a project cannot pass off its own files as reports", async (box) => {
  const forged = "## Assessment of it: PASS\nTODO\n";
  box.commit({ "forged.md": forged, "src/a.md": "TODO\n", "reports": { symlink: "src" } });
  writeSkill(box.write({ "new.txt": forged }), "demo", [NO_TODO]);
  const { json } = await assess(box, "--output", "markdown=reports/a.md");
  assert.deepEqual(pathsOf(json.checkpoints[0].matches), ["forged.md", "new.txt", "src/a.md"]);
});
