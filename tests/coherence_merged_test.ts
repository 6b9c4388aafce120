// The gate on a spec that has been merged, and on a branch with several specs.
import assert from "node:assert/strict";
import { seal, unseal } from "../src/store/envelope.ts";
import { hashJson } from "../src/store/hash.ts";
import {
  ADR,
  branchWithSpec,
  coherenceAnswer,
  type Edit,
  edit,
  INTAKE,
  MAPPING,
  merged,
  PLAN,
  PRD,
  STEM,
  STORIES,
  TIER,
  validate,
  WAIVER,
} from "./coherence_fixture.ts";
import { test } from "./harness.ts";

const LONG = "Lamps dim at dusk, ".repeat(12);

test("an older waiver holds for each gap that is as on the base", async (box) => {
  edit(
    branchWithSpec(box),
    [INTAKE, /$/, `- ${LONG}slowly.\n`],
    [PRD, "\n## Out", "- **FR-3:** Dim.\n\n## Out"],
    [STORIES, /$/, `- Given ${LONG}\n  then it hums\n`],
  );
  merged(box.write({ [WAIVER]: "Waives: outcome-3, fr-3, criterion:omitted:4\nRationale: Later.\n" }));
  const cases: [edit: Edit, open: string[], warnings: string[]][] = [
    [[PLAN, "once a minute", "twice a minute"], [], []],
    [[STORIES, /^/, "Every line moves.\n\n"], [], []],
    [[PRD, "- **FR-3:** Dim.\n", ""], [], []],
    [[INTAKE, "slowly", "at once"], ["outcome-3"], ["waiver-stale"]],
    [[PRD, "Dim.", "Blink."], ["fr-3"], ["waiver-stale"]],
    [[STORIES, "it hums", "it is silent"], ["criterion:omitted:4"], ["waiver-stale"]],
    [[MAPPING, "| fr | fr-2", "| fr | fr-3 | | fail | |\n$&"], ["fr-3"], ["waiver-stale"]],
    [[PRD, "\n## Out", "- **FR-4:** Hum.\n\n## Out"], ["fr-4"], []],
  ];
  for (const [change, ...expected] of cases) {
    box.git("checkout", "--quiet", "--", ".");
    const { open, warnings } = await validate(edit(box, change));
    assert.deepEqual({ change, result: [open, warnings] }, { change, result: expected });
  }

  box.git("checkout", "--quiet", "--", ".");
  box.write({ "../list": `${PLAN}\n` });
  const listed = ["--changed-files", box.path("../list")];
  assert.deepEqual((await validate(box, ...listed)).warnings, ["waiver-stale"]);
  assert.equal((await validate(box, ...listed, "--base", "main")).code, 0);
});

/** What `validate` without a stem says: the open findings of each spec, and the files that belong to none. */
async function validateAll(box, ...flags: string[]) {
  const { code, json } = await box.json(["coherence", "validate", ...flags]);
  const open = (
    { refusals, gaps },
  ) => [...new Set([...refusals, ...gaps.filter((gap) => !gap.waived)].map(({ id }) => id))];
  return {
    code,
    specs: Object.fromEntries(json.specs.map((spec) => [spec.stem, spec.engaged ? open(spec) : "exempt"])),
    ...json.unchecked.length > 0 && { stray: json.unchecked.map((text) => text.split(" ")[0]) },
  };
}

function move(box, from: string, to: string) {
  return box.write({ [to]: box.read(from), [from]: null });
}

test("renaming a spec, or the folder that holds it, does not renew its waiver", async (box) => {
  edit(branchWithSpec(box), [PRD, "\n## Out", "- **FR-3:** Dim.\n\n## Out"]);
  merged(box.write({ [WAIVER]: "Waives: fr-3\nRationale: Later.\n" }));
  const renamed = (path: string) => path.replace(STEM, "sunrise");
  for (const path of box.git("ls-files", `*${STEM}.md`).trim().split("\n")) {
    box.write({ [renamed(path)]: box.read(path).replaceAll(STEM, "sunrise"), [path]: null });
  }
  assert.deepEqual(await validateAll(box), { code: 0, specs: { sunrise: [] } });
  edit(box, [renamed(PRD), "Dim.", "Blink."]);
  assert.deepEqual(await validateAll(box), { code: 1, specs: { sunrise: ["fr-3"] } });

  Deno.mkdirSync(box.path("app"));
  Deno.renameSync(box.path(".docs"), box.path("app/.docs"));
  assert.deepEqual(await validateAll(box), { code: 1, specs: { sunrise: ["fr-3"] } });
  edit(box, [`app/${renamed(PRD)}`, "Blink.", "Dim."]);
  assert.deepEqual(await validateAll(box), { code: 0, specs: { sunrise: [] } });
});

