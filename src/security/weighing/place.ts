// Where in its line a finding lies: in which quotes, and after which words.
import { type Hit, scanText } from "../scan.ts";

export interface LinePlace {
  /** The line, with those that a backslash joins to it, split where the match starts. */
  before: string;
  rest: string;
  /** Undefined outside quotes. */
  quote?: {
    /** What precedes the opening mark. */
    outside: string;
    /** What lies between that mark and the match. */
    lead: string;
  };
}

const QUOTES_OF_CODE = /\\.|["'`]/g;
/** In prose, an apostrophe opens nothing and a backslash escapes nothing. */
const QUOTES_OF_PROSE = /["`]|(?<!\w)'|'(?!\w)/g;
const LONGEST_LINE = 4000;

export function joinedLine(lines: readonly string[], line: number): string {
  let end = line;
  while (lines[end - 1]?.endsWith("\\")) end++;
  return lines.slice(line - 1, end).join("\n").replace(/\\\n|\t/g, " ");
}

/** Undefined if the match is not written as one piece, or its line is too long to be read. */
export function placeOf(hit: Hit, lines: readonly string[], isProse: boolean): LinePlace | undefined {
  const joined = joinedLine(lines, hit.line);
  if (joined.length > LONGEST_LINE) return undefined;
  // The scanner gives a column only for text with single spaces.
  const text = hit.column === undefined ? joined.replace(/ {2,}/g, " ") : joined;
  const column = hit.column ?? scanText("command", text).find(({ family }) => family === hit.family)?.column;
  if (column === undefined) return undefined;
  const [before, rest] = [text.slice(0, column - 1), text.slice(column - 1)];
  let open: RegExpExecArray | undefined;
  for (const mark of before.matchAll(isProse ? QUOTES_OF_PROSE : QUOTES_OF_CODE)) {
    if (mark[0].length === 1 && (!open || open[0] === mark[0])) open = open ? undefined : mark;
  }
  if (!open) return { before, rest };
  return {
    before,
    rest,
    quote: { outside: before.slice(0, open.index), lead: before.slice(open.index + 1) },
  };
}
