import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runFolderGate, uncheckedParts } from "../folder_gate.ts";
import { FolderTrace } from "../folder_trace.ts";
import { specFilesOf } from "../in_memory.ts";
import { countsOf } from "../spec.ts";
import { findSpecFolders, strayFiles } from "./find.ts";
import { loadFolderSpec } from "./load.ts";
import { withoutProgress } from "./tasks.ts";

function read(folder, texts) {
  const files = Object.fromEntries(Object.entries(texts).map(([name, text]) => [`${folder}/${name}`, text]));
  const trace = new FolderTrace(loadFolderSpec(specFilesOf(files), findSpecFolders(Object.keys(files))[0]));
  const { refusals, gaps } = runFolderGate(trace);
  return { trace, counts: countsOf(trace.spec), gaps: [...refusals, ...gaps].map(({ id }) => id) };
}

const kiro = (requirements, tasks) =>
  read(".kiro/specs/a", { "requirements.md": requirements, "tasks.md": tasks });
const specKit = (spec, tasks) => read("specs/001-a", { "spec.md": spec, "tasks.md": tasks });
const openSpec = (delta, tasks = "- [ ] 1.1 a\n") =>
  read("openspec/changes/a", { "specs/b/spec.md": delta, "tasks.md": tasks });
const namesOf = (items) => items.map(({ name }) => name).join(" ");

const TWO = "### Requirement 1\n1. a\n2. b\n3. c\n### Requirement 2\n1. d\n2. e\n";

Deno.test("a Kiro task cites the ids after a label, and no mention or other label", () => {
  const expected = {
    "_Requirements: 1.1, 2.2_": "1.1 2.2",
    "**Validates: Requirements 1.2**": "1.2",
    "**Requirements**: R1.1, R2.1": "1.1 2.1",
    "_Requirements: 1.1–1.3_": "1.1 1.2 1.3",
    "_Requirements: 1.2-3_": "1.2 1.3",
    "_Requirements: 1.3-2.1_": "1.3 2.1",
    "_Requirements: 2_": "2.1 2.2",
    "_Requirements: 1.1 (the first 2 cases), 1.2_": "1.1 1.2",
    "_Requirements: 1.1,\n    1.2_": "1.1 1.2",
    "_Requirements: 1.1_ _Design: 2.1_": "1.1",
    "_要件：１.１、2.1_": "1.1 2.1",
    "_요구사항: 1.1~1.2_": "1.1 1.2",
    "**属性 3：名称** - 验证需求 2.2": "2.2",
    "**Validates: Requirements 要件2**": "2.1 2.2",
    "_Requisitos: 1.1 y 1.2_": "1.1 1.2",
    "Atende: R2.1, R2.2.": "2.1 2.2",
    "Requirements:\n    - 1.1\n    - 2.2 (the list)": "1.1 2.2",
    "_Requirements: 1 (except 1.2)_": "1.1 1.3",
    "_Requirements: 1.1 (not 1.2)_": "1.1",
    "_Requirements: 1.1, ~~1.2~~_": "1.1",
    "~~_Requirements: 1.1_~~": "",
    "Deferred requirements: 1.1": "",
    "Requirements not covered: 1.1": "",
    "Versions:\n    - 1.1": "",
    "_Requirements: REQ-1.1, REQ-2_": "1.1 2.1 2.2",
    "_Requirements: 1.1, AC-2_": "1.1",
    "_Requirements: All_": "",
    "_Requirements: 100% of them_": "",
    "_Design: 1.1_": "",
    "_Depends: 1.1_": "",
    "Do it as requirement 1.1 asks": "",
    "Allow 5 req/s, as in version 1.1": "",
    "<!-- _Requirements: 1.1_ -->": "",
  };
  const cited = Object.keys(expected).map((line) => {
    const { trace } = kiro(TWO, `- [ ] 1. Task\n  - ${line}\n`);
    assert.deepEqual(trace.spec.citations.filter(({ items }) => items.length === 0), [], line);
    return [line, namesOf(trace.spec.criteria.filter(({ id }) => trace.citing(id).length > 0))];
  });
  assert.deepEqual(Object.fromEntries(cited), expected);
});

