import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { LFS_POINTER } from "./spoiling.ts";
import { assess, writeSkill } from "./assess_harness.ts";
import { FAKE_TOKEN, filesUnder, type Sandbox, skill, test } from "./harness.ts";

const SHELF = ["--skills", "../shelf"];

function setUp(box: Sandbox) {
  box.commit({
    "README.md": `# Lamps\n\nInstall with npm.\ntoken: ${FAKE_TOKEN}\n`,
    "src/lamp.js": "export const on = () => true;\n",
    ".gitignore": "local.txt\n",
    "local.txt": "PRIVATE\n",
    ".env": "PRIVATE\n",
    "out.md": { symlink: "../outside.md" },
    "../outside.md": "PRIVATE\n",
    "../shelf/demo/references/rubric.md":
      "# Rubric\n\n## Install & use\n\nSays how to install.\n\n## Other\n\nUNRELATED\n",
  });
  return writeSkill(box, "demo", [{ type: "llm_review", target: "src/**", desc: "No eval" }], {
    llm_reviews: [
      { id: "R-1", domain: "docs", rubric: "references/rubric.md#install--use", target: "README.md" },
      { id: "R-2", domain: "docs", prompt: "Is there a changelog?", severity: "warning" },
    ],
  });
}

const packetOf = async (box: Sandbox, domain: string) =>
  (await box.json(["assess", "packet", domain, ...SHELF])).json;
const submit = (box: Sandbox, answer: unknown, options = {}) =>
  box.json(["assess", "import", ...SHELF, "--input", "-"], { stdin: JSON.stringify(answer), ...options });

const docsAnswer = (packetHash: string) => ({
  packetHash,
  judge: "test",
  reviews: {
    "demo/R-1": {
      status: "pass",
      reason: "It does.",
      evidence: [{ path: "README.md", startLine: 3, endLine: 3, quote: "Install with npm" }],
    },
    "demo/R-2": { status: "fail", reason: "None.", absent: [{ path: "CHANGELOG*" }] },
  },
});
const generalAnswer = (packetHash: string) => ({
  packetHash,
  judge: "test",
  reviews: { "demo/C-0": { status: "pass", reason: "None.", absent: [{ text: "eval(" }] } },
});

async function statuses(box: Sandbox) {
  const { code, json } = await assess(box);
  return [code, ...json.checkpoints.map(({ status }) => status)].join(" ");
}

test("each review lands in its domain's packet, with its rubric section and no private file", async (box) => {
  const { packets } = (await setUp(box).json(["assess", ...SHELF, "packet"])).json;
  assert.deepEqual(packets.map(({ domain, reviews }) => ({ domain, reviews })), [{
    domain: "docs",
    reviews: 2,
  }, { domain: "general", reviews: 1 }]);
  const packet = await packetOf(box, "docs");
  assert.equal(packet.packetHash, packets[0].packetHash);
  assert.equal(packet.questions[0].criteria, "Install & use\n\nSays how to install.");
  assert.deepEqual(packet.sources.map(({ path }) => path).sort(), ["README.md", "src/lamp.js"]);
  assert.doesNotMatch(JSON.stringify(packet), new RegExp(`PRIVATE|UNRELATED|ghp_|${box.base}`));

  const review = (rubric: string) => ({ id: rubric, rubric });
  writeSkill(box, "demo", [], {
    llm_reviews: ["gone.md", "references/rubric.md#install-use", "../../outside.md"].map(review),
  });
  assert.equal(await statuses(box), "3 blocked blocked blocked");
});

