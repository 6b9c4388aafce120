import { groupBy } from "../../../core/collections.ts";
import { childOf } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { filesNamed, fullName, hasPart, type PartCall } from "../part_calls.ts";
import { exampleCommand, examplePlugin } from "./example.ts";
import { callsIn, isMeant } from "./meant_calls.ts";

export const partExists: SkillRule = {
  id: "part_exists",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "A command, skill or agent that the text calls by the name of one of the project's plugins exists",
  detail:
    'It reads `/plugin:name`, `Skill(plugin:name)`, words such as "use the plugin:name skill" and `subagent_type`. A skill or a command answers to its path and to its `name`; ' +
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
    if (!skill.placement.loadedBy.includes("claude-code")) return;
    const calls = callsIn(skill, (call) => isMissing(skill, call));
    for (const [call] of groupBy(calls, fullName).values()) {
      if (!isMeant(skill, call!)) continue;
      const isAgent = call!.form === "agent";
      yield {
        ...call!.range,
        message: `No ${isAgent ? "agent" : "command, skill or agent"} of the plugin is named ${
          quoted(fullName(call!))
        }`,
        hint: isAgent
          ? "Add it, or name one that it has. An agent goes by the name in its front matter, after those of its subfolders"
          : "Add it, or name one that it has",
      };
    }
  },
};

function isMissing({ placement, partNames = [], tree }: Skill, call: PartCall): boolean {
  const { form, namespace, name } = call;
  if (namespace === undefined) return false;
  const called = partNames.filter(({ plugin }) => plugin === namespace);
  const roots = namespace === placement.plugin ? [placement.pluginRoot!] : called.map(({ root }) => root);
  const isThere = (path: string): boolean => roots.some((root) => tree(childOf(root, path)) !== "absent");
  // The cache learns from these looks that the result rests on those files.
  if (form !== "agent" && filesNamed(name).some(isThere)) return false;
  const path = name.replaceAll(":", "/");
  const isGroupOrAgent = [`skills/${path}`, `commands/${path}`, `agents/${path}.md`].some(isThere);
  if (called.length === 0 || isThere("workflows")) return false;
  if (form !== "agent") {
    const isDeclared = partNames.some(({ declared }) => declared.includes(fullName(call)));
    if (isGroupOrAgent || isDeclared) return false;
  }
  return called.every((names) => names.isComplete && !hasPart(names, form, name));
}
