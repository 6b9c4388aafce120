import { unique } from "../../../core/collections.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { allowedTools } from "../../skill/allowed_tools.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import { atValue, rangesInValue } from "../../skill/yaml_entries.ts";
import { examplePlugin } from "./example.ts";

const MOST_SERVERS = 50;
const MOST_GRANTS = 100;

const granting = (tool: string): Record<string, string> =>
  examplePlugin({ mcpServers: { seeds: { type: "http", url: "https://seeds.example.org/mcp" } } }, {
    "agents/counter.md":
      `---\nname: counter\ndescription: Counts seeds.\ntools: ${tool}\n---\n\nYou count seeds.\n`,
  });

export const serverTool: SkillRule = {
  id: "server_tool",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "A tool of the plugin's own MCP server is granted by the name that it has in a plugin",
  detail:
    "Claude Code names such a tool `mcp__plugin_<plugin>_<server>__<tool>`. Under the shorter name an agent does not get it, " +
    "and a skill's grant does nothing. A list that has both names is left alone. " +
    "The fix is unsafe, because it lets a grant take effect.",
  examples: { bad: granting("mcp__seeds__count"), good: granting("mcp__plugin_garden_seeds__count") },
  *check(skill): Iterable<Problem> {
    const { plugin } = skill.placement;
    const servers = skill.partNames?.find((names) => names.plugin === plugin)?.servers ?? [];
    const key = skill.role === "agent" ? "tools" : "allowed-tools";
    const grants = servers.length === 0 ? [] : allowedTools(skill.frontMatter, key);
    for (const server of servers.slice(0, MOST_SERVERS)) {
      const [short, full] = [prefixOf(server), prefixOf(`plugin_${plugin}_${server}`)];
      const under = (prefix: string): string[] =>
        grants.filter((grant) => `${grant}__`.startsWith(`${prefix}__`));
      if (under(short).length === 0 || under(full).length > 0) continue;
      const edits = unique(under(short)).slice(0, MOST_GRANTS).flatMap((grant) =>
        rangesInValue(skill, key, grant)
          .filter(({ line, endColumn }) => skill.lines[line - 1]![endColumn - 1] !== "-")
          .map((range) => replace(range, full + grant.slice(short.length)))
      );
      yield {
        ...atValue(skill, key),
        message: `The tools of the plugin's own server do not start with ${quoted(short, 200)}`,
        hint: `Write ${quoted(full, 200)}`,
        fix: edits.length > 0 ? { safe: false, edits } : undefined,
      };
    }
  },
};

function prefixOf(server: string): string {
  return `mcp__${server.replace(/[^\w-]/g, "_")}`;
}
