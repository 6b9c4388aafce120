// Where the specs of a run are looked for, and what the change set is, whatever their layout.
import { dirname, join } from "node:path";
import { UserError } from "../../core/errors.ts";
import { findCommit, findRepository, mergeBase, resolveCommit } from "../../git/repository.ts";
import { git } from "../../git/run.ts";
import { lstat } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { type Changes, gitChanges } from "./change_set.ts";
import { listedPaths } from "./changed_list.ts";
import { findMovedWaivers, type MovedWaivers } from "./moved_waivers.ts";
import { decodeFile, filesAt } from "./spec_files.ts";

export interface ChangeFlags {
  /** The folder that the command runs in. */
  cwd: string;
  base?: string;
  changedFiles?: string;
}

export interface SpecProject {
  /** The nearest folder that has `.docs` or `.git`. */
  root: string;
  /** The branch that the change is for, if there is one. */
  base?: string;
  /** The commit that the change set starts from, if there is a base. */
  baseCommit?: string;
  /** Every changed file below the root, but for `movedWaivers`. */
  changes: Changes;
  movedWaivers: MovedWaivers;
  /** Whether Git gave the change set, so that it lacks what Git does not track. */
  asksGit: boolean;
  /** Why there is no change set. A spec in a folder can be checked without one. */
  noChangeSet?: UserError;
}

const DEFAULT_BASES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

export async function openSpecProject(flags: ChangeFlags): Promise<SpecProject> {
  const project = await findChangeSet(flags);
  const { root, baseCommit, changes } = project;
  const movedWaivers: MovedWaivers = baseCommit
    ? await findMovedWaivers(root, baseCommit, changes)
    : new Map();
  // A waiver in the change set counts as renewed.
  for (const path of movedWaivers.keys()) changes.delete(path);
  return { ...project, movedWaivers };
}

async function findChangeSet(
  { cwd, base: named, changedFiles }: ChangeFlags,
): Promise<Omit<SpecProject, "movedWaivers">> {
  const root = findRoot(realPath(cwd));
  if (changedFiles !== undefined) {
    const baseCommit = named === undefined ? undefined : await resolveCommit(root, named);
    return { root, base: named, baseCommit, changes: listedChanges(root, changedFiles), asksGit: false };
  }
  const isRepository = findRepository(root) !== undefined;
  const base = isRepository ? named ?? await defaultBase(root) : undefined;
  if (base === undefined) {
    const noChangeSet = isRepository
      ? new UserError("there is no base branch: no origin/HEAD, main or master", "Name one with --base")
      : new UserError(
        `${root} is not in a Git repository, so there is no change set`,
        "List the changed paths with --changed-files",
      );
    if (named !== undefined) throw noChangeSet;
    return { root, changes: new Map(), asksGit: false, noChangeSet };
  }
  const baseCommit = await mergeBase(root, base, "HEAD");
  return { root, base, baseCommit, changes: await gitChanges(root, baseCommit), asksGit: true };
}

function findRoot(start: string): string {
  for (let folder = start; dirname(folder) !== folder; folder = dirname(folder)) {
    if (lstat(join(folder, ".docs")) || lstat(join(folder, ".git"))) return folder;
  }
  return start;
}

function listedChanges(root: string, file: string): Changes {
  const listed = listedPaths(file, decodeFile(file, file).text, root);
  // Git lists a new folder in place of its files.
  const paths = listed.flatMap((path) =>
    lstat(join(root, path))?.isDirectory ? [path, ...filesAt(root, path)] : [path]
  );
  return new Map(paths.map((path) => [path, lstat(join(root, path)) ? "added" : "deleted"]));
}

async function defaultBase(root: string): Promise<string | undefined> {
  await git(root, ["rev-parse", "--git-dir"]);
  for (const name of DEFAULT_BASES) if (await findCommit(root, name)) return name;
  return undefined;
}
