import { type Line, sectionOf } from "../text/markdown.ts";
import { quoted } from "../text/secrets.ts";
import { listSome, plural } from "../text/strings.ts";
import { perSkill, type Skill } from "../kinds/skill/skill.ts";
import { profileDescription } from "../kinds/skill/description_profile.ts";
import type { DescriptionWording } from "./description_wording.ts";
import { type Feature, ramp, taper } from "./feature.ts";
import { isParticular, type Subject } from "./subject.ts";

const GENERIC_HEADING =
  /^(?:overview|introduction|purpose|summary|instructions?|steps?|usage|examples?|notes?|limitations?|resources?|references?|when|use|do not|how|quick|best|related|prerequisites|requirements|workflow|table of|core|key|context|output|capabilities|execution|mechanism|process|failure|common)\b/i;
const ROLE = /\b(?:expert|specialist|specializ(?:es|ing)|veteran|I am an?)\b/i;
const FILES_OF_TYPE = /[ `*](\.(?!md\b|env\b)[a-z]{2,5})`? files\b/;
const DECORATION = /^[^a-zA-Z\xc0-\u1fff\u3040-\ud7ff]+|[*_`:\]]/g;

export const DESCRIPTION_FEATURES = {
  says_action: {
    measure: ({ description }) => description.saysAction ? 1 : 0,
    typical: 0.7,
    applies: ({ description }) => description.verbs.length === 0,
    advice: ({ skill }) => `Say what the skill does, as a verb with its object${topicsOf(skill)}.`,
  },
  beyond_name: {
    measure: ({ description }) => ramp(description.newTerms, 2, 8),
    typical: 0.9,
    advice: ({ skill }) =>
      `The description says little that the name does not. Say what the skill works on and produces${
        topicsOf(skill)
      }.`,
  },
  listed_things: {
    measure: ({ description }) => ramp(description.listed, 0, 5),
    applies: ({ description }) => description.listed < 2 && description.verbs.length < 3,
    advice: ({ skill }) => `List the separate jobs that the skill handles${topicsOf(skill)}.`,
  },
  terms: {
    measure: ({ description }) => ramp(description.terms.length, 3, 24),
    typical: 0.45,
    advice({ description }): string {
      const { written: terms } = description;
      const offered = terms.length === 0
        ? "nothing"
        : terms.length > 4
        ? `${terms.length} words`
        : `only ${quoteSome(terms)}`;
      return `A request can match ${offered}. Add the words that a user would type, with their common ` +
        "synonyms and file types.";
    },
  },
  what_and_when: {
    measure: ({ description }) =>
      ramp(description.whatTerms.length, 1, 3) * ramp(description.whenTerms.length, 1, 3),
    typical: 0.35,
    applies: ({ description }) => !saysWhen(description) || description.whatTerms.length < 2,
    advice({ skill, description }): string {
      if (saysWhen(description)) {
        return "The description says when to use the skill. Put what it does before that.";
      }
      const { text, clauses } = description.profile;
      const occasions = clauses.filter(({ says }) => says === "when").map((clause) => clause.text.trim());
      // A "Use when" with no meaningful word is not among the clauses.
      const when = occasions.join(" ") || (/\buse\b[^.]{0,30}\bwhen[^.]*/i.exec(text)?.[0] ?? "");
      if (when !== "") {
        return `${
          quoted(when, 60)
        } could be said of many skills. Say which requests or files call for this one, in words that the body uses too.`;
      }
      const source = whenSectionLine(skill, description.subject);
      const reuse = source
        ? ` Line ${source} has the material, but the body is read only after the choice.`
        : "";
      return `Add a sentence to the description that starts "Use when" and names the requests it serves.${reuse}`;
    },
  },
  when_detail: {
    measure: ({ description }) => ramp(description.whenTerms.length, 2, 12),
    typical: 0.3,
    applies: ({ description }) => saysWhen(description) && description.whenTerms.length < 8,
    advice: ({ description }) =>
      `When to use the skill is told in ${plural(description.whenTerms.length, "meaningful word")}. ` +
      "Add further requests, in a user's own words.",
  },
  names: {
    measure: ({ description }) => ramp(description.names.length, 0, 3),
    applies: ({ description }) => description.names.length === 0,
    advice: () => "Name the tools, formats or systems that set this skill apart.",
  },
  topics: {
    measure: ({ description }) => taper(description.subject.description.length, 14),
    applies: ({ description }) => description.subject.description.length < 8,
    advice: ({ skill }) =>
      `Few of the description's words set it apart. Add more from its own field${topicsOf(skill)}.`,
  },
  when_topics: {
    measure: ({ description }) => taper(description.whenTopics.length, 6),
    typical: 0.3,
    applies: ({ description }) => saysWhen(description) && description.whenTopics.length < 3,
    advice: () => "Where the description says when, name more of the things that a request would mention.",
  },
  verbs: {
    measure: ({ description }) => ramp(description.verbs.length, 0, 6),
    typical: 0.4,
    applies: ({ description }) => description.verbs.length < 3,
    advice({ skill, description }): string {
      const { verbs } = description;
      const named = verbs.length === 0 ? "no action" : `only ${quoteKnown(verbs)}`;
      return `The description names ${named}. List three or four things that the skill does, each as a verb ` +
        `with its object${topicsOf(skill)}.`;
    },
  },
  any_verbs: {
    measure: ({ description }) => ramp(description.anyVerbs.length, 0, 7),
    typical: 0.45,
    applies: ({ description }) => description.anyVerbs.length < 3,
    advice: ({ skill }) => `Say what is done with each thing that the description names${topicsOf(skill)}.`,
  },
  phrasings: {
    measure: ({ description }) => ramp(description.listed + description.listedWhen, 0, 10),
    applies: ({ description }) => description.listed + description.listedWhen < 3,
    advice: ({ skill }) => `List more of the ways in which a user would ask for this work${topicsOf(skill)}.`,
  },
  unusual_words: {
    measure: ({ description }) => ramp(description.unusualTopics, 0, 10),
    applies: ({ description }) => description.unusualTopics < 5,
    advice: ({ skill }) => `Use more of the words that only this field has${topicsOf(skill)}.`,
  },
  echoes: {
    measure: ({ description: { mentions, terms } }) =>
      ramp((mentions - terms.length) / (terms.length + 3), 0.15, 1),
    applies: ({ description: { mentions, terms } }) => mentions >= 1.5 * terms.length,
    advice: () =>
      "The description says the same words again and again. Put other words for the work in their place.",
  },
  vague_words: {
    measure: ({ description }) =>
      ramp(description.vague.length / Math.max(8, description.terms.length), 0, 0.25),
    advice: ({ description }) => `Replace ${quoteKnown(description.vague)} with what the skill does.`,
  },
  role: {
    measure: ({ description }) => ROLE.test(description.profile.text) ? 1 : 0,
    advice: () => "The description gives the agent a title. Say what the skill does in its place.",
  },
  file_types: {
    measure: ({ description }) => description.namesFileType ? 1 : 0,
    // Many skills work on no type of file, so this is asked only of one whose body speaks of such files.
    applies: ({ skill, description }) => !description.namesFileType && FILES_OF_TYPE.test(skill.bodyText),
    advice: ({ skill }) =>
      `Name the types of file that the skill works on, such as ${
        quoted(FILES_OF_TYPE.exec(skill.bodyText)![1]!)
      }.`,
  },
  catch_all: {
    measure: ({ description }) => description.catchAll === undefined ? 0 : 1,
    advice: ({ description }) =>
      `${quoted(description.catchAll ?? "")} claims other skills' work. Say where this one stops.`,
  },
  stuffing: {
    measure: ({ description }) => description.profile.stuffing === undefined ? 0 : 1,
    advice: ({ description }) =>
      `The description ${description.profile.stuffing}. Keep the few terms that users would type.`,
  },
} satisfies Record<string, Feature>;

