// Code spans and links. Only callers that need them pay for this pass.
import { isProse, type Markdown } from "./markdown.ts";

export interface Link {
  /** The destination, with Markdown's backslash escapes undone. */
  target: string;
  text: string;
  line: number;
}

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
      const target = unescape(definition[2]!.replace(/^<(.*)>$/, "$1"));
      links.push({ target, text: definition[1]!, line: first.number });
      continue;
    }
    let text = first.content;
    while (lines[index + 1]?.continues) text += `\n${lines[++index]!.content}`;
    if (text.includes("](") || text.includes("<")) collectLinks(text, first.number, links);
  }
  return links;
}

function collectLinks(text: string, firstLine: number, links: Link[]): void {
  const visible = maskComments(maskCodeSpans(text, "_"));
  const found = [...bracketLinks(text, visible)];
  for (const match of visible.matchAll(HTML_LINK)) {
    found.push({ target: match[1]!, text: "", offset: match.index });
  }
  let line = firstLine;
  let lineEnd = text.indexOf("\n");
  for (const { offset, ...link } of found.sort((a, b) => a.offset - b.offset)) {
    for (; lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    links.push({ ...link, line });
  }
}

function* bracketLinks(text: string, visible: string): Generator<Omit<Link, "line"> & { offset: number }> {
  const openers: number[] = [];
  for (let at = 0; at < visible.length; at++) {
    const char = visible[at];
    if (char === "\\") at++;
    else if (char === "[") openers.push(at);
    else if (char === "]") {
      const opener = openers.pop();
      const destination = opener !== undefined && visible[at + 1] === "(" && readDestination(text, at + 2);
      if (!destination) continue;
      yield { target: unescape(destination.target), text: text.slice(opener + 1, at), offset: at };
      at = destination.end - 1;
    }
  }
}

function readDestination(text: string, start: number): { target: string; end: number } | undefined {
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
  return target !== undefined && LINK_END.test(text) ? { target, end: LINK_END.lastIndex } : undefined;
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
