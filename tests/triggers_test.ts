import assert from "node:assert/strict";
import { triggerMiss } from "../src/kinds/triggers/rules.ts";
import {
  packetsReportSchema,
  routeReportSchema,
  triggersReportSchema,
} from "../src/workflows/triggers/schemas.ts";
import { shareOf } from "../src/workflows/triggers/shares.ts";
import { FAKE_TOKEN, filesUnder, skill, skillText, test } from "./harness.ts";

const SOWING = "skills/sowing/SKILL.md";
const REQUESTS = "skills/sowing/evals/trigger-evals.json";
const EARLY = "Is March too early to plant peas outside?";

const garden = (box) => box.copy("triggers").commit();
const triggers = async (box, ...args) => {
  const { code, json } = await box.json(["triggers", ...args]);
  return { code, ...triggersReportSchema.parse(json) };
};
const places = ({ findings }) =>
  findings.map(({ severity, rule, path, line }) => `${severity} ${rule} ${path}:${line}`);

async function packets(box, ...args) {
  const list = packetsReportSchema.parse((await box.json(["triggers", "packet", ...args])).json);
  return list.packets.map(({ json }) => JSON.parse(box.read(json)));
}

function answer(box, { packetHash, questions }, pick) {
  const picks = Object.fromEntries(questions.map(({ id, question }) => [id, pick(question)]));
  box.write({ "../answer.json": JSON.stringify({ packetHash, judge: "test", picks }) });
  return box.run(["triggers", "import", "--input", "../answer.json"]);
}

test("route and triggers name the rival and the words that drew the request", async (box) => {
  garden(box);
  const { skills } = routeReportSchema.parse((await box.json(["route", "support for climbing beans"])).json);
  assert.deepEqual(skills.map(({ skill, words }) => ({ skill, words })), [{
    skill: "frames",
    words: ["beans", "climbing", "support"],
  }]);
  const report = await triggers(box);
  assert.deepEqual(report.requests.find(({ query }) => query === EARLY), {
    query: EARLY,
    skill: "sowing",
    shouldTrigger: true,
    kind: "trigger",
    path: REQUESTS,
    line: 3,
    rank: null,
    rival: "frames",
    risk: "at-risk",
    words: ["peas"],
    judged: null,
  });
  assert.deepEqual({ code: report.code, places: places(report) }, {
    code: 0,
    places: [`warning trigger_at_risk ${REQUESTS}:3`],
  });
  assert.deepEqual(report.skills.find(({ skill }) => skill === "sowing").missingWords, ["plant"]);
  assert.match(
    (await box.run(["triggers", "--format", "html"])).stdout,
    /title="frames takes 1 of the 3 requests of sowing"/,
  );
  assert.equal(
    JSON.parse((await box.run(["triggers", "--format", "sarif"])).stdout).runs[0].results.length,
    1,
  );
  await box.refuses(["triggers", "skills/compost"], /no labelled request/);
});

test("an exact copy counts once, a path narrows the listing, and a client hides skills", async (box) => {
  garden(box).write({
    "plugin/skills/sowing/SKILL.md": box.read(SOWING),
    [`plugin/${REQUESTS}`]: box.read(REQUESTS),
    ...skill("hidden", { description: "Prunes roses.", keys: "disable-model-invocation: true" }),
    "triggers/hidden.json": '[{"query": "prune roses", "should_trigger": true}]',
  });
  const sizes = ({ listed, total, requests }) => ({ listed, total, rank: requests.at(-1).rank });
  assert.deepEqual(sizes(await triggers(box, "skills/hidden")), { listed: 1, total: 1, rank: 1 });
  assert.deepEqual(sizes(await triggers(box)), { listed: 4, total: 7, rank: 1 });
  assert.deepEqual(sizes(await triggers(box, "--client", "claude-code")), {
    listed: 3,
    total: 7,
    rank: null,
  });
  const { findings, skills } = await triggers(box, "skills/hidden", "--client", "claude-code");
  assert.match(findings[0].message, /which the client does not show to the model$/);
  assert.deepEqual(skills[0].missingWords, []);
});

test("route names a skill that a client loads and Git ignores", async (box) => {
  garden(box).write({ ".gitignore": ".claude/\n", ".claude/skills/peas/SKILL.md": box.read(SOWING) });
  assert.match(
    (await box.json(["route", "sow peas"])).json.notes.join(),
    /Git ignores \.claude\/skills\/peas/,
  );
});

test("a file that cannot be read is named by triggers, and is a finding of lint once", async (box) => {
  garden(box).write({ [REQUESTS]: box.read(REQUESTS).slice(0, 110) });
  const { code, unchecked } = await triggers(box);
  assert.deepEqual({ code, unchecked }, { code: 3, unchecked: [`${REQUESTS}:3: The JSON is cut off`] });
  const lint = async (...args) => places((await box.json(["lint", ...args])).json);
  assert.deepEqual(await lint("--changed", "HEAD"), [`error eval_syntax ${REQUESTS}:3`]);
  assert.deepEqual(await lint("skills/frames"), []);
  box.commit();
  assert.deepEqual(await lint("--changed", "HEAD"), []);
});

