// Follows a script's imports, and finds those that surely fail.
import { perObject } from "../../../core/collections.ts";
import { below, isWithin, lastSegment, parentOf } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import type { Tree } from "../../../project/tree.ts";
import { quoted } from "../../../text/secrets.ts";
import type { Import, ScriptText } from "./import.ts";
import { alwaysRuns, importsOf } from "./reader.ts";

export interface ImportScope {
  /** What is shipped together. A path that leaves it may be there once the script is installed. */
  root: string;
  pluginRoot: string | undefined;
  tree: Tree;
}

export interface MissingImport {
  script: ScriptText;
  missing: Import;
}

/** What a build, an installer or the user adds. */
const MADE_LATER =
  /(?:^|\/)(?:dist|build|out|target|node_modules|\.?venv|vendor|_*generated_*|\.[\w-]+)(?:\/|$)|(?:^|[/._-])(?:env|local|secrets?|credentials|config|conf|generated|gen)(?:\.\w+)?$/;
/** For one file. To confirm each, the file is read again. */
const MOST_FAILURES = 20;

interface Followed {
  loaded: string[];
  failures: MissingImport[];
}

const followedIn = perObject((_scope: ImportScope) => new Map<string, Followed>());

/** The files that a script loads, and what it tries to load in vain. `entry` is the script that was started. */
export function followImports(script: ScriptText, entry: string, scope: ImportScope): Followed {
  // Many scripts share a library, and only their folder bears on what it loads.
  const key = `${parentOf(entry)}\0${script.path}`;
  const known = followedIn(scope);
  if (!known.has(key)) known.set(key, follow(script, entry, scope));
  return known.get(key)!;
}

function follow(script: ScriptText, entry: string, { root, pluginRoot, tree }: ImportScope): Followed {
  const loaded: string[] = [];
  const absent: Import[] = [];
  for (const one of importsOf(script, entry, pluginRoot)) {
    const { candidates, isOptional } = one;
    if (!isWithin(root, candidates[0]!)) continue;
    // Most of Python's imports are of packages, and every look at the tree is kept in the cache.
    const file = candidates.slice(0, isOptional ? 2 : undefined).find((path) => tree(path) === "file");
    if (file !== undefined) loaded.push(file);
    if (file !== undefined || isOptional || candidates.some((path) => tree(path) !== "absent")) continue;
    if (!MADE_LATER.test(below(root, candidates[0]!))) absent.push(one);
  }
  const failures = absent.slice(0, MOST_FAILURES)
    .filter((one) => !isMentionedBefore(script, one) && alwaysRuns(script, one))
    .map((missing) => ({ script, missing }));
  return { loaded, failures };
}

/** A script that names a file earlier may test for it, or make it. */
function isMentionedBefore({ text }: ScriptText, { written, offset }: Import): boolean {
  if (!written.includes("/")) return false;
  const code = text.slice(0, offset).replace(/^[ \t]*(?:#|\/\/|\/?\*).*/gm, "");
  return [`/${lastSegment(written)}`, `"${lastSegment(written)}"`, `'${lastSegment(written)}'`]
    .some((spelling) => code.includes(spelling));
}

/** Its path starts at `folder`. */
export function importProblem({ script, missing }: MissingImport, folder: string): Problem {
  const { written, offset } = missing;
  return {
    path: below(folder, script.path),
    ...new SourceFile(script.path, script.text).range(offset, offset + written.length),
    message: `The script needs ${quoted(written, 200)}, which does not exist`,
    hint: "Add the file, or correct the path",
  };
}
