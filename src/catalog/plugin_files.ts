// Lints the files that are not skills: commands and agents in the pool, as skills are, and the others on this thread.
import { compareText, unique } from "../core/collections.ts";
import { Interrupted } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import type { SilencedFinding } from "../engine/comments.ts";
import { type Finding, identityOf } from "../engine/finding.ts";
import type { ConfigSite } from "../kinds/plugin/config.ts";
import { findConfigs } from "../kinds/plugin/configs.ts";
import { ignoreMatcher } from "../engine/finding_settings.ts";
import { discoverPlugins } from "../kinds/plugin/discover.ts";
import { findPrompts } from "../kinds/plugin/prompts.ts";
import { discoverSkills, type SkillSite } from "../kinds/skill/discover.ts";
import { findFlatFiles } from "../kinds/skill/flat_files.ts";
import { findEntry, type Snapshot } from "../project/snapshot.ts";
import { buildTree, type Tree, treeSourceOf } from "../project/tree.ts";
import type { Catalog } from "./catalog.ts";
import { lintSkills, restsOnNames, type SkillLintOptions } from "./lint_skills.ts";
import type { SharedScript } from "./named_scripts.ts";
import { findSharedScripts, lintSharedScripts } from "./shared_scripts.ts";

type Project = Pick<Catalog, "snapshot" | "plugins" | "sites">;

export interface PluginFiles {
  /** Commands, agents, and skills that were saved as one file. */
  prompts: SkillSite[];
  configs: ConfigSite[];
  /** Marketplaces above the scopes. They count only for what they say of the files in the scopes. */
  above: ConfigSite[];
  scripts: SharedScript[];
  scopes: readonly string[];
}

/** Plain data, so that a shard can keep it. */
export interface PluginLint {
  /** The files that were linted. Under `--changed`: those that the change edits or breaks. */
  paths: string[];
  findings: Finding[];
  silenced: SilencedFinding[];
  cacheHits: number;
}

export const NO_PLUGIN_FILES: PluginFiles = { prompts: [], configs: [], above: [], scripts: [], scopes: [] };
export const NO_PLUGIN_LINT: PluginLint = { paths: [], findings: [], silenced: [], cacheHits: 0 };

export async function findPluginFiles(
  { snapshot, plugins, sites }: Project,
  scopes: readonly string[],
): Promise<PluginFiles> {
  const isInScope = (path: string): boolean => scopes.some((scope) => isWithin(scope, path));
  const flatFiles = await findFlatFiles(snapshot, plugins, sites, isInScope);
  const configs = await findConfigs(snapshot, plugins, sites);
  return {
    prompts: [...await findPrompts(snapshot, plugins, sites, isInScope), ...flatFiles],
    configs: configs.filter(({ path, foundAt = [] }) => [path, ...foundAt].some(isInScope)),
    above: configs.filter(({ path, foundAt = [], format, root }) =>
      format === "marketplace" && ![path, ...foundAt].some(isInScope) &&
      scopes.some((scope) => isWithin(root, scope))
    ),
    scripts: await findSharedScripts({ snapshot, sites }, isInScope),
    scopes,
  };
}

export function pathsOf({ prompts, configs, scripts }: PluginFiles): string[] {
  return [...prompts.map(({ id }) => id), ...pathsIn([...configs, ...scripts])];
}

/** A file may have several sites. */
export function pathsIn(sites: readonly { path: string }[]): string[] {
  return unique(sites.map(({ path }) => path));
}

export function filterPluginFiles(files: PluginFiles, isKept: (path: string) => boolean): PluginFiles {
  return {
    prompts: files.prompts.filter(({ id }) => isKept(id)),
    configs: files.configs.filter(({ path }) => isKept(path)),
    above: files.above.filter(({ path }) => isKept(path)),
    scripts: files.scripts.filter(({ path }) => isKept(path)),
    scopes: files.scopes,
  };
}

export function isEmpty(files: PluginFiles): boolean {
  return pathsOf(files).length + files.above.length === 0;
}

