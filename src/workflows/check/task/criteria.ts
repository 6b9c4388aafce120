// A task's test criteria.
import { type Document, type DocumentLine, listItems, tablesIn } from "../../../text/document.ts";
import { bare, INDENTED } from "./documents.ts";
import { titlesAbove } from "./markup.ts";

export const WHOLE_FILE = "Everything that the criteria file asks for";

interface Criterion {
  text: string;
  titles: string[];
}

/** Top-level list items and table rows; failing those, the whole file is one criterion. */
export function readCriteria({ lines, text }: Document): string[] {
  const items = listItems(withoutDetails(lines), INDENTED)
    .map(({ line, text }) => ({ line, text: text.replace(/^\[.\]\s*/, "") }));
  const rows = tablesIn(lines).flatMap(({ rows }) => rows)
    .map(({ line, cells }) => ({ line, text: cells.join("; ") }));
  const titles = titlesAbove(lines);
  const found = [...items, ...rows].filter(({ text }) => text)
    .map(({ line, text }) => ({ text, titles: titles.get(line) ?? [] }));
  return found.length > 0 || text.trim() === "" ? toldApart(found) : [WHOLE_FILE];
}

/** A list may be indented as a whole. Only what is deeper than its first item is detail. */
function withoutDetails(lines: readonly DocumentLine[]): DocumentLine[] {
  let topDepth = Infinity;
  return lines.filter(({ level, text }) => {
    if (level > 0) topDepth = Infinity;
    const depth = /^(\s*)(?:[-*+]|\d+[.)])\s/.exec(text)?.[1]?.length;
    if (depth !== undefined) topDepth = Math.min(topDepth, depth);
    return depth === undefined || depth <= topDepth + 1;
  });
}

/** Criteria with the same words start with the titles in which they differ, as in "Linux: it builds". */
function toldApart(criteria: readonly Criterion[]): string[] {
  const texts = new Map<Criterion, string>();
  for (const twins of Map.groupBy(criteria, ({ text }) => wordsOf(text)).values()) {
    const shared = twins[0]!.titles.filter((title) => twins.every(({ titles }) => titles.includes(title)));
    for (const twin of twins) {
      const own = twin.titles.filter((title) => !shared.includes(title));
      texts.set(twin, [...own.map(bare), twin.text].join(": "));
    }
  }
  return criteria.map((criterion) => texts.get(criterion)!);
}

/** Case, punctuation, "the" and a leading "a" do not count. Numbers, signs and every other word do. */
export function wordsOf(text: string): string {
  const words =
    text.replaceAll("&lt;", "<").toLowerCase().match(/[\p{L}\p{N}\p{M}]+|[<>=≤≥≠!%+]|-(?=\d)/gu) ?? [];
  return words.filter((word, at) => word !== "the" && (at > 0 || !/^an?$/.test(word) || words.length === 1))
    .join(" ");
}
