// Runs every rule on some skills of a catalog. It reads only through the catalog's snapshot, so the library uses it too.
import type { Catalog } from "../../catalog/catalog.ts";
import { lintSkills, type SkillLintOptions, traitsIn } from "../../catalog/lint_skills.ts";
import { lintPluginFiles, notAmong, type PluginFiles, type PluginLint } from "../../catalog/plugin_files.ts";
import { compareText } from "../../core/collections.ts";
import { Interrupted } from "../../core/errors.ts";
import { isWithin, lastSegment, parentOf, resolveFrom } from "../../core/paths.ts";
import { withoutUsedComments } from "../../engine/comments.ts";
import { compareSeverity, type Finding, uncheckedAmong } from "../../engine/finding.ts";
import { lintCatalog } from "../../kinds/catalog/findings.ts";
import type { Traits } from "../../kinds/catalog/traits.ts";
import { CHECKPOINTS_FILE } from "../../kinds/checkpoints/checkpoint.ts";
import type { Inspector } from "../../kinds/checkpoints/lint.ts";
import type { SkillSite } from "../../kinds/skill/discover.ts";
import { triggerCandidates } from "../../kinds/triggers/find.ts";
import type { Entry } from "../../project/snapshot.ts";
import { nearMiss } from "../../text/nearest.ts";
import type { CheckpointsPlace, FileFindings } from "./file_findings.ts";
import { withNotes } from "./notes.ts";

export interface FindOptions extends SkillLintOptions {
  /** Lends a sandbox for the shell and jq text of checkpoints. Without one, that text stays unchecked. */
  withInspector?<T>(action: (inspector: Inspector) => Promise<T>): Promise<T>;
  /** Of further skills that the catalog's rules compare these with. */
  otherTraits?: readonly Traits[];
}

export interface LintInputs {
  sites: readonly SkillSite[];
  pluginFiles: PluginFiles;
  /** The folders that were asked for. Default: the whole project. */
  scopes?: readonly string[];
  /** The files that may hold labelled requests. Default: all whose path suggests it. */
  triggerFiles?: readonly Entry[];
}

export interface Found extends FileFindings {
  /** Each skill with its own findings. */
  examined: { site: SkillSite; findings: Finding[] }[];
  checkpointFiles: number;
  others: PluginLint;
  cacheHits: number;
}

/** The findings come in the order of their places. */
export async function findProblems(
  catalog: Catalog,
  { sites, pluginFiles, scopes = [""], triggerFiles = triggerCandidates(catalog.snapshot.entries) }:
    LintInputs,
  options: FindOptions,
): Promise<Found> {
  const { otherTraits = [], withInspector } = options;
  const { results, cacheHits, interrupted, remember } = await lintSkills(catalog, sites, options);
  if (interrupted) throw new Interrupted();

  const compare = (): Pick<FileFindings, "findings" | "silenced"> =>
    lintCatalog([...traitsIn(results.values()), ...otherTraits], catalog.options, (id) => results.has(id));
  const compared = otherTraits.length > 0 ? compare() : await remember("catalog", compare);

  const places = sites.flatMap((site) =>
    checkpointsOf(site, results.get(site.id)!.outline.checkpoints) ?? []
  );
  const checkpoints = places.length === 0 ? [] : await remember("checkpoints", async () => {
    const { lintCheckpointFiles } = await import("./checkpoints.ts");
    const lintAll = (inspector?: Inspector): Promise<FileFindings[]> =>
      lintCheckpointFiles(catalog, places, inspector);
    return await (withInspector ? withInspector(lintAll) : lintAll());
  });

  const triggers = triggerFiles.length === 0
    ? []
    : [await (await import("./triggers.ts")).lintTriggers(catalog, scopes, triggerFiles)];

  const parts = [...sites.map(({ id }) => results.get(id)!.outline), compared, ...checkpoints, ...triggers];
  const others = await lintPluginFiles(catalog, pluginFiles, options);
  const ofSkills = parts.flatMap((part) => part.findings);
  const all = withNotes([...ofSkills, ...notAmong(others.findings, ofSkills)], catalog, scopes);
  const silenced = [...parts, others].flatMap((part) => part.silenced);
  const findings = withoutUsedComments(withoutRepeats(all.sort(comparePlaces)), silenced);
  return {
    findings,
    silenced: silenced.sort((a, b) => compareText(a.path, b.path) || a.line - b.line),
    unchecked: [
      ...uncheckedAmong(findings),
      ...[...checkpoints, ...triggers].flatMap(({ unchecked }) => unchecked),
      ...misnamedCheckpoints(sites, places),
    ],
    examined: sites.map((site) => ({ site, findings: results.get(site.id)!.outline.findings })),
    checkpointFiles: places.length,
    others,
    cacheHits: cacheHits + others.cacheHits,
  };
}

function checkpointsOf(
  { id, folder, entries }: SkillSite,
  declared: string | undefined,
): CheckpointsPlace | undefined {
  const path = resolveFrom(folder, declared ?? CHECKPOINTS_FILE);
  const isOwn = path !== undefined && isWithin(folder, path) && entries.some((entry) => entry.path === path);
  return isOwn ? { skillId: id, path } : undefined;
}

function misnamedCheckpoints(sites: readonly SkillSite[], places: readonly CheckpointsPlace[]): string[] {
  const linted = new Set(places.map(({ skillId }) => skillId));
  return sites.filter(({ id }) => !linted.has(id)).flatMap(({ folder, entries }) =>
    entries.map(({ path }) => path).filter((path) =>
      parentOf(path) === folder && isNearCheckpoints(lastSegment(path))
    )
  ).map((path) => `${path} was not read: a skill's checkpoints are in ${CHECKPOINTS_FILE}`);
}

function isNearCheckpoints(name: string): boolean {
  return /^\.?ch.*\.y/i.test(name) &&
    nearMiss(name.replace(/\.(?:txt|bak)$/, ""), [CHECKPOINTS_FILE]) !== undefined;
}

function comparePlaces(a: Finding, b: Finding): number {
  return compareText(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0) || compareSeverity(a, b) ||
    (a.column ?? 0) - (b.column ?? 0) || compareText(a.rule, b.rule) || compareText(a.message, b.message);
}

/** A file of a skill inside another skill is read for both. */
function withoutRepeats(sorted: readonly Finding[]): Finding[] {
  return sorted.filter((finding, at) => at === 0 || comparePlaces(sorted[at - 1]!, finding) !== 0);
}
