import { BUILT_IN_COMMANDS } from "../../../clients/load_faults.ts";
import { groupBy } from "../../../core/collections.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import type { Range } from "../../../engine/source_file.ts";
import { stringField } from "../../../text/front_matter.ts";
import { quoted } from "../../../text/secrets.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { atValue, rangesInValue } from "../../skill/yaml_entries.ts";
import { agentKey, type PartNames } from "../part_calls.ts";
import { exampleCommand, examplePlugin } from "./example.ts";
import { callsIn, isMeant } from "./meant_calls.ts";

const BUILT_IN_AGENTS = [
  "claude",
  "claude-code-guide",
  "Explore",
  "general-purpose",
  "Plan",
  "statusline-setup",
]
  .map(agentKey);
/** The Skill tool finds these in the client itself. */
const BUILT_IN_SKILLS = [
  "batch",
  "code-review",
  "debug",
  "init",
  "loop",
  "review",
  "security-review",
  "simplify",
];

const calling = (name: string): Record<string, string> =>
  examplePlugin({}, {
    "commands/sow.md": exampleCommand(`Start an agent with \`subagent_type: "${name}"\`.`),
    "agents/digger.md": "---\nname: digger\ndescription: Digs the beds.\n---\n\nYou dig beds.\n",
  });

export const partNamespace: SkillRule = {
  id: "part_namespace",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary:
    "A call of the plugin's own agent, skill or command has the plugin's name where Claude Code needs it",
  detail:
    "Without it, `subagent_type` ends in `Agent type not found`, and the `agent` of a skill with `context: fork` " +
    "is silently replaced by the general one. `Skill(name)` works only if the target has that `name` in its front matter. " +
    "Names in prose, examples, the client's own agents and skills, and a name that the file also writes in full are left alone. " +
    "The fix is unsafe, because a copy of the file outside the plugin needs the bare name.",
  examples: { bad: calling("digger"), good: calling("garden:digger") },
  *check(skill): Iterable<Problem> {
    const { partNames: names, placement: { plugin } } = skill;
    if (!names) return;
    yield* forkedAgent(skill, names);
    const calls = callsIn(skill, ({ hasNamespace }) => !hasNamespace);
    for (const same of groupBy(calls, ({ form, name }) => `${form} ${name}`).values()) {
      const { form, name } = same[0]!;
      const own = form === "agent" ? ownAgent(names, name) : ownSkill(names, name);
      // A text that gives both spellings serves both ways to install it.
      if (own === undefined || skill.bodyText.includes(`${plugin}:${own}`)) continue;
      const ranges = same.filter((call) => isMeant(skill, call)).map(({ range }) => range);
      if (ranges.length === 0) continue;
      yield {
        ...ranges[0],
        message: `Claude Code finds no ${form} ${quoted(name)}, since the plugin's own has a namespace`,
        ...advice(`${plugin}:${own}`, ranges),
      };
    }
  },
};

function* forkedAgent(skill: Skill, names: PartNames): Iterable<Problem> {
  const name = stringField(skill.frontMatter, "agent");
  if (name === undefined || name.includes(":") || stringField(skill.frontMatter, "context") !== "fork") {
    return;
  }
  const own = ownAgent(names, name);
  if (own === undefined) return;
  yield {
    ...atValue(skill, "agent"),
    message: `Claude Code finds no agent ${quoted(name)}, and silently runs the general one in its place`,
    ...advice(`${skill.placement.plugin}:${own}`, rangesInValue(skill, "agent", name).slice(0, 1)),
  };
}

function ownAgent({ agents }: PartNames, name: string): string | undefined {
  const key = agentKey(name);
  if (BUILT_IN_AGENTS.includes(key)) return undefined;
  return agents.find((agent) => agentKey(agent.split(":").at(-1)!) === key);
}

function ownSkill({ skills, declared }: PartNames, name: string): string | undefined {
  const isFound = declared.includes(name) || BUILT_IN_SKILLS.includes(name) ||
    BUILT_IN_COMMANDS.includes(name);
  return !isFound && skills.includes(name) ? name : undefined;
}

function advice(fullName: string, ranges: readonly Range[]): Pick<Problem, "hint" | "fix"> {
  const edits = ranges.map((range) => replace(range, fullName));
  const isPlain = /^[\w:-]+$/.test(fullName);
  return {
    hint: `Write ${quoted(fullName, 200)}`,
    fix: isPlain && edits.length > 0 ? { safe: false, edits } : undefined,
  };
}
