import { dirname, join } from "node:path";
import { UserError } from "../core/errors.ts";
import { lstat } from "../store/files.ts";
import type { Project } from "../store/result_folder.ts";
import { git, type GitConfig, GitNotFound, literal, splitNul, tryGit } from "./run.ts";

export interface GitEntry {
  path: string;
  mode: string;
  oid: string;
  /** The index holds several stages of this path. */
  conflicted?: true;
}

/** The nearest folder at or above `folder` that has a `.git`. Needs no Git. */
export function findRepository(folder: string): string | undefined {
  if (lstat(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findRepository(dirname(folder));
}

/** The repository around `folder`, or else that folder. Needs no Git. */
export function projectAround(folder: string): Project {
  const repository = findRepository(folder);
  return { root: repository ?? folder, isRepository: repository !== undefined };
}

/** The top of the work tree as Git sees it, or the folder of a bare repository. */
export async function repositoryRoot(folder: string): Promise<string> {
  // In the hook of a linked work tree, Git sets GIT_DIR alone, and then takes any folder for the top.
  const start = Deno.env.has("GIT_DIR") ? findRepository(folder) ?? folder : folder;
  const top = await tryGit(start, ["rev-parse", "--show-toplevel"]);
  // In a bare repository that prints nothing, and before Git 2.25 it succeeds all the same.
  const path = top.stdout || await git(folder, ["rev-parse", "--absolute-git-dir"]);
  return Deno.realPathSync(path.replace(/\n$/, ""));
}

/** The rows of `git ls-files`. None where Git cannot read an index, for the commands that also run without Git. */
export async function listFilesIfGit(folder: string, options: readonly string[]): Promise<string[]> {
  if (!findRepository(folder)) return [];
  try {
    return splitNul((await tryGit(folder, ["ls-files", "-z", ...options])).stdout);
  } catch (error) {
    if (error instanceof GitNotFound) return [];
    throw error;
  }
}

export async function listIndex(root: string): Promise<GitEntry[]> {
  return (await readIndex(root)).entries;
}

/**
 * Also names the files that Git does not compare with the work tree, since they are marked assume-unchanged or
 * skip-worktree, and apart from those the second kind, which a sparse checkout leaves out.
 */
export async function readIndex(
  root: string,
): Promise<{ entries: GitEntry[]; unwatched: string[]; skipped: string[] }> {
  const entries: GitEntry[] = [];
  const unwatched: string[] = [];
  const skipped: string[] = [];
  for (const row of splitNul(await git(root, ["ls-files", "--stage", "-v", "-z"]))) {
    const tab = row.indexOf("\t");
    const entry: GitEntry = { path: row.slice(tab + 1), mode: row.slice(2, 8), oid: row.slice(9, tab - 2) };
    if (row[tab - 1] !== "0") entry.conflicted = true;
    if (!entry.conflicted || entries.at(-1)?.path !== entry.path) entries.push(entry);
    // S stands for skip-worktree, and lower case for assume-unchanged.
    const tag = row[0]!;
    if (tag === "S" || tag >= "a") unwatched.push(entry.path);
    if (tag === "S" || tag === "s") skipped.push(entry.path);
  }
  return { entries, unwatched, skipped };
}

export async function listCommit(root: string, commit: string): Promise<GitEntry[]> {
  return splitNul(await git(root, ["ls-tree", "-r", "-z", "--full-tree", commit])).map((row) => {
    const tab = row.indexOf("\t");
    return {
      path: row.slice(tab + 1),
      mode: row.slice(0, 6),
      oid: row.slice(row.lastIndexOf(" ", tab) + 1, tab),
    };
  });
}

export async function findCommit(root: string, ref: string): Promise<string | undefined> {
  const found = await tryGit(root, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${ref}^{commit}`,
  ]);
  return found.code === 0 ? found.stdout.trim() : undefined;
}

export async function resolveCommit(root: string, ref: string): Promise<string> {
  const commit = await findCommit(root, ref);
  if (commit !== undefined) return commit;
  throw await historyError(root, `"${ref}" names no commit`, "Check the name, and that it has been fetched");
}

export async function mergeBase(root: string, base: string, tip: string): Promise<string> {
  const found = await tryGit(root, [
    "merge-base",
    await resolveCommit(root, base),
    await resolveCommit(root, tip),
  ]);
  if (found.code === 0) return found.stdout.trim();
  throw await historyError(
    root,
    `"${base}" and ${tip} have no merge base`,
    "Name a branch that this one grew from",
  );
}

/**
 * The files in `scopes` that have unstaged changes, and those that are untracked and not ignored. Another repository
 * inside this one is a single path that ends in "/". Git has started when this call returns, so it runs beside the caller.
 */
export async function workTreePaths(
  root: string,
  scopes: readonly string[],
  filtersOff: GitConfig,
): Promise<{ unstaged: string[]; untracked: string[] }> {
  const args = ["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard", ...pathspecs(scopes)];
  const rows = splitNul(await git(root, args, filtersOff));
  const pathsTagged = (tag: string): string[] =>
    rows.filter((row) => row.startsWith(tag)).map((row) => row.slice(2));
  return { unstaged: pathsTagged("C"), untracked: pathsTagged("?") };
}

export async function untrackedPaths(root: string, scopes: readonly string[]): Promise<string[]> {
  return splitNul(
    await git(root, ["ls-files", "-z", "--others", "--exclude-standard", ...pathspecs(scopes)]),
  );
}

export function ignoredPaths(root: string, scopes: readonly string[]): Promise<string[]> {
  return listFilesIfGit(root, ["--others", "--ignored", "--exclude-standard", ...pathspecs(scopes)]);
}

function pathspecs(scopes: readonly string[]): string[] {
  return scopes.includes("") ? [] : ["--", ...scopes.map(literal)];
}

async function historyError(root: string, cause: string, hint: string): Promise<UserError> {
  const shallow = (await git(root, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
  return shallow
    ? new UserError(`${cause} in this shallow history`, "Run git fetch --unshallow first")
    : new UserError(cause, hint);
}
