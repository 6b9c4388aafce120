// Tells text about a skill's own subject from text that would fit any skill. Only the first kind earns a level.
import { lazy } from "../core/collections.ts";
import { EMPTY_WORDS, FUNCTION_WORDS, VAGUE_WORDS } from "../kinds/skill/lexicon.ts";
import { COMMON_WORDS, GENERIC_WORDS } from "./common_words.ts";
import { StemReader, stemsIn } from "./stems.ts";

/** The stems of what a skill says that it is about. */
export interface Subject {
  name: readonly number[];
  description: readonly number[];
  /** The everyday words of both. Some subjects, such as planning or reviewing, have no others. */
  everyday: readonly number[];
}

/** Everyday and empty words are both generic, but the empty ones cannot be a subject even so. */
const [UNUSUAL, COMMON, EVERYDAY, EMPTY] = [0, 1, 2, 3];

/** What an unusual and a common word add towards `ENOUGH`, by where they stand. */
const POINTS = {
  inProse: [2, 0],
  inCodeBlock: [6, 0],
  inCodeSpan: [10, 2],
  alsoInDescription: [12, 6],
} as const;
/** A template can fill in the skill's name, so all of its words together earn only half. */
export const HALF = 6;
export const ENOUGH = 12;
/** Any text may share one or two everyday words with a description, but seldom four. */
const SHARED_EVERYDAY = 3;

export const LONGEST_READ = 200;
const OPENING_OF_BODY = 2000;

const rarities = lazy(() => {
  const empty = [...FUNCTION_WORDS, ...EMPTY_WORDS, ...VAGUE_WORDS].join(" ");
  const known = new Map<number, number>();
  for (const stem of stemsIn(COMMON_WORDS)) known.set(stem, COMMON);
  for (const stem of stemsIn(GENERIC_WORDS)) known.set(stem, EVERYDAY);
  for (const stem of stemsIn(empty)) known.set(stem, EMPTY);
  return known;
});

/** The stems of the words in `text` that are not generic. */
export function topicsIn(text: string): number[] {
  return stemsIn(text).filter(isTopic);
}

export function isTopic(stem: number): boolean {
  return (rarities().get(stem) ?? UNUSUAL) <= COMMON;
}

export function isEveryday(stem: number): boolean {
  return rarities().get(stem) === EVERYDAY;
}

export function isUnusual(stem: number): boolean {
  return !rarities().has(stem);
}

/** Whether a line of the body holds enough words of the description, unusual words or literals. */
export function isParticular(text: string, subject: Subject): boolean {
  return hasEnough(text, subject, POINTS.inProse);
}

export function isParticularCode(text: string, subject: Subject): boolean {
  return hasEnough(text, subject, POINTS.inCodeBlock);
}

const reader = new StemReader();

function hasEnough(text: string, subject: Subject, otherwise: readonly number[]): boolean {
  const { name, description, everyday } = subject;
  const known = rarities();
  reader.start(text, LONGEST_READ);
  const seen: number[] = [];
  let points = 0;
  let ofName = 0;
  let ofEveryday = 0;
  for (let stem = reader.next(); stem !== 0; stem = reader.next()) {
    const rarity = known.get(stem) ?? UNUSUAL;
    if (rarity === EMPTY) continue;
    if (rarity === EVERYDAY) {
      if (!everyday.includes(stem) || seen.includes(stem)) continue;
      ofEveryday += SHARED_EVERYDAY;
    } else if (name.includes(stem)) {
      ofName = HALF;
    } else {
      const place = reader.inCodeSpan ? POINTS.inCodeSpan : otherwise;
      const worth = (description.includes(stem) ? POINTS.alsoInDescription : place)[rarity]!;
      if (worth === 0 || seen.includes(stem)) continue;
      points += worth;
    }
    // A template's lines are made of the name and everyday words, so those two do not add up.
    if (points + Math.max(ofName, ofEveryday) >= ENOUGH) return true;
    seen.push(stem);
  }
  return false;
}

/** Whether the body takes up any word of the description, other than the name. */
export function touchesSubject(body: string, { name, description }: Subject): boolean {
  return stemsIn(body.slice(0, OPENING_OF_BODY)).some((stem) =>
    description.includes(stem) && !name.includes(stem)
  );
}
