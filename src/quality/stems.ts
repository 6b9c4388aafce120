// Reads a text's words as numbers. Every line of a body goes through here, and strings would cost several times as much.
import { codeAt } from "../text/strings.ts";

const STEM_LENGTH = 6;
const LONGEST_ENDING = 4;
const BITS = 5;
const BACKTICK = 96;
const A = 97;
const Z = 122;

function packed(letters: string): number {
  return [...letters].reduce((word, letter) => word << BITS | codeAt(letter, 0) & 31, 0);
}

const [ING, ED, LY, S, SS, E, Y, I] = ["ing", "ed", "ly", "s", "ss", "e", "y", "i"].map(packed);

/** Steps through the words of three letters or more. In other alphabets, each letter stands for a word. */
export class StemReader {
  /** Whether the last word stood in a code span. */
  inCodeSpan = false;
  #text = "";
  #end = 0;
  #at = 0;

  /** One reader serves many texts, because making one costs as much as reading a short line. */
  start(text: string, longest: number): void {
    this.#text = text;
    this.#end = Math.min(text.length, longest);
    this.#at = 0;
    this.inCodeSpan = false;
  }

  /** The next word's first letters, without its ending; 0 at the end of the text. */
  next(): number {
    const text = this.#text;
    const end = this.#end;
    let first = 0;
    let last = 0;
    let length = 0;
    for (let at = this.#at; at <= end; at++) {
      const code = at < end ? codeAt(text, at) : 0;
      if ((code | 32) >= A && (code | 32) <= Z) {
        last = (last << BITS | code & 31) & 0x3fffffff;
        if (++length <= STEM_LENGTH) first = last;
      } else if (length > 2) {
        this.#at = at;
        return stemOf(first, last, length);
      } else if (code >= 0x370 && (code < 0x2000 || (code >= 0x3040 && code < 0xd800))) {
        this.#at = at + 1;
        return -code;
      } else {
        if (code === BACKTICK) this.inCodeSpan = !this.inCodeSpan;
        last = length = 0;
      }
    }
    return 0;
  }
}

/** `first` and `last` hold up to six letters from each end of the word. */
function stemOf(first: number, last: number, length: number): number {
  if (length >= STEM_LENGTH + LONGEST_ENDING) return first;
  const two = last & 0x3ff;
  let cut = 0;
  if (length > 5 && (last & 0x7fff) === ING) cut = 3;
  else if (length > 4 && (two === ED || two === LY)) cut = 2;
  else if (length > 3 && (last & 31) === S && two !== SS) cut = 1;
  const vowel = last >> BITS * cut & 31;
  if (length - cut > 3 && (vowel === E || vowel === Y || vowel === I)) cut++;
  if (vowel === E && length - cut > 3 && (last >> BITS * cut & 31) === I) cut++;
  const rest = last >> BITS * cut;
  if (length - cut > 3 && (rest & 31) === (rest >> BITS & 31)) cut++;
  return first >> BITS * Math.max(0, Math.min(length, STEM_LENGTH) - (length - cut));
}

const reader = new StemReader();

export function stemsIn(text: string): number[] {
  reader.start(text, text.length);
  const stems: number[] = [];
  for (let stem = reader.next(); stem !== 0; stem = reader.next()) stems.push(stem);
  return stems;
}
