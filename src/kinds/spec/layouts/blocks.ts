// A spec's Markdown as headings, list items and paragraphs, each with the lines that it wraps onto.
import type { Document, Place } from "../../../text/document.ts";

export interface Block extends Place {
  /** A heading's level, or 0. */
  level: number;
  indent: number;
  /** A list item's bullet, or its number without the dot. Empty for any other block. */
  marker: string;
  /** Without the marker, and with a line break where it wraps. */
  text: string;
}

export interface BlockSection {
  heading: Block;
  body: Block[];
}

/** Besides Markdown's own markers: `2.1`, `3a.`, and the digits and stops of East Asian scripts. */
const MARKER = /^(?:([-*+•])\s+|(\d{1,4}(?:\.\d{1,4})+)\.?\s+|([\d０-９]{1,4}[a-z]?)(?:[.)]\s+|[．、）]\s*))/;
/** `**3.**` and `**3**.` are a list's numbers too. */
const BOLD_NUMBER = /^\*\*(\d{1,4})(?:[.)]\*\*|\*\*[.)])(?=\s)/;
const STANDS_ALONE = /^(?:\||(?:-{3,}|\*{3,}|_{3,})$)/;
/** A box without a bullet, or a bold label, starts a block even with no blank line before it. */
const OPENS_BLOCK = /^(?:-?\[[ xX]\]|\*\*[^*]{1,60}(?:[:：]\*\*|\*\*[:：]|\*\*$))/;

export function blocksOf(document: Document | undefined): Block[] {
  const blocks: Block[] = [];
  let nextLine = 0;
  let inComment = false;
  for (const { number, text: raw, level, title } of document?.lines ?? []) {
    const visible = withoutComments(raw, inComment);
    const isHeading = level > 0 && !inComment;
    inComment = visible.inComment;
    const content = visible.text.trim().replace(BOLD_NUMBER, "$1.");
    if (content === "") continue;
    const [opening = "", bullet, dotted, plain] = isHeading ? [] : MARKER.exec(content) ?? [];
    const standsAlone = isHeading || STANDS_ALONE.test(content);
    if (number === nextLine && opening === "" && !standsAlone && !OPENS_BLOCK.test(content)) {
      blocks.at(-1)!.text += `\n${content}`;
    } else {
      blocks.push({
        path: document!.path,
        line: number,
        level: isHeading ? level : 0,
        indent: /^\s*/.exec(raw)![0].replaceAll("\t", "    ").length,
        marker: (bullet ?? dotted ?? plain ?? "").normalize("NFKC"),
        text: isHeading ? withoutComments(title, false).text.trim() : content.slice(opening.length),
      });
    }
    nextLine = standsAlone ? 0 : number + 1;
  }
  return blocks;
}

/** Only a comment that starts its line can span lines, as in CommonMark. */
function withoutComments(line: string, inComment: boolean): { text: string; inComment: boolean } {
  if (inComment || line.trimStart().startsWith("<!--")) {
    const end = line.indexOf("-->");
    return end < 0 ? { text: "", inComment: true } : { text: line.slice(end + 3), inComment: false };
  }
  const start = line.indexOf("<!--");
  const end = start < 0 || line[start - 1] === "`" ? -1 : line.indexOf("-->", start);
  return { text: end < 0 ? line : line.slice(0, start) + line.slice(end + 3), inComment: false };
}

/** Each of `headings` with the blocks under it, up to the next of them or another heading of its rank or higher. */
export function sectionsOf(blocks: readonly Block[], headings: ReadonlySet<Block>): BlockSection[] {
  const sections: BlockSection[] = [];
  let open: BlockSection | undefined;
  for (const block of blocks) {
    if (headings.has(block)) sections.push(open = { heading: block, body: [] });
    else if (block.level > 0 && block.level <= (open?.heading.level ?? 0)) open = undefined;
    else open?.body.push(block);
  }
  return sections;
}

/** For matching ids and labels: no emphasis, and full-width digits and stops as plain ones. */
export function bareText(text: string): string {
  return text.normalize("NFKC").replace(/[*`\\]|(?<![\p{L}\p{N}])_+|_(?![\p{L}\p{N}])/gu, "").trim();
}

/** Without the zeros that pad its numbers, so that `FR-1` is `FR-001`. */
export function unpadded(id: string): string {
  return id.replace(/(?<!\d)0+(?=\d)/g, "");
}

export function isBullet({ marker }: Block): boolean {
  return marker !== "" && !/^\d/.test(marker);
}
