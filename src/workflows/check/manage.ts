// Creating a task and moving it along, for users with no other task tool.
import { join, relative } from "node:path";
import { UserError } from "../../core/errors.ts";
import { timestampOf } from "../../core/time.ts";
import { findCommit } from "../../git/repository.ts";
import { jsonDocument } from "../../report/json.ts";
import { sha256 } from "../../store/hash.ts";
import { quoted, redact } from "../../text/secrets.ts";
import { listSome } from "../../text/strings.ts";
import { defaultAdaptation, segmentsOf } from "./decide/adaptation.ts";
import { type Budget, budgetFor, type ChangeSize } from "./decide/budget.ts";
import { allowedMoves, type TaskState } from "./decide/statuses.ts";
import type { TaskCheckpoint } from "./decide/verdict.ts";
import type { StatusReport } from "./report.ts";
import { changedDemands, changesSinceAccept, closeStage, REVIEW_AGAIN } from "./stage.ts";
import { LEDGER_FILE, readLedger } from "./task/ledger.ts";
import { placeAt, requireName, requireTask, type TaskPlace, WORKING } from "./task/locate.ts";
import { withLock } from "./task/lock.ts";
import { nextStep } from "./task/next_step.ts";
import { viewTask, withTask } from "./open_task.ts";
import { STATUS_FILE } from "./task/status_file.ts";
import {
  isInterrupted,
  type NamedTask,
  recover,
  requireCommittable,
  Task,
  type TaskOptions,
  writeChange,
} from "./task/task.ts";
import { PLAN, TARGET, Work } from "./task/work.ts";

export async function createTask(name: string, type: string, options: TaskOptions): Promise<StatusReport> {
  const segments = segmentsOf(type);
  const invalid = segments.find((segment) => !/^[\w:-]+$/.test(segment));
  if (invalid) {
    throw new UserError(
      `${quoted(invalid)} cannot name a type`,
      "Use letters, digits, _, - and :, and join several with |",
    );
  }
  const place = await placeAt(join(options.cwd, requireName(name), WORKING));
  const { folder, repository } = place;
  await requireCommittable(place, options);
  await withLock(folder, "", async () => {
    if (await recover(place, options)) return;
    if (folder.info(STATUS_FILE)) {
      throw new UserError(`the task ${name} exists already`, "See skillrev check status");
    }
    const now = new Date();
    const status = {
      title: name,
      type: segments.join("|"),
      status: "planning",
      phase: "",
      completed_steps: 0,
      created: timestampOf(now),
      updated: timestampOf(now),
      depends_on: [],
      tags: [],
      branch: "",
      worktree: "",
      stage: { current: 1, history: [] },
    };
    const target = `# Task Target: ${name}\n\n## Overall Objective\n\n## Requirements\n\n## Constraints\n`;
    const files = new Map([
      ...folder.info(TARGET) ? [] : [[TARGET, target] as const],
      [
        LEDGER_FILE,
        jsonDocument({
          ...readLedger(folder),
          startCommit: repository && await findCommit(repository, "HEAD"),
        }),
      ],
      [STATUS_FILE, jsonDocument(status)],
    ]);
    await writeChange(place, options, { message: "init → planning", files });
  });
  for (const warning of segments.flatMap((segment) => defaultAdaptation(segment).warnings)) {
    options.notify(warning);
  }
  return await statusOf(place, options);
}

/** Moves the task first, if `wanted` names a status. An interrupted change is finished in any case. */
export async function taskStatus(options: NamedTask, wanted: TaskState | undefined): Promise<StatusReport> {
  const place = await requireTask(options.cwd, options.task);
  if (wanted || isInterrupted(place)) {
    await withTask(place, options, (task) => wanted && setStatus(task, wanted));
  }
  return await statusOf(place, options);
}

export async function closeTaskStage(options: NamedTask): Promise<StatusReport> {
  const place = await requireTask(options.cwd, options.task);
  await withTask(place, options, closeStage);
  return await statusOf(place, options);
}

export async function setStatus(task: Task, wanted: TaskState): Promise<void> {
  const { status: { status }, ledger: { last, stageClosed, failures } } = task;
  if (wanted === status) return;
  const allowed = allowedMoves({
    status,
    blockedIn: last?.verdict === "BLOCKED" ? last.from : undefined,
    stageClosed,
    rolledBack: last?.verdict === "ROLLBACK",
  });
  if (!allowed.includes(wanted)) {
    throw new UserError(
      `${task.name} is ${status}, and can be set only to ${listSome(allowed, 9, "or")}`,
      nextStep(task),
    );
  }
  if (
    status === "review" && wanted === "executing" && last?.plan &&
    last.plan !== sha256(task.folder.read(PLAN)?.text ?? "")
  ) {
    throw new UserError(
      `${PLAN} has changed since it passed`,
      "Restore it, or set the status re-planning and review it again",
    );
  }
  const changes = status === "review" && wanted === "executing" ? changedDemands(task) : [];
  if (changes.length > 0) {
    throw new UserError(
      `since the plan passed, ${listSome(changes)}`,
      "Undo that, or set the status re-planning and review it again",
    );
  }
  const startCommit = task.ledger.startCommit ??
    (status === "review" ? await (await Work.of(task))?.stageStart() : undefined);
  await task.apply({
    message: `status ${status} → ${wanted}`,
    status: [[["status"], wanted], [["phase"], wanted === "re-planning" ? "needs-plan" : ""]],
    // A person has now looked at the blocked task, so its retries start again.
    ledger: {
      loop: undefined,
      startCommit,
      stageClosed: stageClosed && wanted === "evolving",
      failures: status === "blocked" ? {} : failures,
    },
  });
}

async function statusOf(place: TaskPlace, options: TaskOptions): Promise<StatusReport> {
  const task = await viewTask(place, options);
  const { status: { title, type, status, phase, stage }, ledger: { last, failures, findings } } = task;
  const changes = await changesSinceAccept(task);
  return {
    schemaVersion: 1,
    name: task.name,
    folder: relative(options.cwd, task.folder.path) || ".",
    title: redact(title),
    type: redact(type),
    status,
    phase: redact(phase),
    stage: stage.current,
    lastVerdict: last ? { checkpoint: last.checkpoint, verdict: last.verdict, tests: last.tests } : null,
    failures,
    findings: findings.filter((finding) => finding.stage === stage.current).map((
      { id, summary, state, blocks },
    ) => ({ id, summary: redact(summary), state, blocks })),
    next: changes.length > 0 ? `${REVIEW_AGAIN}: ${listSome(changes)}` : nextStep(task),
  };
}

/** From the figures, if any is given; otherwise from the task's diff. */
export async function reviewBudget(
  options: NamedTask & Partial<ChangeSize> & { checkpoint?: TaskCheckpoint; type?: string },
): Promise<Budget> {
  const { files, lines, dirs, checkpoint, type } = options;
  if ((files ?? lines ?? dirs) !== undefined) {
    return budgetFor({ files: files ?? 0, lines: lines ?? 0, dirs: dirs ?? 0 }, type ?? "");
  }
  const task = new Task(await requireTask(options.cwd, options.task), options);
  const work = await Work.of(task);
  if (!work) {
    throw new UserError(`${task.name} has no Git history to measure`, "Pass --files, --lines and --dirs");
  }
  const planning = task.status.status === "planning" || task.status.status === "re-planning";
  return budgetFor(
    await work.size(checkpoint ?? (planning ? "post-plan" : "post-exec")),
    type ?? task.status.type,
  );
}
