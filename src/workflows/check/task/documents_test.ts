import assert from "node:assert/strict";
import * as fc from "fast-check";
import { UserError } from "../../../core/errors.ts";
import { readDocument, rowText } from "../../../text/document.ts";
import { readRule } from "../library/rules.ts";
import { readCriteria } from "./criteria.ts";
import { readCycles, unspentCycles } from "./cycles.ts";
import { readAnchor, readBaseline, readPlan } from "./documents.ts";
import { readAdaptation } from "./profile.ts";
import { readResults, unshownCriteria } from "./results.ts";

const doc = (text) => readDocument("f.md", new Uint8Array(), text);

Deno.test("a baseline's columns are found by their headers, in any order", async () => {
  const names = ["#", "Requirement", "Acceptance Criteria", "**Weight**", "Source"];
  await fc.assert(
    fc.property(
      fc.shuffledSubarray(names, { minLength: 5 }),
      fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1 }),
      (order, weights) => {
        const rows = weights.map((weight, at) =>
          order.map((name) =>
            ({ "#": `R${at + 1}`, Requirement: "a | b", "**Weight**": `${weight} (x)` })[name] ?? "2"
          )
        );
        const text = [order, order.map(() => "---"), ...rows].map(rowText).join("\n");
        assert.deepEqual(
          readBaseline(doc(text)),
          weights.map((weight, at) => ({ id: `R${at + 1}`, text: "a | b", weight })),
        );
      },
    ),
    { seed: 1 },
  );
  const table = (rows) => doc(`| # | Requirement | Weight |\n|-|-|-|\n${rows}`);
  assert.throws(() => readBaseline(table("")), /no requirement rows/);
  assert.throws(
    () => readBaseline(table("| R1 | a | 3 |\n| R1 | b | 1 |")),
    /f.md:4: R1 is on line 3 already/,
  );
  assert.throws(() => readBaseline(table("| R1 | a | 2.5 |")), /the weight of R1 is "2.5"/);
});

Deno.test("a plan covers whole ids, outside code and remarks", () => {
  const plan =
    "### Step 1: a\n**Covers:** R10, r2 (not R3)\n\n### Step 2: b\n1. x\n2. y\n3. z\n- **Covers**: R4 and R5. R6 is later\n```\nCovers: R7\n```\nR8, Covers: PR9";
  assert.deepEqual(readPlan(doc(plan)), {
    steps: ["Step 1: a", "Step 2: b"],
    covered: ["R10", "R2", "R4", "R5"],
  });
  const covered = (text) => readPlan(doc(text)).covered.join();
  assert.equal(
    covered("a <!-- Covers: R1 -->\n<!-- b\n Covers: R2 -->\nCovers: R3,\n  R4\n\nCovers:\n- R5\n\nR6"),
    "R1,R3,R4,R5",
  );
  assert.equal(covered("| Step | Covers |\n|-|-|\n| R9 | R1, R2 |"), "R1,R2");
  assert.deepEqual(readPlan(doc("1. a\n   1. inner\n2. b")).steps, ["a", "b"]);
});

Deno.test("a step that is struck through or commented out covers nothing", () => {
  for (
    const step of [
      "<!-- 2. Dropped. Covers: R2 -->",
      "2. Later <!-- dropped, Covers: R2 -->",
      "2. Later <!-- Covers: R2\n-->",
      "2. ~~Dropped. Covers: R2~~",
      "2. ~~Dropped.\n   Covers: R2~~",
      "2. ~~Dropped.~~\n   Covers: R2",
      "2. <del>Dropped. Covers: R2</del>",
      "2. Both. Covers: R1, ~~R2~~",
    ]
  ) {
    const plan = `1. Use ~~a list~~ a map.\n   Covers: R1\n${step}\n3. Log.\n   <!-- Covers: R3 -->`;
    assert.deepEqual(readPlan(doc(plan)).covered, ["R1", "R3"], step);
  }
});

Deno.test("a profile sets weights, thresholds and questions", () => {
  const profile =
    "## Audit Adaptation\n- **Security** ↑↑: keys, threshold: 0.6.\n- **Performance**: ↓ little (threshold: 0.9)\n## Other\n- **Correctness**: ↑";
  const { factors, thresholds, questions, warnings } = readAdaptation(doc(profile));
  assert.deepEqual([factors, thresholds, questions.length, warnings.length], [
    { D2: 1.5625, D4: 0.75 },
    { D2: 0.6 },
    2,
    1,
  ]);
  assert.throws(
    () => readAdaptation(doc("## Audit Adaptation\n- **Security**: threshold: 60%")),
    /f.md:2: the threshold is "60%"/,
  );
});

