// How the ranker reads a text: as words, their stems, and what a description claims.
import { stemmer } from "stemmer";
import { lazy, remembered } from "../../../core/collections.ts";
import { head } from "../../../text/strings.ts";
import { EMPTY_WORDS, FUNCTION_WORDS, VAGUE_WORDS } from "../../skill/lexicon.ts";

/** What a model sees of a skill. */
export interface Listed {
  name: string;
  text: string;
}

export interface Term {
  stem: string;
  /** As it is written, in lower case. */
  word: string;
  /** Praise, or a word that any skill could use about itself. */
  isFiller: boolean;
}

/** Bounds the work on hostile input. No client lists as much of a skill. */
const LONGEST_READ = 4000;
const MOST_WORDS = 100_000;
const NOT_ASCII = /[^\0-\x7f]/;
/** Thai, Lao, Japanese and Chinese, which have no spaces. */
const UNSPACED = /[\u0E00-\u0EFF\u3040-\u9FFF]/;

const URL_WITH_HOST = /\bhttps?:\/\/(?:www\.)?([\w.-]*)[!-~]*/gi;

const PHRASE_END = /[,:()"“”—，、：（）「」]| or /;

const EXCLUSION = new RegExp(
  [
    "(?:^|(?<=[(,:—–-] ?|\\bbut ))(?:do not|don['’]t|never|not|skip) (?:for|when|to|if|intended|meant)\\b",
    "\\b(?<!\\b(?:you|they|we|users?|that|which|who) )(?:do not|don['’]t|never|(?:should|must) not be) (?:used?|trigger|invoke|load|activate)\\b",
    "^(?:(?:it|this skill) )?does not\\b",
    "^for\\b(?=.*, (?:see|use|prefer) (?!this\\b|it\\b))",
    "^use\\b(?=.*\\binstead\\b(?! of))",
    // The same idea in other widespread languages.
    "\\b(?:no|não) (?:lo )?us[ae]r?\\b|\\bne pas utiliser\\b|\\bnicht (?:für|verwenden)\\b|不适用|不用于|不要用于|不要使用|不触发",
  ].join("|"),
  "i",
);

/** The name twice, since it says most, and the description without its "do not use for…" clauses. */
export function claimOf({ name, text }: Listed): string {
  return [head(name, 200), head(name, 200), ...claimedSentences(text)].join(" ");
}

/** The stems of the name, and of each clause, item of a list or quotation that the description claims. */
export function phrasesOf({ name, text }: Listed): Set<string>[] {
  const phrases = [head(name, 200), ...claimedSentences(text).flatMap((claim) => claim.split(PHRASE_END))];
  return phrases.map((phrase) => new Set(termsOfText(normalized(phrase)).map(({ stem }) => stem)));
}

function claimedSentences(text: string): string[] {
  const sentences = head(text, LONGEST_READ).split(/(?<=[.!?;])(?<!\b(?:e\.g|i\.e|vs)\.)\s|[。；]/);
  return sentences.map((sentence) => sentence.slice(0, EXCLUSION.exec(sentence)?.index));
}

/** The words in a URL's path are the page's, and say nothing of the request. Its host may name a product. */
export function withoutUrls(request: string): string {
  const withoutEnding = (host: string): string => host.replace(/\.\w+\.?$/, "");
  return head(request, LONGEST_READ).replace(
    URL_WITH_HOST,
    (_, host: string) => `url ${withoutEnding(host)} `,
  );
}

/** Lower case, with one space between words. The signs of C# and C++ stay. */
export function normalized(text: string): string {
  const lower = head(text, LONGEST_READ).toLowerCase();
  // Unicode's classes are slow, and most text needs none.
  const words = NOT_ASCII.test(lower)
    ? lower.normalize("NFKC").replace(/['’](?:s|t|m|d|re|ve|ll)\b/g, "").match(
      /[\p{L}\p{N}\p{M}]+(?:#|\+\+)?/gu,
    )
    : lower.replace(/'(?:s|t|m|d|re|ve|ll)\b/g, "").match(/[a-z0-9]+(?:#|\+\+)?/g);
  return words?.join(" ") ?? "";
}

const segmenter = lazy(() => new Intl.Segmenter("en", { granularity: "word" }));

/** Null for a word that carries no meaning. */
const termOf = remembered((word: string): Term | null => {
  if (word === "" || FUNCTION_WORDS.has(word)) return null;
  const bare = NOT_ASCII.test(word) ? withoutAccents(word) : word;
  return { word, stem: bare.length < 40 ? stemmer(bare) : bare, isFiller: isFiller(word) };
}, MOST_WORDS);

/** People often leave accents out when they type. */
export function withoutAccents(text: string): string {
  return text.normalize("NFD").replace(/(?<=[a-z])[\u0300-\u036f]+/g, "").normalize("NFC");
}

/** The words of a normalized text that carry meaning, in their order. */
export function termsOfText(text: string): Term[] {
  const words = UNSPACED.test(text)
    ? text.split(" ").flatMap((run) =>
      UNSPACED.test(run) ? Array.from(segmenter().segment(run), ({ segment }) => segment) : run
    )
    : text.split(" ");
  return words.map(termOf).filter((term) => term !== null);
}

export function distinctTerms(text: string): Term[] {
  const seen = new Set<string>();
  return termsOfText(normalized(text)).filter(({ stem }) => seen.size < seen.add(stem).size);
}

/** Praise, or a word that any skill could use about itself. */
export function isFiller(word: string): boolean {
  return EMPTY_WORDS.has(word) || VAGUE_WORDS.has(word);
}

/** How much a feature tells when `holders` of `total` skills have it. */
export function rarity(holders: number, total: number): number {
  return 1 + Math.log((1 + total) / (1 + holders));
}

/** Repeating a word adds less each time. */
export function damped(count: number): number {
  return count > 1 ? 1 + Math.log(count) : count;
}
