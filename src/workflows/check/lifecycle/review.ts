// Takes a judge's answer to a task's packet: another round, or the verdict.
import rubric from "../../../../rubrics/gated-review.md" with { type: "text" };
import { lazy } from "../../../core/collections.ts";
import { describeChanges, type Omitted, type Packet } from "../../../judgment/packet.ts";
import { snippet } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import type { GatedAnswer } from "../answer.ts";
import { afterRound, type Loop } from "../decide/budget.ts";
import { CHECKPOINTS, passes } from "../decide/verdict.ts";
import {
  anotherRound,
  type CheckProgress,
  type CheckSession,
  judgedFindings,
  type ReviewKind,
} from "../session.ts";
import { type CheckReport, reportOf, withheld } from "../report.ts";
import { requireTask } from "../task/locate.ts";
import { openTask, withTask } from "../open_task.ts";
import type { Task } from "../task/task.ts";
import { Work } from "../task/work.ts";
import { conclude } from "./conclude.ts";
import { readTaskInputs, type TaskInputs } from "./inputs.ts";
import { evaluate, taskRules } from "./evaluate.ts";
import { trackFindings } from "./findings.ts";
import { openRound } from "./open.ts";
import { notesBeside, type TaskSubject } from "./packet.ts";
import { unshownWork } from "./shown_work.ts";
import { isCurrent, testRunReport, testsRequired } from "./test_run.ts";

export const taskReview: ReviewKind<TaskSubject, GatedAnswer> = {
  rubric,
  answerRules: taskRules,
  withEffect: async (session, packet, use) =>
    withTask(await requireTask(session.cwd, session.task, packet.subject.name), session, (task) => {
      const { subject, packetHash } = packet;
      const inputs = lazy(() =>
        readTaskInputs(task, session.library, subject.checkpoint, subject.tests?.results?.day)
      );
      return use({
        wasUsed: task.ledger.usedHashes.includes(packetHash),
        changes: async (answer) => changesSince(task, subject, await inputs(), answer),
        apply: async (answer) => applyAnswer(session, task, packet, await inputs(), answer),
      });
    }),
};

function roundAfter(subject: TaskSubject, answer: GatedAnswer): ReturnType<typeof afterRound> {
  // A request to replan or to block ends the rounds, whatever fixes the answer lists.
  const listsFixes = answer.fixes.length > 0 && answer.request === null;
  return afterRound(subject.loop, listsFixes, passes(evaluate(subject, answer).decision.verdict));
}

async function applyAnswer(
  session: CheckSession,
  task: Task,
  packet: Packet<TaskSubject>,
  inputs: TaskInputs,
  answer: GatedAnswer,
): Promise<CheckProgress> {
  const { subject, packetHash } = packet;
  const { checkpoint, loop, testRun } = subject;
  const { decision, gated, convergence, testFirst } = evaluate(subject, answer);
  const parts: Partial<CheckReport> = {
    judge: snippet(answer.judge, 200),
    gates: gated.rows,
    composite: gated.composite,
    findings: judgedFindings(answer, gated, passes(decision.verdict)),
    scan: subject.leads,
    convergence: gated.failed ? undefined : convergence,
    testFirst,
    testRun: checkpoint === "post-plan" ? undefined : testRunReport(testRun && { run: testRun }),
    notes: [...notesBeside(decision.verdict, subject), ...remarksOn(subject, answer, testFirst)],
  };
  const { threshold } = CHECKPOINTS[checkpoint];
  const known = { checkpoint, name: task.name, threshold };
  if (session.requireTests && parts.testRun?.status === "not-seen" && passes(decision.verdict)) {
    return { report: reportOf({ ...known, ...parts, ...testsRequired(checkpoint) }) };
  }
  const round = roundAfter(subject, answer);
  if ("next" in round) return await openNextRound(session, task, packet, answer, round.next, parts);
  parts.round = { number: loop.round, max_rounds: loop.maxRounds, stop: round.stop };
  if (checkpoint !== "post-plan") parts.unread = await unreadWork(task, packet);
  const { verdict, reason } = decision;
  const held = withheld(reportOf({ ...known, ...parts, verdict, reason, next: "" }), session);
  if (held) return { report: held };
  const judged = { packetHash, subject, answer };
  return {
    report: await conclude(task, session.library, { checkpoint, decision, inputs, parts, testRun, judged }),
  };
}

