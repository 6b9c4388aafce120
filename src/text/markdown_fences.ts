// Fences of one length do not nest, but authors write them as if they did. This finds what they meant.
import type { CodeBlock, Line, Markdown } from "./markdown.ts";

const WITH_LANGUAGE = /^(?:`{3,}|~{3,}) ?[\w+#.{<[-][^`]*$/;
const INTRODUCES = /:\**\s*$/;
/** Bounds the search for the fence that the author meant to close a block with. */
const MOST_LINES = 400;

/** The last fence in a block, if it opens another block and so takes the outer one's closing fence. */
export function innerFence({ body, fence }: CodeBlock): Line | undefined {
  const last = body.findLast(({ content }) => content.startsWith(fence));
  return last && WITH_LANGUAGE.test(last.content) ? last : undefined;
}

/** The fences from the block's opening one to the one that would close it if fences nested. */
export function meantFences(
  { lines }: Markdown,
  { line, fence }: Pick<CodeBlock, "line" | "fence">,
): Line[] | undefined {
  const start = line - lines[0]!.number;
  const stretch = lines.slice(start, start + MOST_LINES);
  const namesLanguage = (at: number): boolean => WITH_LANGUAGE.test(stretch[at]!.content);
  // Right below "Expected output:", a bare fence opens a block too. Before a gap, it ends a form that has a blank.
  const isIntroduced = (at: number): boolean =>
    INTRODUCES.test(stretch[at - 1]!.content.slice(-20)) && Boolean(stretch[at + 1]?.content);
  // So does one that follows a gap or another block, and has its text right below it.
  const leadsText = (at: number): boolean =>
    /^(?:$|`{3}|~{3})/.test(stretch[at - 1]!.content) && /^[^`~#]/.test(stretch[at + 1]?.content ?? "");
  return balanced(
    stretch,
    fence,
    (at, depth) => namesLanguage(at) || (depth === 1 && (isIntroduced(at) || leadsText(at))),
  ) ??
    balanced(stretch, fence, (at, depth) => namesLanguage(at) || (depth === 1 && isIntroduced(at))) ??
    balanced(stretch, fence, namesLanguage);
}

/** The fences of each outermost block, by its first line. Empty unless every fence of the page finds its partner. */
export function nestedBlocks(markdown: Markdown): Map<number, Line[]> {
  const blocks = new Map<number, Line[]>();
  let closedAt = 0;
  for (const { number, content } of markdown.lines) {
    const fence = number > closedAt ? /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(content)?.[0] : undefined;
    if (fence === undefined) continue;
    const fences = meantFences(markdown, { line: number, fence });
    if (!fences) return new Map();
    blocks.set(number, fences);
    closedAt = fences.at(-1)!.number;
  }
  return blocks;
}

function balanced(
  lines: readonly Line[],
  fence: string,
  opens: (at: number, depth: number) => boolean,
): Line[] | undefined {
  const fences: Line[] = [];
  let depth = 0;
  for (const [at, line] of lines.entries()) {
    if (!line.content.startsWith(fence)) continue;
    depth += at === 0 || opens(at, depth) ? 1 : -1;
    fences.push(line);
    if (depth === 0) return fences;
  }
  return undefined;
}
