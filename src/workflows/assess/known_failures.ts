// Tells old failures from new ones. Each match of a failure is one finding of the engine's baseline, so a new
// match shows even in a checkpoint that failed before.
import { readBaseline } from "../../catalog/baseline_file.ts";
import type { Coverage } from "../../catalog/coverage.ts";
import { childOf, pathInside } from "../../core/paths.ts";
import { Baseline, type BaselineEntry, baselineEntry } from "../../engine/baseline.ts";
import type { Finding } from "../../engine/finding.ts";
import { findRepository } from "../../git/repository.ts";
import { failureDigest } from "../../sandbox/digest.ts";
import { snippet } from "../../text/secrets.ts";
import { baselineCoverage } from "./baseline_coverage.ts";
import type { AssessContext } from "./context.ts";
import { keyOf } from "./discover.ts";
import { runOnMergeBase } from "./earlier_run.ts";
import { type KeyedVerdict, keyedVerdicts, openFailures } from "./feedback/failures.ts";
import { withoutRoots } from "./output_paths.ts";
import type { SkillRun } from "./report.ts";
import { blocked, type CheckpointVerdict, isOpenFailure, matchText, type WholeViolation } from "./verdict.ts";

type FailureFinding = Finding & Pick<BaselineEntry, "digest">;

/** What `--write-baseline` needs to bring its file up to date. */
export interface BaselineUpdate {
  findings: FailureFinding[];
  coverage: Coverage;
}

/** The entries that `--baseline` accepts. Undefined without that flag. */
export async function acceptedEntries(context: AssessContext): Promise<readonly BaselineEntry[] | undefined> {
  const { flags: { baseline: name }, change } = context;
  return name === undefined ? undefined : (await change?.baseline(name) ?? readBaseline(name)).entries;
}

export async function baselineUpdate(
  context: AssessContext,
  runs: readonly SkillRun[],
): Promise<BaselineUpdate> {
  const { root } = context.project;
  return {
    findings: allFindings(runs, root),
    coverage: await baselineCoverage(context, runs, folderOf(root)),
  };
}

/**
 * Marks what failed before. With a baseline, that is what the baseline holds; under `--changed`, also what fails on
 * the merge base. `--write-baseline` accepts all.
 */
export async function withKnownFailures(
  context: AssessContext,
  runs: SkillRun[],
  accepted: readonly BaselineEntry[] | undefined,
): Promise<SkillRun[]> {
  const { change, flags, project } = context;
  if (flags.writeBaseline !== undefined) accepted = allFindings(runs, project.root).map(baselineEntry);
  if ((!accepted && !change) || openFailures(runs).length === 0) return runs;
  const earlier = change ? await runOnMergeBase(context, change, runs) : [];
  const moves = await change?.moves();
  const followingMoves = (entries: readonly BaselineEntry[]): Baseline =>
    new Baseline(entries.map((entry) => ({ ...entry, path: moves?.get(entry.path) ?? entry.path })));
  const failedOnBase = allFindings(earlier, project.root).map(baselineEntry);
  // The two are matched apart, or a failure that both hold would excuse a second one like it.
  const baselines = [followingMoves(accepted ?? []), followingMoves(failedOnBase)];
  const onBase = new Map(keyedVerdicts(earlier).map(({ key, verdict }) => [key, verdict]));
  return runs.map(({ verdicts, ...run }) => ({
    ...run,
    verdicts: verdicts.map(({ checkpoint, verdict }) => {
      if (!isOpenFailure(verdict)) return { checkpoint, verdict };
      const key = keyOf(run.skill, checkpoint);
      const findings = findingsOf({ key, skill: run.skill, checkpoint, verdict }, project.root);
      const matched = baselines.map((baseline) => baseline.match(findings));
      const known = findings.map((finding) => matched.some((entries) => entries.has(finding)));
      return { checkpoint, verdict: withHint(marked(verdict, known), onBase.get(key)) };
    }),
  }));
}

function marked(verdict: CheckpointVerdict, known: readonly boolean[]): CheckpointVerdict {
  const matches = verdict.matches?.map((match, at) => ({ ...match, known: known[at]! }));
  if (!known.includes(false)) {
    // A new match could be among those that were not seen.
    return verdict.unlisted ? blocked(verdict.unlisted) : { ...verdict, matches, known: true };
  }
  const first = matches?.find((match) => !match.known);
  const isFirst = first === matches?.[0] || first?.path === undefined;
  const place = isFirst ? {} : { evidence: matchText(first), path: first.path, line: first.line };
  return { ...verdict, ...place, matches, known: false };
}

function withHint(verdict: CheckpointVerdict, onBase: CheckpointVerdict | undefined): CheckpointVerdict {
  if (!isOpenFailure(verdict) || onBase?.status !== "blocked") return verdict;
  const hint = `It counts as new, because on a copy of the base ${onBase.evidence}. A baseline can accept it`;
  return { ...verdict, hint };
}

function allFindings(runs: readonly SkillRun[], project: string): FailureFinding[] {
  return openFailures(runs).flatMap((failure) => findingsOf(failure, project));
}

/** One for each match, or one for a failure that has none. Neither holds a line number, which edits would shift. */
function findingsOf({ key, checkpoint, verdict }: KeyedVerdict, project: string): FailureFinding[] {
  const folder = folderOf(project);
  const portable = withoutRoots(project);
  const message = snippet(checkpoint.desc || checkpoint.type, 100);
  const matches: WholeViolation[] = verdict.matches ?? [{}];
  return matches.map(({ path, text, digest, output }) => {
    const subject = path === undefined && text !== undefined ? withoutLineNumbers(text) : text;
    return {
      rule: key,
      category: "checkpoints",
      severity: checkpoint.severity,
      path: path === undefined ? folder || "." : childOf(folder, path),
      line: null,
      ...subject === undefined
        ? { subject: "fails", message }
        : { message: `"${subject.replaceAll('"', "'")}"` },
      digest: output ? failureDigest(withoutLineNumbers(portable(output.line)), output.inPrivateKey) : digest,
      hint: "",
    };
  });
}

function withoutLineNumbers(output: string): string {
  return output.replace(/(?<=^|:)\d+(?=:)|(?<=\bline )\d+/g, "#");
}

/** The project's folder, from the root of its repository. */
export function folderOf(project: string): string {
  return pathInside(findRepository(project) ?? project, project)!;
}
