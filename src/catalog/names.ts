// Picks the skills that the command line names, and explains a name that fits none.
import { groupBy, unique } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { childOf, isWithin, lastSegment } from "../core/paths.ts";
import { ENTRY_FILE, type SkillSite } from "../kinds/skill/discover.ts";
import { isArchive } from "../project/archive_name.ts";
import { projectPath } from "../project/open.ts";
import { filesIn, findEntry } from "../project/snapshot.ts";
import { lstat } from "../store/files.ts";
import { nearMiss } from "../text/nearest.ts";
import { listSome } from "../text/strings.ts";
import { type Catalog, hasEntryFile } from "./catalog.ts";
import { findSkipped, type SkippedPath } from "./skipped.ts";
import { ignoredSkillsNotice, untrackedSkillFolders } from "./work_tree.ts";

const SCRIPT_FOLDERS = ["scripts", "hooks", "bin", "evals"];

/** A name that is neither a path nor a skill. */
export class UnknownName extends UserError {}

/** The skill that a path, an id or a unique last segment names. */
export async function findSkill(catalog: Catalog, name: string): Promise<SkillSite> {
  const { sites, snapshot } = catalog;
  const path = projectPath(snapshot, name);
  const bare = name.replace(/(?<=.)\/+$/, "");
  const exact = sites.find((site) => site.folder === path || childOf(site.folder, site.entryName) === path) ??
    sites.find((site) => site.id === bare) ?? sites.find((site) => site.folder === bare);
  if (exact) return exact;
  if (snapshot.isArchive && path === "" && sites.length === 1) return sites[0]!;
  const named = sites.filter((site) => lastSegment(site.folder).normalize("NFC") === bare.normalize("NFC"));
  if (named.length > 1) {
    throw new UserError(
      `"${name}" could be ${listSome(named.map((site) => site.id), 4, "or")}`,
      "Give the whole id",
    );
  }
  const owner = named[0] ?? sites.findLast((site) => site.entries.some((entry) => entry.path === path));
  if (owner) return owner;
  throw await unknownSkill(catalog, name, path);
}

/** The folders that `names` stand for. With no names, the current folder, or the skill that it is a part of. */
export async function findScopes(
  catalog: Catalog,
  names: readonly string[],
  holdsOtherFiles?: (path: string) => Promise<boolean>,
): Promise<string[]> {
  const { snapshot, sites } = catalog;
  if (names.length === 0) {
    const here = projectPath(snapshot, ".") ?? "";
    if (sites.some(({ folder }) => isWithin(here, folder))) return [here];
    const owner = sites.findLast(({ entries }) => entries.some(({ path }) => isWithin(here, path)));
    return [owner?.folder ?? here];
  }
  const scopes: string[] = [];
  for (const name of names) {
    const path = projectPath(snapshot, name);
    const holdsSkills = path !== undefined &&
      (sites.some((site) => isWithin(path, site.folder)) ||
        (await findSkipped(snapshot, sites, [path])).length > 0);
    const isSkill = (site: SkillSite): boolean =>
      site.id === name || site.entries.some((entry) => entry.path === path);
    const isScope = path !== undefined &&
      (holdsSkills || (!sites.some(isSkill) && await holdsOtherFiles?.(path)));
    const plugin = sites.some(isSkill) ? undefined : pluginHolding(catalog, path);
    scopes.push(isScope ? path : plugin ?? (await findSkill(catalog, name)).folder);
  }
  return unique(scopes);
}

/** What is found in a plugin's script depends on what runs it, so the script stands for its plugin. */
function pluginHolding({ snapshot, plugins }: Catalog, path: string | undefined): string | undefined {
  // Of plain folders, only the named path has been listed.
  if (path === undefined || snapshot.isPartial) return undefined;
  if (!findEntry(snapshot, path) && filesIn(snapshot, path).length === 0) return undefined;
  return plugins.find(({ root }) => SCRIPT_FOLDERS.some((folder) => isWithin(childOf(root, folder), path)))
    ?.root;
}

export async function noSkillsError(
  { snapshot }: Catalog,
  scopes: readonly string[],
  skipped: readonly SkippedPath[],
): Promise<UserError> {
  const cause = `no skill found in ${listSome(scopes.map((scope) => scope || snapshot.root))}`;
  if (skipped.length > 0) return new UserError(`${cause}; ${describeSkipped(skipped)}`, NAME_REAL_FOLDER);
  const untracked = await untrackedSkillFolders(snapshot, scopes);
  if (untracked.length > 0) return new UserError(`${cause}: ${listSome(untracked)} is untracked`, TRACK_IT);
  const ignored = await ignoredSkillsNotice(snapshot, scopes);
  if (ignored) return new UserError(`${cause}: ${ignored}`);
  return new UserError(cause, `A skill is a folder with a ${ENTRY_FILE}`);
}

const TRACK_IT = "Stage it with git add, or pass --worktree";
const NAME_REAL_FOLDER =
  "Name the real folder, or run skillrev audit, which follows the symlinks of installed skills";

function describeSkipped(skipped: readonly SkippedPath[]): string {
  return `skipped ${listSome(skipped.map(({ path, reason }) => `${path} (${reason})`), 5)}`;
}

async function unknownSkill(catalog: Catalog, name: string, path: string | undefined): Promise<UserError> {
  const { snapshot, sites } = catalog;
  const guesses = unique([path ?? [], `skills/${name}`].flat());
  const skipped = await findSkipped(snapshot, sites, guesses);
  if (skipped.some((entry) => guesses.some((guess) => isWithin(entry.path, guess)))) {
    return new UserError(describeSkipped(skipped), NAME_REAL_FOLDER);
  }
  const inside = sites.filter((site) => path !== undefined && isWithin(path, site.folder));
  if (inside.length > 0) {
    const ids = listSome(inside.map((site) => site.id));
    const how = snapshot.isArchive ? `, as in ${childOf(name, inside[0]!.folder)}` : "";
    return new UserError(
      `${name} is not a skill, but holds ${ids}`,
      `Name one${how}, or run skillrev triage`,
    );
  }
  const untracked = (await untrackedSkillFolders(snapshot, [""])).find((folder) =>
    lastSegment(folder) === name
  );
  const onDisk = path !== undefined &&
    (hasEntryFile(snapshot, path) || lastSegment(path) === ENTRY_FILE && lstat(name));
  if (snapshot.origin === "index" && (untracked || onDisk)) {
    return new UserError(`${untracked ?? name} is untracked`, TRACK_IT);
  }
  if (path !== undefined && (lstat(name)?.isDirectory || isArchive(name)) && !onDisk) {
    return await noSkillsError(catalog, [path], skipped);
  }
  if (path === undefined && lstat(name)) {
    return new UserError(
      `${name} lies outside ${snapshot.root}`,
      "Name paths of one repository at a time, or run skillrev audit, which takes any folders",
    );
  }
  const byFolderName = groupBy(sites, ({ folder }) => lastSegment(folder));
  const meant = nearMiss(name, sites.flatMap((site) => [site.id, site.folder])) ??
    byFolderName.get(nearMiss(lastSegment(name), byFolderName.keys()) ?? name)?.[0]?.id;
  return new UnknownName(
    `no skill is named "${name}"`,
    meant ? `Did you mean "${meant}"?` : "Give a skill's id or folder",
  );
}