test("nothing is confirmed as absent, and no review passes, where files went unread", async (box) => {
  setUp(box).write({
    "old.txt": Buffer.from("caf\xe9 exec(", "latin1"),
    "build/out.js": "",
    "src/large.js": "// filler\n".repeat(200),
    "pointer.js": LFS_POINTER,
  });
  const flags = [...SHELF, "--budget", "1"];
  const { packetHash } = (await box.json(["assess", "packet", "general", ...flags])).json;
  const answer = (...absent: object[]) => ({
    packetHash,
    judge: "test",
    reviews: { "demo/C-0": { status: "pass", reason: "None.", absent } },
  });
  const refused = await submit(
    box,
    answer({ path: "old.txt", text: "exec(" }, { path: "build/*.js" }, { path: "*.js", text: "x1" }),
  );
  assert.match(refused.stdout, /old.txt:1 holds[^]*build is excluded[^]*pointer.js is a Git LFS pointer/);
  assert.equal((await submit(box, answer({ path: "src", text: "eval(" }))).code, 0);
  const { code, json: { checkpoints: [{ status, evidence }] } } = await assess(box, "general");
  assert.deepEqual({ code, status, evidence }, {
    code: 3,
    status: "pending",
    evidence: "its answer does not count: the judge did not see src/large.js",
  });
  const whole = {
    ...answer({ path: "src", text: "eval(" }),
    packetHash: (await packetOf(box, "general")).packetHash,
  };
  await submit(box, whole);
  assert.equal((await assess(box, "general")).code, 0);
});

test("answers change the report, and lapse with their sources", async (box) => {
  assert.equal(await statuses(setUp(box)), "3 pending pending pending");
  assert.equal((await submit(box, docsAnswer((await packetOf(box, "docs")).packetHash))).code, 0);
  assert.equal(await statuses(box), "3 pending pass fail");
  const { packetHash } = await packetOf(box, "general");
  await submit(box, generalAnswer(packetHash));
  assert.equal(await statuses(box), "0 pass pass fail");

  const edits = [
    [{ "README.md": "# Lamps\n\nInstall with npm.\n" }, "3 pass pending fail"],
    [{ "src/more.js": "x" }, "3 pending pass pending"],
    [{ "tool.js": "eval(x)" }, "3 pending pass pending"],
    [{ "local.txt": "ignored" }, "0 pass pass fail"],
  ] as const;
  for (const [files, expected] of edits) {
    assert.equal(await statuses(box.write(files)), expected);
    box.stage().git("reset", "--quiet", "--hard");
  }
  const late = await submit(box.write({ "src/lamp.js": "changed" }), generalAnswer(packetHash));
  assert.match(late.json.answers[0].problems[0].message, /is stale: src\/lamp.js changed/);

  const stored = filesUnder(box.env.HOME).find((path) => path.includes("judgments/docs"))!;
  box.write({ [stored]: box.read(stored).replace('"fail"', '"pass"') }).git("reset", "--quiet", "--hard");
  assert.equal(await statuses(box), "3 pass pending pending");
});

test("a missing checkpoint, an invented quote and a false absence are refused", async (box) => {
  const answer = docsAnswer((await packetOf(setUp(box), "docs")).packetHash);
  delete answer.reviews["demo/R-2"];
  answer.reviews["demo/R-1"].evidence[0].quote = "Install with pip";
  answer.reviews["demo/R-1"].absent = [{ path: "src/*.js" }, { path: "src", text: "export" }, {
    path: "../outside.md",
  }];
  const { code, json } = await submit(box, answer);
  assert.equal(code, 1);
  assert.deepEqual(json.answers[0].problems.map(({ path, message }) => `${path} ${message}`.slice(0, 72)), [
    '$.reviews["demo/R-2"] is missing',
    '$.reviews["demo/R-1"].absent[0] is not absent: src/lamp.js exists',
    '$.reviews["demo/R-1"].absent[1] is not absent: src/lamp.js:1 holds "expo',
    '$.reviews["demo/R-1"].absent[2] names a path outside the project',
    '$.reviews["demo/R-1"].evidence[0].quote does not occur in README.md. Cop',
  ]);
  assert.equal(await statuses(box), "3 pending pending pending");
});

test("an answer imports in another clone", async (box) => {
  const answer = docsAnswer((await packetOf(setUp(box), "docs")).packetHash);
  box.git("clone", "--quiet", ".", "../clone");
  assert.equal((await submit(box, answer, { cwd: "../clone" })).json.answers[0].result, "1 fail, 1 pass");
});

