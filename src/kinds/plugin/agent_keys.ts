// For safety, Claude Code ignores some keys of an agent that comes with a plugin.
import type { Skill } from "../skill/skill.ts";

/** Each key, with what to do instead. */
export const IGNORED_IN_PLUGIN: Readonly<Record<string, string>> = {
  hooks: "Move them to the plugin's hooks/hooks.json, where they hold for the whole session",
  mcpServers: "Declare the servers in the plugin's .mcp.json",
  permissionMode: "Remove it. To limit the agent, use tools or disallowedTools",
};

/** Whether they are ignored wherever the file is loaded. Another client, or the project itself, may obey them. */
export function hasIgnoredKeys({ role, placement }: Skill): boolean {
  const { plugin, loadedBy, isAlsoInProject } = placement;
  return role === "agent" && plugin !== undefined && !isAlsoInProject && loadedBy.join() === "claude-code";
}
