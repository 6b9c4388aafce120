// Reads the file that --changed-files names, which gives the change set without Git.
import { basename, dirname, isAbsolute, join } from "node:path";
import { UserError } from "../../core/errors.ts";
import { below, isWithin, pathInside } from "../../core/paths.ts";
import { findRepository } from "../../git/repository.ts";
import { realPath } from "../../store/result_folder.ts";
import { decodeLossy, encodeUtf8 } from "../../text/decode.ts";

/** Paths with spaces or commas between them, or a JSON list. */
const SEVERAL_PATHS = /[\s,]"?(?:\.docs|\.kiro|openspec|specs)\/|\.md"?[\s,]|^\[/;
const SPEC_PATH = /\.docs\/|\.kiro\/specs\/|openspec\/changes\/|specs\/\d{3}/;
const AFTER_STATUS = /^\s*(?:[A-Z]{1,2}\d*|\?\?)\s+(\S+)/;
/** A line of `git status --porcelain` for a folder, which may hold a spec at any depth. */
const NEW_FOLDER = /^\?\? .*\/"?\s*$/;
const ESCAPED: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/**
 * The paths in the list, from `root`. They may also be absolute, or start at the root of its repository. A folder
 * that holds all of `root` is the empty path. A line that hides a spec's path among other words is refused,
 * because missing it would silently skip checks.
 */
export function listedPaths(file: string, text: string, root: string): string[] {
  const folder = pathInside(findRepository(root) ?? root, root)!;
  return text.split(/[\n\0]/).flatMap((line, at) => {
    if (SPEC_PATH.test(AFTER_STATUS.exec(line)?.[1] ?? "") || NEW_FOLDER.test(line)) {
      throw new UserError(
        `${file}:${at + 1}: a status comes before the path`,
        "List bare paths, as git diff --name-only does",
      );
    }
    if (SPEC_PATH.test(line) && SEVERAL_PATHS.test(line.trim())) {
      throw new UserError(`${file}:${at + 1}: the line holds more than a path`, "List one path a line");
    }
    const path = unquotePath(line.trim()).replaceAll("\\", "/").replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
    if (isAbsolute(path)) return pathInside(root, join(realPath(dirname(path)), basename(path))) ?? [];
    if (path === "") return [];
    if (path === "." || isWithin(path, folder)) return "";
    return isWithin(folder, path) ? below(folder, path) : path;
  });
}

/** Git quotes a path that is not plain ASCII, and writes its bytes in octal. */
function unquotePath(line: string): string {
  const inner = /^"(.*)"$/s.exec(line)?.[1];
  if (inner === undefined) return line;
  const bytes = [...inner.matchAll(/\\([0-7]{3})|\\(.)|[^\\]+/gs)].flatMap(([plain, octal, escaped]) =>
    octal ? [parseInt(octal, 8)] : [...encodeUtf8(escaped ? ESCAPED[escaped] ?? escaped : plain)]
  );
  return decodeLossy(new Uint8Array(bytes));
}
