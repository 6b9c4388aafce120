export type Level = 1 | 2 | 3;
export type Part = "description" | "content";

/** Weights are hundredths of their part, so that the score can be computed in whole numbers. */
export const DIMENSIONS = {
  specificity: { part: "description", weight: 20 },
  trigger_term_quality: { part: "description", weight: 30 },
  completeness: { part: "description", weight: 35 },
  distinctiveness_conflict_risk: { part: "description", weight: 15 },
  conciseness: { part: "content", weight: 30 },
  actionability: { part: "content", weight: 30 },
  workflow_clarity: { part: "content", weight: 25 },
  progressive_disclosure: { part: "content", weight: 15 },
} as const satisfies Record<string, { part: Part; weight: number }>;

export type Dimension = keyof typeof DIMENSIONS;

export const DIMENSION_NAMES = Object.keys(DIMENSIONS) as Dimension[];
