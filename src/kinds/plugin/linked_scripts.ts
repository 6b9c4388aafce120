// Finds the scripts that a plugin's hooks and pages reach through symlinks.
import { perObject, unique } from "../../core/collections.ts";
import { below, isWithin } from "../../core/paths.ts";
import { linkedFiles } from "../../project/linked_files.ts";
import { isSymlink, type Snapshot } from "../../project/snapshot.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { isScriptPath } from "../skill/imports/reader.ts";
import { isRunBy } from "../skill/imports/runs.ts";
import type { ConfigContext } from "./config.ts";
import { isInSkill, type Pages } from "./own_scripts.ts";
import type { ScriptOwner } from "./script_owners.ts";

/** What a hook or a page runs, and no snapshot holds. */
export async function runBehindLinks(
  { entries }: Snapshot,
  context: ConfigContext,
  { root, hooked }: Pick<ScriptOwner, "root" | "hooked">,
  pages: Pages,
): Promise<string[]> {
  const isOutside = (path: string): boolean => context.tree(path) === "link" && !isInSkill(context, path);
  const links = linksAmong(entries).filter((path) =>
    isWithin(root, path) && isScriptPath(path) && isOutside(path)
  );
  const texts = links.length === 0 ? [] : await pages();
  return unique([
    ...[...hooked].filter(isOutside),
    ...links.filter((path) => isRunBy(texts, below(root, path))),
  ]);
}

const linksAmong = perObject((entries: Snapshot["entries"]) =>
  entries.filter(isSymlink).map(({ path }) => path)
);

/** Where the scripts lie that a hook or a page runs through a symlink. */
export async function linkedScripts(
  snapshot: Snapshot,
  context: ConfigContext,
  { root, hooked }: Pick<ScriptOwner, "root" | "hooked">,
  pages: Pages,
): Promise<string[]> {
  const links = [...snapshot.symlinks.keys()].filter((link) =>
    isWithin(root, link) && !isInSkill(context, link)
  );
  if (links.length === 0) return [];
  const candidates = [...links, ...linkedFiles(snapshot, links).map(({ foundAt }) => foundAt)]
    .filter((path) => isScriptPath(path) && !isInSkill(context, realPathOf(snapshot, path)));
  const texts = candidates.length === 0 ? [] : await pages();
  const run = [...hooked, ...candidates.filter((path) => isRunBy(texts, below(root, path)))];
  return unique(
    run.filter((path) => realPathOf(snapshot, path) !== path).map((path) => realPathOf(snapshot, path)),
  );
}
