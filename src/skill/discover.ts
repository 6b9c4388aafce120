import { compareText } from "../core/collections.ts";
import { ancestorsOf, below, lastSegment, parentOf } from "../core/paths.ts";
import { type Entry, MODE } from "../snapshot/snapshot.ts";

export const ENTRY_FILE = "SKILL.md";
export const BUNDLE_FOLDERS = ["references", "scripts", "assets"] as const;

/** Where a skill is and which entries are its own. Nothing has been read yet. */
export interface SkillSite {
  id: string;
  /** The skill's folder; "" at the root. */
  folder: string;
  /** `SKILL.md`, or that name in the wrong case. */
  entryName: string;
  entries: Entry[];
  /** The entry files of skills inside this one, from this skill's folder. */
  nested: string[];
}

export function discoverSkills(entries: readonly Entry[]): SkillSite[] {
  const entryNames = findEntryNames(entries);
  const sites = new Map<string, SkillSite>();
  for (const [folder, entryName] of entryNames) {
    sites.set(folder, { id: skillId(folder, entryNames), folder, entryName, entries: [], nested: [] });
  }
  for (const entry of entries) {
    const isEntryFile = entryNames.get(parentOf(entry.path)) === lastSegment(entry.path);
    let nearest = true;
    for (const folder of ancestorsOf(entry.path)) {
      const site = sites.get(folder);
      if (!site) continue;
      const path = below(folder, entry.path);
      // A planted SKILL.md must not take files out of an outer bundle.
      if (nearest || isInBundleFolder(path)) site.entries.push(entry);
      if (!nearest && isEntryFile) site.nested.push(path);
      nearest = false;
    }
  }
  for (const site of sites.values()) {
    site.entries.sort((a, b) => compareText(a.path, b.path));
    site.nested.sort(compareText);
  }
  return [...sites.values()].sort((a, b) => compareText(a.id, b.id));
}

/** `path` starts at a skill's folder. */
export function isInBundleFolder(path: string): boolean {
  return BUNDLE_FOLDERS.some((folder) => path.startsWith(`${folder}/`));
}

export function isEntryFileName(path: string): boolean {
  return lastSegment(path).toLowerCase() === ENTRY_FILE.toLowerCase();
}

/** The folder whose being a skill would keep `skills/` in the id of this one. */
export function rivalFolder(folder: string): string | undefined {
  return folder.startsWith("skills/") ? folder.slice("skills/".length) : undefined;
}

function findEntryNames(entries: readonly Entry[]): Map<string, string> {
  const candidates = entries.filter(({ path, mode }) => mode !== MODE.folder && isEntryFileName(path));
  const exact = new Set(
    candidates.filter(({ path }) => lastSegment(path) === ENTRY_FILE).map(({ path }) => parentOf(path)),
  );
  const names = new Map([...exact].map((folder) => [folder, ENTRY_FILE]));
  for (const { path } of candidates) {
    // Inside a skill, a skill.md is far more likely a page about skills.
    if (![...ancestorsOf(path)].some((folder) => exact.has(folder))) {
      names.set(parentOf(path), lastSegment(path));
    }
  }
  return names;
}

function skillId(folder: string, skillFolders: ReadonlyMap<string, string>): string {
  const short = rivalFolder(folder);
  return short !== undefined && !skillFolders.has(short) ? short : folder || ".";
}