Deno.test("a range past the last criterion cites nothing there, and a summary at the end is no task", () => {
  const tasks = "- [ ] 1. a\n  - _Requirements: 1.1-1.4, 3_\n## Coverage\n- Requirement 2: task 1\n";
  assert.deepEqual(kiro(TWO, tasks).gaps, ["criterion-2.1", "criterion-2.2", "unknown:1.4", "unknown:3"]);
});

Deno.test("Kiro's criteria are found by their structure, in any language", () => {
  const expected = {
    "## Introduction\n1. no\n### 要件1: 名前\n#### 受け入れ基準\n1. a\n2. b\n": "1.1 1.2",
    "### 需求一：名称\n1、甲\n2、乙\n": "1.1 1.2",
    "## Johdanto\n1. no\n### Vaatimus 1\n#### Ehdot\n1. a\n### Vaatimus 2\n#### Ehdot\n1. b\n": "1.1 2.1",
    "### Requirement 1\nSteps:\n1. no\n#### Acceptance Criteria\n1. a\n   1. part\n   - more\n2. b\n":
      "1.1 1.2",
    "### Requirement 1\n1. a\n1. b\n": "1.1 1.2",
    "### Requirement 1\n1. a\n#### Errors\n2. b\n": "1.1 1.2",
    "### Requirement 2\n- **2.1** a\n- **2.2** b\n": "2.1 2.2",
    "### Requirement 2\n#### 2.1 First\nText\n#### 2.2 Second\n": "2.1 2.2",
    "### R1: a\n**Acceptance Criteria:**\n- a\n- b\n### NFR-1: b\n1. c\n": "1.1 1.2 NFR-1.1",
    "### Current Behavior\n1.1 WHEN a\n### Expected Behavior\n2.1 WHEN b\n\n2.2 WHEN c\n": "1.1 2.1 2.2",
    "### Requirement 1\n1. a\n```\n2. no\n```\n<!--\n### Requirement 2\n1. no\n-->\n": "1.1",
  };
  const found = Object.keys(expected).map((text) => [text, namesOf(kiro(text, "").trace.spec.criteria)]);
  assert.deepEqual(Object.fromEntries(found), expected);
  assert.deepEqual(kiro("### Vaatimus 1\n1. a\n", "- [ ] 1. a\n  - _Vaatimukset: 1.1_\n").gaps, []);
});

Deno.test("a task is a box with an id, or any box if none has one", () => {
  const idsIn = (text) =>
    kiro(TWO, text).trace.spec.tasks.filter(({ isCounted }) => isCounted).map(({ id }) => id.slice(5));
  assert.deepEqual(
    idsIn(
      "- [x] 1. a\n- [-] 1.1 b\n  - [ ]* 1.2 c\n    - [ ] step\n- [ ]\\* 2 d\n- [X] **T012a** e\n- [P] no\n- [ ] FR-001 is met\n",
    ),
    ["1", "1.1", "1.2", "2", "T012a"],
  );
  assert.deepEqual(idsIn("## 1. Part\n- [ ] Add S3\n  - [x] UTF-8 only\n- [ ] 3 tests pass\n"), [
    "1",
    "2",
    "3",
  ]);
  assert.deepEqual(idsIn("### 1. First\n- step\n### Task 2: Second\n"), ["1", "2"]);
  assert.deepEqual(idsIn("- [ ] 1. a\n- [ ] 1. b\n"), ["1", "1@2"]);
});

const STORIES =
  [1, 2, 3].map((n) => `### User Story ${n} - A (Priority: P1)\n1. **Given** a, **Then** b\n`).join("") +
  "## Requirements\n- **FR-001**: a\n- **FR-002a**: b\n- **NFR-001**: c\n- **SC-001**: d\n| FR-001 | US1 |\n";

Deno.test("spec-kit's tags and requirement ids are read in each form", () => {
  const gapsOf = (text) => specKit(STORIES, `Tag a task as [US9].\n\n- [ ] T001 ${text}\n`).gaps;
  assert.deepEqual(specKit(STORIES, "").counts, { requirements: 3, stories: 3, criteria: 3, tasks: 0 });
  for (
    const tags of [
      "[US1/2/3]",
      "[US1, US2] [US3]",
      "[P] [US1-US3]",
      "[US1+US2+US3] FR-002, NFR-1, spec 002's FR-031",
    ]
  ) {
    assert.deepEqual(gapsOf(tags), [], tags);
  }
  assert.deepEqual(gapsOf("[US1] [US4] as US2 does,\n  FR-001–FR-003"), [
    "story-US2",
    "story-US3",
    "unknown:US4",
    "unknown:FR-003",
  ]);
});

