import { isRecord } from "../core/collections.ts";
import { encodeUtf8 } from "./decode.ts";
import { linesWithEndings, newlineOf } from "./lines.ts";
import { readSimpleYaml } from "./simple_yaml.ts";
import { formatBytes, squeeze } from "./strings.ts";
import { describeValue, parseYaml, type YamlProblem, type YamlSpan } from "./yaml.ts";

export const MAX_FRONT_MATTER_BYTES = 64 * 1024;

export interface Field extends YamlSpan {
  value: unknown;
}

export interface FrontMatter {
  /** After a `syntax` problem these are read key by key, so that one mistake hides no other field. */
  fields: ReadonlyMap<string, Field>;
  /** How many lines of the file come before the body. */
  lineCount: number;
  problem?: YamlProblem;
  /** The mistakes of the keys below the first one, at most one for each key. */
  laterProblems?: YamlProblem[];
}

const OPENING = /^---[ \t\u00A0]*$/;
const CLOSING = /^(?:---|\.\.\.)[ \t\u00A0]*$/;
/** The lines of a sample dialogue in a description only look like keys. */
const DIALOGUE = /^(?:user|assistant|context)$/i;
const TOP_LEVEL_KEY = /^([\w][\w.-]*)[ \t]*:(.*)$/s;

export function readFrontMatter(lines: readonly string[]): FrontMatter {
  const open = openingLine(lines);
  if (open === undefined) {
    const hint = "Start the file with a --- line, then name and description, then another --- line";
    return {
      fields: new Map(),
      lineCount: 0,
      problem: mistake("absent", "the file has no front matter", hint, 1),
    };
  }
  const close = lines.findIndex((line, index) => index > open && CLOSING.test(line));
  if (close < 0) return readUnclosed(lines, open);
  const read = readFields(lines.slice(open + 1, close), open + 1);
  const isMisplaced = open > 0 || !OPENING.test(lines[0]!);
  if (!isMisplaced || read.problem?.kind === "unsafe") return { ...read, lineCount: close + 1 };
  return {
    fields: read.fields,
    lineCount: close + 1,
    problem: misplacement(lines.slice(0, open)),
    ...read.problem && { laterProblems: [read.problem, ...read.laterProblems ?? []] },
  };
}

/** The index of the line that was meant to open the front matter. Comments may have been put above it. */
export function openingLine(lines: readonly string[]): number | undefined {
  let inComment = false;
  for (const [index, raw] of lines.entries()) {
    const line = raw.trimStart();
    if (inComment || line.startsWith("<!--")) inComment = !line.includes("-->");
    else if (line !== "") {
      const followsComment = lines.slice(0, index).some((earlier) => earlier.trim() !== "");
      // Below a comment, three dashes may also be a rule.
      return OPENING.test(line) && (!followsComment || TOP_LEVEL_KEY.test(lines[index + 1] ?? ""))
        ? index
        : undefined;
    }
  }
  return undefined;
}

function misplacement(above: readonly string[]): YamlProblem {
  return above.some((line) => line.trim() !== "")
    ? mistake(
      "misplaced",
      'a comment ("<!--") stands above the front matter, so clients do not find that',
      "Move the comment below it",
      1,
    )
    : mistake(
      "misplaced",
      "the opening --- is not the very start of the file",
      "Delete what comes before it",
      1,
    );
}

export function stringField(frontMatter: FrontMatter, key: string): string | undefined {
  const value = frontMatter.fields.get(key)?.value;
  return typeof value === "string" ? value : undefined;
}

