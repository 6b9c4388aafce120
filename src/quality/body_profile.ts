import { type CodeBlock, isProse, type Line } from "../text/markdown.ts";
import { codeAt } from "../text/strings.ts";
import type { Skill } from "../kinds/skill/skill.ts";
import { isEnglish, opensInstruction } from "../kinds/skill/lexicon.ts";
import { MARK, marksOf, qualifiersIn } from "./line_marks.ts";
import { isParticular, isParticularCode, LONGEST_READ, type Subject } from "./subject.ts";

export type Merit = "checks" | "recoveries" | "literals";

/** The numbers of the body's lines, sorted by what they do for a reader. A line that repeats counts once, then as a repeat. */
export interface BodyProfile {
  readable: boolean;

  // Merits. Only what is particular to the skill's subject is here.
  checks: number[];
  recoveries: number[];
  /** Prose with a literal to copy: a command, a name, a path. */
  literals: number[];
  /** The first line of each distinct code block. */
  examples: number[];
  codeLines: number;

  // Of the opening alone.
  /** Its particular lines, with their length; and that with the length of the code. */
  substance: number[];
  proseCharacters: number;
  substanceCharacters: number;
  /** How many of them hold a literal. */
  exactLines: number;
  /** Those that hold a number. */
  figures: number[];
  /** Those that say in which order, in which case or within which limits to act. */
  directions: number[];
  /** How often they say which, when or how many, less how many of them join things with "and". */
  qualifiers: number;
  /** Those that do only the latter. */
  enumerations: number[];
  /** List items that only name a topic, particular or not. */
  fragments: number[];
  repeats: number[];

  // Faults.
  filler: number[];
  vague: number[];
  /** Lines about the skill, and not about its work. */
  selfTalk: number[];
  /** Paragraphs that give the agent a role. */
  personas: number[];
  /** Headings over background: overviews, benefits, lists of capabilities. */
  background: number[];
  /** The blocks of program source, and how many lines they have. */
  listings: number[];
  sourceLines: number;

  /** The first line of each merit in any wording, generic or not; else 0. Advice cites it, and does not ask for one. */
  first: Record<Merit | "steps" | "directions" | "conditions" | "figures", number>;
}

/** More than this changes no feature, so it is not looked for. */
export const FULL = {
  codeLines: 120,
  examples: 8,
  checks: 8,
  recoveries: 4,
  concrete: 24,
};
/** Shares are taken of the opening, which ends after this many particular lines. Generic text cannot move that end. */
const OPENING_LINES = 10;