test("--changed shows a blunted description and a near copy, and nothing for a harmless edit", async (box) => {
  garden(box);
  const text = box.read(SOWING);
  const worse = async (files) => {
    const { requests } = await triggers(box.write(files), "--changed", "HEAD");
    return requests.map(({ line, skill, before, rival }) =>
      `${skill}:${line} was ${before.rank}, rival ${rival}`
    );
  };
  assert.deepEqual(await worse({ [SOWING]: `${text.replace("Plans", "Works out")}\nMore.\n` }), []);
  assert.deepEqual(await worse({ [SOWING]: text.replace(/description: .*/, "description: Helps out.") }), [
    "sowing:2 was 1, rival null",
    "sowing:4 was 1, rival null",
  ]);
  assert.deepEqual(
    await worse({ [SOWING]: text, "skills/sowing-2/SKILL.md": text.replace("sowing", "sowing-2") }),
    [
      "sowing:2 was 1, rival sowing-2",
      "sowing:4 was 1, rival sowing-2",
    ],
  );
});

test("without --at-risk, a packet does not depend on the labels, the files or their order", async (box) => {
  const before = await packets(garden(box), "--batch", "4");
  assert.deepEqual(before.map(({ questions }) => questions.length), [4, 2]);
  assert.deepEqual((await packets(box, "--at-risk"))[0].questions, [{ id: "r1", question: EARLY }]);
  const flipped = JSON.parse(box.read(REQUESTS)).map((one) => ({
    ...one,
    should_trigger: !one.should_trigger,
  }));
  box.write({ [REQUESTS]: null, "triggers/compost.json": JSON.stringify(flipped.reverse()) });
  assert.deepEqual(await packets(box, "--batch", "4"), before);
  assert.doesNotMatch(JSON.stringify(before), /skills\/|should_trigger/);
});

test("a judge's picks give the verdicts, until the listing changes", async (box) => {
  const [packet] = await packets(garden(box));
  assert.match((await answer(box, packet, () => "sowng")).stdout, /did you mean "sowing"/);
  assert.match((await answer(box, packet, () => undefined)).stdout, /picks.r1 is missing/);
  assert.equal((await answer(box, packet, (query) => /beans/.test(query) ? "frames" : "sowing")).code, 0);
  const report = await triggers(box);
  assert.deepEqual({ code: report.code, places: places(report) }, {
    code: 1,
    places: [
      "error trigger_miss skills/frames/evals/trigger-evals.json:3",
      `error trigger_miss ${REQUESTS}:5`,
    ],
  });
  assert.deepEqual(report.judgment, {
    judged: 6,
    notJudged: 0,
    accuracy: shareOf(4, 6),
    recall: shareOf(4, 5),
    precision: shareOf(4, 5),
    tasks: shareOf(0, 0),
    pairs: [{ skill: "frames", rival: "sowing", count: 1, of: 2, interval: [0.095, 0.905] }],
  });
  assert.deepEqual(await packets(box), []);

  box.write({ [SOWING]: `${box.read(SOWING)}\nThe body is not listed.\n` });
  assert.equal((await triggers(box)).judgment.judged, 6);
  box.write(skill("new"));
  const { judgment, notes } = await triggers(box);
  assert.deepEqual({ judgment, lapsed: /lapsed/.test(notes.join()) }, { judgment: null, lapsed: true });
  assert.match((await answer(box, packet, () => "none")).stdout, /is stale/);
});

test("the examples of the ranker's and the judge's rules hold", async (box) => {
  const rules = async () => (await triggers(box)).findings.map(({ rule }) => rule);
  box.stage(triggerMiss.examples.good);
  assert.deepEqual(await rules(), []);
  box.stage(triggerMiss.examples.bad);
  assert.deepEqual(await rules(), ["trigger_at_risk"]);
  await answer(box, (await packets(box))[0], () => "frames");
  assert.deepEqual(await rules(), ["trigger_miss"]);
});

test("a judge that fails leaves the run incomplete, and a secret reaches no packet or report", async (box) => {
  garden(box).write({
    [REQUESTS]: JSON.stringify([{ query: `<b>peas</b> ${FAKE_TOKEN}`, should_trigger: true }]),
  });
  const { code, stdout } = await box.run([
    "triggers",
    "--judge",
    "cat >> ../seen; false",
    "--format",
    "html",
  ]);
  assert.equal(code, 3);
  assert.doesNotMatch(stdout, /<b>peas/);
  const all = [stdout, box.read("../seen"), JSON.stringify(await triggers(box))].join().toLowerCase();
  assert.ok(!all.includes(FAKE_TOKEN.slice(4).toLowerCase()));
});