Deno.test("results are read as people write them", () => {
  const outcome = (text) => {
    const criteria = ["Fails cleanly", "The error is logged"];
    const results = readResults(doc(text), criteria);
    return results.failedLine ? `line ${results.failedLine}` : unshownCriteria(criteria, results).join();
  };
  for (
    const [text, expected] of [
      ["| C | Result |\n|-|-|\n| fails cleanly | PASS |\n| error is logged | ✅ ok |", ""],
      [
        "| C | Expected | Actual |\n|-|-|-|\n| fails cleanly | PASS | PASS |\n| logged | PASS | timeout |",
        "line 4",
      ],
      ["| Fails cleanly | pass |\n| error logged | **Fail** |", "line 2"],
      ["- Fails cleanly: passed\n- Error is logged PASS (3 ms)\n\nSummary: 2 PASS, 0 FAIL\n- Failed: 0", ""],
      ["- [x] C2\n- C1 — OK", ""],
      ["1. PASS\n2. PASS", ""],
      ["1. C2: PASS", "0"],
      ["- Fails\n  cleanly: PASS\n- [x] The error\n  is logged", ""],
      ["- C1:\n  PASS\n- The error is logged: PASS\n  took 3 s", ""],
      ["- Fails\n  cleanly: FAIL", "line 2"],
      ["- Fails\n  cleanly: PASS\n  again: FAIL", "line 3"],
      ["- Fails cleanly: PASS\n- Logged: expected PASS, got timeout", "1"],
      ["- lint: PASS\n- build: PASS", "0,1"],
      ["- Fails cleanly: PASS\n- Fails cleanly: PASS", "1"],
      ["Nothing failed.\n\n**Result:** PASS", ""],
      ["- Fails cleanly: PASS\n- The warning is logged: PASS", "1"],
      ["- Never fails cleanly: PASS\n- The error is logged twice: PASS", "0,1"],
      ["1. lint: PASS\n2. build: PASS", "0,1"],
      ["| C1 | Fails cleanly | PASS |\n| C2 | The error | PASS |", "1"],
      ["| # | Result |\n|-|-|\n| 1 | PASS |\n| C2 | PASS |", ""],
      ["- Fails cleanly: PASS\n\nResult: PASS", "1"],
      ["## 1. Fails cleanly\nResult: PASS\n## The error is logged\nTo do", "1"],
      ["- Fails cleanly: pass rate is low\n<!-- The error is logged: PASS -->", "0,1"],
      ["✅ Fails cleanly\nPASS: the error is logged.", ""],
      ["Result: PASS\n3 passed, 1 failed", "line 2"],
      ...["Result: NOT PASS", "- a NOT PASSED", "- [ ] a", "- a: not run", "- a: SKIPPED", "- ❌ a", "FAIL a"]
        .map((text) => [text, "line 1"]),
    ]
  ) assert.equal(outcome(text), expected, text);
  assert.deepEqual(readCriteria(doc("# T\n- [ ] a\n  - detail\n1. b\n")), ["a", "b"]);
  assert.deepEqual(
    readCycles(
      doc(
        "Red (2) → Green (2) → Refactor (no)\n**Red (1 failing)** -> Green (1)\nRed (0) → Green (3)\nRed (1) → Green (0)",
      ),
    ).map(({ red, green }) => `${red} ${green}`),
    ["2 2", "1 1", "0 3", "1 0"],
  );
  const cycle = "Red (1) → Green (1)";
  assert.deepEqual(readCycles(doc(`<!-- ${cycle} -->\n\n~~${cycle}~~\n\n- [ ] ${cycle}`)), []);
  const spent = readCycles(doc(cycle)).map(({ digest }) => digest);
  assert.equal(unspentCycles([doc(`${cycle}\n${cycle}`)], spent).length, 1);
});

Deno.test("a result names its criterion by all its words, its own title or its id", () => {
  const criteria = readCriteria(doc(
    "  - 3 retries are made\n  - Latency < 5 ms\n  - **Auth**: no token is logged\n  - API: gets 429\n  - API: gets 200\n" +
      "\n| Id | What | How |\n|-|-|-|\n| AC-1 | Выход работает | by hand |",
  ));
  const shown = (text) => {
    const unshown = unshownCriteria(criteria, readResults(doc(text)));
    return criteria.flatMap((_, at) => unshown.includes(at) ? [] : [at]).join();
  };
  for (
    const [text, expected] of [
      ["- 3 retries are made: PASS", "0"],
      ["- 5 retries are made: PASS\n- retries are made: PASS", ""],
      ['| C2 | "Latency &lt; 5 ms" | PASS |', "1"],
      ["- Latency > 5 ms: PASS\n- Latency < 50 ms: PASS", ""],
      ["- Auth: PASS", "2"],
      ["- Auth: login works: PASS\n- API: PASS", ""],
      ["- API: gets 200 — PASS", "4"],
      ["- AC-1: PASS", "5"],
      ["| AC-1 | Выход работает | by hand | PASS |", "5"],
    ]
  ) assert.equal(shown(text), expected, text);
});

