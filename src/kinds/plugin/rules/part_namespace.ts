import { BUILT_IN_COMMANDS } from "../../../clients/load_faults.ts";
import { groupBy } from "../../../core/collections.ts";
import { childOf, lastSegment, parentOf } from "../../../core/paths.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import type { Range } from "../../../engine/source_file.ts";
import { stringField } from "../../../text/front_matter.ts";
import { quoted } from "../../../text/secrets.ts";
import { plural } from "../../../text/strings.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { atValue, rangesInValue } from "../../skill/yaml_entries.ts";
import { agentKey, fullName, hasPart, type PartCall, type PartNames } from "../part_calls.ts";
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
    "A call under a subfolder's name, or under one that only resembles the plugin's, finds nothing either. " +
    "Names in prose, examples, the client's own agents and skills, and a name that the file also writes in full are left alone. " +
    "The fix is unsafe, because a copy of the file outside the plugin needs the bare name.",
  examples: { bad: calling("digger"), good: calling("garden:digger") },
  *check(skill): Iterable<Problem> {
    const { plugin } = skill.placement;
    const names = skill.partNames?.find((one) => one.plugin === plugin);
    if (!names) return;
    yield* forkedAgent(skill, names);
    yield* underOtherName(skill, names);
    const calls = callsIn(skill, ({ namespace }) => namespace === undefined);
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

/** A plugin that was renamed, or made of a project's commands, still calls its parts by their old namespace. */
function* underOtherName(skill: Skill, own: PartNames): Iterable<Problem> {
  const isPlugin = (name: string): boolean =>
    skill.partNames!.some(({ plugin }) => plugin === name) ||
    // The plugins beside it are not known when only one folder is read.
    (name !== lastSegment(own.root) &&
      skill.tree(childOf(parentOf(own.root), `${name}/.claude-plugin`)) !== "absent");
  const meantBy = ({ form, namespace, name }: PartCall): string | undefined => {
    if (namespace === undefined || own.declared.includes(`${namespace}:${name}`)) return undefined;
    const isAlike = resembles(namespace, own.plugin) || namespace === lastSegment(own.root);
    const meant = [`${namespace}:${name}`, ...isAlike ? [name, `${namespace}-${name}`] : []]
      .find((one) => hasPart(own, form, one));
    return meant === undefined || isPlugin(namespace) ? undefined : `${own.plugin}:${meant}`;
  };
  const calls = callsIn(skill, (call) => meantBy(call) !== undefined).filter((call) => isMeant(skill, call));
  const [first] = calls;
  if (!first) return;
  const meant = meantBy(first)!;
  // As a project's command, the file does go by its subfolder's name, so a text may give both spellings.
  if (meant.endsWith(`:${fullName(first)}`) && skill.bodyText.includes(meant)) return;
  // So may one that also speaks of the plugin from which this one was forked.
  if (skill.bodyText.includes(meant) && skill.bodyText.includes(` ${first.namespace} plugin`)) return;
  const others = calls.length > 1 ? `, and ${plural(calls.length - 1, "other call")} too` : "";
  const edits = calls.map((call) => replace(call.range, meantBy(call)!));
  yield {
    ...first.range,
    message: `${quoted(fullName(first))} does not start with the plugin's name${others}`,
    hint: `Write ${quoted(meant, 200)}`,
    fix: isPlainName(own.plugin) ? { safe: false, edits } : undefined,
  };
}

/** As `speckit` does `spec-kit`, and `unity` does `unity-toolkit`. */
function resembles(namespace: string, plugin: string): boolean {
  return agentKey(namespace) === agentKey(plugin) || `-${plugin}-`.includes(`-${namespace}-`);
}

function isPlainName(name: string): boolean {
  return /^[\w:-]+$/.test(name);
}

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

function advice(meant: string, ranges: readonly Range[]): Pick<Problem, "hint" | "fix"> {
  const edits = ranges.map((range) => replace(range, meant));
  return {
    hint: `Write ${quoted(meant, 200)}`,
    fix: isPlainName(meant) && edits.length > 0 ? { safe: false, edits } : undefined,
  };
}
