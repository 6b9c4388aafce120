// What the levels need to know of a description, besides what the rules do.
import { type DescriptionProfile, profileDescription } from "../kinds/skill/description_profile.ts";
import type { Skill } from "../kinds/skill/skill.ts";
import { stringField } from "../text/front_matter.ts";
import { countedClauses, type ReadClause, spaced } from "./description_clauses.ts";
import { stemsIn } from "./stems.ts";
import { isEveryday, isTopic, isUnusual, type Subject } from "./subject.ts";

/** Of the clauses that are particular to the skill. Each list holds a word once. */
export interface DescriptionWording {
  profile: DescriptionProfile;
  subject: Subject;
  /** Words that carry meaning, in the singular and as they are written; and how often they stand there in all. */
  terms: string[];
  written: string[];
  mentions: number;
  /** The terms that the skill's name does not hold already. */
  newTerms: number;
  whatTerms: string[];
  whenTerms: string[];
  /** The topics of when to use it, other than the name's. */
  whenTopics: number[];
  unusualTopics: number;
  /** Proper names, acronyms and file types. */
  names: string[];
  namesFileType: boolean;
  /** Verbs that open a clause; and whether one does so in what it does. */
  verbs: string[];
  saysAction: boolean;
  /** Words that can be verbs of doing, wherever they stand. */
  anyVerbs: string[];
  /** How many things it lists in what it does, and in when to use it. */
  listed: number;
  listedWhen: number;
  vague: string[];
  /** It claims every task, not a niche. */
  catchAll: string | undefined;
}

const FILE_TYPE = /\.[a-z]{2,5}$/;
const CATCH_ALL =
  /\b(?:any|every|all)(?: kinds? of| [a-zà-ÿ]+)? (?:tasks?|requests?|work|conversations?|questions?)\b|\b(?:anything|everything|general[- ]purpose)\b/i;

export function wordingOf(skill: Skill): DescriptionWording {
  const profile = profileDescription(skill);
  const name = (stringField(skill.frontMatter, "name") ?? "").toLowerCase();
  const nameStems = stemsIn(name);
  const nameTopics = nameStems.filter(isTopic);
  const topics: number[] = [];
  const everyday = nameStems.filter(isEveryday);
  const wording: DescriptionWording = {
    profile,
    subject: { name: nameTopics, description: topics, everyday },
    terms: [],
    written: [],
    mentions: 0,
    newTerms: 0,
    whatTerms: [],
    whenTerms: [],
    whenTopics: [],
    unusualTopics: 0,
    names: [],
    namesFileType: false,
    verbs: [],
    saysAction: false,
    anyVerbs: [],
    listed: 0,
    listedWhen: 0,
    vague: [],
    catchAll: CATCH_ALL.exec(profile.text)?.[0],
  };
  const surroundings = { name: spaced(name), nameTopics, body: skill.bodyText };
  for (const clause of countedClauses(profile, surroundings)) {
    addTerms(wording, clause, name);
    addTopics(wording, clause, topics, everyday);
    addVerbs(wording, clause);
  }
  return wording;
}

function addTerms(wording: DescriptionWording, { words, says }: ReadClause, name: string): void {
  let opensSentence = true;
  let hasNewTerm = false;
  for (const word of words) {
    const { term } = word;
    if (word.isVague) add(wording.vague, word.text);
    if (word.endsItem && hasNewTerm) {
      wording[says === "what" ? "listed" : "listedWhen"]++;
      hasNewTerm = false;
    }
    if (term !== undefined) {
      const isNew = !name.includes(term.startsWith("agent-") ? term.slice("agent-".length) : term);
      wording.mentions++;
      if (add(wording.terms, term)) {
        wording.written.push(word.text);
        hasNewTerm = true;
        if (isNew) wording.newTerms++;
      }
      if (says === "what") add(wording.whatTerms, term);
      else if (isNew) add(wording.whenTerms, term);
      wording.namesFileType ||= FILE_TYPE.test(term);
      if (word.isTechnical || (word.isCapital && !opensSentence)) add(wording.names, term);
    }
    opensSentence = word.endsSentence;
  }
}

function addTopics(
  wording: DescriptionWording,
  { words, says }: ReadClause,
  topics: number[],
  everyday: number[],
): void {
  for (const word of words) {
    for (const stem of word.everyday) add(everyday, stem);
    for (const topic of word.topics) {
      if (add(topics, topic) && isUnusual(topic)) wording.unusualTopics++;
      if (says === "when" && !wording.subject.name.includes(topic)) add(wording.whenTopics, topic);
    }
  }
}

function addVerbs(wording: DescriptionWording, { words, says }: ReadClause): void {
  let opensClause = true;
  for (const word of words) {
    const { verb } = word;
    if (verb !== undefined) {
      add(wording.anyVerbs, verb);
      if (opensClause) add(wording.verbs, verb);
      if (opensClause && says === "what") wording.saysAction = true;
    }
    opensClause = word.joins || (opensClause && word.isAdverb);
  }
}

/** Whether the item is new. For lists this short, a set is slower. */
function add<T>(list: T[], item: T): boolean {
  return !list.includes(item) && list.push(item) > 0;
}
