import type { Problem } from "../../../engine/rule.ts";
import { type Range, SourceFile } from "../../../engine/source_file.ts";
import { stringField } from "../../../text/front_matter.ts";
import { entryPage, surroundingsOf } from "../../skill/references/page.ts";
import { isAuthoringGuide } from "../../skill/references/certainty.ts";
import { illustrates } from "../../skill/references/wording.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";

const TOOL = "AskUserQuestion";
const ORDER = /\b(?:[Uu]se|[Uu]sing|[Vv]ia|[Cc]all)\s(?:the\s)?[`*]{0,3}(?=AskUserQuestion\b)/g;
/** The text knows of the limit, or speaks of whoever starts the agent. */
const NOT_ITS_OWN =
  /\b(?:not|never|no|cannot|without|unavailable|\w+n't|orchestrator|call(?:er|ing)|parent|main (?:agent|session|thread|conversation))\b/i;
const AVOIDS = /\b(?:avoid|instead of|rather than)\b[^.]{0,30}$/i;
const MOST_MENTIONS = 50;

const asking = (body: string): Record<string, string> => ({
  ".claude/agents/sower.md": `---\nname: sower\ndescription: Plans sowing dates.\n---\n\n${body}\n`,
});

export const subagentQuestion: SkillRule = {
  id: "subagent_question",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "An agent, or a skill with `context: fork`, is not told to use `AskUserQuestion`",
  detail:
    "Claude Code gives a subagent no such tool, even if `tools` names it, so the subagent guesses the answer or skips the step. " +
    "A text that says anywhere that the tool is missing, or that its caller asks, is left alone. " +
    "An agent that only ever runs as the main session has the tool; silence the rule there.",
  examples: {
    bad: asking("Use AskUserQuestion to learn the last frost."),
    good: asking("If the last frost is not given, end with that question."),
  },
  *check(skill): Iterable<Problem> {
    const { role, bodyText, bodyStart, frontMatter, placement } = skill;
    const isSubagent = role === "agent"
      ? placement.loadedBy.includes("claude-code")
      : stringField(frontMatter, "context") === "fork";
    if (!isSubagent || !bodyText.includes(TOOL) || isAuthoringGuide(skill)) return;
    const lines = skill.lines.filter((line) => line.includes(TOOL));
    if (lines.some((line) => NOT_ITS_OWN.test(line))) return;
    const source = new SourceFile(skill.entryName, skill.text);
    const range = [...bodyText.matchAll(ORDER)].slice(0, MOST_MENTIONS)
      .map(({ 0: words, index }) => bodyStart + index + words.length)
      .map((start) => source.range(start, start + TOOL.length))
      .find((place) => isOrder(skill, place));
    if (!range) return;
    yield {
      ...range,
      message: `This ${role} runs as a subagent, which has no ${TOOL}`,
      hint: role === "agent"
        ? "Have it end with its questions, for its caller to ask"
        : "Remove context: fork, or have it end with its questions",
    };
  },
};

function isOrder(skill: Skill, range: Range): boolean {
  const words = surroundingsOf(entryPage(skill), range);
  const lineAbove = skill.lines[range.line - 2] ?? "";
  const sentenceStart = /^ *[a-z]/.test(skill.lines[range.line - 1]!) ? lineAbove.slice(-200) : "";
  if (illustrates(words) || AVOIDS.test(words.before)) return false;
  return !NOT_ITS_OWN.test(sentenceStart) && !NOT_ITS_OWN.test(words.heading);
}
