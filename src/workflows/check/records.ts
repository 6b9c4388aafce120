// The Markdown files that a verdict leaves in a task's history.
import { locationOf } from "../../engine/finding.ts";
import { unreadMarkdown } from "../../judgment/unread.ts";
import { markdownProse as prose, markdownTable } from "../../report/markdown.ts";
import { paragraphs } from "../../report/terminal.ts";
import { withLinesAdded } from "../../text/lines.ts";
import type { GatedAnswer } from "./answer.ts";
import { figure, minus } from "./decide/decimal.ts";
import type { Tests } from "./lifecycle/inputs.ts";
import { FROM_ANSWER } from "./lifecycle/result_files.ts";
import {
  type CheckReport,
  type Convergence,
  type JudgedFinding,
  type NextReport,
  TEST_WORDS,
} from "./report.ts";

const REFINEMENTS = "## Refinement Log";

function titled(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [`## ${title}`, "", ...lines];
}

function optional(value: number | null | undefined): string {
  return value === null || value === undefined ? "—" : figure(value);
}

function findingLine({ id, dimension, severity, summary, fix, evidence: [first] }: JudgedFinding): string {
  const place = first ? ` (${prose(first.path)}:${first.startLine})` : "";
  return `- ${id ? `${id} ` : ""}**${dimension} ${severity}**: ${prose(summary)}${place} Fix: ${prose(fix)}`;
}

/** `day` is undefined for a report that is only printed. */
export function analysisText(day: string | undefined, report: CheckReport, externalReview?: string): string {
  const {
    checkpoint,
    verdict,
    reason,
    judge,
    gates,
    composite,
    threshold,
    tier,
    findings,
    scan,
    testFirst,
    testRun,
    round,
    rules = [],
  } = report;
  const scanLines = (blocks: boolean): string[] =>
    scan.filter(({ severity }) => (severity === "error") === blocks).map((hit) =>
      `- **${hit.rule}** ${prose(locationOf(hit))}: ${prose(hit.message)}`
    );
  return paragraphs([
    [`# Evaluation: ${checkpoint} · ${day ?? prose(report.name)}`],
    [
      `- Verdict: ${verdict ?? "none yet"}`,
      `- Rationale: ${prose(reason)}`,
      ...tier ? [`- Tier: ${tier}`] : [],
      ...composite === null
        ? []
        : [`- Composite: ${figure(composite)}${threshold === null ? "" : ` (needs ${figure(threshold)})`}`],
      ...report.convergence
        ? [
          `- Convergence: ${figure(report.convergence.current)} (previous ${
            figure(report.convergence.previous)
          })`,
        ]
        : [],
      ...testRun
        ? [
          `- Test run: ${TEST_WORDS[testRun.status]}${testRun.command ? ` (${prose(testRun.command)})` : ""}`,
        ]
        : [],
      `- Judge: ${judge === null ? "none; the program decided alone" : prose(judge)}`,
      ...round ? [`- Round: ${round.number} of at most ${round.max_rounds}`] : [],
      `- Next: ${prose(report.next)}`,
    ],
    gates.length === 0 ? [] : markdownTable(
      ["Dimension", "Score", "Weight", "Gate", "Result"],
      gates.map((
        row,
      ) => [
        `${row.dimension} ${row.name}`.trim(),
        optional(row.score),
        String(row.weight),
        optional(row.needs),
        row.status,
      ]),
    ),
    rules.length === 0 ? [] : markdownTable(
      ["Rule", "Domain", "Score", "Action", "Detail"],
      rules.map((
        { rule, domain, precision, action, detail },
      ) => [prose(rule), domain, figure(precision), action, prose(detail)]),
    ),
    titled("Blocking", [...scanLines(true), ...findings.filter(({ blocks }) => blocks).map(findingLine)]),
    titled("Suggestions", [
      ...findings.filter(({ blocks }) => !blocks).map(findingLine),
      ...scanLines(false),
    ]),
    titled(
      "VFP Compliance",
      !testFirst ? [] : [
        `- Rating: ${testFirst.rating}`,
        `- Red-to-green cycles: ${testFirst.completed} in ${testFirst.steps} steps`,
        `- Skipped red: ${testFirst.skippedRed}`,
        `- vh-baseline.md: ${testFirst.hasBaseline ? "present" : "absent"}`,
      ],
    ),
    titled("External Review", externalReview ? [prose(externalReview)] : []),
    unreadMarkdown(report.unread),
    titled("Notes", report.notes.map((note) => `- ${prose(note)}`)),
  ]);
}