test("--judge answers what is pending, once", async (box) => {
  setUp(box).write({
    "../docs.json": JSON.stringify(docsAnswer("HASH")),
    "../general.json": JSON.stringify(generalAnswer("HASH")),
    "../judge.sh": `packet=$(cat); echo >> ../calls
      sed "s/HASH/$(sed -n 's/^packetHash: //p' <<<"$packet")/" "../$(sed -n 's/^ *"domain": "\\(.*\\)",/\\1/p' <<<"$packet").json"`,
  });
  for (const _ of [1, 2]) {
    const { code, json } = await assess(box, "--judge", "bash ../judge.sh");
    const calls = box.read("../calls").split("\n").length - 1;
    assert.deepEqual({ code, pending: json.summary.pending, judge: json.checkpoints[0].judge, calls }, {
      code: 0,
      pending: 0,
      judge: "test",
      calls: 2,
    });
  }
});

test("source code that is named lock is searched, and a lock file is not", async (box) => {
  const text = "rawQuery(sql)\n";
  box.commit({ "src/file-lock.go": text, "package-lock.json": text, "yarn.lock": text });
  writeSkill(box, "demo", [{ type: "llm_review", desc: "No rawQuery() call takes joined SQL" }]);
  assert.deepEqual((await packetOf(box, "general")).sources.map(({ path }) => path), ["src/file-lock.go"]);
});

test("a packet holds the passages that a question's terms find, and any tracked file can be quoted", async (box) => {
  const filler = (name: string) =>
    Array.from({ length: 200 }, (_, at) => `function ${name}${at}() {\n  return ${at};\n}\n\n`).join("");
  const store = `${filler("a")}const row = db.rawQuery(sql + id);\n\n${filler("b")}`;
  box.commit({
    "src/store.js": store,
    "src/lamp.js": filler("c"),
    "build/tool.js": "run();\n",
    ".env": "A=1\n",
  });
  box.write({ ".git/info/exclude": "local.js\n", "local.js": "run();\n" });
  writeSkill(box, "demo", [{
    type: "llm_review",
    desc: "No rawQuery() or execSync() call takes joined SQL",
  }]);
  const { packetHash, sources, subject } = await packetOf(box, "general");
  assert.deepEqual(subject.namesNotFound, { "demo/C-0": "execSync" });
  assert.ok(sources.every(({ text }) => text.length < 1500));
  const markdown = (await box.run(["assess", "packet", "general", ...SHELF, "--format", "markdown"])).stdout;
  assert.match(markdown, /\(lines left out\)\n[^]*\n801 │ const row = db.rawQuery/);

  const answer = (...quotes: [string, number, string][]) => ({
    packetHash,
    judge: "test",
    reviews: {
      "demo/C-0": {
        status: "fail",
        reason: "It does.",
        evidence: quotes.map(([path, line, quote]) => ({ path, startLine: line, endLine: line, quote })),
      },
    },
  });
  const bad = answer(["local.js", 1, "run"], [".env", 1, "A=1"], ["build/tool.js", 1, "walk"], [
    "../outside",
    1,
    "a",
  ]);
  assert.equal((await submit(box, bad)).json.answers[0].problems.length, 4);
  const good = answer(["src/store.js", 801, "rawQuery"], ["src/store.js", 2, "return 0"], [
    "build/tool.js",
    1,
    "run()",
  ]);
  assert.equal((await submit(box, good)).code, 0);
  assert.equal(await statuses(box), "1 fail");
  const { json } = await assess(box.write({ "build/tool.js": "run();\nstop();\n" }));
  assert.equal(json.checkpoints[0].evidence, "its answer lapsed: build/tool.js changed");
});

const BAD = "rawQuery(sql + id);\n";
const passWith = (packetHash: string, proof: object = { present: ["src/db.js"] }, status = "pass") => ({
  packetHash,
  judge: "test",
  reviews: { "demo/C-0": { status, reason: "So it is.", ...proof } },
});

