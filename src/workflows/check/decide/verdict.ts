// The verdict of a task's checkpoint, and what follows from it.
import { listSome, plural } from "../../../text/strings.ts";
import { RECORD_CYCLES } from "./convergence.ts";
import { figure } from "./decimal.ts";
import { type Gated, type GateRow, type PerDimension, PLAN_WEIGHTS, STANDARD_WEIGHTS } from "./gates.ts";
import type { TaskState } from "./statuses.ts";

export type TaskCheckpoint = "post-plan" | "mid-exec" | "post-exec";

export const LIFECYCLE_VERDICTS = [
  "PASS",
  "NEEDS_REVISION",
  "CONTINUE",
  "NEEDS_FIX",
  "ACCEPT",
  "ROLLBACK",
  "REPLAN",
  "BLOCKED",
] as const;
export type LifecycleVerdict = typeof LIFECYCLE_VERDICTS[number];
export const VERDICTS = [...LIFECYCLE_VERDICTS, "PROMOTE", "NEEDS_WORK"] as const;
export type CheckVerdict = typeof VERDICTS[number];

export function passes(verdict: CheckVerdict): boolean {
  return ["PASS", "CONTINUE", "ACCEPT", "PROMOTE"].includes(verdict);
}

interface Scope {
  statuses: readonly TaskState[];
  threshold: number;
  retries: number;
  weights: PerDimension<number>;
  pass: LifecycleVerdict;
  fail: LifecycleVerdict;
}

const EXECUTING = { statuses: ["executing"], weights: STANDARD_WEIGHTS, fail: "NEEDS_FIX" } as const;

export const CHECKPOINTS: Record<TaskCheckpoint, Scope> = {
  "post-plan": {
    statuses: ["planning", "re-planning"],
    threshold: 0.7,
    retries: 3,
    weights: PLAN_WEIGHTS,
    pass: "PASS",
    fail: "NEEDS_REVISION",
  },
  "mid-exec": { ...EXECUTING, threshold: 0.6, retries: 2, pass: "CONTINUE" },
  "post-exec": { ...EXECUTING, threshold: 0.75, retries: 3, pass: "ACCEPT" },
};

export function isTaskCheckpoint(name: string | undefined): name is TaskCheckpoint {
  return name !== undefined && Object.hasOwn(CHECKPOINTS, name);
}

export interface VerdictFacts {
  checkpoint: TaskCheckpoint;
  /** A description of each. */
  unmetDependencies: readonly string[];
  scanHits: number;
  uncovered: readonly string[];
  /** The run of the project's tests on this work, if skillrev saw one. */
  testRun?: { command: string; exit: number };
  /** Set if no tracked file has changed in the stage. */
  emptyDiff?: { untracked: readonly string[] };
  /** How many verdicts in a row have failed at this checkpoint. */
  failures: number;
  /** Undefined until a judge has answered. */
  judged?: JudgedFacts;
}

export interface JudgedFacts {
  request: "REPLAN" | "BLOCKED" | null;
  methodFits: boolean;
  unsure: boolean;
  gated: Gated;
  /** Why the test criteria do not count as passed. */
  untested?: string;
  testFirst?: "Full" | "Partial" | "Low";
  /** Findings whose fix was made without the whole protocol. */
  unprovenFixes: readonly string[];
  convergence?: { current: number; previous: number };
}

export interface Decision {
  verdict: LifecycleVerdict;
  reason: string;
  /** The verdict that a lack of retries turned into BLOCKED. */
  wouldBe?: LifecycleVerdict;
}

interface Row {
  /** "fail" is the checkpoint's own failing verdict. */
  verdict: LifecycleVerdict | "fail";
  at?: readonly TaskCheckpoint[];
  /** The reason, if the row applies. */
  when(facts: VerdictFacts, judged: Partial<JudgedFacts>): string | false | undefined;
}

