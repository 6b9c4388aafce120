// The files that `git diff` lists as changed.
import { chunks } from "../../../core/collections.ts";
import { filterOverrides, git, splitNul } from "../../../git/run.ts";

/** To look inside a submodule, Git would run the filters that the submodule's own settings name. */
export const PLAIN_DIFF = [
  "diff",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--ignore-submodules=dirty",
];
export const SUBMODULE_MODE = "160000";

export interface ChangedFile {
  path: string;
  lines: number;
  binary: boolean;
}

export interface ChangedEntry {
  path: string;
  isNew: boolean;
  /** As Git would commit it. */
  mode: string;
  /** All zeros unless the index holds the file as it is on the disk. */
  oid: string;
}

/** `range` is one commit, which is compared with the disk, or two, and then any pathspecs. */
export async function changedFiles(root: string, range: readonly string[]): Promise<ChangedFile[]> {
  return readNumstat(await listDiff(root, ["--numstat", ...range]));
}

/** The rows of `git diff --numstat -z`. */
export function readNumstat(output: string): ChangedFile[] {
  return splitNul(output).map((row) => {
    const [, added = "", removed = "", path = ""] = /^(\S+)\t(\S+)\t(.*)$/s.exec(row) ?? [];
    return { path, lines: (Number(added) || 0) + (Number(removed) || 0), binary: added === "-" };
  });
}

export async function changedEntries(root: string, range: readonly string[]): Promise<ChangedEntry[]> {
  const fields = splitNul(await listDiff(root, ["--raw", "--no-abbrev", ...range]));
  return [...chunks(fields, 2)].map(([record = "", path = ""]) => {
    const [, mode = "", , oid = "", status] = record.split(" ");
    return { path, isNew: status === "A", mode, oid };
  });
}

async function listDiff(root: string, args: readonly string[]): Promise<string> {
  return await git(root, [...PLAIN_DIFF, "-z", ...args], await filterOverrides(root));
}
