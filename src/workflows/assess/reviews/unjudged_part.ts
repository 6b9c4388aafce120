// The part of a review's own target that its judge did not see, and where a failure could therefore hide.
import type { Obstacle } from "../../../sandbox/protocol.ts";
import { shapeOf } from "../../../sandbox/target.ts";
import { listSome } from "../../../text/strings.ts";
import { isOtherText } from "./encodings.ts";
import type { ReviewsPacket } from "./packet.ts";
import { orBlocked, type ProjectFile } from "./project_file.ts";
import { LET_IN, type ProjectFiles } from "./project_files.ts";

/** Why no packet can hold all of the target. Another answer would then be no better than the last. */
export function unshowablePart(
  project: ProjectFiles,
  target: string,
  files: readonly ProjectFile[],
): Obstacle | undefined {
  const obstacle = orBlocked(() => project.unseen(target)) ?? files.find((file) => file.obstacle)?.obstacle;
  if (obstacle) return { reason: project.shorten(obstacle.reason), hint: obstacle.hint };
  const notUtf8 = files.filter(isOtherText);
  if (notUtf8.length > 0) {
    return {
      reason: notSeen(notUtf8),
      hint: "A packet holds only UTF-8 text: convert it, or narrow the target",
    };
  }
  const nested = project.nestedIn(target);
  if (nested.length > 0) {
    return {
      reason: notSeen(nested),
      hint: "A packet holds no submodule: narrow the target, or pass --exclude",
    };
  }
  const isEmpty = files.length === 0 && shapeOf(target) === "literal" && project.existing(target).length > 0;
  return isEmpty ? { reason: `no file of ${target} can enter a packet`, hint: LET_IN } : undefined;
}

/** Those of a target's `files` that `packet` does not hold whole. */
export function partPastBudget(files: readonly ProjectFile[], packet: ReviewsPacket): Obstacle | undefined {
  const shown = new Set(packet.sources.filter(({ lines }) => !lines).map(({ path }) => path));
  const cut = files.filter((file) => !shown.has(file.path) && !file.withheld);
  if (cut.length === 0) return undefined;
  return { reason: notSeen(cut), hint: "Raise --budget for the next packet, or narrow the target" };
}

function notSeen(files: readonly ProjectFile[]): string {
  return `the judge did not see ${listSome(files.map(({ path }) => path))}`;
}
