import { Interrupted } from "../core/errors.ts";
import type { Catalog } from "../skill/catalog.ts";
import type { SkillSite } from "../skill/discover.ts";
import type { FrozenSkill } from "../skill/freeze.ts";
import { type PoolLimits, runPool } from "../skill/pool.ts";
import { buildTree, treeSourceOf } from "../snapshot/tree.ts";
import type { RecordCache, Reviewed } from "./cache.ts";

export interface ScanOptions extends PoolLimits {
  resume: boolean;
  onProgress(done: number): void;
}

export interface ScanResult {
  /** Records as JSON, by skill id. */
  records: Map<string, string>;
  cacheHits: number;
  interrupted: boolean;
}

export async function scan(
  catalog: Catalog,
  sites: readonly SkillSite[],
  cache: RecordCache,
  options: ScanOptions,
): Promise<ScanResult> {
  const result: ScanResult = { records: new Map(), cacheHits: 0, interrupted: false };
  const tree = buildTree(treeSourceOf(catalog.snapshot));
  const keys = new Map<string, string>();
  const finish = (id: string, json: string): void => options.onProgress(result.records.set(id, json).size);
  const reuse = (skill: SkillSite | FrozenSkill): boolean => {
    const key = cache.keyOf(skill);
    keys.set(skill.id, key);
    const json = options.resume ? cache.find(key, tree) : undefined;
    if (json === undefined) return false;
    result.cacheHits++;
    finish(skill.id, json);
    return true;
  };
  // Git names a file's content without reading it; on disk it must be read first.
  const onDisk = catalog.snapshot.origin === "worktree";
  try {
    await runPool<null, Reviewed>(catalog, onDisk ? sites : sites.filter((site) => !reuse(site)), options, {
      worker: "triage",
      setup: null,
      settle: onDisk ? reuse : undefined,
      onBatch(replies): void {
        cache.save(replies.map(({ skill: { id }, reply }) => ({ id, key: keys.get(id)!, reviewed: reply })));
        for (const { skill, reply } of replies) finish(skill.id, reply.json);
      },
    });
  } catch (error) {
    if (!(error instanceof Interrupted) && !options.signal.aborted) throw error;
    result.interrupted = true;
  }
  return result;
}
