// What an answer to a packet of release 0.1.0 is bound to. That release chose other files for a review.
import { ancestorsOf, childOf } from "../../../core/paths.ts";
import { CHECKPOINTS_FILE } from "../../../kinds/checkpoints/checkpoint.ts";
import type { ReviewsPacket } from "./packet.ts";
import type { ProjectFile } from "./project_file.ts";
import type { ProjectFiles } from "./project_files.ts";

export function isReleased({ subject }: ReviewsPacket): boolean {
  return subject.namesNotFound === undefined;
}

/** The project as the maker of `packet` saw it. */
export function viewFor(project: ProjectFiles, packet: ReviewsPacket): ProjectFiles {
  return isReleased(packet) ? project.asReleased(packet.subject.files) : project;
}

/**
 * The path that `file` had in `packet`, if it has moved with its skill since. The release filled a review
 * without a target with whatever files there were, those of the skills included.
 */
export function pathBeforeMove(project: ProjectFiles, packet: ReviewsPacket, file: ProjectFile): string {
  const skill = ancestorsOf(file.path).find((folder) =>
    folder !== "" && ["SKILL.md", CHECKPOINTS_FILE].some((name) => project.has(childOf(folder, name)))
  );
  if (skill === undefined || packet.sources.some(({ path }) => path === file.path)) return file.path;
  const inSkill = file.path.slice(skill.length);
  const before = packet.sources.find(({ path, sha256 }) =>
    path.endsWith(inSkill) && sha256 === file.digest() && !project.has(path)
  );
  return before?.path ?? file.path;
}
