// The reviews of one run: their packets, and the stored answers that still hold.
import { compareText, lazy, unique } from "../../../core/collections.ts";
import { UserError } from "../../../core/errors.ts";
import type { Damage, JudgmentArea } from "../../../judgment/folder.ts";
import {
  blobIdOf,
  type FoundJudgment,
  type JudgmentHistory,
  judgmentsIn,
  JudgmentStore,
} from "../../../judgment/store.ts";
import { keyOf } from "../discover.ts";
import type { SkillRun } from "../report.ts";
import type { CheckpointVerdict } from "../verdict.ts";
import type { AssessContext } from "../context.ts";
import { type BoundAnswer, readBoundAnswer } from "./answer.ts";
import {
  basisOf,
  type OpenReview,
  openReview,
  questionOf,
  type ReviewsPacket,
  reviewsPacket,
} from "./packet.ts";
import { ProjectFiles } from "./project_files.ts";
import { viewFor } from "./released_answers.ts";
import { ReviewDecision } from "./decision.ts";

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
  async isAboutProject(packet: ReviewsPacket): Promise<boolean> {
    const { sources, subject } = packet;
    const files = viewFor(await this.files(), packet);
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
      const histories = this.store().find(domain, reviews.flatMap(keysOf));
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
    const decisions = reviews.map((review) => new ReviewDecision(review));
    for (const judgment of judgmentsIn(histories)) {
      const open = decisions.filter(({ isFinal }) => !isFinal);
      const stored = "damage" in judgment ? judgment : await this.#read(judgment);
      if (!stored) continue;
      if ("damage" in stored) {
        const evidence = `it needs a new answer: ${stored.damage}`;
        for (const decision of open) decision.verdict = { status: "pending", evidence };
        break;
      }
      for (const decision of open) decision.offer(stored.packet, stored.answer);
      if (open.every(({ isFinal }) => isFinal)) break;
    }
    return new Map(
      decisions.flatMap(({ review, verdict }) => verdict ? [[review.question.id, verdict]] : []),
    );
  }

  /** Undefined if it is about another project. */
  async #read(
    judgment: FoundJudgment<ReviewsPacket>,
  ): Promise<{ packet: ReviewsPacket; answer: BoundAnswer } | Damage | undefined> {
    const { packet } = judgment;
    if (!this.store().wasStoredHere(judgment) && !await this.isAboutProject(packet)) return undefined;
    const stored = readBoundAnswer(judgment);
    return "damage" in stored ? stored : { packet, answer: stored.answer };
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

function keyWithoutId({ question, files }: Pick<OpenReview, "question" | "files">): string {
  return basisOf({ ...question, id: "" }, files);
}

/** The keys under which this release or the first may have stored an answer to `review`. */
function keysOf(review: OpenReview): string[] {
  const { project, question } = review;
  const views = [project.asReleased(), project.asReleased(project.bounds.reports)];
  const choices = [review.files, ...views.map((view) => review.releasedFiles(view))];
  return unique(choices).flatMap((files) => [basisOf(question, files), keyWithoutId({ question, files })]);
}
