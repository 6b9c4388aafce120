import type { ReviewCheck } from "../../../kinds/checkpoints/checkpoint.ts";
import { type CheckedSkill, keyOf } from "../discover.ts";
import type { SkillRun } from "../report.ts";
import type { RunnableCheckpoint } from "../run_check.ts";
import { type CheckpointVerdict, isOpenFailure } from "../verdict.ts";

export interface KeyedVerdict {
  key: string;
  skill: CheckedSkill;
  checkpoint: RunnableCheckpoint;
  verdict: CheckpointVerdict;
}

export function keyedVerdicts(runs: readonly SkillRun[]): KeyedVerdict[] {
  return runs.flatMap(({ skill, verdicts }) =>
    verdicts.map(({ checkpoint, verdict }) => ({ key: keyOf(skill, checkpoint), skill, checkpoint, verdict }))
  );
}

export function mapVerdicts(
  runs: readonly SkillRun[],
  change: (keyed: KeyedVerdict) => CheckpointVerdict,
): SkillRun[] {
  return runs.map((run) => ({
    ...run,
    verdicts: keyedVerdicts([run]).map((keyed) => ({ checkpoint: keyed.checkpoint, verdict: change(keyed) })),
  }));
}

/** The skills with only the checkpoints that are wanted, to run those again. */
export function skillsWith(
  runs: readonly SkillRun[],
  isWanted: (keyed: KeyedVerdict) => boolean,
): CheckedSkill[] {
  return runs.flatMap((run) => {
    const checkpoints = keyedVerdicts([run]).filter(isWanted).map(({ checkpoint }) => checkpoint);
    return checkpoints.length > 0 ? [{ ...run.skill, file: { ...run.skill.file, checkpoints } }] : [];
  });
}

/** A waived or known failure was accepted, so nothing is done about it. */
export function openFailures(runs: readonly SkillRun[]): KeyedVerdict[] {
  return keyedVerdicts(runs).filter(({ verdict }) => isOpenFailure(verdict));
}

/** The targets whose files a check looks at. */
export function targetsOf({ check }: RunnableCheckpoint): string[] {
  return check.kind === "exists" ? check.targets : [(check as Partial<ReviewCheck>).target ?? []].flat();
}
