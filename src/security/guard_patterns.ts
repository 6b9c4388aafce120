// Blanks out the strings by which a guard recognises a command, such as a hook that refuses `rm -rf /`.
import { programRunsText, runsText } from "./inert_text.ts";

const STRING = /"(?:[^"\\\n]|\\.){0,400}"|'[^'\n]{0,400}'/g;
const EXPANDS = /^[^'].*(?:\$\(|`|#\{)/;
const COMPARED_BEFORE =
  /(?:\.(?:includes|contains|indexOf|starts_?with|ends_?with)\(|\b(?:assert(?:Not)?In|toContain)\(|\bre\.(?:search|match|compile)\(r?|[=!]==? \*?|=~ |(?:^|[|(]|\bin) *\*)$/i;
const COMPARED_AFTER = /^ (?:not )?in \w/;
const DENY_NAME = String
  .raw`(?:block|den[yi]|forbid|danger|banned|unsafe|suspicious|malicious|destructive)\w{0,30}`;
const DENY_LIST = new RegExp(
  String.raw`(${DENY_NAME}["']?(?:: [\w[\]<>]{1,20})? ?[=:] ?)(\[(?:${STRING.source}|[^[\]"']){0,4000}\])`,
  "gi",
);
const DENY_ARRAY = new RegExp(String.raw`(${DENY_NAME}=)(\((?:${STRING.source}|[^()"']){0,4000}\))`, "gi");
/** A command that is a variable, a shell, or another script. */
const RUNS_INPUT =
  /(?:^|[;&|(`]|\b(?:then|do|else|env|sudo|command) )[ \t]{0,40}(?:"?\$[\w{(]|(?:\S{0,60}sh|source|\.)(?: |$))/m;
/** What is written down can be run later. */
export const WRITES = /write|\bopen\(|\bdump\(|\b(?:run|sh|shell|bash)\(/i;

/** A string that is only compared with another cannot run. */
export function withoutComparands(code: string): string {
  return code.replace(STRING, (string, index: number) => {
    const before = code.slice(Math.max(0, index - 40), index).split("\n").at(-1)!;
    const after = code.slice(index + string.length, index + string.length + 10);
    const isCompared = COMPARED_BEFORE.test(before) || COMPARED_AFTER.test(after);
    return isCompared && !EXPANDS.test(string) ? blank(string) : string;
  });
}

/** Whether a shell script can run the text that it holds or is given. */
export function shellRunsText(script: string): boolean {
  return runsText(script) || RUNS_INPUT.test(script.replace(/^[ \t]*#.*/gm, ""));
}

export function withoutDenyArrays(script: string): string {
  const rest = script.replace(
    DENY_ARRAY,
    (_, name: string, list: string) =>
      name + list.replace(STRING, (string) => EXPANDS.test(string) ? string : blank(string)),
  );
  return shellRunsText(rest.replace(/^[ \t]*#.*/gm, "")) ||
      /(?<![\d&=-])>>? *[^\s&/]/.test(rest.replace(STRING, "x"))
    ? script
    : rest;
}

/** A list's name proves nothing, so this is only for code that can neither run nor write text. */
export function withoutDenyLists(code: string): string {
  if (programRunsText(code) || WRITES.test(code.replace(STRING, ""))) return code;
  return code.replace(DENY_LIST, (_, name: string, list: string) => name + list.replace(STRING, blank));
}

function blank(string: string): string {
  return `"${" ".repeat(string.length - 2)}"`;
}
