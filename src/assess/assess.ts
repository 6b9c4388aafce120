import { namesSkillFolder } from "../sandbox/sandbox.ts";
import type { Waiver } from "../settings/schema.ts";
import { redact } from "../text/secrets.ts";
import type { Checkpoint, MechanicalCheck } from "./checkpoint.ts";
import type { CheckedSkill } from "./discover.ts";
import type { SkillRun } from "./report.ts";
import { Board } from "./reviews/board.ts";
import { keyOf, questionOf } from "./reviews/packet.ts";
import { CheckRunner } from "./run_check.ts";
import { blocked, type Verdict } from "./verdict.ts";
import type { Workbench } from "./workbench.ts";

export interface RunOptions {
  /** Decide which skills apply, but run none of their mechanical checks. */
  reviewsOnly?: boolean;
  onProgress?(done: number): void;
}

/** Every checkpoint's status, with stored answers and waivers applied. */
export async function assessProject(bench: Workbench, options: RunOptions = {}): Promise<SkillRun[]> {
  return await settle(new Board(bench), await runSkills(bench, options));
}

export async function settle(board: Board, runs: readonly SkillRun[]): Promise<SkillRun[]> {
  return (await board.withAnswers(runs)).map((run) => withWaivers(run, board.bench.waivers));
}

/** Reviews come out as pending. */
export async function runSkills(bench: Workbench, options: RunOptions): Promise<SkillRun[]> {
  const runs: SkillRun[] = [];
  const needingOwn = bench.skills.filter(({ file }) =>
    file.checkpoints.some(({ check }) => check.kind === "command" && namesSkillFolder(check.script))
  );
  for (const skill of bench.skills) {
    if (skill === needingOwn[0]) needingOwn.shift();
    if (needingOwn[0]?.folder && !options.reviewsOnly) bench.sandbox.anticipate(needingOwn[0].folder);
    runs.push(await runSkill(bench, skill, options));
    options.onProgress?.(runs.length);
  }
  return runs;
}

async function runSkill(
  bench: Workbench,
  skill: CheckedSkill,
  { reviewsOnly }: RunOptions,
): Promise<SkillRun> {
  const { broken, preconditions, checkpoints } = skill.file;
  const unapplied = (reason: string): SkillRun => ({ skill, applied: false, reason, verdicts: [] });
  if (skill.shadowedBy) return unapplied(`${skill.path} has the same id as ${skill.shadowedBy}, which ran`);
  if (broken) return unapplied(`${skill.path}:${broken.line}: ${broken.message}`);
  const runner = new CheckRunner(bench.sandbox, skill, bench.excludes);

  let obstacle: Verdict | undefined;
  for (const { check } of bench.flags.force ? [] : preconditions) {
    const verdict = await runner.run(check as MechanicalCheck);
    if (verdict.status === "blocked") {
      obstacle ??= { ...verdict, evidence: `a precondition is blocked: ${verdict.evidence}` };
    } else if (verdict.status !== "pass") {
      return unapplied(`a precondition does not hold: ${verdict.evidence}`);
    }
  }
  const decide = async (checkpoint: Checkpoint): Promise<Verdict> => {
    if (checkpoint.check.kind !== "review") return await runner.run(checkpoint.check);
    const question = questionOf(skill, checkpoint, checkpoint.check);
    return "id" in question ? { status: "pending", evidence: "nobody has judged it" } : blocked(question);
  };
  const verdicts: SkillRun["verdicts"] = [];
  for (const checkpoint of checkpoints.filter(({ check }) => !reviewsOnly || check.kind === "review")) {
    verdicts.push({ checkpoint, verdict: obstacle ?? await decide(checkpoint) });
  }
  const held = preconditions.length === 0
    ? "it has no preconditions"
    : bench.flags.force
    ? "--force"
    : "its preconditions hold";
  return { skill, applied: true, reason: obstacle?.evidence ?? held, verdicts };
}

function withWaivers(run: SkillRun, waivers: readonly Waiver[]): SkillRun {
  const verdicts = run.verdicts.map(({ checkpoint, verdict }) => {
    const open = verdict.status !== "pass" && verdict.status !== "skip";
    const waiver = open
      ? waivers.find((entry) => entry.checkpoint === keyOf(run.skill, checkpoint))
      : undefined;
    return {
      checkpoint,
      verdict: { ...verdict, waiver: waiver && { reason: redact(waiver.reason), until: waiver.until } },
    };
  });
  return { ...run, verdicts };
}
