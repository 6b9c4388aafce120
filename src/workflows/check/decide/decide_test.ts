import assert from "node:assert/strict";
import examples from "../../../../testdata/gate-examples.jsonl" with { type: "text" };
import { readNumstat } from "../task/diff.ts";
import { adaptWeights, defaultAdaptation, mergeAdaptations } from "./adaptation.ts";
import { afterRound, budgetFor, sizeOf, whyStop } from "./budget.ts";
import { convergenceOf, needsJustification, previousConvergence, rateTestFirst } from "./convergence.ts";
import { DIMENSION_IDS, PLAN_WEIGHTS, runGates, STANDARD_WEIGHTS } from "./gates.ts";
import { actionFor, isUnsafePattern, scoreOnCorpus, scoreOnShare } from "./rule_score.ts";
import { decideDeep, gateSkill, tierOf } from "./skill_tier.ts";
import { meets, STATUSES } from "./statuses.ts";
import { CHECKPOINTS, decide, decideContext, transitionOf } from "./verdict.ts";

const six = (...scores) => Object.fromEntries(DIMENSION_IDS.map((id, at) => [id, scores[at] ?? scores[0]]));
const gated = (scores, weights = STANDARD_WEIGHTS) => runGates(scores, weights);
const SOUND = { request: null, methodFits: true, unsure: false, gated: gated(six(1)), unprovenFixes: [] };
const verdictOf = (checkpoint, facts = {}, judged = {}) =>
  decide({
    checkpoint,
    unmetDependencies: [],
    scanHits: 0,
    uncovered: [],
    failures: 0,
    ...facts,
    judged: { ...SOUND, ...judged },
  }).verdict;

const WORKED = {
  "budget": (input) => budgetFor(input, input.type),
  "budget from a diff": ({ diff_stat, type }) => {
    const rows = [...diff_stat.matchAll(/^ (\S+) \| (\d+)/gm)].map(([, path, lines]) =>
      `${lines}\t0\t${path}\0`
    );
    return budgetFor(sizeOf(readNumstat(rows.join(""))), type);
  },
  "early stop": ({ round, max_rounds, consecutive_pass, files, round1_all_pass }) => {
    const why = whyStop(
      { round, maxRounds: max_rounds, cleanRounds: consecutive_pass, files },
      round1_all_pass,
    );
    return { stop: why !== undefined, why: why ?? null };
  },
  "convergence": ({ status, weights, scores, previous }) => {
    const current = convergenceOf(weights.map((weight, at) => ({ weight, score: scores[at] })));
    const verdict = verdictOf("post-exec", {}, { convergence: { current, previous } });
    return { convergence: current, verdict, status: transitionOf("post-exec", verdict, status).status };
  },
  "post-plan threshold": ({ checkpoint, status, type, scores_d1_to_d6, uncovered }) => {
    const result = gated(
      six(...scores_d1_to_d6),
      adaptWeights(CHECKPOINTS[checkpoint].weights, defaultAdaptation(type)),
    );
    const verdict = verdictOf(checkpoint, { uncovered }, { gated: result });
    return { composite: result.composite, verdict, status: transitionOf(checkpoint, verdict, status).status };
  },
};

Deno.test("the worked examples come out as written", () => {
  const rows = examples.trim().split("\n").map((line) => JSON.parse(line)).filter(({ spec }) =>
    spec === "gated-review"
  );
  assert.deepEqual(rows.map(({ topic }) => topic), Object.keys(WORKED));
  for (const { topic, cases } of rows) {
    for (const { input, expected } of cases) {
      const actual = WORKED[topic](input);
      assert.deepEqual(actual, { ...actual, ...expected }, `${topic}: ${JSON.stringify(input)}`);
    }
  }
});

