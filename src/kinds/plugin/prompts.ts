// Finds commands and agents. Each is one Markdown file, and becomes a site like a skill.
import type { ClientId } from "../../clients/ids.ts";
import { compareText } from "../../core/collections.ts";
import { ancestorsOf, childOf, lastSegment, parentOf } from "../../core/paths.ts";
import { linkedFiles } from "../../project/linked_files.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { prefetched } from "../../project/prefetch.ts";
import { type Entry, findEntry, isRegular, MODE, readFile, type Snapshot } from "../../project/snapshot.ts";
import { decodeLossy } from "../../text/decode.ts";
import { isEntryFileName, type Role, type SkillSite } from "../skill/discover.ts";
import { LIMITS } from "../skill/freeze.ts";
import { type Placement, UNPLACED } from "../skill/placement.ts";
import type { Plugin } from "./discover.ts";

interface Place {
  role: Role;
  placement: Placement;
}

const CLIENT_FOLDERS: Readonly<Record<string, { role: Role; client: ClientId }>> = {
  ".claude/commands": { role: "command", client: "claude-code" },
  ".claude/agents": { role: "agent", client: "claude-code" },
  ".codex/prompts": { role: "command", client: "codex" },
  ".gemini/agents": { role: "agent", client: "gemini-cli" },
  ".github/prompts": { role: "command", client: "vscode" },
  ".github/agents": { role: "agent", client: "copilot-cli" },
  ".opencode/command": { role: "command", client: "opencode" },
  ".opencode/commands": { role: "command", client: "opencode" },
  ".opencode/agent": { role: "agent", client: "opencode" },
  ".opencode/agents": { role: "agent", client: "opencode" },
  ".cursor/commands": { role: "command", client: "cursor" },
  ".cursor/agents": { role: "agent", client: "cursor" },
};

export const PROMPT_FOLDERS: readonly string[] = Object.keys(CLIENT_FOLDERS);

const FOLDER_CUE = /(?:^|\/)(?:command|agent|prompt)s?(?:\/|$)/;
const FRONT_MATTER = /^\s*(?:<!--[^]{0,4000}?-->\s*)?---[ \t\r]*(\n[^]*?)\n---/;
/** A page of a documentation site has front matter too. */
const PAGE_KEY = /\n(?:title|layout|slug|permalink|sidebar\w*|weight):/;
const PROMPT_KEY = /\n(?:(?:allowed-)?tools|argument-hint|model):/;

/** For a file that is known only by its path. */
export function mayBePrompt(path: string): boolean {
  return path.endsWith(".md") && FOLDER_CUE.test(path);
}

export async function findPrompts(
  snapshot: Snapshot,
  plugins: readonly Plugin[],
  skills: readonly SkillSite[],
  isInScope: (path: string) => boolean,
): Promise<SkillSite[]> {
  const named = placesNamedBy(plugins);
  const roots = new Set(plugins.map(({ root }) => root));
  const skillFolders = new Set(skills.map(({ folder }) => folder));
  const sites = new Map<string, SkillSite>();
  const add = (entry: Entry, place: Place): void => void sites.set(entry.path, siteOf(entry, place));
  const loose = new Map<Entry, Place>();
  const links = new Map<Entry, Place>();

  // The cue finds the usual folders, so only other names can put a prompt elsewhere.
  const isAnywhere = [...named.keys()].some((path) => !FOLDER_CUE.test(path));
  for (const entry of snapshot.entries) {
    const { path } = entry;
    if (!(isAnywhere || FOLDER_CUE.test(path)) || !isInScope(path)) continue;
    if (!path.endsWith(".md") && (isRegular(entry) || /.\.\w+$/.test(lastSegment(path)))) continue;
    const upwards = [path, ...ancestorsOf(path)];
    // What lies in a skill is that skill's, unless the skill is the plugin. A plugin further down is a sample.
    const skill = upwards.find((up) => up !== "" && skillFolders.has(up));
    const place = upwards.map((up) => named.get(up) ?? clientPlace(up)).find(Boolean);
    if (skill !== undefined && (place?.placement.pluginRoot !== skill || isEntryFileName(path))) continue;
    if (place && entry.mode === MODE.symlink) links.set(entry, place);
    else if (place) add(entry, upwards.some(clientPlace) ? alsoInProject(place) : place);
    else if (isRegular(entry)) {
      const folder = singularFolderOf(path) ??
        upwards.map(lastSegment).find((name) => name === "commands" || name === "agents");
      const placement = { ...UNPLACED, pluginRoot: upwards.find((up) => roots.has(up)) };
      if (folder) loose.set(entry, { role: folder.startsWith("agent") ? "agent" : "command", placement });
    }
  }

  const ahead = loose.size > 0 ? await prefetched(snapshot, [...loose.keys()]) : snapshot;
  for (const [entry, place] of loose) {
    if (isEntryFileName(entry.path) || await readsLikePrompt(ahead, entry, place.role)) add(entry, place);
  }
  for (const [entry, place] of links) {
    const targets = pagesBehind(snapshot, entry);
    // A link that leads nowhere stays a site, so that it is reported as unreadable.
    if (!targets) add(entry, place);
    for (const target of targets ?? []) {
      const isSkill = isEntryFileName(target.path) && skillFolders.has(parentOf(target.path));
      if (isSkill) continue;
      const known = sites.get(target.path);
      if (!known) add(target, place);
      else if ([entry.path, ...ancestorsOf(entry.path)].some(clientPlace)) {
        sites.set(target.path, alsoInProject(known));
      }
    }
  }
  // The link may also be further up, as `.claude` is.
  for (const { foundAt, path } of linkedFiles(snapshot, [...PROMPT_FOLDERS, ...named.keys()])) {
    const entry = findEntry(snapshot, realPathOf(snapshot, path));
    if (!entry || !foundAt.endsWith(".md") || !isInScope(foundAt)) continue;
    if (isEntryFileName(entry.path) || sites.has(entry.path)) continue;
    const above = ancestorsOf(foundAt);
    const place = above.map((up) => named.get(up) ?? clientPlace(up)).find(Boolean);
    if (place && !above.some((up) => up !== "" && skillFolders.has(up))) {
      add(entry, place);
    }
  }
  return [...sites.values()].sort((a, b) => compareText(a.id, b.id));
}

