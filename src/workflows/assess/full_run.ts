// `skillrev assess` from start to end: checks, the judge, fixes and feedback.
import { UserError } from "../../core/errors.ts";
import type { JudgingHooks } from "../../judgment/judge.ts";
import type { AnswerOutcome } from "../../judgment/outcome.ts";
import type { FailOn } from "../../engine/finding.ts";
import { openUserFolder } from "../../store/result_folder.ts";
import { assessProject, withAnswersAndWaivers } from "./assess.ts";
import { autofix } from "./feedback/autofix.ts";
import { recordEvent, runEvent } from "./feedback/history.ts";
import { proposeImprovements } from "./feedback/improvements.ts";
import { fileIssues } from "./feedback/issues.ts";
import { sortFailures } from "./feedback/sorting.ts";
import { withFit } from "./fit.ts";
import { acceptedEntries, type BaselineUpdate, baselineUpdate, withKnownFailures } from "./known_failures.ts";
import { buildAssessment, type SkillRun } from "./report.ts";
import type { Assessment } from "./report_schema.ts";
import { AssessJudgments } from "./reviews/judgments.ts";
import { judgeReviews } from "./reviews/import.ts";
import type { AssessContext } from "./context.ts";

export interface FeedbackFlags {
  failOn: FailOn;
  history: boolean;
  autofix?: boolean;
  fixer?: string;
  fixerTimeout: number;
  review?: boolean;
  autoimprove?: boolean;
  createIssues?: boolean;
}

export async function fullRun(
  context: AssessContext,
  flags: FeedbackFlags,
  { judge, progress, notice }: JudgingHooks,
): Promise<{ assessment: Assessment; update?: BaselineUpdate }> {
  const accepted = await acceptedEntries(context);
  const report = (runs: readonly SkillRun[]): Assessment =>
    buildAssessment(runs, {
      project: context.project.root,
      now: new Date(),
      failOn: flags.failOn,
      overrides: context.overrides,
      notices: context.change?.notices ?? [],
    });
  const answers: AnswerOutcome[] = [];
  const judged = async (runs: SkillRun[]): Promise<SkillRun[]> => {
    if (!judge) return runs;
    const judgments = new AssessJudgments(context);
    const packets = await judgments.packets(runs);
    answers.push(
      ...await progress("Judging", packets.length, (done) => judgeReviews(judgments, packets, judge, done)),
    );
    return await withAnswersAndWaivers(judgments, runs);
  };

  let update: BaselineUpdate | undefined;
  const completed = async (unjudged: SkillRun[]): Promise<SkillRun[]> => {
    const runs = await judged(unjudged);
    if (context.flags.writeBaseline !== undefined) update = await baselineUpdate(context, runs);
    return await withFit(context, await withKnownFailures(context, runs, accepted));
  };

  let runs = await completed(
    await progress(
      "Assessing",
      context.skills.flatMap(({ file }) => file.checkpoints).length,
      (onProgress) => assessProject(context, { onProgress }),
    ),
  );
  if (flags.history) remember(context, report(runs), notice);
  const feedback: Pick<Assessment, "autofix" | "review" | "improvements" | "issues"> = {};
  if (flags.autofix || flags.autoimprove || flags.fixer !== undefined) {
    const fixed = await autofix(
      context,
      runs,
      flags.fixer === undefined ? undefined : { command: flags.fixer, timeoutSeconds: flags.fixerTimeout },
      completed,
    );
    feedback.autofix = fixed.report;
    runs = fixed.runs;
  }
  if (flags.review || flags.autoimprove || flags.createIssues) {
    const judgments = new AssessJudgments(context);
    const { sorting, outcome } = await sortFailures(judgments, runs, judge);
    feedback.review = sorting;
    if (outcome) answers.push(outcome);
    if (flags.autoimprove || flags.createIssues) {
      feedback.improvements = await proposeImprovements(judgments, runs, sorting, feedback.autofix);
    }
    if (flags.createIssues) feedback.issues = await fileIssues(context, feedback.improvements!);
  }
  return { assessment: { ...report(runs), ...feedback, answers: judge && answers }, update };
}

/** A report matters more than its entry in the history. */
function remember(
  { project, flags }: AssessContext,
  assessment: Assessment,
  notice: JudgingHooks["notice"],
): void {
  try {
    if (assessment.checkpoints.length > 0) {
      recordEvent(openUserFolder(project, flags.resultDir), runEvent(assessment));
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notice(`this run is not in the history: ${error.message}`);
  }
}
