// Where else a file lies that is not where its path leads.
import { unique } from "../../../core/collections.ts";
import { ancestorsOf, childOf, isWithin, parentOf, resolveFrom } from "../../../core/paths.ts";
import { quoted } from "../../../text/secrets.ts";
import { perSkill, type Skill } from "../skill.ts";
import { type Surroundings, surroundingsOf } from "./page.ts";
import { isPresent, isShared, type Reference } from "./reader.ts";
import { foldersAbove } from "./samples.ts";
import { otherCases, pathFrom, type Suggestion } from "./suggestions.ts";
import { points } from "./wording.ts";

export interface Holder {
  /** The folder from which the path does lead to a file. */
  folder: string;
  /** The words around the path name it, or it is a project's root, where the agent may well work. */
  isNamed: boolean;
}

/** Every project has these, so a page of the same name in another case is a coincidence. */
const PROJECT_FILE =
  /^(?:readme|skill|agents|claude|gemini|changelog|contributing|security|license|design|architecture|todo|plan|spec|memory|context|roadmap|testing)\.md$/i;
const SKILL_NAME = /(?<=[`*/])[a-z][\w-]+(?=[`*/])|\b[a-z0-9]+(?:-[a-z0-9]+)+/g;
const MOST_NAMES = 300;

export function isProjectFile(path: string): boolean {
  return PROJECT_FILE.test(path);
}

export function isMiscased(skill: Skill, { own }: Reference): boolean {
  // A folder in capitals stands for a path that the reader fills in.
  return own !== undefined && !isProjectFile(own) && !/^[A-Z_]+\/[^A-Z]+$/.test(own) &&
    otherCases(skill, own).length > 0;
}

/** A folder above the skill, or a skill beside it or at the root that the entry file names. */
export function holderOf(
  skill: Skill,
  mention: Reference,
  words: Surroundings,
): Holder | undefined {
  if (
    skill.folder === "" || isShared(mention) || mention.variable.includes("CLAUDE_") ||
    isMiscased(skill, mention)
  ) return undefined;
  const { before, after } = words;
  const holds = (folder: string): boolean =>
    isPresent(skill, folder) && isPresent(skill, resolveFrom(folder, mention.path));
  const { pluginRoot } = skill.placement;
  // A plain word is taken for a name only right before the path, as in "garden sowing `references/a.md`".
  const [, plugin, name] =
    /(?:([a-z][\w-]*)[ :])?([a-z][\w-]*)`?(?:'s)?(?: skill(?:'s)?)? `?$/.exec(before.slice(-80)) ?? [];
  const named = [
    ...foldersNamed(skill, [
      ...`${before} ${after}`.match(SKILL_NAME) ?? [],
      ...name === undefined ? [] : [name],
    ]),
    ...plugin === undefined ? [] : [childOf(parentOf(pluginRoot ?? ""), `${plugin}/skills/${name}`)],
  ].find(holds);
  if (named !== undefined) return { folder: named, isNamed: true };
  const above = ancestorsOf(skill.folder).find(holds);
  if (above !== undefined) {
    return {
      folder: above,
      isNamed: above !== pluginRoot || /\b(?:plugin|repo\w*|root|shared)\b/i.test(before + after),
    };
  }
  // Skills that were made from one template have pages of the same name, and each says to read its own.
  const beside = points(words) ? undefined : skillsNamedInEntry(skill).find(holds);
  return beside === undefined ? undefined : { folder: beside, isNamed: false };
}

/** Says how to reach the file where it does lie. */
export function suggestHolder(skill: Skill, mention: Reference): Suggestion | undefined {
  const { form, page, range, path, base } = mention;
  const holder = form === "link" ? undefined : holderOf(skill, mention, surroundingsOf(page, range!));
  if (!holder) return undefined;
  const meant = resolveFrom(holder.folder, path)!;
  const { pluginRoot } = skill.placement;
  // Outside a plugin, the other folder is not installed with the skill.
  if (pluginRoot === undefined || !isWithin(pluginRoot, meant)) {
    return { hint: `It lies in ${quoted(holder.folder)}: copy it into the skill, or say whose it is` };
  }
  const where = holder.folder === pluginRoot ? "at the plugin's root" : `in ${quoted(holder.folder)}`;
  return {
    hint: `It lies ${where}: write ${quoted(pathFrom(base, meant), 200)}`,
    meant: { path: meant, safe: false },
  };
}

const skillsNamedInEntry = perSkill((skill) =>
  unique(skill.bodyText.match(SKILL_NAME) ?? []).slice(0, MOST_NAMES)
    .map((name) => childOf(parentOf(skill.folder), name)).filter((folder) => isPresent(skill, folder))
);

function foldersNamed(skill: Skill, names: readonly string[]): string[] {
  return names.flatMap((name) => [childOf(parentOf(skill.folder), name), name]);
}

/** In a tree diagram, a path starts at the folder that it is drawn under. The diagram may start above the skill. */
export function existsWhereDrawn(skill: Skill, { page, line, path, base }: Reference): boolean {
  const folders = foldersAbove(page.markdown(), line - page.firstLine);
  if (folders.length === 0) return false;
  const drawn = [...folders, path].join("/");
  return [base, ...ancestorsOf(base)].some((top) => isPresent(skill, resolveFrom(top, drawn)));
}

export function shipsFolderOf(skill: Skill, own: string): boolean {
  return own.includes("/") && shippedFolders(skill).has(parentOf(own));
}

const shippedFolders = perSkill(({ paths }) => new Set(paths.flatMap((path) => ancestorsOf(path))));
