import { quoted } from "../text/secrets.ts";
import { groupDigits, listSome, plural } from "../text/strings.ts";
import type { Pointer } from "../kinds/skill/references/pointers.ts";
import { bodyTokens } from "../kinds/skill/rules/body.ts";
import { perSkill } from "../kinds/skill/skill.ts";
import { type BodyProfile, concreteness, endsInOpening, FULL, type Merit } from "./body_profile.ts";
import type { TextFacts } from "./facts.ts";
import { type Feature, ramp, taper } from "./feature.ts";
import { MOST_LINKED_EXAMPLES } from "./linked_detail.ts";

/** Added to the lines and the characters that a share is taken of, so that a few of them cannot fill it. */
const SPARE_LINES = 10;
const SPARE_CHARACTERS = 500;

/** The share of a merit among the particular lines, where each further one matters less. Generic lines cannot move it. */
function meritShare(count: number, { substance }: BodyProfile, full: number): number {
  return Math.sqrt(ramp(count / (substance.length + SPARE_LINES), 0, full));
}

/** The share of a fault beside the particular lines. Generic prose does not thin it out. */
function faultShare({ length }: readonly number[], { substance }: BodyProfile): number {
  return length / (length + substance.length + SPARE_LINES);
}

/** Asks for lines with the merit if there are none, and for particular ones if all are generic. */
function wanted(
  merit: Merit,
  what: string,
  request: (body: BodyProfile) => string,
): Pick<Feature, "lines" | "applies" | "advice"> {
  return {
    lines: ({ body }) => body[merit],
    applies: ({ body }) => body[merit].length === 0,
    advice: ({ body }) => body.first[merit] ? notCounted(body.first[merit], what) : request(body),
  };
}

function notCounted(line: number, what: string): string {
  return `Line ${line} seems to hold ${what}, but has too few words of this skill's subject for the score to count it. ` +
    "Write one that names the skill's own files, commands or values.";
}