/** Has a review of `target` passed. Returns what the judge saw, and what became of the pass. */
async function passReview(box: Sandbox, target: string, ...flags: string[]) {
  writeSkill(box, "demo", [{ type: "llm_review", target, desc: "Queries use parameters" }]);
  const { json: packet } = await box.json(["assess", "packet", "general", ...SHELF, ...flags]);
  const stdin = JSON.stringify(passWith(packet.packetHash));
  const imported = await box.run(["assess", "import", ...SHELF, ...flags, "--input", "-"], { stdin });
  assert.equal(imported.code, 0, imported.stdout);
  const { code, json: { checkpoints: [{ evidence }] } } = await assess(box, ...flags);
  return { seen: packet.sources.map(({ path }) => path).sort(), code, evidence };
}

test("a target takes in tracked files of a folder such as build, and what its symlinks lead to", async (box) => {
  box.commit({
    ".gitignore": "dist/\n",
    "src/db.js": "query();\n",
    "src/build/a.js": BAD,
    "src/dist/ignored.js": BAD,
    "src/b.js": { symlink: "../lib/b.js" },
    "src/more": { symlink: "../more" },
    "src/up": { symlink: ".." },
    "src/data.zip": new Uint8Array([0x50, 0x4b, 3, 4, 0, 0, 0, 0xff]),
    "lib/b.js": BAD,
    "lib/unrelated.js": BAD,
    "more/c.js": BAD,
  });
  const all = ["lib/b.js", "more/c.js", "src/build/a.js", "src/db.js"];
  for (const target of ["src/**", "src/**/*.js", "src"]) {
    const { seen, code } = await passReview(box, target);
    assert.deepEqual({ seen, code }, { seen: all, code: 0 }, target);
  }
  const { evidence } = (await assess(box.write({ "lib/b.js": "edited" }))).json.checkpoints[0];
  assert.equal(evidence, "its answer lapsed: lib/b.js changed");
  assert.deepEqual(await passReview(box, "src/**", "--exclude", "build"), {
    seen: ["lib/b.js", "more/c.js", "src/db.js"],
    code: 0,
    evidence:
      "So it is. (there is src/db.js; left out as secret, binary or excluded: src/data.zip, src/build and src/dist)",
  });
});

test("a review stays pending, and names the file, if a file of its target could not enter the packet", async (box) => {
  box.commit({ ".gitignore": "local.js\n", "local.js": BAD, "src/db.js": "query();\n" });
  const unread = {
    "src/latin.js": Buffer.from(`// café\n${BAD}`, "latin1"),
    "src/marked": Buffer.from(`\uFEFF${BAD}`, "utf16le"),
    "src/wide": Buffer.from(BAD, "utf16le"),
    "src/link.js": { symlink: "../local.js" },
  };
  for (const [path, content] of Object.entries(unread)) {
    const { code, evidence } = await passReview(box.write({ [path]: content }), "src/**");
    assert.deepEqual({ code, isNamed: evidence.includes(path) }, { code: 3, isNamed: true }, evidence);
    box.write({ [path]: null });
  }
  box.write({ "src/inner/a.js": BAD }).git("init", "--quiet", "src/inner");
  assert.match((await passReview(box, "src/**")).evidence, /did not see src\/inner\/a.js/);
});

