// What a change does to the skills that it does not edit.
import { compareText } from "../core/collections.ts";
import { Interrupted } from "../core/errors.ts";
import { type Finding, identityOf } from "../engine/finding.ts";
import type { Traits } from "../kinds/catalog/traits.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import { isSymlink, type Snapshot } from "../project/snapshot.ts";
import { buildTree, treeSourceOf } from "../project/tree.ts";
import type { Catalog } from "./catalog.ts";
import { lintSkills, restsOnNames, traitsIn } from "./lint_skills.ts";
import type { ScanOptions } from "./scan.ts";
import type { Selection } from "./select.ts";

/** Such a file may give its part of a plugin another name. */
const PART_FILE = /(?:^|\/)(?:agents|commands|skills)\/.*\.md$/;

export interface WholeChange {
  /** With the skills that point at a path which the change adds, moves or deletes, or call a name that it takes away. */
  selection: Selection;
  /** Of the skills that stay out, since a changed skill may copy one. */
  otherTraits: Traits[];
}

/** Without `--changed`, the selection stays as it is. */
export async function withAffectedSkills(
  catalog: Catalog,
  selection: Selection,
  options: ScanOptions,
): Promise<WholeChange> {
  const { snapshot, mergeBase } = catalog;
  const { sites, unchanged: unedited } = selection;
  if (!mergeBase || !unedited || (sites.length === 0 && layoutOf(snapshot) === layoutOf(mergeBase))) {
    return { selection, otherTraits: [] };
  }
  // An unchanged skill has no new comment, so it is linted, and cached, as it is without the change.
  const { results, interrupted } = await lintSkills(
    { ...catalog, mergeBase: undefined },
    unedited,
    options,
  );
  if (interrupted) throw new Interrupted();
  const treeBefore = buildTree(treeSourceOf(mergeBase));
  const callsOf = ({ id }: SkillSite): Finding[] => results.get(id)!.outline.findings.filter(restsOnNames);
  const callers = unedited.filter((site) => callsOf(site).length > 0);
  const brokenBefore = await findingsAtBase({ ...catalog, snapshot: mergeBase }, callers, options);
  const isAffected = (site: SkillSite): boolean =>
    callsOf(site).some((call) => !brokenBefore.has(identityOf(call))) ||
    results.get(site.id)!.probes().some(([path, kind]) => treeBefore(path) !== kind);
  const affected = new Set(unedited.filter(isAffected));
  const unchanged = unedited.filter((site) => !affected.has(site));
  return {
    selection: {
      ...selection,
      sites: [...sites, ...affected].sort((a, b) => compareText(a.id, b.id)),
      unchanged,
    },
    otherTraits: traitsIn(unchanged.map(({ id }) => results.get(id)!)),
  };
}

/** The identities of the findings that unchanged `sites` had. */
async function findingsAtBase(
  base: Catalog,
  sites: readonly SkillSite[],
  { concurrency, signal }: ScanOptions,
): Promise<Set<string>> {
  if (sites.length === 0) return new Set();
  const { results, interrupted } = await lintSkills({ ...base, mergeBase: undefined }, sites, {
    concurrency,
    signal,
  });
  if (interrupted) throw new Interrupted();
  return new Set([...results.values()].flatMap(({ outline }) => outline.findings.map(identityOf)));
}

function layoutOf({ entries }: Snapshot): string {
  const versions = entries.map((entry) => {
    const { path, mode, oid } = entry;
    return `${mode} ${path} ${isSymlink(entry) || PART_FILE.test(path) ? oid : ""}`;
  });
  return versions.sort().join("\0");
}
