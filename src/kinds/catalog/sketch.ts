// A body's MinHash: a fixed-size sample of its three-word phrases. The share of equal bins in two
// sketches estimates the share of phrases that the two bodies have in common.
import { decodeLossy } from "../../text/decode.ts";
import { codeAt } from "../../text/strings.ts";

export const BINS = 128;
const EMPTY = 0xffff;
const FIRST_LETTER = 48;
/** From here on, scripts have no spaces. */
const FIRST_DENSE = 0x2e80;

export type Sketch = Uint16Array;

let wordBuffer = new Int32Array(0);

/** Of the text from `start` on. A slice of it would be read at half the speed. */
export function sketchOf(text: string, start = 0): Sketch {
  const sketch = new Uint16Array(BINS).fill(EMPTY);
  if (wordBuffer.length <= text.length) wordBuffer = new Int32Array(2 * text.length + 1);
  const words = wordBuffer;
  const count = hashWords(text, start, words);
  let last = 0;
  let beforeLast = 0;
  for (let at = 0; at < count; at++) {
    const word = words[at]!;
    let hash = Math.imul(word ^ Math.imul(last ^ Math.imul(beforeLast, 0x9e3779b1), 0x85ebca6b), 0xc2b2ae35);
    hash = Math.imul(hash ^ hash >>> 15, 0x27d4eb2f);
    const bin = hash >>> 25;
    const value = (hash ^ hash >>> 13) & 0xffff;
    if (value < sketch[bin]!) sketch[bin] = value;
    beforeLast = last;
    last = word;
  }
  return sketch;
}

/** For each character: all bits if it is a letter or a digit that a word goes on after, and else none. */
const WORD_MASKS = new Int8Array(FIRST_DENSE).fill(-1, 48, 58).fill(-1, 65, 91).fill(-1, 97, 123).fill(
  -1,
  0xc0,
  0x2000,
);

/**
 * Writes a hash of each word, and returns their count. Case, punctuation and layout do not count. In a script without
 * spaces, each character is a word. Masks stand in for branches, which a processor would guess wrong at every word's end.
 */
function hashWords(text: string, start: number, words: Int32Array): number {
  let count = 0;
  let word = 0;
  for (let at = start, { length } = text; at <= length; at++) {
    const code = at < length ? codeAt(text, at) : 32;
    const longer = Math.imul(word, 31) + (code | 32) | 0;
    let mask = 0;
    if (code < FIRST_DENSE) mask = WORD_MASKS[code]!;
    else word = longer;
    words[count] = word;
    count += Number((word & ~mask) !== 0);
    word = longer & mask;
  }
  return count;
}

/** The share of equal bins, of those that are filled in either sketch. */
export function similarity(a: Sketch, b: Sketch): number {
  let same = 0;
  let empty = 0;
  for (let bin = 0; bin < BINS; bin++) {
    if (a[bin] !== b[bin]) continue;
    if (a[bin] === EMPTY) empty++;
    else same++;
  }
  return same && same / (BINS - empty);
}

/** Copies with each bin emptied whose phrase more than `most` sketches have: a catalog's boilerplate. */
export function withoutCommonPhrases(sketches: readonly Sketch[], most: number): Sketch[] {
  const copies = sketches.map((sketch) => sketch.slice());
  const counts = new Int32Array(EMPTY + 1);
  for (let bin = 0; bin < BINS; bin++) emptyCommon(copies, bin, counts.fill(0), most);
  return copies;
}

function emptyCommon(sketches: readonly Sketch[], bin: number, counts: Int32Array, most: number): void {
  for (let at = 0; at < sketches.length; at++) counts[sketches[at]![bin]!]!++;
  for (let at = 0; at < sketches.length; at++) {
    if (counts[sketches[at]![bin]!]! > most) sketches[at]![bin] = EMPTY;
  }
}

/** One number for `size` bins from `start`; undefined if they are all empty. */
export function bandKey(sketch: Sketch, start: number, size: number): number | undefined {
  let key = start;
  let isEmpty = true;
  for (let bin = start; bin < start + size; bin++) {
    key = Math.imul(key ^ sketch[bin]!, 0x9e3779b1) ^ key >>> 16;
    isEmpty &&= sketch[bin] === EMPTY;
  }
  return isEmpty ? undefined : key >>> 2;
}

/** Three letters for each bin, six bits each. */
export function encodeSketch(sketch: Sketch): string {
  const letters = new Uint8Array(BINS * 3);
  for (let at = 0; at < letters.length; at++) {
    letters[at] = FIRST_LETTER + (sketch[at / 3 | 0]! >> at % 3 * 6 & 63);
  }
  return decodeLossy(letters);
}

export function decodeSketch(text: string): Sketch {
  const sketch = new Uint16Array(BINS);
  for (let bin = 0, at = 0; bin < BINS; bin++, at += 3) {
    sketch[bin] = text.charCodeAt(at) - FIRST_LETTER | text.charCodeAt(at + 1) - FIRST_LETTER << 6 |
      text.charCodeAt(at + 2) - FIRST_LETTER << 12;
  }
  return sketch;
}
