// Opens what the command line names: a folder or an archive.
import { basename, dirname, join, posix, relative, resolve } from "node:path";
import { userFolders, type UserPlaces } from "../../clients/folders.ts";
import { UserError } from "../../core/errors.ts";
import { childOf, isWithin, parentOf, pathInside } from "../../core/paths.ts";
import { isEntryFileName } from "../../kinds/skill/discover.ts";
import { archiveOf } from "../../project/archive_name.ts";
import type { Snapshot } from "../../project/snapshot.ts";
import { lstat } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { listSome } from "../../text/strings.ts";
import { Disk, shownPath } from "./disk.ts";
import { combined, type Mounted } from "./mounted.ts";

export interface Opened {
  snapshot: Snapshot;
  /** Where each named thing starts in the snapshot. */
  roots: string[];
  /** Those of them that are not installed. */
  downloads: string[];
  disk: Disk;
  /** Every file of the archives, also outside the folders that were picked from them. */
  archived: Set<string>;
}

const WHAT_TO_NAME = "Name a folder, an archive or an installed skill";
export const IN_CLIENT_FOLDER = /^(.*?)[\\/]\.\w+(?:[\\/]skills?(?:[\\/]|$)|$)/;

/** Also true for any path that leads into an archive. */
export function isOnDisk(path: string): boolean {
  return archiveOf(path) !== undefined || lstat(path) !== undefined;
}

export async function openNamed(
  at: UserPlaces,
  names: readonly string[],
  disk = new Disk(),
): Promise<Opened> {
  const roots: string[] = [];
  const downloads: string[] = [];
  const inArchives: Mounted[][] = [];
  const archived = new Set<string>();
  for (const name of names) {
    const written = resolve(at.here, name);
    const archive = archiveOf(written);
    const isEntryFile = isEntryFileName(basename(written)) && (archive || lstat(realPath(written))?.isFile);
    const path = isEntryFile ? dirname(written) : written;
    const real = archive ? join(realPath(archive), relative(archive, path)) : realPath(path);
    const root = shownPath(at, real);
    if (roots.includes(root)) continue;
    roots.push(root);
    const holder = IN_CLIENT_FOLDER.exec(path)?.[1];
    if (holder === undefined) downloads.push(root);
    if (archive) {
      const { all, picked } = await mountArchive(at, realPath(archive), pathInside(archive, path)!);
      inArchives.push(picked);
      for (const file of all) archived.add(file);
    } else if (lstat(real)?.isDirectory) disk.add(real, root, boundaryOf(at, path, holder));
    else if (lstat(real)) {
      throw new UserError(`${name} is not a folder, .zip, .skill or .tar.gz`, WHAT_TO_NAME);
    } else throw new UserError(`${name} does not exist`, WHAT_TO_NAME);
  }
  const onDisk = disk.snapshot();
  if (inArchives.length === 0) return { disk, roots, downloads, archived, snapshot: onDisk };
  const mounted = onDisk.entries.map((entry) => ({ path: entry.path, entry, from: onDisk }));
  const snapshot = combined([...mounted, ...inArchives.flat()], onDisk.symlinks);
  return { disk, roots, downloads, archived, snapshot };
}

/** The folder that a symlink may not leave. The links in the user's own skills folders may lead anywhere. */
function boundaryOf({ home }: UserPlaces, path: string, holder: string | undefined): string | undefined {
  const real = realPath(path);
  const clientHomes = home === undefined ? [] : userFolders(home).map((folder) => dirname(folder));
  if (clientHomes.some((folder) => [path, real].some((one) => pathInside(folder, one) !== undefined))) {
    return undefined;
  }
  const project = holder === undefined ? real : realPath(holder);
  return pathInside(project, real) === undefined ? real : project;
}

/** Under the paths that a report shows. `picked` is what lies in the folder `inside` of the archive. */
async function mountArchive(
  at: UserPlaces,
  archive: string,
  inside: string,
): Promise<{ all: string[]; picked: Mounted[] }> {
  const shown = shownPath(at, archive);
  const from = await (await import("../../project/archive.ts")).openArchive(archive, archive, shown);
  const entries = from.entries.filter(({ path }) => isWithin(inside, parentOf(path)));
  if (entries.length === 0 && inside !== "") {
    const skills = from.entries.filter(({ path }) => isEntryFileName(path))
      .map(({ path }) => posix.join(shown, parentOf(path)));
    throw new UserError(
      `${shown} holds no folder ${inside}`,
      skills.length > 0 ? `Name ${listSome(skills, 3, "or")}` : "It holds no skill",
    );
  }
  return {
    all: from.entries.map(({ path }) => childOf(shown, path)),
    picked: entries.map((entry) => ({ path: childOf(shown, entry.path), entry, from })),
  };
}
