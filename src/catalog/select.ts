import { modulePlace } from "../clients/run_files.ts";
import { lazy } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { ancestorsOf, isWithin, parentOf } from "../core/paths.ts";
import { ignoreMatcher, ROOT_SKILL } from "../engine/finding_settings.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import { clientsWith } from "../kinds/skill/placement.ts";
import { triggerCandidates } from "../kinds/triggers/find.ts";
import { type Entry, findEntry, isSymlink, MODE, type Snapshot } from "../project/snapshot.ts";
import { pathMatcher } from "../text/glob.ts";
import { nearMiss } from "../text/nearest.ts";
import type { Catalog } from "./catalog.ts";
import { findScopes, noSkillsError } from "./names.ts";
import {
  filterPluginFiles,
  findPluginFiles,
  NO_PLUGIN_FILES,
  pathsOf,
  type PluginFiles,
} from "./plugin_files.ts";
import { findSkipped, type SkippedPath } from "./skipped.ts";
import { ignoredSkillsNotice } from "./work_tree.ts";

export interface Selection {
  scopes: string[];
  sites: SkillSite[];
  skipped: SkippedPath[];
  pluginFiles: PluginFiles;
  /** The ids of skills, and the paths of other files, that the settings leave out. */
  ignored: string[];
  /** Under `--changed`: the skills in scope that are as they were. */
  unchanged?: SkillSite[];
}

/** The skills in `names`; under `--changed`, only those that differ from the merge base. */
export async function selectSkills(
  catalog: Catalog,
  names: readonly string[],
  { withPluginFiles = false } = {},
): Promise<Selection> {
  const { snapshot, mergeBase } = catalog;
  const pluginFilesIn = async (scopes: string[]): Promise<PluginFiles> =>
    withPluginFiles ? await findPluginFiles(catalog, scopes) : NO_PLUGIN_FILES;
  const scopes = await findScopes(
    catalog,
    names,
    async (path) => pathsOf(await pluginFilesIn([path])).length > 0,
  );
  const found = await pluginFilesIn(scopes);
  const otherPaths = new Set(pathsOf(found));
  const inScope = new Set(scopes);
  let sites = catalog.sites.filter(({ folder }) =>
    [folder, ...ancestorsOf(folder)].some((up) => inScope.has(up))
  );
  let skipped = (await findSkipped(snapshot, catalog.sites, scopes)).filter(({ path }) =>
    !otherPaths.has(path)
  );
  let unchanged: SkillSite[] | undefined;
  if (mergeBase) ({ sites, skipped, unchanged } = keepChanged(catalog, sites, skipped));
  else if (sites.length === 0 && !isWorthARun(found)) {
    throw await noSkillsError(catalog, scopes, skipped);
  }

  const pluginFiles = unignoredFiles(catalog, found);
  const keptPaths = new Set(pathsOf(pluginFiles));
  const kept = new Set(withoutIgnored(catalog, sites, pluginFiles));
  if (!snapshot.isPartial || scopes.includes("")) catalog.notices.push(...idleIgnores(catalog));
  const ignoredByGit = mergeBase ? undefined : await ignoredSkillsNotice(snapshot, scopes);
  if (ignoredByGit) catalog.notices.push(ignoredByGit);
  const isIgnored = ignoreMatcher(catalog.options);
  if (skipped.some(({ path }) => !isIgnored(path) && isInstalledLink(snapshot, path))) {
    catalog.notices.push("an installer's symlinks are not followed here. skillrev audit follows them");
  }
  return {
    scopes,
    sites: [...kept],
    skipped: skipped.filter(({ path }) => !isIgnored(path)),
    pluginFiles,
    ignored: [
      ...sites.filter((site) => !kept.has(site)).map((site) => site.id),
      ...[...otherPaths].filter((path) => !keptPaths.has(path)),
    ],
    unchanged: unchanged && withoutIgnored(catalog, unchanged),
  };
}

/** Most projects have a client's settings, so those alone must not hide that no skill was found. */
function isWorthARun(files: PluginFiles): boolean {
  const settings = new Set(
    files.configs.filter(({ format }) => format === "settings" || format === "other").map(({ path }) => path),
  );
  return pathsOf(files).some((path) =>
    !files.scopes.includes("") || !(settings.has(path) || modulePlace(path))
  );
}

