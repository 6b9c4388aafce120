// A body's MinHash: a fixed-size sample of its three-word phrases. The share of equal bins in two
// sketches estimates the share of phrases that the two bodies have in common.
export const BINS = 128;
const EMPTY = 0xffff;

export type Sketch = Uint16Array;

/** Case, punctuation and layout do not count. In a script without spaces, each character is a word. */
export function sketchOf(text: string): Sketch {
  const sketch = new Uint16Array(BINS).fill(EMPTY);
  let [word, last, beforeLast] = [0, 0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 32;
    const lower = code | 32;
    const isDense = code >= 0x2e80;
    if (
      (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || (code >= 0xc0 && code < 0x2000) ||
      isDense
    ) {
      word = Math.imul(word, 31) + lower | 0;
      if (!isDense) continue;
    }
    if (word === 0) continue;
    let hash = Math.imul(word ^ Math.imul(last ^ Math.imul(beforeLast, 0x9e3779b1), 0x85ebca6b), 0xc2b2ae35);
    hash = Math.imul(hash ^ hash >>> 15, 0x27d4eb2f);
    const bin = hash >>> 25;
    const value = (hash ^ hash >>> 13) & 0xffff;
    if (value < sketch[bin]!) sketch[bin] = value;
    beforeLast = last;
    last = word;
    word = 0;
  }
  return sketch;
}

/** The share of equal bins, of those that are filled in either sketch. */
export function similarity(a: Sketch, b: Sketch): number {
  let [same, filled] = [0, 0];
  for (let bin = 0; bin < BINS; bin++) {
    if (a[bin] === EMPTY && b[bin] === EMPTY) continue;
    filled++;
    if (a[bin] === b[bin]) same++;
  }
  return filled === 0 ? 0 : same / filled;
}

/** Empties the bins whose phrase more than `most` of the sketches have: that is a catalog's boilerplate. */
export function withoutCommonPhrases(sketches: readonly Sketch[], most: number): Sketch[] {
  const kept = sketches.map((sketch) => sketch.slice());
  const counts = new Uint32Array(EMPTY + 1);
  for (let bin = 0; bin < BINS; bin++) {
    for (const sketch of sketches) counts[sketch[bin]!]!++;
    for (const sketch of kept) if (counts[sketch[bin]!]! > most) sketch[bin] = EMPTY;
    for (const sketch of sketches) counts[sketch[bin]!] = 0;
  }
  return kept;
}

/** One number for `size` bins from `start`; undefined if they are all empty. */
export function bandKey(sketch: Sketch, start: number, size: number): number | undefined {
  let [key, isEmpty] = [start, true];
  for (let bin = start; bin < start + size; bin++) {
    key = Math.imul(key ^ sketch[bin]!, 0x9e3779b1) ^ key >>> 16;
    isEmpty &&= sketch[bin] === EMPTY;
  }
  return isEmpty ? undefined : key >> 1;
}

/** Little-endian, like every platform that Deno runs on. */
export function encodeSketch(sketch: Sketch): string {
  return btoa(String.fromCharCode(...new Uint8Array(sketch.buffer)));
}

export function decodeSketch(text: string): Sketch {
  const [binary, bytes] = [atob(text), new Uint8Array(BINS * 2)];
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Uint16Array(bytes.buffer);
}
