// Fixes for front matter that does not parse. Each is offered only if it makes that mistake go away.
import type { Edit, Fix } from "../../engine/finding.ts";
import { insert, replace, withEdits } from "../../engine/fixes.ts";
import { rangeInLine } from "../../engine/source_file.ts";
import { openingLine, readFrontMatter } from "../../text/front_matter.ts";
import { isKnownKey } from "./rules/keys.ts";
import type { Skill } from "./skill.ts";
import {
  entryAt,
  GRANTING_KEYS,
  grantsNothing,
  parseWritten,
  quoteEdits,
  type YamlEntry,
} from "./yaml_entries.ts";

const MAPPING_KEYS = ["metadata", "hooks"];
const KEY_LIKE_LINE = /^\s+([a-z][\w-]*):(?: |$)/;
const NEXT_KEY = /^(?!user:|assistant:)[a-z][\w-]*:/;
/** In double quotes: a valid escape, or else a character that needs one. */
const ESCAPE_OR_BARE = /\\(?:[0abtnvfre "/\\N_LP]|x[\da-fA-F]{2}|u[\da-fA-F]{4})|["\\]/g;

export function repairFrontMatter(skill: Skill): Fix | undefined {
  const { frontMatter, lines } = skill;
  const text = lines.slice(0, frontMatter.lineCount).join("\n");
  return [spaceFix(skill), blockFix(skill), quotingFix(skill), openingFix(skill)].find((fix) => {
    if (fix.edits.length === 0) return false;
    const after = readFrontMatter(withEdits(text, fix.edits).split("\n")).problem;
    return after === undefined || (after.kind === "syntax" && after.message !== frontMatter.problem?.message);
  });
}

/** Tabs as indentation, and no-break spaces where YAML needs ordinary ones. */
function spaceFix(skill: Skill): Fix {
  const edits = skill.frontMatterLines.flatMap((text, index) => {
    const [all, before, spaces] = /^()(\t+)(?=\S)/.exec(text) ?? /^( *(?:[\w-]+:|-)?)(\u00A0+)/.exec(text) ??
      [];
    if (all === undefined) return [];
    const range = rangeInLine(index + 1, before!.length, all.length);
    return [replace(range, spaces!.replaceAll("\t", "  ").replaceAll("\u00A0", " "))];
  });
  return { safe: !touchesGrant(skill, edits), edits };
}

/** What comes before the opening line hides all of the front matter from a client, its grants included. */
function openingFix(skill: Skill): Fix {
  const { lines, frontMatter: { lineCount } } = skill;
  const open = openingLine(lines) ?? 0;
  const column = (lines[open] ?? "").search(/\S/) + 1;
  const comments = lines.slice(0, open).join("\n").trim();
  const edits = [
    { line: 1, column: 1, endLine: open + 1, endColumn: column, text: "" },
    ...comments === "" ? [] : [insert(lineCount, lines[lineCount - 1]!.length + 1, `\n${comments}`)],
  ];
  const isLate = lineCount > 0 && (open > 0 || column > 1);
  // A generator may look for its stamp on the first line.
  const isStamp = /\bgenerated\b|\bdo not (?:edit|modify)\b/i.test(comments);
  return { safe: grantsNothing(skill) && !isStamp, edits: isLate ? edits : [] };
}

/** A description that goes on in lines without indentation, as with the sample dialogues of an agent. */
function blockFix(skill: Skill): Fix {
  const lines = skill.frontMatterLines.slice(0, -1);
  const start = lines.findIndex((text) => /^description: +[^\s"'|>[{]/.test(text));
  const end = lines.findIndex((text, at) => at > start && NEXT_KEY.test(text));
  const further = start < 0 ? [] : lines.slice(start + 1, end < 0 ? undefined : end);
  if (!further.some((text) => /^[^\s#]/.test(text))) return { safe: false, edits: [] };
  const edits = [
    insert(start + 1, /^description: +/.exec(lines[start]!)![0].length + 1, "|-\n  "),
    ...further.flatMap((text, at) => text.trim() === "" ? [] : insert(start + at + 2, 1, "  ")),
  ];
  // Any other line might be a misspelt key, or the start of the body.
  const isDialogue = further.some((text) => text.trim() === "<example>") &&
    further.findLast((text) => text.trim() !== "")!.trimEnd().endsWith("</example>");
  return { safe: isDialogue && grantsNothing(skill), edits };
}

function quotingFix(skill: Skill): Fix {
  const lines = skill.frontMatterLines;
  const edits: Edit[] = [];
  let isGuess = false;
  for (let line = 2; line <= lines.length; line++) {
    const entry = entryAt(lines, line);
    // The entries under an empty value are looked at one by one.
    if (!entry || /^(?:#|$)/.test(entry.written[0]!)) continue;
    line = entry.valueRange.endLine;
    if (parseWritten(entry.written) || !isMeantAsText(entry)) continue;
    const innerKeys = entry.written.slice(1).flatMap((text) => KEY_LIKE_LINE.exec(text)?.[1] ?? []);
    // A key that was indented by mistake would vanish into the value.
    if (innerKeys.some(isKnownKey)) continue;
    edits.push(...innerEscapes(entry) ?? quoteEdits(entry));
    // The author may have meant the mark of a block, and only left out the line break after it.
    isGuess ||= /^[|>][-+]? /.test(entry.written[0]!);
    // What was meant as a comment would become a part of the value.
    isGuess ||= entry.written.some((text) => / # /.test(text));
    isGuess ||= innerKeys.length > 0;
  }
  return { safe: !isGuess && !touchesGrant(skill, edits), edits };
}

/** A block, a broken list or a string that is never closed needs another repair than quotes. */
function isMeantAsText({ key, written }: YamlEntry): boolean {
  const text = written.join("\n");
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (MAPPING_KEYS.includes(key) || /^[|>][-+\d]*\s*$/.test(written[0]!)) return false;
  if (/^["']/.test(text)) return text.includes(text[0]!, 1);
  if (!/^[[{]/.test(text)) return true;
  const isWholeList = /^\[[^\]]*\]$/.test(text) && !["argument-hint", "description"].includes(key);
  return written.length === 1 && !isWholeList && count(/[[{]/g) === count(/[\]}]/g);
}

/** For a value that is in quotes already: escapes what ends it early. */
function innerEscapes({ valueRange, written }: YamlEntry): Edit[] | undefined {
  const quote = written[0]![0]!;
  if (!`"'`.includes(quote) || !written.at(-1)!.endsWith(quote)) return undefined;
  // In `"a" or "b"` the outer quotes belong to the words.
  const inner = written.join(" ").slice(1, -1);
  if (/^[^"']*\S["']\s/.test(inner) && /\s["']\S[^"']*$/.test(inner)) return undefined;
  return written.flatMap((text, index) => {
    const start = index === 0 ? 1 : 0;
    const column = (index === 0 ? valueRange.column : 1) + start;
    const part = text.slice(start, index === written.length - 1 ? -1 : undefined);
    return [...part.matchAll(quote === '"' ? ESCAPE_OR_BARE : /''?/g)]
      .filter((match) => match[0].length === 1)
      .map((match) => insert(valueRange.line + index, column + match.index, quote === '"' ? "\\" : "'"));
  });
}

function touchesGrant({ frontMatter }: Skill, edits: readonly Edit[]): boolean {
  return GRANTING_KEYS.some((key) => {
    const field = frontMatter.fields.get(key);
    return field !== undefined && edits.some(({ line }) => line >= field.line && line <= field.endLine);
  });
}
