import type { FailOn } from "../report/finding.ts";
import type { Checkpoint, MechanicalCheck } from "./checkpoint.ts";
import type { CheckedSkill } from "./discover.ts";
import { buildAssessment, type SkillRun } from "./report.ts";
import type { Assessment } from "./report_schema.ts";
import { CheckRunner } from "./run_check.ts";
import type { Verdict } from "./verdict.ts";
import type { Workbench } from "./workbench.ts";

export async function runSkills(
  bench: Workbench,
  onProgress: (done: number) => void = () => {},
): Promise<SkillRun[]> {
  const runs: SkillRun[] = [];
  for (const skill of bench.skills) onProgress(runs.push(await runSkill(bench, skill)));
  return runs;
}

export function assessmentOf(bench: Workbench, runs: readonly SkillRun[], failOn: FailOn): Assessment {
  const { project, settings, overrides } = bench;
  return buildAssessment(runs, {
    project: project.root,
    now: new Date(),
    failOn,
    waivers: settings.waivers ?? [],
    overrides,
  });
}

async function runSkill(bench: Workbench, skill: CheckedSkill): Promise<SkillRun> {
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
  const decide = async ({ check }: Checkpoint): Promise<Verdict> =>
    obstacle ??
      (check.kind === "review"
        ? { status: "pending", evidence: "nobody has judged it" }
        : await runner.run(check));
  const verdicts: SkillRun["verdicts"] = [];
  for (const checkpoint of checkpoints) verdicts.push({ checkpoint, verdict: await decide(checkpoint) });
  const held = preconditions.length === 0
    ? "it has no preconditions"
    : bench.flags.force
    ? "--force"
    : "its preconditions hold";
  return { skill, applied: true, reason: obstacle?.evidence ?? held, verdicts };
}
