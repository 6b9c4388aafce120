import type { Problem } from "../../../engine/rule.ts";
import { rangeInLine } from "../../../engine/source_file.ts";
import { stringField } from "../../../text/front_matter.ts";
import { quoted } from "../../../text/secrets.ts";
import { profileDescription } from "../description_profile.ts";
import { examples } from "../example.ts";
import { atValue, fieldEntry, quoteEdits } from "../yaml_entries.ts";
import type { SkillRule } from "./rule.ts";

export const TAG = /<\/?[A-Za-z][^<>]{0,60}>/;

export const descriptionCutShort: SkillRule = {
  id: "description_cut_short",
  kind: "skill",
  category: "spec",
  severity: "warning",
  summary: "No YAML comment cuts the description short",
  detail: "In an unquoted value, a # after a space starts a comment, and the agent never sees the rest. " +
    "A spaced comment after a finished sentence is taken as meant.",
  examples: examples({ description: "Plans sowing. Use when the user posts in #garden about seeds." }, {
    description: '"Plans sowing. Use when the user posts in #garden about seeds."',
  }),
  *check(skill): Iterable<Problem> {
    for (const key of ["description", "when_to_use"]) {
      const { value, trailingComment, endLine = 1 } = skill.frontMatter.fields.get(key) ?? {};
      if (trailingComment === undefined || typeof value !== "string") continue;
      if (/[.!?]$/.test(value) && trailingComment.startsWith("# ")) continue;
      const text = skill.lines[endLine - 1]!.trimEnd();
      const entry = fieldEntry(skill, key);
      yield {
        ...rangeInLine(endLine, Math.max(0, text.lastIndexOf(trailingComment.trimEnd())), text.length),
        fix: entry?.written[0] ? { safe: true, edits: quoteEdits(entry) } : undefined,
        message: `The ${key} is cut short by a YAML comment, which drops ${quoted(trailingComment)}`,
        hint: "Put the whole value in quotes",
      };
    }
  },
};

export const descriptionMarkup: SkillRule = {
  id: "description_markup",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "The description holds no tag in angle brackets",
  detail: "Clients paste descriptions into a tagged prompt, so some uploads refuse tags. " +
    "A lone < or > is the finding of upload_refuses.",
  examples: examples({ description: "Plans sowing. Use when the user names a <crop>." }, {
    description: "Plans sowing. Use when the user names a crop.",
  }),
  *check(skill): Iterable<Problem> {
    const tag = TAG.exec(stringField(skill.frontMatter, "description") ?? "")?.[0];
    if (tag === undefined) return;
    yield {
      ...atValue(skill, "description"),
      message: `The description holds the tag ${quoted(tag)}, which some uploads refuse`,
      hint: "Write it without angle brackets",
    };
  },
};

export const placeholderDescription: SkillRule = {
  id: "placeholder_description",
  kind: "skill",
  category: "spec",
  severity: "warning",
  summary: "The description is not a template's text or the name again",
  detail: "No request matches such a description, so the skill is never chosen.",
  examples: examples({ description: "One line on what this skill does." }, {}),
  *check(skill): Iterable<Problem> {
    const { placeholder, line } = profileDescription(skill);
    if (placeholder) {
      yield {
        ...atValue(skill, "description"),
        line,
        message: "The description was never filled in",
        hint: "Say what the skill does and when to use it",
      };
    }
  },
};

export const missingTrigger: SkillRule = {
  id: "missing_trigger",
  kind: "skill",
  category: "spec",
  severity: "info",
  summary: "The description says when to use the skill",
  detail: "The body is loaded only after the skill has been chosen, so a section there comes too late. " +
    "when_to_use counts. The rule is silent on a language that skillrev cannot read.",
  examples: examples({ description: "Plans sowing dates." }, {}),
  *check(skill): Iterable<Problem> {
    const { text, clauses, readable, line } = profileDescription(skill);
    if (text === "" || clauses.some(({ says }) => says === "when") || !readable) return;
    yield {
      ...atValue(skill, "description"),
      line,
      message: "The description does not say when to use the skill",
      hint: 'Add a sentence such as "Use when the user asks to …"',
    };
  },
};

export const keywordStuffing: SkillRule = {
  id: "keyword_stuffing",
  kind: "skill",
  category: "spec",
  severity: "warning",
  summary: "The description is prose, not a heap of keywords",
  detail:
    "A heap makes the skill fire on requests that it cannot serve. A list inside a sentence does not count.",
  examples: examples({ description: "Use when seeds seeds seeds seeds seeds seeds seeds seeds" }, {}),
  *check(skill): Iterable<Problem> {
    const { stuffing, line } = profileDescription(skill);
    if (stuffing === undefined) return;
    yield {
      ...atValue(skill, "description"),
      line,
      message: `The description ${stuffing}`,
      hint: "Keep the few terms that users would type, inside sentences",
    };
  },
};
