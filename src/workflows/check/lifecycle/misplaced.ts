// Refuses a task in which something that could fail the gate lies where, or under a name that, check does not read.
import { dirname, join } from "node:path";
import { UserError } from "../../../core/errors.ts";
import { lastSegment } from "../../../core/paths.ts";
import { lstat } from "../../../store/files.ts";
import { misplacedError, refuseLookalike, resembles } from "../../../store/lookalike.ts";
import { textOf } from "../../../text/decode.ts";
import { readDocument } from "../../../text/document.ts";
import { nearMiss } from "../../../text/nearest.ts";
import { quoted } from "../../../text/secrets.ts";
import type { TaskCheckpoint } from "../decide/verdict.ts";
import { requirementRows } from "../task/documents.ts";
import { entriesOf, HISTORY_FOLDERS } from "../task/history.ts";
import { STATUS_FILE } from "../task/status_file.ts";
import type { Task } from "../task/task.ts";

const STATUS_KEYS = ["type", "depends_on", "completed_steps", "stage"];
const LONGEST_SNIFFED = 1 << 20;

/** `names` are the documents directly in the task's folder, each of which may be absent. */
export function refuseMisplacedDocuments({ folder }: Task, names: readonly string[]): void {
  for (const name of names.filter((name) => !folder.info(name))) {
    refuseLookalike(folder.pathOf(name));
    const moved = folder.walk("").find((path) => lastSegment(path) === name);
    const found = moved ? folder.pathOf(moved) : join(dirname(folder.path), name);
    if (lstat(found)) throw misplacedError(found, folder.pathOf(name));
  }
  const [link] = HISTORY_FOLDERS.flatMap((history) => folder.irregular(history));
  // This throws for a symlink, and for anything else that is no regular file.
  if (link) folder.bytes(link);
}

/** For a task without a baseline: a table of weighted requirements is one, whatever its file is called. */
export function refuseRenamedBaseline({ folder }: Task, baseline: string, read: readonly string[]): void {
  const candidates = folder.list("").filter((name) => !read.includes(name));
  for (const name of candidates.filter((name) => folder.info(name)!.size <= LONGEST_SNIFFED)) {
    const bytes = folder.bytes(name)!;
    if (requirementRows(readDocument(name, bytes, textOf(bytes) ?? "")).length > 0) {
      throw misplacedError(folder.pathOf(name), folder.pathOf(baseline));
    }
  }
}

/** Criteria that are no older than those in use, and today's results, must be under their exact names. */
export function refuseMisplacedTests({ folder }: Task, checkpoint: TaskCheckpoint, day: string): void {
  const criteria = entriesOf(folder, ".test", "-criteria.md");
  const results = `${checkpoint}-results.md`;
  const read = new Set([...criteria, ...entriesOf(folder, ".test", `-${results}`)]);
  const dayOf = (path = ""): string | undefined => /^\d{4}-\d\d-\d\d/.exec(lastSegment(path))?.[0];
  const newest = dayOf(criteria.at(-1)) ?? "";
  // The other history folders hold records, whose names come from a finding's words.
  const isRecord = (path: string): boolean => /^\.(?:analysis|bugfix|notes)\//.test(path);
  for (const path of folder.walk("").filter((path) => !read.has(path) && !isRecord(path))) {
    const name = lastSegment(path);
    const isCurrent = dayOf(path) === undefined ? criteria.length === 0 : dayOf(path)! >= newest;
    const isBackup = read.has(path.replace(/(?<=\.md)(?:\.\w+|~)$/, ""));
    if (isBackup) continue;
    if (isCurrent && nearMiss("criteria", name.split(/[^a-z]+/i))) {
      throw misplacedError(folder.pathOf(path), ".test/<date>-<phase>-criteria.md");
    }
    // Beside a file that is read, one in another format is its source or a copy.
    const hasReadForm = read.has(path.replace(/\.\w+$/, ".md"));
    if (!hasReadForm && dayOf(path) === day && resembles(name.replace(/^[\d_-]+/, ""), results)) {
      throw misplacedError(folder.pathOf(path), `.test/${day}-${results}`);
    }
  }
}

/** Other tools add keys of their own, so a key counts as misspelt only if the right one is absent. */
export function refuseMisspeltStatus({ folder }: Task): void {
  const written = JSON.parse(folder.read(STATUS_FILE)!.text);
  const objects: [object: object, keys: string[]][] = [
    [written, STATUS_KEYS],
    [written.stage ?? {}, ["current", "history"]],
    [written.stage?.history?.at(-1) ?? {}, ["commit", "convergence"]],
  ];
  for (const [object, keys] of objects) {
    for (const key of keys.filter((key) => !(key in object))) {
      const misspelt = nearMiss(key, Object.keys(object));
      if (!misspelt) continue;
      throw new UserError(
        `${folder.pathOf(STATUS_FILE)} has the key ${quoted(misspelt)}, which is not read`,
        `Did you mean ${key}? If not, add that key too`,
      );
    }
  }
}
