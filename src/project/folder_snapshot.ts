import { join } from "node:path";
import { compareText } from "../core/collections.ts";
import { systemReason } from "../core/errors.ts";
import { childOf, isWithin } from "../core/paths.ts";
import { lstat } from "../store/files.ts";
import { gitBlobId } from "../store/hash.ts";
import { linkTarget, permissionsOf } from "../store/portable_files.ts";
import type { Project } from "../store/result_folder.ts";
import { encodeUtf8 } from "../text/decode.ts";
import {
  type Content,
  type Entry,
  isRegular,
  isSymlink,
  MODE,
  type ReadLimits,
  type Snapshot,
} from "./snapshot.ts";
import { resolveSymlinks, TARGET_LIMITS } from "./symlinks.ts";

const NEVER_ENTERED = "node_modules";
/** A manifest above a skill says which plugin it belongs to. */
const MANIFEST_FOLDER = /(?:^|\/)(?:\.\w+-plugin|\.github|\.github\/plugin)$/;
const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** Plain folders. Only the files at the root and what lies in or on the way to `scopes` are listed. */
export function openFolderSnapshot(project: Project, scopes: readonly string[]): Snapshot {
  return { ...diskSnapshot(project, listFolders(project.root, scopes)), isPartial: true };
}

export function diskSnapshot(
  project: Project,
  entries: Entry[],
  locate = (path: string): string => `${project.root}/${path}`,
): Snapshot {
  const read = (wanted: readonly Entry[], limits: ReadLimits): Content[] => {
    let remaining = limits.total;
    return wanted.map((entry) => {
      const content = readEntry(locate(entry.path), entry, Math.min(limits.each, remaining));
      if (content.status === "read") remaining -= content.bytes.length;
      return content;
    });
  };
  const links = entries.sort((a, b) => compareText(a.path, b.path)).filter(isSymlink);
  return {
    ...project,
    origin: "worktree",
    entries,
    symlinks: resolveSymlinks(links, read(links, TARGET_LIMITS)),
    read: (wanted, limits): Promise<Content[]> => Promise.resolve(read(wanted, limits)),
    close: (): Promise<void> => Promise.resolve(),
  };
}

/** `isIgnored` is not asked about the scopes themselves, or the folders on the way to them. */
export function listFolders(
  root: string,
  scopes: readonly string[],
  isIgnored: (path: string, isFolder: boolean) => boolean = () => false,
): Entry[] {
  const entries: Entry[] = [];
  const walk = (folder: string): void => {
    let children: Deno.DirEntry[];
    try {
      children = [...Deno.readDirSync(join(root, folder))];
    } catch {
      entries.push({ path: folder, mode: MODE.folder });
      return;
    }
    for (const child of children) {
      const path = childOf(folder, child.name);
      const leadsToScope = scopes.some((scope) => isWithin(path, scope));
      if (child.name === ".git" || (!leadsToScope && isIgnored(path, child.isDirectory))) continue;
      if (!child.isDirectory) entries.push({ path, mode: modeOnDisk(join(root, path)) });
      else if (
        !leadsToScope && !MANIFEST_FOLDER.test(path) && !scopes.some((scope) => isWithin(scope, path))
      ) continue;
      else if (child.name === NEVER_ENTERED && !leadsToScope) entries.push({ path, mode: MODE.folder });
      else walk(path);
    }
  };
  walk("");
  return entries;
}

export function modeOnDisk(path: string): string {
  const info = lstat(path);
  if (info?.isSymlink) return MODE.symlink;
  if (!info?.isFile) return MODE.special;
  return permissionsOf(path, info) & 0o100 ? MODE.executable : MODE.file;
}

function readEntry(path: string, entry: Entry, limit: number): Content {
  try {
    const size = entry.stamp && isRegular(entry) ? entry.stamp.size : sizeNow(path, entry);
    if (size === undefined) return { status: "unavailable", reason: "it changed while it was being read" };
    if (size > limit) return { status: "too-large", size };
    if (size === 0) return { status: "read", bytes: new Uint8Array(), oid: EMPTY_BLOB };
    const isLink = entry.mode === MODE.symlink && Deno.lstatSync(path).isSymlink;
    const bytes = isLink ? encodeUtf8(linkTarget(path)) : Deno.readFileSync(path);
    return { status: "read", bytes, oid: entry.oid ?? gitBlobId(bytes) };
  } catch (error) {
    return { status: "unavailable", reason: systemReason(error) };
  }
}

/** Undefined if something of another kind has taken the entry's place. */
function sizeNow(path: string, entry: Entry): number | undefined {
  const info = Deno.lstatSync(path);
  // Without the right to make symlinks, which is usual on Windows, Git writes a file that holds the target.
  return info.isFile || (info.isSymlink && entry.mode === MODE.symlink) ? info.size : undefined;
}
