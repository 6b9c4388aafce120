// The folders that a lock lists as skills, and that have no SKILL.md any more.
import { basename, resolve } from "node:path";
import type { UserPlaces } from "../../clients/folders.ts";
import { ancestorsOf } from "../../core/paths.ts";
import { type Disk, shownPath } from "./disk.ts";
import type { Installed } from "./installed.ts";
import { LOST_ENTRY_FILE } from "./lock_hashes.ts";
import type { Locks } from "./locks.ts";
import type { AuditReport } from "./schema.ts";

/** `found` are the folders of the skills that are there. */
export function lostSkills(
  at: UserPlaces,
  locks: Locks,
  found: readonly string[],
  { disk, installed }: { disk: Disk; installed: Installed | undefined },
): AuditReport["skills"] {
  const withSkills = new Set(found.flatMap((folder) => [folder, ...ancestorsOf(folder)]));
  const folders = installed?.others ??
    [...disk.listed].map(([real, path]) => ({ real, place: resolve(at.here, path) }));
  const lost = new Map<string, AuditReport["skills"][number]>();
  for (const { real, place } of folders) {
    const path = disk.listed.get(real) ?? shownPath(at, real);
    if (withSkills.has(path) || lost.has(real)) continue;
    const { lock, lockFile } = locks.verify(real, [place]);
    if (lock !== "changed") continue;
    const nothing = { capabilities: [], runTimeAddresses: [] };
    lost.set(real, { name: basename(place), path, ...nothing, lock, lockFile, lockNote: LOST_ENTRY_FILE });
  }
  return [...lost.values()];
}
