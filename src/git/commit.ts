// Commits named files and nothing else. The rest of the index stays as it is.
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chunks } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { lstat } from "../store/files.ts";
import { filterOverrides, git, type GitConfig, literal, splitNul, tryGit } from "./run.ts";

/** Switches off hooks, signing and background jobs, so that the repository's settings cannot start a program. */
const NO_PROGRAMS: GitConfig = [
  ["core.hooksPath", "/dev/null"],
  ["commit.gpgSign", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
];

const INDEX_WAIT_MS = 2000;
/** Keeps a command line within the limit of Windows. */
const PATHS_PER_CALL = 100;
const OPERATIONS = {
  MERGE_HEAD: "a merge",
  CHERRY_PICK_HEAD: "a cherry-pick",
  REVERT_HEAD: "a revert",
  "rebase-merge": "a rebase",
  "rebase-apply": "a rebase",
};

/** Throws if a commit would fail. Call it before changing any file, so that nothing is left half done. */
export async function requireIdleRepository(root: string, otherwise: string): Promise<void> {
  const [folder, ...identities] = await Promise.all([
    git(root, ["rev-parse", "--git-dir"]),
    tryGit(root, ["var", "GIT_AUTHOR_IDENT"]),
    tryGit(root, ["var", "GIT_COMMITTER_IDENT"]),
  ]);
  if (identities.some(({ code }) => code !== 0)) {
    throw new UserError("Git does not know who commits", `Set user.name and user.email, or ${otherwise}`);
  }
  const exists = (name: string): boolean => lstat(resolve(root, folder.trimEnd(), name)) !== undefined;
  // The lock often belongs to a short command that an editor or a killed run started, so wait a little.
  for (let waited = 0; waited < INDEX_WAIT_MS && exists("index.lock"); waited += 50) await setTimeout(50);
  if (exists("index.lock")) {
    throw new UserError(
      "another Git command (index.lock exists) is in progress",
      `Wait for it, or ${otherwise}. If none is running, a killed one left its lock: ` +
        `remove ${resolve(root, folder.trimEnd(), "index.lock")}`,
    );
  }
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    if (exists(name)) {
      throw new UserError(`${operation} is in progress`, `Finish it first, or ${otherwise}`);
    }
  }
}

/** Those of `paths` that have a `filter` attribute, as under git-crypt or Git LFS. */
export async function filteredPaths(root: string, paths: readonly string[]): Promise<string[]> {
  const filtered: string[] = [];
  for (const some of chunks(paths, PATHS_PER_CALL)) {
    const fields = splitNul(await git(root, ["check-attr", "-z", "filter", "--", ...some]));
    for (const [path, , filter] of chunks(fields, 3)) {
      if (filter !== "unspecified" && filter !== "unset") filtered.push(path!);
    }
  }
  return filtered;
}

/** The staged versions of `paths` that are neither committed nor on the disk, so that a commit would drop them. */
export async function onlyStaged(
  root: string,
  paths: readonly string[],
): Promise<{ path: string; oid: string }[]> {
  const config = await filterOverrides(root);
  const diff = async (...args: string[]): Promise<string[]> =>
    splitNul(await git(root, ["diff", "--no-renames", "-z", ...args, "--", ...paths.map(literal)], config));
  const staged = await diff("--cached", "--raw", "--no-abbrev", "--diff-filter=AM");
  if (staged.length === 0) return [];
  const edited = new Set(await diff("--name-only"));
  return [...chunks(staged, 2)]
    .map(([record = "", path = ""]) => ({ path, oid: record.split(" ")[3]! }))
    .filter(({ path }) => edited.has(path));
}

export interface CommitResult {
  /** Undefined if nothing was committed. */
  commit?: string;
  /** The files that stopped the commit. No filter is ever run, so they would have entered history in clear. */
  filtered: string[];
}

/** Leaves out what Git ignores. */
export async function commitOnly(
  root: string,
  paths: readonly string[],
  message: string,
): Promise<CommitResult> {
  const config = [...NO_PROGRAMS, ...await filterOverrides(root)];
  const listed = async (...args: string[]): Promise<string[]> =>
    splitNul(await git(root, [...args, "-z", "--", ...paths.map(literal)], config));
  const wanted = await listed("ls-files", "--cached", "--others", "--exclude-standard");
  const filtered = await filteredPaths(root, wanted);
  if (wanted.length === 0 || filtered.length > 0) return { filtered };
  // A task may lie outside a sparse checkout's patterns. Older Git lacks --sparse, so pass it only if needed.
  const isSparse = (await tryGit(root, ["config", "--bool", "core.sparseCheckout"])).stdout.trim() === "true";
  await git(root, ["add", "--force", ...isSparse ? ["--sparse"] : [], "--", ...wanted.map(literal)], config);
  if ((await listed("diff", "--cached", "--name-only")).length === 0) return { filtered };
  await git(
    root,
    ["commit", "--quiet", "--only", `--message=${message}`, "--", ...wanted.map(literal)],
    config,
  );
  return { commit: (await git(root, ["rev-parse", "HEAD"])).trim(), filtered };
}
