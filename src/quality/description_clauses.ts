// Picks the clauses of a description that are particular to the skill. The others count for nothing.
import { lazy } from "../core/collections.ts";
import type { Clause, DescriptionProfile } from "../kinds/skill/description_profile.ts";
import { FUNCTION_WORDS } from "../kinds/skill/lexicon.ts";
import { FIELD_WORDS } from "./common_words.ts";
import { type ClassedWord, wordsIn } from "./description_words.ts";
import { stemsIn } from "./stems.ts";
import { ENOUGH, HALF, isUnusual, topicsIn } from "./subject.ts";

export interface ReadClause extends Clause {
  words: ClassedWord[];
}

/** What adds towards `ENOUGH`. Any text can hold an unusual word or two, so they count only if the body bears them out. */
const POINTS = { several: 2, ofField: 10, commonInBody: 6, unusualInBody: 12 };
/** So many topics in a quoted request, or unusual ones in any clause, need no support. */
const UNSUPPORTED = { quoted: 3, unusual: 4 };
const NEAR_WORDS = 3;
const LONGEST_SEARCHED = 20_000;
const QUOTED_REQUEST = /["“][^"”]{3,80}["”]/;
const FILE_TYPE = /\.[a-z]{2,4}\b/;
const PROPER_NAME = /[a-z,] [A-Z][A-Za-z]+/g;

interface Surroundings {
  /** As `spaced` gives it. */
  name: string;
  nameTopics: readonly number[];
  body: string;
}

/** Some subjects have only generic words. So the opening clause stands too, unless another of its kind is particular. */
export function countedClauses(
  { clauses, text }: Pick<DescriptionProfile, "clauses" | "text">,
  surroundings: Surroundings,
): ReadClause[] {
  const read = clauses.map(({ text, says }): ReadClause => ({ text, says, words: wordsIn(text) }));
  // The clause of `when_to_use` is listed first, but opens nothing.
  const opening = read.find((clause) => text.includes(clause.text) && !isLeadIn(clause));
  if (!opening || read.length === 1) return read;
  const openingTopics = topicsOf(opening);
  const particular = read.filter((clause) =>
    isParticular(clause, openingTopics, surroundings) || sharesPhrase(clause, surroundings)
  );
  return particular.some(({ says }) => says === opening.says) ? particular : [opening, ...particular];
}

/** Such as "This skill should be " before "used when". */
function isLeadIn({ text, words }: ReadClause): boolean {
  return text.endsWith(" ") && words.every(({ term }) => term === undefined);
}

const fieldStems = lazy(() => new Set(stemsIn(FIELD_WORDS)));

function pointsOf(topic: number, inBody: readonly number[]): number {
  if (fieldStems().has(topic)) return inBody.includes(topic) ? ENOUGH : POINTS.ofField;
  if (!inBody.includes(topic)) return 0;
  return isUnusual(topic) ? POINTS.unusualInBody : POINTS.commonInBody;
}

function topicsOf({ words }: ReadClause): number[] {
  const topics: number[] = [];
  for (const word of words) for (const topic of word.topics) if (!topics.includes(topic)) topics.push(topic);
  return topics;
}

/** Whether a clause shares a topic with the name or the opening, or holds enough topics of its own. */
function isParticular(
  clause: ReadClause,
  opening: readonly number[],
  { name, nameTopics, body }: Surroundings,
): boolean {
  const { text } = clause;
  if (FILE_TYPE.test(text)) return true;
  const isNamed = (topic: number): boolean => nameTopics.includes(topic);
  const isFilledIn = holdsName(text, name) && !hasTopicBeside(clause, isNamed);
  const topics = topicsOf(clause).filter((topic) => !(isFilledIn && isNamed(topic)));
  const shared = topics.filter((topic) => isNamed(topic) || opening.includes(topic));
  // One common word may be shared by chance.
  if (shared.length > 1) return true;
  if (shared.length > 0 && (topics.length > 2 || topics.some(isUnusual))) return true;
  if (topics.length === 0) return false;
  const isQuoted = QUOTED_REQUEST.test(text);
  if (isQuoted && topics.length >= UNSUPPORTED.quoted) return true;
  if (topics.filter(isUnusual).length >= UNSUPPORTED.unusual) return true;
  const needed = isQuoted ? HALF : ENOUGH;
  const isEnough = (inBody: readonly number[]): boolean =>
    topics.reduce(
      (points, topic) => points + pointsOf(topic, inBody),
      topics.length > 1 ? POINTS.several : 0,
    ) >= needed;
  if (isEnough([]) || topicsIn(text.match(PROPER_NAME)?.join(" ") ?? "").length > 0) return true;
  return isEnough(topics) && isEnough(stemsIn(body.slice(0, LONGEST_SEARCHED)));
}

/** Whether a topic of the clause's own stands close to the name, as in "how much weed killer to mix". */
function hasTopicBeside({ words }: ReadClause, isNamed: (topic: number) => boolean): boolean {
  return words.some((word, at) =>
    word.topics.some(isNamed) &&
    words.slice(Math.max(0, at - NEAR_WORDS), at + NEAR_WORDS + 1).some(({ topics }) =>
      !topics.every(isNamed)
    )
  );
}

/** Whether the body repeats two neighbouring words that bear on the subject. Chance seldom does that. */
function sharesPhrase({ text, words }: ReadClause, { name, body }: Surroundings): boolean {
  const nameWords = name.split(" ").filter((word) => !FUNCTION_WORDS.has(word)).map(singular);
  const isNamed = (word: ClassedWord): boolean => nameWords.includes(singular(word.text));
  const searched = lazy(() => body.slice(0, LONGEST_SEARCHED).toLowerCase());
  for (let at = 1; at < words.length; at++) {
    const [first, second] = [words[at - 1]!, words[at]!];
    const pair = [first, second];
    if (pair.some((word) => word.term === undefined && !isNamed(word))) continue;
    if (pair.every((word) => word.term === undefined)) continue;
    if (!pair.some((word) => word.topics.length > 0 || isNamed(word))) continue;
    if (pair.every(isNamed) && holdsName(text, name)) continue;
    if (searched().includes(`${first.text} ${singular(second.text)}`)) return true;
  }
  return false;
}

/** A template can fill in the skill's name, as it is or with spaces. */
function holdsName(text: string, name: string): boolean {
  return spaced(text).includes(name);
}

export function spaced(text: string): string {
  return text.toLowerCase().replace(/[-_./:]/g, " ");
}

function singular(word: string): string {
  return word.endsWith("s") ? word.slice(0, -1) : word;
}
