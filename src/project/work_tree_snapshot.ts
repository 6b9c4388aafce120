// The files on disk that belong to a project: the tracked ones, and the untracked ones that are not ignored.
import { unlessUserError } from "../core/errors.ts";
import { isWithin, parentOf } from "../core/paths.ts";
import { type GitEntry, readIndex, workTreePaths } from "../git/repository.ts";
import { filterOverrides, GitNotFound } from "../git/run.ts";
import { lstat, readNamedFile } from "../store/files.ts";
import type { Project } from "../store/result_folder.ts";
import { decodeLossy } from "../text/decode.ts";
import { diskSnapshot, listFolders, modeOnDisk } from "./folder_snapshot.ts";
import { type Entry, isRegular, MODE, type Snapshot } from "./snapshot.ts";

const MOST_BYTES = 8 << 20;

/** A scope that is ignored as a whole is read all the same, since the user has named it. */
export async function openWorkTreeSnapshot(project: Project, scopes: readonly string[]): Promise<Snapshot> {
  try {
    if (project.isRepository) return await listWithGit(project, scopes);
  } catch (error) {
    if (!(error instanceof GitNotFound)) throw error;
  }
  const isIgnored = (await import("./gitignore.ts")).gitignoreMatcher(project.root, scopes);
  const ignored: string[] = [];
  const entries = listFolders(project.root, scopes, (path, isFolder) => {
    if (!isIgnored(path, isFolder)) return false;
    ignored.push(path);
    return true;
  });
  return { ...diskSnapshot(project, entries), isPartial: true, ignored };
}

async function listWithGit(project: Project, scopes: readonly string[]): Promise<Snapshot> {
  const { root } = project;
  const lookAt = diskLookup(root);
  const [index, filtersOff] = await Promise.all([readIndex(root), filterOverrides(root)]);
  // Git compares the work tree with its index while this thread looks at the same files.
  const [{ unstaged, untracked }, tracked] = await Promise.all([
    workTreePaths(root, [""], filtersOff),
    Promise.resolve().then(() => index.entries.map((entry) => trackedEntry(entry, lookAt(entry.path)))),
  ]);
  const isEdited = new Set([...unstaged, ...index.unwatched]);
  const entries = tracked.filter((entry) => entry !== undefined).map((entry) =>
    (isEdited.has(entry.path) || entry.conflicted) && entry.mode !== MODE.gitlink
      ? editedEntry(root, entry)
      : entry
  );
  for (const path of untracked) {
    if (!path.endsWith("/")) entries.push({ path, mode: modeOnDisk(`${root}/${path}`) });
    else if (!isLinkedWorkTree(`${root}/${path}`)) {
      entries.push({ path: path.slice(0, -1), mode: MODE.gitlink });
    }
  }

  const unlisted = scopes.filter((scope) =>
    lookAt(scope) && !entries.some(({ path }) => isWithin(scope, path))
  );
  const isNamed = ({ path }: Entry): boolean => unlisted.some((scope) => isWithin(scope, path));
  const named = unlisted.length === 0 ? [] : listFolders(root, unlisted).filter(isNamed);
  return {
    ...diskSnapshot(project, [...entries, ...named]),
    notCheckedOut: index.skipped.filter((path) => !lookAt(path)),
  };
}

/** Undefined if the file was deleted, or a folder has taken its place. */
function trackedEntry(entry: GitEntry, info: Deno.FileInfo | undefined): Entry | undefined {
  if (!info || (info.isDirectory && entry.mode !== MODE.gitlink)) return undefined;
  // Git can overlook that something else lies in the place of a file.
  if (isRegular(entry) && !info.isFile) {
    return { path: entry.path, mode: info.isSymlink ? MODE.symlink : MODE.special };
  }
  const { path, mode, oid, conflicted } = entry;
  return { path, mode, oid, conflicted, stamp: { size: info.size, time: info.mtime?.getTime() } };
}

function editedEntry(root: string, tracked: Entry): Entry {
  const { path } = tracked;
  // Git holds a conflict open until the file is staged, even if it has been resolved on disk.
  const conflicted = tracked.conflicted && !isResolved(`${root}/${path}`) || undefined;
  const edited = { path, mode: modeOnDisk(`${root}/${path}`), conflicted };
  // On Windows only the index knows the run bit, and an edit does not change it.
  const keepsMode = Deno.build.os === "windows" && isRegular(tracked) && isRegular(edited);
  return keepsMode ? { ...edited, mode: tracked.mode } : edited;
}

function isResolved(path: string): boolean {
  const text = smallFileText(path);
  return text !== undefined && !/^<{7}/m.test(text);
}

/** Another checkout, such as agents keep in `.claude/worktrees`, is no part of this one. */
function isLinkedWorkTree(folder: string): boolean {
  return /^gitdir: .*[\\/]worktrees[\\/]/.test(smallFileText(`${folder}.git`) ?? "");
}

function smallFileText(path: string): string | undefined {
  const info = lstat(path);
  if (!info?.isFile || info.size > MOST_BYTES) return undefined;
  return unlessUserError(() => decodeLossy(readNamedFile(path, MOST_BYTES)));
}

/** Like `lstat`, but a path that leads through a symlink is absent. */
function diskLookup(root: string): (path: string) => Deno.FileInfo | undefined {
  const folders = new Map([["", true]]);
  const isRealFolder = (path: string): boolean => {
    if (!folders.has(path)) folders.set(path, lookAt(path)?.isDirectory ?? false);
    return folders.get(path)!;
  };
  const lookAt = (path: string): Deno.FileInfo | undefined =>
    isRealFolder(parentOf(path)) ? lstat(`${root}/${path}`) : undefined;
  return lookAt;
}
