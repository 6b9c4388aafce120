import { type PackedReply, packing } from "./packed.ts";
import type { SkillHandler } from "./pool_worker.ts";
import type { SilencedFinding } from "../engine/comments.ts";
import type { Finding } from "../engine/finding.ts";
import { type AgentName, agentNameOf } from "../kinds/catalog/agent_name.ts";
import { type Traits, traitsOf } from "../kinds/catalog/traits.ts";
import { SkillLinter } from "../kinds/skill/linter.ts";
import type { SkillRule } from "../kinds/skill/rules/rule.ts";
import { stringField } from "../text/front_matter.ts";

export interface LintOutline {
  findings: Finding[];
  silenced: SilencedFinding[];
  /** The file that the front matter names for the skill's checkpoints. */
  checkpoints?: string;
  agent?: AgentName;
}

export function lintSkillsWith(ownRules: readonly SkillRule[]): SkillHandler<undefined, PackedReply> {
  return (options, tree) => {
    const linter = new SkillLinter(options, ownRules);
    return packing<LintOutline>(tree, (frozen, watchedTree) => {
      const { skill, findings, silenced, pendingComments } = linter.lint(frozen, watchedTree);
      // Only the catalog's rules need the traits, and their result is cached too, so these mostly stay undecoded.
      const traits: Traits | null = skill?.role === "skill"
        ? traitsOf(frozen.id, skill, pendingComments)
        : null;
      const checkpoints = skill && stringField(skill.frontMatter, "checkpoints");
      const agent = skill && agentNameOf(skill, pendingComments);
      return { outline: { findings, silenced, checkpoints, agent }, record: JSON.stringify(traits) };
    });
  };
}
