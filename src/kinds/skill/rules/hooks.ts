import { groupBy, isRecord } from "../../../core/collections.ts";
import { ancestorsOf, childOf, resolveFrom } from "../../../core/paths.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import type { Range } from "../../../engine/source_file.ts";
import { quoted } from "../../../text/secrets.ts";
import { textsIn } from "../../plugin/commands.ts";
import { unsetInCommand } from "../../plugin/hook_input.ts";
import { unknownEvents, unsupportedTypes } from "../../plugin/hook_events.ts";
import { deadMatchers } from "../../plugin/hook_matchers.ts";
import { hasIgnoredKeys } from "../../plugin/agent_keys.ts";
import { mismatches } from "../../plugin/shape.ts";
import { EVENTS } from "../../plugin/shapes.ts";
import { syntaxFault } from "../../plugin/shell_command.ts";
import { quotedRootIn, wrongRootIn } from "../../plugin/wrong_roots.ts";
import { examples } from "../example.ts";
import type { Skill } from "../skill.ts";
import { atKey, rangesInValue } from "../yaml_entries.ts";
import type { SkillRule } from "./rule.ts";

const PLUGIN_SCRIPT = /\$\{?CLAUDE_PLUGIN_ROOT\}?"?\/([\w./-]{1,300}\.(?:sh|py|[cm]?js))\b/;
const BEFORE_MATCHER = /\bmatcher["']?: *["']?$/;
const AFTER_MATCHER = /^(?:["',]| *(?:[#}]|$))/;
/** Placing a fault reads all the hooks. */
const MOST_FAULTS = 50;

/** `word` is what stands at its place, and `meant` the event that should. */
type HookFault = Pick<Problem, "message" | "hint" | "subject"> & { word: string; meant?: string };

const hooksOn = (event: string): string =>
  `hooks:\n  ${event}:\n    - hooks: [{ type: command, command: date }]`;

export const hooksField: SkillRule = {
  id: "hooks_field",
  kind: "skill",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "The hooks in the front matter can run",
  detail:
    "Claude Code loads the file, and silently drops a hook whose event or shape it does not know. These hooks are held to " +
    "the same events, matchers, shapes, syntax and variables as those of a plugin, and a script of the plugin that one names must exist. " +
    "A file that only other clients load is left alone, and so is a plugin's agent, whose hooks `prompt_key` reports.",
  examples: examples({ keys: hooksOn("AfterSowing") }, { keys: hooksOn("Stop") }),
  *check(skill): Iterable<Problem> {
    const hooks = skill.frontMatter.fields.get("hooks")?.value;
    const { loadedBy } = skill.placement;
    if (!hooks || Object.keys(hooks).length === 0 || skill.frontMatter.problem) return;
    if (loadedBy.length > 0 && !loadedBy.includes("claude-code")) return;
    if (hasIgnoredKeys(skill)) return;
    for (const { word, meant, ...problem } of [...faultsOf(skill, hooks)].slice(0, MOST_FAULTS)) {
      const ranges = rangesInValue(skill, "hooks", word);
      const key = meant === undefined ? undefined : ranges.find((range) => isEventKey(skill, range));
      const fix = key && { safe: false, edits: [replace(key, meant!)] };
      yield { ...key ?? ranges[0] ?? atKey(skill, "hooks"), ...problem, fix };
    }
    if (isRecord(hooks)) yield* matcherProblems(skill, hooks);
  },
};

function isEventKey({ lines }: Skill, { line, column, endColumn }: Range): boolean {
  const text = lines[line - 1]!;
  return /^ +$/.test(text.slice(0, column - 1)) && /^:\s*$/.test(text.slice(endColumn - 1));
}

function* matcherProblems(skill: Skill, hooks: Record<string, unknown>): Iterable<Problem> {
  const dead = deadMatchers(hooks).slice(0, MOST_FAULTS);
  for (const [matcher, same] of groupBy(dead, ({ matcher }) => matcher)) {
    const ranges = rangesInValue(skill, "hooks", matcher).filter(({ line, column, endColumn }) => {
      const text = skill.lines[line - 1]!;
      return BEFORE_MATCHER.test(text.slice(0, column - 1)) && AFTER_MATCHER.test(text.slice(endColumn - 1));
    });
    for (const [index, { message, hint, meant }] of same.entries()) {
      // The same word may be right under another event.
      const range = ranges.length === same.length ? ranges[index] : undefined;
      const fix = range && meant ? { safe: false, edits: [replace(range, meant)] } : undefined;
      yield { ...range ?? atKey(skill, "hooks"), message, hint, fix };
    }
  }
}

function* faultsOf({ folder, placement, tree }: Skill, hooks: unknown): Iterable<HookFault> {
  for (const { at, ...problem } of mismatches(EVENTS, hooks, ["hooks"])) {
    yield { ...problem, message: `${problem.message}, so it never runs`, word: String(at[1] ?? "hooks") };
  }
  if (!isRecord(hooks)) return;
  const taken = new Set(Object.keys(hooks));
  for (const { event, meant, message, hint } of unknownEvents(hooks)) {
    yield { message, hint, word: event || "hooks", meant: meant && !taken.has(meant) ? meant : undefined };
    if (meant) taken.add(meant);
  }
  for (const { type, message, hint } of unsupportedTypes(hooks)) yield { message, hint, word: type };
  const ships = (path: string): boolean =>
    placement.plugin !== undefined && tree(childOf(placement.pluginRoot!, path)) === "file";
  for (const run of textsIn(hooks)) {
    const { key, text } = run;
    if (key !== "command") continue;
    const fault = syntaxFault(run) ?? quotedRootIn(text) ?? wrongRootIn(text, ships);
    if (fault) yield { ...fault, word: text.slice(0, 200).split("\n")[0] || "command" };
    const unset = unsetInCommand(text);
    if (unset) {
      const message = `The hook reads ${quoted(`$${unset.name}`)}, which Claude Code does not set for hooks`;
      yield { message, hint: unset.hint, word: unset.name };
    }
    const script = PLUGIN_SCRIPT.exec(text)?.[1];
    if (script === undefined || placement.plugin === undefined) continue;
    // Several plugins may ship one skill, each with a root of its own.
    const targets = [folder, ...ancestorsOf(folder)].flatMap((root) => resolveFrom(root, script) ?? []);
    if (targets.some((target) => tree(target) !== "absent")) continue;
    const message = `The hook runs ${quoted(script, 200)}, which is not in the plugin`;
    yield { message, hint: "Give its path from the plugin's root", word: script };
  }
}
