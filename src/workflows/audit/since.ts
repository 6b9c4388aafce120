// What an update added to the skills and plugins that were there before.
import { compareText, groupBy, unique } from "../../core/collections.ts";
import { below, childOf } from "../../core/paths.ts";
import { isExcusable, subjectOf } from "../../engine/baseline.ts";
import { type Finding, identityOf } from "../../engine/finding.ts";
import { widened } from "../../kinds/skill/capabilities/widened.ts";
import { runsUnasked } from "../../kinds/skill/rules/runs_unasked.ts";
import { isNamedAsProse } from "../../security/files.ts";
import type { Audited } from "./examine.ts";
import { pairs, type Version } from "./pairs.ts";
import type { AuditReport } from "./schema.ts";

export type Update =
  & Pick<AuditReport, "widened" | "added" | "removed" | "changedScripts" | "changedFiles">
  & {
    findings: Finding[];
  };

export function updateBetween(before: Version, after: Version): Update {
  const earlier = pairs(before, after);
  const kept = new Set([...earlier.values(), ...after.items].map(({ name }) => name));
  const update: Update = {
    widened: [],
    added: after.items.filter((item) => !earlier.has(item)).map(({ name }) => name),
    removed: before.items.filter((item) => !kept.has(item.name)).map(({ name }) => name),
    changedScripts: [],
    changedFiles: [],
    findings: [],
  };
  for (const item of after.items) {
    const old = earlier.get(item);
    const skill = item.name;
    for (const one of widened(old?.capabilities ?? [], item.capabilities)) {
      update.widened.push({ skill, ...one });
    }
    const scripts = new Set(
      item.capabilities.filter(({ kind }) => kind === "script").map(({ path }) => path),
    );
    for (const { path, change } of old ? changedFiles(old, item) : []) {
      // A script that was added is among the widened capabilities.
      if (!scripts.has(path)) update.changedFiles.push({ skill, path, change });
      else if (change === "edited") update.changedScripts.push({ skill, path });
    }
    update.findings.push(...newFindings(old, item));
  }
  return update;
}

/** Each has the path that it has, or would have, in the new version. */
function* changedFiles(old: Audited, item: Audited): Iterable<Omit<Update["changedFiles"][number], "skill">> {
  const before = new Map(
    old.files.map(([path, oid]) => [childOf(item.folder, below(old.folder, path)), oid]),
  );
  const after = new Map(item.files);
  for (const path of unique([...after.keys(), ...before.keys()]).sort(compareText)) {
    if (!before.has(path)) yield { path, change: "added" };
    else if (!after.has(path)) yield { path, change: "removed" };
    else if (before.get(path) !== after.get(path)) yield { path, change: "edited" };
  }
}

/** A second finding that reads like an old one is new. What cannot be read is always reported. */
function newFindings(old: Audited | undefined, item: Audited): Finding[] {
  const known = groupBy(old?.findings ?? [], (finding) => keyOf(old!, finding));
  return item.findings.filter((finding) =>
    finding.unchecked || (finding.category === "security" && !known.get(keyOf(item, finding))?.pop())
  );
}

/** A message quotes only the start of its subject. Where that is cut too, the whole file has to be the same. */
function keyOf({ folder, files }: Audited, finding: Finding): string {
  const { rule, severity, message } = finding;
  const path = below(folder, finding.path);
  // What it is about is compared as a capability, which knows that a narrower hook is nothing new.
  if (rule === runsUnasked.id) return severity + identityOf({ rule, path, message });
  const identity = identityOf({ rule, path, message: message.replace(/".*"/s, "") });
  const oid = isExcusable(finding) ? undefined : files.find(([file]) => file === finding.path)?.[1];
  return [severity, identity, withoutProse(finding), oid].join("\0");
}

/** The subject of a command in a code span goes on to the end of its line. The words around the spans may change. */
function withoutProse(finding: Finding): string {
  const subject = subjectOf(finding) ?? "";
  const parts = subject.split("`");
  const startsInSpan = isNamedAsProse(finding.path) && parts.length % 2 === 0;
  if (!startsInSpan || finding.rule.includes("instruction")) return subject;
  return parts.filter((_, at) => at % 2 === 0).join("`");
}
