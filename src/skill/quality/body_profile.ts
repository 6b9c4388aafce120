import { isProse, type Line } from "../../text/markdown.ts";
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
  /\b(?:you are an? |as an? (?:expert|senior)|(?:it is|it's) (?:important|essential|crucial|worth)|is an? (?:popular|powerful|widely|modern|comprehensive)|this skill (?:provides|helps|enables|is designed|covers|allows)|best practices|keep in mind|remember that|in order to|cutting-edge|world-class|state-of-the-art|comprehensive|seamless)/g;
const UNFINISHED = /\b(?:lorem ipsum|coming soon|to be (?:written|added|determined)|tbd\b|todo:|goes here)/g;
const CHECK =
  /\b(?:verif(?:y|ies|ication)|validat(?:e|es|ion)|confirm|make sure|check (?:that|whether|if|the|for)|checklist|checkpoint|dry[- ]run|(?:should|must) (?:show|print|return|pass|match)|expected (?:output|result)|run (?:the )?tests?|until)\b/g;
const RECOVERY =
  /\bif\b[^.\n]{0,80}?\b(?:fails?|failed|errors?|missing|not found|cannot|does not|doesn't|invalid|differs?)\b|\b(?:troubleshoot|roll ?back|retry|re-?run|fall ?back|revert|otherwise|on failure)/g;
const RISK =
  /\b(?:delet(?:e|es|ing)|drop table|destroy|overwrit(?:e|es|ing)|force[- ]push|migrat(?:e|ion)|deploy|irreversible)\b/g;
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
  const isInstruction = (line: Line): boolean =>
    line.kind === "text" && !line.continues &&
    opensInstruction(FIRST_WORD.exec(line.content)?.[1]?.toLowerCase() ?? "");
  const instructions = new Set(prose.filter(isInstruction));
  return {
    readable: isEnglish(text),
    prose,
    repeats,
    proseCharacters: text.length,
    codeCharacters: [...blocks.keys()].reduce((total, code) => total + code.length, 0),
    examples: [...blocks.values()].flatMap((block) =>
      block.body.find((line) => line.content.length > 3) ?? []
    ),
    literals: prose.filter((line) => line.content.includes("`")),
    tableRows: prose.filter((line) => line.kind === "table"),
    instructions: [...instructions],
    steps: prose.filter((line) => (line.marker?.length ?? 0) > 1 || STEP_TITLE.test(line.content)),
    fragments: prose.filter((line) =>
      line.marker?.length === 1 && line.content.length <= LONGEST_FRAGMENT && !instructions.has(line) &&
      !/[`\d]|\]\(|[.:?]$/.test(line.content)
    ),
    filler: matching(FILLER),
    unfinished: matching(UNFINISHED),
    checks: matching(CHECK),
    recoveries: matching(RECOVERY),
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
