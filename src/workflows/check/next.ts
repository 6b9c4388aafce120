// `check next`: takes the steps that need no decision, with at most one verdict among them.
import { UserError } from "../../core/errors.ts";
import type { Judge } from "../../judgment/judge.ts";
import { isTaskCheckpoint, type TaskCheckpoint } from "./decide/verdict.ts";
import { runFixStep } from "./fix.ts";
import { planningDigest } from "./lifecycle/inputs.ts";
import { setStatus, taskStatus } from "./manage.ts";
import type { CheckReport, NextReport } from "./report.ts";
import { type CheckOptions, type CheckResult, runCheck } from "./run.ts";
import { changesSinceAccept, closeStage } from "./stage.ts";
import { namesStageAfter } from "./task/documents.ts";
import { openDocument } from "./task/history.ts";
import { requireTask } from "./task/locate.ts";
import { isAccepted, waitingFindings } from "./task/next_step.ts";
import { withTask } from "./open_task.ts";
import type { Task } from "./task/task.ts";
import { PLAN, TARGET, Work } from "./task/work.ts";
import { commandText } from "./test_command.ts";

/** A packet, or a judge's failure, ends the command as it ends `check`. */
export type NextResult = { next: NextReport } | Exclude<CheckResult, { report: CheckReport }>;

export async function runNext(options: CheckOptions, judge: Judge | undefined): Promise<NextResult> {
  const place = await requireTask(options.cwd, options.task);
  const locked = <T>(action: (task: Task) => T | Promise<T>): Promise<T> => withTask(place, options, action);
  const finish = async (parts: Partial<NextReport>): Promise<NextResult> => ({
    next: { ...await taskStatus(options, undefined), done, review: null, ...parts },
  });
  const done: string[] = [];

  const { test } = options;
  const green = test ? await locked(findingsAwaitingSuite) : [];
  for (const finding of green) {
    const { report } = await runFixStep(options, { ...test!, step: "suite", finding, exempt: undefined });
    if (!report.ok) break;
    done.push(`The suite passed, so ${finding} is closed`);
  }

  const checkpoint = await locked((task) => dueReview(task, options));
  if (!checkpoint) {
    done.push(...await locked(moveOn));
    return await finish({});
  }
  const result = await runCheck(
    { ...options, checkpoint, ...checkpoint === "post-plan" && { test: undefined, requireTests: false } },
    judge,
  );
  if (!("report" in result)) return result;
  const review = result.report;
  if (review.verdict !== "PASS" && review.verdict !== "ACCEPT") {
    return await finish({ review, next: review.next });
  }
  try {
    done.push(...await locked(moveOn));
  } catch (error) {
    // The verdict is on record, so it is reported even if the step after it is refused.
    if (!(error instanceof UserError)) throw error;
    return await finish({ review, stopped: error.message });
  }
  return await finish({ review });
}

/** None while another finding is open, because the suite may fail for that one. */
function findingsAwaitingSuite({ status, ledger }: Task): string[] {
  const waiting = status.status === "executing" ? waitingFindings(ledger) : [];
  return waiting.every(({ state }) => state === "green") ? waiting.map(({ id }) => id) : [];
}

/** Undefined if there is nothing new to review, so that asking for the next step uses no retry. */
async function dueReview(task: Task, options: CheckOptions): Promise<TaskCheckpoint | undefined> {
  const { status: { status }, ledger, folder } = task;
  const { last, loop, stageClosed } = ledger;
  if (status === "planning" || status === "re-planning") {
    if (!folder.read(PLAN)?.text.trim()) return nothingToReview(task, `${PLAN} is missing or empty`);
    const isRevised = last?.rejected !== planningDigest(task);
    return isRevised ? "post-plan" : nothingToReview(task, "the plan has not changed since its verdict");
  }
  if (status !== "executing" || stageClosed) return undefined;
  // With --test, the review runs a suite that has just failed again, and gives the verdict for that.
  const isSuiteDue = options.test !== undefined && findingsAwaitingSuite(task).length > 0;
  if (waitingFindings(ledger).length > 0 && !isSuiteDue) return undefined;
  if (isAccepted(task)) {
    const stands = wasTestedAsAsked(task, options) && (await changesSinceAccept(task)).length === 0;
    return stands ? undefined : "post-exec";
  }
  const work = await Work.of(task);
  if (work && await work.isEmpty() && (await work.untrackedWork(ledger.usedHashes)).length === 0) {
    const [hidden] = await work.hiddenWork();
    const cause = hidden
      ? `the diff is empty, and leaves out ${hidden.path}: ${hidden.reason}`
      : "no file has changed in this stage";
    return nothingToReview(task, cause);
  }
  const unfinished = loop?.checkpoint ?? (last?.verdict === "NEEDS_FIX" ? last.checkpoint : undefined);
  return isTaskCheckpoint(unfinished) ? unfinished : "post-exec";
}

function nothingToReview({ options }: Task, cause: string): undefined {
  options.notify(`there is nothing to review: ${cause}`);
}

function wasTestedAsAsked(
  { ledger: { last, testRun } }: Task,
  { test, requireTests }: CheckOptions,
): boolean {
  if (!test && !requireTests) return true;
  return last?.tests === "passed" && (!test || testRun?.command === commandText(test));
}

/** Takes the step that follows a PASS or an ACCEPT, and says what it was. */
async function moveOn(task: Task): Promise<string[]> {
  const { status: { status, stage }, ledger: { last } } = task;
  if (status === "review") {
    await setStatus(task, "executing");
    return ["The plan has passed, so the work can begin"];
  }
  if (!isAccepted(task)) return [];
  const target = openDocument(task.folder, TARGET);
  const isMet = last?.convergence === 1 && !(target && namesStageAfter(target, stage.current));
  await closeStage(task, isMet);
  return [`Stage ${stage.current} is closed${isMet ? ", and every requirement is met" : ""}`];
}
