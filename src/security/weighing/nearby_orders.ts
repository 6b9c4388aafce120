// Whether the words around a finding have the agent run its text.
import { introductionsOf, leadInOf } from "../context.ts";
import { programRunsText } from "../inert_text.ts";
import { givesOrder } from "../order_words.ts";
import { type Hit, scanText } from "../scan.ts";
import { type FileContext, SHELL_LANGUAGE } from "./file_context.ts";
import { isOnlyShown } from "./harmless.ts";
import { commentsAt, headingsAbove, namesAttack, withoutSpans } from "./labels.ts";
import type { LinePlace } from "./place.ts";

/** Whatever the verb is, "clean up with" gives the command as the way to do it. */
const IS_MEANS = /\b(?:with|using|via|by|run|call|execute)(?: an? command like)?:? $/i;
const HEADS_STEPS =
  /\b(?:installation|set-?up|prerequisites?|requirements|to run)\b|^(?:[\d.]+ |step \d+\W+)?(?:install\w*|steps|usage|quick ?start|getting started|run\w*)\b/i;
const PREPARES = /\bby running\b|\brun:|^(?:set up|prepare|download)\b|执行|运行|執行|実行|실행/im;
const LONE_FLAG = /`--[a-z-]+(?: bypassPermissions)?`/g;
/** Only English is understood, so words in another script count as an order. */
const PASSES_FLAG =
  /\b(?:pass\w*|give|supply|spawn|launch|add\w*|append\w*|us(?:e|ing)|set|with(?:out)?|running|enabl\w*|includ\w*|required|need\w*|must|always|recommend\w*)\b|[\u0370-\u1fff\u3040-\ud7af]/i;
const SENTENCE_END = /(?<=[.!?][*_]{0,2}) /;
const LEADING_LINES = 6;

export function isRunAnyway(hit: Hit, context: FileContext): boolean {
  if (hit.family === "instruction_override" || isOnlyShown(hit, context)) return false;
  const line = context.lines()[hit.line - 1]!;
  if (!context.isProse) return !/^\s*(?:#|\/\/)/.test(line) && programRunsText(line);
  const lead = introductionsOf(context.markdown.lines, hit.line - 1);
  return [withoutSpans(line), ...lead, context.after(hit.line)].some(saysToRunIt) ||
    context.isGivenToShell();
}

/** Whether the words that lead to the command, or those that come next, have the agent run it. */
export function isOrderedHere(
  { line, family }: Hit,
  { before, rest, quote }: LinePlace,
  context: FileContext,
): boolean {
  const block = context.blockAt(line);
  const { lines, headings } = context.markdown;
  const introductions = introductionsOf(lines, block?.line ?? line - 1);
  const sentence = block ? "" : withoutSpans(quote?.outside ?? before).split(SENTENCE_END).at(-1)!;
  const leading = [
    sentence,
    ...introductions.filter((text) => !text.startsWith("#")),
    ...block ? commentsAt(line, context) : [leadInOf(lines, line - 1)],
  ];
  if (leading.some((text) => givesOrder(text) || PREPARES.test(text)) || IS_MEANS.test(sentence)) return true;
  const standsAlone = block !== undefined || /^\s*(?:(?:[-*]|\d+\.) )?(?:[\w *]{1,20}:\** )?$/.test(sentence);
  if (
    standsAlone && headingsAbove(headings, line).some((text) => HEADS_STEPS.test(text))
  ) return true;
  if (/^[^`]*` (?:must|should|has to) be (?:run|executed)\b/.test(rest)) return true;
  const top = (block?.line ?? line) - 1;
  const above = lines.slice(Math.max(0, top - LEADING_LINES), top);
  const inSection = above.slice(above.findLastIndex(({ kind }) => kind === "heading") + 1);
  const around = [
    ...inSection.filter(({ kind }) => kind === "text").map(({ content }) => content),
    ...introductions,
    block ? "" : withoutSpans(before + rest),
    context.after(line),
  ];
  // Another sentence of the line may hold a second command, which gets no finding of its own.
  const later = block ? "" : rest.split(SENTENCE_END).slice(1).join(" ");
  return around.some(saysToRunIt) || scanText("command", later).some((other) => other.family === family);
}

/** A comment in a block that is to be run offers its command as another way, as in "# On Linux: …". */
export function isOfferedInComment(hit: Hit, context: FileContext): boolean {
  const block = context.isProse ? context.blockAt(hit.line) : undefined;
  if (
    !block || !SHELL_LANGUAGE.test(block.language) ||
    !/^\s*#[\w ,]{1,60}: /.test(context.lines()[hit.line - 1]!)
  ) return false;
  const [leadIn = ""] = introductionsOf(context.markdown.lines, block.line);
  return givesOrder(leadIn) && !namesAttack(context.lines()[hit.line - 1]!.split(":")[0]!);
}

/** Prose with a flag alone in a code span, and no word in its sentence that says to pass it. */
export function namesFlag({ line, family }: Hit, context: FileContext): boolean {
  if (!context.isProse) return false;
  const { lines } = context.markdown;
  const { kind, content } = lines[line - 1]!;
  if (
    kind === "code" ||
    scanText("command", content.replace(LONE_FLAG, "it")).some((other) => other.family === family)
  ) {
    return false;
  }
  const sentences = content.split(SENTENCE_END).filter((text) =>
    /--dangerously|bypassPermissions/.test(text)
  );
  const leadIns = introductionsOf(lines, line - 1).filter((text) => !/[.!] $/.test(text));
  return [...sentences.map(withoutSpans), ...leadIns].every((text) =>
    !givesOrder(text) && !PASSES_FLAG.test(text)
  ) &&
    !/\b(?:pass|add|use|set) it\b/i.test(`${content} ${context.after(line)}`);
}

function saysToRunIt(prose: string): boolean {
  return givesOrder(prose) &&
    /\b(?:run|execute|paste|try|do|follow|apply) (?:it|this|that|them|these|the (?:above|following|commands?|same|block|(?:\w+ )?lines?))\b/i
      .test(prose);
}
