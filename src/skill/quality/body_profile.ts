import { sum } from "../../core/collections.ts";
import { type CodeBlock, isProse, type Line } from "../../text/markdown.ts";
import { entryLinks } from "../links.ts";
import { ownMentions } from "../mentions.ts";
import { perSkill } from "../skill.ts";
import { isEnglish, opensInstruction } from "./lexicon.ts";

/** The body's lines, sorted by what they do for a reader. A line that repeats counts once, then as a repeat. */
export interface BodyProfile {
  readable: boolean;
  /** Distinct lines of prose. */
  prose: Line[];
  proseCharacters: number;
  codeCharacters: number;
  /** The first line of each distinct code block. */
  examples: Line[];
  /** Prose with a literal to copy: a command, a name, a path. */
  literals: Line[];
  tableRows: Line[];
  instructions: Line[];
  steps: Line[];
  /** List items that only name a topic. */
  fragments: Line[];
  repeats: Line[];
  filler: Line[];
  unfinished: Line[];
  /** Headings over background: overviews, benefits, lists of capabilities. */
  background: Line[];
  headings: Line[];
  /** The first line of each distinct block of shell commands. */
  commands: Line[];
  /** What tells the agent something to do or use, with its length and that of the code. */
  substance: Line[];
  substanceCharacters: number;
  /** Prose that says what to do in one case. */
  conditions: Line[];
  checks: Line[];
  recoveries: Line[];
  risks: Line[];
  /** Places that point to another file of the skill. */
  pointers: Pointer[];
}

export interface Pointer {
  target: string;
  line: number;
  exists: boolean;
}

