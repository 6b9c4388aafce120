// Opens a task for a command.
import { presentFindings } from "./fix_changes.ts";
import type { TaskPlace } from "./locate.ts";
import { withLock } from "./lock.ts";
import { recover, Task, type TaskOptions } from "./task.ts";

/** The findings are as the work on the disk leaves them, and the task's next change stores them so. */
export async function openTask(place: TaskPlace, options: TaskOptions): Promise<Task> {
  const task = new Task(place, options);
  task.ledger.findings = await presentFindings(task);
  return task;
}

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
