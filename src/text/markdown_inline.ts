// Code spans and links. Only callers that need them pay for this pass.
import { isProse, type Line, type Markdown } from "./markdown.ts";

export interface Link {
  /** The destination, with Markdown's backslash escapes undone. */
  target: string;
  text: string;
  line: number;
  /** The destination as it is written, and its index in that line. No index if it starts on the next. */
  written: string;
  index: number | undefined;
}

/** `offset` decides the link's line, and `start` is where its destination is written. */
type FoundLink = Omit<Link, "line" | "index"> & { offset: number; start: number };

const DEFINITION = /^\[([^\]^][^\]]{0,999})\]:[ \t]*(<[^>]*>|\S+)(?:[ \t]+["'(].*)?[ \t]{0,99}$/;
const HTML_LINK = /<(?:a|img)\s[^<>]{0,500}?\b(?:href|src)=["']([^"'<>\n]{1,2000})["']/gi;
const LINK_END = /\s{0,99}(?:(?:"[^"]{0,999}"|'[^']{0,999}'|\([^()]{0,999}\))\s{0,99})?\)/y;
const ANGLE_DESTINATION = /<([^<>\n]{0,2000})>/y;
const MAX_DESTINATION = 2000;
const MAX_PARENTHESES = 32;

/** Overwrites each code span, backticks included, with `filler`. Offsets and line breaks are kept. */
export function maskCodeSpans(text: string, filler = " "): string {
  if (!text.includes("`")) return text;
  const runs = [...text.matchAll(/`+/g)];
  const nextOfLength = new Map<number, number>();
  const closers: (number | undefined)[] = new Array(runs.length);
  for (let index = runs.length - 1; index >= 0; index--) {
    const run = runs[index]!;
    closers[index] = nextOfLength.get(run[0].length - (isEscaped(text, run.index) ? 1 : 0));
    nextOfLength.set(run[0].length, index);
  }
  let masked = "";
  for (let index = 0; index < runs.length; index++) {
    const closer = closers[index];
    if (closer === undefined) continue;
    const start = runs[index]!.index;
    const end = runs[closer]!.index + runs[closer]![0].length;
    masked += text.slice(masked.length, start) + text.slice(start, end).replace(/[^\n]/g, filler);
    index = closer;
  }
  return masked + text.slice(masked.length);
}

/** Inline links, images, link definitions and HTML links, outside code and comments. */
export function linksOf(markdown: Markdown): Link[] {
  const links: Link[] = [];
  const { lines } = markdown;
  for (let index = 0; index < lines.length; index++) {
    const first = lines[index]!;
    if (!isProse(first)) continue;
    const definition = first.content[0] === "[" ? DEFINITION.exec(first.content) : null;
    if (definition) {
      const written = definition[2]!.replace(/^<(.*)>$/, "$1");
      const start = first.content.indexOf(written, definition[1]!.length + "[]:".length);
      const place = { line: first.number, index: marginOf(first) + start };
      links.push({ target: unescape(written), text: definition[1]!, written, ...place });
      continue;
    }
    const from = index;
    let text = first.content;
    while (lines[index + 1]?.continues) text += `\n${lines[++index]!.content}`;
    if (text.includes("](") || text.includes("<")) collectLinks(text, lines.slice(from, index + 1), links);
  }
  return links;
}

/** How many characters of a line come before its content. */
export function marginOf({ raw, content }: Line): number {
  return raw.length - content.length;
}

/** `text` is the content of the lines of `paragraph`. */
function collectLinks(text: string, paragraph: readonly Line[], links: Link[]): void {
  const visible = maskComments(maskCodeSpans(text, "_"));
  const found = [...bracketLinks(text, visible)];
  for (const match of visible.matchAll(HTML_LINK)) {
    const written = match[1]!;
    const start = match.index + match[0].length - 1 - written.length;
    found.push({ target: written.replaceAll("&amp;", "&"), text: "", written, offset: match.index, start });
  }
  let at = 0;
  let lineStart = 0;
  for (const { offset, start, ...link } of found.sort((a, b) => a.offset - b.offset)) {
    while (lineStart + paragraph[at]!.content.length < offset) {
      lineStart += paragraph[at++]!.content.length + 1;
    }
    const line = paragraph[at]!;
    const isOnLine = start - lineStart < line.content.length;
    links.push({
      ...link,
      line: line.number,
      index: isOnLine ? marginOf(line) + start - lineStart : undefined,
    });
  }
}

function* bracketLinks(text: string, visible: string): Generator<FoundLink> {
  const openers: number[] = [];
  for (let at = 0; at < visible.length; at++) {
    const char = visible[at];
    if (char === "\\") at++;
    else if (char === "[") openers.push(at);
    else if (char === "]") {
      const opener = openers.pop();
      const destination = opener !== undefined && visible[at + 1] === "(" && readDestination(text, at + 2);
      if (!destination) continue;
      const { target: written, start } = destination;
      yield { target: unescape(written), text: text.slice(opener + 1, at), written, offset: at, start };
      at = destination.end - 1;
    }
  }
}

function readDestination(
  text: string,
  start: number,
): { target: string; start: number; end: number } | undefined {
  while (text[start] === " " || text[start] === "\n") start++;
  let end = start;
  let target: string | undefined;
  if (text[start] === "<") {
    ANGLE_DESTINATION.lastIndex = start;
    target = ANGLE_DESTINATION.exec(text)?.[1];
    end = ANGLE_DESTINATION.lastIndex;
  } else {
    let depth = 0;
    for (; end < text.length && text[end]! > " "; end++) {
      if (text[end] === "\\" && text[end + 1]! > " ") end++;
      else if (text[end] === "(") depth++;
      else if (text[end] === ")" && depth-- === 0) break;
      if (depth > MAX_PARENTHESES || end - start > MAX_DESTINATION) return undefined;
    }
    if (depth <= 0) target = text.slice(start, end);
  }
  LINK_END.lastIndex = end;
  if (target === undefined || !LINK_END.test(text)) return undefined;
  return { target, start: text[start] === "<" ? start + 1 : start, end: LINK_END.lastIndex };
}

function maskComments(text: string): string {
  let masked = "";
  for (let start = text.indexOf("<!--"); start >= 0; start = text.indexOf("<!--", masked.length)) {
    const end = text.indexOf("-->", start);
    if (end < 0) break;
    masked += text.slice(masked.length, start) + " ".repeat(end + 3 - start);
  }
  return masked + text.slice(masked.length);
}

function isEscaped(text: string, offset: number): boolean {
  let backslashes = 0;
  while (text[offset - backslashes - 1] === "\\") backslashes++;
  return backslashes % 2 === 1;
}

function unescape(target: string): string {
  return target.replace(/\\([!-/:-@[-`{-~])/g, "$1").replaceAll("&amp;", "&");
}
