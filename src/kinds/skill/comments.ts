// The comments in a skill's Markdown files that silence a rule.
import { childOf } from "../../core/paths.ts";
import { COMMENT_MARK, readComments, type SilenceComment } from "../../engine/comments.ts";
import { encodeUtf8 } from "../../text/decode.ts";
import { readFrontMatter } from "../../text/front_matter.ts";
import { readMarkdown } from "../../text/markdown.ts";
import { splitLines } from "../../text/strings.ts";
import type { FrozenSkill } from "./freeze.ts";
import { parseSkill, perSkill, type Skill } from "./skill.ts";
import { textFiles } from "./text_files.ts";

export const commentsOf = perSkill((skill): SilenceComment[] => {
  return textFiles(skill).flatMap(({ path, text }) =>
    /\.md$/i.test(path) ? markdownComments(childOf(skill.folder, path), text) : []
  );
});

export function markdownComments(path: string, text: string): SilenceComment[] {
  if (!text.includes(COMMENT_MARK)) return [];
  const lines = splitLines(text);
  const { lineCount } = readFrontMatter(lines);
  const body = readMarkdown(lines.slice(lineCount), lineCount + 1);
  return readComments(path, lines, (line) => body.lines[line - lineCount - 1]?.kind === "code");
}

/**
 * The skill as it would be without the lines of its comments, so that they cannot change a score.
 * `originalLine` turns a line of that `SKILL.md` into the real one. Undefined if there are none.
 */
export function withoutComments(
  frozen: FrozenSkill,
  skill: Skill,
): { skill: Skill; originalLine(line: number): number } | undefined {
  const entryPath = childOf(skill.folder, skill.entryName);
  const removed = new Set(commentsOf(skill).filter(({ path }) => path === entryPath).map(({ line }) => line));
  if (removed.size === 0) return undefined;
  const kept = skill.lines.map((_, index) => index + 1).filter((line) => !removed.has(line));
  const bytes = encodeUtf8(kept.map((line) => `${skill.lines[line - 1]}\n`).join(""));
  const files = frozen.files.map((file) => file.path === skill.entryName ? { ...file, bytes } : file);
  const bare = parseSkill({ ...frozen, files }, skill.tree);
  return Array.isArray(bare) ? undefined : { skill: bare, originalLine: (line) => kept[line - 1] ?? line };
}
