// A `.skill` archive among the files can be installed as it is, and need not hold what its source beside it does.
import { ancestorsOf } from "../../core/paths.ts";
import type { Opened } from "./named.ts";

/** One inside a skill is that skill's own finding. */
export function notePackedSkills({ snapshot, disk }: Opened, skillFolders: readonly string[]): void {
  const skills = new Set(skillFolders);
  for (const { path } of snapshot.entries) {
    if (!path.endsWith(".skill") || ancestorsOf(path).some((up) => skills.has(up))) continue;
    disk.unread.set(path, "it is a packed skill. Name it to audit it");
  }
}
