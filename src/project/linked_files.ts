// The files that a client finds through a symlinked folder, such as `.claude/settings.json` where `.claude` is a link.
import { groupBy, unique } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { ancestorsOf, below, childOf } from "../core/paths.ts";
import { groupDigits } from "../text/strings.ts";
import { filesIn, findEntry, type Snapshot } from "./snapshot.ts";
import { realPathOf } from "./symlinks.ts";

export interface LinkedFile {
  /** Where a client finds it. */
  foundAt: string;
  /** Where it lies. */
  path: string;
}

const MOST_LINKED_FILES = 500_000;

/** Gives, for a link, the rest of each of `names` that starts with the link's last folders. */
export function namesThrough(names: readonly string[]): (link: string) => string[] {
  const cuts = unique(names).flatMap((name) =>
    [name, ...ancestorsOf(name)].filter(Boolean).map((start) => ({ start, rest: below(start, name) }))
  );
  const byStart = groupBy(cuts, ({ start }) => start);
  return (link) => {
    const endings = ancestorsOf(link).map((folder) => below(folder, link));
    return unique(endings.flatMap((ending) => byStart.get(ending) ?? []).map(({ rest }) => rest));
  };
}

/** Each of `names` is a file or a folder, at any depth of the project. */
export function linkedFiles(snapshot: Snapshot, names: readonly string[]): LinkedFile[] {
  if (snapshot.symlinks.size === 0) return [];
  const restsOf = namesThrough(names);
  const files: LinkedFile[] = [];
  for (const [link, target] of snapshot.symlinks) {
    if (findEntry(snapshot, target)) continue;
    for (const rest of restsOf(link)) {
      const foundAt = rest === "" ? link : childOf(link, rest);
      const path = realPathOf(snapshot, foundAt);
      if (findEntry(snapshot, path)) files.push({ foundAt, path });
      for (const file of filesIn(snapshot, path)) {
        files.push({ foundAt: childOf(foundAt, below(path, file)), path: file });
      }
      if (files.length > MOST_LINKED_FILES) {
        throw new UserError(
          `symlinks such as ${link} lead to more than ${groupDigits(MOST_LINKED_FILES)} files`,
          "Remove the links that no client needs",
        );
      }
    }
  }
  return files;
}
