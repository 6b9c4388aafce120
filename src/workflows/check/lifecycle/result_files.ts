// Which of today's results files count. One that a verdict has seen speaks only for that stage and those criteria.
import { hashJson } from "../../../store/hash.ts";
import type { TaskCheckpoint } from "../decide/verdict.ts";
import { entriesOf, NewEntries, openDocument } from "../task/history.ts";
import type { Ledger } from "../task/ledger.ts";
import { STATUS_FILE } from "../task/status_file.ts";
import type { Task } from "../task/task.ts";
import { documentWording } from "../task/wording.ts";
import { Work } from "../task/work.ts";

/** Marks a results file that was written from an answer. */
export const FROM_ANSWER = "- Supplied with the answer of: ";
const SAME_CHECKOUT_MS = 100;

export function isFromAnswer(text: string): boolean {
  return text.includes(`\n${FROM_ANSWER}`);
}

/** The newest file that counts, and the newest that does not. */
export async function todaysResults(
  task: Task,
  checkpoint: TaskCheckpoint,
  day: string,
): Promise<{ current?: string; outdated?: string }> {
  const paths = entriesOf(task.folder, ".test").filter((path) => isResults(path, checkpoint, day));
  if (paths.length === 0) return {};
  const purpose = purposeOf(task);
  const work = await Work.of(task);
  const found: { current?: string; outdated?: string } = {};
  for (const path of paths) {
    const { timed, timeless } = stampsOf(task, path);
    const stamp = mayBeCheckedOut(task, path) && await work?.isCommitted(path) ? timeless : timed;
    const seenFor = task.ledger.results?.[timed] ?? task.ledger.results?.[stamp] ?? purpose;
    found[seenFor === purpose ? "current" : "outdated"] = path;
  }
  return found;
}

/** The ledger's record of today's files, with those that a verdict is about to write. */
export function seenResults(task: Task, entries = new NewEntries(task.folder, task.day)): Ledger["results"] {
  const { results } = task.ledger;
  const stamps = entries.all(".test").filter((path) => isResults(path, "post-exec", task.day))
    .flatMap((path) => Object.values(stampsOf(task, path, entries.files.get(path))));
  const purpose = purposeOf(task);
  return Object.fromEntries(stamps.map((stamp) => [stamp, results?.[stamp] ?? purpose]));
}

/** A checkout gives a committed file a new time, though nobody ran the tests. It makes the file, and the status, in one moment. */
function mayBeCheckedOut({ folder }: Task, path: string): boolean {
  const { mtime, birthtime } = folder.info(path)!;
  const isAboutAsOld = (other?: Date | null): boolean =>
    !other || !mtime || mtime.getTime() <= other.getTime() + SAME_CHECKOUT_MS;
  return isAboutAsOld(birthtime) && isAboutAsOld(folder.info(STATUS_FILE)?.mtime);
}

function isResults(path: string, checkpoint: TaskCheckpoint, day: string): boolean {
  return path.startsWith(`.test/${day}`) && path.endsWith(`-${checkpoint}-results.md`);
}

function purposeOf({ folder, status }: Task): string {
  const criteria = openDocument(folder, entriesOf(folder, ".test", "-criteria.md").at(-1));
  return hashJson([status.stage.current, documentWording(criteria?.text ?? "")]).slice(0, 16);
}

/** A new test run may write the same text again, so the time of writing counts too. */
function stampsOf(
  { folder }: Task,
  path: string,
  text = folder.read(path)!.text,
): { timed: string; timeless: string } {
  const stamp = (written?: number): string => hashJson([path, text, written ?? null]).slice(0, 16);
  const written = isFromAnswer(text) ? undefined : folder.info(path)?.mtime?.getTime();
  return { timed: stamp(written), timeless: stamp() };
}
