// Code fences and comments that were left open, and so hide a part of a spec. Every layout asks for them.
import type { Document } from "../../text/document.ts";
import { type CodeBlock, readMarkdown } from "../../text/markdown.ts";
import { splitLines } from "../../text/strings.ts";

/** A heading, a list item, a row, a label, an id or a promise: all that a reader could have used. */
const MAY_BE_PART = /^\s*(?:#{2,6} |[-*+•] |\d+[.)]|\||\*\*|_\p{L})|\bN?FR-\d|\bSHALL\b|^Requirements?\b/u;
/** Code may look like the above, but seldom like this. */
const IS_PART = /^#{2,6} |^\s*(?:[-*+] \[.\]|(?:[-*+]|\d+\.) \**(?:Given\b|N?FR-\d))|\bSHALL\b/;

/** `read` has the numbers of the lines that the layout's reader saw. */
export function unclosedParts(document: Document, read: ReadonlySet<number>): string[] {
  const describe = (what: string) => (line: number): string =>
    `${document.path}:${line}: this ${what} is never closed, so what follows it was not read`;
  return [
    ...unclosedFence(document).map(describe("code fence")),
    ...unclosedComments(document, read).map(describe("comment")),
  ];
}

/** A later block's fence closes one that was left open. Then that block's first line is code, or the last stays open. */
function unclosedFence({ text }: Document): number[] {
  const { codeBlocks } = readMarkdown(splitLines(text));
  const last = codeBlocks.at(-1);
  const isOdd = last?.closed === false;
  const hiding = codeBlocks.find((block) => {
    if (!block.closed) return block.body.some(({ raw }) => MAY_BE_PART.test(raw));
    // An example of Markdown has headings of its own, and often fences too.
    if (block.language === "markdown" || block.language === "md") return false;
    return (isOdd || holdsOpening(block)) && block.body.some(({ raw }) => IS_PART.test(raw));
  });
  return hiding ? [hiding.line] : [];
}

function holdsOpening({ fence, body }: CodeBlock): boolean {
  return body.some(({ content }) => content.startsWith(fence) && /^[`~]+\s*\w+\s*$/.test(content));
}

/** A comment was left open if the file ends in it, or another comment starts in it. */
function unclosedComments({ lines }: Document, read: ReadonlySet<number>): number[] {
  const unclosed: number[] = [];
  let open: { line: number; hidesPart: boolean } | undefined;
  for (const { number, text } of lines) {
    const marks = text.replace(/`[^`]*`/g, "").match(/<!--|-->/g) ?? [];
    const isHidden = !read.has(number) && MAY_BE_PART.test(text);
    if (open && isHidden) open.hidesPart = true;
    for (const mark of marks) {
      if (mark === "<!--" && open?.hidesPart) unclosed.push(open.line);
      open = mark === "<!--" ? { line: number, hidesPart: false } : undefined;
    }
  }
  return open?.hidesPart ? [...unclosed, open.line] : unclosed;
}
