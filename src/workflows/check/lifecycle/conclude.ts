// Gives a verdict its effect: the task's files, its status, the commit and the library's notes.
import { childOf, lastSegment, pathInside } from "../../../core/paths.ts";
import { filteredPaths } from "../../../git/commit.ts";
import { sha256 } from "../../../store/hash.ts";
import type { OpenFolder, TextEdit } from "../../../store/open_folder.ts";
import { listSome } from "../../../text/strings.ts";
import type { GatedAnswer } from "../answer.ts";
import { CHECKPOINTS, type Decision, passes, type TaskCheckpoint, transitionOf } from "../decide/verdict.ts";
import { LIBRARY_PREFIX } from "../library/library.ts";
import { addLibraryNotes } from "../library/notes.ts";
import { LIBRARY_STATE, libraryStateEdit } from "../library/recall.ts";
import { analysisText, bugfixText, convergenceText, profileText, resultsText } from "../records.ts";
import { type CheckReport, reportOf } from "../report.ts";
import { folderSummaries, taskSummary } from "../summaries.ts";
import { NewEntries, slugOf, SUMMARY } from "../task/history.ts";
import type { Ledger, TestRun } from "../task/ledger.ts";
import { nextStep } from "../task/next_step.ts";
import type { Task } from "../task/task.ts";
import { PLAN, TARGET, Work } from "../task/work.ts";
import { lastApproval, presentApproval } from "./approval.ts";
import { BASELINE, demandDigests, planningDigest, PROFILE, type TaskInputs } from "./inputs.ts";
import { takesAnswersResults } from "./evaluate.ts";
import { supersede, trackFindings } from "./findings.ts";
import type { TaskSubject } from "./packet.ts";
import { seenResults } from "./result_files.ts";

export interface Conclusion {
  checkpoint: TaskCheckpoint;
  decision: Decision;
  inputs: TaskInputs;
  parts: Partial<CheckReport>;
  testRun?: TestRun;
  judged?: { packetHash: string; subject: TaskSubject; answer: GatedAnswer };
}

export async function conclude(
  task: Task,
  library: OpenFolder,
  conclusion: Conclusion,
): Promise<CheckReport> {
  const { checkpoint, decision, inputs, parts, judged } = conclusion;
  const { verdict } = decision;
  const { status, phase, message } = transitionOf(checkpoint, verdict, task.status.status);
  const { ledger, ids } = await ledgerAfter(task, conclusion);
  const failures = ledger.failures[checkpoint] ?? 0;
  const report = reportOf({
    checkpoint,
    name: task.name,
    verdict,
    reason: decision.reason,
    threshold: CHECKPOINTS[checkpoint].threshold,
    ...parts,
    findings: (parts.findings ?? []).map((finding, at) => ({ id: ids[at], ...finding })),
    status,
    retriesLeft: passes(verdict) ? undefined : Math.max(0, CHECKPOINTS[checkpoint].retries + 1 - failures),
    next: nextStep({ status: { ...task.status, status }, ledger }),
  });
  const entries = recordsOf(task, conclusion, report);
  const summary = taskSummary(task, inputs, report, phase, ledger, judged?.answer.lessons ?? []);
  const files = new Map<string, string | TextEdit>([...entries.files, ...folderSummaries(entries), [
    SUMMARY,
    summary.edit,
  ]]);
  for (const path of verdict === "PASS" ? await approvedFiles(task) : []) {
    files.set(path, (text = "") => text);
  }
  const libraryState = judged && libraryStateEdit(library, task);
  if (libraryState) files.set(LIBRARY_STATE, libraryState);
  const updates = judged?.answer.profile_updates ?? [];
  const addUpdates: TextEdit = (profile) => profileText(profile, task.day, updates);
  const learned = {
    checkpoint,
    verdict,
    lessons: judged?.answer.lessons ?? [],
    misleading: judged?.answer.misleading.map((path) => path.slice(LIBRARY_PREFIX.length)) ?? [],
    reasoning: judged?.answer.reasoning,
  };
  const warnings: string[] = [];
  const applied = await task.apply({
    message,
    files,
    uncommitted: new Map(updates.length > 0 ? [[PROFILE, addUpdates]] : []),
    status: [[["status"], status], [["phase"], phase]],
    ledger: {
      ...ledger,
      summaryLines: summary.ownLines,
      results: checkpoint === "post-exec" ? seenResults(task, entries) : ledger.results,
    },
    async writeOutside(): Promise<void> {
      warnings.push(...await addLibraryNotes(library, task, learned));
    },
  }).catch((error) => {
    // No report will carry them.
    for (const warning of warnings) task.options.notify(warning);
    throw error;
  });
  const leftToUser = updates.length > 0
    ? [`The judge added to ${PROFILE}, which is left for you to commit`]
    : [];
  return { ...report, ...applied, notes: [...report.notes, ...leftToUser, ...warnings] };
}

