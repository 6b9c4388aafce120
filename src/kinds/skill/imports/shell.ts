// The files that a shell script sources or calls by a path from its own folder, or from its plugin's.
import { forEachChild, type SyntaxNode } from "unbash";
import { parentOf, resolveFrom } from "../../../core/paths.ts";
import { readShell } from "../../../text/shell.ts";
import type { Import, ScriptText } from "./import.ts";

const SOURCE = /^(?:source|\.) +(\S[^\n]{0,300}?)(?: +#[^\n]*)?$/gm;
/** A line that copes with the call's failure may expect it. */
const CALL =
  /^[ \t]*(?:(?:local )?\w+="?\$\()?(?:(?:(?:ba)?sh|python3?|node|exec) )?("?\$\{?\w+\}?\/[\w./-]{1,200}\.(?:sh|py|[cm]?js)"?)(?=[ )]|$)(?![^\n]{0,300}(?:\|\||2>))/gm;
const OWN_PATH = String.raw`\$\{?(0|BASH_SOURCE)(?:\[0\])?(?::-\$0)?\}?`;
/** These match a value whose quotes are gone. */
const DIRNAME = new RegExp(String.raw`^\$\(dirname (?:-- )?${OWN_PATH}\)`);
const CD_AND_PWD = /^\$\( ?cd (?:-P )?(?:-- )?(.+?)(?: [&12]?> ?\S+)* (?:&&|;) pwd(?: -P)? ?\)/;
const VARIABLE = /^\$(?:\{(\w+)\}|(\w+))/;
const PLAIN_REST = /^(?:\/[\w.@-]+)*$/;
const MOST_CHARACTERS = 300;
const MOST_STEPS = 6;
const MOST_SOURCES = 50;

export function shellImports(script: ScriptText, entry: string, pluginRoot: string | undefined): Import[] {
  const { path, text } = script;

  /** Undefined unless the value can only be one path. */
  const pathOf = (written: string, steps: number): string | undefined => {
    if (written.length > MOST_CHARACTERS) return undefined;
    const value = written.replaceAll('"', "");
    const start = DIRNAME.exec(value) ?? CD_AND_PWD.exec(value) ?? VARIABLE.exec(value);
    if (!start || steps > MOST_STEPS) return undefined;
    const rest = value.slice(start[0].length);
    const folder = PLAIN_REST.test(rest) ? folderOf(start, steps) : undefined;
    return folder === undefined ? undefined : resolveFrom(folder, `.${rest}`);
  };
  const folderOf = (start: RegExpExecArray, steps: number): string | undefined => {
    // In a sourced file, $0 is still the script that was started.
    if (start[0].startsWith("$(dirname")) return parentOf(start[1] === "0" ? entry : path);
    if (start[0].startsWith("$(")) return pathOf(start[1]!, steps + 1);
    const name = start[1] ?? start[2]!;
    const values = Array.from(
      text.matchAll(new RegExp(String.raw`\b${name}=([^\n]*)`, "g")),
      ([, one]) => one!,
    );
    if (values.length === 0) return name === "CLAUDE_PLUGIN_ROOT" ? pluginRoot : undefined;
    return values.length === 1 ? pathOf(values[0]!.trim(), steps + 1) : undefined;
  };

  return [SOURCE, CALL].flatMap((pattern) => Array.from(text.matchAll(pattern)).slice(0, MOST_SOURCES))
    .flatMap(
      ({ 0: all, 1: word = "", index }) => {
        const target = pathOf(word.trim(), 0);
        if (target === undefined) return [];
        const written = word.trim().replace(/^"(.*)"$/, "$1");
        return { written, offset: index + all.indexOf(written), candidates: [target] };
      },
    );
}

/** Whether `offset` lies in a word of a command, and not in a comment or a here-document. A `source` must be at the top level. */
export function isShellCode(text: string, offset: number): boolean {
  const root = readShell(text)?.root;
  if (root?.type !== "Script") return false;
  const lineStart = text.lastIndexOf("\n", offset) + 1;
  if (!/^(?:source|\.) /.test(text.slice(lineStart, offset))) return isInCommand(root, offset);
  return root.commands.some(({ pos }) => pos === lineStart);
}

function isInCommand(node: SyntaxNode, offset: number): boolean {
  const startsHere = (word: SyntaxNode | undefined): boolean =>
    word?.pos === offset || word?.pos === offset - 1;
  let isFound = node.type === "Command" && (startsHere(node.name) || startsHere(node.args[0]));
  forEachChild(node, (child) => {
    if (!isFound && child.pos <= offset && offset < child.end) isFound = isInCommand(child, offset);
  });
  return isFound;
}
