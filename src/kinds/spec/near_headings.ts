// Lines that were probably meant as the heading of a requirement or a story, in any layout.
import type { Place } from "../../text/document.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";

const BOLD_LINE = /^(?:\*\*[^*]+\*\*|__[^_]+__):?$/;
/** A number in bold, and the title after it: "**Story 2:** Dim". */
const BOLD_NUMBER = /^\*\*[^*\d]+\d+(?:[:.]\*\*|\*\*(?::| [-–—]))/;
/** Words, and then a number or a title: "Requirement 2", "User Story - Import". */
const LABEL = /^[^\p{L}\p{N}]*(\p{L}[\p{L} ]{2,24}?) ?(?:[#-]? ?\d|(?::|[-–—] ) ?\S)/u;
/** A plural is the title of a chapter, and "Store" is no misspelt "Story". */
const OTHER_WORD = /s$|stor[em]$/i;

export function isBoldLine(line: string): boolean {
  return BOLD_LINE.test(line) || BOLD_NUMBER.test(line);
}

/** Whether a line that is no heading stands for one: it is bold, or lacks the space after its `#`. */
export function looksLikeHeading(line: string): boolean {
  return isBoldLine(line) || /^#{2,6}\p{L}/u.test(line);
}

/** Whether a title opens with one of `words`, or a misspelling of it. */
export function nearlyNames(title: string, words: readonly string[]): boolean {
  const label = LABEL.exec(title.replace(/[*_`]/g, ""))?.[1]?.trim();
  return label !== undefined && !OTHER_WORD.test(label) && nearMiss(label, words) !== undefined;
}

/** `rule` says how the layout writes such a part. */
export function notRead({ path, line, text }: Place & { text: string }, rule: string): string {
  return `${path}:${line}: ${quoted(text.split("\n")[0]!)} was not read: ${rule}`;
}
