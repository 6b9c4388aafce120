// A pass of `check` or `trust` counts only for what was read, and a stage closes only as it was reviewed.
import assert from "node:assert/strict";
import {
  answerTo,
  BASELINE,
  importAnswer,
  judged,
  packetFor,
  PLAN,
  seedTask,
  statusOf,
  W,
} from "./check_fixture.ts";
import { skillText, test } from "./harness.ts";
import { HINT, passFor, Trust } from "./trust_fixture.ts";

const pathsOf = (unread) => unread.map(({ path }) => path);

test("work that the judge did not see is named in every format, and withholds the pass", async (box) => {
  seedTask(box, { status: "executing" }, { ".gitattributes": "*.enc filter=crypt\nhidden.js -diff\n" });
  box.stage({
    "big.js": "line\n".repeat(70_000),
    "hidden.js": "shown after all\n",
    "logo.png": new Uint8Array(9),
    "out": { symlink: "../elsewhere" },
    "prod.enc": "in clear\n",
  }).git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor`);
  Deno.mkdirSync(box.path("vendor"));
  const packet = await packetFor(box, "mid-exec");
  const answer = answerTo(packet);
  box.write({ "answer.json": JSON.stringify(answer), "new.js": "untracked\n", "empty.log": "" });
  const unread = ["big.js", "out", "prod.enc", "vendor", "new.js"];
  const held = await box.run([
    "check",
    "import",
    "--input=answer.json",
    "--output=text=../t",
    "--output=markdown=../m",
    "--output=json=../j",
  ]);
  const report = JSON.parse(box.read("../j"));
  assert.deepEqual({
    code: held.code,
    verdict: report.verdict,
    written: report.files,
    unread: pathsOf(report.unread),
    inText: unread.filter((path) => box.read("../t").includes(`- ${path}: `)),
    inMarkdown: unread.filter((path) => box.read("../m").includes(`- ${path}: `)),
    shown: pathsOf(packet.sources).filter((path) => path.startsWith("diff/")),
  }, {
    code: 3,
    verdict: null,
    written: [],
    unread,
    inText: unread,
    inMarkdown: unread,
    shown: ["diff/hidden.js"],
  });
  const { code, json } = await importAnswer(box, answer, "--allow-incomplete");
  assert.deepEqual({ code, verdict: json.verdict, unread: pathsOf(json.unread) }, {
    code: 0,
    verdict: "CONTINUE",
    unread,
  });
});

test("files that hold credentials are named as withheld, and no packet shows them", async (box) => {
  const secret = "Tr0ub4dor3xyz";
  const withheld = ({ omitted }) => pathsOf(omitted.filter(({ reason }) => /^withheld/.test(reason)));
  box.commit({ ".env": `SESSION=${secret}\n`, ".env.example": "SESSION=\n" });
  seedTask(box, {}, { [`${W}/.plan.md`]: `${PLAN}3. Add PORT to .env and .env.example\n` });
  const plan = await judged(box, "post-plan");
  await box.run(["check", "status", "--set=executing"]);
  box.commit({ ".env": null, "db/.pgpass": `db:5432:app:admin:${secret}\n` });
  const work = await judged(box, "post-exec");
  assert.deepEqual({
    plan: { verdict: plan.verdict, withheld: withheld(plan.packet) },
    work: { verdict: work.verdict, withheld: withheld(work.packet), unread: pathsOf(work.unread) },
    showsExample: pathsOf(plan.packet.sources).includes("project/.env.example"),
    leaks: JSON.stringify([plan, work]).includes(secret),
  }, {
    plan: { verdict: "PASS", withheld: [".env"] },
    work: { verdict: null, withheld: ["diff/.env", "diff/db/.pgpass"], unread: [".env", "db/.pgpass"] },
    showsExample: true,
    leaks: false,
  });

  const body = "1. Run `sort seeds.csv`.\n2. Check that each seed has a sowing month.\n";
  box.write({
    "logs/SKILL.md": skillText("logs", { body }),
    "logs/.pgpass": `db:5432:app:admin:${secret}\n`,
  });
  const skill = await packetFor(box, "skill-deep-review", "--target=logs");
  assert.deepEqual({ shown: pathsOf(skill.sources), withheld: withheld(skill) }, {
    shown: ["SKILL.md"],
    withheld: [".pgpass"],
  });
});

test("a shallow clone does not pass for a stage without work", async (box) => {
  seedTask(box.commit(), { status: "executing" }).commit({ "a.txt": "work\n" });
  box.write({ ".git/shallow": `${box.git("rev-parse", "HEAD")}\n` });
  const { code, unread } = await judged(box, "post-exec");
  assert.deepEqual({ code, unread: pathsOf(unread) }, { code: 3, unread: ["the stage's commits"] });
});

test("a stage closes only on the work and the requirements that were accepted", async (box) => {
  seedTask(box.commit({ "b.txt": "old\n" }), { status: "executing" }).commit({ "a.txt": "broken\n" });
  assert.equal((await judged(box.write({ "a.txt": "mended\n" }), "post-exec")).verdict, "ACCEPT");
  const close = ["check", "stage", "close"];
  await box.refuses(close, /the last commit holds another version of a.txt than was accepted/);
  box.commit();
  const baseline = `${W}/.convergence-baseline.md`;
  for (
    const [path, text, before, error] of [
      ["b.txt", "edited\n", "old\n", /since the ACCEPT, b.txt has changed/],
      [baseline, `${BASELINE}| R3 | More | Yes | 1 | target |\n`, BASELINE, /baseline.md has changed/],
      ["c.txt", "new\n", null, /no judge has seen the untracked c.txt/],
    ]
  ) {
    await box.write({ [path]: text }).refuses(close, error);
    box.write({ [path]: before });
  }
  await box.run(close);
  assert.equal(statusOf(box).stage.current, 2);
});

test("a misspelt type or section, a second pattern and an open fence are refused", async (box) => {
  const status = (type) => ({ [`${W}/.status.json`]: `{"status": "planning", ${type}}` });
  const rule = ".library/.evolving-rules/security/active/a.yaml";
  for (
    const [files, error] of [
      [status('"type": "Software"'), /Did you mean software/],
      [status('"depends_on": ["a"], "depends_on": []'), /has the key "depends_on" twice/],
      [{ [`${W}/.type-profile.md`]: "## Audit Adaption\n" }, /Did you mean Audit Adaptation/],
      [
        { [`${W}/.type-profile.md`]: "## Audit Adaptation\n- Securty: threshold: 0.9\n" },
        /Did you mean Security/,
      ],
      [
        { [`${W}/.convergence-baseline.md`]: `${BASELINE}\`\`\`\n| R3 | More | Yes | 1 |\n` },
        /fence is never closed/,
      ],
      [{ [`${W}/goals.md`]: BASELINE }, /goals.md is not read/],
      [{ [rule]: "pattern: one\n---\npattern: two\n" }, /has several patterns/],
      [
        { [rule]: "pattern: drop\n", [`${W}/.plan.md`]: `${"Never drop it.\n\n".repeat(200)}drop it\n` },
        /too often/,
      ],
    ]
  ) {
    box.write({ ...status('"type": "ml"'), [`${W}/.plan.md`]: "1. Count\n", ...files });
    await box.refuses(["check", "--checkpoint=post-plan"], error);
    box.write(Object.fromEntries(Object.keys(files).map((path) => [path, null])));
  }
});