Deno.test("the same criterion under two titles needs a result for each", () => {
  for (const title of [(name) => `## ${name}`, (name) => `**${name}**`, (name) => `## ${name}\n### Unit`]) {
    const [linux, windows] = [title("Linux"), title("Windows")];
    const criteria = readCriteria(
      doc(`# Criteria\n${linux}\n- It builds\n${windows}\n- It builds\n- It starts`),
    );
    assert.deepEqual(criteria, ["Linux: It builds", "Windows: It builds", "It starts"]);
    for (
      const [text, unshown] of [
        [`${linux}\n- It builds: PASS`, [1]],
        [`${linux}\n- It builds: PASS\n## macOS\n- It builds: PASS`, [1]],
        ["- It builds: PASS", [0, 1]],
        [`${linux}\n1. It builds: PASS\n${windows}\n| It builds | PASS |`, []],
        ["- Linux: It builds: PASS\n- C2: PASS", []],
      ]
    ) {
      const results = readResults(doc(`# Results\n- It starts: PASS\n${text}`), criteria);
      assert.deepEqual(unshownCriteria(criteria, results), unshown, text);
    }
  }
});

Deno.test("a summary does not stand against a test runner's failure or a criterion that is not done", () => {
  const failing = [
    "- Limit: not tested",
    "- [x] Limit: TODO",
    "- Limit: broken",
    "not ok 2 - Limit",
    "  ✕ Limit (3 ms)",
    '<testcase name="Limit"><failure/></testcase>',
    "--- FAIL: TestLimit (0.00s)",
  ];
  for (const line of failing) assert.equal(readResults(doc(`Result: PASS\n\n${line}`)).failedLine, 3, line);
  const output = "```\n1 failed, 3 passed in 0.1s\n```";
  assert.equal(readResults(doc(`Result: PASS\n${output}`)).failedLine, 3);
  for (
    const text of [
      `- Limit: PASS\n${output}`,
      "Result: PASS\n- Links: broken links are named",
      "Result: PASS\n0 failed",
    ]
  ) {
    assert.equal(readResults(doc(text)).failedLine, undefined, text);
  }
});

Deno.test("what is listed under a title such as Failed has not passed", () => {
  for (
    const [text, failedLine] of [
      ["## Failed\n- [x] Rate\n## Passed\n- [x] Auth", 2],
      ["## Skipped tests (1)\n### API\n| Rate | ✅ |", 3],
      ["Result: PASS\n\n**Not run:**\n- Rate", 4],
      ["## Passed\n- [x] Rate\n## Failed\n- None\n\nResult: PASS", undefined],
      ["Failures:\nThere were none.\n\n- Rate: PASS", undefined],
      ["## Failed logins\n- Rate: PASS\n## Errors\n- Auth: PASS", undefined],
    ]
  ) assert.equal(readResults(doc(text)).failedLine, failedLine, text);
  assert.deepEqual(readResults(doc("- ~~Rate: PASS~~\n- Auth <!-- again: PASS -->")).passes, []);
});

Deno.test("a criterion's own words are not its result", () => {
  const outcome = (criterion, line) => {
    const results = readResults(doc(line), [criterion]);
    return results.failedLine
      ? "failed"
      : unshownCriteria([criterion], results).length
      ? "unshown"
      : "passed";
  };
  for (
    const criterion of [
      "Password is locked after 5 failed attempts",
      "3 failed logins lock the account",
      "**Upload**: error message names the file",
      "Import - skip rows that exist",
      "ERROR lines go to the log",
    ]
  ) {
    for (
      const line of [
        `- ${criterion}: PASS`,
        `1. ${criterion} — ok`,
        `- [x] ${criterion}`,
        `${criterion} PASS`,
      ]
    ) {
      assert.equal(outcome(criterion, line), "passed", line);
    }
    for (
      const line of [
        `- ${criterion}: FAIL`,
        `- [ ] ${criterion}: PASS`,
        `- [x] ${criterion} ❌`,
        `- ${criterion}: skipped - OK`,
      ]
    ) {
      assert.equal(outcome(criterion, line), "failed", line);
    }
    assert.notEqual(outcome(criterion, `- ${criterion}`), "passed", criterion);
  }
  assert.equal(outcome("Upload", "- Upload: error at first: PASS"), "failed");
});

Deno.test("a rule's pattern is read however it is quoted", () => {
  for (
    const written of [
      String.raw`'\bx\s+y'`,
      String.raw`"\\bx\\s+y"`,
      String.raw`"\bx\s+y"`,
      String.raw`\bx\s+y`,
    ]
  ) {
    assert.equal(
      readRule("r.yaml", `---\nid: a\npattern: ${written}\nenabled: true\n`).pattern,
      String.raw`\bx\s+y`,
    );
  }
});

Deno.test("no text makes a reader crash", async () => {
  const piece = fc.constantFrom(
    "|",
    "#",
    "R1",
    "\n",
    "-",
    " ",
    "Covers:",
    "Weight",
    "Requirement",
    "## Audit Adaptation\n- Security",
    "threshold:",
    "3",
    "(",
    "Red (",
    "pattern: ",
    '"',
    "```",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
      for (
        const read of [
          readAdaptation,
          readAnchor,
          readBaseline,
          readCriteria,
          readCycles,
          readPlan,
          readResults,
          ({ text }) => readRule("r", text),
        ]
      ) {
        try {
          read(doc(pieces.join("")));
        } catch (error) {
          assert.ok(error instanceof UserError, error);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
