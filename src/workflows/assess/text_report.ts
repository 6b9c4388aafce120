import { compareSeverity, countFindings } from "../../engine/finding.ts";
import { findingText } from "../../report/findings_text.ts";
import {
  type Colour,
  paragraphs,
  plain,
  type Screen,
  SEVERITY_COLOURS,
  titled,
} from "../../report/terminal.ts";
import { wrap } from "../../report/wrap.ts";
import { overridesText } from "../../catalog/text_parts.ts";
import { clip, groupDigits, listSome, plural } from "../../text/strings.ts";
import { outcomesText } from "../../judgment/outcome.ts";
import { feedbackText } from "./feedback/text_report.ts";
import type { Assessment, CheckpointResult } from "./report_schema.ts";
import { type CheckpointStatus, isOpenFailure, matchText, UNJUDGED, UNMET_PRECONDITION } from "./verdict.ts";

const STATUS_COLOURS: Record<CheckpointStatus, Colour> = {
  pass: "green",
  fail: "red",
  skip: "dim",
  blocked: "yellow",
  pending: "cyan",
};
const MOST_SHOWN_MATCHES = 5;
const OVERALL_COLOURS = { PASS: "green", FAIL: "red", INCOMPLETE: "yellow" } as const;

export function assessmentText(
  screen: Screen,
  assessment: Assessment,
  verbose: boolean,
): string {
  const { skills, checkpoints, problems, notices, overrides } = assessment;
  const groups = skills.filter(({ applied }) => applied).map(({ id }) => ({
    id,
    results: checkpoints.filter(({ skill }) => skill === id),
  }));
  const failures = (results: readonly CheckpointResult[]): CheckpointResult[] =>
    results.filter(isOpenFailure);
  const errors = (results: readonly CheckpointResult[]): number =>
    failures(results).filter(({ severity }) => severity === "error").length;
  groups.sort((a, b) =>
    errors(b.results) - errors(a.results) || failures(b.results).length - failures(a.results).length
  );
  const indented = (text: string): string[] => wrap(text, screen.width, "  ", "      ");
  // A skill that is under the problems or the notices is not listed twice.
  const unapplied = skills.filter(({ applied, reason }) =>
    !applied && !notices.includes(reason) && !problems.some(({ path }) => reason.startsWith(`${path}:`))
  ).flatMap(({ id, reason }) => indented(`${id}: ${reason}`));
  const misfits = skills.flatMap(({ id, misfit }) => misfit ? indented(`${id}: ${misfit}`) : []);
  if (misfits.length > 0) misfits.push(...indented("→ skillrev assess init proposes the skills to choose"));
  return paragraphs([
    ...groups.map(({ id, results }) => skillText(screen, id, results, verbose)),
    titled(screen, "Skills that do not fit this project", misfits),
    titled(screen, "Not applied", unapplied),
    titled(screen, "Broken checkpoint files", problems.flatMap((problem) => findingText(screen, problem))),
    titled(screen, "Ignored", notices.flatMap(indented)),
    overridesText(screen, overrides),
    ...feedbackText(screen, assessment),
    outcomesText(screen, assessment.answers ?? []),
    conclusion(screen, assessment),
  ]);
}

function skillText(
  screen: Screen,
  id: string,
  results: readonly CheckpointResult[],
  verbose: boolean,
): string[] {
  const having = (status: CheckpointStatus): CheckpointResult[] =>
    results.filter((result) => result.status === status).sort(compareSeverity);
  const pending = having("pending").filter(({ evidence }) => evidence === UNJUDGED);
  const answered = having("pending").filter(({ evidence }) => evidence !== UNJUDGED);
  const sameObstacle = Map.groupBy(
    [...having("blocked"), ...verbose ? [] : answered],
    ({ evidence }) => evidence,
  );
  const notable = [...having("pass"), ...having("skip")].filter(({ unconfined, warning }) =>
    unconfined || warning
  );
  return [
    `${screen.paint("bold", plain(id))}  ${tally(screen, results)}`,
    ...having("fail").filter(({ known }) => verbose || !known).flatMap((result) =>
      resultText(screen, result)
    ),
    ...[...sameObstacle.values()].flatMap(([first, ...others]) =>
      resultText(
        screen,
        others.length === 0
          ? first!
          : { ...first!, desc: `and ${listSome(others.map((other) => other.id), Infinity)}` },
      )
    ),
    ...(verbose ? [...having("pending"), ...having("pass"), ...having("skip")] : notable).flatMap((result) =>
      resultText(screen, result)
    ),
    ...verbose || pending.length === 0 ? [] : wrap(
      `pending: ${listSome(pending.map((result) => result.id), Infinity)}`,
      screen.width,
      "  ",
      "    ",
    ),
  ];
}

