// Kiro, spec-kit and OpenSpec specs, on real repositories.
import assert from "node:assert/strict";
import { edit } from "./coherence_fixture.ts";
import { test } from "./harness.ts";

const KIRO = ".kiro/specs/login";
const KIT = "specs/001-export";
const OPEN = "openspec/changes/add-dark-mode";
const WAIVER = `${KIRO}/coherence-waiver.md`;
const WAIVES = "Waives: criterion-1.2\nRationale: Locking comes in May.\n";

function merged(box, files = {}) {
  box.copy("layouts").commit(files).git("checkout", "--quiet", "-b", "feature");
  return box;
}

async function outcome(box, ...args) {
  const { code, json } = await box.json(["coherence", "validate", ...args]);
  const open = (spec) => [...spec.refusals, ...spec.gaps.filter(({ waived }) => !waived)].map(({ id }) => id);
  return { code, ...Object.fromEntries((json.specs ?? [json]).map((spec) => [spec.path, open(spec)])) };
}

/** Covers every question with the first task, but for `changes`. */
async function answerTo(box, folder, changes = {}) {
  const { json: packet } = await box.json(["coherence", "packet", folder]);
  const [[task, quote]] = Object.entries(packet.subject.tasks);
  const evidence = [{ path: `${folder}/tasks.md`, startLine: 3, endLine: 3, quote }];
  const rows = packet.questions.map((
    { id },
  ) => [id, { verdict: "covered", reason: "It says so.", tasks: [task], evidence, ...changes[id] }]);
  return JSON.stringify({ packetHash: packet.packetHash, judge: "test", rows: Object.fromEntries(rows) });
}

const imported = (box, folder, stdin) => box.run(["coherence", "import", folder, "--input", "-"], { stdin });

test("each layout is found and counted, with no Git, and what needs a judge is not judged", async (box) => {
  box.copy("layouts", "../plain");
  const { code, json } = await box.json(["coherence", "validate", "--all"], { cwd: "../plain" });
  assert.equal(code, 1);
  assert.deepEqual(
    json.specs.map(({ layout, stem, counts, coverage }) => ({ layout, stem, counts, coverage })),
    [{
      layout: "kiro",
      stem: "login",
      counts: { requirements: 2, stories: 0, criteria: 3, tasks: 2 },
      coverage: {
        requirement: { total: 2, covered: 1, notJudged: 0 },
        criterion: { total: 3, covered: 2, notJudged: 0 },
      },
    }, {
      layout: "openspec",
      stem: "add-dark-mode",
      counts: { requirements: 1, stories: 0, criteria: 1, tasks: 2 },
      coverage: {
        requirement: { total: 1, covered: 0, notJudged: 1 },
        criterion: { total: 1, covered: 0, notJudged: 1 },
      },
    }, {
      layout: "spec-kit",
      stem: "001-export",
      counts: { requirements: 2, stories: 2, criteria: 2, tasks: 3 },
      coverage: {
        requirement: { total: 2, covered: 0, notJudged: 2 },
        story: { total: 2, covered: 2, notJudged: 0 },
        criterion: { total: 2, covered: 0, notJudged: 2 },
      },
    }],
  );
});

