import { ancestorsOf, lastSegment } from "../core/paths.ts";
import { perSkill } from "./skill.ts";

const NEEDS_NO_MENTION = /^(?:\.|readme|licen[cs]e|notice|_)/i;

/** Files under `references/` that no text of the bundle names, by file name or by their sub-folder. */
export const orphanFiles = perSkill((skill): string[] => {
  let unnamed = skill.paths.filter((path) =>
    path.startsWith("references/") && !NEEDS_NO_MENTION.test(lastSegment(path))
  );
  // A pattern or a pointer to the whole folder covers every file in it.
  if (unnamed.length === 0 || /references\/(?![\w.-]+(?:[^\w.*<{[-]|$))/.test(skill.bodyText)) return [];
  const dropNamedIn = (source: string, text: string): void => {
    const words = new Set(text.match(/[\p{L}\p{N}_][\p{L}\p{N}_.-]*(?<![.-])\/?/gu));
    unnamed = unnamed.filter((path) => path === source || !isNamed(path, words, text));
  };
  dropNamedIn(skill.entryName, skill.text);
  for (const [source, text] of skill.texts()) if (unnamed.length > 0) dropNamedIn(source, text);
  return unnamed;
});

function isNamed(path: string, words: ReadonlySet<string>, text: string): boolean {
  const name = lastSegment(path);
  if (words.has(name) || (name.includes("-") && words.has(name.replace(/\.\w+$/, "")))) return true;
  if (/[^\p{L}\p{N}_.-]/u.test(name) && (text.includes(name) || text.includes(encodeURI(name)))) return true;
  return [...ancestorsOf(path)].some((folder) =>
    folder.includes("/") && words.has(`${lastSegment(folder)}/`)
  );
}
