// The path that an expression of a Python, JavaScript or Ruby program builds.
import { folderOf, HOME_VARIABLES, MAX_VALUE_LENGTH, outsidePathOf, OWN_FOLDER, UNKNOWN } from "./values.ts";

/** The paths that variables hold, and that functions return. */
export type PathNames = ReadonlyMap<string, string>;

interface Expression {
  /** Undefined unless it starts in the home folder, a system folder or the skill's folder. */
  path: string | undefined;
  end: number;
}

/** How many characters of an expression are read. */
export const REACH = 300;
/** A string, a name, or a mark that ends or continues an expression. */
const PIECE = /[fr]?("[^"\n]*"|'[^'\n]*'|`[^`\n]*`)|([A-Za-z_$][\w$.]*)|[()[\],;\n]/g;
const FILE_NAME = /[^/]\.(?:jsonl?|ya?ml|toml|md|txt|log|db)$/;
const HOME_CALL = /(?:^|\.)(?:homedir|home)$/;
const PASSES_ON =
  /(?:^|\.)(?:Path|join|joinpath|resolve|expanduser|expandvars|expand_path|abspath|realpath|fileURLToPath|str|get|getenv|env|environ|ENV|fetch|await|or)$/;
const ENDS_EXPRESSION = /^(?:if|else|as|for|and)$/;
const INTERPOLATION = /[$#]?\{([^{}]*)\}/g;

export function isRooted(path: string): boolean {
  return path.startsWith(OWN_FOLDER) || outsidePathOf(path) !== undefined;
}

export function evaluate(code: string, start: number, names: PathNames): Expression {
  let path: string | undefined;
  let depth = 0;
  /** The depths at which a call of `dirname` is open. */
  const dirnames: number[] = [];
  for (const { 0: piece, 1: quoted, 2: name, index } of code.slice(start, start + REACH).matchAll(PIECE)) {
    const end = start + index;
    const isCall = code[end + piece.length] === "(";
    if (!quoted && !name) {
      const closes = ")]".includes(piece);
      depth += closes ? -1 : "([".includes(piece) ? 1 : 0;
      if (depth < 0 || (depth === 0 && !closes)) return { path, end };
      if (closes && dirnames.at(-1) === depth) {
        dirnames.pop();
        path &&= folderOf(path);
      }
    } else if (name?.endsWith("dirname") && isCall) dirnames.push(depth);
    else if (name && path && /^parents?\b/.test(name)) {
      path = withParents(path, code.slice(end, end + name.length + 3).replace(/(?<=\w)[^\w.[].*/s, ""));
    } else if (name && path && ENDS_EXPRESSION.test(name)) return { path, end };
    // A method of the path, such as `.normalize("NFC")`, adds no part to it.
    else if (name && isCall && code[end - 1] === "." && !PASSES_ON.test(name)) return { path, end };
    else if (name) {
      const root = HOME_CALL.test(name) ? "~" : valueOfName(name, names);
      // A second root is a fallback, as in `HOME || USERPROFILE`.
      if (root) path = root;
      else if (!PASSES_ON.test(name)) {
        path = extended(path, UNKNOWN);
        // Another function's result is not the path that it was given.
        if (isCall) return { path, end };
      }
    } else {
      const text = valueOfString(quoted!.slice(1, -1), names);
      path = isRooted(text) ? text : extended(path, text);
    }
  }
  return { path, end: start + REACH };
}

function extended(path: string | undefined, part: string): string | undefined {
  if (!path || part === "" || FILE_NAME.test(path.slice(-8))) return path;
  // In a bundle, short names are used again and again, and what follows two unknown parts is mostly no path.
  if (path.endsWith(`/${UNKNOWN}/${UNKNOWN}`)) return path;
  return `${path}/${part}`.slice(0, MAX_VALUE_LENGTH);
}

/** `members` are Python's, such as `parent.parent` or `parents[1]`. */
function withParents(path: string, members: string): string {
  const index = /\bparents\[(\d)/.exec(members)?.[1];
  const levels = (members.match(/\bparent\b/g)?.length ?? 0) + (index ? Number(index) + 1 : 0);
  for (let level = 0; level < levels; level++) path = folderOf(path);
  return path;
}

export function valueOfName(name: string, names: PathNames): string | undefined {
  const [first = "", ...members] = name.replace(/^(?:self|this|cls|args|process\.env)\./, "").split(".");
  const path = names.get(name) ?? names.get(first) ?? HOME_VARIABLES.get(first);
  return path && members.length > 0 ? withParents(path, members.join(".")) : path;
}

/** The text of a string, with the paths that it interpolates. */
export function valueOfString(text: string, names: PathNames): string {
  return HOME_VARIABLES.get(text) ??
    text.replace(INTERPOLATION, (_, inner: string) => evaluate(inner, 0, names).path ?? UNKNOWN);
}
