// What the words of a line of prose show. In a phrase, `*` stands for any ending.
import { CueFinder } from "../text/cue_finder.ts";

function combined(starts: string, ends: string): string {
  return starts.split(", ").flatMap((start) => ends.split(", ").map((end) => `${start} ${end}`)).join(", ");
}

const PHRASES = {
  filler: [
    "you are a, you are an, i am a, i am an, as an expert*, as a senior*",
    combined("it is, it's", "important, essential, crucial, worth"),
    combined("is a", "popular, powerful, widely, modern"),
    combined("this skill", "provides, helps, enables, is designed, covers, allows"),
    "best practices, keep in mind, remember that, in order to, cutting edge, world class, state of the art, comprehensive*",
    "seamless*, high quality, carefully, thoroughly, as needed, as appropriate, do your best",
  ],
  vague: [
    "proper, properly, appropriate*, effective*, robust, advanced, modern, scalable, relevant",
    "strategy, strategies, optimization, optimisation, management, patterns, expertise, ensure, consider, leverage",
  ],
  self: ["this skill"],
  check: [
    "verify, verifies, verification, validate, validates, validation, confirm, make sure, checklist, checkpoint, dry run, until",
    combined("check", "that, whether, if, the, for"),
    combined("should, must", "show, print, return, pass, match"),
    "expected output, expected result, run test, run tests, run the test, run the tests",
  ],
  recovery: [
    "troubleshoot*, roll back, rollback*, retry*, re run*, rerun*, fall back, fallback*, revert*, otherwise, on failure",
  ],
  failure: [
    "fail, fails, failed, error, errors, missing, not found, cannot, does not, doesn't, invalid, differ, differs",
  ],
  supposition: ["if"],
  condition: ["if, unless, only when, only after, before proceeding, before continuing"],
  background: [
    "overview, purpose, introduction, best practices, capabilities, why, what is, benefits, key features, key concepts",
    "core principles, core concepts, core responsibilities, philosophy, summary, conclusion, tips, traits, knowledge base",
  ],
  role: ["you are, you're, act as, expert, specialist"],
  direction: [
    "first, then, before, after, once, next, finally, never, do not, don't, must, stop, only",
    "ask, tell, the user, report, wait",
  ],
  // The small words with which a line says which, when and how many. A list of topics has none of them.
  one: ["a, one"],
  each: ["each, every, any, only"],
  choice: ["or"],
  thing: ["it, this, that"],
  denial: ["no, not, don't, doesn't, never"],
  time: ["when, until, before, after, first, then, already"],
  and: ["and"],
};

export const MARK = Object.fromEntries(Object.keys(PHRASES).map((name, at) => [name, 1 << at])) as Record<
  keyof typeof PHRASES,
  number
>;

const finder = new CueFinder(
  Object.values(PHRASES).map((lists) =>
    lists.join(", ").split(", ").map((phrase) => ` ${phrase} `.replace("* ", ""))
  ),
  { words: true },
);

/** A sum of `MARK` bits. */
export function marksOf(line: string): number {
  return finder.maskOf(line);
}

const QUALIFIERS = MARK.one | MARK.each | MARK.choice | MARK.thing | MARK.denial | MARK.time | MARK.condition;

/** In how many ways a line with these marks says which, when or how many. */
export function qualifiersIn(marks: number): number {
  let count = 0;
  for (let rest = marks & QUALIFIERS; rest !== 0; rest &= rest - 1) count++;
  return count;
}
