import rubric from "../../../../rubrics/gated-review.md" with { type: "text" };
import { toJsonSchema } from "../../../judgment/answer.ts";
import { makePacket, type Packet, type Question, sourceOf } from "../../../judgment/packet.ts";
import type { Finding } from "../../../engine/finding.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import { snippet } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import { gatedAnswerSchema } from "../answer.ts";
import { adaptWeights } from "../decide/adaptation.ts";
import { budgetFor, type Loop } from "../decide/budget.ts";
import {
  type CycleCount,
  previousConvergence,
  rateTestFirst,
  RECORD_CYCLES,
  type Requirement,
} from "../decide/convergence.ts";
import { type FixState, isUnfinished, isUnproven } from "../decide/fix_protocol.ts";
import type { PerDimension } from "../decide/gates.ts";
import { CHECKPOINTS, type LifecycleVerdict, passes, type TaskCheckpoint } from "../decide/verdict.ts";
import { type CheckSubject, dimensionQuestions } from "../session.ts";
import { LIBRARY_PREFIX, REFERENCES } from "../library/library.ts";
import { recall } from "../library/recall.ts";
import { TEST_WORDS } from "../report.ts";
import type { TestRun } from "../task/ledger.ts";
import { PASS_TEST } from "../task/next_step.ts";
import type { Task } from "../task/task.ts";
import { type ReviewedWork, TARGET, Work } from "../task/work.ts";
import { BASELINE, PROFILE, type TaskInputs, type Tests } from "./inputs.ts";
import { planSources } from "./plan_sources.ts";
import { diffOf } from "./shown_work.ts";

/** All that the verdict depends on besides the answer. */
export interface TaskSubject extends CheckSubject {
  checkpoint: TaskCheckpoint;
  type: string;
  sequence: number;
  loop: Loop;
  failures: number;
  weights: PerDimension<number>;
  thresholds: Partial<PerDimension<number>>;
  /** Warnings of the security scan. */
  leads: Finding[];
  convergence: {
    previous: number;
    anchor: string | null;
    requirements: (Requirement & { anchored: number | null })[];
  } | null;
  tests: Tests | null;
  cycles: CycleCount | null;
  findings: { id: string; summary: string; state: FixState; unproven: boolean }[];
  inputs: Record<string, string>;
  work: ReviewedWork | null;
  /** Digests of the project's files that are shown because the plan names them. */
  named?: Record<string, string>;
  /** The passing run of `--test`. */
  testRun?: TestRun;
}

const TASKS: Record<TaskCheckpoint, string> = {
  "post-plan":
    "Review a task's plan (.plan.md) before any of it is carried out. D1, D2 and D4 rate what following the plan " +
    "would produce. D3, D5 and D6 rate the plan itself. A step that says that it covers a requirement must really deliver it.",
  "mid-exec":
    "Review a task's work while it is under way. Rate what has been done so far, and do not count against it " +
    "the steps that are still to come. Give every finding a regression_test.",
  "post-exec":
    "Review a task's work now that a stage of it is said to be finished. Score each requirement that a question " +
    "asks for, under requirements. Where subject.convergence gives an anchored score and yours is more than 0.25 from it, " +
    "your justification must say what has changed. Give every finding a regression_test.",
};

const SOURCES_NOTE =
  "Sources that start with a dot are the task's files, diff/ holds the changes to each file of the project, " +
  "project/ holds the present text of files that a plan names, and library/ holds notes from earlier tasks. " +
  "subject.testRun, if there is one, is a passing run of the project's tests on this work; nothing else proves that a test ran. " +
  "subject.leads lists lines that a pattern search thought worth your look. " +
  "Questions other than the dimensions and requirements have no field of their own: let them shape the scores and findings.";

const MID_EXEC_QUESTIONS: Question[] = [
  { id: "progress", question: "Is the progress in step with the plan?" },
  { id: "deviation", question: "Has the work left the plan, and with good reason?" },
  {
    id: "recoverability",
    question: "Can what has gone wrong be mended within this plan? If not, request REPLAN.",
  },
];

const FEW_CYCLES = "Too few test-first cycles are on record to pass";
const UNPROVEN = "No answer can pass until the fix protocol is complete";

/** The packet's notes, without the warnings that a passing answer has overcome. */
export function notesBeside(verdict: LifecycleVerdict, { notes }: TaskSubject): string[] {
  const isWarning = (note: string): boolean => note.startsWith(FEW_CYCLES) || note.startsWith(UNPROVEN);
  return passes(verdict) ? notes.filter((note) => !isWarning(note)) : notes;
}

