// What grep selects from one text, and how it prints that.
import { reportedStart, searchLines } from "../../text/regex/mod.ts";

export interface GrepSettings {
  /** Undefined when the list of patterns is empty, which matches nothing. */
  regex: RegExp | undefined;
  /** POSIX prefers the longest of the matches that start at one place; JavaScript takes the first. */
  longest: boolean;
  invert: boolean;
  only: boolean;
  numbers: boolean;
  before: number;
  after: number;
  most: number;
}

const LONGEST_EXTENDED_LINE = 1000;

/**
 * `label` returns the prefix of a line, given ":" for a match or "-" for context. Without it, matches are
 * only counted.
 */
export function grepText(
  text: string,
  settings: GrepSettings,
  label?: (mark: string) => string,
): { count: number; output: string } {
  const { regex, invert, only, before, after, most } = settings;
  // Most files have no match, and one search of the whole text shows that.
  if (text === "" || (!invert && !(regex && searchLines(regex, text)))) return { count: 0, output: "" };
  if (!invert && !label && most === 1) return { count: 1, output: "" };
  const lines = (text.endsWith("\n") ? text.slice(0, -1) : text).split("\n");
  let [count, output, printed, trailing] = [0, "", -1, 0];
  const print = (index: number, mark: string): void => {
    if (!label) return;
    if (before + after > 0 && printed >= 0 && index > printed + 1) output += "--\n";
    printed = index;
    const prefix = label(mark) + (settings.numbers ? `${index + 1}${mark}` : "");
    const parts = !only
      ? [lines[index]!]
      : mark === ":" && !invert
      ? matchedParts(lines[index]!, settings)
      : [];
    for (const part of parts) output += `${prefix}${part}\n`;
  };
  for (let index = 0; index < lines.length && (count < most || trailing > 0); index++) {
    if (count < most && matches(regex, lines[index]!) !== invert) {
      for (let earlier = Math.max(printed + 1, index - before); earlier < index; earlier++) {
        print(earlier, "-");
      }
      print(index, ":");
      count++;
      trailing = after;
    } else if (trailing > 0) {
      print(index, "-");
      trailing--;
    }
  }
  return { count, output };
}

function matches(regex: RegExp | undefined, line: string): boolean {
  if (regex) regex.lastIndex = 0;
  return regex?.test(line) ?? false;
}

function matchedParts(line: string, { regex, longest }: GrepSettings): string[] {
  const parts: string[] = [];
  for (let match = searchLines(regex!, line); match;) {
    const end = match.index + (longest ? longestMatch(regex!, match) : match)[0].length;
    const part = line.slice(reportedStart(match), end);
    if (part !== "") parts.push(part);
    match = searchLines(
      regex!,
      line,
      end > match.index ? end : end + (line.codePointAt(end)! > 0xffff ? 2 : 1),
    );
  }
  return parts;
}

/** The longest match that starts where `match` does. It asks again for one that ends later until there is none. */
export function longestMatch(regex: RegExp, match: RegExpExecArray): RegExpExecArray {
  const line = match.input;
  if (line.length > LONGEST_EXTENDED_LINE || !regex.source.includes("|")) return match;
  const left = [...line.slice(match.index + match[0].length)].length;
  if (left === 0) return match;
  const longer = new RegExp(`${regex.source}(?![^]{${left}})`, regex.flags.replace("g", "y"));
  longer.lastIndex = match.index;
  const found = longer.exec(line);
  return found ? longestMatch(regex, found) : match;
}
