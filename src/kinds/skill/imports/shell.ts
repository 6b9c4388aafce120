// The files that a shell script sources by a path from its own folder, or from its plugin's.
import { parentOf, resolveFrom } from "../../../core/paths.ts";
import { readShell } from "../../../text/shell.ts";
import type { Import, ScriptText } from "./import.ts";

const SOURCE = /^(?:source|\.) +(\S[^\n]{0,300}?)(?: +#[^\n]*)?$/gm;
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

  return Array.from(text.matchAll(SOURCE)).slice(0, MOST_SOURCES).flatMap(
    ({ 0: all, 1: word = "", index }) => {
      const target = pathOf(word.trim(), 0);
      if (target === undefined) return [];
      const written = word.trim().replace(/^"(.*)"$/, "$1");
      return { written, offset: index + all.indexOf(written), candidates: [target] };
    },
  );
}

/** Whether a statement of the script's top level starts at `offset`. */
export function isShellStatement(text: string, offset: number): boolean {
  const root = readShell(text)?.root;
  return root?.type === "Script" && root.commands.some(({ pos }) => pos === offset);
}
