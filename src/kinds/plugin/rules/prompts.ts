// Rules about the front matter of commands and agents.
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { rangeInLine } from "../../../engine/source_file.ts";
import { nearMiss } from "../../../text/nearest.ts";
import { quoted, snippet } from "../../../text/secrets.ts";
import { describeValue } from "../../../text/yaml.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { atKey, atValue, entryAt, fieldEntry, isTextList, quoteFix } from "../../skill/yaml_entries.ts";
import { repairFrontMatter } from "../../skill/yaml_repair.ts";
import { IGNORED_IN_PLUGIN } from "../agent_keys.ts";
import { AGENT_SHAPES } from "../other_shapes.ts";
import { mismatches } from "../shape.ts";
import { MODEL_ALIASES } from "../shapes.ts";
import { partExists } from "./part_exists.ts";
import { partNamespace } from "./part_namespace.ts";
import { partUserOnly } from "./part_user_only.ts";
import { serverTool } from "./server_tool.ts";
import { shadowedSkill } from "./shadowed_skill.ts";
import { subagentQuestion } from "./subagent_question.ts";
import { pluginFolder } from "./plugin_folder.ts";
import { promptLocation } from "./prompt_location.ts";

const COMMENTS_ABOVE = /^\s*((?:<!--(?:(?!-->)[^]){0,4000}-->\s*){1,5})\n---[ \t]*\n[\w-]+:/;
/** The lines of a sample dialogue in a description only look like keys. */
const KEY = /^["']?(?!user:|assistant:)([a-z][\w-]*)["']?:/;

const claudeAmong = ({ placement }: Skill): string[] =>
  placement.loadedBy.filter((id) => id === "claude-code");

const promptFrontMatter: SkillRule = {
  id: "prompt_front_matter",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["command", "agent"],
  summary: "The front matter of a command or an agent is valid YAML, at the very start of the file",
  detail:
    "Claude Code mends some mistakes, and after others drops every field, the limits on tools included. " +
    "Other clients refuse the file. A command may have no front matter at all.",
  examples: {
    bad: { ".claude/commands/sow.md": "---\nargument-hint: [crop] [month]\n---\n\nPlan the sowing.\n" },
    good: { ".claude/commands/sow.md": '---\nargument-hint: "[crop] [month]"\n---\n\nPlan the sowing.\n' },
  },
  *check(skill): Iterable<Problem> {
    const { problem, fields, lineCount } = skill.frontMatter;
    if (!problem) return;
    if (COMMENTS_ABOVE.test(skill.text)) {
      const line = skill.lines.findIndex((text) => text.includes("<!--"));
      const column = skill.lines[line]!.indexOf("<!--");
      yield {
        ...rangeInLine(line + 1, column, column + "<!--".length),
        message: 'A comment ("<!--") stands above the front matter, so clients read the front matter as text',
        hint: "Move the comment below the closing ---",
        clients: claudeAmong(skill),
        fix: repairFrontMatter(skill),
      };
      return;
    }
    // Without a key, the dashes are a rule across the page, or the front matter is empty.
    const hasKey = fields.size > 0 || skill.frontMatterLines.some((line) => line.includes(":"));
    if (lineCount === 0 || !hasKey) return;
    const entry = entryAt(skill.frontMatterLines, problem.line);
    const keys = skill.frontMatterLines.map((line) => KEY.exec(line)?.[1]);
    const key = keys.slice(0, problem.line).findLast(Boolean);
    const where = key === undefined ? "" : ` at ${snippet(key)}`;
    yield {
      ...entry?.written[0] ? entry.valueRange : { line: problem.line },
      message: `The front matter is not valid${where}: ${problem.message}. ` +
        "A client that does not mend this loses every field",
      hint: problem.hint,
      subject: key,
      clients: skill.lines[0]!.startsWith("---") ? [] : claudeAmong(skill),
      fix: repairFrontMatter(skill),
    };
  },
};

const promptFields: SkillRule = {
  id: "prompt_fields",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["command", "agent"],
  summary:
    "An agent has a description, and the fields of a command or an agent have the right types and no misspelt model",
  detail:
    "A client picks an agent by its description. Claude Code does not load an agent of .claude/agents " +
    "that lacks a name or a description. Gemini CLI and OpenCode refuse Claude Code's forms of `tools` and `color`. A page there that has no front matter, such as a README, is left alone, and so is one in a subfolder that has no key of an agent. One that a skill of its plugin reads by its path gets a note.",
  examples: {
    bad: { ".claude/agents/sower.md": "---\nname: sower\n---\n\nYou plan sowing dates.\n" },
    good: {
      ".claude/agents/sower.md":
        "---\nname: sower\ndescription: Plans sowing dates.\n---\n\nYou plan sowing dates.\n",
    },
  },
  *check(skill): Iterable<Problem> {
    const { role, placement, frontMatter: { fields, problem, lineCount } } = skill;
    const isProjectAgent = role === "agent" && placement.plugin === undefined;
    for (const key of problem ? [] : ["name", "description", "allowed-tools"]) {
      const value = fields.get(key)?.value ?? "";
      const isList = key === "allowed-tools" &&
        (isTextList(value) || (Array.isArray(value) && value.length === 0));
      if (typeof value === "string" || isList) continue;
      yield {
        ...atValue(skill, key),
        message: `${key} is ${describeValue(value)}, not a string`,
        hint: "Write it as one text in quotes",
        subject: key,
        clients: key === "description" ? claudeAmong(skill) : [],
        fix: key === "allowed-tools" ? undefined : quoteFix(fieldEntry(skill, key), value),
      };
    }
    yield* misspeltModel(skill);
    if (role !== "agent" || placement.loadedBy.length === 0) return;
    const isInSubfolder = !/(?:^|\/)agents?$/.test(skill.folder);
    if (isInSubfolder && !["name", "description", "tools", "model"].some((key) => fields.has(key))) return;
    if (lineCount === 0) {
      const isPage = /^(?:_|[A-Z_-]+\.md$)/.test(skill.entryName);
      if (isPage || COMMENTS_ABOVE.test(skill.text) || !placement.loadedBy.includes("claude-code")) return;
      const message = "The agent has no front matter, and so no description to be picked by";
      const hint = "Start the file with ---, a name, a description and another ---";
      const isRead = skill.partNames?.some(({ namedByPath }) => namedByPath.includes(skill.entryName));
      const clients = isProjectAgent ? claudeAmong(skill) : [];
      yield { line: 1, severity: isRead && !isProjectAgent ? "info" : undefined, message, hint, clients };
      return;
    }
    if (!problem) yield* refusedByOthers(skill);
    const clients = isProjectAgent ? claudeAmong(skill) : [];
    for (const key of clients.length > 0 ? ["name", "description"] : ["description"]) {
      if (problem || fields.get(key)?.value) continue;
      yield {
        line: 1,
        message: `The agent has no ${key}`,
        hint: `Add ${key} to its front matter`,
        subject: key,
        clients,
      };
    }
  },
};

/** Mostly an agent that was written for Claude Code. Each client's first objection stands for the rest. */
function* refusedByOthers(skill: Skill): Iterable<Problem> {
  const record = Object.fromEntries([...skill.frontMatter.fields].map(([key, { value }]) => [key, value]));
  for (const client of skill.placement.loadedBy) {
    const shape = AGENT_SHAPES[client];
    const [first] = shape ? mismatches(shape, record) : [];
    if (!first) continue;
    const { at, ...problem } = first;
    yield { ...atKey(skill, String(at[0])), ...problem, clients: [client] };
  }
}

/** Any other name may be a model of a gateway. */
function* misspeltModel(skill: Skill): Iterable<Problem> {
  const model = skill.frontMatter.fields.get("model")?.value;
  if (typeof model !== "string" || claudeAmong(skill).length === 0) return;
  const meant = nearMiss(model, MODEL_ALIASES);
  if (meant === undefined || meant === model.toLowerCase()) return;
  yield {
    ...atValue(skill, "model"),
    message: `Claude Code knows no model ${quoted(model)}`,
    hint: `Did you mean "${meant}"?`,
  };
}

/** An agent with one of these is written for Gemini CLI too, which has its own spelling of `maxTurns`. */
const GEMINI_ONLY_KEYS = ["timeout_mins", "temperature", "kind"];
const KEYS_OF_ROLE: Record<string, readonly string[]> = {
  command: ["description", "allowed-tools", "argument-hint", "disable-model-invocation"],
  agent: ["description", "tools", "disallowedTools", "permissionMode", "mcpServers", "maxTurns"],
};

const exampleAgent = (key: string): Record<string, string> => ({
  ".claude/agents/sower.md":
    `---\nname: sower\ndescription: Plans sowing dates.\n${key}: Read\n---\n\nYou plan sowing dates.\n`,
});

const promptKey: SkillRule = {
  id: "prompt_key",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["command", "agent"],
  summary: "A command or an agent for Claude Code has no key that is ignored",
  detail:
    "A misspelt key is ignored, and so are `hooks`, `mcpServers` and `permissionMode` in an agent of a plugin. " +
    "An agent names its tools under `tools`: with `allowed-tools` alone it gets them all. " +
    "Keys that resemble none of the client's are left alone. The fix is unsafe, because the key then takes effect.",
  examples: { bad: exampleAgent("allowed-tools"), good: exampleAgent("tools") },
  *check(skill): Iterable<Problem> {
    const { role, frontMatter: { fields } } = skill;
    if (claudeAmong(skill).length === 0) return;
    yield* ignoredInPlugin(skill);
    const taken = new Set<string>();
    const isAlsoGeminis = GEMINI_ONLY_KEYS.some((key) => fields.has(key));
    for (const key of fields.keys()) {
      if (isAlsoGeminis && key === "max_turns") continue;
      const isToolsKey = role === "agent" && nearMiss(key, ["allowed-tools"]) !== undefined;
      const meant = isToolsKey ? "tools" : key.length > 8 ? nearMiss(key, KEYS_OF_ROLE[role]!) : undefined;
      if (meant === undefined || fields.has(meant)) continue;
      const range = taken.has(meant) ? undefined : fieldEntry(skill, key)?.keyRange;
      taken.add(meant);
      yield {
        ...atKey(skill, key),
        message: `Claude Code ignores the key ${quoted(key)}${
          isToolsKey ? " of an agent, which then gets every tool" : ""
        }`,
        hint: `Did you mean "${meant}"?`,
        fix: range && { safe: false, edits: [replace(range, meant)] },
      };
    }
  },
};

function* ignoredInPlugin(skill: Skill): Iterable<Problem> {
  const { role, placement, frontMatter: { fields } } = skill;
  if (role !== "agent" || placement.plugin === undefined) return;
  for (const [key, hint] of Object.entries(IGNORED_IN_PLUGIN)) {
    const value = fields.get(key)?.value;
    if (!value || value === "default" || Object.keys(value).length === 0) continue;
    yield {
      ...atKey(skill, key),
      // The key does its work for those who use the agent in this project.
      severity: placement.isAlsoInProject ? "info" : "warning",
      message: `Claude Code ignores the key ${quoted(key)} in an agent of a plugin`,
      hint,
    };
  }
}

export const PROMPT_RULES: readonly SkillRule[] = [
  promptFrontMatter,
  promptFields,
  promptKey,
  promptLocation,
  partExists,
  partUserOnly,
  partNamespace,
  serverTool,
  shadowedSkill,
  subagentQuestion,
  pluginFolder,
];
