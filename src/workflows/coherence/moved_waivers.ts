// Waivers that a change only moves, as when a spec is renamed. Nobody has renewed them.
import { join } from "node:path";
import { unlessUserError } from "../../core/errors.ts";
import { below, childOf, isWithin, lastSegment, parentOf, pathInside } from "../../core/paths.ts";
import { findRepository } from "../../git/repository.ts";
import { idOfFile } from "../../kinds/spec/docs_layout/paths.ts";
import { WAIVER_FILE } from "../../kinds/spec/folder_spec.ts";
import { lstat } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { readCommittedTexts } from "./base_files.ts";
import type { Changes } from "./change_set.ts";
import { readText } from "./spec_files.ts";

/** Where a moved waiver was on the base. */
export interface FormerSpec {
  stem: string;
  /** The texts that the spec's folder or its `.docs` held, each by its path in there, with `folder` before it. */
  filesUnder(folder: string): Promise<Record<string, string>>;
}

/** By the waiver's path from the project's root. */
export type MovedWaivers = ReadonlyMap<string, FormerSpec>;

/** The added waivers that have the text of one which `commit` has, and which is gone. */
export async function findMovedWaivers(
  root: string,
  commit: string,
  changes: Changes,
): Promise<MovedWaivers> {
  const added = [...changes.keys()].filter((path) => changes.get(path) === "added" && isWaiver(path));
  if (added.length === 0) return new Map();
  // The change set may lack the old name: a list often does, and the project's own folder may have moved.
  const repository = findRepository(root)!;
  const isGone = (path: string): boolean => isWaiver(path) && !lstat(join(repository, path));
  const gone = await readCommittedTexts(repository, commit, isGone);
  const moved = new Map<string, FormerSpec>();
  for (const path of added) {
    const text = unlessUserError(() => readText(root, path))?.text;
    const alike = [...gone.keys()].filter((old) => gone.get(old) === text);
    const old = alike.find((old) => stemOf(old) === stemOf(path)) ?? alike[0];
    if (old !== undefined) moved.set(path, formerSpec(repository, commit, old));
  }
  return moved;
}

/** Git names a changed file by its real path, and a list may name it through a symlink. */
export function formerSpecOf(root: string, moved: MovedWaivers, waiver: string): FormerSpec | undefined {
  return moved.get(waiver) ?? moved.get(pathInside(root, realPath(join(root, waiver))) ?? waiver);
}

function formerSpec(repository: string, commit: string, waiver: string): FormerSpec {
  const held = isDocsWaiver(waiver) ? parentOf(parentOf(waiver)) : parentOf(waiver);
  return {
    stem: stemOf(waiver),
    async filesUnder(folder): Promise<Record<string, string>> {
      const isPart = (path: string): boolean => isWithin(held, path) && /\.(?:md|json)$/.test(path);
      const texts = await readCommittedTexts(repository, commit, isPart);
      return Object.fromEntries([...texts].map(([path, text]) => [childOf(folder, below(held, path)), text]));
    },
  };
}

function isWaiver(path: string): boolean {
  return lastSegment(path) === WAIVER_FILE || isDocsWaiver(path);
}

function isDocsWaiver(path: string): boolean {
  return lastSegment(parentOf(path)) === "coherence-waivers" && path.endsWith(".md");
}

function stemOf(waiver: string): string {
  return isDocsWaiver(waiver) ? idOfFile(waiver) : lastSegment(parentOf(waiver));
}
