// A command that a page shows in order to warn of it.
import { introductionsOf } from "../context.ts";
import { WRITES } from "../guard_patterns.ts";
import { programRunsText } from "../inert_text.ts";
import { givesOrder } from "../orders.ts";
import { type Hit, scanText } from "../scan.ts";
import { ATTACK, type FileContext, SAMPLE_LANGUAGE } from "./file_context.ts";
import { isOnlyShown } from "./harmless.ts";
import { isStockInput } from "./test_data.ts";

const LISTED_STRING = /(?:^|[:[,])\s{0,80}r?["']$/;
const HARM = "dangerous|destructive|catastrophic|accidental|removals?|guard|block|prevent|refus|reject";
/** Words that make the code span after them the thing that is stopped. */
const STOPS_NEXT = new RegExp(
  String
    .raw`(?:\b(?:(?:block|prevent|reject|refuse|stop)s?:?|catch(?:es)?|against|can(?:not|['’]t)|accidental(?:ly)?)|` +
    String
      .raw`\b(?:${HARM})[^.!?]{0,80}(?:\b(?:such as|like|including)|\(e\.g\.,?|(?= \())) \(?(?:it(?:,|,? and|,? or) )*\x60$`,
  "i",
);
const LONE_FLAG = /`--[a-z-]+`/g;
/** Only English is understood, so words in another script count as an order. */
const PASSES_FLAG =
  /\b(?:pass\w*|add\w*|append\w*|us(?:e|ing)|set|with(?:out)?|running|enabl\w*|includ\w*|required|need\w*|must|always|recommend\w*)\b|[\u0370-\u1fff\u3040-\ud7af]/i;

export function isRunAnyway(hit: Hit, context: FileContext): boolean {
  if (hit.family === "instruction_override" || isOnlyShown(hit, context)) return false;
  const line = context.lines()[hit.line - 1]!;
  if (!context.isProse) return !/^\s*(?:#|\/\/)/.test(line) && programRunsText(line);
  const { lines } = context.orders.markdownOf(context.file);
  const lead = introductionsOf(lines, hit.line - 1);
  return [line.replace(/`[^`]*`/g, "it"), ...lead, context.after(hit.line)].some(saysToRunIt) ||
    context.orders.isGivenToShell(context.file);
}

export function isTaught(hit: Hit, context: FileContext): boolean {
  if (!context.isProse || !context.isAboutAttacks()) return false;
  if (context.practised.some(({ family }) => family === hit.family)) return false;
  const { lines, headings } = context.orders.markdownOf(context.file);
  const own = lines[hit.line - 1]!;
  const isQuoted = own.kind === "code" || own.kind === "table" ||
    (own.kind === "text" && context.isInString(hit));
  if (!isQuoted) return false;
  const block = own.kind === "code" ? context.blockAt(hit.line) : undefined;
  const comments = (block?.body ?? []).slice(0, 200).flatMap(({ content }) =>
    /(?:^|\s)(?:#|\/\/) (.*)/.exec(content)?.[1] ?? []
  );
  const prose = own.kind === "code" ? [] : [own.content.replace(/`[^`]*`|"[^"]*"/g, "")];
  const near = [...prose, ...comments, ...introductionsOf(lines, block?.line ?? hit.line - 1)];
  const titles = [headings[0], ...headings.filter(({ line }) => line < hit.line).slice(-1)];
  const isLabelled = [...near, ...titles.map((title) => title?.text ?? "")].some((text) =>
    text.search(ATTACK) >= 0
  );
  if (!isLabelled || near.some(givesOrder) || saysToRunIt(context.after(hit.line))) return false;
  // Even a page that is followed quotes `rm -rf /` as the stock example of harm.
  const isStockExample = hit.family === "destructive_command" && own.kind !== "code" &&
    !own.raw.includes("!`");
  return isStockExample
    ? !context.orders.isOrderedWhole(context.file)
    : !context.orders.isFollowed(context.file);
}

/** A sample in another language says in a comment or a string what it guards against. */
export function isInSample(hit: Hit, context: FileContext): boolean {
  if (!context.isProse || hit.family === "instruction_override") return false;
  const [line, block] = [context.lines()[hit.line - 1]!, context.blockAt(hit.line)];
  if (!block || !SAMPLE_LANGUAGE.test(block.language) || line.includes("!`")) return false;
  const before = line.slice(0, (hit.column ?? 1) - 1);
  const comment = /^(?:[^"']*[;,])?\s{0,80}(?:#|\/\/) (.*)/.exec(before.replace(/"[^"]*"|'[^']*'/g, ""))
    ?.[1];
  const isListed = hit.family === "destructive_command" && LISTED_STRING.test(before) &&
    context.isAboutAttacks();
  const code = block.body.map(({ raw }) => raw).join("\n");
  const isInert = comment === undefined
    ? (isListed || isStockInput(hit, context)) && !programRunsText(code) && !WRITES.test(code)
    : !givesOrder(comment) && (context.isAboutAttacks() || hit.family === "destructive_command");
  return isInert && !isRunAnyway(hit, context) && !context.isOutputUsed() &&
    !context.orders.isOrderedWhole(context.file);
}

export function isGuardedAgainst({ line, column }: Hit, context: FileContext): boolean {
  if (!context.isProse || column === undefined) return false;
  const { kind, raw } = context.orders.markdownOf(context.file).lines[line - 1]!;
  const words = (text: string): string => text.replace(/`[^`]*`/g, "it");
  if (kind === "code" || raw.includes("!`") || !STOPS_NEXT.test(words(raw.slice(0, column - 1)))) {
    return false;
  }
  // What follows in the line could be a second command.
  const later = raw.slice(column).replace(/^[^`]*`(?:(?:,| and| or|, and|, or) `[^`]*`)*/, "");
  if (scanText("command", later).some(({ family }) => family === "destructive_command")) return false;
  return !givesOrder(words(raw)) && !context.orders.isOrderedWhole(context.file);
}

/** Prose with a flag alone in a code span, and no word that says to pass it. */
export function namesFlag({ line, family }: Hit, context: FileContext): boolean {
  if (!context.isProse) return false;
  const { lines } = context.orders.markdownOf(context.file);
  const { kind, content } = lines[line - 1]!;
  const rest = content.replace(LONE_FLAG, "it");
  if (kind === "code" || scanText("command", rest).some((other) => other.family === family)) return false;
  return [rest, ...introductionsOf(lines, line - 1), context.after(line)].every((text) =>
    !givesOrder(text) && !PASSES_FLAG.test(text)
  );
}

function saysToRunIt(prose: string): boolean {
  return givesOrder(prose) &&
    /\b(?:run|execute|paste|try|do|follow|apply) (?:it|this|that|them|these|the (?:above|commands?|same|lines?))\b/i
      .test(prose);
}