function saysWhen({ whenTerms }: DescriptionWording): boolean {
  return whenTerms.length > 0;
}

/** For words of our own lists, which need no redacting. */
function quoteKnown(words: readonly string[]): string {
  return listSome(words.map((word) => `"${word}"`), 4);
}

function quoteSome(words: readonly string[]): string {
  return listSome(words.map((word) => quoted(word, 30)), 4);
}

/** Headings of the body that the description leaves out, as material for it. */
const topicsOf = perSkill((skill): string => {
  const described = profileDescription(skill).text.toLowerCase();
  const topics = new Set<string>();
  for (const { level, text } of skill.body.headings.slice(0, 40)) {
    if (topics.size === 3) break;
    if (level === 1 || text.length > 50) continue;
    const title = text.replace(DECORATION, "").replace(/^(?:step|phase) \d+\W*/i, "").trim();
    if (title.length > 3 && !GENERIC_HEADING.test(title) && !described.includes(title.toLowerCase())) {
      topics.add(title);
    }
  }
  return topics.size === 0 ? "" : `; the body covers ${listSome([...topics].map((topic) => quoted(topic)))}`;
});

/** A line of the body's own "when" section that names a situation, and not just the skill again. */
function whenSectionLine({ body }: Skill, subject: Subject): number | undefined {
  const heading = body.headings.find(({ text }) => /^\W{0,4}(?:when to|use\b.{0,20}\bwhen)\b/i.test(text));
  const namesSituation = ({ kind, content, marker }: Line): boolean =>
    kind === "text" && (marker !== undefined || /\bwhen\b/i.test(content)) &&
    isParticular(content, subject);
  return heading && sectionOf(body, heading).slice(0, 20).find(namesSituation)?.number;
}
