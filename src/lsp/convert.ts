// Turns findings into the protocol's diagnostics, code actions and hovers.
import {
  type CodeAction,
  CodeActionKind,
  type Diagnostic,
  DiagnosticSeverity,
  type Hover,
  type Position,
  type Range,
  type TextEdit,
} from "vscode-languageserver";
import type { Finding, Fix } from "../engine/finding.ts";
import { applyFixes } from "../engine/fixes.ts";
import type { RuleInfo } from "../engine/rule.ts";
import type { SourceFile } from "../engine/source_file.ts";
import { wholeMessage } from "../report/ci.ts";
import { ruleMarkdown } from "../report/rule_markdown.ts";
import { plain } from "../report/terminal.ts";
import { redact } from "../text/secrets.ts";
import { clip } from "../text/strings.ts";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.skillrev`;
const LONGEST_TITLE = 120;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** The findings of one text. */
export interface LintedText {
  uri: string;
  file: SourceFile;
  findings: readonly Finding[];
}

export function diagnosticOf(file: SourceFile, finding: Finding): Diagnostic {
  return {
    range: rangeOf(file, finding),
    severity: SEVERITIES[finding.severity],
    source: "skillrev",
    code: finding.rule,
    message: plain(redact(wholeMessage(finding))),
  };
}

/**
 * The fixes of the findings on the lines of `range`, safe ones first, and one for all the safe fixes of the file.
 * With the text's `version`, the editor can refuse an edit that has gone stale.
 */
export function codeActionsAt(
  { uri, file, findings }: LintedText,
  range: Range,
  version?: number,
): CodeAction[] {
  const editOf = (fixes: readonly Fix[]): CodeAction["edit"] => {
    const edits = fixes.flatMap((fix) => textEditsOf(file, fix));
    return version === undefined
      ? { changes: { [uri]: edits } }
      : { documentChanges: [{ textDocument: { uri, version }, edits }] };
  };
  const fixable = findings.filter((finding) => editsOwnText(file, finding));
  const here = fixable.filter((finding) => {
    const { start, end } = rangeOf(file, finding);
    return start.line <= range.end.line && range.start.line <= end.line;
  });
  const actions = here.map((finding): CodeAction => {
    const { safe } = finding.fix!;
    const advice = plain(clip(finding.hint || finding.message, LONGEST_TITLE));
    return {
      title: `${safe ? "Fix" : "Unsafe fix for"} ${finding.rule}: ${advice}`,
      kind: CodeActionKind.QuickFix,
      isPreferred: safe,
      diagnostics: [diagnosticOf(file, finding)],
      edit: editOf([finding.fix!]),
    };
  }).sort((a, b) => Number(b.isPreferred) - Number(a.isPreferred));
  const { applied } = applyFixes(file, fixable.map(({ fix }) => fix!).filter(({ safe }) => safe));
  if (applied.length === 0) return actions;
  return [...actions, {
    title: "Apply skillrev's safe fixes to this file",
    kind: FIX_ALL,
    edit: editOf(applied),
  }];
}

export function hoverAt(
  { file, findings }: LintedText,
  position: Position,
  ruleOf: (finding: Finding) => RuleInfo | undefined,
): Hover | null {
  const isUpTo = (a: Position, b: Position): boolean => (a.line - b.line || a.character - b.character) <= 0;
  const rules = new Map(
    findings.filter((finding) => {
      const { start, end } = rangeOf(file, finding);
      return isUpTo(start, position) && isUpTo(position, end);
    }).flatMap((finding) => ruleOf(finding) ?? []).map((rule) => [rule.id, rule]),
  );
  if (rules.size === 0) return null;
  return {
    contents: { kind: "markdown", value: [...rules.values()].map(ruleMarkdown).join("\n\n---\n\n") },
  };
}

/** A line ending, a byte order mark or a run bit is not part of the text that an editor shows. */
function editsOwnText(file: SourceFile, { fix, path }: Finding): boolean {
  return fix !== undefined && !fix.file && (fix.path ?? path) === path &&
    applyFixes(file, [fix]).applied.length > 0;
}

function textEditsOf(file: SourceFile, { edits }: Fix): TextEdit[] {
  return edits.map(({ line, column, endLine, endColumn, text }) => ({
    range: { start: positionOf(file, line, column), end: positionOf(file, endLine, endColumn) },
    newText: text.replace(/\r?\n/g, file.lineBreak),
  }));
}

/** A finding with no column marks its line, and one about the whole file marks the first line. */
function rangeOf(file: SourceFile, { line, column, endLine, endColumn }: Finding): Range {
  return {
    start: positionOf(file, line ?? 1, column ?? 1),
    end: positionOf(file, endLine ?? line ?? 1, endColumn ?? Infinity),
  };
}

/** Both count UTF-16 code units. The protocol counts from 0, and counts a byte order mark if the editor sends one. */
function positionOf(file: SourceFile, line: number, column: number): Position {
  const at = Math.max(1, Math.min(line, file.lineCount));
  const mark = at === 1 && file.text.startsWith("\uFEFF") ? 1 : 0;
  return { line: at - 1, character: Math.max(0, Math.min(column - 1, file.line(at)!.length)) + mark };
}
