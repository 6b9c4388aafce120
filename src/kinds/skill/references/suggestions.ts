// Which file a broken link or mention was meant to name.
import { posix } from "node:path";
import { groupBy } from "../../../core/collections.ts";
import { ancestorsOf, childOf, isWithin, lastSegment, resolveFrom } from "../../../core/paths.ts";
import type { Fix } from "../../../engine/finding.ts";
import { replace } from "../../../engine/fixes.ts";
import { nearMiss } from "../../../text/nearest.ts";
import { quoted } from "../../../text/secrets.ts";
import { perSkill, type Skill } from "../skill.ts";
import { isPresent, type Reference, startsAtPlugin } from "./reader.ts";

export interface MeantPath {
  /** In the snapshot. */
  path: string;
  /** Whether it is the same path in another spelling, and so no guess. */
  safe: boolean;
  /** What to write, if that is not the path from the page. */
  text?: string;
}

/** A search for a misspelling reads every path, so a skill gets only so many. */
const MOST_SEARCHES = 150;

const pathIndex = perSkill(({ paths, entryName }) => ({
  all: new Set(paths),
  byLowerCase: groupBy(paths, (path) => path.toLowerCase()),
  byName: groupBy(paths.filter((path) => path !== entryName), lastSegment),
  searches: 0,
}));

export interface Suggestion {
  hint: string;
  meant?: MeantPath;
}

/** The skill's files whose path differs from `path` only in case. */
export function otherCases(skill: Skill, path: string): readonly string[] {
  return pathIndex(skill).byLowerCase.get(path.toLowerCase()) ?? [];
}

export function suggestPath(skill: Skill, reference: Reference): Suggestion {
  const { own, base } = reference;
  const shown = (path: string): string => quoted(pathFrom(base, path));
  const inSnapshot = (path: string): string => childOf(skill.folder, path);
  const spellings = own === undefined ? [] : otherCases(skill, own).map(inSnapshot);
  if (spellings.length > 0) {
    const meant = { path: spellings[0]!, safe: spellings.length === 1 };
    return { hint: `Case counts: the file is ${shown(meant.path)}`, meant };
  }
  const slashed = own?.replaceAll("\\", "/");
  if (slashed !== undefined && pathIndex(skill).all.has(slashed)) {
    return { hint: "Separate folders with /, not \\", meant: { path: inSnapshot(slashed), safe: true } };
  }
  const similar = own === undefined ? [] : similarPaths(skill, own).slice(0, 2).map(inSnapshot);
  const guess = similar[0] ?? atOtherDepth(skill, reference);
  const { plugin, pluginRoot } = skill.placement;
  if (guess !== undefined && plugin !== undefined && !isWithin(pluginRoot!, guess)) {
    return {
      hint: `${shown(guess)} exists, but is not installed with the plugin: copy it in, or link to it by URL`,
    };
  }
  if (guess !== undefined) {
    const meant = similar.length > 1 ? undefined : { path: guess, safe: false };
    return { hint: `Did you mean ${shown(guess)}?`, meant };
  }
  if (startsAtPlugin(reference)) return { hint: "Add the file to the plugin, or remove the mention" };
  if (own !== undefined) return { hint: "Add the file to the skill, or remove the mention" };
  return { hint: `It points outside the ${skill.role}: copy the file in, or link to it by URL` };
}

/** The skill's files of the same name, or else the one that `missing` may be a misspelling of. */
function similarPaths(skill: Skill, missing: string): readonly string[] {
  const index = pathIndex(skill);
  const namesakes = index.byName.get(lastSegment(missing));
  if (namesakes) return namesakes;
  const guess = index.searches++ < MOST_SEARCHES ? nearMiss(missing, skill.paths) : undefined;
  return guess === undefined ? [] : [guess];
}

/** Where a path that climbs would lead with another number of `../`. */
function atOtherDepth(skill: Skill, { path, base }: Reference): string | undefined {
  const rest = path.replace(/^(?:\.\.\/)+/, "");
  // Most folders have a README.md or the like, so a name alone says too little.
  if (rest === path || !rest.includes("/")) return undefined;
  return [base, ...ancestorsOf(base)].map((folder) => resolveFrom(folder, rest))
    .find((candidate) => isPresent(skill, candidate));
}

export function pathFrom(folder: string, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`);
}

/** Points each of the references at `meant`, and keeps their fragments and the way that they start. */
export function pathFix(references: readonly Reference[], meant: MeantPath): Fix | undefined {
  const edits = references.flatMap(({ form, base, spelling }) => {
    if (!spelling) return [];
    const path = meant.text ?? pathFrom(base, meant.path);
    const needsDot = /^[^/]*:|^~|^www\./.test(path) ||
      (/^\.[/\\]/.test(spelling.text) && !/^(?:\.\.\/|\$)/.test(path));
    const text = form === "link" ? encodeForLink(path, spelling.text.includes(" ")) : path;
    return [replace(spelling.range, (needsDot ? "./" : "") + text)];
  });
  return edits.length > 0 && edits.length === references.length ? { safe: meant.safe, edits } : undefined;
}

function encodeForLink(path: string, keepsSpaces: boolean): string {
  const unsafe = keepsSpaces ? /[%#?()<>"'\\&]/g : /[ %#?()<>"'\\&]/g;
  return path.replace(unsafe, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
}
