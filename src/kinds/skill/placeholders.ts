// The `$0` to `$9` in a body, which Claude Code replaces with arguments, and what else each may mean where it stands.
import { type Range, rangeInLine } from "../../engine/source_file.ts";
import type { Line } from "../../text/markdown.ts";
import type { Skill } from "./skill.ts";

/** A backslash escapes it, and an amount such as $1.00 is left alone. */
export const PLACEHOLDER = /(?<![\\$])\$\d(?!\w|[.,]\d)/g;
/** The second group is the program. A $1 in the options before it is the shell's. */
const AWK_CALL =
  /(\b[gm]?awk(?: -[Fv] ?(?:'[^'\n]{1,40}'|"[^"\n]{1,80}"|[^\s'"]){1,80}){0,6} (?:\\\n *)?)('[^']{0,2000}')/g;
/** In a string or a regex of awk, $1 is no field. */
const AWK_LITERAL = /"(?:[^"\\\n]|\\.){0,200}"|(?<=[~(',!&|] ?)\/[^/\n]{1,200}\//g;
const SHELL_FUNCTION =
  /^([ \t]*)(?:function [\w:-]+(?: ?\(\))?|[\w:-]+ ?\(\)) ?\{(?:.*\}[ \t]*$|[^]{0,4000}?^\1\})/gm;
const OWN_PATH = /\b(?:dirname|realpath|readlink -f) "?\$0/g;
const PERL_CALL = /\bperl(?: -[\w.]+){1,4} '[^'\n]{0,400}'/g;
const AMOUNT =
  /\$\d(?=\/(?:mo|y|day|h|user|seat)| (?:per|a month|million|billion|vs)\b|[-–]\$?\d)|(?<=\b(?:costs?|under) )\$[1-9](?![\w.,])/g;
export const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell|)$/;
/** Languages in which $1 is a parameter of a query or a group of a pattern. */
const OWN_MEANING =
  /^(?:\w*sql|postgres\w*|[jt]sx?|javascript|typescript|go|rust|java|php|perl|ruby|nginx|apache)$/;

export type OtherMeaning =
  | "a field of awk"
  | "a parameter of the shell code"
  | "a part of the code"
  | "an amount";

export interface Placeholder {
  line: Line;
  range: Range;
  text: string;
  /** Undefined if it may well be meant as the argument. */
  meaning: OtherMeaning | undefined;
}

export function takesArguments({ frontMatter: { fields }, bodyText }: Skill): boolean {
  return fields.has("argument-hint") || fields.has("arguments") || bodyText.includes("$ARGUMENTS");
}

/** `language` is undefined for prose. */
export function placeholdersIn(lines: readonly Line[], language: string | undefined): Placeholder[] {
  if (!lines.some(({ raw }) => raw.search(PLACEHOLDER) >= 0)) return [];
  const code = lines.map(({ raw }) => raw).join("\n");
  const meanings = new Array<OtherMeaning | undefined>(code.length);
  const mark = (pattern: RegExp, meaning: OtherMeaning): void => {
    for (const { 0: text, index } of code.matchAll(pattern)) {
      meanings.fill(meaning, index, index + text.length);
    }
  };
  const markAwk = (program: string, start: number): void => {
    meanings.fill("a field of awk", start, start + program.length);
    for (const { 0: text, index } of program.matchAll(AWK_LITERAL)) {
      meanings.fill(undefined, start + index, start + index + text.length);
    }
  };
  if (language !== undefined && SHELL_LANGUAGE.test(language)) {
    mark(SHELL_FUNCTION, "a parameter of the shell code");
    if (code.trimStart().startsWith("#!")) meanings.fill("a parameter of the shell code");
    mark(OWN_PATH, "a parameter of the shell code");
    mark(PERL_CALL, "a part of the code");
  }
  if (language === undefined) mark(AMOUNT, "an amount");
  if (OWN_MEANING.test(language ?? "")) meanings.fill("a part of the code");
  if (language === "awk" && !code.includes("awk ")) markAwk(code, 0);
  for (const { 1: call, 2: program, index } of code.matchAll(AWK_CALL)) {
    markAwk(program!, index + call!.length);
  }

  const placeholders: Placeholder[] = [];
  let start = 0;
  for (const line of lines) {
    for (const { 0: text, index } of line.raw.matchAll(PLACEHOLDER)) {
      const range = rangeInLine(line.number, index, index + text.length);
      placeholders.push({ line, range, text, meaning: meanings[start + index] });
    }
    start += line.raw.length + 1;
  }
  return placeholders;
}
