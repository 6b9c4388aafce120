import { childOf } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import { singularFolderOf } from "../prompts.ts";
import { exampleCommand } from "./example.ts";

export const promptLocation: SkillRule = {
  id: "prompt_location",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["command", "agent"],
  summary: "A project's commands and agents lie in `.claude/commands` and `.claude/agents`",
  detail:
    "OpenCode also takes the singular, and Claude Code does not. A file that is in its right place too does not count.",
  examples: {
    bad: { ".claude/command/sow.md": exampleCommand("Plan the sowing.") },
    good: { ".claude/commands/sow.md": exampleCommand("Plan the sowing.") },
  },
  *check({ folder, entryName, placement, tree }): Iterable<Problem> {
    const path = childOf(folder, entryName);
    const singular = singularFolderOf(path);
    if (singular === undefined || placement.loadedBy.length > 0) return;
    if (tree(path.replace(`.claude/${singular}/`, `.claude/${singular}s/`)) !== "absent") return;
    yield {
      line: 1,
      message: `Claude Code does not look for ${singular}s in ".claude/${singular}"`,
      hint: `Move it to ".claude/${singular}s"`,
      clients: ["claude-code"],
    };
  },
};
