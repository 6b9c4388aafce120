// `skill-review`, which the program decides, and `skill-deep-review`, which adds a judge.
import { resolve } from "node:path";
import rubric from "../../../../rubrics/skill-deep-review.md" with { type: "text" };
import { lazy } from "../../../core/collections.ts";
import { toJsonSchema } from "../../../judgment/answer.ts";
import { describeChanges, makePacket } from "../../../judgment/packet.ts";
import { unreadAmong } from "../../../judgment/unread.ts";
import type { Finding } from "../../../engine/finding.ts";
import { chooseSources } from "../../../catalog/sources.ts";
import { lstat } from "../../../store/files.ts";
import type { TextEdit } from "../../../store/open_folder.ts";
import { snippet } from "../../../text/secrets.ts";
import { type DeepAnswer, deepAnswerSchema, scoresOf } from "../answer.ts";
import {
  decideDeep,
  DEEP_ASPECTS,
  DEEP_WEIGHTS,
  type DeepAspect,
  TIER_THRESHOLDS,
} from "../decide/skill_tier.ts";
import { compositeAgainst, gateFailure } from "../decide/verdict.ts";
import {
  type CheckProgress,
  type CheckSession,
  type CheckSubject,
  MOST_SCAN_FINDINGS,
  type ReviewKind,
} from "../session.ts";
import { analysisText } from "../records.ts";
import { type CheckReport, reportOf, withheld } from "../report.ts";
import { folderSummaries } from "../summaries.ts";
import { findTarget, openTarget, removed, saveTarget } from "../targets.ts";
import { NewEntries, slugOf } from "../task/history.ts";
import { findTask } from "../task/locate.ts";
import { withTask } from "../open_task.ts";
import type { Task } from "../task/task.ts";
import { type ExaminedSkill, examineSkill } from "./examine.ts";
import { advance, draftOf, isInLibrary } from "./promotion.ts";

export interface DeepSubject extends CheckSubject {
  target: string;
  sequence: number;
  files: Record<string, string>;
  leads: Finding[];
}

const DEEP = "skill-deep-review";
const QUESTIONS: Record<DeepAspect, string> = {
  intent: "Do the steps do what the description promises?",
  security: "Are the steps safe in what they mean?",
  completeness: "Do the steps leave no logical gap?",
};

export async function reviewSkill(session: CheckSession, target: string): Promise<CheckProgress> {
  const examined = await examineSkill(session.library, resolve(session.cwd, target));
  const held = withheld(gatesReport("skill-review", examined), session);
  if (held) return { report: held };
  return await recorded(session, async () => {
    if (examined.tier !== "T3") return gatesReport("skill-review", examined);
    const moved = await advance(session.library, examined, "T3");
    const draft = isInLibrary(session.library, examined, ".candidates")
      ? draftOf(session.library, examined)
      : target;
    const next = `For T4, run skillrev check --checkpoint ${DEEP} --target ${draft}`;
    return { ...gatesReport("skill-review", examined), next, ...moved };
  });
}

function gatesReport(
  checkpoint: string,
  { slug, gated, tier, scan, findings, unread }: ExaminedSkill,
): CheckReport {
  return reportOf({
    checkpoint,
    name: snippet(slug),
    verdict: tier === "T3" ? "PASS" : "NEEDS_WORK",
    reason: gated.failed
      ? gateFailure(gated.failed)
      : `Every gate passed. ${compositeAgainst(gated, TIER_THRESHOLDS.T3)}`,
    gates: gated.rows,
    composite: gated.composite,
    threshold: TIER_THRESHOLDS.T3,
    tier,
    scan,
    findings,
    unread,
    next: "Mend what blocks, then run skill-review again",
  });
}

/** Where there is a task, its history gains the report. `decide` runs under the task's lock. */
async function recorded(session: CheckSession, decide: () => Promise<CheckReport>): Promise<CheckProgress> {
  const place = await findTask(session.cwd, session.task);
  if (!place) return { report: await decide() };
  return await withTask(place, session, async (task: Task) => {
    await task.requireCommittable();
    const report = await decide();
    const entries = new NewEntries(task.folder, task.day);
    entries.add(
      ".analysis",
      `${report.checkpoint}-${slugOf(report.name, "skill")}`,
      analysisText(task.day, report),
    );
    const files = new Map<string, string | TextEdit>([...entries.files, ...folderSummaries(entries)]);
    return {
      report: {
        ...report,
        ...await task.apply({ message: `${report.checkpoint} ${report.verdict}`, files }),
      },
    };
  });
}