export function nextMarkdown({ name, review, done, stopped, status, next }: NextReport): string {
  const task = paragraphs([
    [`# Task: ${prose(name)}`],
    [
      ...done.map((step) => `- Done: ${prose(step)}`),
      ...stopped ? [`- Stopped: ${prose(stopped)}`] : [],
      `- Status: ${status}`,
      `- Next: ${prose(next)}`,
    ],
  ]);
  return review ? `${analysisText(undefined, { ...review, next })}\n${task}` : task;
}

export function convergenceText(
  day: string,
  report: CheckReport,
  convergence: Convergence,
  lessons: readonly string[],
): string {
  const { previous, current, anchor, requirements } = convergence;
  const delta = minus(current, previous);
  const stalled = requirements.filter((item) => item.current < 1 && item.current <= (item.previous ?? 0));
  return paragraphs([
    [`# Convergence Evaluation — ${day}`],
    [
      `**Previous convergence**: ${figure(previous)}`,
      `**Current convergence**: ${figure(current)}`,
      `**Delta**: ${delta > 0 ? "+" : ""}${figure(delta)}`,
      `**Verdict**: ${report.verdict}`,
    ],
    titled(
      "Per-R# Detail",
      markdownTable(
        ["R#", "Description", "Weight", "Previous", "Current", "Justification"],
        requirements.map((
          item,
        ) => [
          item.id,
          prose(item.text),
          String(item.weight),
          optional(item.previous),
          figure(item.current),
          prose(item.justification),
        ]),
      ),
    ),
    titled("Decision Rationale", [
      `${prose(report.reason)}. The scores are ${
        anchor === null ? "unanchored" : `anchored to ${prose(anchor)}`
      }.`,
    ]),
    titled(
      "Failure Experience",
      report.verdict !== "ROLLBACK" ? [] : [
        `- The stage passed its gates, but brought the task no nearer to its target.`,
        ...stalled.map(({ id, text }) => `- No gain on ${id}: ${prose(text)}`),
        ...lessons.map((lesson) => `- ${prose(lesson)}`),
      ],
    ),
  ]);
}

export function bugfixText(day: string, finding: JudgedFinding): string {
  const { id, dimension, severity, summary, cause = "", fix, evidence, regression_test: test } = finding;
  return paragraphs([
    [`# ${id}: ${prose(summary)}`],
    [`- Date: ${day}`, `- Dimension: ${dimension}`, `- Severity: ${severity}`],
    titled("Root Cause", [prose(cause)]),
    titled(
      "Evidence",
      evidence.map(({ path, startLine, quote }) => `- ${prose(path)}:${startLine}: ${prose(quote)}`),
    ),
    titled("Fix", [prose(fix)]),
    !test ? [] : [
      "### Regression Test",
      "",
      `- **Category**: ${prose(test.category!)}`,
      `- **Test approach**: ${prose(test.test_approach!)}`,
      `- **RED assertion**: ${prose(test.red_assertion!)}`,
      `- **GREEN expectation**: ${prose(test.green_expectation!)}`,
    ],
  ]);
}

/** Only the Result column may read as an outcome, so the other cells are quoted. */
export function resultsText(
  day: string,
  checkpoint: string,
  { criteria, criteriaFile }: Tests,
  { tests, judge }: GatedAnswer,
): string {
  return paragraphs([
    [`# Results: ${checkpoint} · ${day}`],
    [`- Criteria: "${prose(criteriaFile)}"`, `${FROM_ANSWER}"${prose(judge).replace(/[:(—–→-]/g, " ")}"`],
    markdownTable(
      ["Id", "Criterion", "Result", "Detail"],
      criteria.map(({ id, text }) => {
        const { result = "not-run", detail } = tests.find(({ criterion }) => criterion === id) ?? {};
        return [id, `"${prose(text)}"`, result.toUpperCase(), detail ? `"${prose(detail)}"` : ""];
      }),
    ),
  ]);
}

/** Updates always go under their own heading at the end, so that a judge cannot set a weight or threshold. */
export function profileText(before: string | undefined, day: string, updates: readonly string[]): string {
  const text = before || "# Type Profile\n";
  const hasLog = text.match(/^#{1,6} .*/gm)?.at(-1)?.trim() === REFINEMENTS;
  const lines = updates.map((update) => `- ${day}: ${prose(update)}\n`).join("");
  return withLinesAdded(text, hasLog ? lines : `\n${REFINEMENTS}\n\n${lines}`);
}
