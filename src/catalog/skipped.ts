// What could be or hold a skill, and is not read.
import { isAbsolute, join } from "node:path";
import { isWithin, lastSegment, parentOf } from "../core/paths.ts";
import { tryGit } from "../git/run.ts";
import { CONFIG_NAMES } from "../kinds/plugin/configs.ts";
import { isEntryFileName, type SkillSite } from "../kinds/skill/discover.ts";
import { listFolders } from "../project/folder_snapshot.ts";
import { namesThrough } from "../project/linked_files.ts";
import { describeMode, type Entry, findEntry, isRegular, MODE, type Snapshot } from "../project/snapshot.ts";
import { writtenTarget } from "../project/symlinks.ts";
import { lstat } from "../store/files.ts";
import { snippet } from "../text/secrets.ts";
import { misnamedSkills } from "./misnamed.ts";
import { SkillFolders } from "./skill_folders.ts";

export interface SkippedPath {
  path: string;
  reason: string;
}

const configsThrough = namesThrough(CONFIG_NAMES);

/** Symlinks, submodules, closed folders and misnamed files in `scopes`. An alias of something in them is none. */
export async function findSkipped(
  snapshot: Snapshot,
  sites: readonly SkillSite[],
  scopes: readonly string[],
): Promise<SkippedPath[]> {
  const folders = new SkillFolders(sites);
  const isInScope = (path: string): boolean => scopes.some((scope) => isWithin(scope, path));
  const skipped: SkippedPath[] = [];
  for (const entry of snapshot.entries.filter((entry) => !isRegular(entry) && entry.mode !== MODE.special)) {
    const isNamed = scopes.some((scope) => isWithin(entry.path, scope));
    // What lies inside a skill is that skill's own finding.
    const isLoose = isInScope(entry.path) && !folders.isInsideSkill(entry.path);
    if (!isNamed && !(isLoose && await hidesSkills(snapshot, entry, folders, isInScope))) continue;
    const target = entry.mode === MODE.symlink ? await writtenTarget(snapshot, entry) : undefined;
    skipped.push({
      path: entry.path,
      reason: describeMode(entry.mode) + (target ? ` to ${snippet(target)}` : ""),
    });
  }
  return [...skipped, ...await misnamedSkills(snapshot, folders, isInScope)];
}

async function hidesSkills(
  snapshot: Snapshot,
  entry: Entry,
  folders: SkillFolders,
  isInScope: (path: string) => boolean,
): Promise<boolean> {
  const { path, mode } = entry;
  if (lastSegment(path) === "node_modules") return false;
  if (mode === MODE.gitlink) return await submoduleMayHoldSkills(snapshot, entry);
  if (mode !== MODE.symlink) return true;

  const target = snapshot.symlinks.get(path);
  if (target !== undefined) {
    const file = findEntry(snapshot, target);
    if (file && isRegular(file)) return false;
    if (file || folders.leadsToSkill(target)) return !isInScope(target);
    if (isInScope(target) && snapshot.entries.some((other) => isWithin(target, other.path))) return false;
  }
  const parent = parentOf(path);
  // Without symlinks on the disk, as on Windows, Git writes the link itself as a file.
  const written = await writtenTarget(snapshot, entry);
  // The path is not tidied, since `..` after another symlink leads elsewhere than it reads.
  if (written && isFile(isAbsolute(written) ? written : `${snapshot.root}/${parent}/${written}`)) {
    return false;
  }
  // Nothing says what lies at its end, so its place and its name decide.
  if (target === undefined && configsThrough(path).length > 0) return true;
  if (parent !== "" && folders.isSkillsFolder(parent)) return true;
  const looksLikeFile = /.\.[a-z]\w{0,5}$|^\.env/i.test(lastSegment(path));
  const isNamedForSkills = [path, parent].some((one) => ["skills", "plugins"].includes(lastSegment(one)));
  return !looksLikeFile && (isNamedForSkills || folders.leadsToSkill(parent));
}

/** Only the kind of what lies outside the project is looked at. */
function isFile(path: string): boolean {
  try {
    return Deno.statSync(path).isFile;
  } catch {
    return false;
  }
}

/** One that is checked out can show that it holds none. */
async function submoduleMayHoldSkills({ root, origin }: Snapshot, { path, oid }: Entry): Promise<boolean> {
  const folder = join(root, path);
  if (!lstat(folder)?.isDirectory || !lstat(join(folder, ".git"))) return true;
  if (origin === "worktree") return listFolders(folder, [""]).some((entry) => isEntryFileName(entry.path));
  const { code, stdout } = await tryGit(folder, ["ls-tree", "-r", "-z", oid!]);
  return code !== 0 || /(?:^|\0)160000 |[\t/]skill\.md\0/i.test(stdout);
}
