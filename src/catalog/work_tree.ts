// What the work tree holds that the index does not: never reviewed, always mentioned.
import { join } from "node:path";
import { CLIENTS } from "../clients/clients.ts";
import { modulePlace } from "../clients/run_files.ts";
import { unique } from "../core/collections.ts";
import { ancestorsOf, isWithin, parentOf } from "../core/paths.ts";
import { ignoredPaths, untrackedPaths, workTreePaths } from "../git/repository.ts";
import { filterOverrides, type GitConfig } from "../git/run.ts";
import { SETTINGS_FILE } from "../settings/load.ts";
import { findEntry, type Snapshot } from "../project/snapshot.ts";
import { lstat } from "../store/files.ts";
import { listSome, plural } from "../text/strings.ts";
import { isConfigName } from "../kinds/plugin/configs.ts";
import { mayBeOtherSite } from "../kinds/plugin/other_sites.ts";
import { mayBePrompt } from "../kinds/plugin/prompts.ts";
import { isEntryFileName, type SkillSite } from "../kinds/skill/discover.ts";

export async function untrackedSkillFolders(
  snapshot: Snapshot,
  scopes: readonly string[],
): Promise<string[]> {
  if (snapshot.origin !== "index") return [];
  return skillFoldersAmong(await untrackedPaths(snapshot.root, scopes));
}

/** Says which skills a client loads from this project although Git ignores them, as it often does all of `.claude/`. */
export async function ignoredSkillsNotice(
  snapshot: Snapshot,
  scopes: readonly string[],
): Promise<string | undefined> {
  if (!snapshot.isRepository || snapshot.commit !== undefined) return undefined;
  const folders = unique(Object.values(CLIENTS).flatMap(({ projectFolders }) => projectFolders)).filter((
    folder,
  ) => scopes.some((scope) => isWithin(scope, folder)) && lstat(join(snapshot.root, folder)));
  if (folders.length === 0) return undefined;
  const unread = (await ignoredPaths(snapshot.root, folders)).filter((path) => !findEntry(snapshot, path));
  const skills = skillFoldersAmong(unread);
  if (skills.length === 0) return undefined;
  return `Git ignores ${listSome(skills)}. To read such a skill, give its folder to skillrev lint`;
}

export interface UnreadEdits {
  /** One for each kind of edit. */
  lines: string[];
  remedy: string;
}

interface FilesRead {
  scopes: readonly string[];
  /** Those that skills run from outside their folders. */
  scripts?: readonly { path: string }[];
}

export const NO_UNREAD_EDITS: UnreadEdits = { lines: [], remedy: "" };

export function editNotices({ lines, remedy }: UnreadEdits): string[] {
  return lines.map((line) => `${line}. ${remedy}`);
}

export async function workTreeNotices(
  snapshot: Snapshot,
  sites: readonly SkillSite[],
  scopes: readonly string[],
): Promise<string[]> {
  const [edits] = await unreadEditsDuring(() => Promise.resolve(), snapshot, sites, { scopes });
  return editNotices(edits);
}

/** Git looks at the work tree while `action` runs, even if that keeps this thread busy. */
export async function unreadEditsDuring<T>(
  action: () => Promise<T>,
  snapshot: Snapshot,
  sites: readonly SkillSite[],
  read: FilesRead,
  remedy = "Stage with git add, or pass --worktree",
): Promise<[edits: UnreadEdits, result: T]> {
  if (snapshot.origin !== "index") return [NO_UNREAD_EDITS, await action()];
  const filtersOff = await filterOverrides(snapshot.root);
  const [lines, result] = await Promise.all([unreadChanges(snapshot, sites, read, filtersOff), action()]);
  return [{ lines, remedy }, result];
}

async function unreadChanges(
  snapshot: Snapshot,
  sites: readonly SkillSite[],
  { scopes, scripts = [] }: FilesRead,
  filtersOff: GitConfig,
): Promise<string[]> {
  const hasSettings = lstat(join(snapshot.root, SETTINGS_FILE)) ||
    snapshot.entries.some(({ path }) => path === SETTINGS_FILE);
  const shared = new Set(scripts.map(({ path }) => path));
  // Git looks at every file below the folder that all these paths share, so they are kept narrow.
  const watched = [...scopes.map((scope) => scope && `${scope}/`), ...hasSettings ? [SETTINGS_FILE] : []];
  const { unstaged, untracked } = await workTreePaths(snapshot.root, [...watched, ...shared], filtersOff);
  const newSkills = skillFoldersAmong(untracked);
  const strays = untracked.filter((path) => !newSkills.some((folder) => isWithin(folder, path)));
  const inSkill = (path: string): boolean => sites.some(({ folder }) => isWithin(folder, path));
  const others = [...unstaged, ...strays].filter((path) =>
    (shared.has(path) || isConfigName(path) || mayBeOtherSite(path) || mayBePrompt(path) ||
      modulePlace(path)) && !inSkill(path)
  );
  const notices = [
    describe(ownersOf(unstaged, sites), "with unstaged edits, which were not read"),
    describe(ownersOf(strays, sites), "with untracked files, which were not read"),
    describe(newSkills, "with an untracked SKILL.md, not reviewed"),
    others.length > 0 ? [`unstaged changes to ${listSome(others, 5)} were not read`] : [],
    [...unstaged, ...untracked].includes(SETTINGS_FILE)
      ? [`unstaged changes to ${SETTINGS_FILE} were not read`]
      : [],
  ];
  return notices.flat();
}

function skillFoldersAmong(paths: readonly string[]): string[] {
  return paths.filter(isEntryFileName).map((path) => parentOf(path) || ".");
}

function ownersOf(paths: readonly string[], sites: readonly SkillSite[]): string[] {
  const ids = new Map(sites.map((site) => [site.folder, site.id]));
  return unique(
    paths.flatMap((path) => ancestorsOf(path).map((folder) => ids.get(folder)).find(Boolean) ?? []),
  );
}

function describe(ids: readonly string[], state: string): string[] {
  return ids.length === 0 ? [] : [`${plural(ids.length, "skill")} ${state}: ${listSome(ids, 5)}`];
}
