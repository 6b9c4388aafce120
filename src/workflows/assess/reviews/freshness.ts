// Whether the answer to one review still holds.
import rubric from "../../../../rubrics/project-review.md" with { type: "text" };
import { unique } from "../../../core/collections.ts";
import { RUBRIC_CHANGED } from "../../../judgment/packet.ts";
import type { Obstacle } from "../../../sandbox/protocol.ts";
import { hashJson } from "../../../store/hash.ts";
import { snippet } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import { absenceProblem, type BoundAnswer } from "./answer.ts";
import { basisOf, linesBasisOf, type OpenReview, type ReviewsPacket } from "./packet.ts";
import type { ProjectFile } from "./project_file.ts";
import { isReleased, pathBeforeMove, viewFor } from "./released_answers.ts";
import { partPastBudget, unshowablePart } from "./unjudged_part.ts";

/** Whether `packet` asked `review` under `id`, about the files as they are now. */
export function hasSameBasis(review: OpenReview, packet: ReviewsPacket, id: string): boolean {
  const mayHaveMoved = isReleased(packet) && review.passages !== undefined;
  const files = filesFor(review, packet).map((file) => ({
    path: mayHaveMoved ? pathBeforeMove(review.project, packet, file) : file.path,
    digest: file.digest,
  }));
  return packet.subject.basis[id] === basisOf({ ...review.question, id }, files);
}

function hasSameLines(review: OpenReview, { subject }: ReviewsPacket, id: string): boolean {
  const linesBasis = subject.linesBasis?.[id];
  return linesBasis === undefined || linesBasis === linesBasisOf(review);
}

/** The files that an answer to `packet` is bound to, as they are now. */
export function filesFor(review: OpenReview, packet: ReviewsPacket): ProjectFile[] {
  return isReleased(packet) ? review.releasedFiles(viewFor(review.project, packet)) : review.files;
}

/** Whether `later`, which asked `review` under `id`, was about the same content as `holding`, whose answer still holds. */
export function isAboutSameContent(
  review: OpenReview,
  holding: ReviewsPacket,
  later: ReviewsPacket,
  id: string,
): boolean {
  if (isReleased(later) === isReleased(holding)) {
    return hasSameBasis(review, later, id) && hasSameLines(review, later, id);
  }
  // The two chose their files in different ways, so only those that both chose can be compared.
  const digests = new Map(later.sources.map(({ path, sha256 }) => [path, sha256]));
  const differs = (file: ProjectFile): boolean =>
    digests.has(file.path) && digests.get(file.path) !== file.digest();
  const asked = later.questions.find((question) => question.id === id);
  return hashJson(asked) === hashJson({ ...review.question, id }) && !filesFor(review, holding).some(differs);
}

/** The review that `packet` asked under `id`. Its skill may have another id by now. */
export function reviewAskedAs(
  open: readonly OpenReview[],
  packet: ReviewsPacket,
  id: string,
): OpenReview | undefined {
  return open.find(({ question }) => question.id === id) ??
    open.find((review) => hasSameBasis(review, packet, id));
}

/** Why the answer to `review`, asked in `packet` under `id`, no longer holds; undefined if it does. */
export function lapseOf(
  review: OpenReview,
  packet: ReviewsPacket,
  id: string,
  bound?: BoundAnswer,
): string | undefined {
  const files = viewFor(review.project, packet);
  const answer = bound?.reviews[id];
  if (packet.rubric !== rubric) return RUBRIC_CHANGED;
  const sameBasis = hasSameBasis(review, packet, id);
  const watched = new Set([
    ...[...answer?.evidence ?? [], ...sameBasis ? [] : filesFor(review, packet)].map(({ path }) => path),
    // With no quote, an answer rests on what the judge read in the files that it calls present.
    ...answer?.evidence.length === 0 && !isReleased(packet) ? answer.present : [],
  ]);
  const changed = [...packet.sources, ...bound?.quotedFiles ?? []].filter(({ path, sha256 }) =>
    watched.has(path) && files.quotable(path)?.digest() !== sha256
  );
  if (changed.length > 0) return `${listSome(unique(changed.map(({ path }) => path)))} changed`;
  if (!sameBasis) return "the checkpoint, or the set of files that it is about, changed";
  if (!hasSameLines(review, packet, id)) return "the lines that it is about changed";
  const gone = answer?.present.find((path) => !files.has(path));
  if (gone) return `${snippet(gone)} is gone`;
  const problem = answer?.absent.map((absence) => absenceProblem(files, absence)).find(Boolean);
  return problem && `what it called absent ${problem}`;
}

/** What of its target a pass or skip did not see. Such an answer does not count, though nothing has changed. */
export function unjudgedPart(review: OpenReview, packet: ReviewsPacket): Obstacle | undefined {
  const { target } = review.question;
  if (target === undefined || review.passages) return undefined;
  const files = filesFor(review, packet);
  const unshowable = unshowablePart(viewFor(review.project, packet), target, files);
  if (!unshowable) return partPastBudget(files, packet);
  // What the release left out, a new packet may hold.
  return unshowablePart(review.project, target, review.files) ??
    { ...unshowable, hint: "Have a new packet judged" };
}
