import { tabulate } from "../core/collections.ts";
import { SEVERITIES } from "../report/finding.ts";
import type { Catalog } from "../skill/catalog.ts";
import { describeOverrides } from "../skill/options.ts";
import { PRIORITIES, REASON_CODES, THRESHOLDS } from "../skill/priority.ts";
import type { SkillRecord, Versions } from "../skill/record.ts";
import type { Selection } from "../skill/select.ts";
import type { Summary } from "./summary_schema.ts";

export const QUEUE_LENGTH = 25;

/** The part of a record that reports need. Keeping only this holds memory down on a large catalog. */
export type Digest = Pick<
  SkillRecord,
  "skillId" | "skillPath" | "local_quality_score" | "findings" | "triage" | "semantic"
>;

export function digestOf(json: string): Digest {
  const { skillId, skillPath, local_quality_score, findings, triage, semantic } = JSON.parse(
    json,
  ) as SkillRecord;
  return { skillId, skillPath, local_quality_score, findings, triage, semantic };
}

export interface RunFacts extends Pick<Summary, "cacheHits" | "stopState"> {
  catalog: Catalog;
  selection: Selection;
  versions: Versions;
}

/** `queue` is in order of urgency. */
export function summarize(queue: readonly Digest[], facts: RunFacts): Summary {
  const { catalog: { snapshot, options }, selection } = facts;
  const count = (test: (digest: Digest) => boolean): number => queue.filter(test).length;
  const scoring = (least: number, below: number): number =>
    count(({ local_quality_score: score }) => score !== null && score >= least && score < below);
  const findings = queue.flatMap((digest) => digest.findings);
  return {
    schemaVersion: 1,
    source: { origin: snapshot.origin, commit: snapshot.commit ?? null },
    discovered: selection.sites.length,
    completed: scoring(0, Infinity),
    failed: count((digest) => digest.local_quality_score === null),
    skipped: selection.skipped.length,
    cacheHits: facts.cacheHits,
    stopState: facts.stopState,
    scoreBands: {
      "0-49": scoring(0, THRESHOLDS.low),
      "50-74": scoring(THRESHOLDS.low, THRESHOLDS.good),
      "75-100": scoring(THRESHOLDS.good, Infinity),
    },
    priorities: tabulate(PRIORITIES, (priority) => count(({ triage }) => triage.priority === priority)),
    reasons: tabulate(REASON_CODES, (code) => count(({ triage }) => triage.reasonCodes.includes(code))),
    findings: tabulate(
      SEVERITIES,
      (severity) => findings.filter((finding) => finding.severity === severity).length,
    ),
    semantic: {
      verified: count(({ semantic }) => semantic?.status === "verified"),
      disagreeing: count(({ semantic }) =>
        semantic?.status === "verified" && semantic.disagreements.length > 0
      ),
      lapsed: count(({ semantic }) => semantic !== undefined && semantic.status !== "verified"),
    },
    topPriorities: queue.slice(0, QUEUE_LENGTH).map(({ skillId, local_quality_score, triage, semantic }) => ({
      skillId,
      priority: triage.priority,
      local_quality_score,
      semantic_score: semantic?.status === "verified" ? semantic.score : null,
      reasonCodes: triage.reasonCodes,
    })),
    skippedPaths: selection.skipped,
    ignoredSkills: selection.ignored,
    policy: options.policy.name,
    overrides: describeOverrides(options),
    versions: facts.versions,
  };
}
