// The parts of a page that show a document, a file or a folder. A path there does not point at a file of the skill.
import { lastSegment } from "../../../core/paths.ts";
import { type CodeBlock, isProse, type Line, type Markdown } from "../../../text/markdown.ts";
import { innerFence, meantFences } from "../../../text/markdown_fences.ts";

const OPENS_MARKDOWN = /^(`{3,}|~{3,}) ?(?:markdown|mdx?)\s*$/i;
/** As in "### [Feature name]" and "- Type: [Kind of user]". */
const ENDS_IN_BLANK = /(?:^|\s)\[[A-Z][^[\]]{2,200}\]$/;
/** A form starts where so many blanks lie within so many lines. One alone may be in the title of the page. */
const FEWEST_BLANKS = 3;
const WITHIN_LINES = 12;
const LONGEST_FORM = 100;
const BRANCH = /^([\s│|]*)(?:[├└]─+|[|`+\\]--+) ?/;
const MOST_DIAGRAM_LINES = 200;
/** A title or a branch is short. This also bounds the work for a line that holds thousands of paths. */
const LONGEST_LABEL = 200;

/**
 * The numbers of the lines that were meant to lie in a fenced template, and read as prose because of a fault in the
 * fences. `nested_fence` or `unclosed_fence` reports that fault.
 */
export function templateLines(markdown: Markdown): Set<number> {
  const numbers = new Set<number>();

  let coveredUntil = 0;
  for (const block of markdown.codeBlocks) {
    if (block.line <= coveredUntil) continue;
    const span = closedEarly(markdown, block) ?? neverOpened(markdown, block);
    if (!span) continue;
    for (let number = span.first; number <= span.last; number++) numbers.add(number);
    coveredUntil = span.last;
  }
  return numbers;
}

interface Span {
  first: number;
  last: number;
}

/** A Markdown template that a code block inside it has closed, or whose start a stray fence has swallowed. */
function closedEarly(markdown: Markdown, block: CodeBlock): Span | undefined {
  const { lines } = markdown;
  const own = innerFence(block) ? [lines[block.line - lines[0]!.number]!] : [];
  const opening = [...own, ...block.language === "" ? block.body : []].find(({ content }) =>
    OPENS_MARKDOWN.test(content)
  );
  if (!opening) return undefined;
  const fence = OPENS_MARKDOWN.exec(opening.content)![1]!;
  const closing = meantFences(markdown, { line: opening.number, fence })?.at(-1);
  return closing && { first: opening.number, last: closing.number };
}

/** A form with blanks to fill in that has lost its opening fence, so that its closing one opens `block`. */
function neverOpened({ lines }: Markdown, block: CodeBlock): Span | undefined {
  const end = block.line - lines[0]!.number;
  const followsInner = block.fence.length > 3 && lines[end - 1]?.kind === "fence";
  const isStray = block.language === "" && (!block.closed || followsInner || innerFence(block));
  if (!isStray) return undefined;
  const blanks = lines.slice(Math.max(0, end - LONGEST_FORM), end)
    .filter((line) => isProse(line) && ENDS_IN_BLANK.test(line.content.trimEnd().slice(-250)));
  const first = blanks.find(({ number }, at) =>
    (blanks[at + FEWEST_BLANKS - 1]?.number ?? Infinity) - number < WITHIN_LINES
  );
  return first && { first: first.number, last: block.line };
}

const PROJECT_COMMAND =
  /^(?:#!|(?:\$ )?(?:kubectl|docker|helm|terraform|pytest|npm (?:run|test)|make|pylint|aws|psql)(?: |$))/;
const MOST_NEIGHBOURS = 200;

/** Whether the line at `index` is in a code block that builds or deploys a project, or that is a script of its own. */
export function isAmongProjectCommands({ lines }: Markdown, index: number): boolean {
  if (lines[index]!.kind !== "code") return false;
  return [-1, 1].some((step) => {
    for (let count = 1; count < MOST_NEIGHBOURS && lines[index + step * count]?.kind === "code"; count++) {
      if (PROJECT_COMMAND.test(lines[index + step * count]!.content)) return true;
    }
    return false;
  });
}

export function isScriptName(path: string): boolean {
  return /\.(?:sh|bash|zsh|py|rb|pl|[cm]?[jt]s)$/.test(path);
}

/** Whether a script's own text follows the line at `index`, which names it. */
export function isListedBelow({ lines }: Markdown, index: number, path: string): boolean {
  if (!isScriptName(path) || lines[index]!.raw.length > LONGEST_LABEL) return false;
  const [fence, first] = lines.slice(index + 1, index + 4).filter(({ kind }) => kind !== "blank");
  if (fence?.kind !== "fence" || first?.kind !== "code" || !first.content.startsWith("#!")) return false;
  // A script that calls the file is not that file.
  for (let at = first.number - lines[0]!.number + 1; lines[at]?.kind === "code"; at++) {
    const { content } = lines[at]!;
    if (!content.startsWith("#") && content.includes(lastSegment(path))) return false;
  }
  return true;
}

/** The folders that a tree diagram draws above the line at `index`, outermost first. */
export function foldersAbove({ lines }: Markdown, index: number): string[] {
  const folders: string[] = [];
  let depth = branchOf(lines[index]!)?.depth ?? 0;
  for (let at = index - 1; depth > 0 && at >= Math.max(0, index - MOST_DIAGRAM_LINES); at--) {
    const branch = branchOf(lines[at]!);
    if (!branch || branch.depth >= depth) continue;
    folders.unshift(branch.name);
    depth = branch.depth;
  }
  return folders;
}

function branchOf({ raw }: Line): { depth: number; name: string } | undefined {
  const label = raw.slice(0, LONGEST_LABEL);
  const match = BRANCH.exec(label);
  if (!match) return undefined;
  const name = /^\S*/.exec(label.slice(match[0].length))![0];
  return { depth: match[1]!.length, name: name.replace(/\/$/, "") };
}
