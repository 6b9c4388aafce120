// The one way to change a file that belongs to the user.
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { attempt, UserError } from "../core/errors.ts";
import { lstat, removeQuietly, TEMPORARY_PREFIX, writeNewFile } from "./files.ts";
import { sha256 } from "./hash.ts";

/** Someone else changed, created or removed the file after it was read. It was left as they wrote it. */
export class FileChanged extends UserError {
  constructor(path: string) {
    super(`${path} changed after it was read, so it was left alone`, "Run the command again");
  }
}

/** Writes `next` if the file still holds `expected`. With null, the file must not exist yet. */
export function replaceUserFile(path: string, expected: Uint8Array | null, next: Uint8Array): void {
  editUserFile(path, (before) => {
    if (!sameContent(before, expected)) throw new FileChanged(path);
    if (before && sameContent(before, next)) return before;
    refuseHardLinks(path);
    return next;
  });
}

/** For a file that people write. A rename parts it from its links, and a write in place changes files that nobody named. */
export function refuseHardLinks(path: string): void {
  const info = lstat(path);
  if (!info?.isFile || (info.nlink ?? 1) <= 1) return;
  throw new UserError(
    `${path} has hard links, which an edit would split, so it was left alone`,
    "Edit it by hand, or put a copy in its place",
  );
}

/**
 * Replaces the file with what `edit` makes of its bytes, which are null if there is no file yet. Parallel runs
 * take turns, readers never see a part, and the mode and owner stay. If `edit` throws, or returns the very
 * array that it was given, nothing is written. The file's folder must exist.
 */
export function editUserFile(path: string, edit: (before: Uint8Array | null) => Uint8Array): void {
  const lockPath = besideFile(path, "lock");
  const lock = attempt(`write ${path}`, () => acquireLock(lockPath));
  try {
    const before = readRegularFile(path);
    const next = edit(before);
    if (next !== before) attempt(`write ${path}`, () => renameOver(path, before, next));
  } finally {
    removeQuietly(lockPath);
    lock.close();
  }
}

/** Whoever may read the file may then run it. */
export function makeExecutable(path: string): void {
  if (Deno.build.os === "windows") {
    throw new UserError(`${path} cannot get a run bit on Windows`, "Run git update-index --chmod=+x on it");
  }
  const mode = lstat(path)!.mode! & 0o7777;
  attempt(`change the mode of ${path}`, () => Deno.chmodSync(path, mode | (mode & 0o444) >> 2));
}

/** The name is the same in every run, so the next edit clears away what a killed run left. */
function besideFile(path: string, role: "lock" | "draft"): string {
  // Some file systems take names that differ in case for one file.
  const key = sha256(basename(path).toLowerCase()).slice(0, 16);
  return join(dirname(path), `${TEMPORARY_PREFIX}${key}.${role}`);
}

/** Waits for the system's lock on `lockPath`, which is freed even if its holder is killed. */
function acquireLock(lockPath: string): Deno.FsFile {
  while (true) {
    if (lstat(lockPath)?.isFile === false) throw new UserError(`${lockPath} is in the way`, "Remove it");
    const lock = Deno.openSync(lockPath, { create: true, write: true });
    lock.lockSync(true);
    // The last holder removes the file, and a lock on a removed file keeps nobody out.
    if (lstat(lockPath)?.ino === lock.statSync().ino) return lock;
    lock.close();
  }
}

function readRegularFile(path: string): Uint8Array | null {
  const info = lstat(path);
  if (!info) return null;
  if (info.isSymlink) {
    throw new UserError(`${path} is a symlink, and skillrev never writes through one`, "Name the real file");
  }
  if (!info.isFile) throw new UserError(`${path} is not a regular file`);
  return attempt(`read ${path}`, () => Deno.readFileSync(path));
}

function renameOver(path: string, before: Uint8Array | null, next: Uint8Array): void {
  const original = lstat(path);
  const draft = besideFile(path, "draft");
  removeQuietly(draft);
  try {
    writeNewFile(draft, next, { mode: original && 0o600, durable: true });
    if (original) copyOwnerAndMode(original, draft);
    // An editor takes no lock, so it may have saved in the meantime.
    if (!sameContent(readRegularFile(path), before)) throw new FileChanged(path);
    Deno.renameSync(draft, path);
  } catch (error) {
    removeQuietly(draft);
    throw error;
  }
}

function copyOwnerAndMode({ uid, gid, mode }: Deno.FileInfo, path: string): void {
  if (Deno.build.os === "windows") return;
  try {
    Deno.chownSync(path, Deno.uid() === 0 ? uid : null, gid);
  } catch {
    // A user may edit a file of a group that they are not in, but cannot give a file to that group.
  }
  // A file system that gives every file one mode may refuse to set it.
  if (lstat(path)?.mode !== mode) Deno.chmodSync(path, mode! & 0o7777);
}

function sameContent(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a === null || b === null ? a === b : Buffer.compare(a, b) === 0;
}
