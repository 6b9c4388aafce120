// The ids that Git gives to the content of files.
import { join } from "node:path";
import { chunks } from "../../../core/collections.ts";
import { readIndex } from "../../../git/repository.ts";
import { filterOverrides, git } from "../../../git/run.ts";
import { lstat } from "../../../store/files.ts";

/** Keeps a command line within the limit of Windows. */
const PATHS_PER_CALL = 100;

/** Of the regular files among `paths`. Git computes them, because it may convert line endings first. */
export async function blobIds(root: string, paths: readonly string[]): Promise<Map<string, string>> {
  const config = await filterOverrides(root);
  const ids = new Map<string, string>();
  for (const some of chunks(paths.filter((path) => lstat(join(root, path))?.isFile), PATHS_PER_CALL)) {
    const lines = (await git(root, ["hash-object", "--", ...some], config)).split("\n");
    some.forEach((path, at) => ids.set(path, lines[at]!));
  }
  return ids;
}

/** Also of the files that a sparse checkout leaves out. */
export async function presentBlobs(root: string, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const ids = await blobIds(root, paths);
  const absent = new Set(paths.filter((path) => !lstat(join(root, path))));
  if (absent.size === 0) return ids;
  const index = await readIndex(root);
  const skipped = new Set(index.skipped);
  for (const { path, oid } of index.entries) {
    if (absent.has(path) && skipped.has(path)) ids.set(path, oid);
  }
  return ids;
}
