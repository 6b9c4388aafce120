// Finds each skill's closest other in near-linear time: only skills that share a key are compared,
// and only with the last few that had it.
import { bandKey, BINS, decodeSketch, similarity, withoutCommonPhrases } from "./sketch.ts";
import type { Traits } from "./traits.ts";

export interface Neighbour {
  /** An index into the list. */
  other: number;
  similarity: number;
}

const NEARLY_EQUAL = 0.92;
const BAND_BINS = 4;
const COMPARED_PER_KEY = 12;
const RAREST_TERMS = 4;
const FEWEST_TERMS = 3;

function closest<Key>(
  count: number,
  keysOf: (at: number) => Iterable<Key>,
  compare: (a: number, b: number) => number,
  least: number,
): Map<number, Neighbour> {
  const holders = new Map<Key, number[]>();
  const found = new Map<number, Neighbour>();
  const comparedWith = new Int32Array(count).fill(-1);
  const offer = (at: number, other: number, similarity: number): void => {
    if (similarity > (found.get(at)?.similarity ?? 0)) found.set(at, { other, similarity });
  };
  for (let at = 0; at < count; at++) {
    for (const key of keysOf(at)) {
      const others = holders.get(key);
      if (!others) {
        holders.set(key, [at]);
        continue;
      }
      for (const other of others) {
        if (comparedWith[other] === at || other === at) continue;
        comparedWith[other] = at;
        const score = compare(other, at);
        if (score < least) continue;
        offer(at, other, score);
        offer(other, at, score);
      }
      if (others.push(at) > COMPARED_PER_KEY) others.shift();
    }
  }
  return found;
}

export function closestBodies(skills: readonly Traits[], least: number): Map<number, Neighbour> {
  const sketches = skills.map(({ sketch }) => decodeSketch(sketch));
  const bandsOf = (at: number): number[] => {
    const keys: number[] = [];
    for (let start = 0; start < BINS; start += BAND_BINS) {
      const key = bandKey(sketches[at]!, start, BAND_BINS);
      if (key !== undefined) keys.push(key);
    }
    return keys;
  };
  const own = withoutCommonPhrases(sketches, 6 + skills.length / 400);
  return closest(skills.length, bandsOf, (a, b) => {
    const whole = similarity(sketches[a]!, sketches[b]!);
    // Many copies of one text make all of it common, so what is nearly equal always counts.
    return whole < least || whole >= NEARLY_EQUAL || similarity(own[a]!, own[b]!) >= least ? whole : 0;
  }, least);
}

/** The cosine of two descriptions' words, each weighted by its rarity in the catalog. */
export function closestDescriptions(skills: readonly Traits[], least: number): Map<number, Neighbour> {
  const sets = skills.map(({ terms }) => new Set(terms.length < FEWEST_TERMS ? [] : terms));
  const counts = new Map<string, number>();
  for (const terms of sets) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  // In a small catalog, a word that two skills share must still count.
  const size = Math.max(skills.length, 1000);
  const weights = new Map([...counts].map(([term, count]) => [term, Math.log(1 + size / (count + 1)) ** 2]));
  const lengths = sets.map((terms) =>
    Math.sqrt([...terms].reduce((total, term) => total + weights.get(term)!, 0))
  );
  const rarest = (at: number): string[] =>
    [...sets[at]!].filter((term) => counts.get(term)! > 1).sort((a, b) =>
      counts.get(a)! - counts.get(b)! || (a < b ? -1 : 1)
    ).slice(0, RAREST_TERMS);
  const hasOwnName = (at: number, other: number): boolean =>
    skills[at]!.names.some((name) => !sets[other]!.has(name));
  return closest(skills.length, rarest, (a, b) => {
    let shared = 0;
    for (const term of sets[a]!) if (sets[b]!.has(term)) shared += weights.get(term)!;
    const cosine = shared / lengths[a]! / lengths[b]!;
    // One for Java and one for Python tell themselves apart, however alike the rest is.
    return cosine >= least && hasOwnName(a, b) && hasOwnName(b, a) ? 0 : Number(cosine.toFixed(6));
  }, least);
}
