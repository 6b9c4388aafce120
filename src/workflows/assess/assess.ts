import type { MechanicalCheck, ReviewCheck } from "../../kinds/checkpoints/checkpoint.ts";
import { type CheckedSkill, ownerOf } from "./discover.ts";
import { runJobs } from "./check_jobs.ts";
import { shadowing, type SkillRun } from "./report.ts";
import { AssessJudgments } from "./reviews/judgments.ts";
import { questionOf } from "./reviews/packet.ts";
import { CheckRunner, type RunnableCheck, type RunnableCheckpoint } from "./run_check.ts";
import { blocked, type CheckpointVerdict, UNJUDGED, UNMET_PRECONDITION } from "./verdict.ts";
import type { AssessContext } from "./context.ts";
import { withWaivers } from "./waivers.ts";

export interface RunOptions {
  /** Decide which skills apply, but run none of their mechanical checks. */
  reviewsOnly?: boolean;
  onProgress?(done: number): void;
}

/** Every checkpoint's status, with stored answers and waivers applied. */
export async function assessProject(context: AssessContext, options: RunOptions = {}): Promise<SkillRun[]> {
  return await withAnswersAndWaivers(new AssessJudgments(context), await runSkills(context, options));
}

export async function withAnswersAndWaivers(
  judgments: AssessJudgments,
  runs: readonly SkillRun[],
): Promise<SkillRun[]> {
  return (await judgments.withAnswers(runs)).map((run) => withWaivers(run, judgments.context.waivers));
}

/** Runs the mechanical checks. Each review gets the status pending, or blocked if it cannot be asked. */
export async function runSkills(
  context: AssessContext,
  { reviewsOnly, onProgress }: RunOptions,
): Promise<SkillRun[]> {
  const skills: Applicability[] = [];
  for (const skill of context.skills) skills.push(await checkPreconditions(context, skill));
  const wanted = ({ skill, applied }: Applicability): RunnableCheckpoint[] =>
    skill.file.checkpoints.filter(({ check }) => applied && (!reviewsOnly || check.kind === "review"));
  const jobs = skills.filter(({ obstacle }) => !obstacle).flatMap((entry) =>
    wanted(entry).flatMap(({ check }) => check.kind === "review" ? [] : [{ skill: entry.skill, check }])
  );
  const results = await runJobs(context, jobs, onProgress);
  const verdicts = new Map<RunnableCheck, CheckpointVerdict>(
    jobs.map(({ check }, at) => [check, results[at]!]),
  );
  return skills.map((entry) => ({
    ...entry,
    verdicts: wanted(entry).map((checkpoint) => {
      const { check } = checkpoint;
      return {
        checkpoint,
        verdict: entry.obstacle ??
          (check.kind === "review" ? unjudged(entry.skill, checkpoint, check) : verdicts.get(check)!),
      };
    }),
  }));
}

/** Whether a skill applies to the project. `obstacle` is set if a precondition could not be checked. */
type Applicability = Omit<SkillRun, "verdicts"> & { obstacle?: CheckpointVerdict };

async function checkPreconditions(context: AssessContext, skill: CheckedSkill): Promise<Applicability> {
  const { broken, preconditions } = skill.file;
  const unapplied = (reason: string): Applicability => ({ skill, applied: false, reason });
  if (skill.shadowedBy) return unapplied(shadowing(skill));
  if (broken) return unapplied(`${skill.path}:${broken.line}: ${broken.message}`);
  const runner = new CheckRunner(context.sandbox, ownerOf(skill), context.excludes);
  let obstacle: CheckpointVerdict | undefined;
  for (const { check } of context.flags.force ? [] : preconditions) {
    const verdict = await runner.run(check as MechanicalCheck);
    if (verdict.status === "blocked") {
      obstacle ??= { ...verdict, evidence: `a precondition is blocked: ${verdict.evidence}` };
    } else if (verdict.status !== "pass") {
      return unapplied(`${UNMET_PRECONDITION}: ${verdict.evidence}`);
    }
  }
  if (preconditions.length === 0) return { skill, applied: true, reason: "it has no preconditions" };
  const held = context.flags.force ? "--force" : "its preconditions hold";
  return { skill, applied: true, reason: obstacle?.evidence ?? held, obstacle };
}

function unjudged(
  skill: CheckedSkill,
  checkpoint: RunnableCheckpoint,
  check: ReviewCheck,
): CheckpointVerdict {
  const question = questionOf(skill, checkpoint, check);
  return "id" in question ? { status: "pending", evidence: UNJUDGED } : blocked(question);
}
