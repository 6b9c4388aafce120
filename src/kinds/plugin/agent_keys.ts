// For safety, Claude Code ignores some keys of an agent that comes with a plugin.
import type { Skill } from "../skill/skill.ts";

export const IGNORED_IN_PLUGIN: readonly string[] = ["hooks", "mcpServers", "permissionMode"];

/** Whether they are ignored wherever the file is loaded. Another client, or the project itself, may obey them. */
export function hasIgnoredKeys({ role, placement }: Skill): boolean {
  const { plugin, loadedBy, isAlsoInProject } = placement;
  return role === "agent" && plugin !== undefined && !isAlsoInProject && loadedBy.join() === "claude-code";
}
