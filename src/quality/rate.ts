// A dimension's level, with the evidence and the advice of the features that decided it.
import type { Evidence } from "../report/schema.ts";
import { redact, redactPrivateKeys } from "../text/secrets.ts";
import { head, splitLines } from "../text/strings.ts";
import type { Rating } from "./record.ts";
import { perSkill, type Skill } from "../kinds/skill/skill.ts";
import { type Dimension, DIMENSION_NAMES, DIMENSIONS } from "./dimensions.ts";
import { factsOf, type TextFacts } from "./facts.ts";
import { predict, readFeatures, termsOf, type WeightedFeature } from "./model.ts";
import models from "./weights.json" with { type: "json" };

const LONGEST_QUOTE = 160;
const CITED_LINES = 2;

export function rateSkill(skill: Skill): Record<Dimension, Rating> {
  const facts = factsOf(skill);
  const ratings: Partial<Record<Dimension, Rating>> = {};
  for (const dimension of DIMENSION_NAMES) ratings[dimension] = rate(facts, dimension);
  return ratings as Record<Dimension, Rating>;
}

function rate(facts: TextFacts, dimension: Dimension): Rating {
  const model = models[dimension];
  const reading = readFeatures(facts, dimension, model.weights);
  const { level, confidence } = predict(reading, model);
  const terms = termsOf(model.weights);
  // At the top level, what each feature adds to the strength; below it, how much more it would add at its best.
  const influences = reading.values.map((value, at) => {
    const { weight } = terms[at]!;
    return level === 3 ? weight * value : Math.max(weight, 0) - weight * value;
  });
  const rating: Rating = {
    level,
    confidence,
    evidence: DIMENSIONS[dimension].part === "description"
      ? descriptionEvidence(facts.skill)
      : bodyEvidence(facts, terms, influences),
    advice: level === 3 ? null : adviceFrom(facts, terms, influences),
  };
  if (!reading.readable) rating.note = "not English";
  return rating;
}

/** Where the greatest influence over 0 stands among those that pass `test`, or -1. */
function greatest(influences: readonly number[], test: (at: number) => boolean): number {
  let found = -1;
  let most = 0;
  for (let at = 0; at < influences.length; at++) {
    if (influences[at]! > most && test(at)) {
      found = at;
      most = influences[at]!;
    }
  }
  return found;
}

function adviceFrom(facts: TextFacts, terms: readonly WeightedFeature[], losses: readonly number[]): string {
  const first = greatest(losses, (at) => terms[at]!.applies(facts));
  if (first < 0) {
    return "The text shows no single fault. Hold it against the rubric: skillrev rubric skill-quality";
  }
  const advice = terms[first]!.advice(facts);
  const least = Math.max(1, losses[first]! * 0.6);
  const second = greatest(losses, (at) => at !== first && losses[at]! >= least && terms[at]!.applies(facts));
  const further = second < 0 ? advice : terms[second]!.advice(facts);
  // Advice that cites the same material twice reads as noise.
  return advice.endsWith(further.slice(-30)) ? advice : `${advice} ${further}`;
}

const descriptionEvidence = perSkill((skill): Evidence[] => {
  const evidence: Evidence[] = [];
  for (const key of ["description", "when_to_use"]) {
    const field = skill.frontMatter.fields.get(key);
    if (field) evidence.push(quoteLines(skill, field.line, field.endLine));
  }
  return evidence.length > 0 ? evidence : [quoteLines(skill, 1, 1)];
});

function bodyEvidence(
  facts: TextFacts,
  terms: readonly WeightedFeature[],
  influences: readonly number[],
): Evidence[] {
  const { skill } = facts;
  const deciding = terms[greatest(influences, (at) => terms[at]!.lines(facts).length > 0)];
  const lines = deciding?.lines(facts).slice(0, CITED_LINES) ??
    [skill.body.lines.find((line) => line.kind !== "blank")?.number ?? 1];
  const [first, second = first] = lines as [number, number?];
  if (first === second) return [quoteLine(skill, first)];
  return [quoteLine(skill, Math.min(first, second)), quoteLine(skill, Math.max(first, second))];
}

const quotes = perSkill(() => new Map<number, Evidence>());

/** Several dimensions often cite one line, and redacting it is the costly part. */
function quoteLine(skill: Skill, line: number): Evidence {
  const quote = quotes(skill).get(line) ?? quoteLines(skill, line, line);
  quotes(skill).set(line, quote);
  return quote;
}

const quotableLines = perSkill((skill) => {
  const text = redactPrivateKeys(skill.text);
  return text === skill.text ? skill.lines : splitLines(text);
});

function quoteLines(skill: Skill, startLine: number, endLine: number): Evidence {
  const text = quotableLines(skill).slice(startLine - 1, endLine).join("\n").trim();
  return {
    path: skill.entryName,
    startLine,
    endLine,
    quote: head(redact(head(text, 10_000)), LONGEST_QUOTE).trimEnd(),
  };
}
