// The scripts that lie among or beside skills and that one of them runs, such as `skills/_shared/setup.sh`.
// The code that a client loads when it starts counts too.
import { modulePlace, RUN_FILE_PATHS } from "../clients/run_files.ts";
import { groupBy, perObject, remembered } from "../core/collections.ts";
import { ancestorsOf, below, childOf, isWithin, lastSegment, parentOf } from "../core/paths.ts";
import type { Finding } from "../engine/finding.ts";
import { settingsFilter } from "../engine/finding_settings.ts";
import { withinLimit } from "../engine/limits.ts";
import { toFinding } from "../engine/rule.ts";
import { decodeScript } from "../kinds/plugin/decode_script.ts";
import { LIMITS } from "../kinds/skill/freeze.ts";
import { followImports } from "../kinds/skill/imports/missing.ts";
import { isScriptPath } from "../kinds/skill/imports/reader.ts";
import { isRunBy } from "../kinds/skill/imports/runs.ts";
import { unreadableSkill } from "../kinds/skill/rules/layout.ts";
import { readTexts } from "../project/prefetch.ts";
import { openFolderSnapshot } from "../project/folder_snapshot.ts";
import { type LinkedFile, linkedFiles } from "../project/linked_files.ts";
import {
  type Entry,
  findEntry,
  isRegular,
  isSymlink,
  MODE,
  readFile,
  type Snapshot,
} from "../project/snapshot.ts";
import { realPathOf } from "../project/symlinks.ts";
import { buildTree, treeSourceOf } from "../project/tree.ts";
import { normalizeNewlines } from "../text/decode.ts";
import { formatBytes } from "../text/strings.ts";
import type { Catalog } from "./catalog.ts";
import { scriptsNamedBy, type SharedScript } from "./named_scripts.ts";
import { SkillFolders } from "./skill_folders.ts";

type Project = Pick<Catalog, "snapshot" | "sites">;

export async function findSharedScripts(
  project: Project,
  isInScope: (path: string) => boolean,
): Promise<SharedScript[]> {
  const { snapshot, sites } = project;
  const folders = new SkillFolders(sites);
  const all = [
    ...snapshot.entries.filter(isScript).map(({ path }) => path),
    ...linkedScripts(snapshot, folders),
  ];
  const isLoose = (path: string): boolean => isInScope(path) && !folders.isInsideSkill(path);
  const loose = new Set(all.filter(isLoose));
  const scripts = [
    ...clientModules(snapshot).filter(({ foundAt }) => isLoose(foundAt)),
    ...loose.size === 0 ? [] : await scriptsNamedBy(snapshot, sites, (path) => loose.has(path)),
    ...await beyondScope(project, all, isInScope),
    ...await amongSkills(project, folders, [...loose]),
  ];
  return [...new Map(scripts.map(({ path, root }) => [path, { path, root }])).values()];
}

/** A run on one skill also reads what that skill names elsewhere. */
async function beyondScope(
  { snapshot, sites }: Project,
  scripts: readonly string[],
  isInScope: (path: string) => boolean,
): Promise<SharedScript[]> {
  const beyond = new Set(scripts.filter((path) => !isInScope(path)));
  const mayBeUnlisted = snapshot.isPartial === true && !isInScope("");
  if (beyond.size === 0 && !mayBeUnlisted) return [];
  const isUnlisted = (path: string): boolean =>
    mayBeUnlisted && !isInScope(path) && isScriptPath(path) &&
    findEntry(listing(snapshot, path), path) !== undefined;
  const asked = sites.filter(({ folder }) => isInScope(folder));
  return await scriptsNamedBy(snapshot, asked, (path) => beyond.has(path) || isUnlisted(path));
}

/** One that lies in a skills folder counts if a skill runs it by its path from there, whatever comes before. */
async function amongSkills(
  { snapshot, sites }: Project,
  folders: SkillFolders,
  scripts: readonly string[],
): Promise<SharedScript[]> {
  const rootOf = (path: string): string | undefined =>
    ancestorsOf(path).find((up) => up !== "" && folders.isSkillsFolder(up));
  const found: SharedScript[] = [];
  for (const [root, some] of groupBy(scripts, rootOf)) {
    if (root === undefined) continue;
    const held = sites.filter(({ folder }) => isWithin(root, folder));
    const pages = await readTexts(snapshot, entryFilesOf(snapshot, held), LIMITS.entryBytes);
    found.push(...some.filter((path) => isRunBy(pages, below(root, path))).map((path) => ({ path, root })));
  }
  return found;
}

