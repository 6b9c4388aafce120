import { lastSegment } from "../../../core/paths.ts";
import { crlfFix } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { rangeInLine, SourceFile } from "../../../engine/source_file.ts";
import { isNamedAsRecord } from "../../../security/files.ts";
import { decodeLossy } from "../../../text/decode.ts";
import { snippet } from "../../../text/secrets.ts";
import { readShell, shellOf } from "../../../text/shell.ts";
import { examples } from "../example.ts";
import { runsScript } from "../imports/runs.ts";
import { perSkill } from "../skill.ts";
import { type DecodedFile, textFiles } from "../text_files.ts";
import type { SkillRule } from "./rule.ts";

const CARRIAGE_RETURN = 13;
/** For one skill. It bounds the time that scripts built to be slow can take. */
const MOST_PARSED_CHARACTERS = 1 << 20;
const READ_AS_BASH = ["sh", "bash", "dash", "ash"];
const TEMPLATE_NAME = /(?:^|\/)(?:templates?|assets|examples?)\/|[._-](?:template|tmpl|tpl|j2|jinja2?|in)\b/i;
const PLACEHOLDER = /\{\{|\{%|<%|<[A-Za-z][\w -]{0,40}>/;
const GIVEN_TO_SHELL = /(?<![\w.-])(?:ba)?sh +["']?([^\s"'`]{1,200}\.sh)\b/g;

/** A test's input may be broken on purpose. */
export const shellScripts = perSkill((skill): DecodedFile[] =>
  textFiles(skill).filter(({ path, text }) => shellOf(path, text) && !isFixture(path))
);

export function isFixture(path: string): boolean {
  return isNamedAsRecord(path) && /fixture|data|eval/i.test(path);
}

/** The names of the scripts that the entry file starts with `bash` or `sh`, which ignore a shebang. */
const givenToShell = perSkill((skill): Set<string> =>
  new Set(Array.from(skill.bodyText.matchAll(GIVEN_TO_SHELL), (match) => lastSegment(match[1]!)))
);

export const shellLineEndings: SkillRule = {
  id: "shell_line_endings",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A shell script has LF line endings",
  detail: "A shell takes the CR of a CRLF for part of the line's last word, however the script is started. " +
    "The scripts beside a plugin's skills count too. There the fix is unsafe, because a hook may then start to run.",
  examples: examples({ files: { "scripts/plan.sh": "set -e\r\ndate\r\n" } }, {
    files: { "scripts/plan.sh": "set -e\ndate\n" },
  }),
  *check(skill): Iterable<Problem> {
    for (const { path, bytes } of shellScripts(skill)) {
      if (!bytes.includes(CARRIAGE_RETURN)) continue;
      const problem = lineEndingProblem(path, decodeLossy(bytes));
      if (problem) yield { ...problem, fix: crlfFix(bytes, true) };
    }
  },
};

export function lineEndingProblem(path: string, raw: string): Problem | undefined {
  const at = raw.indexOf("\r\n");
  if (at < 0) return undefined;
  const { line, column } = new SourceFile(path, raw).position(at);
  return {
    path,
    ...rangeInLine(line, 0, column - 1),
    message: `The shell script ${path} has CRLF line endings, so its commands end in a stray CR`,
    hint: "Save it with LF, and keep it so with `*.sh text eol=lf` in .gitattributes",
  };
}

export const shellSyntax: SkillRule = {
  id: "shell_syntax",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A shell script parses",
  detail:
    "Bash runs a script up to its first syntax error, and leaves the work half done. Scripts for zsh and ksh, " +
    "templates with placeholders and a test's input are not parsed. A script over 256 KiB, or past 1 MiB of them in a skill, gets a note. " +
    "So does a list of commands with blanks such as `<org>`, which the skill does not run.",
  examples: examples({ files: { "scripts/plan.sh": "if test -f frost; then\n  date\n" } }, {
    files: { "scripts/plan.sh": "if test -f frost; then\n  date\nfi\n" },
  }),
  *check(skill): Iterable<Problem> {
    let remaining = MOST_PARSED_CHARACTERS;
    for (const { path, text } of textFiles(skill)) {
      const shell = shellOf(path, text);
      const isBash = shell
        ? READ_AS_BASH.includes(shell)
        : path.endsWith(".sh") && givenToShell(skill).has(lastSegment(path));
      if (!isBash || isFixture(path) || (TEMPLATE_NAME.test(path) && PLACEHOLDER.test(text))) continue;
      remaining -= text.length;
      const script = remaining < 0 ? undefined : readShell(text);
      if (!script) {
        const message =
          `The syntax of ${path} was not checked: it is too deeply nested, or past the size limits`;
        yield { path, severity: "info", message, hint: "Check it with bash -n" };
      } else if (script.problem) {
        const file = new SourceFile(path, text);
        const { line, column } = file.position(Math.min(script.problem.offset, text.trimEnd().length - 1));
        const isCheatSheet = PLACEHOLDER.test(file.line(line)!) && !runsScript(skill.text, path);
        yield {
          path,
          severity: isCheatSheet ? "info" : undefined,
          ...rangeInLine(line, column - 1, file.line(line)!.length),
          message: `The shell script ${path} does not parse: ${snippet(script.problem.message, 120)}`,
          hint: shell
            ? "Mend it until bash -n is silent"
            : "Start it with the program that its first line names",
        };
      }
    }
  },
};
