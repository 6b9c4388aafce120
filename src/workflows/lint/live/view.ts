// A project as it was at one moment, with what has to be linted for each open file.
import { type Catalog, catalogOf } from "../../../catalog/catalog.ts";
import {
  findPluginFiles,
  isEmpty,
  NO_PLUGIN_FILES,
  type PluginFiles,
} from "../../../catalog/plugin_files.ts";
import { unignoredFiles, withoutIgnored } from "../../../catalog/select.ts";
import { findSkipped } from "../../../catalog/skipped.ts";
import { isWithin } from "../../../core/paths.ts";
import type { Finding } from "../../../engine/finding.ts";
import { ignoreMatcher } from "../../../engine/finding_settings.ts";
import type { SkillSite } from "../../../kinds/skill/discover.ts";
import { unreadableSkill } from "../../../kinds/skill/rules/layout.ts";
import { triggerCandidates } from "../../../kinds/triggers/find.ts";
import { findEntry, type Snapshot } from "../../../project/snapshot.ts";
import type { FileFindings } from "../file_findings.ts";
import type { LintInputs } from "../findings.ts";

export interface ProjectView {
  catalog: Catalog;
  /** What `lint` would read of the whole project. */
  sites: SkillSite[];
  pluginFiles: PluginFiles;
  /** For each open file: itself, and the skills that hold it. */
  inputs: Map<string, LintInputs>;
  /** Why open files that look like skills are not read, in sentences. */
  skipped: string[];
}

export async function openView(snapshot: Snapshot, paths: readonly string[]): Promise<ProjectView> {
  const catalog = await catalogOf(snapshot, {});
  const pluginFiles = unignoredFiles(catalog, await findPluginFiles(catalog, [""]));
  const sites = catalog.sites.length === 0 ? [] : withoutIgnored(catalog, catalog.sites, pluginFiles);
  const hasNothing = sites.length === 0 && isEmpty(pluginFiles);

  const inputsOf = (path: string): LintInputs => {
    const entry = findEntry(catalog.snapshot, path);
    if (!entry || hasNothing) return { sites: [], pluginFiles: NO_PLUGIN_FILES, triggerFiles: [] };
    return {
      sites: sites.filter(({ folder, entries }) => isWithin(folder, path) && entries.includes(entry)),
      pluginFiles: {
        ...pluginFiles,
        prompts: pluginFiles.prompts.filter(({ id }) => id === path),
        configs: pluginFiles.configs.filter((config) => config.path === path),
        scripts: pluginFiles.scripts.filter((script) => script.path === path),
      },
      triggerFiles: triggerCandidates([entry]),
    };
  };
  const inputs = new Map(paths.map((path) => [path, inputsOf(path)]));
  const isIgnored = ignoreMatcher(catalog.options);
  const unread = paths.filter((path) =>
    inputs.get(path)!.pluginFiles.prompts.length === 0 && !isIgnored(path)
  );
  const skipped = await findSkipped(catalog.snapshot, catalog.sites, unread);
  return {
    catalog,
    sites,
    pluginFiles,
    inputs,
    skipped: skipped.map(({ path, reason }) => `${path} is ${reason}`),
  };
}

/** The findings in one file, and whatever kept it from being checked, so that it does not look clean. */
export function findingsIn(
  view: ProjectView,
  path: string,
  { findings, unchecked }: FileFindings,
): Finding[] {
  const own = findings.filter((finding) => finding.path === path);
  const isOfSameSkill = (finding: Finding): boolean =>
    view.inputs.get(path)!.sites.some(({ entries }) => entries.some((entry) => entry.path === finding.path));
  const faults = findings.filter((one) =>
    one.rule === unreadableSkill.id && one.path !== path && isOfSameSkill(one)
  );
  const reasons = [
    ...faults.map((fault) => `${fault.path} keeps this skill from being read: ${fault.message}`),
    ...[...view.skipped, ...unchecked].filter((reason) => reason.startsWith(`${path} `)),
  ];
  return [...own, ...reasons.map((reason) => notChecked(path, reason))];
}

export function notChecked(path: string, reason: string): Finding {
  return {
    rule: "not_checked",
    category: "editor",
    severity: "warning",
    path,
    line: null,
    message: `Not checked: ${reason}`,
    hint: "",
  };
}
