// Finds and reads the scripts that lie beside a plugin's skills.
import { groupBy, perObject } from "../../core/collections.ts";
import { ancestorsOf, below, childOf, isWithin, lastSegment } from "../../core/paths.ts";
import { prefetched, readTexts } from "../../project/prefetch.ts";
import { type Entry, isRegular, type Snapshot } from "../../project/snapshot.ts";
import { LIMITS } from "../skill/freeze.ts";
import { isFixture } from "../skill/rules/shell_scripts.ts";
import { isScriptPath } from "../skill/imports/reader.ts";
import { isRunBy } from "../skill/imports/runs.ts";
import type { ConfigContext } from "./config.ts";
import { readScripts } from "./read.ts";

const SHELL_NAME = /\.(?:sh|bash|zsh)$/;
/** Where a plugin keeps what its pages run. To read every source file of a repository would take too long. */
const SCRIPT_FOLDER = /^(?:scripts|bin|hooks|tools)\//;
const FILE_NAME = /(?<![\w-])[\w-]+(?:\.[\w-]+)+/g;

/** The texts of the plugin's skills, commands and agents. Only a plugin with scripts needs them. */
export type Pages = () => Promise<string[]>;

const skillFolders = perObject(({ skills }: ConfigContext) => new Set(skills.map(({ folder }) => folder)));

export function isInSkill(context: ConfigContext, path: string): boolean {
  return ancestorsOf(path).some((up) => skillFolders(context).has(up));
}

const scriptsByRoot = perObject((context: ConfigContext) =>
  perObject((entries: readonly Entry[]) => {
    const roots = new Set(context.plugins.map(({ root }) => root));
    const skills = skillFolders(context);
    const scripts = entries.filter((entry) => isScriptPath(entry.path) && isRegular(entry));
    return groupBy(scripts, ({ path }) => {
      const upwards = ancestorsOf(path);
      const holder = upwards.find((up) => skills.has(up) || roots.has(up));
      return holder !== undefined && skills.has(holder) ? undefined : holder;
    });
  })
);

/** Their paths. Their texts are then in `context.scripts`. */
export async function readOwnScripts(
  snapshot: Snapshot,
  context: ConfigContext,
  root: string,
  pages: () => Promise<string[]>,
): Promise<string[]> {
  const all = (scriptsByRoot(context)(snapshot.entries).get(root) ?? [])
    .filter(({ path }) => !isFixture(below(root, path)));
  const isUsual = ({ path }: Entry): boolean =>
    SHELL_NAME.test(path) || SCRIPT_FOLDER.test(below(root, path));
  const texts = all.every(isUsual) ? [] : await pages();
  // A search of the pages for each source file would take too long.
  const named = new Set(texts.flatMap((text) => text.match(FILE_NAME) ?? []));
  const isRun = ({ path }: Entry): boolean =>
    named.has(lastSegment(path)) && isRunBy(texts, below(root, path));
  const scripts = all.filter((entry) => isUsual(entry) || isRun(entry));
  const paths = scripts.map(({ path }) => path);
  if (paths.length > 0) await readScripts(await prefetched(snapshot, scripts), context, paths);
  return paths;
}

/** The texts of the plugin's skills, commands and agents. */
export async function readPages(
  snapshot: Snapshot,
  { skills }: ConfigContext,
  root: string,
): Promise<string[]> {
  const entryFiles = new Set(
    skills.filter(({ placement }) => placement.pluginRoot === root)
      .map(({ folder, entryName }) => childOf(folder, entryName)),
  );
  const isPrompt = (path: string): boolean =>
    path.endsWith(".md") && ["commands", "agents"].some((folder) => isWithin(childOf(root, folder), path));
  const pages = snapshot.entries.filter(({ path }) => entryFiles.has(path) || isPrompt(path));
  return await readTexts(snapshot, pages, LIMITS.entryBytes);
}
