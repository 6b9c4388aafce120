// What coherence validate does not read, it names, and it keeps the gate from exit 0.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readSpec } from "../src/kinds/spec/docs_layout/load.ts";
import { missedParts } from "../src/kinds/spec/docs_layout/missed.ts";
import { specFilesOf } from "../src/kinds/spec/in_memory.ts";
import { ADR, branchWithSpec, edit, INTAKE, MAPPING, PLAN, PRD, STEM, STORIES } from "./coherence_fixture.ts";
import { type Files, filesUnder, test } from "./harness.ts";
import { LFS_POINTER, linked, misspeltIn, moved, renamed, replaced, truncated } from "./spoiling.ts";

const VALIDATE = ["coherence", "validate"];

test("every format names the files, headings and ids that did not count", async (box) => {
  edit(
    branchWithSpec(box),
    [STORIES, /$/, "\n## Story 1: Another\n**Requirement:** FR-1\n\n## Stroy 3: Dim\n"],
    [PRD, "\n## Out", "- **FR-2:** Dim.\n\n## Out"],
    [INTAKE, "Source-Ref", "Source_Ref"],
  ).write({
    ".docs/decisions/ADR-timer.md": "# Timers\n",
    ".docs/decisions/adr-private.md": "# Private\n",
    ".docs/plan/dusk.md": "# Dusk\n",
    ".docs/coherence/noon.md": "| story | story-1 | task-1 | gap | |\n",
    ".gitignore": "*private*\n",
    // None of these is a part of a spec.
    ".docs/plans/archive/old.md": "# Old\n",
    ".docs/decisions/adr-relay.png": "",
    ".docs/decisions/add-review.md": "# Review\n",
  });
  const { code, json } = await box.json(VALIDATE);
  assert.deepEqual({ code, stray: json.unchecked, parts: json.specs[0].unchecked }, {
    code: 3,
    stray: [
      ".docs/coherence/noon.md was not read: there is no plan .docs/plans/noon.md",
      ".docs/plan/dusk.md was not read: a plan is .docs/plans/<stem>.md",
    ],
    parts: [
      ".docs/decisions/ADR-timer.md was not read: an ADR is .docs/decisions/adr-<name>.md",
      `${STORIES}:22: the heading "Stroy 3: Dim" was not read. Did you mean "Story <n>"?`,
      `${INTAKE}:1: "Source_Ref" was not read. Did you mean "Source-Ref"?`,
      `${STORIES}:19: story-1 is also on line 3, so only one of the two was checked`,
      `${PRD}:7: fr-2 is also on line 6, so only one of the two was checked`,
      ".docs/decisions/adr-private.md was not read: Git ignores it, so it is in no change set",
    ],
  });
  const formats = ["text", "markdown", "html", "sarif", "github"];
  await box.run([...VALIDATE, ...formats.map((format) => `--output=${format}=../${format}`)]);
  const silent = formats.filter((format) =>
    !/dusk.md[^]*Stroy|Stroy[^]*dusk.md/.test(box.read(`../${format}`))
  );
  assert.deepEqual(silent, []);
});

