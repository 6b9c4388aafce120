import type { Problem } from "../../../engine/rule.ts";
import { rangeInLine } from "../../../engine/source_file.ts";
import { isNamedAsProse, isNamedAsRecord } from "../../../security/files.ts";
import { readMarkdown } from "../../../text/markdown.ts";
import { quoted } from "../../../text/secrets.ts";
import { examples } from "../example.ts";
import { textFiles } from "../text_files.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

/** Some editing tools write their patches with the same marks. */
const OURS = /^<{7} (?!SEARCH\b|ORIGINAL\b)\S/;
const THEIRS = /^>{7} \S/;
const ABOUT_CONFLICTS = /\b[ck]onfli[ck]?t|冲突|衝突|競合|コンフリクト|충돌|конфликт/i;
const TOP_LINES = 20;
const NEARBY_LINES = 40;

export const conflictMarkers: SkillRule = {
  id: "conflict_markers",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "No file holds the markers of a merge conflict",
  detail:
    "The agent reads both sides as instructions, and a script does not run. Markers in code whose file " +
    "speaks of conflicts at its top or nearby, and those in a test's input, do not count.",
  examples: examples({ body: "<<<<<<< HEAD\nSow in March.\n=======\nSow in May.\n>>>>>>> later-dates" }, {
    body: "Sow in May.",
  }),
  *check(skill): Iterable<Problem> {
    for (const { path, text } of textFiles(skill)) {
      if (!text.includes("<<<<<<< ") || isNamedAsRecord(path)) continue;
      const lines = text.split("\n");
      const markdown = isNamedAsProse(path) ? readMarkdown(lines) : undefined;
      // A real conflict may lie in a long page that has the word somewhere.
      const isTaughtAt = (at: number): boolean =>
        [
          path,
          ...lines.slice(0, TOP_LINES),
          ...lines.slice(Math.max(0, at - NEARBY_LINES), at + NEARBY_LINES),
        ]
          .some((line) => ABOUT_CONFLICTS.test(line) && !THEIRS.test(line));
      let start: number | undefined;
      for (const [at, line] of lines.entries()) {
        if (OURS.test(line)) start = at;
        if (start === undefined || !THEIRS.test(line)) continue;
        const isCode = !markdown || markdown.lines[start]!.kind === "code";
        if (!isCode || !isTaughtAt(start)) {
          yield {
            path,
            ...rangeInLine(start + 1, 0, lines[start]!.length),
            message: `${quoted(lines[start]!)} starts a merge conflict, whose markers end on line ${at + 1}`,
            hint: "Keep the right side, and delete the other and the markers",
          };
        }
        start = undefined;
      }
    }
  },
};