/** The file with one top-level key set. `value` is YAML. All other lines, and its comment, stay as they are. */
export function withField(text: string, key: string, value: string): string {
  if (text.startsWith("\uFEFF")) return `\uFEFF${withField(text.slice(1), key, value)}`;
  const lines = linesWithEndings(text);
  const { fields, lineCount } = readFrontMatter(lines.map((line) => line.replace(/[\r\n]+$/, "")));
  const first = lines.slice(0, lineCount).findIndex((line) => /^\s*(?!---|\.\.\.|<!--)[^\s#]/.test(line));
  if (lines[first]?.trimStart().startsWith("{")) {
    const mapping = withFlowField(lines.slice(first, lineCount).join(""), key, value);
    return [...lines.slice(0, first), mapping, ...lines.slice(lineCount)].join("");
  }
  const indent = /^ */.exec(lines[first] ?? "")![0];
  const [entry, newline] = [`${indent}${key}: ${value}`, newlineOf(text)];
  const field = fields.get(key);
  if (field) {
    const old = lines.slice(field.line - 1, Math.max(field.line, field.endLine));
    const comment = /(?<=\S)[ \t]+#[^\r\n]*/.exec(old.at(-1)!.replace(/^[^"'#]*(["']).*?\1/, "value"))?.[0] ??
      "";
    lines.splice(field.line - 1, old.length, entry + comment + /[\r\n]*$/.exec(old.at(-1)!)![0]);
  } else if (lineCount > 0) lines.splice(lineCount - 1, 0, entry + newline);
  else lines.unshift(["---", entry, "---", ""].join(newline));
  return lines.join("");
}

/** For front matter of the form `{ name: x }`. */
function withFlowField(mapping: string, key: string, value: string): string {
  const entry = new RegExp(`([{,]\\s*["']?${key}["']?\\s*:\\s*)[^,}\\s]+`);
  return entry.test(mapping)
    ? mapping.replace(entry, (_, start) => start + value)
    : mapping.replace("{", () => `{ ${key}: ${value},`);
}

function mistake(cause: YamlProblem["cause"], message: string, hint: string, line: number): YamlProblem {
  return { kind: "syntax", cause, message, hint, line };
}

function readUnclosed(lines: readonly string[], open: number): FrontMatter {
  const body = lines.findIndex((line, index) =>
    index > open && !TOP_LEVEL_KEY.test(line) && !/^\s+\S/.test(line)
  );
  const end = body < 0 ? lines.length : body;
  const { fields, problem } = readFields(lines.slice(open + 1, end), open + 1);
  const unclosed = mistake(
    "misplaced",
    "the opening --- is never closed",
    "Add a --- line after the last key",
    open + 1,
  );
  return { fields, lineCount: end, problem: problem?.kind === "unsafe" ? problem : unclosed };
}

/** `offset` is the number of file lines before `lines`. */
function readFields(lines: readonly string[], offset: number): Omit<FrontMatter, "lineCount"> {
  const text = `${lines.join("\n")}\n`;
  if (text.length * 3 > MAX_FRONT_MATTER_BYTES && encodeUtf8(text).length > MAX_FRONT_MATTER_BYTES) {
    const message = `the front matter is larger than ${formatBytes(MAX_FRONT_MATTER_BYTES)}`;
    return {
      fields: new Map(),
      problem: { kind: "unsafe", message, hint: "Move the bulk to the body", line: 1 },
    };
  }
  const parsed = readSimpleYaml(lines, offset) ?? parseFields(text, offset);
  if (parsed instanceof Map) return { fields: parsed };
  if (parsed.kind === "unsafe") return { fields: new Map(), problem: parsed };
  return { ...recoverFields(lines, offset, parsed), problem: parsed };
}

function parseFields(text: string, offset: number): Map<string, Field> | YamlProblem {
  const result = parseYaml(text);
  if (!result.ok) return { ...result.problem, line: result.problem.line + offset };
  const { value, spanOf } = result.document;
  if (!isRecord(value)) {
    const hint = "Write key: value lines, starting with name and description";
    return mistake(undefined, `the front matter is ${describeValue(value)}, not a mapping`, hint, offset + 1);
  }
  return new Map(
    Object.entries(value).map(([key, value]) => {
      const { line, endLine, trailingComment } = spanOf([key]);
      return [key, { value, line: line + offset, endLine: endLine + offset, trailingComment }];
    }),
  );
}

/** Reads each top-level key alone. Where YAML still fails, the text after the first colon is the value. */
function recoverFields(
  lines: readonly string[],
  offset: number,
  first: YamlProblem,
): Pick<FrontMatter, "fields" | "laterProblems"> {
  const starts = lines.flatMap((line, index) => TOP_LEVEL_KEY.test(line) ? [index] : []);
  const fields = new Map<string, Field>();
  const laterProblems: YamlProblem[] = [];
  starts.forEach((start, position) => {
    const entry = lines.slice(start, starts[position + 1]);
    const [, key = "", rest = ""] = TOP_LEVEL_KEY.exec(entry[0]!)!;
    if (fields.has(key)) return;
    const parsed = parseFields(`${entry.join("\n").replace(/^\t+/gm, "  ")}\n`, offset + start);
    const raw = squeeze([rest, ...entry.slice(1)].join(" ")).replace(/^(["'])(.*)\1$/, "$2");
    const line = offset + start + 1;
    const field = parsed instanceof Map ? parsed.get(key) : undefined;
    fields.set(key, field ?? { value: raw, line, endLine: line + entry.length - 1 });
    if (!(parsed instanceof Map) && line > first.line && !DIALOGUE.test(key)) {
      laterProblems.push({ ...parsed, line: Math.min(parsed.line, line + entry.length - 1) });
    }
  });
  return { fields, laterProblems };
}
