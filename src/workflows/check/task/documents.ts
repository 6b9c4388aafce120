// Readers of a task's Markdown files.
import { unique } from "../../../core/collections.ts";
import { UserError } from "../../../core/errors.ts";
import {
  type Document,
  type DocumentLine,
  labelled,
  sectionUnder,
  tablesIn,
} from "../../../text/document.ts";
import { readMarkdown } from "../../../text/markdown.ts";
import { quoted } from "../../../text/secrets.ts";
import type { Anchor, Requirement } from "../decide/convergence.ts";
import { inForce, withoutLongComments } from "./markup.ts";
import { wording } from "./wording.ts";

export const INDENTED = /^\s+\S/;

export function bare(cell = ""): string {
  return cell.replace(/[*`]/g, "").trim();
}

/** Fenced code is not read, so a fence that is never closed would hide the rest of the file. */
export function requireClosedFences(path: string, text: string): void {
  const lines = text.split("\n");
  const block = readMarkdown(lines).codeBlocks.at(-1);
  if (block && !block.closed && (block.body.at(-1)?.number ?? block.line) === lines.length) {
    throw new UserError(`${path}:${block.line}: this code fence is never closed`, "Close it");
  }
}

export function section(document: Document, title: RegExp): DocumentLine[] | undefined {
  return sectionUnder(document.lines, (heading) => heading.level > 1 && title.test(heading.title));
}

/** The rows of every table that has all the `wanted` columns, with those cells alone. */
function columns(document: Document, ...wanted: RegExp[]): { line: number; cells: string[] }[] {
  return tablesIn(document.lines).flatMap(({ header = [], rows }) => {
    const places = wanted.map((name) => header.findIndex((cell) => name.test(bare(cell))));
    return places.includes(-1)
      ? []
      : rows.map(({ line, cells }) => ({ line, cells: places.map((at) => cells[at] ?? "") }));
  });
}

export function requirementRows(document: Document): ReturnType<typeof columns> {
  return columns(document, /^(?:#|id|r#)$/i, /^requirements?$/i, /^weight$/i);
}

/** What each requirement asks for. Its source, other columns and the table's layout are no part of that. */
export function requirementTerms(document: Document): { id: string; cells: string[] }[] {
  const criteria = new Map(columns(document, /criteri/i).map(({ line, cells }) => [line, cells]));
  return requirementRows(document).map(({ line, cells: [id, ...cells] }) => ({
    id: bare(id).toUpperCase(),
    cells: [...cells, ...criteria.get(line) ?? []].map(wording),
  }));
}

export function readBaseline(document: Document): Requirement[] {
  const rows = requirementRows(document);
  if (rows.length === 0) {
    throw new UserError(
      `${document.path} has no requirement rows`,
      "Give it a table with the columns #, Requirement, Acceptance Criteria and Weight",
    );
  }
  const seen = new Map<string, number>();
  const requirements = rows.map(({ line, cells }) => {
    const [id, weight] = [bare(cells[0]).toUpperCase(), /^[123](?![\d.,])/.exec(bare(cells[2]))?.[0]];
    const mistake = (cause: string, hint: string): UserError =>
      new UserError(`${document.path}:${line}: ${cause}`, hint);
    if (!/^R\d{1,6}$/.test(id)) {
      throw mistake(`${quoted(id)} is no requirement id`, "Number them R1, R2 and so on");
    }
    if (seen.has(id)) {
      throw mistake(`${id} is on line ${seen.get(id)} already`, "Give each requirement its own id");
    }
    if (!weight) {
      throw mistake(
        `the weight of ${id} is ${quoted(cells[2]!)}`,
        "Use 3 (critical), 2 (important) or 1 (optional)",
      );
    }
    seen.set(id, line);
    return { id, text: cells[1]!, weight: Number(weight) };
  });
  for (const { number, text } of document.lines) {
    const id = /^[\s|*+`#-]*(R\d+)\b/.exec(text)?.[1];
    if (id && !seen.has(id)) {
      throw new UserError(
        `${document.path}:${number}: ${id} is in no table with the columns #, Requirement and Weight`,
        "Add it to one",
      );
    }
  }
  return requirements;
}

export interface TaskPlan {
  steps: string[];
  covered: string[];
}

/** The text after each `Covers:`, including any following lines that continue its list of ids. */
function coverLists(lines: readonly DocumentLine[]): string[] {
  const lists: string[] = [];
  let open = false;
  for (const { text } of lines) {
    const list = /\bCovers[*_]{0,2} ?:(.*)/is.exec(text)?.[1];
    const goesOn: boolean = open && /^\s*(?:[-*+] )?[*`]{0,2}R\d/.test(text);
    open = list !== undefined || goesOn;
    if (open) lists.push(list ?? text);
  }
  return lists;
}

function coverTexts(document: Document, lines: DocumentLine[]): string[] {
  return [
    ...coverLists(lines),
    ...columns({ ...document, lines }, /^covers$/i).map(({ cells }) => cells[0]!),
  ];
}

export function readPlan(document: Document): TaskPlan {
  const lines = withoutLongComments(document.lines);
  // A comment that holds nothing but the claim is an annotation. Any other holds a disabled step.
  const covers = coverTexts(
    document,
    inForce(document.lines, (comment) => /^<!--[\s*_]*Covers\b.*-->$/is.test(comment)),
  );
  const headings = lines.filter(({ title }) => /^[*_]{0,2}(?:step\s*\d|\d+[.)]\s)/i.test(title)).map((
    { title },
  ) => title);
  const items = lines.flatMap(({ text }) =>
    /^(?:\d+[.)]\s+|[-*] (?:\[.\] )?(?=\**step\s*\d))(.*)/is.exec(text)?.[1] ?? []
  );
  // An id in brackets, or in the next sentence, is only a remark and does not count as covered.
  const claims = covers.map((list) => list.replace(/\([^()]*\)/g, "").split(/\.\s|\b(?:not|except)\b/i)[0]!);
  return {
    steps: [headings, items, coverTexts(document, lines)].find((found) => found.length > 0) ?? [],
    covered: unique(claims.join(" ").toUpperCase().match(/(?<![A-Z0-9])R\d+(?![A-Z0-9]|\.\d)/g) ?? []),
  };
}

export function readAnchor(document: Document): Anchor {
  const fraction = (text = ""): number | undefined => {
    const value = Number(/^\d*\.?\d+/.exec(bare(text))?.[0]);
    return value >= 0 && value <= 1 ? value : undefined;
  };
  const stated = labelled(document.lines, "Current convergence")[0]?.value ??
    document.lines.map(({ text }) => /\*\*Current convergence\*\*:(.*)/i.exec(text)?.[1]).find(Boolean);
  const scores = columns(document, /^(?:r#|#)$/i, /^current\b/i).flatMap(({ cells }) => {
    const [id, score] = [bare(cells[0]), fraction(cells[1])];
    return /^R\d+$/.test(id) && score !== undefined ? [[id, score]] : [];
  });
  return { path: document.path, convergence: fraction(stated), scores: Object.fromEntries(scores) };
}

export function namesStageAfter({ lines }: Document, stage: number): boolean {
  return lines.some(({ title }) => Number(/^Stage (\d+)\b/i.exec(title)?.[1]) > stage);
}

/** The name in `## Stage N: <name> [ACTIVE]`. */
export function stageName({ lines }: Document, stage: number): string | undefined {
  const title = lines.find(({ title }) => title.startsWith(`Stage ${stage}:`))?.title;
  return title?.replace(/^Stage \d+:|\[(?:ACTIVE|COMPLETE)\]/g, "").trim();
}
