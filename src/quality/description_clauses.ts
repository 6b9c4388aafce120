// Picks the clauses of a description that are particular to the skill. The others count for nothing.
import { lazy } from "../core/collections.ts";
import type { Clause } from "../kinds/skill/description_profile.ts";
import { FIELD_WORDS } from "./common_words.ts";
import { type Word, wordsIn } from "./description_words.ts";
import { stemsIn } from "./stems.ts";
import { ENOUGH, HALF, isUnusual, OPENING_OF_BODY, topicsIn } from "./subject.ts";

export interface ReadClause extends Clause {
  words: Word[];
}

/** What a common and a telling word add towards `ENOUGH`. */
const IN_CLAUSE = [2, 10];
const ALSO_IN_BODY = [6, 12];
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

function isTelling(topic: number): boolean {
  return isUnusual(topic) || fieldStems().has(topic);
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
  const needed = QUOTED_REQUEST.test(text) ? HALF : ENOUGH;
  const isEnough = (inBody: readonly number[]): boolean =>
    topics.reduce(
      (points, topic) => points + (inBody.includes(topic) ? ALSO_IN_BODY : IN_CLAUSE)[+isTelling(topic)]!,
      0,
    ) >= needed;
  if (isEnough([]) || topicsIn(text.match(PROPER_NAME)?.join(" ") ?? "").length > 0) return true;
  return isEnough(topics) && isEnough(stemsIn(body.slice(0, OPENING_OF_BODY)));
}