Deno.test("two numbers in a requirement's id are a range, unless the spec writes its ids so", () => {
  const task = "- [ ] T001 FR-011-013\n";
  assert.deepEqual(specKit("- **FR-011**: a\n", `${task}- [ ] T002 FR-013\n`).gaps, ["unknown:FR-013"]);
  assert.deepEqual(specKit("- **FR-011-013**: a\n", `${task}  - FR-011-013..014, FR-088\n`).gaps, [
    "unknown:FR-011-014",
  ]);
});

Deno.test("a story is known by its word or its priority, and with none everything goes to the judge", () => {
  for (
    const title of [
      "用户故事 1 - 名称（优先级：P1）",
      "Historia de Usuario 1",
      "사용자 스토리 1",
      "Tarina 1 (P1)",
      "US-01: a",
    ]
  ) {
    const { trace } = specKit(
      `### ${title}\n- **Given** a\n- **When** b\n- **Then** c\n\n**Next**\n- Given d\n`,
      "",
    );
    assert.equal(namesOf(trace.items), "US1 US1.1 US1.2", title);
  }
  const { trace, gaps } = specKit(
    "### Primary User Story\n### Scenarios\n1. **Given** a, **When** b, **Then** c\n",
    "- [ ] T001 [US1] a\n",
  );
  assert.deepEqual({ gaps, unjudged: namesOf(trace.unjudged()) }, { gaps: [], unjudged: "1" });
});

Deno.test("an OpenSpec requirement needs a scenario unless it is removed, in any language", () => {
  const delta =
    "## ADDED Requirements\n### Requirement: A\n#### Scenario: One\n## MODIFIED Requirements\n### Requirement: B\n" +
    "- **Scenario: no heading**\n## REMOVED Requirements\n### Requirement: C\n## RENAMED Requirements\n- FROM: `### Requirement: D`\n";
  const { counts, gaps } = openSpec(delta);
  assert.deepEqual({ counts, gaps }, {
    counts: { requirements: 3, stories: 0, criteria: 1, tasks: 1 },
    gaps: ["requirement-B"],
  });
  assert.deepEqual(
    openSpec("## 新增需求\n### 需求：甲\n#### 场景：乙\n### 需求：丙\n## 移除需求\n### 需求：丁\n").gaps,
    ["requirement-丙"],
  );
  assert.equal(
    namesOf(openSpec("## ADDED Requirements\n### Vaatimus: A\n#### Skenaario: B\n").trace.items),
    "A B",
  );
});

Deno.test("what could hide a gap is not checked, and a spec that yields nothing is refused", () => {
  const task = "- [ ] 1. a\n  - _Requirements: 1, 2_\n";
  for (
    const [{ trace, gaps }, cause] of [
      [kiro(`${TWO}### Requirement 2\n1. f\n`, task), /requirement 2 is also on line 5/],
      [kiro(`${TWO}\n\`\`\`\n### Requirement 3\n`, task), /fence is never closed/],
      [kiro("Prose.\n", task), /yields no requirement/],
      [kiro(TWO, "Prose.\n"), /yields no task/],
      [
        openSpec("## REMOVED Requirements\n### Requirement: A\n## Notes\n### Requirement: B\n"),
        /under no ADDED/,
      ],
    ]
  ) {
    assert.deepEqual(gaps, []);
    assert.match(uncheckedParts(trace).join(), cause);
  }
  assert.deepEqual(kiro("Prose.\n", "Prose.\n").gaps, ["spec-unreadable"]);
  assert.throws(
    () => kiro(`### Requirement 1\n${"1. a\n".repeat(2000)}`, task.repeat(600)),
    /more than 1,000,000 links/,
  );
});