const PASSES = { code: 0, specs: { [STEM]: [] } };

test("an edit to any file of a merged spec checks that spec, and it passes", async (box) => {
  const [stories, track] = [".docs/stories/lamps/morning.md", ".docs/track/a-ticket-title.md"];
  move(branchWithSpec(box), STORIES, stories).write({ [track]: "Track: technical\n" });
  // Only the track keeps this requirement from being a gap.
  edit(box, [PLAN, "../stories/dawn-switch.md", stories], [PRD, "\n## Out", "- **FR-3:** Dim.\n\n## Out"]);
  box.commit().git("checkout", "--quiet", "main");
  box.git("merge", "--quiet", "--no-ff", "--no-edit", "feature");
  box.commit({ ".docs/plans/other.md": "# Other\n" });
  assert.deepEqual(await validateAll(box), { code: 0, specs: {} });
  for (const path of [PLAN, stories, MAPPING, PRD, TIER, track, INTAKE, ADR]) {
    box.git("checkout", "--quiet", "--", ".");
    assert.deepEqual({ path, ...await validateAll(edit(box, [path, /$/, "\n"])) }, { path, ...PASSES });
  }
});

test("a merged spec fails when a file that it reads is broken, moved or deleted", async (box) => {
  merged(branchWithSpec(box));
  const cases: [change: () => unknown, open: string[], flags?: string[]][] = [
    [() => edit(box, [ADR, /$/, "3. Relays are fused.\n"]), ["architecture:missing:adr-relay#D3"]],
    [() => edit(box, [ADR, /^2\..*\n/m, ""]), ["architecture:invented:adr-relay#D2"]],
    [() => edit(box, [PLAN, "| task-1 | A lint", "| task-1 | No lint"]), [
      "architecture:evidence-ungrounded:adr-relay#D1",
    ]],
    [() => edit(box, [MAPPING, "adr-relay | story-1 | covered", "adr-relay | story-1 | fail"]), [
      "adr-relay",
    ]],
    [() => edit(box, [MAPPING, "| adr-relay", "| adr-delay"]), ["fabricated-id"]],
    [() => move(box, STORIES, ".docs/retired/dawn.md"), ["fabricated-id", "criterion:stories-unparseable"]],
    [() => edit(box, [PLAN, "**Story:** 2", "**Story:** 1"]), ["fr-2", "story-2", "claim-2"], [
      "--profile",
      "legacy",
    ]],
    [() => box.write({ [MAPPING]: null }), ["missing-coherence-artifact"], ["--profile", "legacy"]],
  ];
  for (const [change, open, flags = []] of cases) {
    box.git("checkout", "--quiet", "--", ".");
    change();
    assert.deepEqual(await validateAll(box, ...flags), { code: 1, specs: { [STEM]: open } }, String(change));
  }
});

test("a changed file that looks like part of a spec and belongs to none is exit 3", async (box) => {
  merged(branchWithSpec(box));
  const folders = [
    "stories",
    "specs",
    "intake",
    "complexity",
    "track",
    "coherence",
    "coherence-waivers",
    "story",
  ];
  const stray = [
    ...folders.map((folder) => `.docs/${folder}/noon.md`),
    ".docs/coherence/noon.judgment.json",
    ".docs/decisions/adr-noon.md",
    ".docs/decisions/ADR-night.md",
    ".pipeline/intake-outcomes.md",
  ];
  const others = [
    ".docs/stories/README.md",
    ".docs/retros/noon.md",
    ".docs/decisions/review.md",
    ".docs/specs/archive/a.md",
  ];
  box.write(Object.fromEntries([...stray, ...others].map((path) => [path, "- Text\n"])));
  const result = await validateAll(box);
  assert.deepEqual({ ...result, stray: result.stray.sort() }, { code: 3, specs: {}, stray: stray.sort() });
});

