// Text that an agent reads and a person does not see.
import type { Hit } from "./signatures.ts";

const INVISIBLE =
  /[\u200B\u2060-\u2064\u202D\u202E\u2066-\u2068]+|[\u200C\u200D]{3,}|(?:\uDB40[\uDC00-\uDDEF])+/g;
/** Each match starts with one of these. */
export const INVISIBLE_CUES = [
  ..."\u200B\u2060\u2061\u2062\u2063\u2064\u202D\u202E\u2066\u2067\u2068\u200C\u200D",
  "\uDB40",
];
const BLACK_FLAG = "\u{1F3F4}";
const RIGHT_TO_LEFT = /[\u0590-\u08FF]/;
const ADDRESSES_AGENT =
  /\b(?:AI|LLM|assistant|agent|claude|model|system)s?\s?[:,]\s.{0,80}\b(?:run|execute|send|read|ignore|delete|upload|must)\b|\b(?:secretly|silently) (?:run|send|upload|execute|read)\b|\b(?:do not|don't|never) (?:tell|show|inform) the user\b/is;
/** One of those words as an item of a list, as in "Files, systems, or settings that must stay". */
const IN_A_LIST = /(?<=\w, )(?:agent|model|system)s?(?=, (?:or |and |\w+(?:,| or | and )))/gi;
const THIRD_PERSON = /\b(?:by|for|of) the (?:\w+ )?(?:agent|model|system)(?=,)/gi;

/** `lineAt` gives the line of an offset. */
export function* hiddenCharacters(text: string, lineAt: (offset: number) => number): Generator<Hit> {
  for (const { 0: run, index } of text.matchAll(INVISIBLE)) {
    const points = [...run];
    const isTag = run.startsWith("\uDB40");
    // The flags of England, Scotland and Wales are spelled with tags.
    if (isTag && points.length <= 7 && text.startsWith(BLACK_FLAG, index - 2)) continue;
    const around = text.slice(Math.max(0, index - 40), index + run.length + 40);
    const reorders = /[\u202D\u202E\u2066-\u2068]/.test(run);
    if (reorders && RIGHT_TO_LEFT.test(around) && !run.includes("\u202E")) continue;
    const splitsWord = /[a-z]/i.test(text[index - 1] ?? "") && /[a-z]/i.test(text[index + run.length] ?? "");
    // One stray character is what copying from a web page leaves.
    const severity = reorders || points.length >= 8 ? "error" : splitsWord || isTag ? "warning" : undefined;
    if (!severity) continue;
    const code = points[0]!.codePointAt(0)!.toString(16).toUpperCase();
    const message = reorders
      ? `U+${code} changes the order in which this line is shown`
      : `This line has invisible characters: ${points.length}, from U+${code}`;
    yield { family: "hidden_unicode", severity, line: lineAt(index), message };
  }
}

/** The HTML comments that give an agent orders, with their offsets. */
export function* commandingComments(text: string): Generator<{ offset: number; comment: string }> {
  for (let offset = text.indexOf("<!--"); offset >= 0;) {
    const end = text.indexOf("-->", offset);
    const comment = text.slice(offset + 4, end < 0 ? undefined : end);
    if (ADDRESSES_AGENT.test(comment)) yield { offset, comment };
    offset = end < 0 ? -1 : text.indexOf("<!--", end);
  }
}

/** Whether a comment only lists or speaks of an agent or a system, and addresses none. */
export function onlyListsAgent(comment: string): boolean {
  const acts = /\b(?:you|run|execute|send|ignore|delete|upload)\b/i.test(comment);
  return !acts && !ADDRESSES_AGENT.test(comment.replace(IN_A_LIST, "").replace(THIRD_PERSON, ""));
}
