// What a command hands to the formats for CI, and the Markdown that they share.
import { compareFindings, compareSeverity, type Finding, locationOf } from "../engine/finding.ts";
import type { RuleInfo } from "../engine/rule.ts";
import { sentence } from "../text/strings.ts";
import { markdownTable, markdownText } from "./markdown.ts";

export interface CiFinding extends Finding {
  /** Why it does not count. */
  waiver?: string;
}

export type CiRule = Pick<RuleInfo, "id" | "severity" | "summary" | "detail" | "examples">;

export interface CiReport {
  command: string;
  findings: readonly CiFinding[];
  /** Of several with one id, the first holds. */
  rules: readonly CiRule[];
  /** What was not checked, and what the settings switched off. */
  caveats: readonly string[];
  /** False if something that could fail the gate was not checked. */
  complete: boolean;
}

const MOST_TABLE_ROWS = 100;

export function counts({ known, waiver }: CiFinding): boolean {
  return !known && waiver === undefined;
}

export function isSecurity({ category }: Finding): boolean {
  return category === "security";
}

/** For a list that may be cut short: by severity, and within one, security findings first. */
export function worstFirst(findings: readonly CiFinding[]): CiFinding[] {
  return findings.toSorted((a, b) =>
    compareSeverity(a, b) || Number(isSecurity(b)) - Number(isSecurity(a)) || compareFindings(a, b)
  );
}

export function wholeMessage({ message, hint }: Finding): string {
  return message.toLowerCase().endsWith(hint.toLowerCase())
    ? message
    : `${message.replace(/(?<![.?])$/, ".")} ${sentence(hint)}`;
}

export function findingsTable(findings: readonly CiFinding[]): string[][] {
  const open = worstFirst(findings.filter(counts));
  const rows = open.slice(0, MOST_TABLE_ROWS).map((finding) =>
    [finding.severity, locationOf(finding), finding.rule, finding.message, finding.hint].map(markdownText)
  );
  const remarks = [
    ...open.length > rows.length ? [`${open.length - rows.length} more are not shown.`] : [],
    ...findings.length > open.length
      ? [`${findings.length - open.length} are waived or in the baseline.`]
      : [],
  ];
  return [
    rows.length === 0 ? [] : markdownTable(["Severity", "Where", "Rule", "Problem", "What to do"], rows),
    remarks,
  ];
}

export function markdownSection(title: string, blocks: readonly string[][]): string[][] {
  return blocks.every((block) => block.length === 0) ? [] : [[`### ${title}`], ...blocks];
}

export function markdownList(items: readonly string[]): string[] {
  return items.map((item) => `- ${markdownText(item)}`);
}