/** The first row that applies wins. */
const ROWS: readonly Row[] = [
  {
    verdict: "BLOCKED",
    when: ({ unmetDependencies: unmet }) =>
      unmet.length > 0 && `A dependency is not met: ${unmet.join("; ")}`,
  },
  {
    verdict: "REPLAN",
    when: ({ scanHits }) => scanHits > 0 && `The security scan of the plan has ${plural(scanHits, "hit")}`,
  },
  {
    verdict: "fail",
    at: ["mid-exec", "post-exec"],
    when: ({ testRun }) =>
      testRun && testRun.exit !== 0 &&
      `The tests fail: ${testRun.command} exited with status ${testRun.exit}`,
  },
  {
    verdict: "BLOCKED",
    at: ["post-plan", "mid-exec"],
    when: (_, { request }) => request === "BLOCKED" && "The judge asks for a person's decision",
  },
  {
    verdict: "REPLAN",
    at: ["mid-exec", "post-exec"],
    when: (_, { request }) => request === "REPLAN" && "The judge asks for a new plan",
  },
  {
    verdict: "fail",
    at: ["post-exec"],
    when: ({ emptyDiff }) => emptyDiff && noWork(emptyDiff.untracked),
  },
  {
    verdict: "fail",
    when: (_, { methodFits }) =>
      methodFits === false && "The way of verifying does not suit this type of task",
  },
  {
    verdict: "fail",
    at: ["post-plan"],
    when: ({ uncovered }) =>
      uncovered.length > 0 && `No step of the plan covers ${listSome(uncovered, Infinity)}`,
  },
  { verdict: "fail", when: (_, { gated }) => gated?.failed && gateFailure(gated.failed) },
  {
    verdict: "fail",
    when: ({ checkpoint }, { gated }) => {
      const { threshold } = CHECKPOINTS[checkpoint];
      return gated && !gated.reaches(threshold) && compositeAgainst(gated, threshold);
    },
  },
  { verdict: "fail", when: (_, { unsure }) => unsure && "The judge is unsure" },
  { verdict: "fail", at: ["post-exec"], when: (_, { untested }) => untested },
  {
    verdict: "fail",
    at: ["post-exec"],
    when: (_, { testFirst }) =>
      testFirst === "Low" && `Fewer than half of the steps went from red to green. ${RECORD_CYCLES}`,
  },
  {
    verdict: "fail",
    at: ["mid-exec", "post-exec"],
    when: (_, { unprovenFixes = [] }) =>
      unprovenFixes.length > 0 &&
      `The work was edited, but the fix protocol is not complete for ${listSome(unprovenFixes, 10)}`,
  },
  {
    verdict: "ROLLBACK",
    at: ["post-exec"],
    when: (_, { convergence }) =>
      convergence && convergence.current <= convergence.previous &&
      `Convergence is ${figure(convergence.current)}, which is no gain on ${figure(convergence.previous)}`,
  },
];

function noWork(untracked: readonly string[]): string {
  const advice = untracked.length > 0 ? `. Untracked files count after git add: ${listSome(untracked)}` : "";
  return `No tracked file has changed in this stage, so there is nothing to accept${advice}`;
}

/** Undefined if the verdict needs a judge. */
export function decide(facts: VerdictFacts & { judged: JudgedFacts }): Decision;
export function decide(facts: VerdictFacts): Decision | undefined;
export function decide(facts: VerdictFacts): Decision | undefined {
  const { checkpoint, judged, failures } = facts;
  const { pass, fail, threshold, retries } = CHECKPOINTS[checkpoint];
  for (const row of ROWS) {
    const reason = (row.at?.includes(checkpoint) ?? true) && row.when(facts, judged ?? {});
    if (!reason) continue;
    const verdict = row.verdict === "fail" ? fail : row.verdict;
    return verdict !== "BLOCKED" && failures >= retries
      ? {
        verdict: "BLOCKED",
        wouldBe: verdict,
        reason: `${reason}. That would be ${verdict}, but all ${retries} retries are used`,
      }
      : { verdict, reason };
  }
  return judged &&
    { verdict: pass, reason: `Every gate passed. ${compositeAgainst(judged.gated, threshold)}` };
}

export function decideContext({ failed }: Gated): Decision {
  if (!failed) return { verdict: "PASS", reason: "Every gate passed" };
  return { verdict: failed.dimension === "D2" ? "BLOCKED" : "NEEDS_REVISION", reason: gateFailure(failed) };
}

export function gateFailure({ dimension, name, score, needs }: GateRow): string {
  return `${dimension} ${name} scores ${figure(score!)}, and its gate needs ${figure(needs!)}`;
}

export function compositeAgainst(
  { composite, reaches }: Pick<Gated, "composite" | "reaches">,
  threshold: number,
): string {
  return `The composite ${figure(composite!)} ${reaches(threshold) ? "reaches" : "is below"} ${
    figure(threshold)
  }`;
}

export interface Transition {
  status: TaskState;
  phase: "" | "needs-plan";
  /** The commit message, without its prefix `task-ai(<notebook>):check `. */
  message: string;
}

const MOVES: Partial<Record<LifecycleVerdict, { status: TaskState; message: string }>> = {
  PASS: { status: "review", message: "post-plan PASS → review" },
  ROLLBACK: { status: "evolving", message: "post-exec ROLLBACK" },
  REPLAN: { status: "re-planning", message: "replan → re-planning" },
  BLOCKED: { status: "blocked", message: "blocked → blocked" },
};

export function transitionOf(
  checkpoint: TaskCheckpoint,
  verdict: LifecycleVerdict,
  from: TaskState,
): Transition {
  const needsPlan = verdict === "REPLAN" || (verdict === "NEEDS_REVISION" && from === "re-planning");
  return {
    status: from,
    message: `${checkpoint} ${verdict}`,
    ...MOVES[verdict],
    phase: needsPlan ? "needs-plan" : "",
  };
}
