import { basename, dirname, join, resolve } from "node:path";
import { findRepository } from "../../../git/repository.ts";
import { lstat, readNamedFile } from "../../../store/files.ts";
import { OpenFolder } from "../../../store/open_folder.ts";
import { realPath } from "../../../store/result_folder.ts";
import { UserError } from "../../../core/errors.ts";
import { decodeLossy } from "../../../text/decode.ts";

export const EXPERIENCES = ".memory/.experiences";
export const REFERENCES = ".memory/.references";
export const CHANGELOG = ".changelog";
/** The prefix of a library file's path in a packet. */
export const LIBRARY_PREFIX = "library/";
const LONGEST_POINTER = 1 << 16;

/** What tasks share: experiences, references, rules and skills. It need not exist. */
export function openLibrary(cwd: string): OpenFolder {
  const root = Deno.env.get("NB_WORKSPACES_ROOT");
  const named = Deno.env.get("NB_WORKSPACES_LIBRARY") || (root && join(root, ".library"));
  if (named) return new OpenFolder(realPath(resolve(cwd, named)));
  // The roots are tried too, so that every folder and every work tree finds the same library.
  const repository = findRepository(cwd) ?? cwd;
  const places = [cwd, repository, mainWorkTree(repository) ?? repository];
  const path = join(places.find((place) => lstat(join(place, ".library"))) ?? repository, ".library");
  if (lstat(path)?.isSymlink) {
    throw new UserError(`${path} is a symlink`, "If you trust it, name the library in NB_WORKSPACES_LIBRARY");
  }
  return new OpenFolder(path);
}

/** Undefined unless `root` is a linked work tree, whose `.git` is a file that names `<main>/.git/worktrees/<name>`. */
function mainWorkTree(root: string): string | undefined {
  const pointer = join(root, ".git");
  if (!lstat(pointer)?.isFile) return undefined;
  const named = /^gitdir: (.+)/.exec(decodeLossy(readNamedFile(pointer, LONGEST_POINTER)))?.[1];
  if (named === undefined) return undefined;
  const workTrees = dirname(resolve(root, named));
  const common = dirname(workTrees);
  return basename(workTrees) === "worktrees" && basename(common) === ".git" ? dirname(common) : undefined;
}

/** Lists the notes, without their indexes and summaries. */
export function notesIn(library: OpenFolder, folder: string): string[] {
  return library.walk(folder).filter((path) => /\/[^./][^/]*\.md$/.test(path));
}
