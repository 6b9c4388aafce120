// Where the symlinks of a snapshot lead. Nothing on the disk is followed.
import { ancestorsOf, below, childOf, parentOf } from "../core/paths.ts";
import { decodeLossy } from "../text/decode.ts";
import {
  type Content,
  type Entry,
  isSymlink,
  type ReadLimits,
  type Snapshot,
  type Symlinks,
} from "./snapshot.ts";

export const TARGET_LIMITS: ReadLimits = { each: 4096, total: Infinity };
const MOST_LINKS = 16;

export async function readSymlinks({ entries, read }: Pick<Snapshot, "entries" | "read">): Promise<Symlinks> {
  const links = entries.filter(isSymlink);
  return resolveSymlinks(links, await read(links, TARGET_LIMITS));
}

/** `contents` are those of `links`, which are all the symlinks of one snapshot. */
export function resolveSymlinks(links: readonly Entry[], contents: readonly Content[]): Symlinks {
  const written = new Map(links.map(({ path }, at) => [path, targetIn(contents[at]!)]));
  const targets = new Map<string, string>();
  for (const { path } of links) {
    const target = follow(written, path);
    if (target !== undefined) targets.set(path, target);
  }
  return targets;
}

/** Where `path` lies, as far as its symlinks stay inside the snapshot. */
export function realPathOf({ symlinks }: Pick<Snapshot, "symlinks">, path: string): string {
  if (symlinks.size === 0) return path;
  const link = [path, ...ancestorsOf(path)].find((up) => symlinks.has(up));
  if (link === undefined) return path;
  // A target holds no symlink, so each step takes at least one segment off what is left.
  const target = symlinks.get(link)!;
  return link === path ? target : realPathOf({ symlinks }, childOf(target, below(link, path)));
}

/** The target as it is written. */
export async function writtenTarget(snapshot: Snapshot, link: Entry): Promise<string | undefined> {
  const [content] = await snapshot.read([link], TARGET_LIMITS);
  return targetIn(content!);
}

function targetIn(content: Content): string | undefined {
  return content.status === "read" ? decodeLossy(content.bytes) : undefined;
}

/** Undefined if the way leaves the snapshot or goes round in a circle. */
function follow(written: ReadonlyMap<string, string | undefined>, path: string): string | undefined {
  const ahead = path.split("/");
  let reached = "";
  let links = 0;
  while (ahead.length > 0) {
    const segment = ahead.shift()!;
    if (segment === "" || segment === ".") continue;
    if (segment === ".." && reached === "") return undefined;
    const next = segment === ".." ? parentOf(reached) : childOf(reached, segment);
    if (!written.has(next)) {
      reached = next;
      continue;
    }
    const target = written.get(next);
    if (target === undefined || target.startsWith("/") || ++links > MOST_LINKS) return undefined;
    ahead.unshift(...target.split("/"));
  }
  return reached;
}
