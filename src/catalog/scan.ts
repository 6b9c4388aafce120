// Gets a result for each of many skills: from the cache where it has one, and else from the pool.
import { lazy } from "../core/collections.ts";
import { Interrupted } from "../core/errors.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import type { FrozenSkill } from "../kinds/skill/freeze.ts";
import { buildTree, treeSourceOf } from "../project/tree.ts";
import type { ResultCache } from "./cache.ts";
import type { Catalog } from "./catalog.ts";
import { type PackedReply, unpack, type Unpacked } from "./packed.ts";
import { type PoolLimits, type PoolTask, runPool } from "./pool.ts";

/** Shows how far `action` has come with `total` skills. */
export type Progress = <T>(
  total: number,
  action: (onProgress: (done: number) => void) => Promise<T>,
) => Promise<T>;

export interface ScanOptions extends PoolLimits {
  cache?: ResultCache;
  onProgress?(done: number): void;
}

export interface ScanResult<Outline> {
  /** By skill id. */
  results: Map<string, Unpacked<Outline>>;
  cacheHits: number;
  interrupted: boolean;
  /** Computes something of all these skills together, or takes it from the cache. */
  remember<T>(name: string, compute: () => T | Promise<T>): Promise<T>;
}

export async function scan<Outline>(
  catalog: Catalog,
  sites: readonly SkillSite[],
  task: PoolTask<undefined, PackedReply>,
  options: ScanOptions,
): Promise<ScanResult<Outline>> {
  const { cache, onProgress } = options;
  const results = new Map<string, Unpacked<Outline>>();
  const tree = lazy(() => buildTree(treeSourceOf(catalog.snapshot)));
  const keys = new Map<string, string>();
  let cacheHits = 0;
  let allCacheable = true;
  let interrupted = false;

  const finish = (id: string, packed: Uint8Array): void => {
    results.set(id, unpack(packed));
    onProgress?.(results.size);
  };
  const reuse = (skill: SkillSite | FrozenSkill): boolean => {
    // The names of a plugin's parts belong to the key, and only a frozen skill has them.
    if (!cache || (keys.has(skill.id) && !("partNames" in skill))) return false;
    // Git names a file's content without reading it. A file that was edited since must be read first.
    if ("entries" in skill && skill.entries.some(({ oid }) => oid === undefined)) return false;
    const key = cache.keyOf(skill);
    keys.set(skill.id, key);
    const stored = cache.find(key, (path) => tree()(path));
    if (!stored) return false;
    cacheHits++;
    finish(skill.id, stored);
    return true;
  };

  try {
    await runPool(catalog, sites.filter((site) => !reuse(site)), options, {
      ...task,
      settle: reuse,
      onBatch(replies): void {
        for (const { skill: { id }, reply: { packed, cacheable } } of replies) {
          if (cacheable) cache?.add(id, keys.get(id)!, packed);
          else allCacheable = false;
          finish(id, packed);
        }
        cache?.saveIfDue();
      },
    });
  } catch (error) {
    if (!(error instanceof Interrupted) && !options.signal.aborted) throw error;
    interrupted = true;
  }
  cache?.fold();
  const remember = async <T>(name: string, compute: () => T | Promise<T>): Promise<T> =>
    cache && allCacheable && !interrupted
      ? await cache.remember(name, sites.map(({ id }) => keys.get(id)).join(), compute)
      : await compute();
  return { results, cacheHits, interrupted, remember };
}