/** `agent` or `command`, if the file lies in a folder of `.claude` that lacks its last letter. */
export function singularFolderOf(path: string): string | undefined {
  return /(?:^|\/)\.claude\/(agent|command)\//.exec(path)?.[1];
}

function alsoInProject<P extends Pick<SkillSite, "placement">>(place: P): P {
  const { placement } = place;
  return placement.plugin === undefined
    ? place
    : { ...place, placement: { ...placement, isAlsoInProject: true } };
}

function siteOf(entry: Entry, place: Place): SkillSite {
  const { path } = entry;
  return {
    id: path,
    folder: parentOf(path),
    entryName: lastSegment(path),
    entries: [entry],
    nested: [],
    ...place,
  };
}

function placesNamedBy(plugins: readonly Plugin[]): Map<string, Place> {
  const places = new Map<string, Place>();
  for (const { root, name, clients, promptPaths } of plugins) {
    const placement = { pluginRoot: root, plugin: name, loadedBy: clients, targets: clients };
    places.set(childOf(root, "commands"), { role: "command", placement });
    places.set(childOf(root, "agents"), { role: "agent", placement });
    for (const { path, role } of promptPaths) places.set(path, { role, placement });
  }
  return places;
}

function clientPlace(folder: string): Place | undefined {
  const key = /(?:^|\/)(\.\w+\/\w+)$/.exec(folder)?.[1];
  const known = key === undefined ? undefined : CLIENT_FOLDERS[key];
  return known && { role: known.role, placement: { loadedBy: [known.client], targets: [known.client] } };
}

/** No client loads from there, so only the front matter can tell. One that cannot be read may be a prompt. */
async function readsLikePrompt(snapshot: Snapshot, { path }: Entry, role: Role): Promise<boolean> {
  const bytes = await readFile(snapshot, path, LIMITS.fileBytes);
  if (!bytes) return true;
  const keys = FRONT_MATTER.exec(decodeLossy(bytes))?.[1] ?? "";
  if (PAGE_KEY.test(keys) && !PROMPT_KEY.test(keys)) return false;
  return role === "agent"
    ? /\ndescription:/.test(keys) && /\n(?:name|tools|model|mode):/.test(keys)
    : /\n(?:description|allowed-tools|argument-hint):/.test(keys);
}

/** The Markdown files at a symlink's end. Undefined if nothing of the project is there. */
function pagesBehind(snapshot: Snapshot, link: Entry): Entry[] | undefined {
  const target = snapshot.symlinks.get(link.path);
  if (target === undefined) return undefined;
  const file = findEntry(snapshot, target);
  if (file) return link.path.endsWith(".md") || !isRegular(file) ? [file] : [];
  const inside = snapshot.entries.filter(({ path }) => path.startsWith(`${target}/`));
  return inside.length === 0
    ? undefined
    : inside.filter((entry) => isRegular(entry) && entry.path.endsWith(".md"));
}
