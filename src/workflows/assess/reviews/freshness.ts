// Whether the answer to one review still holds.
import rubric from "../../../../rubrics/project-review.md" with { type: "text" };
import { unique } from "../../../core/collections.ts";
import { RUBRIC_CHANGED } from "../../../judgment/packet.ts";
import { Blocked } from "../../../sandbox/protocol.ts";
import { shapeOf } from "../../../sandbox/target.ts";
import { snippet } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import { absenceProblem, type BoundAnswer } from "./answer.ts";
import { isOtherText } from "./encodings.ts";
import { basisOf, linesBasisOf, type OpenReview, type ReviewsPacket } from "./packet.ts";
import { orBlocked, type ProjectFile } from "./project_file.ts";
import type { ProjectFiles } from "./project_files.ts";

/** Whether `packet` asked `review` under `id`, about the files as they are now. */
export function hasSameBasis(review: OpenReview, packet: ReviewsPacket, id: string): boolean {
  return packet.subject.basis[id] === basisOf({ ...review.question, id }, filesFor(review, packet));
}

function filesFor(review: OpenReview, { subject }: ReviewsPacket): ProjectFile[] {
  return subject.namesNotFound ? review.files : review.releasedFiles();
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
  files: ProjectFiles,
  review: OpenReview,
  packet: ReviewsPacket,
  id: string,
  bound?: BoundAnswer,
): string | undefined {
  const answer = bound?.reviews[id];
  if (packet.rubric !== rubric) return RUBRIC_CHANGED;
  const sameBasis = hasSameBasis(review, packet, id);
  const watched = new Set(
    [...answer?.evidence ?? [], ...sameBasis ? [] : filesFor(review, packet)].map(({ path }) => path),
  );
  const changed = [...packet.sources, ...bound?.quotedFiles ?? []].filter(({ path, sha256 }) =>
    watched.has(path) && files.quotable(path)?.digest() !== sha256
  );
  if (changed.length > 0) return `${listSome(unique(changed.map(({ path }) => path)))} changed`;
  if (!sameBasis) return "the checkpoint, or the set of files that it is about, changed";
  const linesBasis = packet.subject.linesBasis?.[id];
  if (linesBasis !== undefined && linesBasis !== linesBasisOf(review)) {
    return "the lines that it is about changed";
  }
  const gone = answer?.present.find((path) => !files.has(path));
  if (gone) return `${snippet(gone)} is gone`;
  const problem = answer?.absent.map((absence) => absenceProblem(files, absence)).find(Boolean);
  if (problem) return `what it called absent ${problem}`;
  return answer && answer.status !== "fail" ? unjudgedPart(files, review, packet) : undefined;
}

/** The part of a review's own target that its judge did not see, and where a failure could therefore hide. */
function unjudgedPart(files: ProjectFiles, review: OpenReview, packet: ReviewsPacket): string | undefined {
  const { target } = review.question;
  if (target === undefined || files.matchingIfSimple(target) === undefined) return undefined;
  const unseen = orBlocked(() => files.unseen(target));
  const obstacle = unseen instanceof Blocked ? unseen : review.files.find((file) => file.obstacle)?.obstacle;
  if (obstacle) return files.shorten(obstacle.reason);
  if (typeof unseen === "string") return unseen;
  const notUtf8 = review.files.filter(isOtherText);
  if (notUtf8.length > 0) return `${notSeen(notUtf8)}. A packet holds only text that is saved as UTF-8`;
  const nested = files.nestedIn(target);
  if (nested.length > 0) {
    return `${notSeen(nested)}. A packet holds no submodule: narrow the target, or pass --exclude`;
  }
  if (review.files.length === 0 && shapeOf(target) === "literal" && files.existing(target).length > 0) {
    return `no file of ${target} can enter a packet`;
  }
  const shown = new Set(packet.sources.filter(({ lines }) => !lines).map(({ path }) => path));
  const cut = review.files.filter((file) => !shown.has(file.path) && !file.withheld);
  return cut.length === 0 ? undefined : `${notSeen(cut)}. Raise --budget`;
}

function notSeen(files: readonly ProjectFile[]): string {
  return `the judge did not see ${listSome(files.map(({ path }) => path))}`;
}