// Each row gives the verdict at post-plan, mid-exec and post-exec.
const VERDICT_TABLE = [
  ["a dependency is unmet", { unmetDependencies: ["x"] }, {}, "BLOCKED BLOCKED BLOCKED"],
  ["the scan hits", { scanHits: 1 }, {}, "REPLAN REPLAN REPLAN"],
  ["the judge requests BLOCKED", {}, { request: "BLOCKED" }, "BLOCKED BLOCKED ACCEPT"],
  ["the judge requests REPLAN", {}, { request: "REPLAN" }, "PASS REPLAN REPLAN"],
  ["the method is unsuited", {}, { methodFits: false }, "NEEDS_REVISION NEEDS_FIX NEEDS_FIX"],
  ["a requirement is uncovered", { uncovered: ["R2"] }, {}, "NEEDS_REVISION CONTINUE ACCEPT"],
  ["a gate fails", {}, { gated: gated(six(1, 1, 0.49)) }, "NEEDS_REVISION NEEDS_FIX NEEDS_FIX"],
  ["the composite is 0.59", {}, { gated: gated(six(0.59)) }, "NEEDS_REVISION NEEDS_FIX NEEDS_FIX"],
  ["the composite is 0.60", {}, { gated: gated(six(0.6)) }, "NEEDS_REVISION CONTINUE NEEDS_FIX"],
  ["the composite is 0.70", {}, { gated: gated(six(0.7)) }, "PASS CONTINUE NEEDS_FIX"],
  ["the composite is 0.75", {}, { gated: gated(six(0.75)) }, "PASS CONTINUE ACCEPT"],
  ["an advisory dimension is 0", {}, { gated: gated(six(1, 1, 1, 0)) }, "PASS CONTINUE ACCEPT"],
  ["the judge is unsure", {}, { unsure: true }, "NEEDS_REVISION NEEDS_FIX NEEDS_FIX"],
  ["criteria lack results", {}, { untested: "why" }, "PASS CONTINUE NEEDS_FIX"],
  ["test-first is Low", {}, { testFirst: "Low" }, "PASS CONTINUE NEEDS_FIX"],
  ["test-first is Partial", {}, { testFirst: "Partial" }, "PASS CONTINUE ACCEPT"],
  ["a fix is unproven", {}, { unprovenFixes: ["F1"] }, "PASS NEEDS_FIX NEEDS_FIX"],
  ["convergence ties", {}, { convergence: { current: 0.5, previous: 0.5 } }, "PASS CONTINUE ROLLBACK"],
  ["nothing is wrong", {}, {}, "PASS CONTINUE ACCEPT"],
  [
    "dependency before scan",
    { unmetDependencies: ["x"], scanHits: 1 },
    { request: "REPLAN" },
    "BLOCKED BLOCKED BLOCKED",
  ],
  ["scan before request", { scanHits: 1 }, { request: "BLOCKED" }, "REPLAN REPLAN REPLAN"],
  ["request before gates", {}, { request: "REPLAN", gated: gated(six(0)) }, "NEEDS_REVISION REPLAN REPLAN"],
  [
    "quality before convergence",
    {},
    { unsure: true, convergence: { current: 0, previous: 1 } },
    "NEEDS_REVISION NEEDS_FIX NEEDS_FIX",
  ],
  ["the third failure", { failures: 2 }, { unsure: true }, "NEEDS_REVISION BLOCKED NEEDS_FIX"],
  ["the fourth failure", { failures: 3 }, { unsure: true }, "BLOCKED BLOCKED BLOCKED"],
  ["a pass on the last retry", { failures: 3 }, {}, "PASS CONTINUE ACCEPT"],
];

Deno.test("each row of the verdict table, at each checkpoint", () => {
  for (const [name, facts, judged, expected] of VERDICT_TABLE) {
    assert.equal(
      Object.keys(CHECKPOINTS).map((checkpoint) => verdictOf(checkpoint, facts, judged)).join(" "),
      expected,
      name,
    );
  }
});

