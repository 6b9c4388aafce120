// Decides one review from its stored answers, which are offered newest first.
import { quoted, snippet } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import type { CheckpointVerdict } from "../verdict.ts";
import type { BoundAnswer, ReviewsAnswer } from "./answer.ts";
import { filesFor, hasSameBasis, isAboutSameContent, lapseOf, unjudgedPart } from "./freshness.ts";
import type { OpenReview, ReviewsPacket } from "./packet.ts";
import { viewFor } from "./released_answers.ts";

export class ReviewDecision {
  /** Undefined while no answer was about this review. */
  verdict: CheckpointVerdict | undefined;
  /** No older answer can change the verdict. */
  isFinal = false;
  readonly #lapsedFailures: { packet: ReviewsPacket; id: string; lapse: string }[] = [];

  constructor(readonly review: OpenReview) {}

  offer(packet: ReviewsPacket, answer: BoundAnswer): void {
    const { review } = this;
    const id = askedAs(review, packet, answer);
    if (id === undefined) return;
    const fails = answer.reviews[id]!.status === "fail";
    const lapse = lapseOf(review, packet, id, answer);
    if (lapse !== undefined) {
      this.verdict ??= { status: "pending", evidence: `its answer lapsed: ${lapse}` };
      if (fails) this.#lapsedFailures.push({ packet, id, lapse });
      return;
    }
    const unseen = fails ? undefined : unjudgedPart(review, packet);
    if (unseen) {
      this.verdict ??= {
        status: "pending",
        evidence: `its answer does not count: ${unseen.reason}`,
        hint: unseen.hint,
      };
      return;
    }
    this.isFinal = true;
    const overruled = fails ? undefined : this.#overruled(packet);
    this.verdict = overruled ?? judgedVerdict(answer, id, leftOutOf(review, packet));
  }

  /** A later failure of the same content overrules a pass for good, even once its own proof no longer holds. */
  #overruled(passed: ReviewsPacket): CheckpointVerdict | undefined {
    const failure = this.#lapsedFailures.find(({ packet, id }) =>
      isAboutSameContent(this.review, passed, packet, id)
    );
    return failure && { status: "pending", evidence: `it failed, and that answer lapsed: ${failure.lapse}` };
  }
}

/** Its skill may have had another id. */
function askedAs(review: OpenReview, packet: ReviewsPacket, { reviews }: ReviewsAnswer): string | undefined {
  const { id } = review.question;
  if (Object.hasOwn(reviews, id)) return id;
  return Object.keys(reviews).find((other) => hasSameBasis(review, packet, other));
}

/** What a review covers that is left out on purpose, and that the verdict therefore says nothing about. */
function leftOutOf(review: OpenReview, packet: ReviewsPacket): string[] {
  const project = viewFor(review.project, packet);
  const { target } = review.question;
  if (target === undefined || review.passages) return project.excluded();
  const shown = new Set(filesFor(review, packet).filter(({ withheld }) => !withheld));
  const others = project.matching(target).filter((file) => !shown.has(file));
  return [...others.map(({ path }) => path), ...project.excludedFrom(target)];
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