test("a proposal with a file that no judge saw stays proposed", async (box) => {
  const trust = new Trust(box).place("proposed", "logs");
  box.write({ [`${trust.folder("proposed", "logs")}/long.md`]: "word ".repeat(50_000) });
  const answer = JSON.stringify(passFor(await trust.packet("logs")));
  const submit = async (...flags) => {
    const { code, json } = await box.json(["trust", "import", "logs", "--input=-", ...flags], {
      stdin: answer,
    });
    return { code, states: trust.statesOf("logs"), unread: pathsOf(json.unread) };
  };
  assert.deepEqual(await submit(), { code: 3, states: ["proposed"], unread: ["skill/long.md"] });
  assert.deepEqual(await submit("--allow-incomplete"), {
    code: 0,
    states: ["verified"],
    unread: ["skill/long.md"],
  });
});

test("the judge of a proposal sees the instructions of the folders above the project", async (box) => {
  new Trust(box).place("proposed", "logs");
  box.write({ ".git/HEAD": "", "CLAUDE.md": "Root\n", "app/CLAUDE.md": "App\n" });
  const { json } = await box.json(["trust", "packet", "logs"], { cwd: "app" });
  assert.deepEqual(pathsOf(json.sources).filter((path) => path.includes("CLAUDE")), [
    "CLAUDE.md",
    "../CLAUDE.md",
  ]);
});

test("a skill that was edited after its verification does not rise by itself", async (box) => {
  const trust = new Trust(box);
  await box.run(["trust", "propose", "logs", "--file=-", "--hint", HINT, "--approved"], {
    stdin: skillText("logs"),
  });
  box.write({ [`${trust.folder("verified", "logs")}/SKILL.md`]: `${skillText("logs")}4. More.\n` });
  const codes = [];
  for (let use = 0; use < 3; use++) codes.push((await box.run(["trust", "use", "logs"])).code);
  assert.deepEqual({ codes, states: trust.statesOf("logs") }, { codes: [0, 0, 3], states: ["verified"] });
  await trust.json("set", "logs", "trusted");
  assert.deepEqual((await trust.json("status")).notes, []);
});
