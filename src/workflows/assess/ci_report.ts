// An assessment for CI systems. What could not be checked is never shown as passed.
import {
  type CiFinding,
  type CiReport,
  findingsTable,
  markdownList,
  markdownSection,
} from "../../report/ci.ts";
import { childOf } from "../../core/paths.ts";
import { htmlText as xml } from "../../report/html.ts";
import { markdownTable, markdownText } from "../../report/markdown.ts";
import { paragraphs } from "../../report/terminal.ts";
import { clip, plural } from "../../text/strings.ts";
import { folderOf } from "./known_failures.ts";
import { openSeverities } from "./report.ts";
import type { Assessment, CheckpointResult } from "./report_schema.ts";
import { matchText, STATUSES, UNJUDGED } from "./verdict.ts";

const NOTHING_CHECKED = "Nothing was checked: no skill applies to this project";

/** `root` is the project's folder. Findings name their files from the root of its repository. */
export function assessmentForCi(assessment: Assessment, root: string): CiReport {
  const { skills, checkpoints, problems, notices, overrides, summary } = assessment;
  const failed = checkpoints.filter(({ status }) => status === "fail");
  const findings = failed.flatMap((result) => findingsOf(result, folderOf(root)));
  const unchecked = checkpoints.filter(({ status }) => status === "blocked" || status === "pending");
  const explained = unchecked.filter(({ evidence }) => evidence !== UNJUDGED);
  const pending = unchecked.filter(({ evidence }) => evidence === UNJUDGED);
  const keysOf = (results: readonly CheckpointResult[]): string =>
    results.map(({ skill, id }) => `${skill}/${id}`).join(", ");
  return {
    command: "assess",
    findings,
    rules: failed.map(({ skill, id, severity, desc, fix_skill: fixer }) => ({
      id: `${skill}/${id}`,
      severity,
      summary: desc,
      detail: `Checkpoint ${id} of the skill ${skill}. The skill ${fixer} says how to meet it.`,
    })),
    caveats: [
      ...checkpoints.length === 0 ? [NOTHING_CHECKED] : [],
      ...problems.map(({ path, message }) => `Not checked: ${path}: ${message}`),
      ...[...Map.groupBy(explained, ({ evidence }) => evidence)].map(([evidence, results]) =>
        `Not checked: ${keysOf(results)}: ${evidence}`
      ),
      ...pending.length > 0
        ? [`Not checked: ${plural(pending.length, "review")} with no answer: ${keysOf(pending)}`]
        : [],
      ...summary.no_files ? [`Passed with no file to read: ${plural(summary.no_files, "checkpoint")}`] : [],
      ...checkpoints.flatMap(({ skill, id, warning }) => warning ? [`${skill}/${id}: ${warning}`] : []),
      ...skills.flatMap(({ id, misfit }) => misfit ? [`The skill ${id} does not fit: ${misfit}`] : []),
      ...notices.map((line) => `Ignored: ${line}`),
      ...overrides.map((line) => `Switched off: ${line}`),
    ],
    complete: openSeverities(assessment).unchecked.length === 0,
  };
}

/** One for each listed match in a file, or else one for the whole failure. */
function findingsOf(result: CheckpointResult, folder: string): CiFinding[] {
  const { skill, id, severity, desc, fix_skill: fixer, waiver, matches = [], command } = result;
  const first = {
    ...result,
    evidence: command ? `${result.evidence} (from ${clip(command, 240)})` : result.evidence,
  };
  const others = matches.slice(1).filter(({ path }) => path !== undefined)
    .map((match) => ({ ...match, evidence: matchText(match) }));
  return [first, ...others].map(({ path, line, evidence, known }) => ({
    rule: `${skill}/${id}`,
    category: "checkpoints",
    severity,
    path: path === undefined || path.startsWith("/") ? folder : childOf(folder, path),
    line: line ?? null,
    message: desc === "" ? evidence : `${desc.replace(/\.$/, "")}: ${evidence}`,
    hint: `See the skill ${fixer}`,
    waiver: waiver?.reason,
    known,
  }));
}

export function assessmentMarkdown(
  { project, overall_status: overall, summary }: Assessment,
  { findings, caveats }: CiReport,
): string {
  return paragraphs([
    [`## Assessment of ${markdownText(project)}: ${overall}`],
    markdownTable(STATUSES, [STATUSES.map((status) => String(summary[status]))]),
    ...markdownSection("Failed", findingsTable(findings)),
    markdownList(caveats),
  ]);
}

/** A blocked check is an error. A pending, waived or known one is skipped. */
function outcomeOf({ status, waiver, known }: CheckpointResult): "failure" | "error" | "skipped" | undefined {
  if (status === "pass") return undefined;
  if (waiver || known) return "skipped";
  if (status === "fail") return "failure";
  return status === "blocked" ? "error" : "skipped";
}

export function assessmentJunit({ checkpoints, problems, project }: Assessment): string {
  const cases = [
    ...checkpoints.map((result) => {
      const { skill, id, desc, status, severity, evidence, waiver, known } = result;
      return {
        skill,
        name: `${id}: ${desc}`,
        outcome: outcomeOf(result),
        severity,
        message: `${waiver ? `waived (${waiver.reason})` : known ? "known" : status}: ${evidence}`,
      };
    }),
    ...problems.map(({ path, rule, severity, message }) => ({
      skill: path,
      name: rule,
      outcome: "error",
      severity,
      message,
    })),
    ...checkpoints.length === 0
      ? [{
        skill: "assess",
        name: "checkpoints",
        outcome: "error",
        severity: "error",
        message: NOTHING_CHECKED,
      }]
      : [],
  ];
  const totals = (some: typeof cases): string => {
    const count = (wanted: string): number => some.filter(({ outcome }) => outcome === wanted).length;
    return `tests="${some.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${
      count("skipped")
    }"`;
  };
  const suites = [...Map.groupBy(cases, ({ skill }) => skill)].flatMap(([skill, some]) => [
    `  <testsuite name="${xml(skill)}" ${totals(some)}>`,
    ...some.map(({ name, outcome, severity, message }) => {
      const type = outcome === "skipped" ? "" : ` type="${severity}"`;
      const inside = outcome ? `><${outcome}${type} message="${xml(message)}"/></testcase>` : "/>";
      return `    <testcase classname="${xml(skill)}" name="${xml(name)}"${inside}`;
    }),
    "  </testsuite>",
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="${xml(project)}" ${totals(cases)}>`,
    ...suites,
    "</testsuites>\n",
  ].join("\n");
}
