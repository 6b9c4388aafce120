// Which of today's results files count. One that a verdict has seen speaks only for that stage and those criteria.
import { hashJson } from "../../../store/hash.ts";
import type { TaskCheckpoint } from "../decide/verdict.ts";
import { entriesOf, NewEntries, openDocument } from "../task/history.ts";
import type { Ledger } from "../task/ledger.ts";
import type { Task } from "../task/task.ts";
import { documentWording } from "../task/wording.ts";

/** Marks a results file that was written from an answer. */
export const FROM_ANSWER = "- Supplied with the answer of: ";

export function isFromAnswer(text: string): boolean {
  return text.includes(`\n${FROM_ANSWER}`);
}

/** The newest file that counts, and the newest that does not. */
export function todaysResults(
  task: Task,
  checkpoint: TaskCheckpoint,
  day: string,
): { current?: string; outdated?: string } {
  const paths = entriesOf(task.folder, ".test").filter((path) => isResults(path, checkpoint, day));
  if (paths.length === 0) return {};
  const purpose = purposeOf(task);
  const counts = (path: string): boolean =>
    (task.ledger.results?.[stampOf(task, path)] ?? purpose) === purpose;
  return { current: paths.findLast(counts), outdated: paths.findLast((path) => !counts(path)) };
}

/** The ledger's record of today's files, with those that a verdict is about to write. */
export function seenResults(task: Task, entries = new NewEntries(task.folder, task.day)): Ledger["results"] {
  const { results } = task.ledger;
  const stamps = entries.all(".test").filter((path) => isResults(path, "post-exec", task.day))
    .map((path) => stampOf(task, path, entries.files.get(path)));
  const purpose = purposeOf(task);
  return Object.fromEntries(stamps.map((stamp) => [stamp, results?.[stamp] ?? purpose]));
}

function isResults(path: string, checkpoint: TaskCheckpoint, day: string): boolean {
  return path.startsWith(`.test/${day}`) && path.endsWith(`-${checkpoint}-results.md`);
}

function purposeOf({ folder, status }: Task): string {
  const criteria = openDocument(folder, entriesOf(folder, ".test", "-criteria.md").at(-1));
  return hashJson([status.stage.current, documentWording(criteria?.text ?? "")]).slice(0, 16);
}

/** A new test run may write the same text again, so the time of writing counts too. */
function stampOf({ folder }: Task, path: string, text = folder.read(path)!.text): string {
  const written = isFromAnswer(text) ? null : folder.info(path)?.mtime?.getTime();
  return hashJson([path, text, written]).slice(0, 16);
}
