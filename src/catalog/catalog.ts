// Opens the files under review, with their skills and settings.
import { join } from "node:path";
import { UserError } from "../core/errors.ts";
import { ancestorsOf } from "../core/paths.ts";
import { mergeBase } from "../git/repository.ts";
import { type LoadedSettings, loadSettings, unreadSettings } from "../settings/load.ts";
import { settingsOfChange } from "../settings/of_change.ts";
import { withoutPages } from "./misnamed.ts";
import { earlierSkills } from "./moves.ts";
import { openGitSnapshot } from "../project/git_snapshot.ts";
import { archiveOf } from "../project/archive_name.ts";
import {
  absolutePath,
  locateProject,
  openSnapshot,
  projectPath,
  type SourceOptions,
} from "../project/open.ts";
import type { Snapshot } from "../project/snapshot.ts";
import { listSome, plural } from "../text/strings.ts";
import { lstat } from "../store/files.ts";
import { type Project, realPath } from "../store/result_folder.ts";
import { discoverPlugins, type Plugin } from "../kinds/plugin/discover.ts";
import { discoverSkills, ENTRY_FILE, rivalFolder, type SkillSite } from "../kinds/skill/discover.ts";
import type { ReviewOptions } from "../kinds/skill/options.ts";
import { resolveOptions, type ReviewFlags } from "./options.ts";

export interface CatalogRequest extends SourceOptions, ReviewFlags {
  config?: string;
  /** Also walk what was not named, unless the project is just the folder above a named one. */
  walksAll?: boolean;
}

export interface Catalog {
  snapshot: Snapshot;
  settings: LoadedSettings;
  options: ReviewOptions;
  sites: SkillSite[];
  plugins: Plugin[];
  /** Under `--changed`: the branch that the change is for. Its settings apply, and not the change's own. */
  base?: Snapshot;
  /** Under `--changed`: the commit that the change grew from. */
  mergeBase?: Snapshot;
  /** Under `--changed`: each skill as the merge base has it, by the folder that it has now. */
  earlier?: ReadonlyMap<string, SkillSite>;
  notices: string[];
}

/** `names` are the skills or paths that the command will ask for; on disk, only those are walked. */
export async function withCatalog<T>(
  request: CatalogRequest,
  names: readonly string[] | "everything",
  action: (catalog: Catalog) => Promise<T>,
): Promise<T> {
  const archive = names === "everything" ? undefined : names.map(archiveOf).find(Boolean);
  if (archive !== undefined) return await action(await archiveCatalog(archive, request, [names].flat()));
  const project = await locateProject(request, names === "everything" ? undefined : names[0]);
  const scopes = names === "everything" ? [""] : foldersToWalk(project, names);
  const walksAll = request.walksAll && (project.isRepository || project.root === realPath("."));
  const snapshot = await openSnapshot(project, request, walksAll ? [...scopes, ""] : scopes);
  let change: Pick<Catalog, "base" | "mergeBase"> = {};
  try {
    if (request.changed !== undefined) change = await openChange(snapshot, request.changed);
    const catalog = await catalogOf(snapshot, request, change);
    catalog.notices.push(...unreadSettings(snapshot, request.config, scopes), ...removedSkills(catalog));
    return await action(catalog);
  } finally {
    await Promise.all([snapshot.close(), change.base?.close(), change.mergeBase?.close()]);
  }
}

async function archiveCatalog(
  path: string,
  request: CatalogRequest,
  names: readonly string[],
): Promise<Catalog> {
  if (names.some((name) => archiveOf(name) !== path)) {
    throw new UserError(`${path} is an archive, and is read alone`, "skillrev audit takes several downloads");
  }
  if (request.ref !== undefined || request.changed !== undefined) {
    throw new UserError(
      `${path} is an archive, and has no commits`,
      "skillrev audit --since compares two versions",
    );
  }
  const snapshot = await (await import("../project/archive.ts")).openArchive(path, absolutePath(path));
  const catalog = await catalogOf(snapshot, request);
  return { ...catalog, options: { ...catalog.options, ignoresComments: true } };
}

async function openChange(
  { root, commit }: Snapshot,
  base: string,
): Promise<Pick<Catalog, "base" | "mergeBase">> {
  return {
    base: await openGitSnapshot(root, base),
    mergeBase: await openGitSnapshot(root, await mergeBase(root, base, commit ?? "HEAD")),
  };
}

export async function catalogOf(
  snapshot: Snapshot,
  request: ReviewFlags & Pick<CatalogRequest, "config" | "changed">,
  change: Pick<Catalog, "base" | "mergeBase"> = {},
): Promise<Catalog> {
  const plugins = await discoverPlugins(snapshot);
  const sites = await withoutPages(snapshot, discoverSkills(snapshot.entries, plugins));
  const optionsOf = (settings: LoadedSettings): Promise<ReviewOptions> =>
    resolveOptions(settings, request, sites.some(({ folder }) => folder === ""));
  const { settings, notices } = change.base
    ? await settingsOfChange(snapshot, change.base, request, optionsOf)
    : { settings: await loadSettings(snapshot, request.config), notices: [] };
  const earlier = change.mergeBase && await earlierSkills(snapshot, sites, change.mergeBase);
  return {
    snapshot,
    settings,
    options: await optionsOf(settings),
    sites,
    plugins,
    notices,
    ...change,
    earlier,
  };
}

function removedSkills({ earlier, sites }: Catalog): string[] {
  const present = new Set(sites.map(({ folder }) => folder));
  const removed = [...earlier ?? []].filter(([folder]) => !present.has(folder)).map(([, { id }]) => id);
  return removed.length === 0
    ? []
    : [`the change removes ${plural(removed.length, "skill")}: ${listSome(removed, 5)}`];
}

export function hasEntryFile({ root }: Project, folder: string): boolean {
  return lstat(join(root, folder, ENTRY_FILE)) !== undefined;
}

function foldersToWalk(project: Project, names: readonly string[]): string[] {
  return (names.length === 0 ? ["."] : names).flatMap((name) => {
    const path = lstat(name) && projectPath(project, name);
    if (path === undefined) return [""];
    const folder = [path, ...ancestorsOf(path)].find((candidate) => hasEntryFile(project, candidate)) ?? path;
    // The name may also be an id, and the folder's own id depends on its rival.
    return [folder, ...name === "." ? [] : [`skills/${name}`], rivalFolder(folder) ?? folder];
  });
}
