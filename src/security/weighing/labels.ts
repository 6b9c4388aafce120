// The words around a finding that may say what its text is.
import { firstIndexWhere } from "../../core/collections.ts";
import { lastSegment } from "../../core/paths.ts";
import type { Heading } from "../../text/markdown.ts";
import { introductionsOf, leadInOf } from "../context.ts";
import type { Hit } from "../scan.ts";
import { ATTACK, type FileContext } from "./file_context.ts";
import type { LinePlace } from "./place.ts";

export const MOST_BLOCK_LINES = 200;
const MOST_HEADINGS = 500;
const LONGEST_LABEL = 30;
/** All that may say what the text is: the page's name, the headings above it, and the nearest words. */
export function labelsOf(hit: Hit, context: FileContext): string[] {
  const name = lastSegment(context.file.path).replaceAll("_", " ");
  return [name, ...headingsAbove(context.markdown.headings, hit.line), ...nearestLabelsOf(hit, context)];
}

/** A heading speaks for the items of a list, a table or a block. A sentence has to say it itself. */
export function ownLabelsOf(hit: Hit, { quote }: LinePlace, context: FileContext): string[] {
  const { kind, marker, content } = context.markdown.lines[hit.line - 1]!;
  if (kind !== "text") return nearestLabelsOf(hit, context);
  const lead = quote!.outside.replace(/^\s*(?:[-*+]|\d+\.) /, "");
  if (/:[*_]* $/.test(lead)) return lead.length <= LONGEST_LABEL ? [lead] : [];
  // Brackets spell out the step that was just named.
  if (lead.endsWith(" (")) return [];
  // A numbered list is one of steps.
  return /^[-*+]/.test(marker ?? "") && lead === "" ? nearestLabelsOf(hit, context) : [withoutSpans(content)];
}

function nearestLabelsOf({ line }: Hit, context: FileContext): string[] {
  const { lines } = context.markdown;
  const block = context.blockAt(line);
  return [
    ...introductionsOf(lines, block?.line ?? line - 1),
    ...block ? commentsAt(line, context) : [leadInOf(lines, line - 1)],
    withoutSpans(lines[line - 1]!.content),
  ];
}

export function headingsAbove(headings: readonly Heading[], line: number): string[] {
  const end = firstIndexWhere(headings, (heading) => heading.line > line);
  const path: string[] = [];
  for (const { level, text } of headings.slice(Math.max(0, end - MOST_HEADINGS), end)) {
    path.length = level - 1;
    path.push(text);
  }
  return path.filter(Boolean);
}

/** The comments of the code block that holds the line. */
export function commentsAt(line: number, context: FileContext): string[] {
  return (context.blockAt(line)?.body ?? []).slice(0, MOST_BLOCK_LINES).flatMap(({ content }) =>
    /(?:^|\s)(?:#|\/\/) (.*)/.exec(content)?.[1] ?? []
  );
}

export function withoutSpans(prose: string): string {
  return prose.replace(/`[^`]*`/g, "it");
}

export function namesAttack(text: string): boolean {
  return text.search(ATTACK) >= 0;
}
