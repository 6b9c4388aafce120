// One ordinal logistic model for each dimension: the weighted features give a strength, and two cuts
// on that scale give the probability of each level.
import { remembered } from "../core/collections.ts";
import { BODY_FEATURES } from "./body_features.ts";
import { DESCRIPTION_FEATURES } from "./description_features.ts";
import { type Dimension, DIMENSIONS, type Level } from "./dimensions.ts";
import type { TextFacts } from "./facts.ts";
import type { Feature } from "./feature.ts";
import { touchesSubject } from "./subject.ts";

const FEATURES: Record<string, Feature> = { ...DESCRIPTION_FEATURES, ...BODY_FEATURES };

/** Scales the confidence where the word lists may have missed what the text says. */
const CONFIDENCE_IN_DOUBT = 0.5;
/** A body with less than this is a stub in any language. */
const LEAST_BODY_CHARACTERS = 40;

export interface Model {
  cuts: number[];
  weights: Record<string, number>;
}

export interface Reading {
  /** In the order of the weights. */
  values: number[];
  readable: boolean;
  /** There is nothing to rate. */
  blank: boolean;
  /** It is not in English, or has text but no line that is particular to its subject. */
  doubtful: boolean;
}

export interface WeightedFeature extends Required<Omit<Feature, "typical">> {
  typical: number | undefined;
  weight: number;
}

/** All get one shape, which makes them several times faster to read. */
export const termsOf = remembered((weights: Model["weights"]): WeightedFeature[] =>
  Object.entries(weights).map(([name, weight]) => {
    const { measure, typical, lines = () => [], applies = () => true, advice } = FEATURES[name]!;
    return { measure, typical, lines, applies, advice, weight };
  })
);

/** Only the signs of `weights` matter. */
export function readFeatures(facts: TextFacts, dimension: Dimension, weights: Model["weights"]): Reading {
  const reading = DIMENSIONS[dimension].part === "description" ? ofDescription(facts) : ofBody(facts);
  const terms = termsOf(weights);
  for (let at = 0; at < terms.length; at++) {
    const { measure, typical, weight } = terms[at]!;
    const measured = measure(facts);
    const isMissed = !reading.readable && typical !== undefined && weight * (typical - measured) > 0;
    reading.values.push(isMissed ? typical : measured);
  }
  return reading;
}

function ofDescription({ description }: TextFacts): Reading {
  const { readable, text, placeholder } = description.profile;
  return { values: [], readable, blank: text === "" || placeholder, doubtful: !readable };
}

function ofBody({ skill, description, body: { readable, substanceCharacters } }: TextFacts): Reading {
  const isGeneric = substanceCharacters === 0;
  return {
    values: [],
    readable,
    blank: isGeneric && !touchesSubject(skill.bodyText, description.subject),
    doubtful: !readable || (isGeneric && skill.bodyText.length >= LEAST_BODY_CHARACTERS),
  };
}

export function levelProbabilities(strength: number, cuts: readonly number[]): [number, number, number] {
  const atLeastTwo = 1 / (1 + Math.exp(cuts[0]! - strength));
  const three = 1 / (1 + Math.exp(cuts[1]! - strength));
  return [1 - atLeastTwo, atLeastTwo - three, three];
}

export function predict(
  { values, blank, doubtful }: Reading,
  { cuts, weights }: Model,
): { level: Level; confidence: number } {
  const terms = termsOf(weights);
  let strength = 0;
  for (let at = 0; at < terms.length; at++) strength += terms[at]!.weight * values[at]!;
  const probabilities = blank ? [1, 0, 0] : levelProbabilities(strength, cuts);
  const probability = Math.max(...probabilities);
  return {
    level: probabilities.indexOf(probability) + 1 as Level,
    confidence: Math.round(100 * probability * (doubtful ? CONFIDENCE_IN_DOUBT : 1)) / 100,
  };
}
