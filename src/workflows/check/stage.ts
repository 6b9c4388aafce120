// Closes an accepted stage, if its work is still what the judge saw.
import { UserError } from "../../core/errors.ts";
import { timestampOf } from "../../core/time.ts";
import { describeChanges } from "../../judgment/packet.ts";
import { ALLOW_INCOMPLETE } from "../../judgment/unread.ts";
import { listSome } from "../../text/strings.ts";
import { demandDigests } from "./lifecycle/inputs.ts";
import { seenResults } from "./lifecycle/result_files.ts";
import { executionNotes, readCycles } from "./task/cycles.ts";
import type { ChangedFile } from "./task/diff.ts";
import { stageName } from "./task/documents.ts";
import { openDocument } from "./task/history.ts";
import { isAccepted, nextStep } from "./task/next_step.ts";
import { Task } from "./task/task.ts";
import { TARGET, Work } from "./task/work.ts";

export const REVIEW_AGAIN = "Run skillrev check --checkpoint post-exec again";

export function changedDemands(task: Task): string[] {
  const { last } = task.ledger;
  return last?.demands ? describeChanges(last.demands, demandDigests(task, last.checkpoint)) : [];
}

/** Empty also if no ACCEPT is waiting for its stage to be closed. */
export async function changesSinceAccept(task: Task): Promise<string[]> {
  const { last } = task.ledger;
  if (!last || !isAccepted(task)) return [];
  const work = await Work.of(task);
  const edits = work && last.work ? await work.changesSince(last.work, "on disk") : [];
  return [...changedDemands(task), ...edits.map(({ description }) => description)];
}

/** The judge saw the files on the disk, but the stage's record names a commit. */
async function requireCommitAsReviewed(task: Task, work: Work, base: string): Promise<void> {
  const pathsOf = (files: readonly ChangedFile[]): string[] => files.map(({ path }) => path);
  const uncommitted = pathsOf(await work.changes(work.head, "on disk"));
  const committed = new Set(pathsOf(await work.changes(base, "committed")));
  const unseen = uncommitted.filter((path) => committed.has(path));
  if (unseen.length > 0) {
    throw new UserError(
      `the last commit holds another version of ${listSome(unseen)} than was accepted`,
      "Commit the accepted one first",
    );
  }
  const untracked = (await work.untrackedWork(task.ledger.usedHashes)).map(({ path }) => path);
  if (untracked.length > 0 && !task.options.allowIncomplete) {
    throw new UserError(
      `no judge has seen the untracked ${listSome(untracked)}`,
      `Add and review what is part of the work, or ${ALLOW_INCOMPLETE}`,
    );
  }
  const [hidden] = await work.hiddenWork();
  if (hidden && !task.options.allowIncomplete) {
    throw new UserError(
      `no judge has seen ${hidden.path}: ${hidden.reason}`,
      `Commit and review it, undo it, or ${ALLOW_INCOMPLETE}`,
    );
  }
  if (uncommitted.length > 0) {
    task.options.notify(
      `not committed, so the next stage's review will show it again: ${listSome(uncommitted)}`,
    );
  }
}

/** `isMet` also ends the task, in the same commit. */
export async function closeStage(task: Task, isMet = false): Promise<void> {
  const { status: { status, stage }, ledger: { last } } = task;
  if (!last || !isAccepted(task)) {
    throw new UserError(
      `stage ${stage.current} of ${task.name} has no standing ACCEPT, so it cannot be closed`,
      nextStep(task),
    );
  }
  const work = await Work.of(task);
  const changes = await changesSinceAccept(task);
  if (changes.length > 0) {
    throw new UserError(`since the ACCEPT, ${listSome(changes)}`, REVIEW_AGAIN);
  }
  if (work && last.work) await requireCommitAsReviewed(task, work, last.work.base);
  const target = openDocument(task.folder, TARGET);
  const entry = {
    stage: stage.current,
    name: (target && stageName(target, stage.current)) || `Stage ${stage.current}`,
    completed_at: timestampOf(task.now),
    commit: work?.head ?? null,
    convergence: last.convergence ?? null,
  };
  const spentCycles = executionNotes(task.folder).flatMap(readCycles).map(({ digest }) => digest);
  await task.apply({
    message: `stage ${stage.current} closed${isMet ? " → satisfied" : ""}`,
    status: [
      [["stage", "current"], stage.current + 1],
      [["stage", "history", stage.history.length], entry],
      [["status"], isMet ? "satisfied" : status],
    ],
    ledger: { stageClosed: !isMet, failures: {}, loop: undefined, results: seenResults(task), spentCycles },
  });
}