export const BODY_FEATURES = {
  size: {
    measure: ({ skill }) => ramp(Math.log2(bodyTokens(skill) + 1), Math.log2(700), Math.log2(8000)),
    lines: longestSectionLine,
    advice: (facts) =>
      `The body costs about ${groupDigits(bodyTokens(facts.skill))} tokens at every use. ` +
      `Cut what a capable agent already knows${startWith(facts.skill)}.`,
  },
  self_talk: {
    measure: ({ body }) => taper(body.selfTalk.length, 5),
    lines: ({ body }) => body.selfTalk,
    advice: ({ body }) =>
      `Say what to do, and not what "this skill" is or does, as on ${cited(body.selfTalk)}.`,
  },
  filler: {
    measure: ({ body }) => taper(body.filler.length, 8),
    lines: ({ body }) => body.filler,
    advice: ({ body }) => `Delete role-play, praise and general advice, as on ${cited(body.filler)}.`,
  },
  vague_lines: {
    measure: ({ body }) => taper(body.vague.length, 25),
    lines: ({ body }) => body.vague,
    advice: ({ body }) =>
      `Put the value or the rule in place of words like "proper" and "strategy", as on ${cited(body.vague)}.`,
  },
  persona: {
    measure: ({ body }) => Math.min(1, body.personas.length),
    lines: ({ body }) => body.personas,
    advice: ({ body }) =>
      `Delete the role-play on ${cited(body.personas)}: a title gives the agent no new skill.`,
  },
  topic_lists: {
    measure: ({ body }) => ramp(faultShare(body.fragments, body), 0, 0.8),
    lines: ({ body }) => body.fragments,
    advice: ({ body }) =>
      `Drop the lists of topics, as on ${cited(body.fragments)}: the agent knows the field.`,
  },
  background: {
    measure: ({ body }) => ramp(body.background.length, 0, 5),
    lines: ({ body }) => body.background,
    advice: ({ body }) => `Cut the background under the headings on ${cited(body.background)}.`,
  },
  repeats: {
    measure: ({ body }) => ramp(faultShare(body.repeats, body), 0.03, 0.4),
    lines: ({ body }) => body.repeats,
    advice: ({ body }) => `Say each thing once: earlier text comes again on ${cited(body.repeats)}.`,
  },
  thin: {
    measure: ({ body }) => 1 - ramp(body.substanceCharacters, 0, 40),
    advice: ({ body }) =>
      `The body has ${plural(body.substance.length, "line")} particular to its subject. ` +
      "Write what to do, with which inputs, and what the result looks like.",
  },
  concrete: {
    measure: ({ body }) => taper(concreteness(body), FULL.concrete),
    lines: ({ body }) => body.literals,
    applies: (facts) => facts.body.first.literals ? facts.body.literals.length === 0 : lacksExamples(facts),
    advice: (facts) =>
      facts.body.first.literals
        ? notCounted(facts.body.first.literals, "a code span")
        : exampleNotCounted(facts) ?? "Give the exact commands, file names and values, in code spans.",
  },
  exactness: {
    measure: ({ body }) => meritShare(body.exactLines, body, 0.7),
    lines: ({ body }) => body.literals,
    applies: (facts) => !facts.body.first.literals && hasNoCode(facts),
    advice: () => "Replace descriptions with the exact commands, file names and values, in code spans.",
  },
  figures: {
    measure: ({ body }) => meritShare(body.figures.length, body, 0.5),
    lines: ({ body }) => body.figures,
    advice: () => "Where the work has limits, sizes or thresholds, give them as numbers.",
    applies: ({ body }) => !body.first.figures && body.examples.length === 0 && endsInOpening(body),
  },
  code: {
    measure: ({ body }) => taper(body.codeLines / 8, FULL.codeLines / 8),
    lines: ({ body }) => body.examples,
    applies: lacksExamples,
    advice: (facts) =>
      exampleNotCounted(facts) ??
        "Add a command, a template or a worked example that can be used as it stands.",
  },
  linked_examples: {
    measure: ({ linked }) => taper(linked.examples, MOST_LINKED_EXAMPLES),
    lines: ({ linked }) => linesOf(linked.pointers),
    applies: (facts) => facts.linked.pointers.length > 0 && hasNoCode(facts),
    advice: () => "The linked pages hold no command or example. Add those that their tasks need.",
  },
  precision: {
    measure: ({ body }) =>
      ramp(100 * body.qualifiers / (body.proseCharacters + SPARE_CHARACTERS), -0.35, 0.9),
    typical: 0.5,
    applies: ({ body }) => body.enumerations.length > 0 || (!body.first.conditions && endsInOpening(body)),
    advice: ({ body }) =>
      body.enumerations.length > 0
        ? `Where the text only lists things, as on ${
          cited(body.enumerations)
        }, say which one to take and when.`
        : `Say what to do in each case that can come up, as "If …, then …".`,
  },
  listings: {
    measure: ({ body: { sourceLines, substance } }) =>
      sourceLines / (sourceLines + 2 * (substance.length + SPARE_LINES)),
    lines: ({ body }) => body.listings,
    applies: ({ skill, body }) => body.sourceLines > Math.max(40, skill.body.lines.length / 3),
    advice: ({ body }) =>
      `Listings of source take ${groupDigits(body.sourceLines)} lines, as from ${cited(body.listings)}. ` +
      "Move them to a linked page, so that the order of work stands out.",
  },
  checks: {
    measure: ({ body }) => taper(body.checks.length, FULL.checks),
    typical: 0.4,
    ...wanted("checks", "a check", () => "Say how to confirm that the work succeeded."),
  },
  recovery: {
    measure: ({ body }) => taper(body.recoveries.length, FULL.recoveries),
    typical: 0.4,
    ...wanted(
      "recoveries",
      "a response to failure",
      ({ checks: [check] }) =>
        `Say what to do when ${check ? `the check on line ${check}` : "a step"} fails.`,
    ),
  },
  directions: {
    measure: ({ body }) => meritShare(body.directions.length, body, 0.5),
    lines: ({ body }) => body.directions,
    typical: 0.55,
    applies: ({ body }) => !body.first.directions && !body.first.steps,
    advice: () =>
      "The body gives facts but no procedure. Say what comes first, what follows, and when to stop.",
  },
  length: {
    measure: ({ skill }) => ramp(skill.body.lines.length, 70, 260),
    lines: longestSectionLine,
    advice: ({ skill }) =>
      `All ${groupDigits(skill.body.lines.length)} lines load at once. ` +
      `Move what only some tasks need to a linked page${startWith(skill)}.`,
  },
  overlong: {
    measure: ({ skill }) => ramp(skill.body.lines.length, 400, 1000),
    lines: longestSectionLine,
    applies: ({ skill }) => skill.body.lines.length >= 500,
    advice: ({ skill }) => `Keep SKILL.md as an overview of under 500 lines${startWith(skill)}.`,
  },
  all_in_one: {
    measure: ({ skill, linked }) => linked.pointers.length > 0 ? 0 : ramp(skill.body.lines.length, 60, 300),
    lines: longestSectionLine,
    applies: (facts) => isLong(facts) && facts.linked.present === 0,
    advice: ({ skill }) => `Link to pages under references/, and say when to read each${startWith(skill)}.`,
  },
  reference_pages: {
    measure: ({ linked }) => ramp(linked.pages, 0, 4),
    lines: ({ linked }) => linesOf(linked.pointers),
    applies: (facts) => isLong(facts) && facts.linked.present === 0,
    advice: ({ skill }) => `Give each topic that only some tasks need a page of its own${startWith(skill)}.`,
  },
  missing_files: {
    measure: ({ linked: { missing, present } }) =>
      ramp(missing.length / (missing.length + present || 1), 0, 0.6),
    lines: ({ linked }) => linesOf(linked.missing),
    advice: ({ linked }) =>
      `Add ${
        listSome(linked.missing.slice(0, 20).map(({ target }) => quoted(target)))
      }, or stop pointing there.`,
  },
} satisfies Record<string, Feature>;

