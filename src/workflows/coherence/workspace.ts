// The folder that holds `.docs/`, its files, and the change set.
import { join } from "node:path";
import { UserError } from "../../core/errors.ts";
import { below, childOf, isWithin, pathInside } from "../../core/paths.ts";
import { resolveCommit } from "../../git/repository.ts";
import { gitError, tryGit } from "../../git/run.ts";
import { pathOf, STAGED_OUTCOMES } from "../../kinds/spec/docs_layout/paths.ts";
import type { SpecFiles } from "../../kinds/spec/spec.ts";
import { lstat, readFolder } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import {
  ignoredPaths,
  mergedWith,
  requireCheckedOut,
  requireOneRepository,
  symlinksTo,
  underLinkNames,
} from "./change_set.ts";
import { type FormerSpec, formerSpecOf } from "./moved_waivers.ts";
import type { SpecProject } from "./project.ts";
import { confinedPath, openDocument } from "./spec_files.ts";

export interface Workspace extends SpecFiles {
  root: string;
  /** The commit that the change set starts from, if there is a base. */
  baseCommit?: string;
  /** The files that Git ignores. */
  ignored: string[];
  /** What a spec was on the base, if the change has moved its waiver. */
  formerSpec(stem: string): FormerSpec | undefined;
}

/** `home` is the folder that holds `.docs`, from the project's root. */
export async function openWorkspace(project: SpecProject, home: string): Promise<Workspace> {
  const { base, baseCommit, asksGit, noChangeSet } = project;
  if (noChangeSet) throw noChangeSet;
  const root = confinedPath(project.root, home);
  await requireCheckedOut(root);
  const paths = listFiles(root, ".docs");
  if (asksGit) requireOneRepository(root, paths);
  const inHome = [...project.changes].filter(([path]) => isWithin(home, path))
    .map(([path, change]) => [below(home, path), change] as const);
  const changes = [...underLinkNames(new Map(inHome), symlinksTo(root, paths), paths)]
    .filter(([path]) => path.startsWith(".docs/") || path === STAGED_OUTCOMES);
  return {
    root,
    baseCommit,
    changes: new Map(changes),
    ignored: asksGit ? await ignoredPaths(root) : [],
    formerSpec: (stem) =>
      formerSpecOf(project.root, project.movedWaivers, childOf(home, pathOf("coherence-waivers", stem))),
    open: (path) => openDocument(root, path),
    listMarkdown: (folder) => listMarkdown(root, folder),
    listAll: () => paths,
    mergedWith: baseCommit === undefined ? undefined : mergedWith(root, baseCommit),
    searchBase: async (folder, text) => base ? await searchBranch(root, base, folder, text) : [],
  };
}

function listMarkdown(root: string, folder: string): string[] {
  const real = confinedPath(root, folder);
  const info = lstat(real);
  // Where Git may not make symlinks, it writes each as a small file.
  if (info && !info.isDirectory) throw new UserError(`${folder} is not a folder`);
  return info ? readFolder(real).map(({ name }) => name).filter((name) => name.endsWith(".md")).sort() : [];
}

/** `.docs` and its own entries may be symlinks to folders inside `root`. Any other symlink is listed as a file. */
function listFiles(root: string, path: string): string[] {
  const real = path.split("/").length <= 2 ? realPath(join(root, path)) : join(root, path);
  const info = lstat(real);
  if (!info?.isDirectory || !pathInside(root, real)) return info ? [path] : [];
  const names = readFolder(real).map(({ name }) => name).filter((name) => name !== ".git").sort();
  return names.flatMap((name) => listFiles(root, `${path}/${name}`));
}

async function searchBranch(
  root: string,
  base: string,
  folder: string,
  text: string,
): Promise<{ path: string; text: string }[]> {
  const commit = await resolveCommit(root, base);
  const found = await tryGit(root, [
    "grep",
    "-z",
    "-i",
    "-I",
    "-F",
    "--no-textconv",
    "--no-color",
    "--no-line-number",
    "--no-column",
    "-e",
    text,
    commit,
    "--",
    folder,
  ]);
  if (found.code > 1) throw gitError("grep", found.stderr);
  // Each row is "<commit>:<path>", a NUL and the line.
  return found.stdout.split("\n").filter(Boolean).map((row) => {
    const [path = "", line = ""] = row.slice(commit.length + 1).split("\0");
    return { path, text: line.replace(/^\uFEFF/, "") };
  });
}
