import { below, childOf } from "../../../core/paths.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { exampleSkill } from "../../skill/example.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import { partCalls } from "../part_calls.ts";
import { takesName, USER_ONLY_KEY } from "../shadowing.ts";
import { examplePlugin } from "./example.ts";

const SECOND_LINE = { line: 2, column: 1, endLine: 2, endColumn: 1 };

const wrapping = (keys: string): Record<string, string> =>
  examplePlugin({}, {
    "commands/sowing.md": `---\n${keys}description: Plans the sowing.\n---\n\nUse the garden:sowing skill.\n`,
    ...exampleSkill({ folder: "skills/sowing", name: "sowing" }),
  });

export const shadowedSkill: SkillRule = {
  id: "shadowed_skill",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["command"],
  summary: "No command of a plugin hides the skill of the same name from the model",
  detail:
    "Claude Code gives that name to the command. The model never sees the skill's description, and the Skill tool loads the " +
    "command, so a command that says to use the skill calls itself. It is a note if the command has the skill's file read by its path, and a skill that only users may start counts only if the command calls it. " +
    "The fix keeps the command for users and the skill for the model. It is unsafe, because the model can then no longer start the command.",
  examples: { bad: wrapping(""), good: wrapping(`${USER_ONLY_KEY}: true\n`) },
  *check({ folder, entryName, placement, frontMatter, lines, bodyText, tree, partNames }): Iterable<Problem> {
    const { plugin, pluginRoot, loadedBy } = placement;
    if (pluginRoot === undefined || !loadedBy.includes("claude-code")) return;
    const name = /^commands\/([^/]+)\.md$/.exec(below(pluginRoot, childOf(folder, entryName)))?.[1];
    const skillFile = `skills/${name}/SKILL.md`;
    if (name === undefined || tree(childOf(pluginRoot, skillFile)) !== "file") return;
    if (!takesName(frontMatter)) return;
    const isUserOnly = partNames?.some((one) =>
      one.root === pluginRoot && one.userOnlyFiles.includes(skillFile)
    );
    // Such a skill is hidden anyway, which matters only to a command that calls it.
    if (isUserOnly && !partCalls(bodyText).some((call) => call.form === "skill" && call.name === name)) {
      return;
    }
    const takesKey = !isUserOnly && !frontMatter.fields.has(USER_ONLY_KEY) && lines[0] === "---" &&
      /^[\w-]+:/.test(lines[1] ?? "");
    yield {
      line: 1,
      severity: bodyText.includes(skillFile) ? "info" : "warning",
      message: `This command takes the name ${quoted(`${plugin}:${name}`, 200)}, so the model cannot load ${
        quoted(skillFile, 200)
      }`,
      hint: isUserOnly
        ? "Remove the command, since users can start the skill itself"
        : `Remove or rename the command, or give it ${USER_ONLY_KEY}: true`,
      fix: takesKey ? { safe: false, edits: [replace(SECOND_LINE, `${USER_ONLY_KEY}: true\n`)] } : undefined,
    };
  },
};
