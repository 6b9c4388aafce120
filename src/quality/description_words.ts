// Splits a clause of a description into words, each with its classes.
import { actionVerb, EMPTY_WORDS, FUNCTION_WORDS, VAGUE_WORDS } from "../kinds/skill/lexicon.ts";
import { stemsIn } from "./stems.ts";
import { isEveryday, isTopic } from "./subject.ts";

/** A word, or a mark of punctuation. */
export interface ClassedWord {
  /** In lower case. */
  text: string;
  /** Its singular, if it carries meaning. */
  term: string | undefined;
  /** Its plain form, if it is a verb of doing. */
  verb: string | undefined;
  /** The stems of its parts that are not generic. */
  topics: number[];
  /** Those that are everyday words. */
  everyday: number[];
  isVague: boolean;
  isCapital: boolean;
  /** An acronym, a version or a file type. */
  isTechnical: boolean;
  /** A verb after it would open a clause. */
  joins: boolean;
  isAdverb: boolean;
  endsItem: boolean;
  endsSentence: boolean;
}

const WORD =
  /\.?[a-zA-Z0-9\xc0-\u1fff\u3040-\ud7ff](?:[a-zA-Z0-9\xc0-\u1fff\u3040-\ud7ff+#'’]|[.-](?=[a-zA-Z0-9]))*|[.,;:!?()—–、，-]/g;
const TECHNICAL = /^\.|.[A-Z]|[a-zA-Z][.\d+#]/;
const JOINTS = new Set(". , ; : ( ) — – - and or to that for by then when help helps".split(" "));
const ENDS_OF_ITEM = new Set(", ; 、 ， and or".split(" "));
const MOST_WORDS_REMEMBERED = 20_000;

/** Descriptions share most of their words, so each is classed once. */
const known = new Map<string, ClassedWord>();

function classed(written: string): ClassedWord {
  const text = written.toLowerCase();
  const isVague = VAGUE_WORDS.has(text);
  const isTerm = text.length > 1 && !isVague && !FUNCTION_WORDS.has(text) && !EMPTY_WORDS.has(text);
  const isPlural = text.length > 4 && text.endsWith("s") && !text.endsWith("ss");
  const stems = stemsIn(text);
  return {
    text,
    term: isTerm ? isPlural ? text.slice(0, -1) : text : undefined,
    verb: isTerm ? actionVerb(text) : undefined,
    topics: stems.filter(isTopic),
    everyday: stems.filter(isEveryday),
    isVague,
    isCapital: written[0] !== text[0],
    isTechnical: TECHNICAL.test(written),
    joins: JOINTS.has(text),
    isAdverb: text.endsWith("ly") && text !== "apply",
    endsItem: ENDS_OF_ITEM.has(text),
    endsSentence: ".!?:".includes(text),
  };
}

export function wordsIn(clause: string): ClassedWord[] {
  const words: ClassedWord[] = [];
  for (const written of clause.match(WORD) ?? []) {
    let word = known.get(written);
    if (word === undefined) {
      word = classed(written);
      if (known.size < MOST_WORDS_REMEMBERED) known.set(written, word);
    }
    words.push(word);
  }
  return words;
}