/** The scripts that are reached through a symlink, by that path. One that lies in a skill is read there. */
function linkedScripts(snapshot: Snapshot, folders: SkillFolders): string[] {
  const links = snapshot.entries.filter(isSymlink).map(({ path }) => path)
    .filter((path) => !folders.isInsideSkill(path));
  const direct = links.map((foundAt) => ({ foundAt, path: realPathOf(snapshot, foundAt) }))
    .filter(({ path }) => findEntry(snapshot, path));
  return [...direct, ...linkedFiles(snapshot, links)]
    .filter(({ foundAt, path }) => isScriptPath(foundAt) && !folders.isInsideSkill(path))
    .map(({ foundAt }) => foundAt);
}

/** A snapshot that lists `path`, which one of plain folders may have left out. */
function listing(snapshot: Snapshot, path: string): Snapshot {
  return snapshot.isPartial && !findEntry(snapshot, path)
    ? folderListings(snapshot)(parentOf(path))
    : snapshot;
}

const folderListings = perObject((snapshot: Snapshot) =>
  remembered((folder: string) => folder === "" ? snapshot : openFolderSnapshot(snapshot, [folder]))
);

function entryFilesOf(snapshot: Snapshot, sites: Catalog["sites"]): Entry[] {
  return sites.flatMap(({ folder, entryName }) => findEntry(snapshot, childOf(folder, entryName)) ?? []);
}

/** The code that a client loads when it starts, also through a symlinked folder. */
export function clientModules(snapshot: Snapshot): (SharedScript & LinkedFile)[] {
  const inPlace = snapshot.entries.filter(({ path }) => modulePlace(path)).map(({ path }) => ({
    path,
    foundAt: path,
  }));
  return [...inPlace, ...linkedFiles(snapshot, RUN_FILE_PATHS)].flatMap((file) => {
    const place = modulePlace(file.foundAt);
    return place ? { ...file, root: place.root } : [];
  });
}

function isScript(entry: Entry): boolean {
  const { path, mode } = entry;
  return isRegular(entry) && isScriptPath(path) &&
    (lastSegment(path).includes(".") || mode === MODE.executable);
}

export async function lintSharedScripts(
  { snapshot, options, sites }: Catalog,
  scripts: readonly SharedScript[],
): Promise<Finding[]> {
  if (scripts.length === 0) return [];
  const { rootAround, textFindings, unscanned } = await import("../kinds/plugin/script_texts.ts");
  const tree = buildTree(treeSourceOf(snapshot));
  const filter = settingsFilter(options);
  const folders = new SkillFolders(sites);
  const findings: Finding[] = [];
  // The loop also reaches the files that it adds.
  const rootOf = new Map(scripts.map(({ path, root }) => [path, root]));
  for (const [path, root] of rootOf) {
    // A link that leads to nothing runs nothing.
    if (tree(path) === "absent") continue;
    const bytes = await readFile(listing(snapshot, path), realPathOf(snapshot, path), LIMITS.fileBytes);
    const decoded = bytes && decodeScript(bytes);
    const text = normalizeNewlines(decoded ?? "");
    const found = decoded === undefined
      ? [bytes ? unscanned(path) : unread(path)]
      : textFindings(tree, root, path, text);
    findings.push(...withinLimit(found.flatMap((finding) => filter(path, finding) ?? []), path));
    const scope = { root: rootAround(root, path), pluginRoot: undefined, tree };
    const { loaded } = followImports({ path, text }, path, scope);
    for (const next of loaded) if (!rootOf.has(next) && !folders.isInsideSkill(next)) rootOf.set(next, root);
  }
  return findings;
}

function unread(path: string): Finding {
  return toFinding(unreadableSkill, {
    message: `This script is run, but cannot be read or is larger than ${formatBytes(LIMITS.fileBytes)}`,
    hint: "Make it readable, or split it",
  }, { folder: "", file: path });
}
