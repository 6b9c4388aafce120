// The run of the project's tests that a review rests on. A result counts only for the work that it ran on.
import { UserError } from "../../../core/errors.ts";
import { listSome } from "../../../text/strings.ts";
import type { CheckReport, TestRunReport } from "../report.ts";
import type { CheckSession } from "../session.ts";
import { changedPaths } from "../task/fix_changes.ts";
import type { TestRun } from "../task/ledger.ts";
import { PASS_TEST } from "../task/next_step.ts";
import type { Task } from "../task/task.ts";
import type { Work } from "../task/work.ts";
import { commandText, NOTHING_RECORDED, runTest, type TestCommand } from "../test_command.ts";

export interface SeenTests {
  run: TestRun;
  /** Only of a run that has just ended. */
  tail?: string[];
}

/**
 * The result for the work as it is now: that of the last round, a new one, or an earlier failure.
 * The ledger lies in the project, where anyone can type a result, so no pass is ever taken from it.
 */
export async function seeTests(
  { test }: CheckSession,
  task: Task,
  work: Work | undefined,
  ofLastRound: TestRun | undefined,
): Promise<SeenTests | undefined> {
  if (ofLastRound && await isCurrent(ofLastRound, work)) return { run: ofLastRound };
  if (test) return await runOn(task, work, test);
  const recorded = task.ledger.testRun;
  return recorded && recorded.exit !== 0 && await isCurrent(recorded, work) ? { run: recorded } : undefined;
}

export async function isCurrent(run: TestRun, work: Work | undefined): Promise<boolean> {
  return work !== undefined && [run.work, run.workBefore].includes(await work.testedState());
}

async function runOn(task: Task, work: Work | undefined, test: TestCommand): Promise<SeenTests | undefined> {
  const command = commandText(test);
  task.options.notify(`running the tests: ${command}`);
  const before = await work?.editedFiles();
  const stateBefore = await work?.testedState();
  const { exit, tail } = await runTest(test, task);
  const changes = changedPaths({ files: before }, { files: await work?.editedFiles() })
    .map((path) => `${path} has changed`);
  if (exit === 0 && changes.length > 0) {
    throw new UserError(
      `the tests passed, but the work changed while they ran (${listSome(changes)})`,
      `${NOTHING_RECORDED}. Run the command again`,
    );
  }
  if (exit === 0 && !work) {
    task.options.notify("the tests passed, but without Git history that cannot be bound to the work");
    return undefined;
  }
  // Taken after the run, so that what the tests leave behind does not make their result stale.
  const run: TestRun = { command, exit, work: await work?.testedState() };
  if (exit !== 0) run.workBefore = stateBefore;
  return { run, tail };
}

export function testRunReport(seen: SeenTests | undefined): TestRunReport {
  if (!seen) return { status: "not-seen" };
  const { run: { command, exit }, tail } = seen;
  return exit === 0 ? { status: "passed", command, exit } : { status: "failed", command, exit, output: tail };
}

/** The parts of a report that withhold its verdict under `--require-tests`. */
export function testsRequired(checkpoint: string): Pick<CheckReport, "verdict" | "reason" | "next"> {
  return {
    verdict: null,
    reason: "--require-tests gives no verdict without a run of the tests on this work",
    next: `Run skillrev check --checkpoint ${checkpoint} ${PASS_TEST}`,
  };
}
