// The queue, for a terminal and in Markdown.
import { lastSegment } from "../../core/paths.ts";
import { locationOf } from "../../engine/finding.ts";
import { describeCause } from "../../quality/next.ts";
import { markdownSection } from "../../report/ci.ts";
import { markdownTable, markdownText } from "../../report/markdown.ts";
import { table } from "../../report/table.ts";
import { plain, type Screen, titled } from "../../report/terminal.ts";
import { wrap } from "../../report/wrap.ts";
import { listSome, plural, shellQuote } from "../../text/strings.ts";
import type { TriageResult } from "./conclude.ts";
import type { QueueRow } from "./queue.ts";
import { QUEUE_LENGTH } from "./summary.ts";
import type { Summary } from "./summary_schema.ts";

const IN_NO_PLUGIN = "In no plugin, or in several";
const STEP_COLOURS = { fix: "red", read: "yellow" } as const;
/** The columns that the step, the gaps and a readable cause need. */
const ROOM_BESIDE_NAME = 45;

export function queueText(screen: Screen, summary: Summary): string[] {
  const groups = firstRows(summary, QUEUE_LENGTH);
  const hasTitles = [...groups.keys()].some((title) => title !== IN_NO_PLUGIN);
  const rows = [...groups].flatMap(([title, rows]) => [
    ...hasTitles ? [`  ${screen.paint("bold", plain(title))}`] : [],
    ...rowsText(screen, rows),
  ]);
  return titled(screen, "Queue", [
    ...rows,
    ...moreRows(summary).flatMap((line) => wrap(line, screen.width, "  ")),
  ]);
}

/** Where a name leaves its cause too little room, the cause goes below it. */
function rowsText(screen: Screen, rows: readonly QueueRow[]): string[] {
  const stepOf = ({ next }: QueueRow): string => screen.paint(STEP_COLOURS[next], next);
  const longestName = Math.max(
    ...rows.flatMap(({ skillIds, files }) => [...skillIds, ...files].slice(0, 2)).map(({ length }) => length),
  );
  if (longestName + ROOM_BESIDE_NAME <= screen.width) {
    const cells = rows.map((row) => [stepOf(row), plain(describeItems(row)), plain(describeRow(row))]);
    return table(screen, [{}, { flexible: true, holdsNames: true }, { flexible: true }], cells);
  }
  return rows.flatMap((row) => [
    `  ${stepOf(row)} ${plain(describeItems(row))}`,
    ...wrap(describeRow(row), screen.width, "    "),
  ]);
}

/** The command is not wrapped, so that it can be copied. */
export function unsureText({ width }: Screen, { summary, judgeScope }: TriageResult): string[] {
  return summary.next.judge === 0
    ? []
    : [...wrap(describeUnsure(summary), width), `  ${judgeCommand(judgeScope)}`];
}

export function queueMarkdown({ summary, judgeScope }: TriageResult): string[][] {
  const groups = firstRows(summary, QUEUE_LENGTH);
  const hasPlugins = summary.queue.some(({ plugin }) => plugin !== null);
  const rows = [...groups.values()].flat().map((row) =>
    [...hasPlugins ? [row.plugin ?? ""] : [], row.next, describeItems(row), describeRow(row)].map(
      markdownText,
    )
  );
  const header = [...hasPlugins ? ["Plugin"] : [], "Next", "Skill", "Why"];
  return markdownSection("Queue", [
    rows.length === 0 ? [] : markdownTable(header, rows),
    moreRows(summary),
    summary.next.judge === 0
      ? []
      : [`${describeUnsure(summary)} \`${judgeCommand(judgeScope).replaceAll("`", "")}\``],
  ]);
}

function groupTitle({ plugin, shipped }: QueueRow): string {
  if (!shipped) return "In fixtures, archives or translations, which nobody installs";
  return plugin === null ? IN_NO_PLUGIN : `Plugin ${plugin}`;
}

function moreRows({ queue }: Summary): string[] {
  const count = queue.length - QUEUE_LENGTH;
  return count > 0 ? [`${plural(count, "more row is", "more rows are")} in --json and --format html.`] : [];
}

function describeItems({ skillIds, files, line }: QueueRow): string {
  if (files.length === 1) return locationOf({ path: files[0]!, line });
  const [names, kind] = files.length > 0 ? [files, "file"] : [skillIds, "skill"];
  return names.length === 1 ? names[0]! : `${plural(names.length, kind)}: ${listSome(names, 2)}`;
}

/** The row's other column has the folder, so the file's name is enough. */
function describeRow(row: QueueRow): string {
  const { skillIds, path, line } = row;
  const isPlaced = skillIds.length === 1 && path !== null && line !== null;
  return (isPlaced ? `${locationOf({ path: lastSegment(path), line })}: ` : "") + describeCause(row);
}

/** The worst rows, by plugin. The plugin with the worst row comes first. */
function firstRows({ queue }: Summary, count: number): Map<string, QueueRow[]> {
  return Map.groupBy(queue.slice(0, count), groupTitle);
}

export function describeNext({ next, pluginFindings }: Summary): string {
  const steps = (["fix", "read"] as const).filter((step) => next[step] > 0)
    .map((step) => `${step} ${plural(next[step], "skill")}`);
  const ofSkills = steps.length === 0
    ? "No skill needs to be fixed or read."
    : `Next: ${steps.join(" and ")}. The queue below says why.`;
  const errors = pluginFindings.filter(({ severity, known }) => severity === "error" && !known).length;
  return errors === 0 ? ofSkills : `${ofSkills} Plugin files have ${plural(errors, "error")}.`;
}

/** Leads up to `judgeCommand`. */
export function describeUnsure({ next }: Summary): string {
  return `${plural(next.judge, "skill has", "skills have")} nothing to fix, but an uncertain score. ` +
    "A model or a person can settle that:";
}

/** `scope` holds the arguments with which it reads the same skills, and keeps its reviews in the same place. */
export function judgeCommand(scope: readonly string[] = []): string {
  const words = scope.map((word) => /^[\w./@=+-]+$/.test(word) ? word : shellQuote(plain(word)));
  return ["skillrev semantic prepare", ...words, "--next judge --judge <command>"].join(" ");
}
