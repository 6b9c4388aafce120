// The reviews of one run: their packets, and the stored answers that still hold.
import { compareText, lazy } from "../../../core/collections.ts";
import { UserError } from "../../../core/errors.ts";
import type { Damage, JudgmentArea } from "../../../judgment/folder.ts";
import { blobIdOf, type JudgmentHistory, judgmentsIn, JudgmentStore } from "../../../judgment/store.ts";
import { quoted, snippet } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import { keyOf } from "../discover.ts";
import type { SkillRun } from "../report.ts";
import type { CheckpointVerdict } from "../verdict.ts";
import type { AssessContext } from "../context.ts";
import { readBoundAnswer, type ReviewsAnswer } from "./answer.ts";
import { hasSameBasis, lapseOf } from "./freshness.ts";
import {
  basisOf,
  type OpenReview,
  openReview,
  questionOf,
  type ReviewsPacket,
  reviewsPacket,
} from "./packet.ts";
import { ProjectFiles } from "./project_files.ts";

const DEFAULT_BUDGET_KIB = 400;

const REVIEWS_AREA: JudgmentArea<ReviewsPacket> = {
  name: "assess",
  keysOf: ({ subject }) => Object.values(subject.basis),
};

export class AssessJudgments {
  readonly files: () => Promise<ProjectFiles>;
  readonly store: () => JudgmentStore<ReviewsPacket>;

  /** In bytes. */
  readonly budget: number;

  constructor(readonly context: AssessContext) {
    this.budget = (context.flags.budget ?? DEFAULT_BUDGET_KIB) * 1024;
    this.files = lazy(() => ProjectFiles.open(context));
    this.store = lazy(() => JudgmentStore.open(REVIEWS_AREA, context.project, context.flags.resultDir));
  }

  /** The reviews that are pending in `runs`, by domain. */
  async pending(
    runs: readonly SkillRun[],
    domains?: (domain: string) => boolean,
  ): Promise<Map<string, OpenReview[]>> {
    const reviews: OpenReview[] = [];
    for (const { skill, verdicts } of runs) {
      for (const { checkpoint, verdict } of verdicts) {
        const { check } = checkpoint;
        if (verdict.status !== "pending" || check.kind !== "review" || domains?.(check.domain) === false) {
          continue;
        }
        const question = questionOf(skill, checkpoint, check);
        if ("id" in question) reviews.push(openReview(await this.files(), check.domain, question));
      }
    }
    return Map.groupBy(reviews.sort((a, b) => compareText(a.domain, b.domain)), ({ domain }) => domain);
  }

  async packets(runs: readonly SkillRun[]): Promise<ReviewsPacket[]> {
    const packets: ReviewsPacket[] = [];
    for (const [domain, reviews] of await this.pending(runs)) {
      packets.push(reviewsPacket(await this.files(), domain, reviews, this.budget));
    }
    return packets;
  }

  /** The keys by which an answer to `packet` is found once its skills have other ids. */
  async keysFor({ subject, questions }: ReviewsPacket): Promise<string[]> {
    const files = await this.files();
    return questions.map((question) => keyWithoutId(openReview(files, subject.domain, question)));
  }

  /** Whether a packet from another folder shows files that this project has, or has had in Git. */
  async isAboutProject({ sources, subject }: ReviewsPacket): Promise<boolean> {
    const files = await this.files();
    if (sources.length === 0) return subject.files.join("\0") === [...files.all.keys()].join("\0");
    const changed = sources.filter(({ path, sha256 }) => files.quotable(path)?.digest() !== sha256);
    // An excerpt does not give back its file's Git id, so most of the other files must show that it is ours.
    const whole = changed.filter(({ lines }) => !lines);
    if (changed.length - whole.length > sources.length / 2) return false;
    const ids = whole.flatMap((source) => blobIdOf(source) ?? []);
    const known = await this.store().knownContent(ids);
    return ids.length === whole.length && ids.every((id) => known.has(id));
  }

