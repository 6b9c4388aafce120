import { remembered } from "../../../core/collections.ts";
import type { Edit, Fix } from "../../../engine/finding.ts";
import { insert, replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import type { Range } from "../../../engine/source_file.ts";
import { nearMiss } from "../../../text/nearest.ts";
import { quoted } from "../../../text/secrets.ts";
import { describeValue } from "../../../text/yaml.ts";
import { COMMON_TOOLS } from "../../plugin/shapes.ts";
import { allowedTools } from "../allowed_tools.ts";
import { examples } from "../example.ts";
import type { Skill } from "../skill.ts";
import { atValue, fieldEntry, isTextList, rangesInValue, rewriteFix } from "../yaml_entries.ts";
import type { SkillRule } from "./rule.ts";

export const allowedToolsField: SkillRule = {
  id: "allowed_tools_field",
  kind: "skill",
  category: "spec",
  severity: "error",
  summary: "allowed-tools, if present, is a string",
  detail: "A list of strings is only a warning, because several clients accept it.",
  examples: examples({ keys: "allowed-tools: [Read, Grep]" }, { keys: 'allowed-tools: "Read Grep"' }),
  *check(skill): Iterable<Problem> {
    const field = skill.frontMatter.fields.get("allowed-tools");
    if (!field || typeof field.value === "string") return;
    const { value } = field;
    const isList = Array.isArray(value) && value.every((item) => typeof item === "string");
    const grants = allowedTools(skill.frontMatter).join(" ");
    yield {
      ...atValue(skill, "allowed-tools"),
      severity: isList ? "warning" : "error",
      message: `allowed-tools is ${describeValue(value)}, but the specification wants a string`,
      hint: `Separate the tools with spaces: allowed-tools: ${quoted(grants || "Read Grep")}`,
      // A client that ignores the list would begin to grant these tools.
      fix: isTextList(value)
        ? rewriteFix(fieldEntry(skill, "allowed-tools"), value, grants, false)
        : undefined,
    };
  },
};

export const unknownTool: SkillRule = {
  id: "unknown_tool",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "allowed-tools, and an agent's tools, hold no misspelt tool and no unclosed parenthesis",
  detail:
    "A misspelt grant grants nothing. Clients have tools of their own, so only a capitalised name that is " +
    "close to a common tool's counts, and only those commands and agents that Claude Code loads.",
  examples: examples({ keys: "allowed-tools: Read Websearch" }, { keys: "allowed-tools: Read WebSearch" }),
  *check(skill): Iterable<Problem> {
    const { role, placement } = skill;
    if (role !== "skill" && !placement.loadedBy.includes("claude-code")) return;
    for (const key of role === "agent" ? ["tools", "disallowedTools"] : ["allowed-tools"]) {
      yield* brokenGrants(skill, key);
    }
  },
};

function* brokenGrants(skill: Skill, key: string): Iterable<Problem> {
  const rangesOf = remembered((word: string) => rangesInValue(skill, key, word));
  const placeOf = (word: string): Partial<Range> => {
    const whole = atValue(skill, key);
    return rangesOf(word).find(({ line }) => line === whole.line) ?? whole;
  };
  for (const grant of allowedTools(skill.frontMatter, key)) {
    const name = grant.split("(")[0]!;
    const meant = /^[A-Z]/.test(name) ? nearMiss(name, COMMON_TOOLS) : undefined;
    if (/^\[[A-Z]|\)\]$/.test(grant)) {
      const message = `The value is text and no list, so the bracket becomes a part of the grant ${
        quoted(grant)
      }`;
      yield { ...placeOf(grant), message, hint: "Remove the brackets, or quote each grant inside them" };
    } else if (grant.includes("(") && !/\)["']?$/.test(grant)) {
      const ends = /^[^()]*\([^()]*$/.test(grant) ? rangesOf(grant).slice(-1) : [];
      yield {
        ...placeOf(grant),
        message: `The grant ${quoted(grant)} does not end with its parenthesis`,
        hint: "Close it with )",
        fix: grantingFix(ends.map(({ line, endColumn }) => insert(line, endColumn, ")"))),
      };
    } else if (meant !== undefined && meant !== name) {
      const starts = rangesOf(grant).map((range) => ({ ...range, endColumn: range.column + name.length }));
      yield {
        ...placeOf(grant),
        message: `Unknown tool ${quoted(name)}`,
        hint: `Did you mean "${meant}"?`,
        fix: grantingFix(starts.map((range) => replace(range, meant))),
      };
    }
  }
}

function grantingFix(edits: Edit[]): Fix | undefined {
  return edits.length > 0 ? { safe: false, edits } : undefined;
}
