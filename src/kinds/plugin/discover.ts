// Finds a project's plugins. A manifest that is broken still marks one; its faults are for the rules to report.
import { CLIENTS } from "../../clients/clients.ts";
import { CLIENT_IDS, type ClientId } from "../../clients/ids.ts";
import { isRecord, unique } from "../../core/collections.ts";
import { childOf, lastSegment, resolveFrom } from "../../core/paths.ts";
import { linkedFiles } from "../../project/linked_files.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { readFile, type Snapshot } from "../../project/snapshot.ts";
import { decodeLossy } from "../../text/decode.ts";
import { parseRecord } from "../../text/json.ts";

export interface Plugin {
  /** Its folder; "" at the root. Entries of a marketplace may share one. */
  root: string;
  name: string;
  clients: ClientId[];
  /** Each is a skill's folder, or a folder of skills. */
  skillPaths: string[];
  /** The files and folders that it names as its commands and agents, besides the usual two folders. */
  promptPaths: { path: string; role: "command" | "agent" }[];
  /** Likewise, the files that it names as its hooks and servers. */
  configPaths: { path: string; format: "hooks" | "servers" | "lsp"; client: ClientId }[];
}

export const MAX_MANIFEST_BYTES = 4 << 20;
/** Copilot CLI and Codex load a manifest at a plugin's root. Claude Code does not. */
export const ROOT_MANIFEST = "plugin.json";
export const MARKETPLACE_FILE = ".claude-plugin/marketplace.json";
export const OTHER_MARKETPLACES = [
  ["codex", ".agents/plugins/marketplace.json"],
  ["cursor", ".cursor-plugin/marketplace.json"],
  ["copilot-cli", ".github/plugin/marketplace.json"],
] as const;

export async function discoverPlugins(snapshot: Snapshot): Promise<Plugin[]> {
  const linked = linkedFiles(snapshot, [
    ...CLIENT_IDS.flatMap((client) => CLIENTS[client].manifests),
    MARKETPLACE_FILE,
    ...OTHER_MARKETPLACES.map(([, file]) => file),
  ]);
  const paths = [...snapshot.entries.map(({ path }) => path), ...linked.map(({ foundAt }) => foundAt)]
    .filter((path) => path.endsWith(".json"));
  const rootsOf = (file: string): string[] =>
    paths.filter((path) => path === file || path.endsWith(`/${file}`)).map((path) =>
      path.slice(0, -file.length).replace(/\/$/, "")
    );
  const read = async (root: string, file: string): Promise<Record<string, unknown>> =>
    parseRecord(await textAt(snapshot, childOf(root, file)));

  const byRoot = new Map<string, Plugin>();
  for (const client of CLIENT_IDS) {
    for (const file of CLIENTS[client].manifests) {
      for (const root of rootsOf(file)) {
        const manifest = await read(root, file);
        const plugin = byRoot.get(root) ?? newPlugin(root, manifest, [childOf(root, "skills")]);
        byRoot.set(root, joined(plugin, client, manifest));
      }
    }
  }
  const listed: Plugin[] = [];
  for (const folder of rootsOf(MARKETPLACE_FILE)) {
    for (const { root, entry } of localEntries(folder, await read(folder, MARKETPLACE_FILE))) {
      const plugin = byRoot.get(root);
      // At the marketplace's root, an entry that lists its skills gets only those. So several plugins can share it.
      const defaults = entry.skills === undefined || root !== folder ? [childOf(root, "skills")] : [];
      if (plugin) byRoot.set(root, joined(plugin, "claude-code", entry));
      else listed.push(joined(newPlugin(root, entry, defaults), "claude-code", entry));
    }
  }
  const knownRoots = new Set([...byRoot.keys(), ...listed.map(({ root }) => root)]);
  const withRootManifest = new Set(rootsOf(ROOT_MANIFEST));
  const offeredTo = new Map<string, ClientId[]>();
  for (const [client, file] of OTHER_MARKETPLACES) {
    for (const folder of rootsOf(file)) {
      for (const { root } of localEntries(folder, await read(folder, file))) {
        offeredTo.set(root, unique([...offeredTo.get(root) ?? [], client]));
        // Such a manifest does not say whose it is, so it makes a plugin only where a marketplace does.
        if (knownRoots.has(root) || !withRootManifest.has(root)) continue;
        const manifest = await read(root, ROOT_MANIFEST);
        listed.push(joined(newPlugin(root, manifest, [childOf(root, "skills")]), client, manifest));
        knownRoots.add(root);
      }
    }
  }
  return [...byRoot.values(), ...listed].map((plugin) => ({
    ...plugin,
    clients: unique([...plugin.clients, ...offeredTo.get(plugin.root) ?? []]),
  }));
}

/** Empty if it cannot be read, which is for the rules to report. */
export async function textAt(snapshot: Snapshot, path: string): Promise<string> {
  const bytes = await readFile(snapshot, realPathOf(snapshot, path), MAX_MANIFEST_BYTES);
  return decodeLossy(bytes ?? new Uint8Array());
}

/** The files that a manifest names as its hooks and servers. */
export function configPathsOf(
  root: string,
  client: ClientId,
  manifest: Record<string, unknown>,
): Plugin["configPaths"] {
  return ([["hooks", "hooks"], ["mcpServers", "servers"], ["lspServers", "lsp"]] as const).flatMap((
    [key, format],
  ) => pathsAt(root, manifest[key]).map((path) => ({ path, format, client })));
}

function pathsAt(root: string, written: unknown): string[] {
  return [written].flat().filter((path) => typeof path === "string")
    .flatMap((path) => resolveFrom(root, path.replace(/\/SKILL\.md$/, "")) ?? []);
}

function newPlugin(root: string, { name }: Record<string, unknown>, skillPaths: string[]): Plugin {
  const title = typeof name === "string" && name !== "" ? name : lastSegment(root) || ".";
  return { root, name: title, clients: [], skillPaths, promptPaths: [], configPaths: [] };
}

function joined(plugin: Plugin, client: ClientId, manifest: Record<string, unknown>): Plugin {
  const named = pathsAt(plugin.root, manifest.skills);
  const prompts = (["command", "agent"] as const).flatMap((role) =>
    pathsAt(plugin.root, manifest[`${role}s`]).filter((path) => path !== plugin.root).map((path) => ({
      path,
      role,
    }))
  );
  return {
    ...plugin,
    clients: unique([...plugin.clients, client]),
    skillPaths: unique([...plugin.skillPaths, ...named]),
    promptPaths: [...plugin.promptPaths, ...prompts],
    configPaths: [...plugin.configPaths, ...configPathsOf(plugin.root, client, manifest)],
  };
}

/** The entries whose source is a folder of this project. */
function localEntries(
  folder: string,
  { plugins, metadata }: Record<string, unknown>,
): { root: string; entry: Record<string, unknown> }[] {
  const prefix = isRecord(metadata) && typeof metadata.pluginRoot === "string" ? metadata.pluginRoot : ".";
  return (Array.isArray(plugins) ? plugins : []).flatMap((entry: unknown) => {
    if (!isRecord(entry)) return [];
    const source = isRecord(entry.source) && entry.source.source === "local"
      ? entry.source.path
      : entry.source;
    if (typeof source !== "string" || /^\w+:|^\//.test(source)) return [];
    const root = resolveFrom(folder, source.startsWith(".") ? source : `${prefix}/${source}`);
    return root === undefined ? [] : { root, entry };
  });
}
