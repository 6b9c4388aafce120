import { groupBy } from "../../../core/collections.ts";
import { childOf } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { agentKey, filesNamed, type PartCall } from "../part_calls.ts";
import { exampleCommand, examplePlugin } from "./example.ts";
import { callsIn, isMeant } from "./meant_calls.ts";

export const partExists: SkillRule = {
  id: "part_exists",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "A command, skill or agent that the text calls by the plugin's own name exists",
  detail:
    "It reads `/plugin:name`, `Skill(plugin:name)` and `subagent_type`. A skill or a command answers to its path and to its `name`; " +
    "an agent that has a `name` answers only to that. Examples, names that the text calls old or planned, and " +
    "plugins whose parts do not lie in the usual folders are left alone.",
  examples: {
    bad: examplePlugin({}, { "commands/sow.md": exampleCommand("Then run /garden:water.") }),
    good: examplePlugin({}, {
      "commands/sow.md": exampleCommand("Then run /garden:water."),
      "commands/water.md": exampleCommand("Water the beds."),
    }),
  },
  *check(skill): Iterable<Problem> {
    const { plugin, pluginRoot } = skill.placement;
    if (!plugin || !skill.bodyText.includes(`${plugin}:`)) return;
    if (skill.tree(childOf(pluginRoot!, "workflows")) !== "absent") return;
    const calls = callsIn(skill, (call) => call.hasNamespace && isMissing(skill, call));
    for (const [call] of groupBy(calls, ({ name }) => name).values()) {
      if (!isMeant(skill, call!)) continue;
      const { form, name, range } = call!;
      const shown = quoted(`${plugin}:${name}`);
      yield {
        ...range,
        message: `No ${
          form === "agent" ? "agent" : "command, skill or agent"
        } of the plugin is named ${shown}`,
        hint: form === "agent"
          ? "Add it, or name one that it has. An agent goes by the name in its front matter, after those of its subfolders"
          : "Add it, or name one that it has",
      };
    }
  },
};

function isMissing({ placement, partNames, tree }: Skill, { form, name }: PartCall): boolean {
  const isThere = (path: string): boolean => tree(childOf(placement.pluginRoot!, path)) !== "absent";
  // The cache learns from these looks that the result rests on those files.
  if (form !== "agent" && filesNamed(name).some(isThere)) return false;
  const path = name.replaceAll(":", "/");
  const isGroupOrAgent = [`skills/${path}`, `commands/${path}`, `agents/${path}.md`].some(isThere);
  if (!partNames?.isComplete) return false;
  if (partNames.agents.some((agent) => agentKey(agent) === agentKey(name))) return false;
  if (form === "agent") return true;
  const isDeclared = partNames.skills.includes(name) ||
    partNames.declared.includes(`${placement.plugin}:${name}`);
  return !isGroupOrAgent && !isDeclared;
}
