// Files that were meant to be a SKILL.md and would pass unread, and files that only have its name.
import { childOf, lastSegment, parentOf } from "../core/paths.ts";
import { ENTRY_FILE, isEntryFileName, type SkillSite } from "../kinds/skill/discover.ts";
import { LIMITS } from "../kinds/skill/freeze.ts";
import { isRegular, readFile, type Snapshot } from "../project/snapshot.ts";
import { decodeLossy } from "../text/decode.ts";
import { editDistance } from "../text/nearest.ts";
import type { SkillFolders } from "./skill_folders.ts";

/** What editors, browsers and merges add to a name. */
const ADDED_ENDING = /(?:\.(?:md|markdown|mdx|txt|bak|orig|old|new)|~| ?\(\d\)| (?:- )?copy| )+$/;
const MANUAL_FOLDER = /(?:^|\/)(?:docs?|site|pages|content|wiki)(?:\/|$)/i;
const NAMED_FRONT_MATTER = /^[^]{0,4000}?\nname:/;

export async function misnamedSkills(
  snapshot: Snapshot,
  folders: SkillFolders,
  isInScope: (path: string) => boolean,
): Promise<{ path: string; reason: string }[]> {
  const candidates = snapshot.entries.filter((entry) =>
    !folders.isInsideSkill(entry.path) && isRegular(entry) && !isEntryFileName(entry.path) &&
    isInScope(entry.path)
  );
  const misnamed: string[] = [];
  for (const { path } of candidates) {
    const folder = parentOf(path);
    const name = lastSegment(path);
    const parent = parentOf(folder);
    const isAmongSkills = parent !== "" && folders.isSkillsFolder(parent) && !folders.leadsToSkill(folder);
    const isNear = isNearMiss(name);
    if (isNear && isAmongSkills) misnamed.push(path);
    else if (isNear || (isAmongSkills && name.endsWith(".md"))) {
      if (await readsLikeSkill(snapshot, path, isNear ? undefined : lastSegment(folder))) misnamed.push(path);
    }
  }
  const packed = candidates.filter(({ path }) => isOnlyPacked(path, folders));
  return [
    ...misnamed.map((path) => ({ path, reason: `a skill's file that is not named ${ENTRY_FILE}` })),
    ...packed.map(({ path }) => ({ path, reason: "a packed skill, which is read only when it is named" })),
  ];
}

/** An archive beside the folder of its name was built from that. */
function isOnlyPacked(path: string, folders: SkillFolders): boolean {
  return path.endsWith(".skill") && folders.isSkillsFolder(parentOf(path)) &&
    !folders.leadsToSkill(path.slice(0, -".skill".length));
}

function isNearMiss(name: string): boolean {
  const lower = name.toLowerCase();
  if (lower.length > 30) return false;
  const stem = lower.replace(ADDED_ENDING, "");
  return editDistance(lower, "skill.md") <= 1 || (stem !== lower && editDistance(stem, "skill") <= 1) ||
    lower === "skill";
}

/** Agents and commands have a name too, so under an unlike file name only the folder's own name counts. */
async function readsLikeSkill(snapshot: Snapshot, path: string, name: string | undefined): Promise<boolean> {
  const text = decodeLossy(await readFile(snapshot, path, LIMITS.entryBytes) ?? new Uint8Array());
  const start = text.trimStart().startsWith("---") ? NAMED_FRONT_MATTER.exec(text)?.[0].length : undefined;
  if (start === undefined) return false;
  return name === undefined || /^[ "']*([^\s"']*)/.exec(text.slice(start))![1] === name;
}

/** In a manual, a `skill.md` with no front matter, or with neither key of a skill, is a page about skills. */
export async function withoutPages(snapshot: Snapshot, sites: readonly SkillSite[]): Promise<SkillSite[]> {
  const pages = new Set<SkillSite>();
  for (const site of sites) {
    if (site.entryName === ENTRY_FILE || site.placement.skillsFolder !== undefined) continue;
    if (!MANUAL_FOLDER.test(site.folder)) continue;
    const bytes = await readFile(snapshot, childOf(site.folder, site.entryName), LIMITS.entryBytes);
    if (bytes && readsLikePage(decodeLossy(bytes))) pages.add(site);
  }
  return sites.filter((site) => !pages.has(site));
}

function readsLikePage(text: string): boolean {
  const keys = /^---\r?(\n[^]{0,4000}?)\n---/.exec(text)?.[1];
  return keys === undefined ? /^\s*#/.test(text) : !/\n(?:name|description):/.test(keys);
}
