// Opens what was named as a commit has it, for --since.
import { join, resolve } from "node:path";
import type { UserPlaces } from "../../clients/folders.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import {
  ancestorsOf,
  below,
  childOf,
  isWithin,
  lastSegment,
  parentOf,
  pathInside,
} from "../../core/paths.ts";
import { findCommit, findRepository, listCommit, readIndex } from "../../git/repository.ts";
import { isEntryFileName } from "../../kinds/skill/discover.ts";
import { archiveOf } from "../../project/archive_name.ts";
import { type Entry, findEntry, isRegular, MODE, type Snapshot } from "../../project/snapshot.ts";
import { lstat } from "../../store/files.ts";
import { shownPath } from "./disk.ts";
import { combined, type Mounted } from "./mounted.ts";
import { IN_CLIENT_FOLDER, type Opened } from "./named.ts";
import { openWithSubmodules } from "./submodules.ts";

/** Its files have the paths that they have now. */
export async function openEarlier(at: UserPlaces, ref: string, now: Opened): Promise<Snapshot> {
  const folders = now.roots.map((root) => resolve(at.here, root));
  const repository = await repositoryOf(at, ref, folders);
  const outside = folders.find((folder) => pathInside(repository, folder) === undefined);
  if (outside !== undefined) {
    throw new UserError(`${outside} lies outside ${repository}`, "Name one repository at a time");
  }
  const { snapshot: from, missing } = await openWithSubmodules(repository, ref);
  const mounted = new Map<string, Mounted>();
  const symlinks = new Map<string, string>();
  const isGone = ({ path }: Pick<Entry, "path">): boolean => !lstat(join(repository, path));
  // What a sparse checkout leaves out was not removed, and may have changed.
  const sparse = new Set((await readIndex(repository)).skipped.filter((path) => isGone({ path })));
  const entriesIn = (inside: string): Entry[] =>
    from.entries.filter(({ path }) => isWithin(inside, path) && !sparse.has(path));
  const mount = (inside: string, entries: Entry[], path: string, mayFollow: boolean): void => {
    const skills = new Set(skillFoldersAmong(entries));
    for (const entry of entries) {
      const place = entry.path === inside ? path : childOf(path, below(inside, entry.path));
      if (isRegular(entry)) mounted.set(place, { path: place, entry, from });
      const target = from.symlinks.get(entry.path);
      if (!mayFollow || target === undefined) continue;
      const isAlias = isWithin(inside, target) && !findEntry(from, target) &&
        !ancestorsOf(entry.path).some((up) => skills.has(up));
      if (isAlias) symlinks.set(place, target === inside ? path : childOf(path, below(inside, target)));
      else if (!isWithin(target, entry.path)) mount(target, entriesIn(target), place, false);
    }
  };
  for (const folder of folders) {
    const inside = pathInside(repository, folder)!;
    const root = shownPath(at, folder);
    const entries = entriesIn(inside);
    mount(inside, entries, root, true);
    for (const path of missing.filter((path) => isWithin(inside, path) || isWithin(path, inside))) {
      const reason =
        `the submodule lacks the commit that ${ref} names, so all of it counts as new. Fetch that commit`;
      now.disk.unread.set(shownPath(at, join(repository, path)), reason);
    }
    for (const path of [...sparse].filter((path) => isWithin(inside, path))) {
      const outermost = [path, ...ancestorsOf(path)].findLast((up) => isGone({ path: up }))!;
      now.disk.unread.set(shownPath(at, join(repository, outermost)), "the sparse checkout leaves it out");
    }
    if (entries.length > 0) continue;
    const skills = skillFoldersAmong(now.snapshot.entries).filter((one) => isWithin(root, one));
    const gone = from.entries.filter((entry) => isEntryFileName(entry.path) && isGone(entry));
    for (const old of formerPlaces(inside, skills.map((one) => below(root, one)), skillFoldersAmong(gone))) {
      mount(old, entriesIn(old).filter(isGone), root, true);
    }
  }
  return { ...combined([...mounted.values()], symlinks), close: from.close };
}

/** For a folder in a submodule, a ref of the project around it comes before one of its own. */
async function repositoryOf(at: UserPlaces, ref: string, folders: readonly string[]): Promise<string> {
  const first = folders[0] ?? at.here;
  const own = folders.some(archiveOf) ? undefined : findRepository(first);
  if (own !== undefined && await isSubmoduleAt(at, ref, own)) return at.project;
  if (own !== undefined && await findCommit(own, ref)) return own;
  const kinds = own === undefined ? "folder or archive" : "folder, archive or commit";
  throw new UserError(
    `--since ${ref} names no ${kinds}`,
    "A commit needs skills that lie in a Git repository",
  );
}

async function isSubmoduleAt({ project }: UserPlaces, ref: string, repository: string): Promise<boolean> {
  const inside = pathInside(project, repository);
  const commit = inside && findRepository(project) && await findCommit(project, ref);
  if (!inside || !commit) return false;
  const entries = await listCommit(project, commit);
  return entries.some(({ path, mode }) => mode === MODE.gitlink && isWithin(path, inside));
}

/** Where the new `folder` was moved from: the folders that held its `skills`, at the same paths, and lost them. */
function formerPlaces(folder: string, skills: readonly string[], gone: readonly string[]): string[] {
  const goneByName = groupBy(gone, lastSegment);
  const places = skills.flatMap((skill) => {
    const namesakes = goneByName.get(lastSegment(skill || folder)) ?? [];
    if (skill === "") return namesakes.slice(0, 1);
    const old = namesakes.find((one) => `/${one}`.endsWith(`/${skill}`));
    return old === undefined ? [] : [old.slice(0, -skill.length).replace(/\/$/, "")];
  });
  // A move into a client's folder installs the skills, and that is new.
  const isInstalled = (path: string): boolean => IN_CLIENT_FOLDER.test(`/${path}`);
  return unique(places).filter((place) => isInstalled(place) || !isInstalled(folder));
}

function skillFoldersAmong(entries: readonly Entry[]): string[] {
  return entries.filter(({ path }) => isEntryFileName(path)).map(({ path }) => parentOf(path));
}
