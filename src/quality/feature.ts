import type { TextFacts } from "./facts.ts";

/** One measurable trait of a skill's text. */
export interface Feature {
  /** From 0 to 1. */
  measure(facts: TextFacts): number;
  /** For a feature that reads English words: what to assume of other languages. */
  typical?: number;
  /** The lines of `SKILL.md` that show the trait. */
  lines?(facts: TextFacts): readonly number[];
  /** Whether its advice makes sense for this skill. By default it does. */
  applies?(facts: TextFacts): boolean;
  /** What would move this skill the better way. Text of the skill goes in through `quoted`, which redacts it. */
  advice(facts: TextFacts): string;
}

/** Where `value` lies between `none` and `full`, from 0 to 1. */
export function ramp(value: number, none: number, full: number): number {
  return Math.min(1, Math.max(0, (value - none) / (full - none)));
}

/** Like `ramp` from 0, where each further one matters less. */
export function taper(count: number, full: number): number {
  return Math.min(1, Math.log1p(count) / Math.log1p(full));
}
