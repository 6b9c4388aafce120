// The skills that a client does not load, and so never offers to the model.
import type { ClientId } from "../../clients/ids.ts";
import { whyMissedAt } from "../../clients/misplaced.ts";
import { ancestorsOf } from "../../core/paths.ts";
import { loadFaults, refuses } from "../../kinds/skill/refusal.ts";
import { parseSkill } from "../../kinds/skill/skill.ts";
import type { DescribedSkill } from "../../kinds/triggers/read.ts";
import { MODE } from "../../project/snapshot.ts";

export function refusedBy(client: ClientId, skills: readonly DescribedSkill[]): Set<DescribedSkill> {
  const folders = new Set(skills.map(({ folder }) => folder));
  return new Set(skills.filter((skill) => {
    const isNested = ancestorsOf(skill.folder).some((up) => folders.has(up));
    return whyMissedAt(client, skill.folder, isNested) !== undefined || hasFault(client, skill);
  }));
}

/** An entry file that cannot be read is reported as that. */
function hasFault(client: ClientId, { site, bytes, contentId, description }: DescribedSkill): boolean {
  if (!bytes) return false;
  const files = [{ path: site.entryName, mode: MODE.file, oid: contentId, bytes }];
  const frozen = { ...site, files, unread: [], outside: [], unscanned: [], faults: [], transient: false };
  const skill = parseSkill(frozen, () => "absent");
  return !Array.isArray(skill) && loadFaults(skill).some((fault) => refuses(client, description, fault));
}
