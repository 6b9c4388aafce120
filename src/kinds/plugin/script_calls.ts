// Finds the scripts that a command runs by a relative path.
import { childOf } from "../../core/paths.ts";
import type { RunText } from "./commands.ts";

export interface Mention {
  written: string;
  /** From the root of the plugin or the project. */
  path: string;
  /** The text that leads up to it. */
  before: string;
}

const WRAPPER = String.raw`\w+=\S*|env|nice|nohup|g?timeout +\d[\d.]*[smh]?`;
const START = String.raw`(?:^|[;&|(\n]|\b(?:then|else|do|exec))\s*(?:(?:${WRAPPER})\s+)*`;
const INTERPRETER = String.raw`(?:(?:uv|bun|deno) run|(?:ba|z)?sh|python3?|node|bun|ruby|(?:npx )?tsx) +`;
/** What comes before the first word of a command. */
export const COMMAND_START = new RegExp(`${START}["']?$`);
export const TESTS = /(?:\[|\btest) +(?:! +)?-[a-z] +["']?$/;
const INTERPRETS = new RegExp(`${START}${INTERPRETER}["']?$`);

const SCRIPT = /(?<![^\s"'])(?:[\w.-]+\/){0,10}[\w.-]+\.(?:sh|bash|py|[cm]?[jt]s|rb)(?![^\s"';])/g;
const FOLDER = String.raw`["']?\$\{?(?:CLAUDE_)?(PLUGIN_ROOT|PROJECT_DIR)\}?["']?((?:/[\w.-]+){0,10})/?["']?`;
const CHANGES_FOLDER = new RegExp(String.raw`^cd ${FOLDER} *(?:&&|;) *`);
const UV_IN_FOLDER = new RegExp(String.raw`^uv (?:run )?(?:-q |--quiet )?--directory[ =]${FOLDER} (?:run )?`);
const LONGEST_READ = 2000;

/** Also those that it only tests for, since it then does without them. */
export function* scriptsRunIn(command: string, folder = ""): Iterable<Mention> {
  for (const { 0: written, index } of command.slice(0, LONGEST_READ).matchAll(SCRIPT)) {
    const before = command.slice(Math.max(0, index - 100), index);
    // In an open quote it is a message, or another language.
    const isQuoted = /["']/.test(command.slice(0, index).replace(/"[^"]*"|'[^']*'|["']$/g, ""));
    const isDirect = written.includes("/") && COMMAND_START.test(before);
    if (isQuoted || !(isDirect || INTERPRETS.test(before) || TESTS.test(before))) continue;
    yield { written, path: childOf(folder, written), before };
  }
}

/** The scripts of a command that first moves to a folder below the root, which the variable names. */
export function movedScripts({ key, text, holder }: RunText, variable: string): Iterable<Mention> {
  if (key !== "command") return [];
  const args: unknown[] = Array.isArray(holder.args) ? holder.args.slice(0, 20) : [];
  const line = [text, ...args.filter((arg) => typeof arg === "string")].join(" ");
  const move = CHANGES_FOLDER.exec(line) ?? UV_IN_FOLDER.exec(line);
  if (move?.[1] !== variable) return [];
  const rest = line.slice(move[0].length);
  if (/\b(?:cd|pushd) /.test(rest)) return [];
  const isUv = line.startsWith("uv ");
  const command = isUv ? `uv run ${rest.replace(/^python3? /, "")}` : rest;
  return scriptsRunIn(command, move[2]!.slice(1));
}