/** The skills that the settings do not leave out. Only a change, or a plugin with no skill, may have none. */
export function withoutIgnored(
  catalog: Catalog,
  sites: readonly SkillSite[],
  others = NO_PLUGIN_FILES,
): SkillSite[] {
  const isIgnored = ignoreMatcher(catalog.options);
  const kept = sites.filter(({ id, folder }) =>
    (catalog.options.ownedByRootSkill && id === ROOT_SKILL) || !(isIgnored(id) || isIgnored(folder))
  );
  if (kept.length > 0 || catalog.mergeBase || (sites.length === 0 && pathsOf(others).length > 0)) return kept;
  throw new UserError(
    `${catalog.settings.source} ignores every skill that was found`,
    "Narrow its ignore section",
  );
}

/** The settings of a skill at the root must not hide its own files. */
export function unignoredFiles(catalog: Catalog, files: PluginFiles): PluginFiles {
  const isIgnored = ignoreMatcher(catalog.options);
  return catalog.options.ownedByRootSkill ? files : filterPluginFiles(files, (path) => !isIgnored(path));
}

/** The root may be the client's own folder, so its name counts too. */
function isInstalledLink(snapshot: Snapshot, path: string): boolean {
  const folder = parentOf(`${snapshot.root}/${path}`.replaceAll("\\", "/"));
  return findEntry(snapshot, path)?.mode === MODE.symlink && clientsWith("projectFolders", folder).length > 0;
}

/** A misspelt path, or a file of a skill, would otherwise be reported as left out. */
function idleIgnores({ options, sites, snapshot, settings }: Catalog): string[] {
  const skillFiles = lazy(() => new Set(sites.flatMap((site) => site.folder === "" ? [] : site.entries)));
  return options.ignores.flatMap(({ path, rules }) => {
    const matches = pathMatcher(path);
    if (sites.some(({ id, folder }) => matches(id) || matches(folder))) return [];
    const files = snapshot.entries.filter((entry) => matches(entry.path));
    if (files.length > 0) {
      const isIdle = !rules && files.every((file) => skillFiles().has(file)) &&
        triggerCandidates(files).length === 0;
      const advice = "A skill is read whole, so name its folder, or the rules to ignore";
      return isIdle ? [`${settings.source} ignores ${path}, which leaves nothing out. ${advice}`] : [];
    }
    const meant = nearMiss(path, sites.flatMap(({ id, folder }) => [id, folder]));
    return [
      `${settings.source} ignores ${path}, which matches nothing${meant ? `. Did you mean "${meant}"?` : ""}`,
    ];
  });
}

function keepChanged(
  { snapshot, mergeBase, earlier }: Catalog,
  sites: readonly SkillSite[],
  skipped: readonly SkippedPath[],
): Pick<Selection, "sites" | "skipped" | "unchanged"> {
  const changed = new Set(sites.filter((site) => {
    const old = earlier!.get(site.folder);
    return !old || fingerprint(old.entries) !== fingerprint(site.entries) ||
      site.entries.some((entry) =>
        isSymlink(entry) && versionAt(mergeBase!, entry.path) !== versionAt(snapshot, entry.path)
      ) ||
      JSON.stringify([old.nested, old.placement]) !== JSON.stringify([site.nested, site.placement]);
  }));
  return {
    sites: [...changed],
    unchanged: sites.filter((site) => !changed.has(site)),
    skipped: skipped.filter(({ path }) => versionAt(mergeBase!, path) !== versionAt(snapshot, path)),
  };
}

/** A symlink changes with what it leads to. */
function versionAt(snapshot: Snapshot, path: string): string {
  const entry = findEntry(snapshot, path);
  if (!entry) return "";
  const target = snapshot.symlinks.get(path);
  const behind = target === undefined ? [] : snapshot.entries.filter((one) => isWithin(target, one.path));
  return fingerprint([entry, ...behind]);
}

function fingerprint(entries: readonly Entry[]): string {
  return entries.flatMap(({ path, mode, oid, conflicted }) => [path, mode, oid, conflicted]).join("\0");
}
