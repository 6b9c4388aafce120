import type { ClientId } from "../../../clients/ids.ts";
import type { Rule } from "../../../engine/rule.ts";
import type { Role } from "../discover.ts";
import type { Skill } from "../skill.ts";

export interface SkillRuleContext {
  strictSpec: boolean;
  /** The clients that the flags or the settings name. */
  clients: readonly ClientId[];
  /** Front-matter keys that the catalog's policy declares. */
  policyKeys: readonly string[];
}

export const WITHOUT_SETTINGS: SkillRuleContext = { strictSpec: false, clients: [], policyKeys: [] };

export interface SkillRule extends Rule<Skill, SkillRuleContext> {
  /** The files that it reads. Default: only skills. */
  roles?: readonly Role[];
}

export const ALL_ROLES: readonly Role[] = ["skill", "command", "agent", "flat-file"];
