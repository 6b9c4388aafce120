// Finds the checkpoint files to run. Folders are read from disk, because most lie outside the project.
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { skillsFoldersOf, userPlacesOf } from "../../clients/folders.ts";
import { CLIENT_IDS } from "../../clients/ids.ts";
import { installedPlugins } from "../../clients/installed_plugins.ts";
import { compareText } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import { isWithin, pathInside } from "../../core/paths.ts";
import type { Finding } from "../../engine/finding.ts";
import { type AbsentPath, findAbsent } from "../../git/absent.ts";
import {
  type Check,
  type Checkpoint,
  type CheckpointFile,
  CHECKPOINTS_FILE,
} from "../../kinds/checkpoints/checkpoint.ts";
import { MAX_CHECKPOINTS_BYTES, parseCheckpoints } from "../../kinds/checkpoints/parse.ts";
import { namesSkillFolder, type TaskOwner } from "../../sandbox/sandbox.ts";
import { lstat, readFolder, readNamedFile } from "../../store/files.ts";
import { hashJson, sha256 } from "../../store/hash.ts";
import { homeFolder, realPath } from "../../store/result_folder.ts";
import type { RunnableCheck } from "./run_check.ts";
import type { SkillPlace } from "./skill_place.ts";
import { type FoundPlace, isVersion, SkillSearch } from "./skill_search.ts";

export const PROJECT_SKILL_FOLDERS = [".claude/skills", ".agents/skills", "skills"];
const HOME_SKILL_FOLDERS = [".claude/skills", ".agents/skills", ".claude/plugins/cache"];
/** The plugin cache names a version by its commit if it has no number. */
const COMMIT = /^[0-9a-f]{7,40}$/;

export interface CheckedSkill<C = RunnableCheck> {
  id: string;
  /** The real path of the skill's folder. A built-in pack has none. */
  folder?: string;
  /** Under `--changed`: a copy of the base's version of that folder, from which scripts and rubrics are read. */
  baseCopy?: string;
  /** Under `--changed`: the skill as the change has it, if that differs from the base's, which runs. */
  proposed?: CheckedSkill<Check>;
  /** Under `--changed`: the entries that the change breaks. */
  newMistakes?: Finding[];
  /** The checkpoints file, for messages. */
  path: string;
  file: CheckpointFile<C>;
  /** Set when another copy of this skill runs in its place. */
  shadowedBy?: string;
  /** A pack that is loaded only because an answer may be about it. */
  unasked?: boolean;
}

export interface SkillSources {
  skills?: readonly string[];
  checkpoints?: readonly string[];
}

/** The name of a checkpoint in waivers, baselines, packets and the history. */
export function keyOf(skill: Pick<CheckedSkill, "id">, checkpoint: Pick<Checkpoint, "id">): string {
  return `${skill.id}/${checkpoint.id}`;
}

/** The skill as the sandbox sees it. */
export function ownerOf({ id, folder, baseCopy }: CheckedSkill): TaskOwner {
  return { id, folder: baseCopy ?? folder };
}

/** What a skill brings along is no part of the project that installed it. */
export function isInstalledSkill(path: string): boolean {
  return PROJECT_SKILL_FOLDERS.some((folder) => folder.startsWith(".") && isWithin(folder, path));
}

export function namesSources({ skills = [], checkpoints = [] }: SkillSources): boolean {
  return skills.length + checkpoints.length > 0;
}

/** What is missing from the checkouts that hold the skills. `inProject` is what the project itself lacks. */
export async function absentSkills(
  sources: SkillSources,
  inProject: readonly AbsentPath[],
): Promise<AbsentPath[]> {
  const home = homeFolder();
  const inHome = home ? HOME_SKILL_FOLDERS.map((parent) => join(home, parent)) : [];
  const folders = (namesSources(sources) ? sources.skills ?? [] : inHome).map((path) =>
    realPath(resolve(path))
  );
  const lists = await Promise.all(folders.filter((folder) => lstat(folder)?.isDirectory).map(findAbsent));
  return [...namesSources(sources) ? [] : inProject, ...lists.flat()];
}

export function discoverCheckpoints(
  project: string,
  sources: SkillSources,
  absent: readonly AbsentPath[] = [],
): CheckedSkill<Check>[] {
  const found: { skill: CheckedSkill<Check>; place: FoundPlace }[] = [];
  for (const place of findPlaces(project, sources, absent)) {
    const skill = loadSkill(place, project);
    // What was not read has no id of its own, and so takes none from a skill that runs.
    if (skill.file.isUnread) skill.id = skill.path;
    const namesakes = found.filter((other) => baseId(other.skill) === baseId(skill));
    if (namesakes.some((other) => isCopy(other.place, place, skill.file))) continue;
    const preferred = namesSources(sources)
      ? undefined
      : namesakes.find((other) => !other.skill.shadowedBy && overrides(other.place, place, project));
    if (preferred) skill.shadowedBy = preferred.skill.path;
    else if (namesakes.length > 0) skill.id += `~${found.length + 1}`;
    found.push({ skill, place });
  }
  return found.map(({ skill }) => skill).sort((a, b) => compareText(a.id, b.id));
}

