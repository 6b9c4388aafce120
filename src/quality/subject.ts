// Tells text about a skill's own subject from text that would fit any skill. Only the first kind earns a level.
import { lazy } from "../core/collections.ts";
import { EMPTY_WORDS, FUNCTION_WORDS, VAGUE_WORDS } from "../kinds/skill/lexicon.ts";
import { COMMON_WORDS, GENERIC_WORDS } from "./common_words.ts";
import { StemReader, stemsIn } from "./stems.ts";

/** Stems, other than the generic ones. */
export interface Subject {
  name: readonly number[];
  description: readonly number[];
}

const [UNUSUAL, COMMON, GENERIC] = [0, 1, 2];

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

export const LONGEST_READ = 300;
export const OPENING_OF_BODY = 2000;

const rarities = lazy(() => {
  const generic = [GENERIC_WORDS, ...FUNCTION_WORDS, ...EMPTY_WORDS, ...VAGUE_WORDS].join(" ");
  const known = new Map<number, number>();
  for (const stem of stemsIn(COMMON_WORDS)) known.set(stem, COMMON);
  for (const stem of stemsIn(generic)) known.set(stem, GENERIC);
  return known;
});

/** The stems of the words in `text` that are not generic. */
export function topicsIn(text: string): number[] {
  const known = rarities();
  return stemsIn(text).filter((stem) => known.get(stem) !== GENERIC);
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

function hasEnough(text: string, { name, description }: Subject, otherwise: readonly number[]): boolean {
  const known = rarities();
  reader.start(text, LONGEST_READ);
  const seen: number[] = [];
  let points = 0;
  let named = false;
  for (let stem = reader.next(); stem !== 0; stem = reader.next()) {
    const rarity = known.get(stem) ?? UNUSUAL;
    if (rarity === GENERIC) continue;
    if (name.includes(stem)) {
      if (!named) points += HALF;
      named = true;
    } else {
      const place = reader.inCodeSpan ? POINTS.inCodeSpan : otherwise;
      const worth = (description.includes(stem) ? POINTS.alsoInDescription : place)[rarity]!;
      if (worth === 0 || seen.includes(stem)) continue;
      seen.push(stem);
      points += worth;
    }
    if (points >= ENOUGH) return true;
  }
  return false;
}

/** Whether the body takes up any word of the description, other than the name. */
export function touchesSubject(body: string, { name, description }: Subject): boolean {
  return stemsIn(body.slice(0, OPENING_OF_BODY)).some((stem) =>
    description.includes(stem) && !name.includes(stem)
  );
}