function labelOf({ status, severity, waiver, known }: CheckpointResult): { label: string; colour: Colour } {
  if (waiver) return { label: "waived", colour: "dim" };
  if (known) return { label: "known", colour: "dim" };
  if (status === "fail") return { label: severity, colour: SEVERITY_COLOURS[severity] };
  return { label: status, colour: STATUS_COLOURS[status] };
}

function resultText({ paint, width }: Screen, result: CheckpointResult): string[] {
  const { id, status, severity, desc, hint, waiver, unconfined, judge, command, warning } = result;
  const { label, colour } = labelOf(result);
  const indent = " ".repeat(10);
  const aside = status === "blocked" ? ` (${severity})` : result.no_files ? " (read no file)" : "";
  const [first = "", ...rest] = wrap(`${id}${aside}  ${clip(desc, 240)}`, width, indent);
  const details = [...command ? [`$ ${clip(command, 240)}`] : [], ...evidenceLines(result)];
  const notes = [
    ...warning ? [`warning: ${warning}`] : [],
    ...hint ? [`→ ${hint}`] : [],
    ...waiver ? [`${status}, waived: ${waiver.reason}`] : [],
    ...judge ? [`judged by ${judge}`] : [],
    ...unconfined ? [`unconfined: ran ${unconfined.join(", ")}`] : [],
  ];
  return [
    `  ${paint(colour, label.padEnd(8))}${first.slice(indent.length)}`,
    ...rest,
    ...details.flatMap((detail) => wrap(detail, width, indent)).map((line) => paint("dim", line)),
    ...notes.flatMap((note) => wrap(note, width, indent)).map((line) => paint("cyan", line)),
  ];
}

/** The evidence, and the other matches. Where some are known, only the new ones are shown. */
function evidenceLines(result: CheckpointResult): string[] {
  const { evidence, command, matches = [], match_count: total = 0, new_matches: fresh } = result;
  const count = fresh || total;
  const shown = matches.slice(0, Math.min(count, MOST_SHOWN_MATCHES)).map(matchText);
  const rest = [
    ...count > shown.length ? [`… and ${groupDigits(count - shown.length)} more`] : [],
    ...total > count ? [`${plural(total - count, "other match is", "other matches are")} known`] : [],
  ];
  if (command === undefined) return [evidence, ...shown.slice(1), ...rest];
  // A command's evidence holds the start of its output on one line, which reads badly if there is more.
  return total > 1 ? [/^exit status \d+/.exec(evidence)![0], ...shown, ...rest] : [evidence];
}

/** Known failures, and passes that read no file, are counted apart. */
function tally({ paint }: Screen, results: readonly CheckpointResult[]): string {
  const groupOf = ({ status, known, no_files: noFiles }: CheckpointResult): string =>
    known ? "known" : noFiles ? "pass with no file" : status;
  const groups = Map.groupBy(results, groupOf);
  return ["pass", "pass with no file", "fail", "known", "skip", "blocked", "pending"].flatMap((label) => {
    const count = groups.get(label)?.length;
    return count
      ? [paint(STATUS_COLOURS[label as CheckpointStatus] ?? "dim", `${groupDigits(count)} ${label}`)]
      : [];
  }).join(", ");
}

function conclusion(
  screen: Screen,
  { overall_status: overall, summary, skills, checkpoints }: Assessment,
): string[] {
  const verdict = screen.paint("bold", screen.paint(OVERALL_COLOURS[overall], overall));
  const applied = skills.filter((skill) => skill.applied).length;
  if (applied === 0) {
    const isForceable = skills.some(({ reason }) => reason.startsWith(UNMET_PRECONDITION));
    const hint = isForceable ? " --force ignores preconditions." : "";
    return [`${verdict}  No skill applied, so nothing was checked.${hint}`];
  }
  const failed = checkpoints.filter(isOpenFailure);
  return [
    `${verdict}  ${plural(summary.total, "checkpoint")} of ${plural(applied, "skill")}: ${
      tally(screen, checkpoints)
    }`,
    ...overall === "PASS" && summary.pass + summary.fail === 0
      ? ["No checkpoint was decided. PASS means only that none at or above --fail-on is open"]
      : [],
    ...failed.length > 0 ? [`Failures: ${countFindings(failed)}`] : [],
    // A pending review with a hint has an answer, and one more would not decide it.
    ...checkpoints.some(({ status, hint }) => status === "pending" && hint === undefined)
      ? ["Pending reviews need a judge: see skillrev assess packet, or pass --judge"]
      : [],
  ];
}
