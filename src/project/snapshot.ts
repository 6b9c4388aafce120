import { firstIndexWhere, perObject } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import type { Project } from "../store/result_folder.ts";

export const MODE = {
  file: "100644",
  executable: "100755",
  symlink: "120000",
  gitlink: "160000",
  /** A folder on disk that was not entered. */
  folder: "040000",
  /** A pipe, socket or device on disk. */
  special: "000000",
} as const;

export interface Entry {
  path: string;
  mode: string;
  /** Git's object id. On disk it is known only once the file has been read. */
  oid?: string;
  /** For a file on disk that has its id from Git: its size and time. Git's filters can change it under one id. */
  stamp?: { size: number; time: number | undefined };
  conflicted?: true;
}

export type Content =
  | { status: "read"; bytes: Uint8Array; oid: string }
  | { status: "too-large"; size: number; oid?: string }
  | { status: "unavailable"; reason: string };

export interface ReadLimits {
  each: number;
  total: number;
}

/** Where each symlink ends, of those that stay inside their snapshot. */
export type Symlinks = ReadonlyMap<string, string>;

/** The files under review: Git's index, a commit, or plain folders. */
export interface Snapshot extends Project {
  origin: "index" | "ref" | "worktree";
  /** The commit that `--ref` named. */
  commit?: string;
  entries: readonly Entry[];
  /** Only some folders were listed, so the disk must tell whether another path exists. */
  isPartial?: true;
  /** A download, held in memory. Its own settings and comments have no say. */
  isArchive?: true;
  symlinks: Symlinks;
  /** What `.gitignore` files left out, where Git could not be asked which files are tracked. */
  ignored?: readonly string[];
  /** The tracked files that a sparse checkout leaves off the disk. */
  notCheckedOut?: readonly string[];
  /** Reads regular files, and the targets that symlinks name. Never follows one. */
  read(entries: readonly Entry[], limits: ReadLimits): Promise<Content[]>;
  close(): Promise<void>;
}

const byPath = perObject((entries: readonly Entry[]) => new Map(entries.map((entry) => [entry.path, entry])));

export function findEntry({ entries }: Snapshot, path: string): Entry | undefined {
  return byPath(entries).get(path);
}

const sortedPaths = perObject((entries: readonly Entry[]) => entries.map(({ path }) => path).sort());

/** The paths in a folder and below it. */
export function filesIn({ entries }: Snapshot, folder: string): string[] {
  const paths = sortedPaths(entries);
  if (folder === "") return [...paths];
  const indexOf = (bound: string): number => firstIndexWhere(paths, (path) => path >= bound);
  // "0" is the character after "/".
  return paths.slice(indexOf(`${folder}/`), indexOf(`${folder}0`));
}

/** Undefined unless it is a regular file, within the limit, that can be read. */
export async function readFile(
  snapshot: Snapshot,
  path: string,
  limit: number,
): Promise<Uint8Array | undefined> {
  const entry = findEntry(snapshot, path);
  if (!entry || !isRegular(entry)) return undefined;
  const [content] = await snapshot.read([entry], { each: limit, total: limit });
  return content?.status === "read" ? content.bytes : undefined;
}

/** The file is there, but its content is not at hand. */
export class ContentUnavailable extends UserError {}

/** For a file that the gate rests on, so that one which cannot be read never counts as absent. */
export async function readRequired(
  snapshot: Snapshot,
  entry: Entry,
  limit: number,
): Promise<Exclude<Content, { status: "unavailable" }>> {
  const content = (await snapshot.read([entry], { each: limit, total: limit }))[0]!;
  if (content.status !== "unavailable") return content;
  const commit = snapshot.commit?.slice(0, 12);
  if (commit === undefined) throw new ContentUnavailable(`cannot read ${entry.path}: ${content.reason}`);
  throw new ContentUnavailable(
    `cannot read ${entry.path} of commit ${commit}: ${content.reason}`,
    `In a partial clone, git diff --stat ${commit} fetches what differs`,
  );
}

/** Like `readFile`, but throws if the file is there and cannot be read. */
export async function readIfPresent(
  snapshot: Snapshot,
  path: string,
  limit: number,
): Promise<Uint8Array | undefined> {
  const entry = findEntry(snapshot, path);
  if (!entry || !isRegular(entry)) return undefined;
  const content = await readRequired(snapshot, entry, limit);
  return content.status === "read" ? content.bytes : undefined;
}

export function isRegular({ mode }: Entry): boolean {
  return mode.startsWith("100");
}

export function isSymlink({ mode }: Entry): boolean {
  return mode === MODE.symlink;
}

export function describeMode(mode: string): string {
  if (mode === MODE.symlink) return "a symlink";
  if (mode === MODE.gitlink) return "a gitlink (submodule)";
  return mode === MODE.folder ? "a folder that was not entered" : "not a regular file";
}
