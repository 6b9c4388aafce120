// `check fix`: runs the user's test, and records one step of the fix protocol.
import { UserError } from "../../core/errors.ts";
import { timestampOf } from "../../core/time.ts";
import { hashJson } from "../../store/hash.ts";
import { quoted } from "../../text/secrets.ts";
import { listSome } from "../../text/strings.ts";
import { afterStep, type FixStep, isUnfinished, objectionTo } from "./decide/fix_protocol.ts";
import type { FixReport } from "./report.ts";
import { changedPaths, isSameWork, presentWork } from "./task/fix_changes.ts";
import type { TrackedFinding } from "./task/ledger.ts";
import { requireTask } from "./task/locate.ts";
import { nextStep } from "./task/next_step.ts";
import { withTask } from "./open_task.ts";
import type { NamedTask, Task } from "./task/task.ts";
import { commandText, runTest, type TestCommand } from "./test_command.ts";

export interface FixRequest extends TestCommand {
  step: FixStep;
  finding: string;
  exempt: TrackedFinding["exempt"];
}

export interface FixStepResult {
  report: FixReport;
  /** The last lines that the test printed, redacted and without colours. */
  tail: string[];
}

export async function runFixStep(options: NamedTask, request: FixRequest): Promise<FixStepResult> {
  const place = await requireTask(options.cwd, options.task);
  return await withTask(place, options, (task) => recordFixStep(task, request));
}

async function recordFixStep(task: Task, request: FixRequest): Promise<FixStepResult> {
  const { step, command } = request;
  const finding = findFinding(task, request.finding);
  if (request.exempt && step !== "suite") {
    throw new UserError("--exempt is for the suite step", "An exempt fix needs no other");
  }
  const exempt = request.exempt ?? finding.exempt;
  const { red = {} } = finding;
  const before = step === "green" ? await presentWork(task) : {};
  const objection = objectionTo({
    step,
    state: finding.state,
    exempt: exempt !== undefined,
    sameCommand: finding.red?.command === hashJson(command),
    workChanged: !isSameWork(red, before),
  });
  if (objection) {
    throw new UserError(`${finding.id} cannot take the ${step} step: ${objection}`, nextStep(task));
  }
  await task.requireCommittable();
  const { exit, tail } = await runTest(request, task);
  const { state, ok } = afterStep(step, finding.state, exit === 0);
  const updated: TrackedFinding = {
    ...finding,
    state,
    exempt: ok ? exempt : finding.exempt,
    steps: [...finding.steps, {
      step,
      command: commandText(request),
      exit,
      at: timestampOf(new Date()),
    }],
  };
  if (step === "red") {
    // Taken after the run, so that what a test leaves behind does not count as the fix.
    updated.red = ok ? { command: hashJson(command), ...await presentWork(task) } : undefined;
    updated.fixed = undefined;
  }
  if (step === "green") updated.fixed = ok ? changedPaths(red, before) : undefined;
  const ledger = {
    ...task.ledger,
    findings: task.ledger.findings.map((other) => other === finding ? updated : other),
  };
  const { commit } = await task.apply({ message: `fix ${finding.id} ${step} → ${state}`, ledger });
  return {
    report: {
      schemaVersion: 1,
      finding: finding.id,
      step,
      ok,
      exit,
      state,
      commit,
      next: nextStep({ status: task.status, ledger }),
    },
    tail,
  };
}

function findFinding({ ledger: { findings }, name }: Task, id: string): TrackedFinding {
  const finding = findings.find((other) => other.id === id.toUpperCase());
  if (finding) return finding;
  const open = findings.filter(({ state }) => isUnfinished(state)).map((other) => other.id);
  throw new UserError(
    `${name} has no finding ${quoted(id)}`,
    open.length > 0 ? `Open: ${listSome(open, 10)}` : "Findings come with a NEEDS_FIX verdict",
  );
}
