// Front matter with a key twice. The parse keeps the first value, and a client that loads it may keep the last.
import { readFrontMatter } from "../../../text/front_matter.ts";
import type { Skill } from "../skill.ts";

const KEY = /^["']?(\w[\w.-]*)["']?[ \t]*:/;

/** The skill with only the last of each repeated key, on the same lines. Undefined if none is repeated. */
export function withLastKeys(skill: Skill): Skill | undefined {
  if (!skill.frontMatter.problem) return undefined;
  const keys = skill.frontMatterLines.map((line) => KEY.exec(line)?.[1]);
  const lastPlaces = new Map(keys.map((key, at) => [key, at]));
  let isReplaced = false;
  const frontMatterLines = skill.frontMatterLines.map((line, at) => {
    const key = keys[at];
    if (key !== undefined) isReplaced = lastPlaces.get(key) !== at;
    return isReplaced ? "" : line;
  });
  if (frontMatterLines.every((line, at) => line === skill.frontMatterLines[at])) return undefined;
  const lines = [...frontMatterLines, ...skill.lines.slice(frontMatterLines.length)];
  return { ...skill, lines, frontMatterLines, frontMatter: readFrontMatter(lines), derived: [] };
}
