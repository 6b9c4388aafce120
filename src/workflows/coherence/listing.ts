// The paths of a project at which a spec could be, at any depth.
import { join } from "node:path";
import { unique } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import { isWithin, pathInside } from "../../core/paths.ts";
import { findAbsent } from "../../git/absent.ts";
import { findRepository } from "../../git/repository.ts";
import { GitNotFound, splitNul, tryGit } from "../../git/run.ts";
import type { FolderSource } from "../../kinds/spec/layouts/load.ts";
import { lstat } from "../../store/files.ts";
import type { Document } from "../../text/document.ts";
import type { StandIn } from "../../text/stand_in.ts";
import { type Changes, symlinksTo, underLinkNames } from "./change_set.ts";
import { confinedPath, filesAt, openDocument } from "./spec_files.ts";
import type { SpecProject } from "./project.ts";

export interface SpecListing {
  /** The files that are there, or that only a sparse checkout leaves out. */
  paths: string[];
  /** Those of them whose changes Git does not report: it ignores them, or they are in another repository. */
  unwatched: ReadonlySet<string>;
  /** The project's changes, each also under the name of a symlink that leads to it. */
  changes: Changes;
  /** What belongs to the checkout and is not on the disk. */
  absent: (StandIn & { path: string })[];
}

const NEAR_SPECS = /(?:^|\/)(?:\.docs|\.?kiro|\.?open-?specs?|specs?)(?:\/|$)/i;
/** Where Git may list a symlink or a submodule in place of the files of a spec. */
const SPEC_HOME = /(?:^|\/)(?:\.docs|(?:\.kiro|openspec|specs|openspec\/changes)(?:\/[^/.]+)?)$/;

export async function listSpecPaths({ root, changes }: SpecProject): Promise<SpecListing> {
  const absent = (await findAbsent(root)).map((entry) => ({ ...entry, path: pathInside(root, entry.path)! }));
  const [known, ignored = []] = await Promise.all([
    askGit(root, ["--cached", "--others"]),
    askGit(root, ["--others", "--ignored", "--directory"]),
  ]);
  const unwatched = new Set(ignored.flatMap((path) => filesAt(root, path)));
  const listed = (known ?? filesAt(root, "").filter((path) => NEAR_SPECS.test(path))).flatMap((path) => {
    const info = lstat(join(root, path));
    if (!info) return absent.some((entry) => isWithin(entry.path, path)) ? [path] : [];
    if (info.isFile || !SPEC_HOME.test(path)) return [path];
    // What a changed symlink leads to cannot go unread in silence.
    if (changes.has(path)) confinedPath(root, path);
    const inner = filesAt(root, path);
    if (info.isDirectory) inner.forEach((file) => unwatched.add(file));
    return inner;
  });
  const paths = unique([...listed, ...unwatched]).sort();
  return { paths, unwatched, absent, changes: underLinkNames(changes, symlinksTo(root, paths), paths) };
}

/** The root, if it holds a `.docs`, and each folder below that holds one and has changed; with `all`, each that holds one. */
export function docsFolders(root: string, listing: SpecListing, all: boolean): string[] {
  const { paths, changes, unwatched, absent } = listing;
  const known = [...paths, ...changes.keys(), ...absent.map(({ path }) => path)];
  const homes = known.filter((path) => !unwatched.has(path) || path.startsWith(".docs/"))
    .flatMap((path) => /^(?:(.*?)\/)?\.docs(?:\/|$)/.exec(path)?.slice(1).map((home = "") => home) ?? []);
  const wanted = unique(homes).sort()
    .filter((home) => home === "" || all || [...changes.keys()].some((path) => isWithin(home, path)));
  for (const home of wanted) requirePresent(listing, home);
  return wanted.filter((home) => lstat(join(root, home))?.isDirectory);
}

/** What is not on the disk would switch its checks off. */
export function requirePresent({ absent }: SpecListing, path: string): void {
  const missing = absent.find((entry) => isWithin(entry.path, path));
  if (missing) throw new UserError(`${missing.path} ${missing.problem}`, missing.hint);
}

export function sourceOnDisk(root: string, listing: SpecListing): FolderSource {
  return {
    changes: listing.changes,
    open(path): Document | undefined {
      requirePresent(listing, path);
      return openDocument(root, path);
    },
  };
}

/** Undefined where Git cannot list the files, since --changed-files also works without it. */
async function askGit(root: string, flags: readonly string[]): Promise<string[] | undefined> {
  if (findRepository(root) === undefined) return undefined;
  try {
    const { code, stdout } = await tryGit(root, ["ls-files", "-z", "--exclude-standard", ...flags]);
    if (code !== 0) return undefined;
    return splitNul(stdout).filter((path) => NEAR_SPECS.test(path)).map((path) => path.replace(/\/$/, ""));
  } catch (error) {
    if (error instanceof GitNotFound) return undefined;
    throw error;
  }
}