test("specs in a submodule are refused, checked out or not", async (box) => {
  box.commit().git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},.docs`);
  Deno.mkdirSync(box.path(".docs"));
  await box.refuses(VALIDATE, /\.docs is a submodule that is not checked out/);
  box.copy("spec").git("init", "--quiet", "--template=", ".docs");
  await box.refuses(VALIDATE, /\.docs is a repository of its own/);
});

test("an edit behind a symlink puts its spec in the change set", async (box) => {
  Deno.renameSync(box.copy("spec").path(".docs"), box.path("design"));
  box.commit({ ".docs": { symlink: "design" } }).write({ [MAPPING]: "" });
  const { code, json } = await box.json(VALIDATE);
  assert.deepEqual({ code, stems: json.specs.map(({ stem }) => stem) }, { code: 1, stems: [STEM] });
});

test("a list of changes may start at the repository's root, and hides no path in a line", async (box) => {
  box.stage().copy("spec", "app").write({ [`app/${MAPPING}`]: "" });
  const lists = [
    `app/${PLAN}`,
    box.path(`app/${PLAN}`),
    `${PLAN}\0`,
    ".docs/",
    "app/",
    `a.txt ${PLAN}`,
    JSON.stringify([PLAN]),
  ];
  const codes = [];
  for (const list of lists) {
    box.write({ "app/list": list });
    codes.push((await box.run([...VALIDATE, "--changed-files", "list"], { cwd: "app" })).code);
  }
  assert.deepEqual(codes, [1, 1, 1, 1, 1, 2, 2]);
});

test("tracked settings come from the base, and the branch's own must be valid", async (box) => {
  const strict = "coherence: { requireJudged: true }\n";
  const loose = "coherence: { profile: legacy }\n";
  branchWithSpec(box, { "skillrev.yaml": strict, "ci/own.yaml": strict });
  box.write({ "skillrev.yaml": loose, "ci/own.yaml": null });
  const { code, json: { specs: [{ profile, notices }] } } = await box.json(VALIDATE);
  assert.deepEqual({ code, profile, notices }, {
    code: 3,
    profile: "current",
    notices: ["skillrev.yaml differs from that of main, whose settings apply"],
  });
  assert.equal((await box.run([...VALIDATE, "--config", "ci/own.yaml"])).code, 3);
  await box.write({ "skillrev.yaml": "coherence: [" }).refuses(VALIDATE, /skillrev.yaml:1/);
  await box.write({ "skillrev.yaml": null, "skillrev.yml": strict }).refuses(
    VALIDATE,
    /skillrev.yml was not read/,
  );
});

Deno.test("an ADR whose Decision heading is misspelt is named", () => {
  const files = specFilesOf({ [PLAN]: "# Plan\n", [ADR]: "# Relay\n\n## Decison\n\n1. Use it.\n" });
  assert.deepEqual(missedParts(files, readSpec(files, STEM)), [
    `${ADR}:3: the heading "Decison" was not read. Did you mean "Decision"?`,
  ]);
});

test("a story that is hidden, or whose heading is in another form, is named", async (box) => {
  const stories = branchWithSpec(box).read(STORIES);
  const unread = {
    "```\ncode\n\n## Story 3: Dim\n": /:19: this code fence is never closed/,
    "<!-- todo\n## Story 3: Dim\n<!-- a note -->\n": /:19: this comment is never closed/,
    "### Story 3: Dim\n": /:19: "### Story 3: Dim" was not read/,
    "**Story 3: Dim**\n": /:19: .* was not read/,
    "## Story: Dim\n": /:19: .* was not read/,
    "## User Story 3\n": /:19: .* was not read/,
  };
  for (const [text, cause] of Object.entries(unread)) {
    const { code, json } = await box.write({ [STORIES]: `${stories}\n${text}` }).json(VALIDATE);
    assert.equal(code, 3, text);
    assert.match(json.specs[0].unchecked.join(), cause);
  }
  // In this layout, a comment that the file ends in hides nothing.
  const codes = [];
  for (const text of ["<!-- todo\n## Story 3: Dim\n", "<!-- todo\n- Notes\n", "### Story 2: notes\n"]) {
    codes.push((await box.write({ [STORIES]: `${stories}\n${text}` }).run(VALIDATE)).code);
  }
  assert.deepEqual(codes, [1, 0, 0]);
});

test("nothing is drafted into a pointer", async (box) => {
  box.copy("spec").write({ [MAPPING]: LFS_POINTER });
  await box.refuses(["coherence", "draft", STEM, "--changed-files", "changed.txt"], /is a Git LFS pointer/);
  assert.equal(box.read(MAPPING), LFS_POINTER);
});

/**
 * Without `rows` in the mapping, a part of the file at `path` is not covered, so the gate fails as long as it
 * reads that part. It finds the part by `words`.
 */
const FAULTS = [
  { path: INTAKE, rows: /^\| outcome .*\n/gm, words: [] },
  { path: PRD, rows: /^\| fr .*\n/gm, words: ["Functional", "Requirements"] },
  { path: ADR, rows: /^\| adr .*\n/gm, words: [] },
  { path: STORIES, rows: /^\| criterion \| Story 1 happy.*\n/m, words: ["Happy", "Path", "Story"] },
  { path: PLAN, rows: /^\| task \| task-3.*\n/m, words: ["Task 3"] },
  { path: MAPPING, rows: /^\| task \| task-3.*\n/m, words: ["story", "covered"] },
];

test("no accident makes a failing coherence validate pass", async (box) => {
  box.commit().copy("spec");
  const spec = Object.fromEntries(
    filesUnder(box.path(".docs")).map((
      path,
    ) => [path.slice(box.root.length + 1), Deno.readTextFileSync(path)]),
  );
  // The obligation table would fail the gate even if the ADR went unread.
  spec[PLAN] = spec[PLAN].replace(/## Architecture[^]*/, "");
  spec[ADR] = spec[ADR].replace(/^\d\..*\n/gm, "");
  const exitWith = async (state: Files) => {
    for (const path of [".docs", "elsewhere", "../outside", "../lost"].filter((path) => box.exists(path))) {
      Deno.removeSync(box.path(path), { recursive: true });
    }
    return (await box.write(state).run(VALIDATE)).code;
  };
  assert.equal(await exitWith(spec), 0);
  const accidents = [];
  for (const { path, rows, words } of FAULTS) {
    const files = { ...spec, [MAPPING]: spec[MAPPING].replace(rows, "") };
    assert.equal(await exitWith(files), 1);
    accidents.push(
      renamed(files, path),
      moved(files, path),
      linked(files, path, box.root),
      replaced(files, path),
      // A source file that is cut after its start is a valid one that demands less.
      truncated(files, path, [INTAKE, PRD].includes(path) ? 1 : 150),
      ...words.length > 0 ? [misspeltIn(files, path, words)] : [],
    );
  }
  await fc.assert(
    fc.asyncProperty(fc.oneof(...accidents), async (state) => assert.notEqual(await exitWith(state), 0)),
    { seed: 15, numRuns: 15 },
  );
});
