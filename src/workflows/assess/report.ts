// Builds the assessment from the verdicts of a run.
import { tabulate } from "../../core/collections.ts";
import { timestampOf } from "../../core/time.ts";
import { type FailOn, type Finding, reaches, type Severity } from "../../engine/finding.ts";
import { brokenFileFinding } from "../../kinds/checkpoints/rules/structure.ts";
import { redact, redactValues } from "../../text/secrets.ts";
import type { RunnableCheckpoint } from "./run_check.ts";
import type { CheckedSkill } from "./discover.ts";
import type { Assessment, CheckpointResult } from "./report_schema.ts";
import { type CheckpointVerdict, STATUSES, type Violation } from "./verdict.ts";

export interface SkillRun {
  skill: CheckedSkill;
  applied: boolean;
  reason: string;
  /** Why the skill plainly does not fit the project. */
  misfit?: string;
  verdicts: { checkpoint: RunnableCheckpoint; verdict: CheckpointVerdict }[];
}

export interface ReportFacts {
  project: string;
  now: Date;
  failOn: FailOn;
  overrides: readonly string[];
  notices: readonly string[];
}

const MOST_LISTED_MATCHES = 100;

export function buildAssessment(runs: readonly SkillRun[], facts: ReportFacts): Assessment {
  const checkpoints = runs.flatMap(({ skill, verdicts }) =>
    verdicts.map(({ checkpoint, verdict }) => resultOf(skill, checkpoint, verdict))
  );
  const countIfAny = (mark: "no_files" | "known"): Record<string, number> => {
    const count = checkpoints.filter((result) => result[mark]).length;
    return count === 0 ? {} : { [mark]: count };
  };
  const body = {
    summary: {
      total: checkpoints.length,
      ...tabulate(STATUSES, (status) => checkpoints.filter((c) => c.status === status).length),
      ...countIfAny("no_files"),
      ...countIfAny("known"),
    },
    skills: runs.map(({ skill, applied, reason, misfit }) => ({
      id: skill.id,
      applied,
      reason: redact(reason),
      misfit,
    })),
    checkpoints,
    problems: runs.flatMap(({ skill }) => problemsOf(skill)),
    notices: [...facts.notices, ...runs.flatMap(noticesOf)].map(redact),
    overrides: facts.overrides.map(redact),
    dependency_compatibility: runs.flatMap(({ verdicts }) => verdicts).find(({ verdict }) =>
      verdict.compatibility
    )?.verdict.compatibility,
  };
  const { failed, unchecked } = openSeverities(body);
  const counts = (severity: Severity): boolean => reaches(severity, facts.failOn);
  return {
    schemaVersion: 1,
    project: facts.project,
    timestamp: timestampOf(facts.now),
    overall_status: failed.some(counts) ? "FAIL" : unchecked.some(counts) ? "INCOMPLETE" : "PASS",
    ...body,
  };
}

/**
 * The severities of what failed and of what was not checked. A broken checkpoints file, or a run with no
 * checkpoint, counts as an unchecked error.
 */
export function openSeverities(
  { checkpoints, problems }: Pick<Assessment, "checkpoints" | "problems">,
): { failed: Severity[]; unchecked: Severity[] } {
  const having = (...statuses: string[]): Severity[] =>
    checkpoints.filter(({ status, waiver, known }) => statuses.includes(status) && !waiver && !known).map((
      { severity },
    ) => severity);
  const mayHideErrors = problems.length > 0 || checkpoints.length === 0;
  return {
    failed: having("fail"),
    unchecked: [...having("blocked", "pending"), ...mayHideErrors ? ["error" as const] : []],
  };
}

function resultOf(
  skill: CheckedSkill,
  checkpoint: RunnableCheckpoint,
  verdict: CheckpointVerdict,
): CheckpointResult {
  const { id, type, severity, desc, check, fixSkill, carried } = checkpoint;
  const { status, evidence, compatibility: _, unlisted: __, noFiles, matches, ...details } = verdict;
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
    no_files: status === "pass" && noFiles || undefined,
    matches: listedMatches(verdict),
    match_count: matches?.length,
    new_matches: verdict.known === undefined ? undefined : matches?.filter(({ known }) => !known).length,
    domain: check.kind === "review" ? check.domain : undefined,
    ...redactValues(carried),
  };
}

/** The first matches of a failure, new ones before known ones. */
export function listedMatches({ matches }: CheckpointVerdict): Violation[] | undefined {
  const sorted = matches?.toSorted((a, b) => Number(a.known ?? false) - Number(b.known ?? false));
  const listed = sorted?.slice(0, MOST_LISTED_MATCHES);
  return listed && redactValues(listed.map(({ path, line, text, known }) => ({ path, line, text, known })));
}

export function shadowing({ path, shadowedBy }: CheckedSkill): string {
  return `${path} has the same id as ${shadowedBy}, which ran`;
}

/** A field that blocks its check is named in that check's evidence instead. */
function noticesOf({ skill, applied }: SkillRun): string[] {
  if (skill.shadowedBy) return [shadowing(skill)];
  const ignored = skill.file.remarks.filter(({ rule, severity }) =>
    rule === "unknown_field" && severity !== "error"
  );
  return applied ? ignored.map(({ line, message }) => `${skill.path}:${line}: ${message}`) : [];
}

function problemsOf({ path, file: { broken }, shadowedBy, newMistakes = [] }: CheckedSkill): Finding[] {
  if (shadowedBy) return [];
  return broken ? [brokenFileFinding(path, broken)] : newMistakes;
}
