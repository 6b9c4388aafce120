// What the text and Markdown reports both say.
import { unique } from "../../core/collections.ts";
import { parentOf } from "../../core/paths.ts";
import { countFindings } from "../../engine/finding.ts";
import type { Capability, CapabilityKind } from "../../kinds/skill/capabilities/capability.ts";
import { unreadableSkill } from "../../kinds/skill/rules/layout.ts";
import { groupDigits, listSome, plural } from "../../text/strings.ts";
import { LOST_ENTRY_FILE } from "./lock_hashes.ts";
import type { AuditedItem, AuditReport } from "./schema.ts";

export const KIND_LABELS: Readonly<Record<CapabilityKind, string>> = {
  runs_on_load: "runs on load",
  hook: "hook",
  tool_grant: "tool grant",
  mcp_server: "MCP server",
  script: "script",
  installs: "installs",
  host: "contacts",
  secret: "reads secret",
  writes_outside: "writes outside",
};

export const CAVEAT = "This is what the text shows, not all that code could do.";

export const NOT_READ = "not read";

const RUN_TIME_ADDRESS = "an address given at run time";

export interface ListedItem extends AuditedItem {
  /** Such as "plugin" or "refused". */
  note: string | undefined;
}

/** The skills and plugins whose capabilities a report shows. Under `--since`, each has only what widened. */
export function listedItems(report: AuditReport): ListedItem[] {
  const loaded = new Set(report.clients.flatMap(({ loaded }) => loaded.map(({ path }) => path)));
  const refused = new Set(refusedPaths(report));
  const unreadable = new Set(
    report.findings.filter(({ rule }) => rule === unreadableSkill.id).map(({ path }) => parentOf(path)),
  );
  const noteOn = (path: string): string | undefined => {
    if (unreadable.has(path === "." ? "" : path)) return NOT_READ;
    if (!refused.has(path)) return undefined;
    return loaded.has(path) ? "some clients refuse it" : "refused";
  };
  const items = [
    ...report.skills.filter(({ lockNote }) => lockNote !== LOST_ENTRY_FILE).map((skill) => ({
      ...skill,
      note: noteOn(skill.path),
    })),
    ...report.plugins.filter(({ capabilities }) => capabilities.length > 0)
      .map((plugin) => ({ ...plugin, note: "plugin" })),
  ];
  if (report.since === undefined) {
    return items.map((item) => ({
      ...item,
      capabilities: [
        ...item.runTimeAddresses.map((place): Capability => ({
          kind: "host",
          value: RUN_TIME_ADDRESS,
          ...place,
        })),
        ...item.capabilities,
      ],
    }));
  }
  const keyOf = ({ kind, value, path }: Capability): string => [kind, value, path].join("\0");
  const widened = new Set(report.widened.map(keyOf));
  return items.map((item) => ({
    ...item,
    capabilities: item.capabilities.filter((one) => widened.has(keyOf(one))),
  }))
    .filter(({ capabilities }) => capabilities.length > 0);
}

export function labelOf({ name, note }: ListedItem): string {
  return note === undefined ? name : `${name} (${note})`;
}

function refusedPaths({ clients }: AuditReport): string[] {
  return unique(clients.flatMap(({ refused }) => refused.map(({ path }) => path)));
}

/** What a project holds besides its skills is named `.`, which would be lost in a sentence. */
function listNames(names: readonly string[]): string {
  return listSome(names.map((name) => name === "." ? "the project's own files" : name), 5);
}

export function verdictOf(report: AuditReport): string {
  const { skills, plugins, since, widened, added, removed, findings, unchecked } = report;
  const what = plural(skills.length, "skill") +
    (plugins.length > 0 ? ` and ${plural(plugins.length, "plugin")}` : "");
  const locked = (state: string): string => groupDigits(skills.filter(({ lock }) => lock === state).length);
  const change = widened.length > 0
    ? `${plural(widened.length, "capability", "capabilities")} added or widened`
    : "nothing widened";
  const changedFiles = report.changedScripts.length + report.changedFiles.length;
  const refused = since === undefined ? refusedPaths(report).length : 0;
  return [
    since === undefined ? `Audited ${what}.` : `Audited ${what}: ${change} since ${since}.`,
    added.length > 0 && `New: ${listNames(added)}.`,
    removed.length > 0 && `Removed: ${listNames(removed)}.`,
    changedFiles > 0 && `Changed: ${plural(changedFiles, "file")}.`,
    refused > 0 && `Refused by a client: ${groupDigits(refused)}.`,
    `${since === undefined ? "Findings" : "New findings"}: ${countFindings(findings)}.`,
    skills.some(({ lockFile }) => lockFile) &&
    `Locks: ${locked("matches")} matching, ${locked("changed")} changed, ${locked("unknown")} unknown.`,
    unchecked.length > 0 && `Not read: ${plural(unchecked.length, "place")}.`,
  ].filter(Boolean).join(" ");
}
