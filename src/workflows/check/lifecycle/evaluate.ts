// From a packet's subject and an answer to a decision. Pure.
import type { AnswerRules } from "../../../judgment/answer.ts";
import type { Packet } from "../../../judgment/packet.ts";
import type { SchemaProblem } from "../../../text/schema_problems.ts";
import { quoted } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import { type GatedAnswer, gatedAnswerSchema, onceParsed, scoresOf } from "../answer.ts";
import { convergenceOf, needsJustification, rateTestFirst } from "../decide/convergence.ts";
import { type Gated, runGates } from "../decide/gates.ts";
import { decide, type Decision } from "../decide/verdict.ts";
import { EXPERIENCES, LIBRARY_PREFIX, REFERENCES } from "../library/library.ts";
import type { CheckReport, Convergence } from "../report.ts";
import type { Tests } from "./inputs.ts";
import type { TaskSubject } from "./packet.ts";
import { NO_WORK_NOTE } from "./shown_work.ts";

export interface Evaluation {
  decision: Decision;
  gated: Gated;
  convergence: Convergence | undefined;
  testFirst: CheckReport["testFirst"];
}

export function evaluate(subject: TaskSubject, answer: GatedAnswer): Evaluation {
  const gated = runGates(scoresOf(answer.scores), subject.weights, subject.thresholds);
  const convergence = convergenceFrom(subject, answer);
  const testFirst = testFirstFrom(subject, answer);
  const decision = decide({
    checkpoint: subject.checkpoint,
    // A task with any of these three gets no packet, and neither does one whose tests fail.
    unmetDependencies: [],
    scanHits: 0,
    uncovered: [],
    // Version 0.1 wrote packets for an empty diff.
    emptyDiff: subject.notes.includes(NO_WORK_NOTE) ? { untracked: [] } : undefined,
    failures: subject.failures,
    judged: {
      request: answer.request,
      methodFits: answer.method_fits,
      unsure: answer.unsure,
      gated,
      untested: subject.tests ? whyUntested(subject.tests, answer) : undefined,
      testFirst: testFirst?.rating,
      unprovenFixes: subject.findings.filter(({ id, unproven }) => unproven && !answer.withdrawn.includes(id))
        .map(({ id }) => id),
      convergence,
    },
  });
  return { decision, gated, convergence, testFirst };
}

/** Clear results of a test run win over the judge's. Results that came from an earlier answer do not. */
export function takesAnswersResults({ results }: Tests, { tests }: GatedAnswer): boolean {
  const isClear = results && !results.fromAnswer &&
    (results.failedLine !== null || results.unshown.length === 0);
  return tests.length > 0 && !isClear;
}

function whyUntested(tests: Tests, answer: GatedAnswer): string | undefined {
  const { criteria, criteriaFile, results, outdatedResults } = tests;
  const named = (isOpen: (id: string) => boolean): string =>
    listSome(criteria.filter(({ id }) => isOpen(id)).map(({ text }) => quoted(text, 60)));
  if (takesAnswersResults(tests, answer)) {
    const open = named((id) => answer.tests.find(({ criterion }) => criterion === id)?.result !== "pass");
    return open ? `Not passed in ${criteriaFile}: ${open}` : undefined;
  }
  if (!results && outdatedResults) {
    return `${outdatedResults} was written for an earlier stage or other criteria. Write it again for ${criteriaFile}`;
  }
  if (!results) return `There are no results from today for ${criteriaFile}`;
  if (results.failedLine !== null) {
    return `The result on line ${results.failedLine} of ${results.path} is not a pass`;
  }
  const unshown = named((id) => results.unshown.includes(id));
  return unshown ? `${results.path} shows no pass for ${unshown}` : undefined;
}

function convergenceFrom({ convergence }: TaskSubject, answer: GatedAnswer): Convergence | undefined {
  if (!convergence) return undefined;
  const requirements = convergence.requirements.map(({ anchored, ...item }) => {
    const { score, justification } = answer.requirements[item.id]!;
    return { ...item, previous: anchored, current: score, justification };
  });
  const current = convergenceOf(requirements.map(({ weight, current }) => ({ weight, score: current })));
  return { previous: convergence.previous, current, anchor: convergence.anchor, requirements };
}

function testFirstFrom({ cycles }: TaskSubject, answer: GatedAnswer): CheckReport["testFirst"] {
  if (!cycles) return undefined;
  // The judge may have found the very cycles that were counted, so the two are not added.
  const counted = {
    ...cycles,
    completed: Math.max(cycles.completed, new Set(answer.cycles.map(({ step }) => step)).size),
  };
  return { rating: rateTestFirst(counted), ...counted };
}

export function taskRules(packet: Packet<TaskSubject>): AnswerRules<GatedAnswer> {
  const schema = gatedAnswerSchema(packet.subject.convergence?.requirements.map(({ id }) => id) ?? []);
  return { schema, crossCheck: onceParsed(schema, (answer) => [...problemsWith(packet, answer)]) };
}

function* problemsWith(
  { subject, sources }: Packet<TaskSubject>,
  answer: GatedAnswer,
): Generator<SchemaProblem> {
  // Whether retries are left has no bearing on what the answer must hold.
  const needsFix = evaluate({ ...subject, failures: 0 }, answer).decision.verdict === "NEEDS_FIX";
  for (const [at, { regression_test: test }] of answer.findings.entries()) {
    if (needsFix && !test) {
      yield {
        path: ["findings", at, "regression_test"],
        message: "is missing, and the verdict would be NEEDS_FIX",
      };
    }
  }
  for (const { id, anchored } of subject.convergence?.requirements ?? []) {
    const { score, justification } = answer.requirements[id]!;
    if (needsJustification(score, anchored ?? undefined) && justification.trim() === "") {
      yield {
        path: ["requirements", id, "justification"],
        message: `must say why the score moves from ${anchored} to ${score}`,
      };
    }
  }
  const criteria = subject.tests?.criteria.map(({ id }) => id) ?? [];
  for (const [at, { criterion }] of answer.tests.entries()) {
    const path = ["tests", at, "criterion"];
    if (!criteria.includes(criterion)) {
      yield {
        path,
        message: `must be an id from subject.tests.criteria (${listSome(criteria, 5) || "there is none"})`,
      };
    } else if (answer.tests.findIndex((test) => test.criterion === criterion) < at) {
      yield { path, message: `repeats ${criterion}` };
    }
  }
  for (const [at, { step }] of answer.cycles.entries()) {
    if (subject.cycles && step > subject.cycles.steps) {
      yield { path: ["cycles", at, "step"], message: `is past the plan's ${subject.cycles.steps} steps` };
    }
  }
  for (const [at, id] of answer.withdrawn.entries()) {
    if (subject.findings.find((finding) => finding.id === id)?.state !== "reopened") {
      yield { path: ["withdrawn", at], message: "must be the id of a reopened finding" };
    }
  }
  for (const [at, path] of answer.misleading.entries()) {
    const isNote = [EXPERIENCES, REFERENCES].some((folder) => path.startsWith(`${LIBRARY_PREFIX}${folder}/`));
    if (!isNote || !sources.some((source) => source.path === path)) {
      yield { path: ["misleading", at], message: "must be the path of a library note among the sources" };
    }
  }
}