test("no name or text is called absent that lies in a file outside the search", async (box) => {
  box.commit({
    "src/db.js": `query();\n${"// filler ".repeat(300)}inLongLine();\n`,
    "src/latin.js": Buffer.from("// café\ninLatin();\n", "latin1"),
    "src/marked.sql": Buffer.from("\uFEFFinWide();\n", "utf16le"),
    "src/build/a.js": "inBuild();\n",
    "src/link.js": { symlink: "../lib/a.js" },
    "lib/a.js": "inLink();\n",
    "src/like_baseline.py": '{"schemaVersion": 1, "findings": []}\ninPython()\n',
  });
  const present = ["inLongLine", "inLatin", "inWide", "inBuild", "inLink", "inPython"];
  writeSkill(box, "demo", [{ type: "llm_review", desc: `Nothing calls ${present.join(", ")} or inNone` }]);
  const notFound = async () => (await packetOf(box, "general")).subject.namesNotFound["demo/C-0"];
  const problemsWith = async (...texts: string[]) => {
    const absent = texts.map((text) => ({ path: "src/**", text }));
    const { json } = await submit(box, passWith((await packetOf(box, "general")).packetHash, { absent }));
    return json.answers[0].problems.map(({ message }) => message.split(":")[0]);
  };
  assert.equal(await notFound(), "inNone");
  assert.deepEqual(await problemsWith(...present), present.map(() => "is not absent"));
  assert.deepEqual(await problemsWith("café"), ["cannot be confirmed"]);
  assert.deepEqual(await problemsWith("inNone"), []);

  box.write({ "src/wide.sql": Buffer.from("inNone();\n", "utf16le") });
  assert.equal(await notFound(), "");
  assert.deepEqual(await problemsWith("inNone"), ["cannot be confirmed"]);
});

test("the newest answer about the same content wins, in whichever clone it was imported", async (box) => {
  box.commit({ "src/db.js": BAD }).git("clone", "--quiet", ".", "../clone");
  writeSkill(box, "demo", [{ type: "llm_review", target: "src/**" }]);
  const judge = async (status: string, cwd = ".") => {
    const { packetHash } = (await box.json(["assess", "packet", "general", ...SHELF], { cwd })).json;
    assert.equal((await submit(box, passWith(packetHash, undefined, status), { cwd })).code, 0);
  };
  const codes = async () => ({
    here: (await box.run(["assess", ...SHELF])).code,
    clone: (await box.run(["assess", ...SHELF], { cwd: "../clone" })).code,
  });
  await judge("pass");
  await judge("fail", "../clone");
  assert.deepEqual(await codes(), { here: 1, clone: 1 });
  await judge("pass");
  assert.deepEqual(await codes(), { here: 0, clone: 0 });

  // A later answer about other content does not make the earlier pass any newer.
  await judge("fail", "../clone");
  box.write({ "src/db.js": "query();\n" });
  await judge("pass");
  box.write({ "src/db.js": BAD });
  assert.deepEqual(await codes(), { here: 1, clone: 1 });
});

test("an answer with no quote lapses when a file that it calls present changes", async (box) => {
  writeSkill(box.commit({ "README.md": "# Lamps\n" }), "demo", [], {
    llm_reviews: [{ id: "R-1", prompt: "Is it adequate?" }],
  });
  const { packetHash } = await packetOf(box, "general");
  const reviews = { "demo/R-1": { status: "pass", reason: "It is.", present: ["README.md"] } };
  await submit(box, { packetHash, judge: "test", reviews });
  assert.equal(await statuses(box), "0 pass");
  assert.match(await statuses(box.write({ "README.md": "" })), / pending$/);
});

test("a review that a change rewords can be judged as the base has it", async (box) => {
  const asking = (word) => ({
    "skills/demo/checkpoints.yaml": JSON.stringify({
      version: 1,
      skill_id: "demo",
      llm_reviews: [{
        id: "R-1",
        target: "a.js",
        prompt: `Is ${word} query bound?`,
        desc: "Queries are bound",
      }],
    }),
  });
  box.commit({ ...skill("demo"), ...asking("every"), "a.js": "query();\n" }).write(asking("each"));
  const changed = ["--changed", "HEAD"];
  const { packetHash } = (await box.json(["assess", "packet", "general", ...changed])).json;
  const reviews = { "demo/R-1": { status: "pass", reason: "It is.", present: ["a.js"] } };
  await box.run(["assess", "import", ...changed, "--input", "-"], {
    stdin: JSON.stringify({ packetHash, judge: "test", reviews }),
  });
  assert.equal((await box.json(["assess", ...changed])).json.checkpoints[0].status, "pass");
});
