// The work that a task's packet shows, and the work that it leaves out.
import type { PacketSources } from "../../../judgment/budget.ts";
import type { Omitted, Packet } from "../../../judgment/packet.ts";
import { unreadAmong } from "../../../judgment/unread.ts";
import { listSome, plural } from "../../../text/strings.ts";
import type { TaskCheckpoint } from "../decide/verdict.ts";
import { type ReviewedWork, someOf, type Work } from "../task/work.ts";
import { DIFF_PREFIX, diffSources } from "./diff_sources.ts";

export const NO_WORK_NOTE = "No tracked file has changed in this stage, so the packet shows none of the work";

const NO_HISTORY: Omitted = { path: "the diff", reason: "there is no Git history" };

const NO_STAGE_START: Omitted = {
  path: "the stage's commits",
  reason: "it is not known where the stage began",
};

export async function diffOf(
  work: Work | undefined,
  checkpoint: TaskCheckpoint,
): Promise<PacketSources & { notes: string[]; work: ReviewedWork | null }> {
  const executing = checkpoint !== "post-plan";
  if (!work) {
    const notes = executing ? ["There is no Git history, so the judge sees no diff"] : [];
    return {
      sources: [],
      omitted: [NO_HISTORY],
      notes,
      work: null,
    };
  }
  const base = await work.baseOfPacket(checkpoint);
  const files = await work.changes(base, executing ? "on disk" : "committed");
  const { sources, omitted } = await diffSources(work.root, base, files);
  const untracked = executing ? await work.untracked() : [];
  const hidden = executing ? await work.hiddenWork() : [];
  const isBlind = executing && await work.knownStageStart() === undefined;
  return {
    sources,
    omitted: [
      ...omitted,
      ...isBlind ? [NO_STAGE_START] : [],
      ...someOf(untracked.map((path) => ({ path, reason: "untracked" }))),
      ...someOf(hidden),
      { path: "the project's other files", reason: "not in the diff" },
    ],
    notes: [
      ...isBlind
        ? [
          "Git does not show where the stage began, so committed work is not in the packet. Fetch the whole history, commit the task's folder, or set created in .status.json",
        ]
        : [],
      ...sources.length < files.length
        ? [`The packet leaves out ${plural(files.length - sources.length, "changed file")}`]
        : [],
      ...executing && !isBlind && files.length === 0 ? [NO_WORK_NOTE] : [],
      ...untracked.length > 0 ? [`Untracked, so not reviewed until git add: ${listSome(untracked)}`] : [],
      ...hidden.length > 0
        ? [`No diff shows the changes to ${listSome(hidden.map(({ path }) => path))}`]
        : [],
    ],
    work: {
      base,
      files: work.digests(files.map(({ path }) => path)),
      details: executing ? await work.details(base) : undefined,
    },
  };
}

/** The work that a packet does not show. `omitted` lists only the first files, so the subject's list decides. */
export function unshownWork({ subject, sources, omitted }: Packet<{ work: ReviewedWork | null }>): Omitted[] {
  const shown = new Set(sources.map(({ path }) => path));
  const reasons = new Map(omitted.map(({ path, reason }) => [path, reason]));
  const files = Object.keys(subject.work?.files ?? {}).filter((path) => !shown.has(DIFF_PREFIX + path));
  return unreadAmong([
    ...[NO_HISTORY, NO_STAGE_START].filter(({ path }) => reasons.has(path)),
    ...files.map((path) => ({ path, reason: reasons.get(DIFF_PREFIX + path) ?? "it is not in the packet" })),
  ]);
}