/** A PASS commits the plan and what it was held against. A filtered file would stop the whole commit. */
async function approvedFiles({ folder, repository, options }: Task): Promise<string[]> {
  if (!repository || !options.commit) return [];
  const names = [TARGET, PLAN, BASELINE].filter((name) => folder.info(name));
  const paths = names.map((name) => childOf(pathInside(repository, folder.path)!, name));
  const filtered = (await filteredPaths(repository, paths)).map(lastSegment);
  if (filtered.length > 0) {
    options.notify(`left for you to commit, since Git filters it: ${listSome(filtered)}`);
  }
  return names.filter((name) => !filtered.includes(name));
}

/** Whether each of the verdict's findings gets a file and an id. */
function needsFixing({ checkpoint, decision: { verdict, wouldBe } }: Conclusion): boolean {
  return (wouldBe ?? verdict) === "NEEDS_FIX" ||
    ((wouldBe ?? verdict) === "REPLAN" && checkpoint === "mid-exec");
}

async function ledgerAfter(
  task: Task,
  conclusion: Conclusion,
): Promise<{ ledger: Ledger; ids: string[] }> {
  const { checkpoint, decision: { verdict }, parts, judged, testRun } = conclusion;
  const { ledger, status } = task;
  const raised = needsFixing(conclusion)
    ? (parts.findings ?? []).map(({ summary, blocks }) => ({ summary, blocks }))
    : [];
  const { findings, ids } = trackFindings(
    task,
    raised,
    judged?.answer.withdrawn ?? [],
    judged?.subject.work ?? null,
  );
  const unproven = judged?.subject.findings.filter((finding) => finding.unproven).map(({ id }) => id) ?? [];
  const accepted = verdict === "ACCEPT" && judged?.subject.work;
  const startsOver = verdict === "REPLAN" || verdict === "ROLLBACK";
  return {
    ids,
    ledger: {
      ...ledger,
      usedHashes: judged ? [...ledger.usedHashes, judged.packetHash] : ledger.usedHashes,
      failures: failuresAfter(ledger.failures, conclusion),
      loop: undefined,
      last: {
        checkpoint,
        verdict,
        stage: status.stage.current,
        from: status.status,
        convergence: parts.convergence?.current,
        plan: verdict === "PASS" ? sha256(conclusion.inputs.planDocument!.text) : undefined,
        demands: passes(verdict) ? demandDigests(task, checkpoint) : undefined,
        work: accepted ? await (await Work.of(task))?.withBlobs(accepted) : undefined,
        rejected: startsOver || verdict === "NEEDS_REVISION" ? planningDigest(task) : undefined,
        tests: parts.testRun?.status,
      },
      approved: verdict === "PASS" ? presentApproval(task) : lastApproval(ledger),
      testRun: testRun ?? ledger.testRun,
      // Git may ignore the task's folder, and then cannot tell later where the work began.
      startCommit: ledger.startCommit ??
        (checkpoint === "post-plan" ? await (await Work.of(task))?.stageStart() : undefined),
      stageClosed: false,
      findings: judged ? supersede(findings, startsOver ? [] : [...ids, ...unproven]) : findings,
    },
  };
}

function failuresAfter(
  failures: Ledger["failures"],
  { checkpoint, decision: { verdict, wouldBe } }: Conclusion,
): Ledger["failures"] {
  // A plan that passes also resets the counts of the later checkpoints.
  if (verdict === "PASS") return {};
  const { [checkpoint]: earlier = 0, ...others } = failures;
  if (passes(verdict)) return others;
  const usesRetry = verdict !== "BLOCKED" || wouldBe !== undefined;
  return { ...others, [checkpoint]: usesRetry ? earlier + 1 : earlier };
}

function recordsOf(task: Task, conclusion: Conclusion, report: CheckReport): NewEntries {
  const { checkpoint, decision: { verdict }, judged } = conclusion;
  const entries = new NewEntries(task.folder, task.day);
  if (report.convergence && (verdict === "ACCEPT" || verdict === "ROLLBACK")) {
    const text = convergenceText(task.day, report, report.convergence, judged?.answer.lessons ?? []);
    entries.add(".analysis", verdict === "ACCEPT" ? "convergence" : "convergence-rollback", text);
  }
  const outcome = verdict === "REPLAN" && !judged ? "security-blocked" : slugOf(verdict, "");
  entries.add(
    ".analysis",
    `${checkpoint}-${outcome}`,
    analysisText(task.day, report, judged?.answer.external_review),
  );
  for (const finding of needsFixing(conclusion) ? report.findings : []) {
    entries.add(".bugfix", slugOf(finding.summary, "finding"), bugfixText(task.day, finding));
  }
  const tests = judged?.subject.tests;
  if (tests && takesAnswersResults(tests, judged.answer)) {
    entries.add(".test", `${checkpoint}-results`, resultsText(task.day, checkpoint, tests, judged.answer));
  }
  return entries;
}