export async function openDeepReview(session: CheckSession, path: string): Promise<CheckProgress> {
  const examined = await examineSkill(session.library, resolve(session.cwd, path));
  const { frozen, skill, slug, scan, tier } = examined;
  if (tier !== "T3" || !skill) {
    const report = gatesReport(DEEP, examined);
    return await recorded(
      session,
      () => Promise.resolve({ ...report, reason: `A deep review needs T3 first. ${report.reason}` }),
    );
  }
  const target = openTarget(session.state, DEEP, resolve(session.cwd, path));
  const isCandidate = isInLibrary(session.library, examined, ".candidates");
  const subject: DeepSubject = {
    name: snippet(slug),
    checkpoint: DEEP,
    target: target.key,
    sequence: target.usedHashes.length,
    files: digestsOf(examined),
    leads: scan.slice(0, MOST_SCAN_FINDINGS),
    notes: isCandidate
      ? ["This is a candidate, and only a draft becomes active: run skill-review, then review the draft"]
      : [],
  };
  return {
    packet: makePacket({
      kind: "check-skill",
      subject,
      task:
        "Review one agent skill before it is made active: a folder of instructions that an AI agent loads and follows. " +
        "Score each question under scores. subject.leads lists lines that a pattern search thought worth your look.",
      rubric,
      questions: DEEP_ASPECTS.map((id) => ({ id, question: QUESTIONS[id] })),
      ...chooseSources(frozen, skill),
      answerSchema: toJsonSchema(deepAnswerSchema),
    }),
  };
}

function digestsOf({ record }: ExaminedSkill): Record<string, string> {
  return Object.fromEntries(record.files.map(({ path, mode, sha256 }) => [path, `${mode} ${sha256}`]));
}

export const deepReview: ReviewKind<DeepSubject, DeepAnswer> = {
  rubric,
  answerRules: () => ({ schema: deepAnswerSchema }),
  withEffect: (session, { subject, packetHash, omitted }, use) =>
    session.state.withLock(() => {
      const target = findTarget(session, subject.target);
      const examine = lazy(() => examineSkill(session.library, target.path));
      return use({
        wasUsed: target.usedHashes.includes(packetHash),
        async changes(): Promise<string[]> {
          if (!lstat(target.path)) return [removed(subject.name)];
          const examined = await examine();
          const changes = describeChanges(subject.files, digestsOf(examined));
          return examined.tier === "T3" ? changes : [...changes, `the skill is now ${examined.tier}`];
        },
        async apply(answer): Promise<CheckProgress> {
          const examined = await examine();
          const unseen = omitted.filter(({ path }) => !examined.unread.some((file) => file.path === path));
          const report = {
            ...deepReport(subject, answer),
            unread: [...examined.unread, ...unreadAmong(unseen)],
          };
          const held = withheld(report, session);
          if (held) return { report: held };
          const progress = await recorded(session, async () => ({
            ...report,
            ...report.verdict === "PROMOTE" ? await advance(session.library, examined, "T4") : {},
          }));
          saveTarget(session.state, { ...target, usedHashes: [...target.usedHashes, packetHash] });
          return progress;
        },
      });
    }),
};

function deepReport({ name, leads }: DeepSubject, answer: DeepAnswer): CheckReport {
  const scores = scoresOf(answer.scores);
  const decided = decideDeep(scores);
  const { verdict, tier, composite } = decided;
  const threshold = verdict === "NEEDS_WORK" ? TIER_THRESHOLDS.T3 : TIER_THRESHOLDS.T4;
  return reportOf({
    checkpoint: DEEP,
    name,
    verdict,
    reason: compositeAgainst(decided, threshold) + (verdict === "PASS" ? ", which promotion needs" : ""),
    judge: snippet(answer.judge, 200),
    gates: DEEP_ASPECTS.map((aspect) => ({
      dimension: aspect,
      name: "",
      weight: DEEP_WEIGHTS[aspect],
      score: scores[aspect],
      needs: null,
      status: "advisory",
    })),
    composite,
    threshold,
    tier,
    scan: leads,
    findings: answer.findings.map((finding) => ({
      ...finding,
      blocks: verdict === "NEEDS_WORK" && finding.severity !== "LOW",
    })),
    next: verdict === "PROMOTE" ? "Nothing" : `Improve the skill, then run ${DEEP} again`,
  });
}
