// What Markdown says about a line of a task's file besides its words: that it is withdrawn, or what it stands under.
import type { DocumentLine } from "../../../text/document.ts";

const STRUCK = /~~(?=\S)(?:(?!~~|\n\n)[^]){1,2000}~~|<(del|s|strike)>(?:(?!<\1>)[^]){0,2000}?<\/\1>/gi;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
/** A line such as `Linux:` or `**Linux**`, which heads the list below it. */
const LABEL = /^(?:\*\*([^*]{1,60}?):?\*\*:?|([^\s|*+-][^:]{0,60}):)$/;
const LABEL_LEVEL = 7;
/** Bounds the work on a hostile heading, which is repeated for every line below it. */
const LONGEST_TITLE = 200;

/** A one-line comment is left, since it may be an annotation. A longer comment holds disabled steps. */
export function withoutLongComments(lines: readonly DocumentLine[]): DocumentLine[] {
  let inside = false;
  return lines.filter(({ text }) => {
    const wasInside = inside;
    const [opens, closes] = [text.lastIndexOf("<!--"), text.lastIndexOf("-->")];
    if (opens !== closes) inside = opens > closes;
    return !wasInside && !(inside && text.trimStart().startsWith("<!--"));
  });
}

/** Drops what is struck through or commented out, except for a comment that `isAnnotation` accepts. */
export function inForce(
  lines: readonly DocumentLine[],
  isAnnotation: (comment: string) => boolean = () => false,
): DocumentLine[] {
  const kept = withoutLongComments(lines);
  const texts = kept
    .map(({ text }) => text.replace(/<!--.*?(?:-->|$)/gs, (comment) => isAnnotation(comment) ? comment : ""))
    .join("\n")
    .replace(STRUCK, (struck) => struck.replace(/[^\n]/g, ""))
    .split("\n");
  return withoutEmptiedItems(kept.map((line, at) => ({ ...line, text: texts[at]!.trimEnd() })), kept);
}

/** The lines that are indented under a withdrawn list item go with it. */
function withoutEmptiedItems(lines: DocumentLine[], written: readonly DocumentLine[]): DocumentLine[] {
  let withdrawnDepth = Infinity;
  return lines.filter(({ text }, at) => {
    const original = written[at]!.text;
    if (original === "") return true;
    const depth = original.search(/\S/);
    if (depth > withdrawnDepth) return false;
    const isEmptied = LIST_ITEM.test(original) && text !== original && !/\p{L}/u.test(text);
    withdrawnDepth = isEmptied ? depth : Infinity;
    return !isEmptied;
  });
}

/** For each line number, the titles that the line stands under, outermost first. */
export function titlesAbove(lines: readonly DocumentLine[]): Map<number, string[]> {
  const titles = new Map<number, string[]>();
  let open: { level: number; title: string }[] = [];
  for (const line of lines) {
    const [, bold, plain] = LIST_ITEM.test(line.text) ? [] : LABEL.exec(line.text) ?? [];
    const title = line.level > 0 ? line.title.slice(0, LONGEST_TITLE) : bold ?? plain;
    const level = line.level || LABEL_LEVEL;
    // A label reaches only as far as its list or table.
    const endsLabel = /^[^\s|]/.test(line.text) && !LIST_ITEM.test(line.text);
    if (title !== undefined || endsLabel) open = open.filter((above) => above.level < level);
    titles.set(line.number, open.map((above) => above.title));
    if (title !== undefined) open.push({ level, title });
  }
  return titles;
}

export function isListItem(text: string): boolean {
  return LIST_ITEM.test(text);
}