Deno.test("the files that these tools keep beside specs are neither specs nor strays", () => {
  const paths = [
    ".kiro/steering/requirements.md",
    ".kiro/settings/templates/specs/tasks.md",
    ".claude/commands/openspec/proposal.md",
    ".specify/templates/spec-template.md",
    "openspec/specs/auth/spec.md",
    "openspec/schemas/own/templates/tasks.md",
    "docs/tasks.md",
  ];
  assert.deepEqual({ specs: findSpecFolders(paths), strays: strayFiles(paths, new Set()) }, {
    specs: [],
    strays: [],
  });
});

Deno.test("the gaps are the criteria left out, however the files are saved and the boxes ticked", () => {
  const criteria = fc.array(fc.array(fc.boolean(), { minLength: 1, maxLength: 12 }), {
    minLength: 1,
    maxLength: 12,
  });
  const box = fc.constantFrom("[x]", "[X]", "[-]", "[ ]*", "[x]\\*", "[~]");
  fc.assert(
    fc.property(criteria, box, fc.constantFrom("\n", "\r\n"), (groups, ticked, newline) => {
      const items = groups.flatMap((group, a) =>
        group.map((isCited, b) => ({ name: `${a + 1}.${b + 1}`, isCited }))
      );
      const requirements = groups.map((group, a) =>
        `### Requirement ${a + 1}\n${group.map((_, b) => `${b + 1}. text\n`).join("")}`
      );
      const tasks = items.map(({ name, isCited }, at) =>
        `- [ ] ${at + 1}. a\n  - _${isCited ? "Requirements" : "Design"}: ${name}_\n`
      ).join("");
      const worked = tasks.replaceAll("[ ]", ticked).replaceAll("a\n", "a\n\n");
      const saved = (text) => `\uFEFF${text.replaceAll("\n", newline)}`;
      assert.equal(withoutProgress(worked), withoutProgress(tasks));
      assert.deepEqual(
        kiro(saved(requirements.join("")), saved(worked)).gaps,
        items.filter(({ isCited }) => !isCited).map(({ name }) => `criterion-${name}`),
      );
    }),
    { seed: 20, numRuns: 40 },
  );
});

/** Each key of `expected` is a text, and its value the lines of it that are named as not read. */
function assertUnread(expected, readOf) {
  const linesOf = (text) => readOf(text).trace.spec.unread.map((cause) => Number(/:(\d+):/.exec(cause)[1]));
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((text) => [text, linesOf(text)])), expected);
}

const EARS = "WHEN a THEN the site SHALL b";
const GIVEN = "**Given** a, **When** b, **Then** c";
/** Each has three lines. */
const ONE_REQUIREMENT = `### Requirement 1\n#### Acceptance Criteria\n1. ${EARS}\n`;
const ONE_STORY = `### User Story 1 - A (Priority: P1)\n\n1. ${GIVEN}\n`;
const ONE_DELTA = "## ADDED Requirements\n### Requirement: A\n#### Scenario: One\n";

Deno.test("a fence or comment that is left open is named if it hides a part, in every layout", () => {
  const expected = {
    "```\n### More\n": [4],
    "~~~\n2. More\n": [4],
    "```\ncode\n### More\n```ts\ncode\n```\n": [4],
    "```\ncode\n### More\n```\ncode\n```\n": [4],
    "<!-- todo\n\n### More\n": [4],
    "<!-- todo\n- More\n<!-- a note -->\n": [4],
    "```\ncode\n": [],
    "```\n### An example\n```\n": [],
    "````\n### An example\n```ts\ncode\n```\n````\n": [],
    "<!-- todo\n": [],
    "<!--\n### Dropped\n-->\n<!-- a note -->\n": [],
    "Write `<!--` or <!-- here\n### More\n": [],
  };
  assertUnread(expected, (text) => kiro(ONE_REQUIREMENT + text, ""));
  assertUnread(expected, (text) => kiro(ONE_REQUIREMENT, `- [ ] 1. a\n\n\n${text}`));
  assertUnread(expected, (text) => specKit(ONE_STORY + text, ""));
  assertUnread(expected, (text) => openSpec(ONE_DELTA + text));
});

