import { type Catalog, type CatalogRequest, withCatalog } from "../../catalog/catalog.ts";
import { findSkill } from "../../catalog/names.ts";
import { type Coverage, coverageOf } from "../../catalog/coverage.ts";
import { freezeFrom } from "../../catalog/freezing.ts";
import { importedReviews } from "../../catalog/imported_reviews.ts";
import {
  filterPluginFiles,
  findPluginFiles,
  lintPluginFiles,
  notAmong,
  type PluginFiles,
  type PluginLint,
} from "../../catalog/plugin_files.ts";
import { unignoredFiles } from "../../catalog/select.ts";
import { lintSharedScripts } from "../../catalog/shared_scripts.ts";
import { editNotices, type UnreadEdits, unreadEditsDuring } from "../../catalog/work_tree.ts";
import { compareFindings, type Finding } from "../../engine/finding.ts";
import { listed } from "../../engine/limits.ts";
import type { SkillSite } from "../../kinds/skill/discover.ts";
import type { FrozenSkill } from "../../kinds/skill/freeze.ts";
import type { Policy } from "../../kinds/skill/policy/built_in.ts";
import type { Snapshot } from "../../project/snapshot.ts";
import { buildTree, treeSourceOf } from "../../project/tree.ts";
import { withNextStep } from "../../quality/next.ts";
import type { SkillRecord } from "../../quality/record.ts";
import { Reviewer } from "../../quality/review.ts";
import { applyScoreGates, type ScoreGates } from "../../quality/score_gate.ts";
import { jsonDocument } from "../../report/json.ts";
import { openResultFolder, storedPath } from "../../store/result_folder.ts";
import { stringField } from "../../text/front_matter.ts";

export interface ReviewRequest extends CatalogRequest {
  minScore?: number;
  mergeGate?: boolean;
  baseline?: string;
  resultDir?: string;
}

export interface SingleReview {
  record: SkillRecord;
  /** The id, or for a skill at the root, whose id is ".", its name. */
  title: string;
  /** All of them, for the gate. The record lists only the first of each rule. */
  findings: Finding[];
  frozen: FrozenSkill;
  policy: Policy;
  source: Pick<Snapshot, "origin" | "commit">;
  coverage: Coverage;
  scoreGates: ScoreGates | undefined;
  edits: UnreadEdits;
  notices: string[];
}

/** Reviews a skill and stores its record. A merge-gate record is kept apart, since its P0 is not the skill's own. */
export function reviewOne(name: string, request: ReviewRequest): Promise<SingleReview> {
  return withCatalog(request, [name], async (catalog) => {
    const { snapshot, options } = catalog;
    const { mergeGate, resultDir } = request;
    const site = await findSkill(catalog, name);
    const baseline = request.baseline === undefined
      ? undefined
      : await (await import("../../catalog/baseline_file.ts")).loadBaseline(catalog, request.baseline);
    const folder = openResultFolder(snapshot, resultDir);
    const files = await findPluginFiles(catalog, [site.folder]);
    const [edits, frozen] = await unreadEditsDuring(() => freezeFrom(catalog, site), snapshot, [site], files);
    const review = new Reviewer(options).review(frozen, buildTree(treeSourceOf(snapshot)), mergeGate);
    folder.write(
      `${mergeGate ? "merge-gate-results" : "results"}/${storedPath(site.id)}.json`,
      jsonDocument(review.record),
    );
    const others = await lintOtherFiles(catalog, site, files);
    const all = [...review.findings, ...notAmong(others.findings, review.findings)].sort(compareFindings);
    const findings = baseline?.mark(all) ?? all;
    const semantic = (await importedReviews(catalog, [site], resultDir)).get(site.id);
    return {
      record: withNextStep({ ...review.record, findings: listed(findings), semantic }),
      title: site.id === "." && review.skill && stringField(review.skill.frontMatter, "name") || site.id,
      scoreGates: applyScoreGates([{ skillId: site.id, after: review.record.local_quality_score }], request),
      findings,
      frozen,
      policy: options.policy,
      source: snapshot,
      coverage: coverageOf(catalog, { scopes: [], skipped: [], ignored: [] }, [{
        site,
        findings: review.findings,
      }], others),
      edits,
      notices: [...catalog.notices, ...editNotices(edits)],
    };
  });
}

/**
 * A skill's folder may be a plugin too.
 * Its other files, and the scripts that it runs from elsewhere, have findings but no part in the score.
 */
async function lintOtherFiles(
  catalog: Catalog,
  { entries }: SkillSite,
  found: PluginFiles,
): Promise<PluginLint> {
  const own = new Set(entries.map(({ path }) => path));
  const files = filterPluginFiles(found, (path) => own.has(path));
  // What a marketplace says of a skill is, like the catalog's findings, for lint and triage.
  files.above = [];
  const lint = await lintPluginFiles(catalog, files, {
    concurrency: 1,
    signal: new AbortController().signal,
  });
  const inside = lint.findings.filter(({ path }) => own.has(path));
  const elsewhere = unignoredFiles(catalog, found).scripts.filter(({ path }) => !own.has(path));
  const shared = await lintSharedScripts(catalog, elsewhere);
  return { ...lint, findings: [...inside, ...shared] };
}
