import type { Fix } from "../../../engine/finding.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { type Placeholder, placeholdersIn, SHELL_LANGUAGE } from "../placeholders.ts";
import { isAuthoringGuide } from "../references/certainty.ts";
import type { Skill } from "../skill.ts";
import type { SkillRule } from "./rule.ts";

const SPEAKS_OF_ARGUMENTS = /(?<![\w-])arg(?:ument)?s?\b|引数|参数/i;
/** A skill also shows scripts that have arguments of their own. */
const ASSIGNS = /^\s*[A-Z_]+="?\$1/;

const command = (body: string): Record<string, string> => ({
  ".claude/commands/sow.md":
    `---\ndescription: Plans the sowing.\nargument-hint: <crop> <month>\n---\n\n${body}\n`,
});

export const argumentNumber: SkillRule = {
  id: "argument_number",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ["skill", "command"],
  summary: "The arguments are counted from $0",
  detail:
    "Claude Code puts the first argument in place of `$0`, and the second in place of `$1`. A text that counts from `$1` " +
    "gets each value in the wrong place, and loses the first. It counts if the file has an `argument-hint`, or calls `$1` an argument. " +
    "With `$1` alone it is a note: given one word, the client leaves `$1` as it is and appends the word to the text. " +
    "The fix is unsafe, because Codex and OpenCode do count from `$1`.",
  examples: { bad: command("Sow $1 in $2."), good: command("Sow $0 in $1.") },
  *check(skill): Iterable<Problem> {
    const { bodyText, frontMatter: { fields }, placement } = skill;
    if (!bodyText.includes("$1") || !placement.loadedBy.includes("claude-code")) return;
    // These name the first argument in another way.
    if (fields.has("arguments") || bodyText.includes("$ARGUMENTS[")) return;
    const uses = argumentsIn(skill);
    const isArgument = ({ line: { kind, raw } }: Placeholder): boolean =>
      kind === "code"
        ? fields.has("argument-hint") && (skill.role === "command" || ASSIGNS.test(raw))
        : fields.has("argument-hint") || SPEAKS_OF_ARGUMENTS.test(raw);
    const first = uses.find((use) => use.text === "$1" && isArgument(use));
    if (!first || uses.some(({ text }) => text === "$0") || isAuthoringGuide(skill)) return;
    const isAlone = !uses.some(({ text }) => text === "$2");
    yield {
      ...first.range,
      severity: isAlone ? "info" : undefined,
      message: 'Claude Code counts arguments from "$0", so "$1" is the second',
      hint: isAlone
        ? "Write $0, or $ARGUMENTS for all that the user typed"
        : "Write $0 for $1, $1 for $2, and so on",
      fix: countedDown(skill, uses),
    };
  },
};

/** None where a number may mean something else: past a gap, as a price is, in a program, or beside `${2}`. */
function countedDown({ bodyText, body }: Skill, uses: readonly Placeholder[]): Fix | undefined {
  const numbers = new Set(uses.map(({ text }) => Number(text[1])));
  const isInProgram = body.codeBlocks.some(({ language, body }) =>
    !SHELL_LANGUAGE.test(language) && body.some(({ raw }) => /\$\d/.test(raw))
  );
  if (Math.max(...numbers) > numbers.size || isInProgram || /\$\{\d/.test(bodyText)) return undefined;
  return { safe: false, edits: uses.map(({ range, text }) => replace(range, `$${Number(text[1]) - 1}`)) };
}

function argumentsIn({ body }: Skill): Placeholder[] {
  return [
    ...body.lines.filter(({ kind }) => kind !== "code").flatMap((line) => placeholdersIn([line], undefined)),
    ...body.codeBlocks.flatMap((block) => placeholdersIn(block.body, block.language)),
  ].filter(({ meaning }) => meaning === undefined).sort((a, b) => a.range.line - b.range.line);
}
