// Digests of what lies on the disk, so that staging or committing a file changes none of them.
import { join } from "node:path";
import { tryGit } from "../../../git/run.ts";
import { lstat, readNamedFile } from "../../../store/files.ts";
import { sha256 } from "../../../store/hash.ts";

export const ABSENT = "absent";
export const EXECUTABLE = " executable";
const HASHED_BYTES = 8 << 20;

/** Of the content alone. Ledgers and packets store it, so it must stay as it is. */
export function fileDigest(path: string): string {
  const info = lstat(path);
  if (!info) return ABSENT;
  if (info.isSymlink) return sha256(Deno.readLinkSync(path)).slice(0, 16);
  if (!info.isFile) return "not a file";
  return info.size > HASHED_BYTES
    ? `${info.size} ${info.mtime?.getTime()}`
    : sha256(readNamedFile(path, HASHED_BYTES)).slice(0, 16);
}

/** Also tells whether a file is executable, and which commit a submodule is at. */
export async function fileState(path: string): Promise<string> {
  const digest = await checkedOutCommit(path) ?? fileDigest(path);
  return isExecutable(lstat(path)) ? digest + EXECUTABLE : digest;
}

export function isExecutable(info: Deno.FileInfo | undefined): boolean {
  return info !== undefined && info.isFile && ((info.mode ?? 0) & 0o100) !== 0;
}

/** Undefined unless the folder is the root of a repository that has a commit. */
export async function checkedOutCommit(folder: string): Promise<string | undefined> {
  if (!lstat(folder)?.isDirectory || !lstat(join(folder, ".git"))) return undefined;
  const { code, stdout } = await tryGit(folder, ["rev-parse", "--show-prefix", "HEAD"]);
  const [prefix, commit] = stdout.split("\n");
  // Git passes over a damaged `.git`, and would answer for the repository around it.
  return code === 0 && prefix === "" ? commit : undefined;
}
