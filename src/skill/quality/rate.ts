// One ordinal logistic model for each dimension: the weighted features give a strength, and two cuts
// on that scale give the probability of each level.
import { sum, tabulate, unique } from "../../core/collections.ts";
import type { Evidence } from "../../report/schema.ts";
import { redact, redactPrivateKeys } from "../../text/secrets.ts";
import { head, splitLines } from "../../text/strings.ts";
import type { Rating } from "../record.ts";
import { perSkill, type Skill } from "../skill.ts";
import { BODY_FEATURES } from "./body_features.ts";
import { profileBody } from "./body_profile.ts";
import { DESCRIPTION_FEATURES } from "./description_features.ts";
import { profileDescription } from "./description_profile.ts";
import { type Dimension, DIMENSION_NAMES, DIMENSIONS, type Level } from "./dimensions.ts";
import type { Feature } from "./feature.ts";
import models from "./weights.json" with { type: "json" };

const FEATURES: Record<string, Feature> = { ...DESCRIPTION_FEATURES, ...BODY_FEATURES };
const CONFIDENCE_IN_OTHER_LANGUAGES = 0.5;
const LONGEST_QUOTE = 160;

interface Influence {
  feature: Feature;
  /** What the feature adds to the strength, and how much more it would add at its best. */
  gained: number;
  lost: number;
}

export function rateSkill(skill: Skill): Record<Dimension, Rating> {
  return tabulate(DIMENSION_NAMES, (dimension) => rate(skill, dimension));
}

function rate(skill: Skill, dimension: Dimension): Rating {
  const aboutDescription = DIMENSIONS[dimension].part === "description";
  const { readable } = aboutDescription ? profileDescription(skill) : profileBody(skill);
  const { cuts, weights } = models[dimension];
  const influences = Object.entries(weights).map(([name, weight]): Influence => {
    const feature = FEATURES[name]!;
    const measured = feature.measure(skill);
    const assumed = !readable && feature.typical !== undefined && weight * (feature.typical - measured) > 0;
    const gained = weight * (assumed ? feature.typical! : measured);
    return { feature, gained, lost: Math.max(weight, 0) - gained };
  });
  const { text, placeholder } = profileDescription(skill);
  const blank = aboutDescription ? text === "" || placeholder : skill.bodyText.trim() === "";
  const { level, probability } = blank
    ? { level: 1 as const, probability: 1 }
    : likeliestLevel(sum(influences.map(({ gained }) => gained)), cuts);
  const deciding = influences.sort((a, b) => level === 3 ? b.gained - a.gained : b.lost - a.lost);
  return {
    level,
    confidence: Math.round(100 * probability * (readable ? 1 : CONFIDENCE_IN_OTHER_LANGUAGES)) / 100,
    evidence: aboutDescription ? descriptionEvidence(skill) : bodyEvidence(skill, deciding),
    advice: level === 3 ? null : adviceFrom(skill, deciding),
    ...readable ? {} : { note: "not English" },
  };
}

function likeliestLevel(strength: number, cuts: readonly number[]): { level: Level; probability: number } {
  const [atLeastTwo = 0, three = 0] = cuts.map((cut) => 1 / (1 + Math.exp(cut - strength)));
  const probabilities = [1 - atLeastTwo, atLeastTwo - three, three];
  const probability = Math.max(...probabilities);
  return { level: probabilities.indexOf(probability) + 1 as Level, probability };
}

function adviceFrom(skill: Skill, [first, second]: readonly Influence[]): string {
  const advice = [first!.feature.advice(skill)];
  // Advice that cites the same material twice reads as noise.
  const further = second!.lost >= Math.max(1, first!.lost * 0.6) ? second!.feature.advice(skill) : undefined;
  if (further !== undefined && further.slice(-30) !== advice[0]!.slice(-30)) advice.push(further);
  return redact(advice.join(" "));
}

const descriptionEvidence = perSkill((skill): Evidence[] => {
  const fields = ["description", "when_to_use"].flatMap((key) => skill.frontMatter.fields.get(key) ?? []);
  return fields.length === 0
    ? [quoteLines(skill, 1, 1)]
    : fields.map((field) => quoteLines(skill, field.line, field.endLine));
});

function bodyEvidence(skill: Skill, deciding: readonly Influence[]): Evidence[] {
  const lines: number[] = [];
  for (const { feature } of deciding) {
    if (lines.length < 2 && feature.measure(skill) > 0) {
      lines.push(...feature.lines?.(skill).slice(0, 2) ?? []);
    }
  }
  if (lines.length === 0) lines.push(skill.body.lines.find((line) => line.kind !== "blank")?.number ?? 1);
  return unique(lines).slice(0, 3).sort((a, b) => a - b).map((line) => quoteLines(skill, line, line));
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
