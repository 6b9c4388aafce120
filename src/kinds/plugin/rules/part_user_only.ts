import { groupBy } from "../../../core/collections.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import { fullName, type PartCall, type PartNames } from "../part_calls.ts";
import { exampleCommand, examplePlugin } from "./example.ts";
import { callsIn, isMeant } from "./meant_calls.ts";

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
  summary: "The text has the model start no skill or command of a plugin that only a user may start",
  detail:
    "Claude Code's Skill tool refuses one that has `disable-model-invocation: true`, also when a command that the user typed asks for it. " +
    "A name after a slash is taken to be for the user.",
  examples: { bad: calling("disable-model-invocation: true\n"), good: calling("") },
  *check(skill): Iterable<Problem> {
    const { partNames } = skill;
    if (!partNames) return;
    const calls = callsIn(skill, (call) => isUserOnly(partNames, call)).filter((call) =>
      isMeant(skill, call)
    );
    for (const [call] of groupBy(calls, fullName).values()) {
      yield {
        ...call!.range,
        message: `The Skill tool refuses ${
          quoted(fullName(call!))
        }, which has disable-model-invocation: true`,
        hint: "Remove that key there, or have the model read the file by its path",
      };
    }
  },
};

function isUserOnly(partNames: readonly PartNames[], { form, namespace, name }: PartCall): boolean {
  const called = partNames.filter(({ plugin }) => plugin === namespace);
  return form === "skill" && called.length > 0 &&
    called.every(({ skills, forModel, isComplete }) =>
      isComplete && skills.includes(name) && !forModel.includes(name)
    );
}
