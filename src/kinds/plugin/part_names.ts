// The names by which Claude Code knows a plugin's parts. `scripts/conformance/names.ts` checks them in the client.
import { groupBy, isRecord, perObject, unique } from "../../core/collections.ts";
import { below, childOf, isWithin, lastSegment, parentOf } from "../../core/paths.ts";
import { openFolderSnapshot } from "../../project/folder_snapshot.ts";
import { prefetched } from "../../project/prefetch.ts";
import { type Entry, findEntry, isRegular, readFile, type Snapshot } from "../../project/snapshot.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { decodeLossy, normalizeNewlines } from "../../text/decode.ts";
import { parseRecord } from "../../text/json.ts";
import { ENTRY_FILE, isEntryFileName } from "../skill/discover.ts";
import { type FrozenSkill, LIMITS } from "../skill/freeze.ts";
import { type Plugin, textAt } from "./discover.ts";
import { filesNamed, type PartCall, partCalls, type PartNames } from "./part_calls.ts";

const FOLDERS = ["skills", "commands", "agents"];
const FRONT_MATTER = /^\uFEFF?---[ \t]*(\n[^]*?)\n---/;
const NAME_LINE = /\nname:[ \t]*["']?([^\n"'#]*)/;
const USER_ONLY_LINE = /\ndisable-model-invocation:[ \t]*["']?true\b/;
const AGENT_FILE = /(?<=\bagents\/)[\w.-]{1,100}\.md\b/g;
const MOST_AGENT_FILES = 100;
const BARE_SERVER_TOOL = /\bmcp__(?!plugin_)/;
const FORKS = /^context: *["']?fork\b/m;

const namesByPlugin = perObject((_entries: readonly Entry[]) => new Map<Plugin, Promise<PartNames>>());
const pluginsByName = perObject((plugins: readonly Plugin[]) => groupBy(plugins, ({ name }) => name));

/**
 * Those of the file's own plugin, and of the project's other plugins that it calls. Undefined unless it has a call that
 * paths alone do not settle, or otherwise rests on them. Few are, so most plugins are never read.
 */
export function partNamesFor(
  snapshot: Snapshot,
  plugins: readonly Plugin[],
  skill: FrozenSkill,
): Promise<PartNames[]> | undefined {
  const { plugin, pluginRoot = "", loadedBy } = skill.placement;
  if (!loadedBy.includes("claude-code")) return undefined;
  const entryFile = skill.files.find(({ path }) => path === skill.entryName);
  const text = entryFile ? decodeLossy(entryFile.bytes) : "";
  const isSettled = ({ form, namespace, name }: PartCall): boolean => {
    if (namespace !== plugin) return false;
    return plugin === undefined ||
      (form === "slash" && filesNamed(name).some((file) => findEntry(snapshot, childOf(pluginRoot, file))));
  };
  const open = partCalls(text).filter((call) => !isSettled(call));
  if (open.length === 0 && !restsOnParts(snapshot, skill, text)) return undefined;
  const known = namesByPlugin(snapshot.entries);
  const called = unique([plugin, ...open.map(({ namespace }) => namespace)]).flatMap((name) => {
    const namesakes = name === undefined ? [] : pluginsByName(plugins).get(name) ?? [];
    return name === plugin ? namesakes.filter(({ root }) => root === pluginRoot) : namesakes;
  });
  return Promise.all(called.map((one) => {
    if (!known.has(one)) known.set(one, readPartNames(snapshot, one));
    return known.get(one)!;
  }));
}

/** Whether a rule needs the plugin's other parts for the file's place or its front matter. */
function restsOnParts(
  snapshot: Snapshot,
  { placement, role, entryName }: FrozenSkill,
  text: string,
): boolean {
  const { plugin, pluginRoot = "" } = placement;
  if (plugin === undefined) return false;
  const forks = text.includes("\nagent:") && FORKS.test(text);
  const grantsServer = BARE_SERVER_TOOL.test(FRONT_MATTER.exec(text)?.[1] ?? "");
  const mayBePage = role === "agent" && !text.startsWith("---");
  const preloads = role === "agent" && text.includes("\nskills:");
  const namesake = childOf(pluginRoot, `skills/${entryName.replace(/\.md$/, "")}/${ENTRY_FILE}`);
  const mayShadow = role === "command" && findEntry(snapshot, namesake) !== undefined;
  return forks || grantsServer || mayBePage || preloads || mayShadow;
}

async function readPartNames(project: Snapshot, plugin: Plugin): Promise<PartNames> {
  const { name, root } = plugin;
  const names: PartNames = {
    plugin: name,
    root,
    skills: [],
    forModel: [],
    userOnlyFiles: [],
    declared: [],
    agents: [],
    namedByPath: [],
    servers: await serversOf(project, plugin),
    isComplete: false,
  };
  if (hasOwnLayout(plugin)) return names;
  const folders = FOLDERS.map((folder) => childOf(root, folder));
  const isInFolders = (path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const listed = project.isPartial ? openFolderSnapshot(project, folders) : project;
  const parts = listed.entries.filter((entry) => isInFolders(entry.path) && mayBePart(root, entry));
  const snapshot = await prefetched(listed, parts);
  names.isComplete = !project.notCheckedOut?.some(isInFolders);
  for (const entry of parts) {
    const path = entry.path.endsWith(".md") ? entry.path : childOf(entry.path, ENTRY_FILE);
    const bytes = await readFile(snapshot, realPathOf(snapshot, path), LIMITS.entryBytes);
    if (bytes) addPart(names, below(root, path), normalizeNewlines(decodeLossy(bytes)));
    else names.isComplete = false;
  }
  return names;
}

async function serversOf(snapshot: Snapshot, { root, configPaths }: Plugin): Promise<string[]> {
  const named = configPaths.filter(({ format, client }) => format === "servers" && client === "claude-code");
  const manifest = parseRecord(await textAt(snapshot, childOf(root, ".claude-plugin/plugin.json")));
  const tables = [manifest.mcpServers];
  for (const path of [childOf(root, ".mcp.json"), ...named.map(({ path }) => path)]) {
    const file = parseRecord(await textAt(snapshot, path));
    tables.push(file.mcpServers ?? file);
  }
  return unique(tables.filter(isRecord).flatMap(Object.keys));
}

/** Whether the plugin keeps parts elsewhere than in `skills/<name>`, `commands/` and `agents/`. */
function hasOwnLayout({ root, skillPaths, promptPaths }: Plugin): boolean {
  const skills = childOf(root, "skills");
  return skillPaths.some((path) => path !== skills && parentOf(path) !== skills) ||
    promptPaths.some(({ path, role }) => ![path, parentOf(path)].includes(childOf(root, `${role}s`)));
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
  const keys = FRONT_MATTER.exec(text)?.[1] ?? "";
  const declared = NAME_LINE.exec(keys)?.[1]?.trim();
  if (isAgent) {
    names.agents.push(inGroups(declared || lastSegment(stem)));
    return;
  }
  const own = [lastSegment(stem), ...declared ? [declared] : []].map(inGroups);
  names.skills.push(...own);
  if (USER_ONLY_LINE.test(keys)) names.userOnlyFiles.push(path);
  else names.forModel.push(...own);
  names.namedByPath.push(...unique(text.match(AGENT_FILE) ?? []).slice(0, MOST_AGENT_FILES));
  if (declared) names.declared.push(declared);
}
