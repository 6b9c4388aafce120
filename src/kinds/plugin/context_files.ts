// Finds the pages that a Gemini CLI extension puts before the model in every conversation.
import { CLIENTS } from "../../clients/clients.ts";
import { childOf, isWithin, parentOf, resolveFrom } from "../../core/paths.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { findEntry, type Snapshot } from "../../project/snapshot.ts";
import { parseRecord } from "../../text/json.ts";
import { isEntryFileName } from "../skill/discover.ts";
import type { ConfigSite } from "./config.ts";
import { textAt } from "./discover.ts";

export const CONTEXT_FILE = "GEMINI.md";
const IMPORT = /(?<!\S)@(\S+\.md)(?!\S)/g;

/** A skill among them is left to its own rules. */
export async function contextSites(snapshot: Snapshot, root: string): Promise<ConfigSite[]> {
  const paths = new Set<string>();
  const add = (folder: string, name: unknown): void => {
    const written = typeof name === "string" ? resolveFrom(folder, name) : undefined;
    if (written === undefined || !isWithin(root, written)) return;
    const path = realPathOf(snapshot, written);
    if (findEntry(snapshot, path) && !isEntryFileName(path)) paths.add(path);
  };
  const manifest = parseRecord(await textAt(snapshot, childOf(root, CLIENTS["gemini-cli"].manifests[0]!)));
  for (const name of [manifest.contextFileName || CONTEXT_FILE].flat()) add(root, name);
  // The loop also reaches the pages that it adds.
  for (const path of paths) {
    for (const [, name] of (await textAt(snapshot, path)).matchAll(IMPORT)) add(parentOf(path), name);
  }
  return [...paths].map((path) => ({
    path,
    root,
    format: "other",
    syntax: "page",
    client: "gemini-cli",
    inPlugin: false,
  }));
}