Deno.test("a bold number or heading is read, unless it only refers to another", () => {
  const expected = {
    [`**2.** ${EARS}\n**3**. ${EARS}\n`]: "1 1.1 1.2 1.3",
    [`\n**Requirement 2: Log out**\n${EARS}\n`]: "1 2 1.1",
    [`\n**Requirement 2:** Log out\n1. ${EARS}\n`]: "1 2 1.1 2.1",
    "## Summary\n**Requirement 1: Log in**\n": "1 1.1",
    "\n**Requirement 7** of the old spec is dropped.\n": "1 1.1",
  };
  const found = Object.keys(expected).map((
    text,
  ) => [text, namesOf(kiro(ONE_REQUIREMENT + text, "").trace.items)]);
  assert.deepEqual(Object.fromEntries(found), expected);
  const stories = `${ONE_STORY}\n**User Story 2 - B (Priority: P2)**\n\n1. ${GIVEN}\n`;
  const { gaps, trace } = specKit(stories, "- [ ] T001 [US1] a\n");
  assert.deepEqual([gaps, namesOf(trace.spec.criteria), trace.spec.unread], [
    ["story-US2"],
    "US1.1 US2.1",
    [],
  ]);
});

Deno.test("what looks like a Kiro promise and was not read is named", () => {
  assertUnread({
    [`- ${EARS}\n`]: [4],
    [`${EARS}\n`]: [4],
    [`\n(2) ${EARS}\n`]: [5],
    [`\n**2. ${EARS}**\n`]: [5],
    "#### Errors\n- If a, the site shall b\n": [5],
    [`### Requirement: Log out\n- ${EARS}\n`]: [4, 5],
    "### Requirment 2\n": [4],
    "# Requirement 2\n": [4],
    "\n###Requirement 2\n": [5],
    "\n**Requirement: Log out**\n": [5],
    "## Speed\n1. THE site SHALL be fast\n": [5],
    [`   - ${EARS}\n   ${EARS}\n`]: [],
    [`2. ${EARS}, and\nthe log SHALL say so\n`]: [],
    [`### Requirement 2\n**Requirement: Log out**\n\nTHE site SHALL log out.\n1. ${EARS}\n`]: [],
    [`### Requirement 2\n${EARS}\n`]: [],
    "## Requirements: a summary\n### Requirement Traceability\nThe word SHALL marks a duty.\n": [],
  }, (text) => kiro(ONE_REQUIREMENT + text, ""));
});

Deno.test("what looks like a spec-kit promise and was not read is named", () => {
  assertUnread({
    [`- ${GIVEN}\n`]: [4],
    "### User Story - Import\n": [4],
    "### User Stroy 2 - Import\n": [4],
    "### Import (Priority: P2)\n": [4],
    "## Requirements\n- **FR-001**: It MUST a\n- It MUST b\n- **FR 003**: It MUST c\n- **FR-001**: It MUST d\n":
      [6, 7, 8],
    "## Requirements\n- **FR-001**: It MUST a\n  - It MUST also b\n### Limits\n- It MUST be fast\n": [],
    [`### Edge Cases\n- ${GIVEN}\n### User Story Dependencies\n### Store: items\n`]: [],
  }, (text) => specKit(ONE_STORY + text, ""));
});

Deno.test("what looks like an OpenSpec requirement or scenario and was not read is named", () => {
  assertUnread({
    "### Requirment: B\n": [4],
    "### Requirement B\n#### Scenario: Two\n": [4],
    "### B\nIt SHALL b\n": [4],
    "\n**Requirement: B**\n": [5],
    "### Scenario: Two\n": [4],
    "### Notes\nNone.\n### Requirements for later\n": [],
    "## REMOVED Requirements\n### Requirement B\n": [],
  }, (text) => openSpec(ONE_DELTA + text));
  // As in OpenSpec's own validator.
  assert.deepEqual(openSpec(`${ONE_DELTA}### Requirement: B\n#### Notes\n`).gaps, []);
});

Deno.test("a citation outside every task covers only if its section has a task", () => {
  const gapsOf = (text) => kiro("### Requirement 1\n1. a\n", `## First\n- [ ] 1. a\n${text}`).gaps;
  const later = "## Later\n_Requirements: 1.1_\n";
  for (const after of ["", "## Last\n- [ ] 2. b\n", "## Task 2: b\n"]) {
    assert.deepEqual(gapsOf(later + after), ["criterion-1.1"], after);
  }
  for (const after of ["- [ ] 2. b\n", "### Part\n- [ ] 2. b\n"]) {
    assert.deepEqual(gapsOf(later + after), [], after);
  }
});

