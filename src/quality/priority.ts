import { compareText } from "../core/collections.ts";
import type { Finding } from "../engine/finding.ts";

export const PRIORITIES = ["P0", "P1", "P2", "P3"] as const;
export type Priority = typeof PRIORITIES[number];

/** Whether a finding says that a link or a mentioned path leads nowhere. */
export function isBrokenReference({ rule, severity }: Pick<Finding, "rule" | "severity">): boolean {
  return severity !== "info" && (rule === "relative_links" || rule === "referenced_paths_exist");
}

export const THRESHOLDS = { low: 50, good: 75, proximity: 3, confidence: 0.55 } as const;

export interface Facts {
  /** Null if the skill could not be read. */
  score: number | null;
  findings: readonly Finding[];
  levels: readonly { level: number; confidence: number }[];
  risk: string | undefined;
  mergeGate: boolean;
}

interface Reason {
  priority: Priority;
  label: string;
  applies(facts: Facts): boolean;
}

function near(threshold: number): Reason["applies"] {
  return ({ score }) => score !== null && Math.abs(score - threshold) <= THRESHOLDS.proximity;
}

function anyFinding(test: (finding: Finding) => boolean): Reason["applies"] {
  return ({ score, findings }) => score !== null && findings.some(test);
}

/** Most urgent first. */
export const REASONS = {
  merge_blocking_candidate: { priority: "P0", label: "merge gate", applies: (facts) => facts.mergeGate },
  validation_error: {
    priority: "P1",
    label: "validation error",
    applies: anyFinding(({ severity, category }) =>
      severity === "error" && !["policy", "security"].includes(category)
    ),
  },
  unreadable_skill: { priority: "P1", label: "unreadable", applies: ({ score }) => score === null },
  security_finding: {
    priority: "P1",
    label: "security finding",
    applies: anyFinding(({ severity, category }) => severity === "error" && category === "security"),
  },
  high_risk_skill: {
    priority: "P1",
    label: "high risk",
    applies: ({ risk }) => /^(?:critical|offensive)$/i.test(risk?.trim() ?? ""),
  },
  low_quality_score: {
    priority: "P1",
    label: "low score",
    applies: ({ score }) => score !== null && score < THRESHOLDS.low,
  },
  broken_reference_warning: {
    priority: "P2",
    label: "broken reference",
    applies: anyFinding(isBrokenReference),
  },
  deterministic_policy_findings: {
    priority: "P2",
    label: "policy",
    applies: anyFinding(({ category }) => category === "policy"),
  },
  threshold_proximity_50: { priority: "P2", label: "score close to 50", applies: near(THRESHOLDS.low) },
  threshold_proximity_75: { priority: "P2", label: "score close to 75", applies: near(THRESHOLDS.good) },
  low_confidence_extreme: {
    priority: "P2",
    label: "uncertain rating",
    applies: ({ levels }) =>
      levels.some(({ level, confidence }) => level !== 2 && confidence < THRESHOLDS.confidence),
  },
} as const satisfies Record<string, Reason>;

export type ReasonCode = keyof typeof REASONS;
export const REASON_CODES = Object.keys(REASONS) as ReasonCode[];

export interface Triage {
  source: "local-skill-reviewer";
  reviewStatus: "pass" | "manual-review-required";
  priority: Priority;
  reasonCodes: ReasonCode[];
}

export function decideTriage(facts: Facts): Triage {
  const reasonCodes = REASON_CODES.filter((code) => REASONS[code].applies(facts));
  const [mostUrgent] = reasonCodes;
  const byScore = (facts.score ?? 0) < THRESHOLDS.good ? "P2" : "P3";
  return {
    source: "local-skill-reviewer",
    reviewStatus: mostUrgent ? "manual-review-required" : "pass",
    priority: mostUrgent ? REASONS[mostUrgent].priority : byScore,
    reasonCodes,
  };
}

interface Queued {
  skillId: string;
  local_quality_score: number | null;
  triage: { priority: Priority };
}

/** The order in which a maintainer should read skills. */
export function compareUrgency(a: Queued, b: Queued): number {
  return compareText(a.triage.priority, b.triage.priority) ||
    (a.local_quality_score ?? -1) - (b.local_quality_score ?? -1) || compareText(a.skillId, b.skillId);
}

/** With no reason, the score alone sets the priority. */
export function reasonLabels({ priority, reasonCodes }: Pick<Triage, "priority" | "reasonCodes">): string[] {
  if (reasonCodes.length > 0) return reasonCodes.map((code) => REASONS[code].label);
  return [priority === "P3" ? `score of ${THRESHOLDS.good} or more` : `score under ${THRESHOLDS.good}`];
}

export function describePriority(triage: Triage): string {
  return `Priority ${triage.priority}: ${reasonLabels(triage).join(", ")}`;
}
