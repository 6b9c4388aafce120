// A file that governs a gate is read from the base of a change, so that the change cannot loosen its own gate.
import { resolve } from "node:path";
import { unique } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { realPath } from "../store/result_folder.ts";
import { formatBytes } from "../text/strings.ts";
import { projectPath } from "./open.ts";
import { findEntry, isRegular, readRequired, type Snapshot } from "./snapshot.ts";
import { realPathOf } from "./symlinks.ts";

export interface TrackedCopies {
  /** Undefined where that side has no such file. */
  inBase: Uint8Array | undefined;
  inChange: Uint8Array | undefined;
}

/** `name` is from the command line. Undefined if neither side tracks the file, as when it lies outside the project. */
export async function trackedCopies(
  change: Snapshot,
  base: Snapshot,
  name: string,
  limit: number,
): Promise<TrackedCopies | undefined> {
  // A symlink of the change must not lead the name away from the base's file.
  const spellings = [
    pathInside(change.root, resolve(name)),
    projectPath(change, name),
    pathInside(change.root, realPath(name)),
  ];
  const paths = unique(spellings.filter((path) => path !== undefined));
  const [inBase, inChange] = [
    await firstOf(base, paths, name, limit),
    await firstOf(change, paths, name, limit),
  ];
  return inBase || inChange ? { inBase, inChange } : undefined;
}

async function firstOf(
  snapshot: Snapshot,
  paths: readonly string[],
  name: string,
  limit: number,
): Promise<Uint8Array | undefined> {
  for (const path of paths) {
    const entry = findEntry(snapshot, realPathOf(snapshot, path));
    if (!entry) continue;
    const side = snapshot.commit === undefined ? "" : ` in ${snapshot.commit.slice(0, 12)}`;
    if (!isRegular(entry)) throw new UserError(`${name}${side} does not lead to a file of the repository`);
    if (entry.conflicted) {
      throw new UserError(`${name} has a merge conflict`, "Resolve it and stage the file");
    }
    const content = await readRequired(snapshot, entry, limit);
    if (content.status === "read") return content.bytes;
    throw new UserError(`${name}${side} is larger than ${formatBytes(limit)}`);
  }
  return undefined;
}
