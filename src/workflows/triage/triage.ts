// Reviews many skills and writes the result folder. An interrupted run writes what it has.
import { ResultCache } from "../../catalog/cache.ts";
import { type Catalog, type CatalogRequest, withCatalog } from "../../catalog/catalog.ts";
import { type WholeChange, withAffectedSkills } from "../../catalog/changes.ts";
import { coverageOf } from "../../catalog/coverage.ts";
import { importedReviews } from "../../catalog/imported_reviews.ts";
import { isEmpty, lintPluginFiles, NO_PLUGIN_LINT, pathsOf } from "../../catalog/plugin_files.ts";
import type { PoolLimits } from "../../catalog/pool.ts";
import { type Progress, scan, type ScanOptions, type ScanResult } from "../../catalog/scan.ts";
import { type Selection, selectSkills } from "../../catalog/select.ts";
import { editNotices, type UnreadEdits, unreadEditsDuring } from "../../catalog/work_tree.ts";
import type { Baseline } from "../../engine/baseline.ts";
import { describeOverrides } from "../../engine/finding_settings.ts";
import type { Traits } from "../../kinds/catalog/traits.ts";
import type { SkillSite } from "../../kinds/skill/discover.ts";
import { objectId } from "../../kinds/skill/freeze.ts";
import { findEntry } from "../../project/snapshot.ts";
import { withNextStep } from "../../quality/next.ts";
import type { SemanticReview } from "../../quality/record.ts";
import type { ScoreLimits } from "../../quality/score_gate.ts";
import { versionsOf } from "../../quality/versions.ts";
import { hashJson } from "../../store/hash.ts";
import type { PrivateFolder } from "../../store/private_folder.ts";
import { openResultFolder } from "../../store/result_folder.ts";
import {
  type Asked,
  compareSkills,
  conclude,
  type ScoreBefore,
  type Shard,
  type TriageResult,
  type TriageRun,
  writeResults,
} from "./conclude.ts";
import { restated, type TriageOutline } from "./summary.ts";

export interface TriageRequest extends CatalogRequest, PoolLimits, ScoreLimits {
  asked: Asked;
  resultDir?: string;
  cache: boolean;
  maxSkills?: number;
  baseline?: string;
  shard?: Shard;
  progress: Progress;
}

export interface TriageOutcome extends TriageResult {
  recordsPath: string;
  edits: UnreadEdits;
  notices: string[];
}

export function triage(paths: readonly string[], request: TriageRequest): Promise<TriageOutcome> {
  return withCatalog(request, paths, async (catalog) => {
    const folder = openResultFolder(catalog.snapshot, request.resultDir);
    const named = await selectSkills(catalog, paths, { withPluginFiles: true });
    const baseline = request.baseline === undefined
      ? undefined
      : await (await import("../../catalog/baseline_file.ts")).loadBaseline(catalog, request.baseline);
    const { concurrency, signal } = request;
    const cache = request.cache && catalog.mergeBase
      ? new ResultCache({ ...catalog, mergeBase: undefined }, folder, "lint")
      : undefined;
    const change = await withAffectedSkills(catalog, named, { concurrency, signal, cache });
    const [edits, result] = await unreadEditsDuring(
      () => reviewSelection(catalog, change, folder, baseline, request),
      catalog.snapshot,
      catalog.sites,
      { scopes: named.scopes, scripts: named.pluginFiles.scripts },
      request.changed && "Stage with git add",
    );
    return {
      ...result,
      recordsPath: await writeResults(folder, result, request.baseline),
      edits,
      notices: [...catalog.notices, ...editNotices(edits)],
    };
  });
}

