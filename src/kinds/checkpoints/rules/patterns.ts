// The rules for regexes, literal patterns and jq expressions.
import type { Fix } from "../../../engine/finding.ts";
import { nearMiss } from "../../../text/nearest.ts";
import { compileRegex, describePatternError } from "../../../text/regex/mod.ts";
import { quoted } from "../../../text/secrets.ts";
import { sentence } from "../../../text/strings.ts";
import type { Checkpoint } from "../checkpoint.ts";
import { lacksMultiline } from "../line_breaks.ts";
import type { FieldRanges } from "../ranges.ts";
import { type CheckpointRule, type EntryProblem, entryRule, exampleEntry } from "./rule.ts";

const REGEX_SYNTAX =
  /\.[*+]|\\[sdwb][*+{]|\\[.([]|\[\[:\w+:\]\]|\[\^?(?:\w-\w)+\]|\(\?[i:=!]|^\^\w|\(\w+(?:\|\w+)+\)|^\w+(?:\|\w+)+$/;

const invalidRegex = entryRule({
  id: "invalid_regex",
  severity: "error",
  summary: "A regex compiles",
  detail:
    "A check whose pattern or expected output is not valid PCRE, or uses what skillrev lacks, is blocked.",
  examples: {
    bad: exampleEntry("type: regex_not", "target: app.js", "pattern: eval("),
    good: exampleEntry("type: regex_not", "target: app.js", "pattern: eval\\("),
  },
}, function* ({ check }): Iterable<EntryProblem> {
  const isRegex = check.kind === "search" && !check.literal;
  const pattern = isRegex ? check.pattern : check.kind === "command" ? check.expected : undefined;
  const problem = pattern === undefined ? undefined : regexProblem(pattern);
  if (problem === undefined) return;
  yield {
    field: isRegex ? "pattern" : "expected",
    message: sentence(problem),
    hint: "Mend it; the dialect is PCRE",
  };
});

const regexInLiteral = entryRule({
  id: "regex_in_literal",
  severity: "warning",
  summary: "A literal pattern holds no regex syntax",
  detail: "contains and not_contains search for the exact text. A regex there hardly ever matches, " +
    "so the first always fails and the second always passes.",
  examples: {
    bad: exampleEntry("type: not_contains", "target: Dockerfile", "pattern: ENV.*KEY"),
    good: exampleEntry("type: regex_not", "target: Dockerfile", "pattern: ENV.*KEY"),
  },
}, function* ({ check, type, list, index }, { ranges }): Iterable<EntryProblem> {
  if (check.kind !== "search" || !check.literal) return;
  const syntax = REGEX_SYNTAX.exec(check.pattern)?.[0];
  if (!syntax) return;
  const meant = check.negated ? "regex_not" : "regex";
  const worksAsRegex = regexProblem(check.pattern) === undefined && !lacksMultiline(check);
  yield {
    field: "pattern",
    message: `${quoted(check.pattern)} is searched for literally, but ${quoted(syntax)} is regex syntax`,
    hint: `Use type: ${meant}`,
    fix: worksAsRegex
      ? ranges.correct({ path: [list, index, "type"], from: type, value: meant, safe: false })
      : undefined,
  };
});

const spansLines = entryRule({
  id: "spans_lines",
  severity: "warning",
  summary: "A regex that needs a line break has multiline: true",
  detail: "A regex is matched against one line at a time, so without that field it never matches.",
  examples: {
    bad: exampleEntry("type: regex", "target: ci.yml", "pattern: 'on:\\n +push'"),
    good: exampleEntry("type: regex", "multiline: true", "target: ci.yml", "pattern: 'on:\\n +push'"),
  },
}, function* (checkpoint, { ranges }): Iterable<EntryProblem> {
  const { check } = checkpoint;
  if (check.kind !== "search" || check.literal || !lacksMultiline(check)) return;
  yield {
    field: "pattern",
    message: "The regex needs a line break, but is matched line by line",
    hint: "Add multiline: true",
    fix: switchOnMultiline(checkpoint, ranges),
  };
});

const invalidJq = entryRule({
  id: "invalid_jq",
  severity: "error",
  summary: "A jq expression compiles",
  detail: "A check whose expression does not compile is blocked. This rule needs the sandbox.",
  examples: {
    bad: exampleEntry("type: json_path", "target: package.json", "pattern: $.scripts.test"),
    good: exampleEntry("type: json_path", "target: package.json", "pattern: .scripts.test"),
  },
}, function* ({ check }, { jqProblems }): Iterable<EntryProblem> {
  const problem = "expression" in check && check.expression ? jqProblems.get(check.expression) : undefined;
  if (problem === undefined) return;
  yield {
    field: check.kind === "github" ? "json_path" : "pattern",
    message: sentence(problem),
    hint: "Try it with jq",
  };
});

export const PATTERN_RULES: readonly CheckpointRule[] = [invalidRegex, regexInLiteral, spansLines, invalidJq];

function regexProblem(pattern: string): string | undefined {
  try {
    compileRegex(pattern, "pcre");
    return undefined;
  } catch (error) {
    return describePatternError(error) ?? String(error);
  }
}

function switchOnMultiline({ fields = {}, list, index }: Checkpoint, ranges: FieldRanges): Fix | undefined {
  const written = fields.multiline;
  if (typeof written === "string" && written !== "") {
    return ranges.correct({ path: [list, index, "multiline"], from: written, value: "true", safe: false });
  }
  // A misspelt key is renamed by unknown_field, and a second key would break the file.
  if (Object.keys(fields).some((key) => nearMiss(key, ["multiline"]))) return undefined;
  return ranges.addAfter([list, index, "type"], "multiline: true", false);
}
