import { unique } from "../../core/collections.ts";
import { stringField } from "../../text/front_matter.ts";
import { quoted } from "../../text/secrets.ts";
import { head, squeeze } from "../../text/strings.ts";
import { actionVerb, EMPTY_WORDS, FUNCTION_WORDS, isEnglish, VAGUE_WORDS } from "./lexicon.ts";
import { perSkill, type Skill } from "./skill.ts";

export interface Clause {
  text: string;
  says: "what" | "when";
}

/** What the description says, as far as word classes and sentence shapes can tell. */
export interface DescriptionProfile {
  text: string;
  line: number;
  /** It is a template's own text, or only the name again. */
  placeholder: boolean;
  readable: boolean;
  /** Its sentences, each cut where it turns from what the skill does to when to use it. */
  clauses: Clause[];
  /** Proper names, acronyms and file types. */
  names: string[];
  /** How it is stuffed with keywords, if it is. */
  stuffing: string | undefined;
}

/** Far past the valid length; bounds the work on hostile input. */
const LONGEST_READ = 3000;
const WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}+#'’]|[.-](?=[\p{L}\p{N}]))*/gu;
const ASCII_WORD = /[a-zA-Z0-9](?:[a-zA-Z0-9+#']|[.-](?=[a-zA-Z0-9]))*/g;
const SHAPES = { technical: /.\p{Lu}|\p{L}[.\d+#]/u, capital: /^\p{Lu}/u };
const ASCII_SHAPES = { technical: /.[A-Z]|[a-zA-Z][.\d+#]/, capital: /^[A-Z]/ };

// Without Unicode classes, which take milliseconds to compile when case does not count.
const TRIGGER = new RegExp(
  [
    "\\b(?:use[ds]?|invoked?|activates?d?|appl(?:y|ies)|load(?:ed)?|run|call|trigger(?:s|ed)?|useful|ideal|best)\\b" +
    "(?: (?:it|this|me|the|skill|tool|only|also|proactively|automatically|immediately|especially|first)){0,4}" +
    ",? (?:when(?:ever)?|if|before|after|during|while|any ?time)\\b",
    "(?:^|(?<=[.;:!—–-] )|\\b(?:should|must) (?:be )?)(?:always |only |proactively )?" +
    "(?:(?:used?|invoke|activate[sd]?|trigger(?:s|ed)?|ideal|useful)" +
    "(?: (?:it|this|skill|only|also|proactively)){0,3} (?:for|on|to|in|at|with|by|as|via)" +
    "|load (?:this skill |it )?for|applies (?:to|on))\\b",
    "\\b(?:trigger(?:s| words| phrases| keywords)?|use cases?|when to use)\\s?[:—]",
    "\\bwhen(?:ever)? (?:the |a |an )?(?:users?|you|someone|asked|[a-z]{2,20}(?<!th|str)ing|an? agent)\\b",
    // A generator may leave out the space before it.
    'use when "',
    "(?:^|(?<=[.;!] ))when(?:ever)?\\b",
    "^\\*{0,2}(?:(?:use|load|invoke|activate)\\b|run first\\b)[^.]{0,160}?\\bwhen(?:ever)?\\b",
    "^(?:to|for|if)\\b(?=.{0,200}, use this skill)",
    // The same idea in other widespread languages.
    "\\b(?:us[ae]r?|utili[sz][a-zà-ÿ]*|ativ[a-zà-ÿ]+|verwende[a-z]*|nutze[a-z]*)\\b[^.]{0,30}?\\b(?:cuando|quando|quand|lorsque|wenn)\\b",
    "当(?=[^。]{1,60}时)|适用于|触发",
  ].join("|"),
  "i",
);
const PLACEHOLDER =
  /^.{0,50}\bwhat (?:this|the|your) skill does\b[^.]{0,60}\.?$|^\W{0,2}(?:todo|tbd|fixme)(?::|\W{0,2}$)|^\W{0,2}(?:\w+ ){0,3}description(?: goes)? here\W{0,2}$|^replace (?:this )?with (?:an? |the |your )?description\b/i;
const NO_TERMS = new Set([...FUNCTION_WORDS, ...EMPTY_WORDS, ...VAGUE_WORDS]);
/** Most sentences have one, which spares splitting them into words. */
const COMMON_JOINT = / (?:a|and|for|of|or|the|to|when|with) /;
const LEADS_LIST = /^(?:covers|supports|handles|provides|\w+ include)\b/i;
const EXCLUSION = /^(?:do not|don't|never|not for|skip)\b/i;

export const profileDescription = perSkill((skill): DescriptionProfile => {
  const text = fieldText(skill, "description");
  const sentences = distinct(text.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) |(?<=。) ?/));
  const readable = isEnglish(sentences.join(" "));
  const meant = sentences.filter((sentence, at) =>
    at === 0 || !((readable || isAscii(sentence)) && isPadding(sentence))
  );
  const clauses = clausesOf(meant, fieldText(skill, "when_to_use"));
  return {
    text,
    line: skill.frontMatter.fields.get("description")?.line ?? 1,
    placeholder: PLACEHOLDER.test(text) || (text !== "" && text === stringField(skill.frontMatter, "name")),
    readable,
    clauses,
    names: namesOf(clauses.map((clause) => clause.text.trim()).join(" ")),
    stuffing: repetitionIn(text) ?? (meant.join(" ") === text ? undefined : repetitionIn(meant.join(" "))) ??
      (readable ? heapIn(text) : undefined),
  };
});

function fieldText({ frontMatter }: Skill, key: string): string {
  return squeeze(head(stringField(frontMatter, key) ?? "", LONGEST_READ).normalize("NFC"));
}

function distinct(sentences: readonly string[]): string[] {
  const seen = new Set<string>();
  return sentences.filter((sentence) => {
    const words = sentence.replace(/[.!?]$/, "");
    const isNew = !seen.has(words);
    seen.add(words);
    return isNew;
  });
}

function isAscii(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

/** A heap of keywords, or a sentence of praise. Its words count for nothing. */
function isPadding(sentence: string): boolean {
  const trigger = TRIGGER.exec(sentence);
  const words = wordsOf(trigger?.index === 0 ? sentence.slice(trigger[0].length) : sentence);
  const joints = words.filter((word) => FUNCTION_WORDS.has(word)).length;
  const terms = termsOf(words).length;
  const isList = words.length >= 8 && joints * 12 < words.length && !/["'“(]/.test(sentence);
  // After "Use when" or a verb, a list of phrases is normal, and only one of single words is a heap.
  const isLedIn = trigger !== null || LEADS_LIST.test(sentence) || actionVerb(words[0] ?? "") !== undefined;
  const isHeap = /^(?:key ?words|tags)\b/i.test(sentence) ||
    (isList && (!isLedIn || words.length < 1.3 * sentence.split(",").length));
  return isHeap || /lorem ipsum/i.test(sentence) ||
    (trigger ? terms === 0 : terms < words.length - joints - terms);
}

function clausesOf(sentences: readonly string[], whenToUse: string): Clause[] {
  const clauses: Clause[] = [{ text: whenToUse, says: "when" }];
  for (const sentence of sentences) {
    if (EXCLUSION.test(sentence)) continue;
    const start = TRIGGER.exec(sentence)?.index ?? sentence.length;
    clauses.push({ text: sentence.slice(0, start), says: "what" });
    clauses.push({ text: sentence.slice(start), says: "when" });
  }
  return clauses.filter(({ text }) => text !== "");
}

/** Unicode's classes are slow, and most text needs none. */
function wordPattern(text: string): RegExp {
  return isAscii(text) ? ASCII_WORD : WORD;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(wordPattern(text)) ?? [];
}

function isTerm(word: string): boolean {
  return word.length > 1 && !NO_TERMS.has(word);
}

/** One word for each singular and its plural. */
function termsOf(words: readonly string[]): string[] {
  const byStem = new Map<string, string>();
  for (const word of words) {
    if (isTerm(word)) {
      byStem.set(word.length > 4 && word.endsWith("s") ? word.replace(/['’]?(?<!s)s$/, "") : word, word);
    }
  }
  return [...byStem.values()];
}

export function termsIn(text: string): string[] {
  return termsOf(wordsOf(head(text, LONGEST_READ)));
}

function namesOf(text: string): string[] {
  const names: string[] = [];
  const pattern = wordPattern(text);
  const shapes = pattern === ASCII_WORD ? ASCII_SHAPES : SHAPES;
  for (const { 0: word, index } of text.matchAll(pattern)) {
    if (/^[a-z-]+$/.test(word) && text[index - 1] !== ".") continue;
    const opensSentence = index === 0 || /[.!?:] $/.test(text.slice(Math.max(0, index - 2), index));
    const technical = shapes.technical.test(word) || text[index - 1] === ".";
    if (technical || (!opensSentence && shapes.capital.test(word))) names.push(word.toLowerCase());
  }
  return unique(names.filter(isTerm));
}

function repetitionIn(text: string): string | undefined {
  const words = wordsOf(text);
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const least = Math.max(6, words.length / 4);
  if (words.length - counts.size < least - 1) return undefined;
  const repeated = [...counts].find(([word, count]) => count >= least && isTerm(word));
  return repeated && `repeats ${quoted(repeated[0])} ${repeated[1]} times`;
}

function heapIn(text: string): string | undefined {
  const heap = text.split(/[.!?] /).find((sentence) => {
    if (COMMON_JOINT.test(sentence)) return false;
    const words = wordsOf(sentence);
    const long = words.length >= 30 || sentence.split(",").length >= 15;
    return long && !words.some((word) => FUNCTION_WORDS.has(word));
  });
  return heap && `strings ${wordsOf(heap).length} keywords together without a sentence`;
}
