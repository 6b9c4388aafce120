// Everything that a checkpoint reads from a task's folder, read once.
import { UserError } from "../../../core/errors.ts";
import { hashJson, sha256 } from "../../../store/hash.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import type { Document } from "../../../text/document.ts";
import { quoted, snippet } from "../../../text/secrets.ts";
import { type Adaptation, isSoftware } from "../decide/adaptation.ts";
import type { Anchor, CycleCount, Requirement } from "../decide/convergence.ts";
import { meets } from "../decide/statuses.ts";
import type { TaskCheckpoint } from "../decide/verdict.ts";
import { adaptationFor, libraryProfiles } from "../library/profiles.ts";
import { readCriteria } from "../task/criteria.ts";
import { executionNotes, unspentCycles } from "../task/cycles.ts";
import {
  readAnchor,
  readBaseline,
  readPlan,
  requireClosedFences,
  section,
  type TaskPlan,
} from "../task/documents.ts";
import { entriesOf, HISTORY_FOLDERS, openDocument, SUMMARY } from "../task/history.ts";
import { findDependency } from "../task/locate.ts";
import { profileSection, readAdaptation } from "../task/profile.ts";
import { CRITERION_LENGTH, readResults, unshownCriteria } from "../task/results.ts";
import { readStatus, STATUS_FILE } from "../task/status_file.ts";
import type { Task } from "../task/task.ts";
import { documentWording } from "../task/wording.ts";
import { PLAN, TARGET } from "../task/work.ts";
import {
  refuseMisplacedDocuments,
  refuseMisplacedTests,
  refuseMisspeltStatus,
  refuseRenamedBaseline,
} from "./misplaced.ts";
import { isFromAnswer, todaysResults } from "./result_files.ts";

export const BASELINE = ".convergence-baseline.md";
export const PROFILE = ".type-profile.md";

export interface Tests {
  criteriaFile: string;
  criteria: { id: string; text: string }[];
  /** Today's results for this checkpoint. */
  results:
    | { path: string; day: string; failedLine: number | null; unshown: string[]; fromAnswer: boolean }
    | null;
  /** Today's results for an earlier stage or other criteria, which do not count. */
  outdatedResults?: string;
}

export interface TaskInputs {
  /** The judge's sources, without the diff and the library's notes. */
  documents: Document[];
  missing: string[];
  target: Document | undefined;
  planDocument: Document | undefined;
  plan: TaskPlan;
  requirements: Requirement[];
  anchor: Anchor | undefined;
  adaptation: Adaptation;
  hasDomainCriteria: boolean;
  tests: Tests | null;
  cycles: CycleCount | null;
  unmetDependencies: string[];
  /** A digest of each thing that an answer depends on. */
  digests: Record<string, string>;
}

export async function readTaskInputs(
  task: Task,
  library: OpenFolder,
  checkpoint: TaskCheckpoint,
  day = task.day,
): Promise<TaskInputs> {
  const { folder, status } = task;
  const open = (path: string | undefined): Document | undefined => openDocument(folder, path);
  const [target, planDocument, baseline, profile] = [TARGET, PLAN, BASELINE, PROFILE].map(open);
  refuseMisspeltStatus(task);
  refuseMisplacedDocuments(task, [TARGET, PLAN, BASELINE, PROFILE]);
  if (!baseline) refuseRenamedBaseline(task, BASELINE, [TARGET, PLAN, PROFILE, SUMMARY]);
  if (checkpoint === "post-exec") refuseMisplacedTests(task, checkpoint, day);
  const shared = libraryProfiles(library, status.type);
  const profiles = [profile ?? [], shared].flat();
  const plan = planDocument ? readPlan(planDocument) : { steps: [], covered: [] };
  const executing = checkpoint !== "post-plan";
  const report = checkpoint === "post-exec"
    ? open(entriesOf(folder, ".analysis", "-convergence.md").at(-1))
    : undefined;
  const criteria = open(entriesOf(folder, ".test", "-criteria.md").at(-1));
  const { current, outdated } = await todaysResults(task, checkpoint, day);
  const results = open(current);
  for (const document of [baseline, profile, criteria, results]) if (document) requireWhole(document);
  const notes = executing ? executionNotes(folder) : [];
  const testsFirst = isSoftware(status.type) ||
    profiles.some((document) => profileSection(document, "Verification Cycle"));
  const newest = HISTORY_FOLDERS.map((history) => open(entriesOf(folder, history).at(-1)));
  const found = [
    target,
    planDocument,
    baseline,
    ...profiles,
    open(SUMMARY),
    ...newest,
    report,
    criteria,
    results,
  ];
  const documents = [
    ...new Map(found.flatMap((document) => document ? [[document.path, document]] : [])).values(),
  ];
  const unmetDependencies = await findUnmet(task);
  const cycles = checkpoint === "post-exec" && testsFirst ? countCycles(task, plan, notes) : null;
  return {
    documents,
    missing: [TARGET, PLAN, BASELINE, PROFILE].filter((path) =>
      !documents.some((document) => document.path === path)
    ),
    target,
    planDocument,
    plan,
    requirements: baseline ? readBaseline(baseline) : [],
    anchor: report && readAnchor(report),
    adaptation: (profile && readAdaptation(profile)) ?? adaptationFor(status.type, shared),
    hasDomainCriteria: profiles.some((document) =>
      section(document, /^Verification Standards\b/i)?.some(({ text }) => text.trim())
    ),
    tests: criteria ? { ...testsOf(criteria, results, day), outdatedResults: outdated } : null,
    cycles,
    unmetDependencies,
    digests: {
      ...Object.fromEntries(
        [...documents, ...notes].map(({ path, bytes }) => [path, sha256(bytes).slice(0, 16)]),
      ),
      [STATUS_FILE]: hashJson([status.status, status.type, status.stage, status.depends_on]).slice(0, 16),
      "the state of the dependencies": hashJson(unmetDependencies).slice(0, 16),
      "the test-first record": hashJson(cycles).slice(0, 16),
    },
  };
}

