// `assess packet` and `assess import`, and what the judgment driver needs to know about a packet of reviews.
import { lazy } from "../../../core/collections.ts";
import { UserError } from "../../../core/errors.ts";
import { importReplies, type Judgeable, judgeEach } from "../../../judgment/driver.ts";
import type { Reply } from "../../../judgment/inputs.ts";
import type { Judge, JudgingHooks } from "../../../judgment/judge.ts";
import { type AnswerOutcome, countVerdicts } from "../../../judgment/outcome.ts";
import { runSkills } from "../assess.ts";
import type { AssessContext } from "../context.ts";
import { findSorting } from "../feedback/sorting.ts";
import type { SkillRun } from "../report.ts";
import { bindQuotes, type ReviewsAnswer, reviewsAnswerRules } from "./answer.ts";
import { lapseOf, reviewAskedAs } from "./freshness.ts";
import { AssessJudgments } from "./judgments.ts";
import { type PacketList, storePackets } from "./manifest.ts";
import type { ReviewsPacket } from "./packet.ts";
import { viewFor } from "./released_answers.ts";

const UNKNOWN_HASH =
  "is that of no current packet. Pass the names, --skills, --checkpoints and --force that made the packet";

/** Stores a packet for each domain; with a judge, also has them answered. */
export async function writeReviewPackets(
  context: AssessContext,
  { judge, progress }: JudgingHooks,
): Promise<{ packets: ReviewsPacket[]; list: PacketList; answers?: AnswerOutcome[] }> {
  const judgments = new AssessJudgments(context);
  const packets = await judgments.packets(await runSkills(context, { reviewsOnly: true }));
  if (packets.length === 0) {
    throw new UserError(
      "no review applies to this project",
      "assess shows why; --force ignores preconditions",
    );
  }
  const list = storePackets(judgments, packets);
  const answers = judge &&
    await progress("Judging", packets.length, (done) => judgeReviews(judgments, packets, judge, done));
  return { packets, list, answers };
}

/** A reply's hash says which packet it answers: one of reviews, or one of failures to sort. */
export async function importReviews(
  context: AssessContext,
  replies: readonly Reply[],
): Promise<AnswerOutcome[]> {
  const judgments = new AssessJudgments(context);
  const runs = await runSkills(context, { reviewsOnly: true });
  // On another machine no packet is stored, but the same content gives the same hash.
  const current = lazy(() => judgments.packets(runs.filter(({ skill }) => !skill.unasked)));
  return await importReplies(replies, async (hash) => {
    if (hash === undefined) return { name: null, reason: UNKNOWN_HASH };
    const packet = judgments.store().findPacket(hash) ??
      (await current()).find(({ packetHash }) => packetHash === hash);
    if (!packet) return await findSorting(judgments, hash) ?? { name: null, reason: UNKNOWN_HASH };
    return {
      ...await judgeableReviews(judgments, packet),
      changes: await changesSince(judgments, runs, packet),
    };
  });
}

export function judgeReviews(
  judgments: AssessJudgments,
  packets: readonly ReviewsPacket[],
  judge: Judge,
  onProgress: (done: number) => void,
): Promise<AnswerOutcome[]> {
  return judgeEach(judge, packets, (packet) => judgeableReviews(judgments, packet), onProgress);
}

async function judgeableReviews(
  judgments: AssessJudgments,
  packet: ReviewsPacket,
): Promise<Judgeable<ReviewsAnswer>> {
  const files = viewFor(await judgments.files(), packet);
  return {
    name: packet.subject.domain,
    packet,
    answerRules: reviewsAnswerRules(packet.questions.map(({ id }) => id), files),
    store: {
      save: (name, _, answer, keys) =>
        judgments.store().save(name, packet, bindQuotes(files, packet, answer as ReviewsAnswer), keys),
    },
    keys: await judgments.keysFor(packet),
    summary: ({ reviews }) => countVerdicts(Object.values(reviews).map(({ status }) => status)),
  };
}

/** The first change is enough to refuse the answer, and the other questions tend to repeat it. */
async function changesSince(
  judgments: AssessJudgments,
  runs: readonly SkillRun[],
  packet: ReviewsPacket,
): Promise<string[]> {
  const { domain } = packet.subject;
  const open = (await judgments.pending(runs, (other) => other === domain)).get(domain) ?? [];
  for (const { id } of packet.questions) {
    const review = reviewAskedAs(open, packet, id);
    if (!review) {
      return [`${id} is not among this run's reviews; pass the names and flags that made the packet`];
    }
    const lapse = lapseOf(review, packet, id);
    if (lapse !== undefined) return [lapse];
  }
  const isOurs = judgments.store().own.findPacket(packet.packetHash) ||
    await judgments.isAboutProject(packet);
  return isOurs ? [] : ["the packet was made for another project"];
}