/** Blocks of commands and of data, and those that name no language. */
const NO_SOURCE = /^(?:|sh|bash|zsh|shell|console|powershell|text|txt|markdown|md|json|ya?ml)$/;
const STEP_TITLE = /^(?:#+ |\*\*)\W{0,4}(?:(?:step|phase|stage) \d|\d+[.):] )/i;
const PERSONA = /^\W{0,4}(?:you are|you're|act as) (?:an?|the)\b|^.{0,80}\b(?:expert|specialist)\b/i;
const FIRST_WORD = /^[^A-Za-z\xc0-\u1fff\u2e80-\ud7ff`]{0,6}([A-Za-z'\xc0-\u024f]+)/;
const DIGIT = /\d/;
const NO_FRAGMENT = /[\d`[]|[.:?]$/;
const DIRECTION = MARK.direction | MARK.check | MARK.condition;
const FAILURE_CASE = MARK.supposition | MARK.failure;
const [CHECK, RECOVERY, LITERAL] = [1, 2, 4];
/** So that one wordy line cannot decide. */
const MOST_QUALIFIERS_OF_LINE = 3;
const MANY_DIRECTIONS = 6;
const SAMPLE_LENGTH = 1000;
const SHORTEST_REPEAT = 30;
const LONGEST_FRAGMENT = 90;
const CHARACTERS_OF_CODE_LINE = 30;

export function profileBody({ body }: Skill, subject: Subject): BodyProfile {
  const profile: BodyProfile = {
    readable: true,
    exactLines: 0,
    substance: [],
    substanceCharacters: 0,
    qualifiers: 0,
    proseCharacters: 0,
    figures: [],
    literals: [],
    checks: [],
    recoveries: [],
    directions: [],
    examples: [],
    codeLines: 0,
    fragments: [],
    repeats: [],
    filler: [],
    vague: [],
    selfTalk: [],
    enumerations: [],
    listings: [],
    personas: [],
    background: [],
    sourceLines: 0,
    first: { steps: 0, checks: 0, recoveries: 0, directions: 0, literals: 0, figures: 0, conditions: 0 },
  };
  addCode(profile, body.codeBlocks, subject);
  addProse(profile, body.lines, subject);
  return profile;
}

function addProse(profile: BodyProfile, lines: readonly Line[], subject: Subject): void {
  const isNew = noveltyTest();
  let directions = 0;
  for (const line of lines) {
    if (!isProse(line)) continue;
    const { content, kind, number } = line;
    const marks = marksOf(content);
    const inOpening = endsInOpening(profile);
    if (inOpening && !isNew(content)) {
      if (content.length >= SHORTEST_REPEAT && kind !== "table") profile.repeats.push(number);
      continue;
    }
    if (marks & DIRECTION) directions++;
    const isFiller = addFaults(profile, line, marks);
    const merits = meritsOf(line, marks, profile.first);
    const namesTopic = inOpening && !merits && isFragment(line, marks);
    if (namesTopic) profile.fragments.push(number);
    if (isFiller || namesTopic) continue;
    // Reading a line's words is the costly part, so after the opening it is done only while a count can still rise.
    if (!inOpening && !(merits & unfilled(profile) && isNew(content))) continue;
    if (kind === "heading" && !isStep(line)) continue;
    if (!isParticular(content, subject)) continue;
    if (merits & CHECK) profile.checks.push(number);
    if (merits & RECOVERY) profile.recoveries.push(number);
    if (merits & LITERAL) profile.literals.push(number);
    if (inOpening) addSubstance(profile, line, marks, merits);
  }
  // Many English directions settle the language, at no cost.
  profile.readable = directions >= MANY_DIRECTIONS || isEnglish(sampleOf(lines));
}

/** Whether a further line would still belong to the opening. */
export function endsInOpening({ substance }: BodyProfile): boolean {
  return substance.length < OPENING_LINES;
}

/** Hashing every line whole is slow, so a few characters stand in until two lines share them. */
function noveltyTest(): (text: string) => boolean {
  const firstWithKey = new Map<number, string>();
  const others = new Set<string>();
  return (text) => {
    const key = keyOf(text);
    const first = firstWithKey.get(key);
    if (first === undefined) firstWithKey.set(key, text);
    return first === undefined || (first !== text && others.size < others.add(text).size);
  };
}

function keyOf(text: string): number {
  const { length } = text;
  return (length << 21 ^ codeAt(text, length >> 2) << 14 ^ codeAt(text, length >> 1) << 7 ^
    codeAt(text, length * 3 >> 2)) & 0x3fffffff;
}

function sampleOf(lines: readonly Line[]): string {
  let sample = "";
  for (const line of lines) {
    if (sample.length >= SAMPLE_LENGTH) break;
    if (isProse(line)) sample += `${line.content}\n`;
  }
  return sample;
}

/** Whether the line is filler or role-play, which has no merit. */
function addFaults(profile: BodyProfile, line: Line, marks: number): boolean {
  const { content, kind, number } = line;
  if (kind === "heading" && marks & MARK.background) profile.background.push(number);
  if (marks & MARK.filler) profile.filler.push(number);
  if (marks & MARK.vague && kind !== "heading") profile.vague.push(number);
  if (marks & MARK.self && kind !== "heading") profile.selfTalk.push(number);
  const isPersona = (marks & MARK.role) !== 0 && kind === "text" && line.depth === 0 && PERSONA.test(content);
  if (isPersona) profile.personas.push(number);
  return isPersona || (marks & MARK.filler) !== 0;
}

/** The merits that count anywhere in the body, as bits. It notes where each merit comes first. */
function meritsOf(line: Line, marks: number, first: BodyProfile["first"]): number {
  const { content, number } = line;
  const isRecovery = (marks & MARK.recovery) !== 0 || (marks & FAILURE_CASE) === FAILURE_CASE;
  const merits = (marks & MARK.check ? CHECK : 0) | (isRecovery ? RECOVERY : 0) |
    (content.includes("`") ? LITERAL : 0);
  if (!first.steps && isStep(line)) first.steps = number;
  if (merits & CHECK) first.checks ||= number;
  if (merits & RECOVERY) first.recoveries ||= number;
  if (merits & LITERAL) first.literals ||= number;
  if (marks & DIRECTION) first.directions ||= number;
  if (marks & MARK.condition) first.conditions ||= number;
  if (!first.figures && DIGIT.test(content)) first.figures = number;
  return merits;
}

function unfilled(profile: BodyProfile): number {
  const { checks, recoveries } = profile;
  return (checks.length < FULL.checks ? CHECK : 0) |
    (recoveries.length < FULL.recoveries ? RECOVERY : 0) |
    (concreteness(profile) < FULL.concrete ? LITERAL : 0);
}

/** A code block is worth three lines with a literal. */
export function concreteness({ literals, examples }: BodyProfile): number {
  return literals.length + 3 * examples.length;
}

function addSubstance(profile: BodyProfile, { content, number }: Line, marks: number, merits: number): void {
  const qualifiers = Math.min(MOST_QUALIFIERS_OF_LINE, qualifiersIn(marks));
  if (merits & LITERAL) profile.exactLines++;
  else if (marks & MARK.and && qualifiers === 0) profile.enumerations.push(number);
  if (marks & DIRECTION) profile.directions.push(number);
  if (DIGIT.test(content)) profile.figures.push(number);
  profile.substance.push(number);
  profile.substanceCharacters += content.length;
  profile.proseCharacters += content.length;
  profile.qualifiers += qualifiers - (marks & MARK.and ? 1 : 0);
}

function isStep({ marker, content, kind }: Line): boolean {
  if (marker !== undefined && marker.length > 1) return true;
  return (kind === "heading" || content.startsWith("**")) && STEP_TITLE.test(content);
}

function isFragment({ marker, content }: Line, marks: number): boolean {
  return marker?.length === 1 && content.length <= LONGEST_FRAGMENT && qualifiersIn(marks) === 0 &&
    !NO_FRAGMENT.test(content) &&
    !opensInstruction(FIRST_WORD.exec(content)?.[1]?.toLowerCase() ?? "");
}

/** Two blocks of one length that start alike count as one. */
function addCode(profile: BodyProfile, blocks: readonly CodeBlock[], subject: Subject): void {
  const seen = new Set<number>();
  for (const { body, language, line } of blocks) {
    if (!NO_SOURCE.test(language)) {
      profile.listings.push(line);
      profile.sourceLines += body.length;
    }
    if (profile.codeLines >= FULL.codeLines && profile.examples.length >= FULL.examples) continue;
    const first = body.find((line) => line.content.length > 3);
    if (!first || seen.size === seen.add(keyOf(first.content) + body.length).size) continue;
    if (!isParticularCode(first.content, subject) && !isParticularBlock(body, subject)) continue;
    profile.codeLines += body.length;
    profile.substanceCharacters += Math.max(first.content.length, CHARACTERS_OF_CODE_LINE * body.length);
    profile.examples.push(first.number);
  }
}

function isParticularBlock(lines: readonly Line[], subject: Subject): boolean {
  let opening = "";
  for (let at = 0; at < lines.length && opening.length < LONGEST_READ; at++) {
    opening += `${lines[at]!.content}\n`;
  }
  return isParticularCode(opening, subject);
}