/** An empty file, or one that ends inside a fence, has most likely been cut short. */
function requireWhole({ path, text }: Document): void {
  if (text.trim() === "") throw new UserError(`${path} is empty`, "Restore it, or remove it");
  requireClosedFences(path, text);
}

/** What a PASS or an ACCEPT was held against: the baseline, and for an ACCEPT also the criteria. */
export function demandDigests({ folder }: Task, checkpoint: string): Record<string, string> {
  const criteria = checkpoint === "post-exec" ? entriesOf(folder, ".test", "-criteria.md").slice(-1) : [];
  const files = [BASELINE, ...criteria].flatMap((path) => folder.read(path) ?? []);
  return Object.fromEntries(
    files.map(({ path, text }) => [path, sha256(documentWording(text)).slice(0, 16)]),
  );
}

/** Changes when the plan is revised, or what it answers to. */
export function planningDigest({ folder }: Task): string {
  return hashJson([TARGET, PLAN, BASELINE].map((path) => folder.read(path)?.text)).slice(0, 16);
}

function testsOf(criteriaFile: Document, resultsFile: Document | undefined, day: string): Tests {
  const texts = readCriteria(criteriaFile);
  const criteria = texts.map((text, at) => ({ id: `C${at + 1}`, text: snippet(text, CRITERION_LENGTH) }));
  const tally = resultsFile && readResults(resultsFile, texts);
  const results = tally && {
    path: resultsFile.path,
    day,
    failedLine: tally.failedLine ?? null,
    unshown: unshownCriteria(texts, tally).map((at) => criteria[at]!.id),
    fromAnswer: isFromAnswer(resultsFile.text),
  };
  return { criteriaFile: criteriaFile.path, criteria, results: results ?? null };
}

function countCycles(
  { folder, status, ledger }: Task,
  plan: TaskPlan,
  notes: readonly Document[],
): CycleCount | null {
  const steps = plan.steps.length || status.completed_steps;
  if (!steps) return null;
  const noted = unspentCycles(notes, ledger.spentCycles);
  const recorded = ledger.findings.filter(({ stage, state, red }) =>
    stage === status.stage.current && state === "closed" && red
  );
  return {
    steps,
    completed: noted.filter(({ red, green }) => red > 0 && green > 0).length + recorded.length,
    skippedRed: noted.filter(({ red }) => red <= 0).length,
    hasBaseline: folder.info("vh-baseline.md") !== undefined ||
      entriesOf(folder, ".test", "vh-baseline.md").length > 0,
  };
}

async function findUnmet(task: Task): Promise<string[]> {
  const unmet: string[] = [];
  for (const entry of task.status.depends_on ?? []) {
    const { module, min_status: minimum = "satisfied" } = typeof entry === "string"
      ? { module: entry }
      : entry;
    const folder = await findDependency(task, module);
    const status = folder && readStatus(folder)?.status;
    if (!status) unmet.push(`there is no task ${quoted(module)}`);
    else if (!meets(status, minimum)) unmet.push(`${module} is ${status}, and must have reached ${minimum}`);
  }
  return unmet;
}
