// A copy of the base lacks the files that Git ignores or does not track, and a check may fail there for that alone.
// So it runs once more, with stand-ins that block it if it needs one. The real files would not do: the change may
// have built them.
import { dirname, join, resolve } from "node:path";
import { unlessUserError } from "../../core/errors.ts";
import { childOf, pathInside } from "../../core/paths.ts";
import type { AbsentPath } from "../../git/absent.ts";
import { listFilesIfGit } from "../../git/repository.ts";
import { lstat, readNamedFile } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { decodeLossy } from "../../text/decode.ts";
import type { AssessedChange } from "./change.ts";
import type { CheckedSkill } from "./discover.ts";
import { keyedVerdicts, mapVerdicts, skillsWith } from "./feedback/failures.ts";
import type { SkillRun } from "./report.ts";
import { blocked, type CheckpointVerdict } from "./verdict.ts";

const NOT_TRACKED = { problem: "is missing, since Git does not track it", hint: "Use a baseline" };
const DIFFERS = { reason: "its result depends on files that Git does not track", hint: "Use a baseline" };
/** A line as `grep -r` prints it: the file, perhaps a line number, and the text. */
const QUOTED_LINE = /^([^:\0]{1,250}):(?:\d+:)?\s*(\S.*)/;
const MOST_BYTES = 4 << 20;

/** The checks whose failure on the base may come from a missing file: commands, and those that only now find a file. */
export function doubtfulSkills(onBase: readonly SkillRun[], now: readonly SkillRun[]): CheckedSkill[] {
  const findsFiles = new Set(
    keyedVerdicts(now).filter(({ verdict }) => !verdict.noFiles).map(({ key }) => key),
  );
  const skills = skillsWith(onBase, ({ key, checkpoint, verdict }) => {
    if (verdict.status !== "fail") return false;
    return checkpoint.check.kind === "command" || (verdict.noFiles === true && findsFiles.has(key));
  });
  // The preconditions held in the first run.
  return skills.map((skill) => ({ ...skill, file: { ...skill.file, preconditions: [] } }));
}

export async function untrackedStandIns(change: AssessedChange, copy: string): Promise<AbsentPath[]> {
  const { project, folder } = change;
  // The copy has these under their old names.
  const renamed = new Set((await change.moves()).values());
  const standIns = new Map<string, AbsentPath>();
  for (const name of await listFilesIfGit(project, ["--others", "--directory"])) {
    const own = resolve(copy, name);
    if (lstat(own) || renamed.has(childOf(folder, name))) continue;
    // A stand-in needs a folder to lie in.
    let path = own;
    while (!lstat(dirname(path))) path = dirname(path);
    const isFolder = path !== own || lstat(realPath(join(project, name)))?.isDirectory;
    standIns.set(path, { path, kind: isFolder ? "folder" : "file", ...NOT_TRACKED });
  }
  return [...standIns.values()];
}

/** Keeps of the failures in `first` what does not depend on untracked files. `second` is the run with stand-ins. */
export function confirmedBy(
  second: readonly SkillRun[],
  first: readonly SkillRun[],
  copy: string,
): SkillRun[] {
  const repeated = new Map(keyedVerdicts(second).map(({ key, verdict }) => [key, verdict]));
  return mapVerdicts(first, ({ key, verdict }) => {
    const again = repeated.get(key);
    if (!again || (again.status === "fail" && outputOf(again) === outputOf(verdict))) return verdict;
    // A search of the whole project runs into the stand-ins, but what it found in tracked files stands.
    const matches = verdict.matches?.filter(({ output }) => output && quotesFile(output.line, copy)) ?? [];
    if (matches.length > 0) return { ...verdict, matches };
    return again.status === "blocked" ? again : blocked(DIFFERS);
  });
}

function outputOf({ matches = [] }: CheckpointVerdict): string {
  return matches.map(({ output }) => output?.line).join("\n");
}

function quotesFile(line: string, copy: string): boolean {
  const [, name, text] = QUOTED_LINE.exec(line) ?? [];
  if (name === undefined || text === undefined) return false;
  const path = realPath(resolve(copy, name));
  // The start of a line may be no valid name at all.
  if (pathInside(copy, path) === undefined || !unlessUserError(() => lstat(path))?.isFile) return false;
  return decodeLossy(readNamedFile(path, MOST_BYTES)).includes(text);
}
