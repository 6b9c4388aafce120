// The hashes that installers keep in their locks, and how a skill's files compare with them.
import { createHash } from "node:crypto";
import { compareText, groupBy } from "../../core/collections.ts";
import { gitBlobId, sha256 } from "../../store/hash.ts";
import { decodeVerbatim, encodeUtf8, textOf } from "../../text/decode.ts";
import { listSome } from "../../text/strings.ts";
import type { LockState } from "./schema.ts";

export interface LockedFile {
  /** From the skill's folder. */
  path: string;
  bytes: Uint8Array;
  isExecutable: boolean;
}

export const ONLY_LINE_ENDINGS = "only line endings differ";
export const LOST_ENTRY_FILE = "SKILL.md is missing";
/** What the `skills` installer hashes, and then does not copy. */
export const DROPPED = /(?:^|\/)(?:metadata\.json$|__pycache__\/|__pypackages__\/)/;

/** `dropped` gives the files that the source has and the installer left out, if the source is at hand. */
export function compareWithFolderHash(
  files: readonly LockedFile[],
  hash: string,
  dropped: () => LockedFile[],
): LockState {
  const hashOf = hash.length === 40 ? gitTreeId : folderHash;
  if (hashOf(files) === hash) return { lock: "matches" };
  const missing = dropped().filter(({ path }) => !files.some((file) => file.path === path));
  if (missing.length > 0 && hashOf([...files, ...missing]) === hash) {
    return {
      lock: "matches",
      lockNote: `the installer left out ${listSome(missing.map(({ path }) => path))}`,
    };
  }
  for (const ending of ["\n", "\r\n"]) {
    const converted = files.map((file) => ({ ...file, bytes: withEnding(file.bytes, ending) }));
    if (hashOf([...converted, ...missing]) === hash) return { lock: "changed", lockNote: ONLY_LINE_ENDINGS };
  }
  const uncached = files.filter(({ path }) => !/(?:^|\/)__pycache__\//.test(path));
  const hasOnlyCache = uncached.length < files.length && hashOf([...uncached, ...missing]) === hash;
  return hasOnlyCache ? { lock: "changed", lockNote: "only __pycache__ was added" } : { lock: "changed" };
}

/** For APM, which lists a hash for each file. Its newer versions hash text with LF, and its older ones the bytes. */
export function compareWithFileHashes(
  files: readonly LockedFile[],
  hashes: ReadonlyMap<string, string>,
): LockState {
  const differences: string[] = [];
  let differsInEndings = false;
  for (const { path, bytes } of files) {
    const hash = hashes.get(path);
    if (hash === undefined) differences.push(`${path} was added`);
    else if (hash === sha256(bytes)) continue;
    else if (["\n", "\r\n"].some((ending) => hash === sha256(withEnding(bytes, ending)))) {
      differsInEndings = true;
    } else differences.push(`${path} was edited`);
  }
  const present = new Set(files.map(({ path }) => path));
  for (const path of hashes.keys()) if (!present.has(path)) differences.push(`${path} is missing`);
  if (differences.length > 0) return { lock: "changed", lockNote: listSome(differences) };
  return differsInEndings ? { lock: "changed", lockNote: ONLY_LINE_ENDINGS } : { lock: "matches" };
}

/** The installer sorts in its user's locale. English gives the same order as most, and the same on every machine. */
function folderHash(files: readonly LockedFile[]): string {
  const hash = createHash("sha256");
  for (const { path, bytes } of files.toSorted((a, b) => a.path.localeCompare(b.path, "en"))) {
    hash.update(path).update(bytes);
  }
  return hash.digest("hex");
}

/** The installer's lock in the home folder holds this for a skill from GitHub. */
function gitTreeId(files: readonly LockedFile[]): string {
  const children = groupBy(files, ({ path }) => /^[^/]*\/?/.exec(path)![0]);
  const rows = [...children].sort(([a], [b]) => compareText(a, b)).flatMap(([name, inside]) => {
    const isFolder = name.endsWith("/");
    const mode = isFolder ? "40000" : inside[0]!.isExecutable ? "100755" : "100644";
    const id = isFolder
      ? gitTreeId(inside.map((file) => ({ ...file, path: file.path.slice(name.length) })))
      : gitBlobId(inside[0]!.bytes);
    const binaryId = id.match(/../g)!.map((pair) => parseInt(pair, 16));
    return [...encodeUtf8(`${mode} ${isFolder ? name.slice(0, -1) : name}\0`), ...binaryId];
  });
  return createHash("sha1").update(`tree ${rows.length}\0`).update(new Uint8Array(rows)).digest("hex");
}

/** Git takes a file with a NUL or a lone CR for binary, and never converts it. */
function withEnding(bytes: Uint8Array, ending: string): Uint8Array {
  if (textOf(bytes) === undefined) return bytes;
  const text = decodeVerbatim(bytes);
  return /\0|\r(?!\n)/.test(text) ? bytes : encodeUtf8(text.replace(/\r?\n/g, ending));
}
