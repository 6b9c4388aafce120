// The names by which Claude Code knows a plugin's parts. `scripts/conformance/names.ts` checks them in the client.
import { perObject } from "../../core/collections.ts";
import { below, childOf, isWithin, lastSegment, parentOf } from "../../core/paths.ts";
import { openFolderSnapshot } from "../../project/folder_snapshot.ts";
import { prefetched } from "../../project/prefetch.ts";
import { type Entry, findEntry, isRegular, readFile, type Snapshot } from "../../project/snapshot.ts";
import { followSymlinks } from "../../project/symlinks.ts";
import { decodeLossy, normalizeNewlines } from "../../text/decode.ts";
import { ENTRY_FILE, isEntryFileName } from "../skill/discover.ts";
import { type FrozenSkill, LIMITS } from "../skill/freeze.ts";
import { filesNamed, partCalls, type PartNames } from "./part_calls.ts";

const FOLDERS = ["skills", "commands", "agents"];
const FRONT_MATTER = /^\uFEFF?---[ \t]*(\n[^]*?)\n---/;
const NAME_LINE = /\nname:[ \t]*["']?([^\n"'#]*)/;
const FORKS = /^context: *["']?fork\b/m;

const namesByRoot = perObject((_entries: readonly Entry[]) => new Map<string, Promise<PartNames>>());

/** Undefined unless the file has a call that paths alone do not settle. Few have, so most plugins are never read. */
export function partNamesFor(snapshot: Snapshot, skill: FrozenSkill): Promise<PartNames> | undefined {
  const { plugin, pluginRoot: root = "", hasOwnLayout, loadedBy } = skill.placement;
  if (!plugin || hasOwnLayout || !loadedBy.includes("claude-code")) return undefined;
  const entryFile = skill.files.find(({ path }) => path === skill.entryName);
  const text = entryFile ? decodeLossy(entryFile.bytes) : "";
  const isOpen = partCalls(text, plugin).some(({ form, name, hasNamespace }) =>
    form === "agent" || !hasNamespace ||
    !filesNamed(name).some((file) => findEntry(snapshot, childOf(root, file)))
  );
  if (!isOpen && !(text.includes("\nagent:") && FORKS.test(text))) return undefined;
  const known = namesByRoot(snapshot.entries);
  if (!known.has(root)) known.set(root, readPartNames(snapshot, root));
  return known.get(root);
}

async function readPartNames(project: Snapshot, root: string): Promise<PartNames> {
  const folders = FOLDERS.map((folder) => childOf(root, folder));
  const isInFolders = (path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const listed = project.isPartial ? openFolderSnapshot(project, folders) : project;
  const parts = listed.entries.filter((entry) => isInFolders(entry.path) && mayBePart(root, entry));
  const snapshot = await prefetched(listed, parts);
  const isComplete = !project.notCheckedOut?.some(isInFolders);
  const names: PartNames = { skills: [], declared: [], agents: [], isComplete };
  for (const entry of parts) {
    const path = entry.path.endsWith(".md") ? entry.path : childOf(entry.path, ENTRY_FILE);
    const target = isRegular(entry) ? path : await followSymlinks(snapshot, path);
    const bytes = target === undefined ? undefined : await readFile(snapshot, target, LIMITS.entryBytes);
    if (bytes) addPart(names, below(root, path), normalizeNewlines(decodeLossy(bytes)));
    else names.isComplete = false;
  }
  return names;
}

function mayBePart(root: string, entry: Entry): boolean {
  const [folder, ...rest] = below(root, entry.path).split("/");
  if (!isRegular(entry)) return folder !== "skills" || rest.length <= 1 || isEntryFileName(entry.path);
  return folder === "skills" ? isEntryFileName(entry.path) : entry.path.endsWith(".md");
}

function addPart(names: PartNames, path: string, text: string): void {
  const isAgent = isWithin("agents", path);
  const stem = !isAgent && isEntryFileName(path) ? parentOf(path) : path.replace(/\.md$/, "");
  const groups = stem.split("/").slice(1, -1);
  const inGroups = (name: string): string => [...groups, name].join(":");
  const declared = NAME_LINE.exec(FRONT_MATTER.exec(text)?.[1] ?? "")?.[1]?.trim();
  if (isAgent) {
    names.agents.push(inGroups(declared || lastSegment(stem)));
    return;
  }
  names.skills.push(inGroups(lastSegment(stem)));
  if (!declared) return;
  names.skills.push(inGroups(declared));
  names.declared.push(declared);
}
