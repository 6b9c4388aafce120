// Git's submodules: those that are not checked out, and what the others held at a commit.
import { join, resolve } from "node:path";
import type { UserPlaces } from "../../clients/folders.ts";
import { groupBy } from "../../core/collections.ts";
import { ancestorsOf, childOf, isWithin, lastSegment, parentOf, pathInside } from "../../core/paths.ts";
import { findCommit, findRepository, listFilesIfGit } from "../../git/repository.ts";
import { openGitSnapshot } from "../../project/git_snapshot.ts";
import { MODE, type Snapshot } from "../../project/snapshot.ts";
import { readSymlinks } from "../../project/symlinks.ts";
import { lstat } from "../../store/files.ts";
import { redact } from "../../text/secrets.ts";
import { combined, type Mounted } from "./mounted.ts";
import type { Opened } from "./named.ts";
import { textsOf } from "./texts.ts";

const SUBMODULE_PATH = /^[ \t]*path[ \t]*=[ \t]*"?([^"\n]*[^"\s])/gm;

export async function noteAbsentSubmodules(at: UserPlaces, { disk, snapshot }: Opened): Promise<void> {
  for (const [repository, folders] of groupBy(disk.empty, ([real]) => findRepository(real))) {
    if (repository === undefined) continue;
    const rows = await listFilesIfGit(repository, ["--stage"]);
    const links = rows.filter((row) => row.startsWith(MODE.gitlink));
    const submodules = new Set(links.map((row) => row.slice(row.indexOf("\t") + 1)));
    for (const [real, path] of folders) {
      if (!submodules.has(pathInside(repository, real)!)) continue;
      disk.unread.set(path, "it is a submodule that is not checked out. Run git submodule update --init");
    }
  }
  // A download has no index, and keeps only this list of what it leaves out.
  const lists = snapshot.entries.map(({ path }) => path).filter((path) =>
    lastSegment(path) === ".gitmodules"
  );
  for (const { path: list, text } of await textsOf(snapshot, lists)) {
    const folder = parentOf(list);
    if (lstat(resolve(at.here, folder, ".git"))) continue;
    const filled = new Set(
      snapshot.entries.flatMap(({ path }) => isWithin(folder, path) ? ancestorsOf(path) : []),
    );
    for (const [, name] of text.matchAll(SUBMODULE_PATH)) {
      const path = childOf(folder, name!);
      if (!filled.has(path)) disk.unread.set(redact(path), "it is a submodule that the download leaves out");
    }
  }
}

/** A commit with the files of its checked-out submodules. `missing` are those that lack the commit that it names. */
export async function openWithSubmodules(
  repository: string,
  ref: string,
): Promise<{ snapshot: Snapshot; missing: string[] }> {
  const opened: Snapshot[] = [];
  const mounted: Mounted[] = [];
  const missing: string[] = [];
  const open = async (folder: string, commit: string): Promise<void> => {
    const from = await openGitSnapshot(join(repository, folder), commit);
    opened.push(from);
    for (const entry of from.entries) {
      const path = childOf(folder, entry.path);
      if (entry.mode !== MODE.gitlink) mounted.push({ path, entry, from });
      else if (!lstat(join(repository, path, ".git"))) continue;
      else if (await findCommit(join(repository, path), entry.oid!)) await open(path, entry.oid!);
      else missing.push(path);
    }
  };
  await open("", ref);
  const close = async (): Promise<void> => void await Promise.all(opened.map((one) => one.close()));
  const files = combined(mounted);
  // A link may lead into a submodule or out of one.
  return { snapshot: { ...files, symlinks: await readSymlinks(files), close }, missing };
}
