import { groupBy } from "../../../core/collections.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { allowedTools } from "../../skill/allowed_tools.ts";
import { entryPage, surroundingsOf } from "../../skill/references/page.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { atValue } from "../../skill/yaml_entries.ts";
import { fullName, type PartCall, type PartNames } from "../part_calls.ts";
import { exampleCommand, examplePlugin } from "./example.ts";
import { callsIn, isMeant } from "./meant_calls.ts";

const FOR_USER = /\b(?:user|them)s? (?:to|can|may|should|must|that)\b[^.]{0,60}$/i;
const HINT = "Remove that key there, or have the model read the file by its path";

const calling = (keys: string): Record<string, string> =>
  examplePlugin({}, {
    "commands/sow.md": exampleCommand("Then invoke the `garden:water` skill."),
    "commands/water.md": `---\n${keys}description: Waters the beds.\n---\n\nWater the beds.\n`,
  });

export const partUserOnly: SkillRule = {
  id: "part_user_only",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "No text tells the model to start a plugin's skill or command that only users may start",
  detail:
    "Claude Code's Skill tool refuses one that has `disable-model-invocation: true`, also when a command that the user typed asks for it. " +
    "An agent's `skills` silently leaves it out. A name after a slash is taken to be for the user.",
  examples: { bad: calling("disable-model-invocation: true\n"), good: calling("") },
  *check(skill): Iterable<Problem> {
    const { partNames } = skill;
    if (!partNames) return;
    yield* preloaded(skill, partNames);
    const calls = callsIn(skill, (call) => isUserOnly(partNames, call)).filter((call) =>
      isMeant(skill, call) && !FOR_USER.test(surroundingsOf(entryPage(skill), call.range).before)
    );
    for (const [call] of groupBy(calls, fullName).values()) {
      yield {
        ...call!.range,
        message: `The Skill tool refuses ${
          quoted(fullName(call!))
        }, which has disable-model-invocation: true`,
        hint: HINT,
      };
    }
  },
};

function* preloaded(skill: Skill, partNames: readonly PartNames[]): Iterable<Problem> {
  const { plugin } = skill.placement;
  if (skill.role !== "agent" || plugin === undefined) return;
  const names = allowedTools(skill.frontMatter, "skills").map((name) => name.replace(`${plugin}:`, ""));
  const name = names.find((name) => isUserOnly(partNames, { form: "skill", namespace: plugin, name }));
  if (name === undefined) return;
  yield {
    ...atValue(skill, "skills"),
    message: `The agent starts without ${quoted(name)}, which has disable-model-invocation: true`,
    hint: HINT,
  };
}

function isUserOnly(
  partNames: readonly PartNames[],
  { form, namespace, name }: Omit<PartCall, "start" | "end">,
): boolean {
  const called = partNames.filter(({ plugin }) => plugin === namespace);
  return form === "skill" && called.length > 0 &&
    called.every(({ skills, forModel, isComplete }) =>
      isComplete && skills.includes(name) && !forModel.includes(name)
    );
}