async function reviewSelection(
  catalog: Catalog,
  { selection, otherTraits }: WholeChange,
  folder: PrivateFolder,
  baseline: Baseline | undefined,
  request: TriageRequest,
): Promise<TriageResult> {
  const { snapshot, options: settings } = catalog;
  const { shard, concurrency, signal } = request;
  const own = inShard(selection.sites, shard);
  const sites = own.slice(0, request.maxSkills);
  // Imported reviews join a record after the cache, which holds local results only.
  const semantic = await importedReviews(catalog, own, request.resultDir);
  const cache = request.cache ? new ResultCache(catalog, folder, "triage") : undefined;
  const { results, cacheHits, interrupted, remember } = await request.progress(
    sites.length,
    (onProgress) => reviewSkills(catalog, sites, { concurrency, signal, cache, onProgress }),
  );
  const done = sites.flatMap((site) =>
    results.has(site.id) ? [{ id: site.id, site, ...results.get(site.id)! }] : []
  );
  // The first shard takes them all, since a marketplace is compared with its plugins.
  const hasOthers = !interrupted && (shard?.index ?? 1) === 1 && !isEmpty(selection.pluginFiles);
  const others = hasOthers
    ? await lintPluginFiles(catalog, selection.pluginFiles, {
      concurrency,
      signal,
      cache: request.cache ? new ResultCache(catalog, folder, "lint") : undefined,
    })
    : NO_PLUGIN_LINT;
  const run: TriageRun = {
    asked: request.asked,
    facts: {
      source: { origin: snapshot.origin, commit: snapshot.commit ?? null },
      shard,
      discovered: own.length,
      cacheHits,
      stopState: interrupted ? "interrupted" : sites.length < own.length ? "max_skills" : "completed",
      skippedPaths: selection.skipped,
      ignoredSkills: selection.ignored,
      policy: settings.policy.name,
      overrides: describeOverrides(settings),
      versions: versionsOf(settings),
    },
    settings,
    records: new Map(done.map(({ id, record }) => [id, withReview(record, semantic.get(id))])),
    digests: done.map(({ id, outline: { digest } }) =>
      semantic.has(id) ? withNextStep({ ...digest, semantic: semantic.get(id) }) : digest
    ),
    traits: () => [
      ...done.flatMap(({ outline }) => outline.traits ? JSON.parse(outline.traits) as Traits : []),
      ...inShard(otherTraits, shard),
    ],
    others,
    scoresBefore: catalog.earlier && !interrupted
      ? await scoresBefore(catalog, sites, catalog.earlier, { concurrency, signal })
      : undefined,
    coverage: coverageOf(
      catalog,
      {
        ...selection,
        ignored: [...selection.ignored, ...hasOthers ? [] : pathsOf(selection.pluginFiles)],
        isCutShort: done.length < own.length,
      },
      done.map(({ site, outline }) => ({ site, findings: outline.digest.findings })),
      others,
    ),
  };
  if (shard) {
    const input = { digest: await inputDigest(catalog, selection), base: catalog.base?.commit };
    (await import("./shards.ts")).writeShard(folder, shard, input, run, baseline);
    // A part of a catalog cannot tell which skill is nearest to which.
    return conclude(run, { findings: [], silenced: [] }, baseline, request);
  }
  const compared = catalog.mergeBase
    ? compareSkills(run)
    : await remember("catalog", () => compareSkills(run));
  return conclude(run, compared, baseline, request);
}

function reviewSkills(
  catalog: Catalog,
  sites: readonly SkillSite[],
  options: ScanOptions,
): Promise<ScanResult<TriageOutline>> {
  return scan(catalog, sites, {
    worker: "triage",
    handler: async () => (await import("./handler.ts")).reviewHandler,
    setup: undefined,
  }, options);
}

/** By id. */
async function scoresBefore(
  catalog: Catalog,
  sites: readonly SkillSite[],
  sitesBefore: ReadonlyMap<string, SkillSite>,
  limits: PoolLimits,
): Promise<Map<string, ScoreBefore>> {
  const { results } = await reviewSkills(
    { ...catalog, snapshot: catalog.mergeBase!, mergeBase: undefined },
    sites.flatMap(({ folder }) => sitesBefore.get(folder) ?? []),
    limits,
  );
  limits.signal.throwIfAborted();
  return new Map(sites.map(({ id, folder }): [string, ScoreBefore] => {
    const earlier = sitesBefore.get(folder);
    if (!earlier) return [id, null];
    const { digest, unfetched } = results.get(earlier.id)!.outline;
    return [id, digest.local_quality_score ?? { unreadable: digest.findings[0]!.message, unfetched }];
  }));
}

function withReview(record: Uint8Array, semantic: SemanticReview | undefined): Uint8Array {
  return semantic ? restated(record, { semantic }) : record;
}

function inShard<T>(items: readonly T[], shard: Shard | undefined): readonly T[] {
  return shard ? items.filter((_, at) => at % shard.count === shard.index - 1) : items;
}

async function inputDigest(
  { snapshot, mergeBase }: Catalog,
  { sites, unchanged = [], pluginFiles }: Selection,
): Promise<string> {
  const configs = pluginFiles.configs.map(({ path }) => findEntry(snapshot, path)!);
  const entries = [...sites, ...unchanged, ...pluginFiles.prompts].flatMap(({ entries }) => entries);
  const contents: string[] = [];
  // In plain folders, a file has no id until it is read.
  for (const entry of [...entries, ...configs]) {
    contents.push(entry.path + (entry.oid ?? await objectId(snapshot, entry)));
  }
  return hashJson([mergeBase?.commit, contents]);
}