async function unreadWork(
  task: Task,
  packet: Packet<TaskSubject>,
): Promise<Omitted[]> {
  const work = await Work.of(task);
  const untracked = await work?.untrackedWork([...task.ledger.usedHashes, packet.packetHash]) ?? [];
  return [...unshownWork(packet), ...await work?.hiddenWork() ?? [], ...untracked];
}

async function changesSince(
  task: Task,
  subject: TaskSubject,
  inputs: TaskInputs,
  answer: GatedAnswer,
): Promise<string[]> {
  const { status } = task.status;
  if (!CHECKPOINTS[subject.checkpoint].statuses.includes(status)) return [`the status is now ${status}`];
  if (task.ledger.sequence !== subject.sequence) return ["a later verdict, round or fix is on record"];
  const upTo = subject.checkpoint === "post-plan" ? "committed" : "on disk";
  const work = await Work.of(task);
  if (subject.work && !work) return ["the Git history is gone"];
  const edits = subject.work ? await work!.changesSince(subject.work, upTo) : [];
  const named = work?.digests(Object.keys(subject.named ?? {}));
  // No verdict rests on a round that another follows, so its fixes may have been made already.
  const goesOn = "next" in roundAfter(subject, answer);
  const excused = goesOn ? answer.fixes.flatMap(({ paths }) => paths) : [];
  const counts = (path: string): boolean =>
    !excused.some((named) => named === path || named.endsWith(`/${path}`));
  const edited = new Set(edits.map(({ path }) => path));
  const counted = (digests: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(digests).filter(([path]) => counts(path) && !edited.has(path)));
  const changes = [
    ...describeChanges(
      counted({ ...subject.inputs, ...subject.named }),
      counted({ ...inputs.digests, ...named }),
    ),
    ...edits.filter(({ path }) => counts(path)).map(({ description }) => description),
  ];
  // The tests may also have depended on an untracked file.
  if (changes.length > 0 || goesOn || !subject.testRun || await isCurrent(subject.testRun, work)) {
    return changes;
  }
  return ["an untracked file was added, changed or removed after the tests ran"];
}

function remarksOn(
  { checkpoint, convergence }: TaskSubject,
  { request }: GatedAnswer,
  testFirst: CheckReport["testFirst"],
): string[] {
  const ignored = (request === "REPLAN" && checkpoint === "post-plan") ||
    (request === "BLOCKED" && checkpoint === "post-exec");
  return [
    ...ignored ? [`The judge requests ${request}, which has no effect at ${checkpoint}`] : [],
    ...convergence?.anchor === null
      ? ["The requirement scores are unanchored: there is no earlier convergence report"]
      : [],
    ...testFirst?.rating === "Partial" ? ["The test-first rating is Partial"] : [],
  ];
}

async function openNextRound(
  session: CheckSession,
  task: Task,
  { subject, packetHash }: Packet<TaskSubject>,
  answer: GatedAnswer,
  next: Loop,
  parts: Partial<CheckReport>,
): Promise<CheckProgress> {
  const { checkpoint, loop, name } = subject;
  const fixes = answer.fixes.map(({ summary, exempt }) => ({ summary, exempt, blocks: true }));
  // A plan has no tests, so its fixes need no protocol.
  const tracked = trackFindings(
    task,
    checkpoint === "post-plan" ? [] : fixes,
    answer.withdrawn,
    subject.work,
  );
  const applied = await task.apply({
    message: `round ${loop.round} of ${checkpoint}`,
    ledger: {
      loop: { ...next, checkpoint },
      usedHashes: [...task.ledger.usedHashes, packetHash],
      findings: tracked.findings,
    },
  });
  const proof = tracked.ids.length > 0
    ? `skillrev check fix red, green and suite for ${listSome(tracked.ids, 10)}, and then `
    : "";
  const report = reportOf({
    checkpoint,
    name,
    ...parts,
    ...anotherRound(loop, next, `${proof}skillrev check --checkpoint ${checkpoint}`),
    threshold: CHECKPOINTS[checkpoint].threshold,
    status: task.status.status,
    ...applied,
  });
  const following = await openRound(session, await openTask(task, task.options), checkpoint, subject.testRun);
  return following.packet ? { report, packet: following.packet } : following;
}
