// Picks the clauses of a description that are particular to the skill. The others count for nothing.
import { lazy } from "../core/collections.ts";
import type { Clause } from "../kinds/skill/description_profile.ts";
import { FIELD_WORDS } from "./common_words.ts";
import { type ClassedWord, wordsIn } from "./description_words.ts";
import { stemsIn } from "./stems.ts";
import { ENOUGH, HALF, isUnusual, OPENING_OF_BODY, topicsIn } from "./subject.ts";

export interface ReadClause extends Clause {
  words: ClassedWord[];
}

/** What adds towards `ENOUGH`. Any text can hold an unusual word or two, so they count only if the body bears them out. */
const POINTS = { several: 2, ofField: 10, commonInBody: 6, unusualInBody: 12 };
/** So many topics in a quoted request, or unusual ones in any clause, need no support. */
const UNSUPPORTED = { quoted: 3, unusual: 4 };
const QUOTED_REQUEST = /["“][^"”]{3,80}["”]/;
const FILE_TYPE = /\.[a-z]{2,4}\b/;
const PROPER_NAME = /[a-z,] [A-Z][A-Za-z]+/g;

interface Surroundings {
  /** In lower case, with spaces for hyphens. */
  name: string;
  nameTopics: readonly number[];
  body: string;
}

/** Some subjects have only generic words. So the opening clause stands too, unless another of its kind is particular. */
export function countedClauses(clauses: readonly Clause[], surroundings: Surroundings): ReadClause[] {
  const read = clauses.map(({ text, says }): ReadClause => ({ text, says, words: wordsIn(text) }));
  const [opening] = read;
  if (!opening || read.length === 1) return read;
  const openingTopics = topicsOf(opening);
  const particular = read.filter((clause) =>
    isParticular(clause, clause === opening ? openingTopics : topicsOf(clause), openingTopics, surroundings)
  );
  return particular.some(({ says }) => says === opening.says) ? particular : [opening, ...particular];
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
  { text }: Clause,
  topics: readonly number[],
  opening: readonly number[],
  { name, nameTopics, body }: Surroundings,
): boolean {
  const named = topics.filter((topic) => nameTopics.includes(topic)).length;
  if (named > 0) {
    // A template can fill in the skill's name, with hyphens or with spaces.
    if (topics.length > named) return true;
    if (text.toLowerCase().replaceAll("-", " ").includes(name)) return false;
  }
  // One common word may be shared by chance.
  const isShared = named > 0 || topics.some((topic) => opening.includes(topic));
  if (isShared && (topics.length > 1 || isUnusual(topics[0]!))) return true;
  if (FILE_TYPE.test(text)) return true;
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
  return isEnough(topics) && isEnough(stemsIn(body.slice(0, OPENING_OF_BODY)));
}
