// Rewrites the paths in a command's output, so that the same failure reads the same in another place.
import { findRepository } from "../../git/repository.ts";
import { viewPath } from "../../sandbox/broker/allowance.ts";
import { escapeRegExp } from "../../text/strings.ts";

type Rewrite = (line: string) => string;

/** Replaces whole paths, and the folders with which longer ones start. */
export function pathReplacer(replacements: ReadonlyMap<string, string>): Rewrite {
  if (replacements.size === 0) return (line) => line;
  const longestFirst = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const paths = longestFirst.map(escapeRegExp).join("|");
  const pattern = new RegExp(String.raw`(?<![\w.-]|[\w-]/)(?:${paths})(?!\.?[\w-])`, "g");
  return (line) => line.replace(pattern, (path) => replacements.get(path)!);
}

/** Hides where on this machine the project lies. */
export function withoutRoots(project: string): Rewrite {
  const repository = findRepository(project) ?? project;
  return pathReplacer(new Map([[viewPath(repository), "<repository>"], [viewPath(project), "<project>"]]));
}
