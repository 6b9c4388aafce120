// The scripts that skills run and do not hold, such as `../_shared/setup.sh`, and the code that clients load.
import { resolve } from "node:path";
import { clientModules } from "../../catalog/shared_scripts.ts";
import type { UserPlaces } from "../../clients/folders.ts";
import { unlessUserError } from "../../core/errors.ts";
import { ancestorsOf, isWithin, resolveFrom } from "../../core/paths.ts";
import { isArchive } from "../../project/archive_name.ts";
import { type Entry, findEntry, isRegular, type Snapshot } from "../../project/snapshot.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { isNamedAsMedia, isNamedAsText } from "../../security/files.ts";
import { lstat } from "../../store/files.ts";
import { shownPath } from "./disk.ts";
import type { Examined } from "./handler.ts";
import type { Opened } from "./named.ts";

export type Runner = Pick<Examined, "name" | "runPaths"> & { folder: string };

/** Those that the snapshot has outside any skill: by their plugin, or else by the folder around script and skill. */
export function sharedScripts(
  snapshot: Snapshot,
  skills: readonly Runner[],
  pluginRoots: ReadonlySet<string>,
): Map<string, Entry[]> {
  const skillFolders = new Set(skills.map(({ folder }) => folder));
  const byHolder = new Map<string, Entry[]>();
  const seen = new Set<Entry>();
  const add = (holder: string, entry: Entry): void => {
    if (!byHolder.has(holder)) byHolder.set(holder, []);
    byHolder.get(holder)!.push(entry);
  };
  for (const { path, foundAt, root } of clientModules(snapshot)) {
    const entry = findEntry(snapshot, path)!;
    if (!isRegular(entry) || seen.has(entry) || ancestorsOf(foundAt).some((up) => skillFolders.has(up))) {
      continue;
    }
    seen.add(entry);
    add(root, entry);
  }
  for (const { folder, runPaths } of skills) {
    for (const path of runPaths.filter(mayBeProgram)) {
      const entry = entryAt(snapshot, folder, path);
      if (!entry || seen.has(entry)) continue;
      seen.add(entry);
      const above = ancestorsOf(entry.path);
      if (above.some((up) => skillFolders.has(up))) continue;
      const holder = above.find((up) => pluginRoots.has(up)) ?? above.find((up) => isWithin(up, folder))!;
      add(holder, entry);
    }
  }
  return byHolder;
}

/** Names those that exist and that the snapshot lacks. */
export function noteUnreadScripts(at: UserPlaces, opened: Opened, skills: readonly Runner[]): void {
  const { snapshot, disk, archived } = opened;
  for (const { name, folder, runPaths } of skills) {
    // Behind a symlink, `..` leads elsewhere than it reads.
    const starts = [resolve(at.here, folder), disk.skills.get(folder) ?? []].flat();
    for (const path of runPaths.filter(mayBeProgram)) {
      if (entryAt(snapshot, folder, path)) continue;
      const isPackage = path.includes("node_modules/");
      for (const place of starts.map((start) => resolve(start, path))) {
        const shown = shownPath(at, place);
        if (findEntry(snapshot, shown) || disk.unread.has(shown)) continue;
        // Of a download that is an archive, the top folder is a file.
        if (isArchive(place) && opened.roots.includes(shown)) continue;
        const info = unlessUserError(() => lstat(place));
        const exists = archived.has(shown) || (info !== undefined && (isPackage || !info.isDirectory));
        if (!exists) continue;
        const why = isPackage
          ? "node_modules is not entered"
          : "it lies outside. Name a folder that holds both";
        disk.unread.set(shown, `the skill ${name} runs it, and ${why}`);
      }
    }
  }
}

function mayBeProgram(path: string): boolean {
  return !isNamedAsText(path) && !isNamedAsMedia(path);
}

function entryAt(snapshot: Snapshot, folder: string, path: string): Entry | undefined {
  const resolved = resolveFrom(folder, path);
  const entry = resolved === undefined ? undefined : findEntry(snapshot, realPathOf(snapshot, resolved));
  return entry && isRegular(entry) ? entry : undefined;
}