const ONE = "### Requirement 1\n1. a\n2. b\n";
const FIRST = "- [x] 1. Sow\n  - _Requirements: 1.1_\n";

Deno.test("a task that is struck out delivers nothing, unless the stroke marks it as done", () => {
  const gapsWith = (title) => kiro(ONE, `${FIRST}- [x] ${title}\n  - _Requirements: 1.2_\n`).gaps;
  for (const title of ["2. ~~Water~~", "~~2. Water~~ **REMOVED**", "2. ~~Water~~ Replaced by rain"]) {
    assert.deepEqual(gapsWith(title), ["criterion-1.2"], title);
  }
  for (const title of ["2. ~~Water~~ Sprinkle", "~~2. Water~~ ✅", "2. Water ~~daily~~"]) {
    assert.deepEqual(gapsWith(title), [], title);
  }
  assert.deepEqual(
    kiro(ONE, "- [x] ~~1. Sow _Requirements: 1.1_~~\n- [x] ~~2. Water _Requirements: 1.2_~~\n").gaps,
    [],
  );
  const story = "### User Story 1 - Sow\n1. **Given** a, **When** b, **Then** c\n";
  assert.deepEqual(specKit(story, "- [ ] T001 Dig\n- [ ] ~~T002 [US1] Sow~~ dropped\n").gaps, ["story-US1"]);
  assert.deepEqual(specKit(story, "- [ ] T001 Dig\n\n**Checkpoint**: [US1] comes later\n").gaps, [
    "story-US1",
  ]);
});

Deno.test("a promise that is struck out with its task is no gap", () => {
  const tasks = `${FIRST}- [ ] ~~2. Water~~\n  - ~~_Requirements: 1.2, 1.9_~~\n`;
  assert.deepEqual(kiro(ONE.replace("2. b", "2. ~~b~~"), tasks).gaps, []);
});

Deno.test("what follows a rule, or a label that denies it, is no part of the task above", () => {
  for (const between of ["---", "**Not implemented:**"]) {
    assert.deepEqual(kiro(ONE, `${FIRST}\n${between}\n\n- Requirements: 1.2\n`).gaps, ["criterion-1.2"]);
  }
});

Deno.test("a requirement with the number of a criterion is not checked", () => {
  const { trace } = kiro(`${ONE}### Requirement 1.1\n1. c\n`, "- [ ] 1. Sow\n  - _Requirements: 1.1, 1.2_\n");
  assert.match(uncheckedParts(trace).join(), /requirement 1\.1 is also on line 2/);
});

Deno.test("criteria with ids of their own come before other bullets, also in a table", () => {
  const criteriaOf = (body) => namesOf(kiro(`### Requirement 1\n${body}`, FIRST).trace.spec.criteria);
  assert.equal(criteriaOf("- R1.1 — a\n- R1.2 — b\n\n**Aceitação**\n\n- Os testes passam\n"), "1.1 1.2");
  assert.equal(criteriaOf("| ID | Text |\n|---|---|\n| REQ-1.1 | a |\n| **1.2** | b |\n"), "1.1 1.2");
  assert.equal(criteriaOf("- Tokens are checked\n- S3 links expire\n"), "");
});

Deno.test("a criterion's own id can be cited, and one under no requirement is not checked", () => {
  const spec = "### Requirement 1\n- AC-1: a\n- AC-2: b\n### Later\n- AC-3: c\n";
  const { trace, gaps } = kiro(spec, "- [ ] 1. Sow\n  - _Requirements: AC-1_\n");
  assert.deepEqual(gaps, ["criterion-1.2"]);
  assert.match(uncheckedParts(trace).join(), /requirements\.md:5/);
});

Deno.test("an OpenSpec heading with the label of the others is a requirement without its scenario too", () => {
  assert.deepEqual(openSpec("### REQ-1: Sow\n#### Scenario: Peas\n### REQ-2: Reap\n").gaps, [
    "requirement-Reap",
  ]);
});
