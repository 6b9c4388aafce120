// The scripts that a skill names by a path that leaves its folder. A bare `scripts/x.sh` is the skill's own, or the user's.
import { unique } from "../core/collections.ts";
import { childOf, isWithin, parentOf, resolveFrom } from "../core/paths.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import { LIMITS } from "../kinds/skill/freeze.ts";
import { prefetched } from "../project/prefetch.ts";
import { type Entry, readFile, type Snapshot } from "../project/snapshot.ts";
import { decodeLossy } from "../text/decode.ts";

export interface SharedScript {
  path: string;
  /** The folder that holds it and the skills. */
  root: string;
}

/** A path after `../`, after the plugin's or the project's root, or after a client's folder such as `.claude/`. */
const FROM_ABOVE =
  /((?:\.\.\/){0,20}\.\.|PLUGIN_ROOT\}?"?|PROJECT_DIR\}?"?|(?<![\w-])\.[a-z]{2,20})\/([\w./-]{0,300}\w)/g;

/** There are too many ways to say "run this" to pass over a script that is only named. */
export async function scriptsNamedBy(
  snapshot: Snapshot,
  sites: readonly SkillSite[],
  isWanted: (path: string) => boolean,
): Promise<SharedScript[]> {
  const ahead = await prefetched(snapshot, sites.flatMap(namingFiles));
  const found: SharedScript[] = [];
  for (const site of sites) {
    for (const { path } of namingFiles(site)) {
      const bytes = await readFile(ahead, path, LIMITS.entryBytes);
      const mentions = unique((bytes && decodeLossy(bytes).match(FROM_ABOVE)) ?? []);
      const scripts = mentions.flatMap((mention) => targetOf(site, path, mention) ?? []);
      found.push(...scripts.filter(({ path }) => !isWithin(site.folder, path) && isWanted(path)));
    }
  }
  return found;
}

function namingFiles({ folder, entryName, entries }: SkillSite): Entry[] {
  const entryFile = childOf(folder, entryName);
  return entries.filter(({ path }) => path === entryFile || path.endsWith(".sh"));
}

function targetOf({ folder, placement }: SkillSite, file: string, mention: string): SharedScript | undefined {
  const [, start, rest] = [...mention.matchAll(FROM_ABOVE)][0]!;
  const top = placement.pluginRoot ?? parentOf(parentOf(folder));
  const root = start!.startsWith("..")
    ? resolveFrom(parentOf(file), start!)
    : start!.includes("PROJECT")
    ? ""
    : top;
  const path = root === undefined ? undefined : resolveFrom(root, rest!);
  return path === undefined ? undefined : { path, root: root! };
}