const FILLER =
  /\b(?:you are an? |as an? (?:expert|senior)|(?:it is|it's) (?:important|essential|crucial|worth)|is an? (?:popular|powerful|widely|modern|comprehensive)|this skill (?:provides|helps|enables|is designed|covers|allows)|best practices|keep in mind|remember that|in order to|cutting-edge|world-class|state-of-the-art|comprehensive|seamless|high[- ]quality|carefully|thoroughly|as (?:needed|appropriate)|do your best)/g;
const UNFINISHED = /\b(?:lorem ipsum|coming soon|to be (?:written|added|determined)|tbd\b|todo:|goes here)/g;
const CHECK =
  /\b(?:verif(?:y|ies|ication)|validat(?:e|es|ion)|confirm|make sure|check (?:that|whether|if|the|for)|checklist|checkpoint|dry[- ]run|(?:should|must) (?:show|print|return|pass|match)|expected (?:output|result)|run (?:the )?tests?|until)\b/g;
const RECOVERY =
  /\bif\b[^.\n]{0,80}?\b(?:fails?|failed|errors?|missing|not found|cannot|does not|doesn't|invalid|differs?)\b|\b(?:troubleshoot|roll ?back|retry|re-?run|fall ?back|revert|otherwise|on failure)/g;
const RISK =
  /\b(?:delet(?:e|es|ing)|drop table|destroy|overwrit(?:e|es|ing)|force[- ]push|migrat(?:e|ion)|deploy|irreversible)\b/g;
const CONDITION = /\b(?:if|unless|only (?:when|after)|before (?:proceeding|continuing))\b/g;
const BACKGROUND =
  /\b(?:overview|purpose|introduction|best practices|capabilities|why|what is|benefits|key (?:features|concepts)|core (?:principles|concepts|responsibilities)|philosophy|summary|conclusion|tips|traits|knowledge base)\b/i;
const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell|console|powershell)$/;
/** Many words with none to join them are a heap of keywords. */
const HEAP = /^(?:[\w-]+:? ?,? ){7,}[\w-]+\.?$/;
const JOINT = /\b(?:the|an?|and|or|to|of|in|on|for|with|is|are|it|that)\b/i;
const STEP_TITLE = /^(?:#+ |\*\*)\W{0,4}(?:(?:step|phase|stage) \d|\d+[.):] )/i;
const FIRST_WORD = /^(?:\[[ x]\] )?[^\p{L}`]{0,6}([\p{L}']+)/u;
const SHORTEST_REPEAT = 30;
const LONGEST_FRAGMENT = 90;

export const profileBody = perSkill((skill): BodyProfile => {
  const { prose, repeats } = distinctProse(skill.body.lines);
  const text = prose.map((line) => line.content).join("\n").toLowerCase();
  const matching = lineFinder(prose, text);
  const blocks = new Map(
    skill.body.codeBlocks.map((block) => [block.body.map((line) => line.content).join("\n"), block]),
  );
  const filler = matching(FILLER);
  const empty = new Set(filler);
  const counts = (line: Line): boolean =>
    !empty.has(line) && (JOINT.test(line.content) || !HEAP.test(line.content.slice(0, 300).trimEnd()));
  const telling = (pattern: RegExp): Line[] => matching(pattern).filter(counts);
  const isInstruction = (line: Line): boolean =>
    line.kind === "text" && !line.continues && !/^Use (?:this skill|when)/.test(line.content) &&
    opensInstruction(FIRST_WORD.exec(line.content)?.[1]?.toLowerCase() ?? "") && counts(line);
  const instructions = new Set(prose.filter(isInstruction));
  const isStep = (line: Line): boolean =>
    ((line.marker?.length ?? 0) > 1 || STEP_TITLE.test(line.content)) && !empty.has(line);
  const steps = new Set(prose.filter(isStep));
  const substance = prose.filter((line) =>
    instructions.has(line) || steps.has(line) || line.kind === "table" || line.content.includes("`")
  );
  const headings = prose.filter((line) => line.kind === "heading");
  const codeCharacters = sum([...blocks.keys()].map((code) => code.length));
  const firstLines = (some: CodeBlock[]): Line[] =>
    some.flatMap((block) => block.body.find((line) => line.content.length > 3) ?? []);
  return {
    readable: isEnglish(text),
    prose,
    repeats,
    proseCharacters: text.length,
    codeCharacters,
    examples: firstLines([...blocks.values()]),
    commands: firstLines([...blocks.values()].filter(({ language }) => SHELL_LANGUAGE.test(language))),
    substance,
    substanceCharacters: codeCharacters + sum(substance.map((line) => line.content.length)),
    headings,
    background: headings.filter((line) => BACKGROUND.test(line.content)),
    literals: prose.filter((line) => line.content.includes("`")),
    tableRows: prose.filter((line) => line.kind === "table"),
    instructions: [...instructions],
    steps: [...steps],
    fragments: prose.filter((line) =>
      line.marker?.length === 1 && line.content.length <= LONGEST_FRAGMENT && !instructions.has(line) &&
      !/[`\d]|\]\(|[.:?]$/.test(line.content)
    ),
    filler,
    unfinished: matching(UNFINISHED),
    conditions: telling(CONDITION),
    checks: telling(CHECK),
    recoveries: telling(RECOVERY),
    risks: matching(RISK),
    pointers: [
      ...entryLinks(skill).filter((link) => link.insideSkill || !link.exists),
      ...ownMentions(skill).map(({ path, line, exists }) => ({ target: path, line, exists })),
    ],
  };
});

function distinctProse(lines: readonly Line[]): { prose: Line[]; repeats: Line[] } {
  const seen = new Set<string>();
  const prose: Line[] = [];
  const repeats: Line[] = [];
  for (const line of lines) {
    if (!isProse(line)) continue;
    if (!seen.has(line.content)) prose.push(line);
    else if (line.content.length >= SHORTEST_REPEAT && line.kind !== "table") repeats.push(line);
    seen.add(line.content);
  }
  return { prose, repeats };
}

/** One search through all the prose is several times faster than one for each line. */
function lineFinder(lines: readonly Line[], text: string): (pattern: RegExp) => Line[] {
  const ends: number[] = [];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) ends.push(end);
  ends.push(text.length);
  return (pattern: RegExp): Line[] => {
    const found: Line[] = [];
    let index = 0;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      while (ends[index]! < match.index) index++;
      found.push(lines[index]!);
      pattern.lastIndex = ends[index]!;
    }
    return found;
  };
}
