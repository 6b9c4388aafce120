// What a run has looked at. Only there can it tell that a baseline's finding is gone.
import { ancestorsOf, parentOf } from "../core/paths.ts";
import type { BaselineEntry } from "../engine/baseline.ts";
import { silenceComment } from "../engine/comments.ts";
import type { Finding } from "../engine/finding.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import { unreadableSkill } from "../kinds/skill/rules/layout.ts";
import { BUILT_IN_RULES } from "../kinds/skill/rules/mod.ts";
import { findEntry, isRegular } from "../project/snapshot.ts";
import type { Catalog } from "./catalog.ts";
import type { PluginLint } from "./plugin_files.ts";
import type { Selection } from "./select.ts";

/** Apart from `reaches`, this is plain data, so that a shard can keep it. */
export interface Coverage {
  scopes: string[];
  /** The folders of the skills, and the paths of the other files, that were read. */
  read: string[];
  /** Other skills, and whatever else was passed over. */
  left: string[];
  rules: string[];
  /** For rules that each read their own part of a scope: whether the entry's rule looked at its path. */
  reaches?(entry: BaselineEntry): boolean;
}

export function coverageOf(
  { sites, options, snapshot }: Catalog,
  { scopes, skipped, ignored, isCutShort }: Pick<Selection, "scopes" | "skipped" | "ignored"> & {
    isCutShort?: boolean;
  },
  examined: readonly { site: SkillSite; findings: readonly Finding[] }[],
  others: Pick<PluginLint, "paths" | "findings">,
): Coverage {
  const unreadable = others.findings.filter(({ rule, unchecked }) => unchecked || rule === unreadableSkill.id)
    .map(({ path }) => path);
  const readable = examined.filter(({ findings }) =>
    !findings.some(({ rule }) => rule === unreadableSkill.id)
  );
  const read = new Set(readable.map(({ site }) => site.folder));
  // A skill's closest match may lie outside a narrower scope, or among the skills that the run did not reach.
  const comparesAll = scopes.includes("") && !isCutShort;
  const builtIn = BUILT_IN_RULES.filter(({ kind }) => kind !== "catalog" || comparesAll);
  return {
    scopes,
    read: [...read, ...others.paths.filter((path) => !unreadable.includes(path))],
    left: [
      ...sites.map(({ folder }) => folder).filter((folder) => !read.has(folder)),
      ...ignored.filter((path) => findEntry(snapshot, path)),
      ...unreadable,
      // A misnamed file stands for the skill around it.
      ...skipped.map(({ path }) => isRegular(findEntry(snapshot, path)!) ? parentOf(path) : path),
      ...examined.flatMap(({ findings }) =>
        findings.filter(({ unchecked }) => unchecked).map(({ path }) => path)
      ),
      ...snapshot.notCheckedOut ?? [],
    ],
    rules: [...builtIn, silenceComment, ...options.policy.rules].map(({ id }) => id).filter((id) =>
      options.severities[id] !== "off"
    ),
  };
}

export function coverageTest(coverage: Coverage): (entry: BaselineEntry) => boolean {
  const read = new Set(coverage.read);
  const left = new Set(coverage.left);
  return (entry) => {
    if (coverage.reaches && !coverage.reaches(entry)) return false;
    const { path, rule } = entry;
    const places = [path, ...ancestorsOf(path)];
    const nearest = places.find((place) => read.has(place) || left.has(place));
    return coverage.rules.includes(rule) &&
      (nearest === undefined ? places.some((place) => coverage.scopes.includes(place)) : read.has(nearest));
  };
}
