// Runs the rules on plugins' JSON files. It is loaded only if there is one.
import { weighedForTargets } from "../../clients/targets.ts";
import { compareFindings, type Finding, identityOf } from "../../engine/finding.ts";
import { ROOT_SKILL, settingsFilter } from "../../engine/finding_settings.ts";
import { withinLimit } from "../../engine/limits.ts";
import { runRule, toFinding } from "../../engine/rule.ts";
import type { Snapshot } from "../../project/snapshot.ts";
import type { SkillSite } from "../skill/discover.ts";
import type { ReviewOptions } from "../skill/options.ts";
import { unreadableSkill } from "../skill/rules/layout.ts";
import type { ConfigSite } from "./config.ts";
import type { Plugin } from "./discover.ts";
import { filesUsedBy } from "./file_uses.ts";
import { openContext, readConfig, readScripts } from "./read.ts";
import { CONFIG_RULES } from "./rules/mod.ts";
import { scanConfig } from "./scan.ts";
import { scriptFindings } from "./script_findings.ts";
import { ScriptOwners } from "./script_owners.ts";

/** The findings of each file, by its path. They may lie in its scripts, or in what a marketplace leaves out. */
export async function lintConfigs(
  project: {
    snapshot: Snapshot;
    plugins: readonly Plugin[];
    sites: readonly SkillSite[];
    options: ReviewOptions;
  },
  sites: readonly ConfigSite[],
  { withScripts = true } = {},
): Promise<Map<string, Finding[]>> {
  const { options } = project;
  const { snapshot, context } = await openContext(project, sites);
  const filter = settingsFilter(options);
  const results = new Map<string, Finding[]>();
  const owners = new ScriptOwners(context);
  const keep = (found: readonly Finding[], site: ConfigSite): Finding[] => {
    const targets = [...options.clients ?? [], ...site.inPlugin ? [site.client] : []];
    return found.flatMap((finding) =>
      filter(options.ownedByRootSkill ? ROOT_SKILL : finding.path, weighedForTargets(finding, targets)) ?? []
    );
  };
  // Several sites may be one file, and then say much the same.
  const keys = new Set<string>();
  const add = (path: string, found: readonly Finding[]): void => {
    const keyOf = (finding: Finding): string => `${path}\0${finding.line} ${identityOf(finding)}`;
    const known = results.get(path) ?? [];
    for (const finding of found.filter((one) => !keys.has(keyOf(one)))) {
      keys.add(keyOf(finding));
      known.push(finding);
    }
    results.set(path, known);
  };
  for (const site of sites) {
    const config = await readConfig(snapshot, site);
    const origin = { folder: "", file: config.path };
    if (!("text" in config)) {
      // Such a file may be another program's, or a link to the user's own settings.
      const weight = site.format === "other"
        ? { severity: "warning" as const, unchecked: true as const }
        : {};
      add(site.path, [toFinding(unreadableSkill, { ...config, ...weight }, origin)]);
      continue;
    }
    await readScripts(snapshot, context, filesUsedBy(config, context));
    const found = [
      ...CONFIG_RULES.flatMap((rule) => runRule(rule, config, context, origin)),
      ...scanConfig(config),
    ];
    add(site.path, withinLimit(keep(found, site).sort(compareFindings), config.path));
    if (withScripts) owners.add(site, config);
  }
  for (const owner of owners.all()) {
    const found = keep(await scriptFindings(snapshot, context, owner), owner.site);
    add(owner.site.path, withinLimit(found.sort(compareFindings), owner.site.path));
  }
  return results;
}
