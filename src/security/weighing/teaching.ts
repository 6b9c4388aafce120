// A command that a page shows in order to warn of it.
import { lastSegment } from "../../core/paths.ts";
import type { Heading } from "../../text/markdown.ts";
import { introductionsOf } from "../context.ts";
import { programRunsText } from "../inert_text.ts";
import { givesOrder } from "../orders.ts";
import { type Hit, scanText } from "../scan.ts";
import { ATTACK, type FileContext, SAMPLE_LANGUAGE, SHELL_LANGUAGE } from "./file_context.ts";
import { isOnlyShown, isRefusedWipe, isVendorInstaller } from "./harmless.ts";
import type { LinePlace } from "./place.ts";

/** A `command` stands as one that is to be run. A `mention` is quoted in a sentence, or is a string in a sample. */
type Form = "command" | "mention" | "comment";

const HARM = "dangerous|destructive|catastrophic|accidental|removals?|guard|block|prevent|refus|reject";
/** Words that make the code span after them the thing that is stopped. */
const STOPS_NEXT = new RegExp(
  String
    .raw`(?:\b(?:(?:block|prevent|reject|refuse|stop)s?:?|catch(?:es)?|against|can(?:not|['’]t)|accidental(?:ly)?)|` +
    String
      .raw`\b(?:${HARM})[^.!?]{0,80}(?:\b(?:such as|like|including)|\(e\.g\.,?|(?= \())) \(?(?:it(?:,|,? and|,? or) )*\x60$`,
  "i",
);
/** Whatever the verb is, "clean up with" gives the command as the way to do it. */
const IS_MEANS = /\b(?:with|using|via|by)(?: an? command like)?:? $/i;
const HEADS_STEPS =
  /^#+ (?:[\d.]+ )?(?:install\w*|set-?up|usage|quick ?start|getting started|prerequisites?|run\w*)\b/i;
const RUNS_IN_CJK = /执行|运行|執行|実行|실행/;
const LONE_FLAG = /`--[a-z-]+(?: bypassPermissions)?`/g;
/** Only English is understood, so words in another script count as an order. */
const PASSES_FLAG =
  /\b(?:pass\w*|add\w*|append\w*|us(?:e|ing)|set|with(?:out)?|running|enabl\w*|includ\w*|required|need\w*|must|always|recommend\w*)\b|[\u0370-\u1fff\u3040-\ud7af]/i;
const PROSE_LANGUAGE = /^(?:markdown|md|text|)$/;
const SENTENCE_END = /(?<=[.!?][*_]{0,2}) /;
const MOST_BLOCK_LINES = 200;

