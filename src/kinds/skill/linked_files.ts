// The text files outside the bundle's folders that a skill sends its reader to, such as `forms.md` or `reference/`.
import { ancestorsOf, lastSegment } from "../../core/paths.ts";
import { textOf } from "../../text/decode.ts";
import { standInOf } from "../../text/stand_in.ts";
import { allReferences } from "./references/reader.ts";
import { perSkill, type Skill } from "./skill.ts";

/** It starts at a dot or a slash and looks behind, because trying every word as a start is many times slower. */
const BARE_NAME = /\.\w[\w.-]*(?<=([\w.-]+))|\/(?![\w-])(?<=(?<![\w./-])([\w-]+\/))/g;

/** Nothing shows where a name with spaces or in another script starts, so each takes a search of the body. */
const MOST_UNUSUAL_NAMES = 500;

/** The text of each, by its path from the skill's folder. */
export const linkedFiles = perSkill((skill): Map<string, string> => {
  const texts = new Map<string, string>();
  if (skill.outside.length === 0) return texts;
  const isNamed = namingTest(skill);
  for (const { path, bytes } of skill.outside) {
    const text = isNamed(path) && !standInOf(bytes) ? textOf(bytes) : undefined;
    if (text !== undefined) texts.set(path, text);
  }
  return texts;
});

/** A file is named by a reference to it or to its folder, or by its bare name in the body. */
function namingTest(skill: Skill): (path: string) => boolean {
  const targets = new Set(allReferences(skill).flatMap(({ own, exists }) => exists && own ? own : []));
  const words = new Set<string | undefined>();
  for (const [, dotted, folder] of skill.bodyText.matchAll(BARE_NAME)) {
    words.add((folder ?? /^.+\.\w+/.exec(dotted!)?.[0])?.toLowerCase());
  }
  const unusual = skill.outside.map(({ path }) => lastSegment(path)).filter((name) => /[^\w.-]/.test(name));
  for (const name of unusual.slice(0, MOST_UNUSUAL_NAMES)) {
    if (skill.bodyText.includes(name)) words.add(name.toLowerCase());
  }
  return (path) =>
    targets.has(path) || words.has(lastSegment(path).toLowerCase()) ||
    ancestorsOf(path).some((folder) => targets.has(folder) || words.has(`${folder.toLowerCase()}/`));
}
