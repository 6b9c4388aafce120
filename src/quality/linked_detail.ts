// What the files that a skill points to give an agent to read, to run or to copy.
import { unique } from "../core/collections.ts";
import { type Pointer, pointersOf } from "../kinds/skill/references/pointers.ts";
import { otherPages } from "../kinds/skill/references/reader.ts";
import { perSkill, type Skill } from "../kinds/skill/skill.ts";
import {
  isParticular,
  isParticularCode,
  isUnusual,
  LONGEST_READ,
  type Subject,
  topicsIn,
} from "./subject.ts";

export interface LinkedDetail {
  /** How many pointers lead to files of the skill that exist. */
  present: number;
  missing: Pointer[];
  /** To files that exist, and are about the skill's subject. */
  pointers: Pointer[];
  pages: number;
  /** Scripts, and the code blocks of pages. */
  examples: number;
}

const SCRIPT = /\.(?:py|sh|[cm]?[jt]s|rb|ps1)$/;
const FOLDERS_AND_EXTENSION = /^.*\/|\.\w+$/g;
export const MOST_LINKED_EXAMPLES = 8;
/** Bounds the work on pages that hold nothing but generic blocks. */
const MOST_BLOCKS_READ = 40;

export function linkedDetail(skill: Skill, subject: Subject): LinkedDetail {
  const all = pointersOf(skill);
  const present = all.filter(({ insideSkill, exists }) => insideSkill && exists);
  const pointers = present.filter((pointer) => leadsToSubject(pointer, skill, subject));
  const targets = unique(pointers.map(({ target }) => target));
  const scripts = targets.filter((target) => SCRIPT.test(target)).length;
  return {
    present: present.length,
    missing: all.filter(({ exists }) => !exists),
    pointers,
    pages: targets.filter((target) => /\.md\b/.test(target)).length,
    examples: present.length === 0 ? 0 : scripts + examplesOnPages(skill, subject),
  };
}

/** A line that points is often short and plain, so the file's name or the page itself may show the subject instead. */
function leadsToSubject({ target, line }: Pointer, skill: Skill, subject: Subject): boolean {
  const isOwn = (topic: number): boolean => isUnusual(topic) || subject.description.includes(topic);
  if (topicsIn(target.replace(FOLDERS_AND_EXTENSION, "")).some(isOwn)) return true;
  if (isParticular(`\`${target}\` ${skill.lines[line - 1]!.slice(0, LONGEST_READ)}`, subject)) return true;
  return isParticular(pageTexts(skill).get(target.replace(/^\.\//, "")) ?? "", subject);
}

const pageTexts = perSkill((skill) => new Map(otherPages(skill).map(({ path, text }) => [path, text])));

function examplesOnPages(skill: Skill, subject: Subject): number {
  let [count, read] = [0, 0];
  for (const { text } of otherPages(skill)) {
    for (const block of fencedBlocks(text)) {
      if (count >= MOST_LINKED_EXAMPLES || read++ >= MOST_BLOCKS_READ) return count;
      if (isParticularCode(block, subject)) count++;
    }
  }
  return count;
}

/** The text between each pair of fences. Parsing the pages would cost more than all other features together. */
function* fencedBlocks(text: string): Generator<string> {
  for (let open = text.indexOf("```"); open >= 0;) {
    const start = text.indexOf("\n", open);
    const close = start < 0 ? -1 : text.indexOf("```", start);
    if (close < 0) return;
    yield text.slice(start, close);
    open = text.indexOf("```", close + 3);
  }
}
