import { describeSource, SCOPE_NOTE } from "../../../catalog/text_parts.ts";
import { compareText, unique } from "../../../core/collections.ts";
import { countFindings, locationOf, SEVERITIES } from "../../../engine/finding.ts";
import { PRIORITIES } from "../../../quality/priority.ts";
import { htmlList, htmlPage, htmlText } from "../../../report/html.ts";
import { plain } from "../../../report/terminal.ts";
import { groupDigits, plural } from "../../../text/strings.ts";
import { caveatsOf } from "../ci_report.ts";
import type { TriageResult } from "../conclude.ts";
import { pluginFinder } from "../queue.ts";
import { describeUnsure, judgeCommand } from "../queue_text.ts";
import { createAddress } from "./address.ts";
import { type PageData, pageData } from "./data.ts";
import { createElements } from "./elements.ts";
import { runPage } from "./script.ts";
import { selectSkills } from "./select.ts";

const TILES = [
  { next: "fix", colour: "red", label: "to fix" },
  { next: "read", colour: "yellow", label: "to read" },
  { next: "judge", colour: "info", label: "to judge" },
  { next: "none", colour: "green", label: "with nothing to do" },
] as const;

const SORTABLE = { next: "Next", priority: "Priority", score: "Score", id: "Skill", findings: "Findings" };

export function triageHtml(result: TriageResult, failures: readonly string[]): string {
  const { summary } = result;
  const { completed, failed, source, policy, findings } = summary;
  const data = pageData(result);
  const tiles = TILES.map(({ next, colour, label }) =>
    `<button class="card tile" data-filter="next" data-value="${next}">` +
    `<b class="${colour}">${groupDigits(summary.next[next])}</b>${label}</button>`
  );
  const headers = Object.entries(SORTABLE)
    .map(([key, label]) => `<th data-key="${key}"><button>${label}</button></th>`).join("");
  const about = `${plural(completed + failed, "skill")} from ${describeSource(source)}${
    policy === "none" ? "" : `, policy ${policy}`
  }. ${plural(findings.error, "error")} found.`;
  const copies = `${plural(data.copies.flat().length, "skill")} in ${plural(data.copies.length, "group")}`;
  const body = `<h1>Skill triage</h1>
<p class="muted">${htmlText(about)}</p>
<div class="overview">
<div class="tiles">
${tiles.join("\n")}
</div>
<div class="card" id="chart" role="group" aria-label="Skills by score"></div>
</div>
${judgeNote(result)}${sharedCauses(data)}<details class="card"${data.copies.length === 0 ? " hidden" : ""}>
<summary>Near copies: ${copies}</summary><ul id="groups"></ul>
</details>
<div class="controls">
<input id="search" type="search" placeholder="Search" aria-label="Search" autocomplete="off">
${filters(result, data)}
</div>
<p><span id="count" class="muted" role="status"></span> <button id="clear" hidden>Clear the filters</button></p>
<noscript><p>The list of skills needs JavaScript.</p></noscript>
<div class="card"><table id="skills"><thead><tr>${headers}<th class="wide">Why</th></tr></thead><tbody id="rows"></tbody></table></div>
<button id="more" hidden>Show more</button>
${pluginTable(result)}${htmlList([...failures.map((reason) => `Failed: ${reason}`), ...caveatsOf(summary)])}
<p class="muted">${htmlText(SCOPE_NOTE)}</p>`;
  const parts = { createAddress, createElements, selectSkills };
  return htmlPage("Skill triage", body, { run: runPage, data, parts });
}

function judgeNote({ summary, judgeScope }: TriageResult): string {
  if (summary.next.judge === 0) return "";
  return `<p class="muted">${describeUnsure(summary)} <code>${
    htmlText(judgeCommand(judgeScope))
  }</code></p>\n`;
}

function sharedCauses({ causes }: PageData): string {
  return `<details class="card"${causes.length === 0 ? " hidden" : " open"}>` +
    `<summary>${
      plural(causes.length, "cause")
    } that many skills share</summary><ul id="causes"></ul></details>\n`;
}

/** Each list's id is its name in the address. The address fills them in, so the browser must not. */
function filters({ queue, summary }: TriageResult, { skills }: PageData): string {
  const findings = [...queue.flatMap((digest) => digest.findings), ...summary.pluginFindings];
  const sorted = (values: string[]): string[] => unique(values).sort(compareText);
  const list = (id: string, label: string, values: readonly string[]): string => {
    const options = values.map((value) => `<option value="${htmlText(value)}">${htmlText(value)}</option>`);
    return `<select id="${id}" aria-label="Filter by ${label}" autocomplete="off"${
      values.length === 0 ? " hidden" : ""
    }><option value="">Any ${label}</option>${options.join("")}</select>`;
  };
  return [
    list("next", "step", TILES.map(({ next }) => next)),
    list("priority", "priority", PRIORITIES.filter((one) => skills.some(({ priority }) => priority === one))),
    list("severity", "severity", SEVERITIES),
    list("category", "category", sorted(findings.map(({ category }) => category))),
    list("rule", "rule", sorted(findings.map(({ rule }) => rule))),
    list("plugin", "plugin", sorted(skills.flatMap(({ plugin }) => plugin ?? []))),
  ].join("\n");
}

function pluginTable({ queue, summary: { pluginFiles, pluginFindings } }: TriageResult): string {
  if (pluginFiles + pluginFindings.length === 0) return "";
  const pluginOf = pluginFinder(queue);
  const rows = pluginFindings.map((finding) => {
    const { severity, category, rule, path, message, hint, known } = finding;
    const plugin = plain(pluginOf(path) ?? "");
    const filtered = Object.entries({ severity, category, rule, plugin }).map(([name, value]) =>
      ` data-${name}="${htmlText(value)}"`
    );
    const text = htmlText(known ? `${message} (in the baseline)` : message);
    return `<tr${filtered.join("")}><td class="${severity}">${severity}</td><td>${
      htmlText(rule)
    }</td><td>${text} ` +
      `<span class="muted">→ ${htmlText(hint)}</span><br><code>${
        htmlText(locationOf(finding))
      }</code></td></tr>`;
  });
  const about = `${plural(pluginFiles, "file")}. Findings: ${countFindings(pluginFindings)}`;
  const table = rows.length === 0
    ? ""
    : `<div class="card"><table class="stacked" id="plugin-findings">${rows.join("\n")}</table></div>\n`;
  return `<h2>Plugin files</h2>\n<p class="muted">${about}</p>\n${table}`;
}
