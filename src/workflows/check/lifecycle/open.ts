// Opens the review of a task: a verdict where the program can decide alone, and otherwise a packet.
import { UserError } from "../../../core/errors.ts";
import { FOR_PLANS } from "../../../security/gates.ts";
import { snippet } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import { adaptWeights } from "../decide/adaptation.ts";
import type { Requirement } from "../decide/convergence.ts";
import { unjudgedRows } from "../decide/gates.ts";
import { CHECKPOINTS, decide, type TaskCheckpoint } from "../decide/verdict.ts";
import { scanForGate } from "../library/rules.ts";
import { type JudgedFinding, reportOf } from "../report.ts";
import { type CheckProgress, type CheckSession, MOST_SCAN_FINDINGS } from "../session.ts";
import type { TestRun } from "../task/ledger.ts";
import { requireTask } from "../task/locate.ts";
import { nextStep } from "../task/next_step.ts";
import { withTask } from "../open_task.ts";
import type { Task } from "../task/task.ts";
import { PLAN, Work } from "../task/work.ts";
import { convergenceNotes, sinceApproval } from "./approval.ts";
import { conclude } from "./conclude.ts";
import { BASELINE, readTaskInputs, type TaskInputs } from "./inputs.ts";
import { taskPacket } from "./packet.ts";
import { seeTests, testRunReport, testsRequired } from "./test_run.ts";

export async function openCheckpoint(
  session: CheckSession,
  checkpoint: TaskCheckpoint,
): Promise<CheckProgress> {
  const place = await requireTask(session.cwd, session.task);
  return await withTask(place, session, (task) => openRound(session, task, checkpoint));
}

/** `lastRun` is the test run of the round before, which serves again if the work is the same. */
export async function openRound(
  session: CheckSession,
  task: Task,
  checkpoint: TaskCheckpoint,
  lastRun?: TestRun,
): Promise<CheckProgress> {
  const { library } = session;
  requireStatus(task, checkpoint);
  let inputs = await readTaskInputs(task, library, checkpoint);
  const { unmetDependencies, adaptation } = inputs;
  const plans = checkpoint === "post-plan" && unmetDependencies.length === 0;
  const executes = checkpoint !== "post-plan" && unmetDependencies.length === 0;
  const drift = executes ? sinceApproval(task) : undefined;
  const scan = plans || drift?.isPlanChanged
    ? await scanForGate(library, { [PLAN]: requirePlan(task, inputs) }, FOR_PLANS)
    : [];
  const scanHits = scan.filter(({ severity }) => severity === "error").length;
  const uncovered = plans ? inputs.requirements.filter(({ id }) => !inputs.plan.covered.includes(id)) : [];
  const work = executes ? await Work.of(task) : undefined;
  const isEmpty = checkpoint === "post-exec" && await work?.isEmpty();
  const runsTests = executes && !isEmpty && scanHits === 0;
  const tests = runsTests ? await seeTests(session, task, work, lastRun) : undefined;
  // The tests may have written their results into the task's folder.
  if (session.test) inputs = await readTaskInputs(task, library, checkpoint);
  const decision = decide({
    checkpoint,
    unmetDependencies,
    scanHits,
    uncovered: uncovered.map(({ id }) => id),
    testRun: tests?.run,
    emptyDiff: isEmpty ? { untracked: await work!.untracked() } : undefined,
    failures: task.ledger.failures[checkpoint] ?? 0,
  });
  const testRun = checkpoint === "post-plan" ? undefined : testRunReport(tests);
  if (decision) {
    const parts = {
      gates: executes
        ? []
        : unjudgedRows(adaptWeights(CHECKPOINTS[checkpoint].weights, adaptation), adaptation.thresholds),
      scan,
      uncovered: uncovered.map(({ id }) => id),
      findings: uncovered.map(uncoveredFinding),
      testRun,
      notes: [...adaptation.warnings, ...drift?.notes ?? []],
    };
    return {
      report: await conclude(task, library, { checkpoint, decision, inputs, parts, testRun: tests?.run }),
    };
  }
  if (executes && session.requireTests && !tests) {
    return { report: reportOf({ checkpoint, name: task.name, testRun, ...testsRequired(checkpoint) }) };
  }
  const leads = scan.slice(0, MOST_SCAN_FINDINGS);
  const found = { leads, testRun: tests?.run, notes: plans ? convergenceNotes(task) : drift?.notes ?? [] };
  return { packet: await taskPacket(task, library, checkpoint, inputs, found) };
}

function requireStatus(task: Task, checkpoint: TaskCheckpoint): void {
  const { statuses } = CHECKPOINTS[checkpoint];
  const { status } = task.status;
  if (statuses.includes(status)) return;
  throw new UserError(
    `${checkpoint} needs the status ${listSome(statuses, 2, "or")}, but ${task.name} is ${status}`,
    nextStep(task),
  );
}

function requirePlan({ folder }: Task, { planDocument }: TaskInputs): string {
  if (planDocument?.text.trim()) return planDocument.text;
  throw new UserError(
    `${folder.pathOf(PLAN)} is ${planDocument ? "empty" : "missing"}`,
    "Write the plan first",
  );
}

function uncoveredFinding({ id, text }: Requirement): JudgedFinding {
  return {
    dimension: "D1",
    severity: "HIGH",
    blocks: true,
    summary: `${id} of ${BASELINE} is not covered: ${snippet(text, 200)}`,
    fix: `Add a step that delivers it, with the line "Covers: ${id}"`,
    evidence: [],
  };
}