/** Under `--changed`, a file that the change leaves alone reports only what the merge base did not have. */
export async function lintPluginFiles(
  catalog: Catalog,
  files: PluginFiles,
  options: SkillLintOptions,
): Promise<PluginLint> {
  if (isEmpty(files)) return NO_PLUGIN_LINT;
  const { snapshot, mergeBase } = catalog;
  const { isStale, ...now } = await lintAll(catalog, files, options);
  if (!mergeBase) return now;

  const plugins = await discoverPlugins(mergeBase);
  const earlier = { snapshot: mergeBase, plugins, sites: discoverSkills(mergeBase.entries, plugins) };
  const filesBefore = await findPluginFiles(earlier, files.scopes);
  const isEdited = (path: string): boolean => versionOf(snapshot, path) !== versionOf(mergeBase, path);
  const tree = buildTree(treeSourceOf(mergeBase));
  // Most commands and agents cannot have got a new finding, and so need not be linted a second time.
  const settled = new Set(
    filesBefore.prompts.filter((old) => !isEdited(old.id) && !isStale(old, tree)).map(({ id }) => id),
  );
  const faulty = new Set(now.findings.map(({ path }) => path));
  const prompts = filesBefore.prompts.filter(({ id }) => faulty.has(id) && !settled.has(id) && !isEdited(id));
  const before = await lintAll(
    { ...catalog, ...earlier, mergeBase: undefined },
    { ...filesBefore, prompts },
    { ...options, cache: undefined },
  );
  const old = new Set(before.findings.map(identityOf));
  const findings = now.findings.filter((finding) =>
    isEdited(finding.path) || !(settled.has(finding.path) || old.has(identityOf(finding)))
  );
  const broken = new Set(findings.map(({ path }) => path));
  return {
    paths: now.paths.filter((path) => isEdited(path) || broken.has(path)),
    findings,
    silenced: now.silenced.filter(({ path }) => isEdited(path)),
    cacheHits: now.cacheHits,
  };
}

/** A skill's rules read all its files, so they may have said the same of a plugin's file among them. */
export function notAmong(findings: readonly Finding[], ofSkills: readonly Finding[]): Finding[] {
  if (findings.length === 0) return [];
  const keyOf = ({ path, line, rule, severity }: Finding): string => [path, line, rule, severity].join("\0");
  const paths = new Set(findings.map(({ path }) => path));
  const known = new Set(ofSkills.filter(({ path }) => paths.has(path)).map(keyOf));
  return findings.filter((finding) => !known.has(keyOf(finding)));
}

async function lintAll(
  catalog: Catalog,
  files: PluginFiles,
  options: SkillLintOptions,
): Promise<PluginLint & { isStale(old: SkillSite, treeBefore: Tree): boolean }> {
  const { results, cacheHits, interrupted } = await lintSkills(catalog, files.prompts, {
    ...options,
    onProgress: undefined,
  });
  if (interrupted) throw new Interrupted();
  const sites = new Map(files.prompts.map((site) => [site.id, site]));
  const parts = files.prompts.map(({ id }) => results.get(id)!.outline);
  const agents = parts.flatMap(({ agent }) => agent ?? []);
  const compared = agents.length < 2
    ? []
    : [(await import("../kinds/catalog/agents.ts")).lintAgents(agents, catalog.options)];
  const all = [...parts, ...compared];
  const ofConfigs = await configFindings(catalog, files);
  return {
    paths: pathsOf(files).sort(compareText),
    findings: [
      ...all.flatMap(({ findings }) => findings),
      ...ofConfigs,
      ...notAmong(await lintSharedScripts(catalog, files.scripts), ofConfigs),
    ],
    silenced: all.flatMap(({ silenced }) => silenced),
    cacheHits,
    isStale(old, treeBefore): boolean {
      const site = sites.get(old.id);
      return !site || results.get(old.id)!.outline.findings.some(restsOnNames) ||
        JSON.stringify([old.role, old.placement]) !== JSON.stringify([site.role, site.placement]) ||
        results.get(old.id)!.probes().some(([path, kind]) => treeBefore(path) !== kind);
    },
  };
}

async function configFindings(catalog: Catalog, { configs, above, scopes }: PluginFiles): Promise<Finding[]> {
  if (configs.length + above.length === 0) return [];
  const results = await (await import("../kinds/plugin/lint.ts")).lintConfigs(catalog, [
    ...configs,
    ...above,
  ]);
  const isInScope = ({ path }: Finding): boolean => scopes.some((scope) => isWithin(scope, path));
  const isIgnored = ignoreMatcher(catalog.options);
  return [
    ...pathsIn(configs).flatMap((path) => results.get(path)!),
    ...pathsIn(above).flatMap((path) => results.get(path)!.filter(isInScope)),
  ].filter(({ path }) => catalog.options.ownedByRootSkill || !isIgnored(path));
}

function versionOf(snapshot: Snapshot, path: string): string {
  const entry = findEntry(snapshot, path);
  return [entry?.mode, entry?.oid, entry?.conflicted].join();
}
