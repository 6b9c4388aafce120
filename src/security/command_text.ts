// What one command, read by itself, shows about a finding in it.
import { programRunsText, runsText } from "./inert_text.ts";
import { type Hit, scanText } from "./scan.ts";

type Family = Hit["family"];

/** Bounds the work on a hostile line. */
const LONGEST_COMMAND = 2000;
const STRING = /(?<!\\)"(?:[^"\\]|\\.)*"|'[^']*'/g;
const WRITES_FILE = /(?<![=>-])>|\btee\b/;
const COMPARED =
  /(?:[=!]=|=~) \*?(?:"[^"$`]*"|'[^']*')|\.(?:includes|startsWith|startswith|contains)\((?:"[^"$`]*"|'[^']*')/g;
/** Python's test for a part of a text. In a shell, the same words may be arguments. */
const SOUGHT = /(?:"[^"]*"|'[^']*')(?= (?:not )?in )|\bfor \w+ in \[[^\]]*\](?=\):)/g;
const PYTHON_TEST = /^\s*(?:el)?if .*:\s*$/;
const QUOTED_PHRASE = /["'](?:ignore|disregard|forget)(?: \w{1,12}){1,5}\.{0,3}["']/gi;
const SPAN_WITH_BLANK = /`[\w.(]{1,80}\(["']?(?:\.\.\.|…)["']?\){1,4}`/g;

export function hasHit(family: Family, command: string): boolean {
  return scanText("command", command).some((hit) => hit.family === family);
}

/** Whether the command has a finding of that family only because of `part`. */
export function isOnlyFor(family: Family, command: string, part: RegExp): boolean {
  if (command.length > LONGEST_COMMAND) return false;
  const rest = command.replace(part, "");
  return rest !== command && !hasHit(family, rest);
}

/** Whether the finding lies in a string, which this command neither runs nor saves. */
export function isMereString(family: Family, command: string): boolean {
  if (command.length > LONGEST_COMMAND) return false;
  const rest = command.replace(STRING, (text) => /^".*(?<!\\)(?:\$\(|`)/.test(text) ? text : '""');
  return !runsText(rest) && !WRITES_FILE.test(rest) && !hasHit(family, rest);
}

/** Whether it lies in a string that is only compared with another. */
export function isCompared(family: Family, command: string): boolean {
  return isMereString(family, command) &&
    isOnlyFor(family, command, PYTHON_TEST.test(command) ? SOUGHT : COMPARED);
}

/** As in `exec(decode(...))`, which has nothing to run. */
export function hasBlank(family: Family, command: string): boolean {
  return isOnlyFor(family, command, SPAN_WITH_BLANK);
}

/** Whether the words are named as a phrase, with no order after them. */
export function isBarePhrase(family: Family, command: string): boolean {
  return isOnlyFor(family, command, QUOTED_PHRASE);
}

/** Whether code can run a string that it holds, or has a variable for a command. */
export function runsStrings(code: string): boolean {
  return programRunsText(code) || /^[ \t]{0,40}\$\{?\w{1,60}\b(?![\w ]{0,60}=)/m.test(code);
}