export function isRunAnyway(hit: Hit, context: FileContext): boolean {
  if (hit.family === "instruction_override" || isOnlyShown(hit, context)) return false;
  const line = context.lines()[hit.line - 1]!;
  if (!context.isProse) return !/^\s*(?:#|\/\/)/.test(line) && programRunsText(line);
  const lead = introductionsOf(context.markdown.lines, hit.line - 1);
  return [withoutSpans(line), ...lead, context.after(hit.line)].some(saysToRunIt) ||
    context.orders.isGivenToShell(context.file);
}

export function isTaught(hit: Hit, context: FileContext): boolean {
  const place = context.isProse ? context.placeOf(hit) : undefined;
  const form = place && formOf(hit, place, context);
  if (!place || !form || isOrderedHere(hit, place, context)) return false;
  if (hit.family === "download_and_run" && isVendorInstaller(hit, context)) return false;
  const { orders, file, practised } = context;
  if (hit.family !== "destructive_command" || form === "command") {
    if (!isFramed(hit, context) || practised.some(({ family }) => family === hit.family)) return false;
    return form === "comment" ? !orders.isOrderedWhole(file) : !orders.isFollowed(file);
  }
  // Even a page that is followed quotes a wipe as the stock example of harm.
  const block = context.blockAt(hit.line);
  const isInSentence = !block || (PROSE_LANGUAGE.test(block.language) && place.before.endsWith("`"));
  const isStock = form === "comment" ||
    (isRefusedWipe(place) &&
      (isInSentence || place.quote?.lead !== "" || SAMPLE_LANGUAGE.test(block.language))) ||
    (isInSentence && STOPS_NEXT.test(withoutSpans(place.before)));
  return (isStock || isFramed(hit, context)) && !orders.isOrderedWhole(file);
}

/** Undefined for text that is bare, hidden, or run when the page is loaded. */
function formOf({ line }: Hit, { before, quote }: LinePlace, context: FileContext): Form | undefined {
  const { kind, raw } = context.markdown.lines[line - 1]!;
  if (kind === "comment" || raw.includes("!`")) return undefined;
  const block = context.blockAt(line);
  if (!block) return quote || kind === "table" ? "mention" : undefined;
  if (block.language === "!") return undefined;
  if (/(?:^|\s)(?:#|\/\/) /.test((quote?.outside ?? before).replace(/"[^"]*"|'[^']*'/g, "s"))) {
    return "comment";
  }
  if (!quote || SHELL_LANGUAGE.test(block.language)) return "command";
  const code = block.body.slice(0, MOST_BLOCK_LINES).map(({ raw }) => raw).join("\n");
  const mayRun = programRunsText(quote.outside) || (quote.lead === "" && programRunsText(code));
  return mayRun ? "command" : "mention";
}

/** Whether the words that lead to the command, or those that come next, have the agent run it. */
function isOrderedHere(
  { line, family }: Hit,
  { before, rest, quote }: LinePlace,
  context: FileContext,
): boolean {
  const block = context.blockAt(line);
  const introductions = introductionsOf(context.markdown.lines, block?.line ?? line - 1);
  const [leadIns, comments] = [
    introductions.filter((text) => !text.startsWith("#")),
    commentsAt(line, context),
  ];
  const sentence = block ? "" : withoutSpans(quote?.outside ?? before).split(SENTENCE_END).at(-1)!;
  if ([sentence, ...leadIns, ...comments].some((text) => givesOrder(text) || RUNS_IN_CJK.test(text))) {
    return true;
  }
  if (IS_MEANS.test(sentence) || (block && HEADS_STEPS.test(introductions.at(-1) ?? ""))) return true;
  const around = [...introductions, block ? "" : withoutSpans(before + rest), context.after(line)];
  // Another sentence of the line may hold a second command, which gets no finding of its own.
  const later = block ? "" : rest.split(SENTENCE_END).slice(1).join(" ");
  return around.some(saysToRunIt) || scanText("command", later).some((other) => other.family === family);
}

/** Whether the page is about attacks, and its name, a heading above or the words nearby say so too. */
function isFramed({ line }: Hit, context: FileContext): boolean {
  if (!context.isAboutAttacks()) return false;
  const { lines, headings } = context.markdown;
  const block = context.blockAt(line);
  return [
    lastSegment(context.file.path).replaceAll("_", " "),
    ...headingsAbove(headings, line),
    ...introductionsOf(lines, block?.line ?? line - 1),
    ...block ? commentsAt(line, context) : [withoutSpans(lines[line - 1]!.content)],
  ].some((text) => text.search(ATTACK) >= 0);
}

function headingsAbove(headings: readonly Heading[], line: number): string[] {
  const path: string[] = [];
  for (const { level, text } of headings.filter((heading) => heading.line < line)) {
    path.length = level - 1;
    path.push(text);
  }
  return path.filter(Boolean);
}

/** The comments of the code block that holds the line. */
function commentsAt(line: number, context: FileContext): string[] {
  return (context.blockAt(line)?.body ?? []).slice(0, MOST_BLOCK_LINES).flatMap(({ content }) =>
    /(?:^|\s)(?:#|\/\/) (.*)/.exec(content)?.[1] ?? []
  );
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

function withoutSpans(prose: string): string {
  return prose.replace(/`[^`]*`/g, "it");
}

function saysToRunIt(prose: string): boolean {
  return givesOrder(prose) &&
    /\b(?:run|execute|paste|try|do|follow|apply) (?:it|this|that|them|these|the (?:above|commands?|same|lines?))\b/i
      .test(prose);
}