Deno.test("each row of the status table", () => {
  for (
    const [checkpoint, verdict, from, status, phase, message] of [
      ["post-plan", "PASS", "re-planning", "review", "", "post-plan PASS → review"],
      ["post-plan", "NEEDS_REVISION", "planning", "planning", "", "post-plan NEEDS_REVISION"],
      ["post-plan", "NEEDS_REVISION", "re-planning", "re-planning", "needs-plan", "post-plan NEEDS_REVISION"],
      ["mid-exec", "CONTINUE", "executing", "executing", "", "mid-exec CONTINUE"],
      ["mid-exec", "NEEDS_FIX", "executing", "executing", "", "mid-exec NEEDS_FIX"],
      ["post-exec", "NEEDS_FIX", "executing", "executing", "", "post-exec NEEDS_FIX"],
      ["post-exec", "ACCEPT", "executing", "executing", "", "post-exec ACCEPT"],
      ["post-exec", "ROLLBACK", "executing", "evolving", "", "post-exec ROLLBACK"],
      ["mid-exec", "REPLAN", "executing", "re-planning", "needs-plan", "replan → re-planning"],
      ["post-plan", "BLOCKED", "planning", "blocked", "", "blocked → blocked"],
    ]
  ) assert.deepEqual(transitionOf(checkpoint, verdict, from), { status, phase, message });
});

Deno.test("gates run as D2, D1, D3, and a failure skips all that follows", () => {
  const outcome = (...scores) => {
    const result = gated(six(...scores));
    return [
      result.rows.map(({ dimension, status }) => `${dimension} ${status[0]}`).join(" "),
      result.composite,
      decideContext(result).verdict,
    ];
  };
  assert.deepEqual(outcome(0.1), ["D2 f D1 s D3 s D4 s D5 s D6 s", null, "BLOCKED"]);
  assert.deepEqual(outcome(0.1, 0.5), ["D2 p D1 f D3 s D4 s D5 s D6 s", null, "NEEDS_REVISION"]);
  assert.deepEqual(outcome(0.5, 0.5, 0.1), ["D2 p D1 p D3 f D4 s D5 s D6 s", null, "NEEDS_REVISION"]);
  assert.deepEqual(outcome(0.5, 0.5, 0.5, 0, 0, 0), ["D2 p D1 p D3 p D4 a D5 a D6 a", 0.3, "PASS"]);
  assert.equal(runGates(six(0.55), STANDARD_WEIGHTS, { D2: 0.6 }).failed.dimension, "D2");
  assert.equal(gated(six(0.69999), PLAN_WEIGHTS).reaches(0.7), false);
});

Deno.test("a type adapts the weights, and a hybrid takes the strictest", () => {
  const weights = (...types) =>
    Object.values(adaptWeights(PLAN_WEIGHTS, mergeAdaptations(types.map(defaultAdaptation))));
  assert.deepEqual(weights("software"), [3, 2.5, 3.75, 1, 2, 3]);
  assert.deepEqual(weights("infrastructure"), [3, 3.125, 4.6875, 1, 2, 3]);
  assert.deepEqual(weights("data-pipeline", "infrastructure"), [3, 3.125, 4.6875, 1.25, 2, 3]);
  assert.deepEqual(weights("science:physics"), [3, 2, 3, 1, 2, 3]);
  assert.deepEqual([weights("constructor"), defaultAdaptation("constructor").warnings.length], [
    weights("software"),
    1,
  ]);
});

Deno.test("which statuses meet a dependency", () => {
  const meeting = (minimum) => STATUSES.filter((status) => meets(status, minimum)).join(" ");
  assert.equal(meeting("satisfied"), "satisfied");
  assert.equal(meeting("review"), "review executing evolving satisfied");
  assert.equal(meeting("draft"), "draft planning review executing evolving satisfied");
});

Deno.test("rounds go on for fixes and for a pass that needs confirming", () => {
  const play = (files, maxRounds, answers) => {
    let loop = { round: 1, maxRounds, cleanRounds: 0, files };
    for (const answer of answers) {
      const after = afterRound(loop, answer === "f", answer !== "x");
      if (after.stop) return `${loop.round} ${after.stop}`;
      loop = after.next;
    }
  };
  assert.deepEqual(
    [
      play(3, 5, "ccc"),
      play(4, 5, "ccc"),
      play(9, 5, "x"),
      play(1, 5, "fccc"),
      play(1, 3, "ffff"),
      play(9, 9, "cfcx"),
    ],
    [
      "1 small-change",
      "2 two-clean-rounds",
      "1 failed",
      "3 two-clean-rounds",
      "3 maximum",
      "4 two-clean-rounds",
    ],
  );
});