/** A skill's id, without the number that tells it from another with the same one. */
export function baseId({ id }: Pick<CheckedSkill, "id">): string {
  return id.replace(/~\d+$/, "");
}

/** The folders that are searched for the project's own skills. Some may not exist. */
export function skillFolders(project: string, sources: SkillSources): string[] {
  if (namesSources(sources)) return (sources.skills ?? []).map((path) => realPath(resolve(path)));
  const at = userPlacesOf(project);
  return [
    ...PROJECT_SKILL_FOLDERS.map((parent) => join(project, parent)),
    ...CLIENT_IDS.flatMap((client) => skillsFoldersOf(client, at)).map(({ path }) => path),
  ];
}

function findPlaces(project: string, sources: SkillSources, absent: readonly AbsentPath[]): FoundPlace[] {
  const { skills = [], checkpoints = [] } = sources;
  const search = new SkillSearch(absent);
  for (const folder of skills) search.searchNamed(namedFolder(folder));
  if (!namesSources(sources)) {
    // The project is untrusted: a symlink in it must not open another folder to its checks.
    for (const parent of PROJECT_SKILL_FOLDERS) search.searchUsual(project, parent, project);
    const home = homeFolder();
    if (home) HOME_SKILL_FOLDERS.forEach((parent) => search.searchUsual(realPath(home), parent));
    searchWhereClientsDo(search, project);
  }
  const named = checkpoints.map(namedFile).map((place) => ({ ...place, origin: place.folder }));
  // A file that is named is read, whatever it is called.
  return [...named, ...search.places.filter(({ file }) => !named.some((other) => other.file === file))];
}

/** These come after the usual folders, which so keep their precedence. */
function searchWhereClientsDo(search: SkillSearch, folder: string): void {
  const at = userPlacesOf(folder);
  const searched = new Set([
    ...PROJECT_SKILL_FOLDERS.map((parent) => join(at.here, parent)),
    ...HOME_SKILL_FOLDERS.map((parent) => join(at.home ?? at.here, parent)),
  ]);
  for (const { path, scope } of CLIENT_IDS.flatMap((client) => skillsFoldersOf(client, at))) {
    if (searched.has(path)) continue;
    searched.add(path);
    const root = dirname(dirname(path));
    search.searchUsual(root, relative(root, path), scope === "project" ? at.project : undefined);
  }
  // A client's broken records are for `audit` to report. They say nothing about checkpoints.
  for (const plugin of CLIENT_IDS.flatMap((client) => installedPlugins(client, at, () => {}))) {
    search.searchNamed(plugin.folder);
  }
}

/** Whether `place` would give the same results as `first`. */
function isCopy(first: SkillPlace, place: SkillPlace, file: CheckpointFile): boolean {
  if (first.file === place.file) return true;
  if (first.refusal || place.refusal || digestOf(first.file) !== digestOf(place.file)) return false;
  return !readsFolder(file) || digestOf(first.folder) === digestOf(place.folder);
}

/** Whether the results also depend on other files of the skill, such as scripts and rubrics. */
export function readsFolder({ text, checkpoints }: CheckpointFile): boolean {
  return namesSkillFolder(text) || checkpoints.some(({ check }) => "rubric" in check && check.rubric);
}

function digestOf(path: string): string {
  const info = lstat(path);
  if (info?.isFile) return sha256(readNamedFile(path, MAX_CHECKPOINTS_BYTES)) + info.size;
  if (!info?.isDirectory) return info?.isSymlink ? Deno.readLinkSync(path) : "";
  const names = readFolder(path).map(({ name }) => name).filter((name) => name !== ".git").sort(compareText);
  return hashJson(names.map((name) => [name, digestOf(join(path, name))]));
}

/** A skill runs in place of its older versions, and of one in the home folder with the same folder name. */
function overrides(first: FoundPlace, place: FoundPlace, project: string): boolean {
  const unversioned = ({ folder }: SkillPlace): string =>
    folder.split(sep).filter((name) => !isVersion(name) && !COMMIT.test(name)).join(sep);
  if (first.origin === place.origin) {
    return first.folder !== place.folder && unversioned(first) === unversioned(place);
  }
  const isInHome = !PROJECT_SKILL_FOLDERS.some((parent) => join(project, parent) === place.origin);
  return isInHome && basename(unversioned(first)) === basename(unversioned(place));
}

export function loadSkill({ folder, file: path, refusal }: SkillPlace, project: string): CheckedSkill<Check> {
  const file = refusal ?? parseCheckpoints(readNamedFile(path, MAX_CHECKPOINTS_BYTES));
  return { id: file.skillId ?? basename(folder), folder, path: pathInside(project, path) ?? path, file };
}

export function namedFile(path: string): SkillPlace {
  if (!lstat(realPath(path))?.isFile) {
    throw new UserError(`${path} is not a file`, `Name a ${CHECKPOINTS_FILE}, or its folder with --skills`);
  }
  const file = realPath(resolve(path));
  return { folder: dirname(file), file };
}

function namedFolder(path: string): string {
  if (!lstat(realPath(path))?.isDirectory) {
    throw new UserError(`${path} is not a folder`, "Name a file with --checkpoints");
  }
  return resolve(path);
}
