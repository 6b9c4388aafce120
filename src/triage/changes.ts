// What `--changed` needs besides the changed skills: their earlier scores, and the traits of all the others.
import { childOf } from "../core/paths.ts";
import type { Catalog } from "../skill/catalog.ts";
import type { SkillSite } from "../skill/discover.ts";
import { type PoolLimits, runPool } from "../skill/pool.ts";
import type { Selection } from "../skill/select.ts";
import { openGitSnapshot } from "../snapshot/git_snapshot.ts";
import type { Reviewed } from "./cache.ts";
import type { Job } from "./scan.ts";

async function collect(
  catalog: Catalog,
  sites: readonly SkillSite[],
  limits: PoolLimits,
  setup: Job,
): Promise<Map<string, Reviewed>> {
  const found = new Map<string, Reviewed>();
  await runPool<Job, Reviewed>(catalog, sites, limits, {
    worker: "triage",
    setup,
    onBatch: (replies) => replies.forEach(({ skill, reply }) => found.set(skill.folder, reply)),
  });
  return found;
}

/** By id. Null for a skill that is new, or was unreadable. */
export async function scoresBefore(
  catalog: Catalog,
  sites: readonly SkillSite[],
  before: NonNullable<Selection["before"]>,
  limits: PoolLimits,
): Promise<Map<string, number | null>> {
  const snapshot = await openGitSnapshot(catalog.snapshot.root, before.commit);
  try {
    const reviews = await collect(
      { ...catalog, snapshot },
      sites.flatMap(({ folder }) => before.sites.get(folder) ?? []),
      limits,
      "review",
    );
    return new Map(
      sites.map((
        { id, folder },
      ) => [id, JSON.parse(reviews.get(folder)?.digest ?? "{}").local_quality_score ?? null]),
    );
  } finally {
    await snapshot.close();
  }
}

/** Reads only each `SKILL.md`. */
export async function traitsOfOthers(
  catalog: Catalog,
  sites: readonly SkillSite[],
  limits: PoolLimits,
): Promise<string[]> {
  const bare = sites.map((site) => ({
    ...site,
    entries: site.entries.filter(({ path }) => path === childOf(site.folder, site.entryName)),
  }));
  return [...(await collect(catalog, bare, limits, "traits")).values()].map(({ traits }) => traits);
}
