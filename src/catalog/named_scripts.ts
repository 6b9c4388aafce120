// The scripts that a skill names by a path that leaves its folder. A bare `scripts/x.sh` is the skill's own, or the user's.
import { chunks, unique } from "../core/collections.ts";
import { isWithin, parentOf, resolveFrom } from "../core/paths.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import { LIMITS } from "../kinds/skill/freeze.ts";
import { isScriptName } from "../kinds/skill/references/samples.ts";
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
const SKILLS_AT_ONCE = 200;

/** There are too many ways to say "run this" to pass over a script that is only named. */
export async function scriptsNamedBy(
  snapshot: Snapshot,
  sites: readonly SkillSite[],
  isWanted: (path: string) => boolean,
): Promise<SharedScript[]> {
  const found: SharedScript[] = [];
  for (const some of chunks(sites, SKILLS_AT_ONCE)) {
    const ahead = await prefetched(snapshot, some.flatMap(namingFiles));
    for (const site of some) {
      const named = await namedIn(ahead, site);
      found.push(...named.filter(({ path }) => !isWithin(site.folder, path) && isWanted(path)));
    }
  }
  return found;
}

function namingFiles({ entries }: SkillSite): Entry[] {
  return entries.filter(({ path }) => /\.md$/i.test(path) || isScriptName(path));
}

async function namedIn(snapshot: Snapshot, site: SkillSite): Promise<SharedScript[]> {
  const named: SharedScript[][] = [];
  for (const { path } of namingFiles(site)) {
    const bytes = await readFile(snapshot, path, LIMITS.entryBytes);
    const text = bytes ? decodeLossy(bytes) : "";
    const mentions = new Map([...text.matchAll(FROM_ABOVE)].map((match) => [match[0], match]));
    for (const [, start, rest] of mentions.values()) {
      named.push(
        rootsOf(site, path, start!).flatMap((root) => {
          const target = resolveFrom(root, rest!);
          return target === undefined ? [] : { path: target, root };
        }),
      );
    }
  }
  return named.flat();
}

/** A page may climb from its own folder or from the skill's. */
function rootsOf({ folder, placement }: SkillSite, file: string, start: string): string[] {
  if (start.startsWith("..")) {
    return unique([parentOf(file), folder]).flatMap((from) => resolveFrom(from, start) ?? []);
  }
  return [start.includes("PROJECT") ? "" : placement.pluginRoot ?? parentOf(parentOf(folder))];
}