export async function taskPacket(
  task: Task,
  library: OpenFolder,
  checkpoint: TaskCheckpoint,
  inputs: TaskInputs,
  { leads, testRun, notes }: Pick<TaskSubject, "leads" | "testRun" | "notes">,
): Promise<Packet<TaskSubject>> {
  const { status, ledger } = task;
  const { adaptation } = inputs;
  const work = await Work.of(task);
  const diff = await diffOf(work, checkpoint);
  const named = work && checkpoint === "post-plan"
    ? await planSources(work, inputs.planDocument!.text)
    : undefined;
  const recalled = recall(library, task, `${status.title}\n${inputs.target?.text ?? ""}`);
  const convergence = checkpoint === "post-exec" ? convergenceBasis(task, inputs) : null;
  const findings = await trackedFindings(task, work);
  const unproven = findings.filter((finding) => finding.unproven).map(({ id }) => id);
  const withdrawal = findings.some(({ state, unproven }) => unproven && state === "reopened")
    ? ", unless it withdraws what is reopened"
    : "";
  const hasReferences = recalled.sources.some(({ path }) => path.startsWith(LIBRARY_PREFIX + REFERENCES));
  const asked = convergence?.requirements ?? [];
  const subject: TaskSubject = {
    name: task.name,
    checkpoint,
    type: snippet(status.type),
    sequence: ledger.sequence,
    loop: await loopOf(task, work, checkpoint),
    failures: ledger.failures[checkpoint] ?? 0,
    weights: adaptWeights(CHECKPOINTS[checkpoint].weights, adaptation),
    thresholds: adaptation.thresholds,
    leads,
    convergence,
    tests: inputs.tests,
    cycles: inputs.cycles,
    findings,
    notes: [
      ...adaptation.warnings,
      ...notes,
      ...Object.keys(adaptation.thresholds).length > 0
        ? [`Gate thresholds are set by ${adaptation.source}`]
        : [],
      ...inputs.hasDomainCriteria || hasReferences ? [] : [
        `Research gap: no "Verification Standards" in ${PROFILE} and no library reference, so only general criteria apply`,
      ],
      ...inputs.requirements.length > 0
        ? []
        : [`There is no ${BASELINE}, so coverage and convergence are not checked`],
      ...inputs.target?.lines.some(({ level, text }) => level === 0 && text.trim())
        ? []
        : [`${TARGET} states no objective, so there is nothing to hold the task against`],
      ...inputs.cycles && rateTestFirst(inputs.cycles) === "Low"
        ? [`${FEW_CYCLES}, unless the judge finds more. ${RECORD_CYCLES}`]
        : [],
      ...checkpoint !== "post-plan" && unproven.length > 0
        ? [`${UNPROVEN} for ${listSome(unproven, 10)}${withdrawal}`]
        : [],
      ...diff.notes,
      ...named?.notes ?? [],
      ...checkpoint === "post-plan" || testRun
        ? []
        : [`The verdict says "${TEST_WORDS["not-seen"]}" unless skillrev runs them with ${PASS_TEST}`],
    ],
    inputs: inputs.digests,
    work: diff.work,
    named: named?.digests,
    testRun,
  };
  return makePacket({
    kind: "check",
    subject,
    task: `${TASKS[checkpoint]}\n\n${SOURCES_NOTE}`,
    rubric,
    questions: [
      ...dimensionQuestions(adaptation),
      ...checkpoint === "mid-exec" ? MID_EXEC_QUESTIONS : [],
      ...asked.map(({ id, text }) => ({
        id,
        question: `How many of the acceptance criteria of ${id} does the work meet? ${text}`,
      })),
    ],
    sources: [
      ...inputs.documents.map(({ path, bytes, text }) => sourceOf(path, bytes, text)),
      ...named?.sources ?? [],
      ...diff.sources,
      ...recalled.sources,
    ],
    omitted: [
      ...inputs.missing.map((path) => ({ path, reason: "the task has no such file" })),
      { path: "older files of the task's history", reason: "each folder's newest is shown" },
      ...named?.omitted ?? [],
      ...diff.omitted,
      ...recalled.omitted,
    ],
    answerSchema: toJsonSchema(gatedAnswerSchema(asked.map(({ id }) => id))),
  });
}

async function loopOf(
  { ledger, status }: Task,
  work: Work | undefined,
  checkpoint: TaskCheckpoint,
): Promise<Loop> {
  if (ledger.loop?.checkpoint === checkpoint) {
    const { checkpoint: _, ...loop } = ledger.loop;
    return loop;
  }
  const { max_rounds: maxRounds, files } = budgetFor(
    await work?.size(checkpoint) ?? { files: 0, lines: 0, dirs: 0 },
    status.type,
  );
  return { round: 1, maxRounds, cleanRounds: 0, files };
}

function convergenceBasis(
  { status }: Task,
  { requirements, anchor }: TaskInputs,
): TaskSubject["convergence"] {
  return requirements.length === 0 ? null : {
    previous: previousConvergence(status.stage.history, anchor),
    anchor: anchor?.path ?? null,
    requirements: requirements.map((item) => ({
      ...item,
      text: snippet(item.text, 300),
      anchored: anchor?.scores[item.id] ?? null,
    })),
  };
}

async function trackedFindings(
  { ledger, status }: Task,
  work: Work | undefined,
): Promise<TaskSubject["findings"]> {
  const current = ledger.findings.filter(({ stage }) => stage === status.stage.current);
  // Without Git, an edit cannot be ruled out.
  const now = current.some(({ state }) => isUnfinished(state)) ? await work?.fingerprint() : undefined;
  return current.map((finding) => ({
    id: finding.id,
    summary: finding.exempt ? `${finding.summary} (said to be only a ${finding.exempt})` : finding.summary,
    state: finding.state,
    unproven: isUnproven(finding, now !== finding.raisedOn),
  }));
}
