// The queue, for a terminal and in Markdown.
import { describeCause } from "../../quality/next.ts";
import { markdownSection } from "../../report/ci.ts";
import { markdownTable, markdownText } from "../../report/markdown.ts";
import { table } from "../../report/table.ts";
import { plain, type Screen, titled } from "../../report/terminal.ts";
import { wrap } from "../../report/wrap.ts";
import { plural } from "../../text/strings.ts";
import type { TriageResult } from "./conclude.ts";
import { describeSkills, describeUnsure, firstRows, judgeCommand, type QueueRow } from "./queue.ts";
import { QUEUE_LENGTH } from "./summary.ts";
import type { Summary } from "./summary_schema.ts";

const STEP_COLOURS = { fix: "red", read: "yellow" } as const;
/** The columns that the step, the gaps and a readable cause need. */
const ROOM_BESIDE_NAME = 45;

export function queueText(screen: Screen, summary: Summary): string[] {
  const groups = firstRows(summary, QUEUE_LENGTH);
  const hasPlugins = [...groups.keys()].some((plugin) => plugin !== null);
  const rows = [...groups].flatMap(([plugin, rows]) => [
    ...hasPlugins ? [`  ${screen.paint("bold", plain(groupName(plugin)))}`] : [],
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
    ...rows.flatMap(({ skillIds }) => skillIds.slice(0, 2)).map(({ length }) => length),
  );
  if (longestName + ROOM_BESIDE_NAME <= screen.width) {
    const cells = rows.map((row) => [stepOf(row), plain(describeSkills(row)), plain(describeCause(row))]);
    return table(screen, [{}, { flexible: true, holdsNames: true }, { flexible: true }], cells);
  }
  return rows.flatMap((row) => [
    `  ${stepOf(row)} ${plain(describeSkills(row))}`,
    ...wrap(describeCause(row), screen.width, "    "),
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
  const hasPlugins = [...groups.keys()].some((plugin) => plugin !== null);
  const rows = [...groups.values()].flat().map((row) =>
    [...hasPlugins ? [row.plugin ?? ""] : [], row.next, describeSkills(row), describeCause(row)].map(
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

function groupName(plugin: string | null): string {
  return plugin === null ? "In no plugin, or in several" : `Plugin ${plugin}`;
}

function moreRows({ queue }: Summary): string[] {
  const count = queue.length - QUEUE_LENGTH;
  return count > 0 ? [`${plural(count, "more row is", "more rows are")} in --json and --format html.`] : [];
}