test("init writes the commonest form from an answer, and never overwrites a file", async (box) => {
  garden(box);
  const { packetHash } = (await box.json(["triggers", "init", "compost"])).json;
  const init = (shouldNotTrigger) => {
    const stdin = JSON.stringify({
      packetHash,
      judge: "test",
      shouldTrigger: ["Rats in my heap"],
      shouldNotTrigger,
    });
    return box.run(["triggers", "init", "compost", "--input", "-"], { stdin });
  };
  assert.match((await init(["rats in my heap"])).stdout, /repeats an earlier request/);
  assert.equal((await init(["Heap sort in C"])).code, 0);
  assert.match((await init(["Another"])).stderr, /exists already/);
  assert.deepEqual(filesUnder(box.path("skills/compost/evals")).map((path) => JSON.parse(box.read(path))), [[
    { query: "Rats in my heap", should_trigger: true },
    { query: "Heap sort in C", should_trigger: false },
  ]]);
});

test("route explains a request without quotes, and names a skill that has no description", async (box) => {
  box.stage({ ...skill("a"), "skills/bare/SKILL.md": "---\nname: bare\n---\nSow.\n" });
  await box.refuses(["route", "sort", "my", "seeds"], /in quotes: skillrev route 'sort my seeds'/);
  assert.match((await box.run(["route", "sort", "a"])).stdout, /Only the first word was ranked/);
  assert.deepEqual((await box.json(["route", "sort my seeds"])).json.notes, [
    "With no description, only the name can match: bare.",
  ]);
  await box.refuses(["triggers"], /by hand.*should_trigger/);
  assert.match((await box.run(["triggers", "init", "a"])).stdout, /by hand:\n.*should_trigger/);
});

test("a skill that the client refuses is not ranked, and a change that breaks it shows", async (box) => {
  garden(box).write({ [SOWING]: box.read(SOWING).replace("description: ", 'description: "') });
  const { requests, notes } = await triggers(box, "--changed", "HEAD", "--client", "copilot-cli");
  assert.deepEqual(requests.map(({ line, rank }) => [line, rank]), [[2, null], [4, null]]);
  assert.match(notes.join(), /Copilot CLI refuses sowing/);

  box.write({ ".claude/skills/deep/kale/SKILL.md": "---\nname: kale\ndescription: Sows kale.\n---\n" });
  const routed = async (client) =>
    (await box.json(["route", "sow kale", "--client", client])).json.skills.map(({ skill }) => skill);
  assert.deepEqual([await routed("copilot-cli"), await routed("claude-code")], [["kale"], ["sowing"]]);
});

test("--changed knows a skill that was renamed and blunted by its requests", async (box) => {
  const cases = '{"trigger": {"positive": [{"prompt": "when do I plant peas"}]}}';
  box.commit({
    ...skill("sow", { description: "Plans when to plant peas." }),
    "evals/cases/sow.json": cases,
  });
  box.write({ "skills/sow": null, "evals/cases/sow.json": null, "evals/cases/plan.json": cases });
  const worse = async (description) => {
    box.write(skill("plan", { description, body: "All new.\n" }));
    const { requests } = await triggers(box, "--changed", "HEAD");
    return requests.map(({ skill, before, rank }) => [skill, before.rank, rank]);
  };
  assert.deepEqual(await worse("Helps."), [["plan", 1, null]]);
  assert.deepEqual(await worse("Says in which week to plant peas."), []);
});

test("route is incomplete if it passed over a skill, which might have come first", async (box) => {
  box.stage({ ...skill("a"), "../b/SKILL.md": skillText("b"), "skills/b": { symlink: "../../b" } });
  const { code, json } = await box.json(["route", "sort my seeds"]);
  assert.deepEqual({ code, listed: json.listed }, { code: 3, listed: 1 });
  assert.match(json.unchecked.join(), /^skills\/b is /);
  assert.equal((await box.run(["route", "sort my seeds", "--allow-incomplete"])).code, 0);
});

test("requests behind a linked folder make the run incomplete", async (box) => {
  garden(box).stage({
    "shed/cases.json": box.read(REQUESTS),
    "skills/compost/evals": { symlink: "../../shed" },
  });
  const { code, unchecked } = await triggers(box);
  assert.equal(code, 3);
  assert.match(unchecked.join(), /^skills\/compost\/evals.*symlink/);
});

test("Claude Code does not offer a plugin's skill whose name a command takes", async (box) => {
  const command = (keys) => ({ "commands/sowing.md": `---\n${keys}description: Sows.\n---\nSow.\n` });
  garden(box).stage({ ".claude-plugin/plugin.json": '{"name": "garden"}', ...command("") });
  const isOffered = async (client) =>
    (await box.json(["route", "when to sow peas", "--client", client])).json.skills.some(({ skill }) =>
      skill === "sowing"
    );
  assert.deepEqual([await isOffered("claude-code"), await isOffered("codex")], [false, true]);
  box.stage(command("disable-model-invocation: true\n"));
  assert.equal(await isOffered("claude-code"), true);
});
