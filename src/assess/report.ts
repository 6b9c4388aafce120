// Puts the verdicts of a run together. Pure.
import { tabulate } from "../core/collections.ts";
import { type FailOn, type Finding, reaches, type Severity } from "../report/finding.ts";
import type { Waiver } from "../settings/schema.ts";
import { redact } from "../text/secrets.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { CheckedSkill } from "./discover.ts";
import type { Assessment, CheckpointResult } from "./report_schema.ts";
import { STATUSES, type Verdict } from "./verdict.ts";

export interface SkillRun {
  skill: CheckedSkill;
  applied: boolean;
  reason: string;
  verdicts: { checkpoint: Checkpoint; verdict: Verdict }[];
}

export interface ReportFacts {
  project: string;
  now: Date;
  failOn: FailOn;
  waivers: readonly Waiver[];
  overrides: readonly string[];
}

export function buildAssessment(runs: readonly SkillRun[], facts: ReportFacts): Assessment {
  const today = facts.now.toISOString().slice(0, 10);
  const isCurrent = ({ until }: Waiver): boolean => until === undefined || until >= today;
  const checkpoints = runs.flatMap(({ skill, verdicts }) =>
    verdicts.map(({ checkpoint, verdict }) => {
      const waiver = facts.waivers.find((entry) =>
        entry.checkpoint === `${skill.id}/${checkpoint.id}` && isCurrent(entry)
      );
      return resultOf(
        skill,
        checkpoint,
        verdict,
        verdict.status === "pass" || verdict.status === "skip" ? undefined : waiver,
      );
    })
  );
  const body = {
    summary: {
      total: checkpoints.length,
      ...tabulate(STATUSES, (status) => checkpoints.filter((c) => c.status === status).length),
    },
    skills: runs.map(({ skill, applied, reason }) => ({ id: skill.id, applied, reason: redact(reason) })),
    checkpoints,
    problems: runs.flatMap(({ skill }) => problemOf(skill) ?? []),
    overrides: [
      ...facts.overrides,
      ...facts.waivers.map((waiver) => describeWaiver(waiver, isCurrent(waiver))),
    ].map(redact),
  };
  const { failed, unchecked } = openSeverities(body);
  const counts = (severity: Severity): boolean => reaches(severity, facts.failOn);
  return {
    schemaVersion: 1,
    project: facts.project,
    timestamp: facts.now.toISOString().replace(/\.\d+Z$/, "Z"),
    overall_status: failed.some(counts) ? "FAIL" : unchecked.some(counts) ? "INCOMPLETE" : "PASS",
    ...body,
  };
}

/** A broken file, or a run that checked nothing, could have hidden an error. */
export function openSeverities(
  { checkpoints, problems }: Pick<Assessment, "checkpoints" | "problems">,
): { failed: Severity[]; unchecked: Severity[] } {
  const having = (...statuses: string[]): Severity[] =>
    checkpoints.filter(({ status, waiver }) => statuses.includes(status) && !waiver).map(({ severity }) =>
      severity
    );
  const blind = problems.length > 0 || checkpoints.length === 0;
  return {
    failed: having("fail"),
    unchecked: [...having("blocked", "pending"), ...blind ? ["error" as const] : []],
  };
}

function resultOf(
  skill: CheckedSkill,
  checkpoint: Checkpoint,
  verdict: Verdict,
  waiver: Waiver | undefined,
): CheckpointResult {
  const { id, type, severity, desc, check, fixSkill, carried } = checkpoint;
  const { status, evidence, ...details } = verdict;
  return {
    id,
    skill: skill.id,
    type,
    status,
    severity,
    desc: redact(desc),
    evidence: redact(evidence),
    fix_skill: fixSkill ?? skill.id,
    ...details,
    domain: check.kind === "review" ? check.domain : undefined,
    waiver: waiver && { reason: redact(waiver.reason), until: waiver.until },
    ...JSON.parse(JSON.stringify(carried), (_, value) => typeof value === "string" ? redact(value) : value),
  };
}

function problemOf({ path, file: { broken }, shadowedBy }: CheckedSkill): Finding | undefined {
  if (!broken || shadowedBy) return undefined;
  const { rule, severity, line, message, hint } = broken;
  return { rule, category: "checkpoints", severity, path, line, message: redact(message), hint };
}

function describeWaiver({ checkpoint, reason, until }: Waiver, current: boolean): string {
  return current
    ? `${checkpoint} is waived${until ? ` until ${until}` : ""}: ${reason}`
    : `the waiver of ${checkpoint} ended on ${until}`;
}
