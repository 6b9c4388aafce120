// A Markdown file of a skill, and the words around a place in it. A page is parsed only when someone asks.
import { COMMENT_MARK } from "../../../engine/comments.ts";
import { lazy } from "../../../core/collections.ts";
import type { Range } from "../../../engine/source_file.ts";
import { scannableText } from "../../../security/files.ts";
import { lineAt } from "../../../text/decode.ts";
import { type Line, type Markdown, readMarkdown } from "../../../text/markdown.ts";
import { marginOf } from "../../../text/markdown_inline.ts";
import { splitLines } from "../../../text/strings.ts";
import { perSkill, type Skill } from "../skill.ts";
import { templateLines } from "./samples.ts";

export interface Page {
  /** From the skill's folder. */
  path: string;
  isEntry: boolean;
  /** What follows the front matter, and the number of its first line. */
  text: string;
  firstLine: number;
  markdown(): Markdown;
  /** For each line: the heading above it, and the language of its code block. */
  outline(): { heading: string; language: string }[];
  /** The numbers of the lines in a template whose fences are broken. */
  templateLines(): ReadonlySet<number>;
}

export interface Surroundings {
  line: Line;
  inComment: boolean;
  /** The nearest words of the paragraph, or of the line in a code block. */
  before: string;
  after: string;
  /** The content of the line above. */
  above: string;
  heading: string;
  /** Of a code block. */
  language: string;
}

const REACH = 160;
const MOST_COMMENTS = 5;
const FRONT_MATTER = /^---\n[\w-]+:.*?\n---\n/s;

export const entryPage = perSkill((skill): Page =>
  newPage(skill.entryName, true, skill.bodyText, skill.frontMatter.lineCount + 1, () => skill.body)
);

/** A Markdown file of the skill, by its path from the skill's folder. */
export function pageAt(skill: Skill, path: string): Page | undefined {
  return path === skill.entryName ? entryPage(skill) : pages(skill).get(path)?.();
}

const pages = perSkill((skill) => {
  const byPath = new Map<string, () => Page | undefined>();
  for (const { path, bytes } of skill.scanned) {
    if (/\.md$/i.test(path)) {
      byPath.set(
        path,
        lazy(() => otherPage(path, skill.texts().get(path) ?? scannableText(bytes))),
      );
    }
  }
  return byPath;
});

function otherPage(path: string, whole: string | undefined): Page | undefined {
  if (whole === undefined) return undefined;
  const start = FRONT_MATTER.exec(whole)?.[0].length ?? 0;
  const text = whole.slice(start);
  const firstLine = lineAt(whole, start);
  return newPage(path, false, text, firstLine, () => readMarkdown(splitLines(text), firstLine));
}

function newPage(
  path: string,
  isEntry: boolean,
  text: string,
  firstLine: number,
  read: () => Markdown,
): Page {
  const markdown = lazy(read);
  return {
    path,
    isEntry,
    text,
    firstLine,
    markdown,
    outline: lazy(() => outlineOf(markdown())),
    templateLines: lazy(() => templateLines(markdown())),
  };
}

function outlineOf({ lines, codeBlocks }: Markdown): ReturnType<Page["outline"]> {
  const languages = new Map(codeBlocks.map(({ line, language }) => [line, language]));
  let current = { heading: "", language: "" };
  return lines.map(({ kind, content, number }) => {
    if (kind === "heading") current = { heading: content.slice(0, REACH), language: "" };
    if (kind === "fence") current = { heading: current.heading, language: languages.get(number) ?? "" };
    return current;
  });
}

export function surroundingsOf(page: Page, range: Range): Surroundings {
  const { lines } = page.markdown();
  const index = range.line - page.firstLine;
  const line = lines[index]!;
  const start = Math.max(0, range.column - 1 - marginOf(line));
  const end = range.endColumn - 1 - marginOf(line);
  const [previous, next] = [neighbourOf(lines, index, -1), neighbourOf(lines, index, 1)];
  const above = previous?.content.slice(-REACH) ?? "";
  const before = (goesOn(previous, line) ? `${above} ` : "") +
    line.content.slice(Math.max(0, start - REACH), start);
  const after = line.content.slice(end, end + REACH) +
    (goesOn(line, next) ? ` ${next!.content.slice(0, REACH)}` : "");
  return {
    line,
    inComment: line.kind === "comment" || before.lastIndexOf("<!--") > before.lastIndexOf("-->"),
    before: before.slice(-REACH),
    after: after.slice(0, REACH),
    above,
    ...page.outline()[index]!,
  };
}

/** Silencing comments are passed over, so that adding one does not change what a rule makes of the text. */
function neighbourOf(lines: readonly Line[], index: number, step: 1 | -1): Line | undefined {
  let at = index + step;
  while (Math.abs(at - index) <= MOST_COMMENTS && lines[at]?.content.slice(0, REACH).includes(COMMENT_MARK)) {
    at += step;
  }
  return lines[at];
}

/** Whether the two lines are of one paragraph, or would be without the comments between them. */
function goesOn(first: Line | undefined, second: Line | undefined): boolean {
  if (!first || !second) return false;
  if (second.number === first.number + 1) return second.continues;
  return first.kind === "text" && second.kind === "text" && second.marker === undefined;
}
