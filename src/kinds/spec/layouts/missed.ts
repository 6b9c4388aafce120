// Headings and lines of a Kiro or spec-kit spec that look like a promise, and that its reader did not take.
import type { Document } from "../../../text/document.ts";
import { looksLikeHeading, nearlyNames } from "../near_headings.ts";
import { bareText, type Block } from "./blocks.ts";

/** A requirement or a story, as it was read. */
export interface ReadSection {
  heading: Block;
  body: readonly Block[];
  listed: readonly Block[];
}

/** Before a criterion's first word there may be a number or an id in a form that is not read. */
const ID = String.raw`^\W{0,8}(?:[A-Za-z]{0,4}[- ]?[\d.]{0,9}[a-z]?[:.)|\]] ?)?\W{0,8}`;
const PROMISE = new RegExp(
  String.raw`${ID}(?:(?:when|if|while|where|the)\b[^]{0,600}\bshall\b|given\b[^]{0,600}\bthen\b)`,
  "i",
);
const ACCEPTANCE_LABEL = /^\W*acceptance (?:criteri|scenario)/i;

/** The headings that nearly name one of `words`. One between a section's heading and its criteria is only a title. */
export function missedHeadings(
  blocks: readonly Block[],
  sections: readonly ReadSection[],
  words: readonly string[],
): Block[] {
  const known = new Set(sections.flatMap((section) => [section.heading, ...introductionOf(section)]));
  return blocks.filter((block) => {
    const title = block.text.split("\n")[0]!;
    const isHeading = block.level > 0 || (block.marker === "" && looksLikeHeading(title));
    return isHeading && !known.has(block) && nearlyNames(title, words);
  });
}

/** The lines among a section's criteria that read like one, and are neither one nor a part of one. */
export function missedCriteria(document: Document | undefined, sections: readonly ReadSection[]): Block[] {
  const indents = new Map(document?.lines.map(({ number, text }) => [number, text.search(/\S/)]));
  return sections.filter(({ listed }) => listed.length > 0).flatMap((section) => {
    const listed = new Map(section.listed.map((item) => [item.line, item]));
    const missed: Block[] = [];
    let above: Block | undefined;
    for (const block of section.body.slice(introductionOf(section).length)) {
      const own = listed.get(block.line);
      const isPart = above !== undefined && block.level === 0 &&
        (above.level > 0 || block.indent > above.indent + 1);
      if (own) missed.push(...runOnPromises(block, indents));
      else if (!isPart && isPromise(block.text)) missed.push(block);
      if (own || !isPart) above = own;
    }
    return missed;
  });
}

export function isPromise(text: string): boolean {
  return PROMISE.test(bareText(text.slice(0, 800)));
}

/** What stands before the criteria, and before their label. */
function introductionOf({ body, listed }: ReadSection): Block[] {
  const end = body.findIndex(({ line, text }) => line === listed[0]?.line || ACCEPTANCE_LABEL.test(text));
  return body.slice(0, Math.max(0, end));
}

/** Markdown joins a line with no marker to the item above. If it is not indented, it was meant to stand alone. */
function runOnPromises(item: Block, indents: ReadonlyMap<number, number>): Block[] {
  const lines = item.text.split("\n");
  if (!isPromise(lines[0]!)) return [];
  return lines.map((text, at) => ({ ...item, text, line: item.line + at })).slice(1)
    .filter(({ text, line }) =>
      indents.get(line)! <= item.indent && !/^\p{Ll}{2}/u.test(text) && isPromise(text)
    );
}
