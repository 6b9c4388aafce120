import {
  describeSource,
  gateText,
  overridesText,
  PRIORITY_COLOURS,
  SCOPE_NOTE,
  scoreColour,
  titledList,
  unreadEditsText,
} from "../../catalog/text_parts.ts";
import { groupBy } from "../../core/collections.ts";
import type { FailOn } from "../../engine/finding.ts";
import { PRIORITIES, type Priority, reasonLabels, REASONS } from "../../quality/priority.ts";
import { describeSilenced } from "../../report/findings_text.ts";
import { table } from "../../report/table.ts";
import { bar, paragraphs, plain, type Screen, titled } from "../../report/terminal.ts";
import { wrap } from "../../report/wrap.ts";
import { groupDigits, listSome, plural } from "../../text/strings.ts";
import { describeNext, queueText, unsureText } from "./queue_text.ts";
import { describeChange, type Digest, largestDropsFirst, notReviewed, QUEUE_LENGTH } from "./summary.ts";
import type { Summary } from "./summary_schema.ts";
import {
  andMore,
  catalogRows,
  findingsToActOn,
  pluginRows,
  ruleRows,
  sharedFindings,
  sharedText,
} from "./text_findings.ts";
import type { TriageOutcome } from "./triage.ts";

const MOST_SEMANTIC_ROWS = 10;

export function triageText(
  screen: Screen,
  outcome: TriageOutcome,
  failOn: FailOn,
  failures: readonly string[],
): string {
  const { summary, queue: whole, recordsPath, edits } = outcome;
  const queue = summary.baseline
    ? whole.map((digest) => ({ ...digest, findings: digest.findings.filter(({ known }) => !known) }))
    : whole;
  const unreviewed = titledList(screen, "Not reviewed", notReviewed(summary));
  const gate = gateText(screen, failures, summary.scoreGates);
  if (summary.discovered === 0) {
    return paragraphs([
      [whyNoSkill(summary), ...unreadEditsText(screen, edits)],
      titled(screen, "Plugin files", pluginRows(screen, summary)),
      findingsToActOn(screen, summary, queue, failOn),
      unreviewed,
      gate,
    ]);
  }
  const shared = sharedFindings(queue);
  return paragraphs([
    [
      ...headline(screen, summary),
      ...unreadEditsText(screen, edits),
      ...wrap(describeNext(summary), screen.width),
    ],
    titled(screen, "Scores", histogram(screen, queue)),
    titled(screen, "Priorities", priorityRows(screen, summary, queue)),
    titled(screen, "Shared by most skills", sharedText(screen, shared)),
    titled(
      screen,
      shared.length > 0 ? "Other findings" : "Findings by rule",
      ruleRows(screen, queue, shared),
    ),
    titled(screen, "Plugin files", pluginRows(screen, summary)),
    titled(screen, "Skills that are alike", catalogRows(screen, summary)),
    titled(screen, "Scores before and after", changeRows(screen, summary)),
    findingsToActOn(screen, summary, queue, failOn),
    queueText(screen, summary),
    unsureText(screen, outcome),
    titled(screen, "Semantic reviews", semanticRows(screen, summary, queue)),
    unreviewed,
    overridesText(screen, summary.overrides),
    [
      `All records: ${plain(recordsPath)}`,
      "One skill in full: skillrev review <id>",
      ...wrap(SCOPE_NOTE, screen.width).map((line) => screen.paint("dim", line)),
    ],
    gate,
  ]);
}

function whyNoSkill({ shard, changes }: Summary): string {
  if (shard) return "This shard has no skill.";
  return changes ? "No skill has changed." : "There is no skill.";
}

function headline(screen: Screen, summary: Summary): string[] {
  const { completed, failed, silenced, source, policy, baseline } = summary;
  const details = [
    `${groupDigits(failed)} unreadable`,
    ...silenced > 0 ? [describeSilenced(silenced)] : [],
    ...policy === "none" ? [] : [`policy ${policy}`],
    ...baseline ? [`${plural(baseline.known, "finding")} excused by the baseline`] : [],
  ];
  const skills = plural(completed + failed, "skill");
  const text = `Triaged ${skills} from ${describeSource(source)} (${details.join(", ")})`;
  return wrap(text, screen.width).map((line) => screen.paint("bold", line));
}

function histogram(screen: Screen, queue: readonly Digest[]): string[] {
  const counts = new Array<number>(10).fill(0);
  for (const { local_quality_score: score } of queue) {
    if (score !== null) counts[Math.min(9, Math.floor(score / 10))]!++;
  }
  const lowest = counts.findIndex((count) => count > 0);
  const rows = counts.map((count, decile) => [
    `${decile * 10}-${decile === 9 ? 100 : decile * 10 + 9}`,
    groupDigits(count),
    screen.paint(scoreColour(decile * 10), bar(count, Math.max(...counts), Math.min(40, screen.width - 20))),
  ]);
  return lowest < 0
    ? []
    : table(screen, [{ align: "right" }, { align: "right" }, {}], rows.slice(lowest).reverse());
}

function priorityRows(screen: Screen, summary: Summary, queue: readonly Digest[]): string[] {
  const reasonsAt = (priority: Priority): string => {
    const labels = queue.filter(({ triage }) => triage.priority === priority).flatMap(({ triage }) =>
      reasonLabels({
        priority,
        reasonCodes: triage.reasonCodes.filter((code) => REASONS[code].priority === priority),
      })
    );
    return [...groupBy(labels, (label) => label)].sort(([, a], [, b]) => b.length - a.length)
      .map(([label, { length }]) => `${label} (${groupDigits(length)})`).join(", ");
  };
  const rows = PRIORITIES.filter((priority) => priority !== "P0").map((priority) => [
    screen.paint(PRIORITY_COLOURS[priority], priority),
    groupDigits(summary.priorities[priority]),
    reasonsAt(priority),
  ]);
  return table(screen, [{}, { align: "right" }, { flexible: true }], rows);
}

/** The widest gaps between the local and the judged score, and reviews that no longer hold. */
function semanticRows(screen: Screen, summary: Summary, queue: readonly Digest[]): string[] {
  const { verified, disagreeing, lapsed } = summary.semantic;
  if (verified + lapsed === 0) return [];
  const rows = queue.flatMap(({ skillId, local_quality_score: local, semantic }) => {
    if (!semantic) return [];
    if (semantic.status !== "verified") {
      return [{ gap: 101, cells: [skillId, semantic.status, listSome(semantic.causes)] }];
    }
    const verdict = semantic.disagreements.length > 0
      ? `≠ ${semantic.disagreements.join(", ")}`
      : "all levels agree";
    return [{
      gap: Math.abs(semantic.score - local!),
      cells: [skillId, `scored ${local}, judged ${semantic.score}`, verdict],
    }];
  }).sort((a, b) => b.gap - a.gap).slice(0, MOST_SEMANTIC_ROWS);
  const counts =
    `${verified} verified, of which ${disagreeing} differ from skillrev's own rating; ${lapsed} no longer hold`;
  return [
    ...wrap(counts, screen.width, "  "),
    ...table(
      screen,
      [{ flexible: true, holdsNames: true }, {}, { flexible: true }],
      rows.map(({ cells }) => cells.map(plain)),
    ),
  ];
}

function changeRows(screen: Screen, { changes = [] }: Summary): string[] {
  const rows = largestDropsFirst(changes).slice(0, QUEUE_LENGTH)
    .map((change) => [plain(change.skillId), describeChange(change)]);
  return [...table(screen, [{ flexible: true }, {}], rows), ...andMore(changes.length - rows.length)];
}