test("a spec is named by its folder, a file or its name, at any depth and in all four layouts", async (box) => {
  box.commit().git("checkout", "--quiet", "-b", "feature");
  box.copy("layouts", "apps/web").copy("spec", "apps/lamp");
  edit(box, ["apps/lamp/.docs/plans/dawn-switch.md", "**Story:** 2", "**Story:** 1"]);
  const kiro = { code: 1, [`apps/web/${KIRO}`]: ["criterion-1.2"] };
  for (const name of ["login", `apps/web/${KIRO}/`, `./apps/web/${KIRO}/tasks.md`]) {
    assert.deepEqual(await outcome(box, name), kiro, name);
  }
  assert.equal((await box.run(["coherence", "validate", KIRO], { cwd: "apps/web" })).code, 1);
  assert.deepEqual(await outcome(box, "export"), { code: 0, [`apps/web/${KIT}`]: [] });
  const plan = "apps/lamp/.docs/plans/dawn-switch.md";
  const { json } = await box.json(["coherence", "validate", "dawn-switch"]);
  assert.deepEqual({ layout: json.layout, path: json.path, counts: json.counts }, {
    layout: "docs",
    path: plan,
    counts: { requirements: 2, stories: 2, criteria: 3, tasks: 3 },
  });
  assert.ok(json.gaps.length > 0 && json.gaps.every(({ path }) => box.exists(path)));
  const all = ["code", plan, `apps/web/${KIRO}`, `apps/web/${OPEN}`, `apps/web/${KIT}`];
  assert.deepEqual(Object.keys(await outcome(box)), all);
  assert.equal((await box.run(["coherence", "packet", plan])).code, 0);

  box.copy("layouts", "apps/shop");
  await box.refuses(["coherence", "validate", "login"], /could be apps\/shop\/.* or apps\/web\//);
  await box.refuses(["coherence", "validate", "logim"], /no spec logim.*Did you mean login/s);
  await box.refuses(["coherence", "draft", `apps/web/${KIRO}`], /needs no mapping/);
});

test("an edit to any file that a spec reads puts it, and no other, in the change set", async (box) => {
  merged(box);
  assert.deepEqual(await outcome(box), { code: 0 });
  box.write({ [`${KIRO}/notes.md`]: "A note.\n", "openspec/specs/theme/spec.md": "# Theme\n" });
  assert.deepEqual(await outcome(box), { code: 0 });
  edit(box, [
    `${KIT}/spec.md`,
    "## Requirements",
    "### User Story 3 - Undo (Priority: P3)\n\n## Requirements",
  ]);
  edit(box, [`${KIT}/tasks.md`, "(FR-001)", "(FR-009)"]);
  edit(box, [
    `${OPEN}/specs/theme/spec.md`,
    /$/,
    "\n### Requirement: Contrast, at night\nIt SHALL be high.\n",
  ]);
  box.write({ [`${KIRO}/design.md`]: "# Design\n" });
  const expected = {
    code: 1,
    [KIRO]: ["criterion-1.2"],
    [OPEN]: ["requirement-Contrast at night"],
    [KIT]: ["story-US3", "unknown:FR-009"],
  };
  assert.deepEqual(await outcome(box), expected);
  box.write({ "../list.txt": `${KIRO}/design.md\n` });
  assert.deepEqual(await outcome(box, "--changed-files", "../list.txt"), { code: 1, [KIRO]: expected[KIRO] });
  box.write({ "../list.txt": `M\t${KIRO}/design.md\n` });
  await box.refuses(["coherence", "validate", "--changed-files", "../list.txt"], /a status comes before/);
});

test("no task file is exit 3, and archiving or deleting a spec passes", async (box) => {
  merged(box).write({ [`${KIRO}/tasks.md`]: null, [`${KIT}/tasks.md`]: null, [`${OPEN}/tasks.md`]: null });
  assert.deepEqual(await outcome(box), { code: 3, [KIRO]: [], [OPEN]: [], [KIT]: [] });
  await box.refuses(["coherence", "packet", "login"], /nothing to judge.*no tasks\.md yet/s);
  box.git("checkout", "--", ".");
  box.write({ ".kiro/specs/archive/.keep": "", "openspec/changes/archive/.keep": "" });
  box.git("mv", KIRO, ".kiro/specs/archive/login");
  box.git("mv", OPEN, "openspec/changes/archive/2026-01-02-add-dark-mode");
  box.git("rm", "-rq", KIT);
  assert.equal((await outcome(box)).code, 0);
  assert.deepEqual(await outcome(box, "--all"), { code: 0 });
  assert.equal((await outcome(box, "login")).code, 1);
});

test("a changed file that looks like part of a spec and is not read is exit 3", async (box) => {
  merged(box, { [WAIVER]: WAIVES });
  for (
    const path of [
      ".kiro/spec/pay/requirements.md",
      ".kiro/specs/requirements.md",
      ".kiro/specs/pay/requirement.md",
      "specs/002-pay/Spec.md",
      "spec/002-pay/tasks.md",
      "openspec/change/pay/tasks.md",
      `${OPEN}/specs/pay.md`,
      `${OPEN}/spec/pay/spec.md`,
    ]
  ) {
    const { code, stdout } = await box.write({ [path]: "# Pay\n" }).run(["coherence", "validate"]);
    assert.deepEqual({ path, code, named: stdout.includes(path) }, { path, code: 3, named: true });
    box.write({ [path]: null });
  }
});

test("a spec that Git ignores is not passed in silence, and one behind a symlink is read", async (box) => {
  box.copy("layouts", "shared").commit({
    ".gitignore": "/shared/.kiro\n",
    "specs": { symlink: "shared/specs" },
  });
  const { code, json } = await box.json(["coherence", "validate"]);
  assert.equal(code, 3);
  assert.match(json.unchecked.join(), /^shared\/\.kiro\/specs\/login was not read/);
  assert.equal((await outcome(box, "login")).code, 1);
  edit(box, [`shared/${KIT}/tasks.md`, "[US2]", ""]);
  assert.deepEqual((await outcome(box))[KIT], ["story-US2"]);
});

test("a package that is deleted passes, and one that is not checked out is refused only if it counts", async (box) => {
  box.copy("spec", "lamp").copy("layouts", "web").commit().git("checkout", "--quiet", "-b", "feature");
  box.git("sparse-checkout", "set", "other");
  assert.deepEqual(await outcome(box), { code: 0 });
  for (const name of ["--all", "dawn-switch", "login"]) {
    await box.refuses(["coherence", "validate", name], /is left out of this sparse checkout/);
  }
  box.git("sparse-checkout", "disable");
  box.git("rm", "-rq", "lamp", "web");
  assert.deepEqual(await outcome(box), { code: 0 });
});

test("a modified requirement needs no task for what the present spec has", async (box) => {
  const present = "openspec/specs/theme/spec.md";
  merged(box, { [present]: "#### Scenario: Switching\n" });
  edit(box, [`${OPEN}/specs/theme/spec.md`, "ADDED", "MODIFIED"]);
  const evidence = [{ path: present, startLine: 1, endLine: 1, quote: "Switching" }];
  const answer = await answerTo(box, OPEN, { "criterion-Switching": { tasks: [], evidence } });
  assert.equal((await imported(box, OPEN, answer)).code, 0);
  assert.deepEqual(await outcome(box, "--require-judged"), { code: 0, [OPEN]: [] });
  box.write({ [present]: "# Theme\n\n#### Scenario: Switching\n" });
  assert.equal((await outcome(box, "--require-judged")).code, 0);
  box.write({ [present]: "# Theme\n" });
  assert.match((await box.run(["coherence", "validate"])).stdout, /the present spec no longer says/);
});

test("outside Git a waiver holds", async (box) => {
  box.copy("layouts", "../plain").write({ [`../plain/${WAIVER}`]: WAIVES });
  assert.equal((await box.run(["coherence", "validate", "login"], { cwd: "../plain" })).code, 0);
});

test("a merged waiver holds until what it waives changes", async (box) => {
  merged(box, { [WAIVER]: WAIVES });
  edit(box, [`${KIRO}/tasks.md`, "[ ] 2", "[x] 2"], [
    `${KIRO}/requirements.md`,
    "# Requirements",
    "# Login\n\nNew.",
  ]);
  assert.deepEqual(await outcome(box), { code: 0, [KIRO]: [] });
  box.write({ "../list.txt": `${KIRO}/tasks.md\n` });
  assert.equal((await outcome(box, "--changed-files", "../list.txt")).code, 1);
  edit(box, [`${KIRO}/tasks.md`, "2.1_", "2.2_"]);
  assert.deepEqual(await outcome(box), { code: 1, [KIRO]: ["criterion-2.1", "unknown:2.2"] });
  edit(box, [`${KIRO}/tasks.md`, "2.2_", "2.1_"], [`${KIRO}/requirements.md`, "five", "three"]);
  assert.deepEqual(await outcome(box), { code: 1, [KIRO]: ["criterion-1.2"] });
  edit(box, [WAIVER, "May", "June"]);
  assert.deepEqual(await outcome(box), { code: 0, [KIRO]: [] });
});

test("moving a spec does not renew its waiver, which holds while what it waives is the same", async (box) => {
  const moved = "app/.kiro/specs/signin";
  merged(box, { [WAIVER]: WAIVES });
  Deno.mkdirSync(box.path("app/.kiro/specs"), { recursive: true });
  box.git("mv", KIRO, moved);
  box.write({ "../list.txt": `${moved}\n` });
  const listed = ["--changed-files", "../list.txt", "--base", "main"];
  for (const flags of [[], listed]) assert.deepEqual(await outcome(box, ...flags), { code: 0, [moved]: [] });
  edit(box, [`${moved}/requirements.md`, "five", "three"]);
  for (const flags of [[], listed]) {
    assert.deepEqual(await outcome(box, ...flags), { code: 1, [moved]: ["criterion-1.2"] });
  }
  edit(box, [`${moved}/coherence-waiver.md`, "May", "June"]);
  assert.deepEqual(await outcome(box), { code: 0, [moved]: [] });
});

test("a folder in a list of changes stands for every file in it", async (box) => {
  box.stage().copy("layouts", "app");
  for (const line of [`app/${KIRO}/`, `app/${KIRO}`, "app/.kiro/", '"app/"', "./", box.path("app")]) {
    box.write({ "../list.txt": `${line}\n` });
    const found = await outcome(box, "--changed-files", "../list.txt");
    assert.deepEqual([found.code, found[`app/${KIRO}`]], [1, ["criterion-1.2"]], line);
  }
  box.write({ "../list.txt": "?? app/\n" });
  await box.refuses(["coherence", "validate", "--changed-files", "../list.txt"], /a status comes before/);
});

test("a judge's gap fails the gate, and its judgment outlives ticks and a move but no edit", async (box) => {
  merged(box);
  assert.equal((await outcome(box, KIT, "--require-judged")).code, 3);
  const answer = await answerTo(box, KIT, {
    "requirement-FR-002": { verdict: "gap", tasks: [], evidence: [] },
  });
  edit(box, [`${KIT}/tasks.md`, "# Tasks\n", "# Tasks\n\n\n"], [`${KIT}/tasks.md`, "[ ] T002", "[X] T002"]);
  assert.equal((await imported(box, KIT, answer)).code, 0);
  assert.deepEqual(await outcome(box), { code: 1, [KIT]: ["requirement-FR-002"] });
  box.commit({ [`${KIT}/coherence-waiver.md`]: "Waives: requirement-FR-002\nRationale: Later.\n" });
  box.git("branch", "--force", "main");
  edit(box, [`${KIT}/tasks.md`, "[ ] T003", "[x] T003"]);
  assert.deepEqual(await outcome(box, "--require-judged"), { code: 0, [KIT]: [] });
  box.git("mv", KIT, "specs/002-export");
  assert.equal((await outcome(box, "--require-judged")).code, 0);
  edit(box, ["specs/002-export/tasks.md", "a day", "a week"]);
  const { code, json } = await box.json(["coherence", "validate", "export"]);
  assert.deepEqual({ code, judged: json.judged, why: json.notices.at(-1) }, {
    code: 1,
    judged: "stale",
    why: "the judgment is stale: tasks.md has changed",
  });
});

test("a packet that is still out imports after its spec is renumbered, and not after an edit", async (box) => {
  const moved = "specs/002-export";
  assert.equal((await imported(merged(box), KIT, await answerTo(box, KIT))).code, 0);
  const gap = await answerTo(box, KIT, { "requirement-FR-002": { verdict: "gap", tasks: [], evidence: [] } });
  box.git("mv", KIT, moved);
  assert.equal((await imported(box, moved, gap)).code, 0);
  assert.deepEqual(await outcome(box, moved), { code: 1, [moved]: ["requirement-FR-002"] });
  edit(box, [`${moved}/tasks.md`, "a day", "a week"]);
  assert.equal((await imported(box, moved, gap)).code, 1);
});

test("an answer must name and quote real tasks, and cannot stand in for a citation", async (box) => {
  merged(box);
  for (
    const [row, problem] of [
      [{ tasks: ["task-9"] }, /task-9, which does not exist/],
      [{ tasks: [] }, /must name a task/],
      [{ tasks: ["task-1.2"] }, /must quote a task that is named/],
    ]
  ) {
    const { code, stdout, stderr } = await imported(
      box,
      OPEN,
      await answerTo(box, OPEN, { "criterion-Switching": row }),
    );
    assert.equal(code, 1);
    assert.match((stdout + stderr).replace(/\s+/g, " "), problem);
  }
  assert.equal(box.exists(`${OPEN}/coherence-judgment.json`), false);
  assert.equal((await imported(box, KIRO, await answerTo(box, KIRO))).code, 0);
  const { json } = await box.json(["coherence", "validate", KIRO]);
  assert.deepEqual(json.gaps.map(({ hint }) => hint), [
    "The judge found it in task-1: write _Requirements: 1.2_ there",
  ]);
});

test("every format shows the gap, and the matrix shows what is not judged", async (box) => {
  box.copy("layouts", "web").commit();
  const shown = async (format) =>
    (await box.run(["coherence", "validate", "--all", "--format", format])).stdout;
  const [{ results: [result], tool }] = JSON.parse(await shown("sarif")).runs;
  assert.equal(result.locations[0].physicalLocation.artifactLocation.uri, `web/${KIRO}/requirements.md`);
  assert.deepEqual(tool.driver.rules.map(({ id }) => id), ["criterion-1.2"]);
  assert.match(await shown("github"), /^::error file=web\/\.kiro\/specs\/login\/requirements\.md,line=8/m);
  assert.match(await shown("html"), /criterion-1\.2/);
  const markdown = await shown("markdown");
  assert.match(markdown, /\| ✓ \| criterion-2\.1 \|.*\| task-2 \| not judged \|/);
  assert.match(markdown, /\| \? \| requirement-FR-001 \|.*\| task-T002 \| not judged \|/);
});

test("an id that only a spec beside this one has is a warning, and one that none has is a gap", async (box) => {
  merged(box, {
    "specs/006-audit/spec.md": "- **FR-005**: Logs rotate.\n- **FR-086**: Each export is logged.\n",
    "specs/007-broken/spec.md": new Uint8Array([0xff, 0xfe, 0]),
    "web/specs/001-login/spec.md": "- **FR-087**: A login expires.\n",
  });
  edit(box, [`${KIT}/tasks.md`, "(FR-001)", "(FR-001, FR-086)"]);
  const { code, json } = await box.json(["coherence", "validate", KIT]);
  assert.deepEqual(
    { code, gaps: json.gaps, warnings: json.warnings.map(({ id, severity }) => ({ id, severity })) },
    { code: 0, gaps: [], warnings: [{ id: "other-spec:FR-086", severity: "warning" }] },
  );
  assert.match(json.warnings[0].hint, /"spec 006 FR-086"/);
  edit(box, [`${KIT}/tasks.md`, "FR-086", "FR-086, FR-087, FR-005"]);
  assert.deepEqual(await outcome(box), { code: 1, [KIT]: ["unknown:FR-087", "unknown:FR-005"] });
});