  /** `runs`, with each pending review decided by its stored answer, if that still holds. */
  async withAnswers(runs: readonly SkillRun[]): Promise<SkillRun[]> {
    const found = new Map<string, CheckpointVerdict>();
    for (const [domain, reviews] of await this.pending(runs, (domain) => this.#hasJudgments(domain))) {
      const histories = this.store().find(
        domain,
        reviews.flatMap((review) =>
          [review, { ...review, files: review.releasedFiles() }].flatMap((
            one,
          ) => [basisOf(one.question, one.files), keyWithoutId(one)])
        ),
      );
      for (const [id, verdict] of await this.#verdicts(reviews, histories)) found.set(id, verdict);
    }
    return runs.map((run) => ({
      ...run,
      verdicts: run.verdicts.map(({ checkpoint, verdict }) => ({
        checkpoint,
        verdict: found.get(keyOf(run.skill, checkpoint)) ?? verdict,
      })),
    }));
  }

  /** The verdicts by question id. The newest answer that still holds wins, under whatever id it was asked. */
  async #verdicts(
    reviews: readonly OpenReview[],
    histories: readonly JudgmentHistory<ReviewsPacket>[],
  ): Promise<Map<string, CheckpointVerdict>> {
    const files = await this.files();
    const open = new Set(reviews);
    const found = new Map<string, CheckpointVerdict>();
    const damaged = ({ damage }: Damage): Map<string, CheckpointVerdict> => {
      const evidence = `it needs a new answer: ${damage}`;
      for (const { question } of open) found.set(question.id, { status: "pending", evidence });
      return found;
    };
    for (const judgment of judgmentsIn(histories)) {
      if ("damage" in judgment) return damaged(judgment);
      const { packet } = judgment;
      if (!this.store().wasStoredHere(judgment) && !await this.isAboutProject(packet)) continue;
      const stored = readBoundAnswer(judgment);
      if ("damage" in stored) return damaged(stored);
      const { answer } = stored;
      for (const review of open) {
        const { id } = review.question;
        const askedAs = Object.hasOwn(answer.reviews, id)
          ? id
          : Object.keys(answer.reviews).find((other) => hasSameBasis(review, packet, other));
        if (askedAs === undefined) continue;
        const lapse = lapseOf(files, review, packet, askedAs, answer);
        if (lapse !== undefined) {
          if (!found.has(id)) found.set(id, { status: "pending", evidence: `its answer lapsed: ${lapse}` });
        } else {
          open.delete(review);
          const leftOut = answer.reviews[askedAs]!.status === "fail" ? [] : leftOutOf(files, review);
          found.set(id, judgedVerdict(answer, askedAs, leftOut));
        }
      }
      if (open.size === 0) break;
    }
    return found;
  }

  #hasJudgments(domain: string): boolean {
    try {
      return this.store().keysOf(domain).length > 0;
    } catch (error) {
      // An import would refuse a default folder like this too, so it holds nothing that counts.
      if (error instanceof UserError && this.context.flags.resultDir === undefined) return false;
      throw error;
    }
  }
}

function keyWithoutId({ question, files }: OpenReview): string {
  return basisOf({ ...question, id: "" }, files);
}

/** What a target covers that is left out on purpose, and that the verdict therefore says nothing about. */
function leftOutOf(project: ProjectFiles, { question: { target }, files, passages }: OpenReview): string[] {
  if (target === undefined || passages) return [];
  return [
    ...files.filter(({ withheld }) => withheld).map(({ path }) => path),
    ...project.excludedFrom(target),
  ];
}

function judgedVerdict(
  { judge, reviews }: ReviewsAnswer,
  id: string,
  leftOut: readonly string[],
): CheckpointVerdict {
  const { status, reason, evidence, absent, present } = reviews[id]!;
  const proofs = [
    ...evidence.map(({ path, startLine, quote }) => `${path}:${startLine} ${quoted(quote, 60)}`),
    ...present.map((path) => `there is ${path}`),
    ...absent.map(({ path, text }) =>
      text === undefined ? `no ${path}` : `no ${quoted(text, 60)}${path ? ` in ${path}` : ""}`
    ),
    ...leftOut.length > 0 ? [`left out as secret, binary or excluded: ${listSome(leftOut)}`] : [],
  ];
  return {
    status,
    evidence: `${snippet(reason, 2000)} (${proofs.join("; ")})`,
    path: evidence[0]?.path ?? present[0],
    line: evidence[0]?.startLine,
    judge: snippet(judge),
  };
}
