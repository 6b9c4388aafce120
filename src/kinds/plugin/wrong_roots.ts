// Finds where a command looks for a plugin's script in a folder that is not the plugin's.
import { quoted } from "../../text/secrets.ts";

export interface WrongRoot {
  message: string;
  hint: string;
}

const SCRIPT = String.raw`[\w./-]{1,200}\.(?:sh|bash|py|[cm]?[jt]s|rb|ps1)\b`;
const FROM_VARIABLE = new RegExp(String.raw`\$\{?(\w{1,60})\}?"?/(${SCRIPT})`, "g");
const FROM_CLIENT_FOLDER = new RegExp(String.raw`(?<![^\s"'])(?:[~.]/)?(\.claude/${SCRIPT})`, "g");
const LIKE_ROOT = /PLUGIN|^CLAUDE_(?:\w+_)?ROOT$/i;
const IS_SET = /^CLAUDE_PLUGIN_(?:DATA|OPTION_\w+)$/;
/** The command has another way to the script, or lets the user's own copy come first. */
const HAS_FALLBACK = /CLAUDE_PLUGIN_ROOT|(?:\[|\btest) +(?:! +)?-[a-z] /;
/** The client replaces only the form with braces, and a shell replaces nothing in single quotes. */
const IN_SINGLE_QUOTES = /^[^"']*(?<!c |eval )'(\$CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR))\/[^' ]*'/;

/** `ships` says whether the plugin has a file at that path from its root. */
export function wrongRootIn(command: string, ships: (path: string) => boolean): WrongRoot | undefined {
  if (HAS_FALLBACK.test(command)) return undefined;
  for (const { written, path, problem } of foreignPaths(command)) {
    const own = [path, path.replace(/^\.claude\//, "")].find(ships);
    // A relative path that is right from the plugin's root is reported as any other relative path.
    if (own === undefined || (own === path && written.startsWith("."))) continue;
    return {
      message: `${quoted(written.replace('"', ""), 200)} ${problem}`,
      hint: `Write ${quoted(`\${CLAUDE_PLUGIN_ROOT}/${own}`, 200)}`,
    };
  }
  return undefined;
}

function* foreignPaths(command: string): Iterable<{ written: string; path: string; problem: string }> {
  const inProject = "is looked for in the user's project, not in the plugin";
  const inHome = "is looked for in the user's home folder, not in the plugin";
  for (const [written, name = "", path = ""] of command.matchAll(FROM_VARIABLE)) {
    if (name === "CLAUDE_PROJECT_DIR") yield { written, path, problem: inProject };
    else if (name === "HOME" && path.startsWith(".claude/")) yield { written, path, problem: inHome };
    else if (
      LIKE_ROOT.test(name) && !IS_SET.test(name) && !new RegExp(`\\b${name}(?:=| in )`).test(command)
    ) {
      yield { written, path, problem: "starts with a variable that Claude Code does not set" };
    }
  }
  for (const [written, path = ""] of command.matchAll(FROM_CLIENT_FOLDER)) {
    yield { written, path, problem: written.startsWith("~") ? inHome : inProject };
  }
}

export function quotedRootIn(command: string): WrongRoot | undefined {
  const variable = IN_SINGLE_QUOTES.exec(command)?.[1];
  if (variable === undefined) return undefined;
  return { message: `${quoted(variable)} is not replaced in single quotes`, hint: "Use double quotes" };
}