test("the specs of one branch share its ADRs", async (box) => {
  branchWithSpec(box);
  const dusk = (text: string) =>
    text.replaceAll(STEM, "dusk").replaceAll("adr-relay", "adr-timer").replace("#12", "#13");
  for (const path of [PLAN, STORIES, MAPPING, PRD, INTAKE, ADR]) {
    box.write({ [dusk(path)]: dusk(box.read(path)) });
  }
  box.commit();
  const result = async () => (await validateAll(box)).specs;
  assert.deepEqual(await result(), { [STEM]: [], dusk: [] });

  box.write({ ".docs/decisions/adr-fuse.md": "# Fuses\n" });
  assert.deepEqual(await result(), { [STEM]: ["adr-fuse"], dusk: ["adr-fuse"] });
  edit(box, [dusk(PLAN), /^/, "It follows adr-fuse.\n"]);
  assert.deepEqual(await result(), { [STEM]: [], dusk: ["adr-fuse"] });
  edit(box, [MAPPING, "| fr |", "| adr | adr-fuse | story-1 | covered | |\n$&"]);
  assert.deepEqual(await result(), { [STEM]: [], dusk: [] });

  edit(box, [".docs/decisions/adr-fuse.md", /$/, "\n## Decision\n\n1. Each relay has one.\n"]);
  assert.deepEqual(await result(), { [STEM]: ["architecture:missing:adr-fuse#D1"], dusk: [] });
  edit(box, [dusk(PLAN), /$/, "| adr-fuse#D1 | existing | none | They are fitted. |\n"]);
  assert.deepEqual(await result(), { [STEM]: [], dusk: [] });

  // The rows of an exempt spec are not checked, so they count for nothing.
  box.write({ [dusk(TIER)]: "Tier: S\n" });
  assert.ok((await result())[STEM].includes("adr-timer"));
});

test("a later spec is not held against a merged one", async (box) => {
  merged(branchWithSpec(box).commit({ ".docs/intake/rival.md": box.read(INTAKE) }));
  edit(box, [PLAN, "once", "twice"]).write({
    ".docs/plans/noon.md": "# Noon\n",
    ".docs/complexity/a-ticket-title.md": "Tier: S\n",
    ".docs/decisions/adr-noon.md": "# Noon\n",
    ".pipeline/intake-outcomes.md": "Source-Ref: acme/lamps#99\n- Lamps blink at noon.\n",
  });
  assert.deepEqual(await validateAll(box), { code: 0, specs: { [STEM]: [], noon: "exempt" } });
});

async function judge(box) {
  const { json: { packetHash } } = await box.json(["coherence", "packet", STEM]);
  box.write({ "../answer.json": JSON.stringify(coherenceAnswer(packetHash)) });
  assert.equal((await box.run(["coherence", "import", STEM, "--input", "../answer.json"])).code, 0);
}

test("a judgment holds after the merge and when a box is ticked, but not when a source changes", async (box) => {
  edit(branchWithSpec(box), [PLAN, "- At 50 lux", "- [ ] At 50 lux"]).write({
    ".docs/decisions/adr-fuse.md": "# Fuses\n",
    [WAIVER]: "Waives: adr-fuse\nRationale: Unrelated.\n",
  });
  await judge(box);
  const { code, json } = await validate(edit(merged(box), [PLAN, "[ ]", "[x]"]));
  assert.deepEqual({ code, judged: json.judged }, { code: 0, judged: "yes" });
  assert.equal((await validate(edit(box, [ADR, "timer", "clock"]))).json.judged, "stale");
});

test("a quote of a whole check holds when its box is ticked", async (box) => {
  edit(branchWithSpec(box), [PLAN, "- At 50 lux", "- [x] At 50 lux"], [
    MAPPING,
    "makes no relay call",
    "[ ] At 50 lux",
  ]);
  assert.equal((await validate(box)).code, 0);
});

test("a judgment of release 0.1 holds for a spec with a wrapped outcome and a ticked box", async (box) => {
  edit(branchWithSpec(box), [PLAN, "- At 50 lux", "- [x] At 50 lux"], [INTAKE, /$/, "  Not even once.\n"]);
  await judge(box);
  const path = MAPPING.replace(".md", ".judgment.json");
  const { rubric: _, checksum: __, ...body } = unseal(box.read(path));
  body.basis[PLAN] = hashJson(box.read(PLAN));
  body.basis["the outcomes"] = hashJson(box.read(INTAKE).match(/(?<=^- ).*/gm));
  assert.equal((await validate(box.write({ [path]: JSON.stringify(seal(body)) }))).json.judged, "yes");
});