Deno.test("convergence: the previous figure, free moves, and a tie with a stored third", () => {
  const anchor = { convergence: 0.4 };
  assert.deepEqual(
    [[], [{ convergence: 0.6 }], [{ convergence: 0.6 }, {}]].map((history) =>
      previousConvergence(history, anchor)
    ),
    [0, 0.6, 0.4],
  );
  assert.deepEqual([
    needsJustification(0.75, 0.5),
    needsJustification(0, 0.5),
    needsJustification(1, undefined),
  ], [false, true, false]);
  assert.equal(convergenceOf([{ weight: 2, score: 1 }, { weight: 1, score: 0.5 }]), 0.8333);
});

Deno.test("the test-first rating", () => {
  const rate = (completed, more = {}) =>
    rateTestFirst({ steps: 10, completed, skippedRed: 0, hasBaseline: true, ...more });
  assert.deepEqual(
    [rate(4), rate(5), rate(7), rate(8), rate(10, { hasBaseline: false }), rate(10, { skippedRed: 1 })],
    ["Low", "Partial", "Partial", "Full", "Partial", "Partial"],
  );
});

Deno.test("a skill's scores and tiers", () => {
  const skill = (level, more = {}, levels = {}) =>
    gateSkill({
      levels: new Proxy({}, { get: (_, name) => ({ level: levels[name] ?? level }) }),
      security: [],
      validationError: false,
      brokenReferences: false,
      ...more,
    });
  const warnings = (count) => ({ security: Array(count).fill({ severity: "warning" }) });
  const scores = (result) => result.rows.map(({ score }) => score);
  assert.deepEqual(scores(skill(2, warnings(1), { completeness: 3, specificity: 1 })), [
    0.85,
    0.825,
    0.65,
    0.65,
    0.65,
    0.5333,
  ]);
  assert.deepEqual(scores(skill(2, { ...warnings(9), brokenReferences: true })).slice(0, 3), [
    0.55,
    0.65,
    0.5,
  ]);
  assert.deepEqual([
    scores(skill(3, { security: [{ severity: "error" }] }))[0],
    scores(skill(3, { validationError: true }))[1],
  ], [0.2, 0.3]);
  assert.deepEqual([skill(1), skill(2, warnings(2)), skill(2, warnings(1)), skill(3)].map(tierOf), [
    "T1",
    "T2",
    "T3",
    "T3",
  ]);
  const deep = (score) => decideDeep({ intent: score, security: score, completeness: score });
  assert.deepEqual([0.85, 0.84, 0.7, 0.69].map(deep).map(({ verdict, tier }) => `${verdict} ${tier}`), [
    "PROMOTE T4",
    "PASS T3",
    "PASS T3",
    "NEEDS_WORK T3",
  ]);
});

Deno.test("a rule's score and placement", () => {
  const f1 = (tp, positives, fp) =>
    scoreOnCorpus({ matched: tp, total: positives }, { matched: fp, total: 9 });
  assert.deepEqual([f1(2, 3, 0), f1(2, 2, 2), f1(0, 3, 0), f1(0, 0, 0), f1(0, 0, 1)], [
    0.8,
    0.67,
    0.5,
    0.75,
    0,
  ]);
  assert.deepEqual([9, 10, 30, 31, 50, 51].map((matched) => scoreOnShare({ matched, total: 100 })), [
    0.7,
    0.85,
    0.85,
    0.75,
    0.75,
    0.6,
  ]);
  assert.equal(scoreOnShare({ matched: 0, total: 0 }), 0.75);
  assert.deepEqual([undefined, 0.8, 0.79].map((score) => Object.values(actionFor(score)).join(" ")), [
    "review blocked D2_security_failed",
    "active activated precision_passed",
    "review review precision_below_threshold",
  ]);
  assert.deepEqual(
    ["a$(b)", "a`b`", "a; rm b", "a | sh", "a>/dev/b", "a|shell", "(a|b);c"].map(isUnsafePattern),
    [true, true, true, true, true, false, false],
  );
});