function isLong({ skill }: TextFacts): boolean {
  return skill.body.lines.length > 80;
}

function hasNoCode({ skill, linked }: TextFacts): boolean {
  return skill.body.codeBlocks.length === 0 && linked.examples === 0;
}

function lacksExamples({ body, linked }: TextFacts): boolean {
  return body.examples.length === 0 && linked.examples === 0;
}

function exampleNotCounted({ skill }: TextFacts): string | undefined {
  const line = skill.body.codeBlocks.find(({ body }) => body.length > 0)?.body[0];
  return line && notCounted(line.number, "an example");
}

function linesOf(pointers: readonly Pointer[]): number[] {
  return pointers.map(({ line }) => line);
}

function cited(lines: readonly number[]): string {
  const [first, second, third] = lines;
  if (second === undefined) return `line ${first}`;
  return third === undefined ? `lines ${first} and ${second}` : `lines ${first}, ${second} and ${third}`;
}

/** Its `line` is 0 if the body has no sections. */
const longestSection = perSkill(({ body, lines }) => {
  let longest = { text: "", line: 0, length: 0 };
  let end = lines.length + 1;
  for (let at = body.headings.length - 1; at >= 0; at--) {
    const { level, text, line } = body.headings[at]!;
    if (level > 2) continue;
    if (end - line >= longest.length) longest = { text, line, length: end - line };
    end = line;
  }
  return longest;
});

function longestSectionLine({ skill }: TextFacts): number[] {
  const { line } = longestSection(skill);
  return line > 0 ? [line] : [];
}

const startWith = perSkill((skill): string => {
  const { text, line, length } = longestSection(skill);
  return line > 0 ? `; start with ${quoted(text, 50)} (line ${line}, ${plural(length, "line")})` : "";
});
