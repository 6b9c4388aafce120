// Opens a task for a command. What is noticed on the way is stored, so that a later edit cannot hide it.
import { jsonDocument } from "../../report/json.ts";
import { listSome } from "../../text/strings.ts";
import { approvalAfterUpgrade } from "./lifecycle/approval.ts";
import { presentFindings } from "./task/fix_changes.ts";
import { LEDGER_FILE } from "./task/ledger.ts";
import type { TaskPlace } from "./task/locate.ts";
import { withLock } from "./task/lock.ts";
import { recover, Task, type TaskChange, type TaskOptions } from "./task/task.ts";

export function withTask<T>(
  place: TaskPlace,
  options: TaskOptions,
  action: (task: Task) => T | Promise<T>,
): Promise<T> {
  return withLock(place.folder, "", async () => {
    await recover(place, options);
    return await action(await openTask(place, options));
  });
}

/** The caller holds the lock. */
export async function openTask(place: TaskPlace, options: TaskOptions): Promise<Task> {
  const task = new Task(place, options);
  const change = await catchUp(task);
  if (!change) return task;
  await task.apply(change);
  return new Task(place, options);
}

/** For showing a task, which changes nothing. */
export async function viewTask(place: TaskPlace, options: TaskOptions): Promise<Task> {
  const task = new Task(place, options);
  await catchUp(task);
  return task;
}

/** Brings the task's ledger up to date in memory, and returns the change that stores it, if one is needed. */
async function catchUp(task: Task): Promise<TaskChange | undefined> {
  const { ledger } = task;
  const approved = approvalAfterUpgrade(task);
  const findings = await presentFindings(task);
  const undone = findings.filter((finding) => !ledger.findings.includes(finding)).map(({ id }) => id);
  ledger.approved = approved ?? ledger.approved;
  ledger.findings = findings;
  if (undone.length > 0) return { message: `fix ${listSome(undone, 10)} undone → red`, ledger };
  // Written as a file, so that the sequence stays and a packet that is out does not go stale.
  return approved &&
    { message: "requirements recorded", files: new Map([[LEDGER_FILE, jsonDocument(ledger)]]) };
}
