// Which files a finding's fix changed, so that a fix that is undone counts no longer.
import { hashJson } from "../../../store/hash.ts";
import { EXECUTABLE } from "./file_state.ts";
import type { TrackedFinding } from "./ledger.ts";
import type { Task } from "./task.ts";
import { PLAN, TARGET, Work } from "./work.ts";

/** The work, as a step of the fix protocol finds it. Both parts are undefined without Git. */
export interface FixWork {
  /** One digest of the project and of what the task specifies, since a fix may be to either. */
  work?: string;
  files?: Record<string, string>;
}

export async function presentWork(task: Task): Promise<FixWork> {
  const work = await Work.of(task);
  if (!work) return {};
  const specified = [PLAN, TARGET].map((path) => task.folder.read(path)?.text);
  return { work: hashJson([await work.fingerprint(true), ...specified]), files: await work.testedFiles() };
}

export function changedPaths({ files: before }: FixWork, { files: now }: FixWork): string[] {
  if (!before || !now) return [];
  return Object.keys({ ...before, ...now }).filter((path) => before[path] !== now[path]);
}

/** False without Git, where a change cannot be ruled out. */
export function isSameWork(red: FixWork, now: FixWork): boolean {
  // Version 0.1 kept no modes, so a file that is executable now may not have been then.
  if (!red.files && Object.values(now.files ?? {}).some((state) => state.endsWith(EXECUTABLE))) return false;
  return red.work !== undefined && red.work === now.work && changedPaths(red, now).length === 0;
}

/** The task's findings, in which each whose fix is undone is red again. */
export async function presentFindings(task: Task): Promise<TrackedFinding[]> {
  const { findings } = task.ledger;
  if (task.status.status !== "executing" || !findings.some(restsOnFix)) return findings;
  const now = await presentWork(task);
  return findings.map((finding) =>
    restsOnFix(finding) && isUndone(finding, now) ? { ...finding, state: "red" } : finding
  );
}

/** A closed finding keeps `fixed` only until a judge has seen the work. */
function restsOnFix({ state, fixed }: TrackedFinding): boolean {
  return state === "green" || (state === "closed" && fixed !== undefined);
}

function isUndone({ red, fixed = [] }: TrackedFinding, now: FixWork): boolean {
  if (!red) return false;
  if (fixed.length === 0 || !now.files) return isSameWork(red, now);
  const changed = new Set(changedPaths(red, now));
  return !fixed.some((path) => changed.has(path));
}
