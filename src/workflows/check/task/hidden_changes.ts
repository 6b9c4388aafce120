// Changes on the disk that no diff shows: those inside a submodule, and those that Git is told not to look for.
import { join } from "node:path";
import { type GitEntry, readIndex, untrackedPaths } from "../../../git/repository.ts";
import { git, tryGit } from "../../../git/run.ts";
import type { Omitted } from "../../../judgment/packet.ts";
import { lstat } from "../../../store/files.ts";
import { blobIds } from "./blobs.ts";
import { changedFiles, SUBMODULE_MODE } from "./diff.ts";
import { checkedOutCommit, isExecutable } from "./file_state.ts";

export interface HiddenChange extends Omitted {
  isTracked: boolean;
}

const UNWATCHED = "it was edited, but is marked assume-unchanged or skip-worktree, so no diff shows that";
const IN_SUBMODULE = "it is a change inside a submodule, and is not committed there";
const SYMLINK_MODE = "120000";
const EXECUTABLE_MODE = "100755";

export async function hiddenChanges(
  root: string,
  isWanted: (path: string) => boolean = () => true,
): Promise<HiddenChange[]> {
  const index = await readIndex(root);
  const [unwatched, skipped] = [new Set(index.unwatched), new Set(index.skipped)];
  // A sparse checkout leaves files out, which is no edit.
  const isLeftOut = (path: string): boolean => skipped.has(path) && !lstat(join(root, path));
  const suspects = index.entries.filter(({ path }) =>
    unwatched.has(path) && isWanted(path) && !isLeftOut(path)
  );
  const edited = await editedAmong(root, suspects);
  const changes = edited.map((path) => ({ path, reason: UNWATCHED, isTracked: true }));
  for (const { path, mode } of index.entries) {
    if (mode === SUBMODULE_MODE && isWanted(path)) changes.push(...await changesInSubmodule(root, path));
  }
  return changes;
}

async function changesInSubmodule(root: string, submodule: string): Promise<HiddenChange[]> {
  const folder = join(root, submodule);
  const commit = await checkedOutCommit(folder);
  if (!commit) return [];
  const edited = await changedFiles(folder, [commit, "--"]);
  const untracked = await untrackedPaths(folder, [""]);
  return [
    ...edited.map(({ path }) => ({ path, reason: IN_SUBMODULE, isTracked: true })),
    ...untracked.map((path) => ({ path, reason: IN_SUBMODULE, isTracked: false })),
    ...await hiddenChanges(folder),
  ].map((change) => ({ ...change, path: `${submodule}/${change.path}` }));
}

/** The entries that differ from what is on the disk. */
async function editedAmong(root: string, entries: readonly GitEntry[]): Promise<string[]> {
  if (entries.length === 0) return [];
  const keepsModes = (await tryGit(root, ["config", "--bool", "core.fileMode"])).stdout.trim() !== "false";
  const ids = await blobIds(root, entries.map(({ path }) => path));
  const isUnchanged = async ({ path, mode, oid }: GitEntry): Promise<boolean> => {
    const place = join(root, path);
    const info = lstat(place);
    if (mode === SUBMODULE_MODE) return (await checkedOutCommit(place) ?? oid) === oid;
    if (info?.isSymlink) {
      return mode === SYMLINK_MODE && Deno.readLinkSync(place) === await git(root, ["cat-file", "blob", oid]);
    }
    const hasItsMode = !keepsModes || isExecutable(info) === (mode === EXECUTABLE_MODE);
    return hasItsMode && ids.get(path) === oid;
  };
  const edited: string[] = [];
  for (const entry of entries) if (!await isUnchanged(entry)) edited.push(entry.path);
  return edited;
}
