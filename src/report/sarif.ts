// Findings as SARIF 2.1.0: all of them, or the part that GitHub's code scanning shows correctly.
import { compareText } from "../core/collections.ts";
import { TOOL_VERSION } from "../core/version.ts";
import { countFindings, identityOf, type Severity } from "../engine/finding.ts";
import { sha256 } from "../store/hash.ts";
import { redact } from "../text/secrets.ts";
import { clip, groupDigits } from "../text/strings.ts";
import {
  type CiFinding,
  type CiReport,
  type CiRule,
  counts,
  isSecurity,
  wholeMessage,
  worstFirst,
} from "./ci.ts";
import { jsonDocument } from "./json.ts";
import { ruleMarkdown } from "./rule_markdown.ts";
import { plain } from "./terminal.ts";

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", info: "note" };
/** Code scanning shows these as high, medium and low. */
const SECURITY_SCORES: Record<Severity, string> = { error: "8.0", warning: "5.0", info: "2.0" };
/** Code scanning keeps this many results of a run, and refuses a run with five times as many. */
const MOST_ALERTS = 5000;
const MOST_DESCRIPTION_CHARACTERS = 1024;

export function sarif(report: CiReport): string {
  return document(report, worstFirst(report.findings), ({ rule }) => rule);
}

/**
 * Code scanning ignores `suppressions` and `baselineState`, and opens an alert for every result. So known and waived
 * findings stay out. `leftOut` says what did not fit.
 */
export function codeScanning(report: CiReport): { text: string; leftOut: string[] } {
  const open = worstFirst(report.findings.filter(counts));
  const past = open.slice(MOST_ALERTS);
  const leftOut = past.length === 0 ? [] : [
    `Left out, past the ${groupDigits(MOST_ALERTS)} results that code scanning keeps: ${countFindings(past)}`,
  ];
  // It takes a security alert's severity from the rule alone, so a finding of another severity needs its own rule.
  const ruleIdOf = (finding: CiFinding): string =>
    isSecurity(finding) && finding.severity !== ruleOf(report, finding).severity
      ? `${finding.rule}/${finding.severity}`
      : finding.rule;
  const caveats = [...report.caveats, ...leftOut];
  return { text: document({ ...report, caveats }, open.slice(0, MOST_ALERTS), ruleIdOf), leftOut };
}

/** `findings` are worst first. There is no `automationDetails`, which would override the category of an upload. */
function document(
  report: CiReport,
  findings: readonly CiFinding[],
  ruleIdOf: (finding: CiFinding) => string,
): string {
  const { command, caveats, complete } = report;
  const rules = [...Map.groupBy(findings, ruleIdOf)].sort(([a], [b]) => compareText(a, b))
    .map(([id, [worst]]) => ({ id, ...descriptor(ruleOf(report, worst!), worst!) }));
  const indexes = new Map(rules.map(({ id }, at) => [id, at]));
  const seen = new Map<string, number>();
  const results = findings.map((finding) => {
    const ruleId = ruleIdOf(finding);
    const identity = sha256(identityOf(finding)).slice(0, 24);
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return {
      ruleId,
      ruleIndex: indexes.get(ruleId),
      ...result(finding),
      partialFingerprints: { "skillrev/v1": `${identity}:${seen.get(identity)}` },
    };
  });
  return jsonDocument({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "skillrev", version: TOOL_VERSION, rules } },
      invocations: [{
        executionSuccessful: true,
        toolExecutionNotifications: caveats.map((text) => ({
          level: complete ? "note" : "warning",
          message: message(text),
        })),
      }],
      columnKind: "utf16CodeUnits",
      results,
      properties: { command, complete },
    }],
  });
}

/** A shard from another release can hold a rule that this one lacks. */
function ruleOf({ rules }: CiReport, { rule: id, severity }: CiFinding): CiRule {
  return rules.find((rule) => rule.id === id) ?? { id, severity, summary: id, detail: "" };
}

/** Code scanning requires all three texts, and none may be empty. */
function descriptor(rule: CiRule, worst: CiFinding): object {
  const { id, severity, summary, detail, examples } = rule;
  const short = summary || id;
  const described = (text: string): { text: string } => ({
    text: clip(message(text).text, MOST_DESCRIPTION_CHARACTERS),
  });
  return {
    shortDescription: described(short),
    fullDescription: described(detail || short),
    help: {
      ...message(`${short.replace(/\.$/, "")}. ${detail}`.trimEnd()),
      // Only built-in rules have examples. The words of a checkpoint or a project's own rule stay plain text.
      markdown: examples && ruleMarkdown({ ...rule, category: worst.category }),
    },
    defaultConfiguration: { level: LEVELS[severity] },
    properties: {
      tags: [worst.category],
      "security-severity": isSecurity(worst) ? SECURITY_SCORES[worst.severity] : undefined,
    },
  };
}

function result(finding: CiFinding): object {
  const { severity, path, line, column, endLine, endColumn, known, waiver } = finding;
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/") || ".";
  return {
    level: LEVELS[severity],
    message: message(wholeMessage(finding)),
    locations: [{
      physicalLocation: {
        artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
        region: { startLine: line ?? 1, startColumn: column, endLine, endColumn },
      },
    }],
    baselineState: known === undefined ? undefined : known ? "unchanged" : "new",
    suppressions: waiver === undefined
      ? undefined
      : [{ kind: "external", justification: plain(redact(waiver)) }],
  };
}

/** A viewer makes links of brackets, and placeholders of braces. */
function message(text: string): { text: string } {
  return { text: plain(redact(text)).replace(/[\\[\]]/g, "\\$&").replace(/\{(\d+)\}/g, "{{$1}}") };
}
