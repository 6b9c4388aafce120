// Blanks out the strings by which a guard recognises a command, such as a hook that refuses `rm -rf /`.
import { programRunsText } from "./inert_text.ts";

const STRING = /"(?:[^"\\\n]|\\.){0,400}"|'[^'\n]{0,400}'/g;
const EXPANDS = /^[^'].*(?:\$\(|`|#\{)/;
const COMPARED_BEFORE =
  /(?:\.(?:includes|contains|indexOf|starts_?with|ends_?with)\(|\bre\.(?:search|match|compile)\(r?|[=!]==? \*?|=~ |(?:^|[|(]|\bin) *\*)$/i;
const COMPARED_AFTER = /^ (?:not )?in \w/;
const DENY_LIST =
  /((?:block|den[yi]|forbid|danger|banned|unsafe|suspicious|malicious|destructive)\w{0,30}["']?(?:: [\w[\]<>]{1,20})? ?[=:] ?)(\[(?:"(?:[^"\\\n]|\\.){0,400}"|'[^'\n]{0,400}'|[^\]"']){0,4000}\])/gi;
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

/** A list's name proves nothing, so this is only for code, other than a shell's, that can neither run nor write text. */
export function withoutDenyLists(code: string): string {
  if (programRunsText(code) || WRITES.test(code.replace(STRING, ""))) return code;
  return code.replace(DENY_LIST, (_, name: string, list: string) => name + list.replace(STRING, blank));
}

function blank(string: string): string {
  return `"${" ".repeat(string.length - 2)}"`;
}
