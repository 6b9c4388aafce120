import type { Finding } from "../engine/finding.ts";
import type { Traits } from "../kinds/catalog/traits.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import type { SkillRule } from "../kinds/skill/rules/rule.ts";
import { decodeLossy } from "../text/decode.ts";
import type { Catalog } from "./catalog.ts";
import type { LintOutline } from "./lint_handler.ts";
import type { Unpacked } from "./packed.ts";
import { scan, type ScanOptions, type ScanResult } from "./scan.ts";

export interface SkillLintOptions extends ScanOptions {
  /** A caller's own rules. A function cannot be sent to a worker, so this thread then does all the work. */
  rules?: readonly SkillRule[];
}

export function lintSkills(
  catalog: Catalog,
  sites: readonly SkillSite[],
  { rules = [], ...options }: SkillLintOptions,
): Promise<ScanResult<LintOutline>> {
  return scan(catalog, sites, {
    worker: rules.length === 0 ? "lint" : undefined,
    handler: async () => (await import("./lint_handler.ts")).lintSkillsWith(rules),
    setup: undefined,
  }, options);
}

/** Such a finding rests on the names inside other files, which no probe records. */
export function restsOnNames({ rule }: Finding): boolean {
  return rule.startsWith("part_") || ["server_tool", "shadowed_skill"].includes(rule);
}

/** An unreadable skill has none. */
export function traitsIn(results: Iterable<Unpacked<LintOutline>>): Traits[] {
  return [...results].flatMap(({ record }) => JSON.parse(decodeLossy(record)) as Traits | null ?? []);
}
