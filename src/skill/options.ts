import { unique } from "../core/collections.ts";
import type { Severity } from "../report/finding.ts";
import type { LoadedSettings } from "../settings/load.ts";
import type { IgnoreEntry, PolicyName } from "../settings/schema.ts";
import { nearMiss } from "../text/nearest.ts";
import { redact } from "../text/secrets.ts";
import type { YamlPath } from "../text/yaml.ts";
import { POLICIES, type Policy } from "./policy/built_in.ts";
import { unreadableSkill } from "./rules/layout.ts";
import { BUILT_IN_RULES } from "./rules/mod.ts";

export interface ReviewFlags {
  policy?: PolicyName;
  strictSpec?: boolean;
  allFiles?: boolean;
}

/** Flags and settings, merged: all that a record depends on besides the skill. Plain data. */
export interface ReviewOptions {
  policy: Policy;
  strictSpec: boolean;
  allFiles: boolean;
  severities: Record<string, Severity | "off">;
  ignores: IgnoreEntry[];
}

export function resolveOptions(loaded: LoadedSettings, flags: ReviewFlags): ReviewOptions {
  const { settings } = loaded;
  const ownPolicy = policyOf(loaded);
  const ignores = (settings.ignore ?? []).map((entry) => typeof entry === "string" ? { path: entry } : entry);
  const options: ReviewOptions = {
    policy: flags.policy === undefined ? ownPolicy : POLICIES[flags.policy],
    strictSpec: flags.strictSpec ?? false,
    allFiles: flags.allFiles ?? false,
    severities: settings.rules ?? {},
    ignores,
  };
  const ruleIds = [...BUILT_IN_RULES, ...ownPolicy.rules, ...POLICIES.aas.rules].map((rule) => rule.id);
  const requireRule = (id: string, path: YamlPath): void => {
    if (id === unreadableSkill.id) {
      throw loaded.mistakeAt(path, "cannot be changed: such a skill was not reviewed");
    }
    if (ruleIds.includes(id)) return;
    const meant = nearMiss(id, ruleIds);
    throw loaded.mistakeAt(
      path,
      `names no rule (${meant ? `did you mean "${meant}"?` : "see skillrev rules"})`,
    );
  };
  for (const id of Object.keys(options.severities)) requireRule(id, ["rules", id]);
  options.ignores.forEach((entry, at) =>
    entry.rules?.forEach((id, n) => requireRule(id, ["ignore", at, "rules", n]))
  );
  return options;
}

/** What the settings change, for the report: a reader must see what was switched off. */
export function describeOverrides({ severities, ignores }: ReviewOptions): string[] {
  return [
    ...Object.entries(severities).map(([rule, severity]) =>
      `${rule} is ${severity === "off" ? "" : "set to "}${severity}`
    ),
    ...ignores.map(({ path, rules, reason }) =>
      (rules ? `${rules.join(", ")} ignored in ${path}` : `${path} is left out`) +
      (reason ? ` (${reason})` : "")
    ),
  ].map(redact);
}

function policyOf({ settings: { policy }, mistakeAt }: LoadedSettings): Policy {
  if (!policy || typeof policy === "string") return POLICIES[policy ?? "none"];
  const base = POLICIES[policy.extends ?? "none"];
  const own = policy.rules ?? [];
  own.forEach(({ id }, index) => {
    if ([...BUILT_IN_RULES, ...own.slice(0, index)].some((rule) => rule.id === id)) {
      throw mistakeAt(["policy", "rules", index, "id"], `"${id}" is already the id of a rule`);
    }
  });
  const ruleKeys = own.flatMap((rule) => [rule.key ?? [], rule.when?.key ?? []].flat());
  return {
    name: "custom",
    keys: unique([...base.keys, ...policy.keys ?? [], ...ruleKeys]),
    rules: [...base.rules.filter((rule) => !own.some(({ id }) => id === rule.id)), ...own],
  };
}
