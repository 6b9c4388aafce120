// Rules for the variable that starts a path to one of the skill's own files.
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { forbids } from "../../../security/prohibitions.ts";
import { quoted } from "../../../text/secrets.ts";
import { examples } from "../example.ts";
import { isAuthoringGuide } from "../references/certainty.ts";
import { surroundingsOf } from "../references/page.ts";
import { entryReferences, type Reference, startsAtPlugin } from "../references/reader.ts";
import { isShell, points } from "../references/wording.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

const CROPS = { "references/crops.md": "Peas: sow in March.\n" };
const SAYS_RUN = /\b(?:run|use|call)\b[^.]{0,60}$/i;
const OWN_VARIABLE = /^\$\{?((?:THIS_)?SKILL_[A-Z]+)\}?/;

export const variableWithoutBraces: SkillRule = {
  id: "variable_without_braces",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "A path starts with ${CLAUDE_SKILL_DIR} or ${CLAUDE_PLUGIN_ROOT}, braces included",
  detail:
    "Claude Code replaces only the form with braces, and the agent's shell has no such variable, so the path " +
    "starts at the root of the disk. Only paths to files that exist count, and none in a text that sets the variable itself. " +
    'The fix is safe in a command and after words such as "read"; other prose may quote the wrong form on purpose.',
  examples: examples({ body: "Read `$CLAUDE_SKILL_DIR/references/crops.md`.", files: CROPS }, {
    body: "Read `${CLAUDE_SKILL_DIR}/references/crops.md`.",
    files: CROPS,
  }),
  *check(skill): Iterable<Problem> {
    if (!skill.bodyText.includes("$CLAUDE_") || /CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT):?=/.test(skill.bodyText)) {
      return;
    }
    for (const reference of entryReferences(skill)) {
      const { variable, exists, range } = reference;
      const name = /^\$(CLAUDE_\w+)/.exec(variable)?.[1];
      if (!name || !exists || !range || (isAuthoringGuide(skill) && startsAtPlugin(reference))) continue;
      const words = surroundingsOf(reference.page, range);
      if (words.line.kind !== "code" && forbids(words.before)) continue;
      const edit = replace({ ...range, endColumn: range.column + `$${name}`.length }, `\${${name}}`);
      yield {
        ...range,
        message: `The variable in ${
          quoted(variable + reference.path, 200)
        } has no braces, so it is not replaced`,
        hint: `Write \${${name}}`,
        fix: { safe: isInCommand(reference) || points(words) || SAYS_RUN.test(words.before), edits: [edit] },
      };
    }
  },
};

export const unsetVariable: SkillRule = {
  id: "unset_variable",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A command's path does not start with a variable such as $SKILL_DIR that nothing sets",
  detail: "No client sets such a variable, so the command as it is written looks at the root of the disk. " +
    "A text that sets the variable, or says what it stands for, is left alone. " +
    "The fix is unsafe, because only Claude Code replaces `${CLAUDE_SKILL_DIR}`.",
  examples: examples({ body: '```sh\ncat "$SKILL_DIR/references/crops.md"\n```', files: CROPS }, {
    body: '```sh\ncat "${CLAUDE_SKILL_DIR}/references/crops.md"\n```',
    files: CROPS,
  }),
  *check(skill): Iterable<Problem> {
    const paths = entryReferences(skill).filter(({ variable }) => OWN_VARIABLE.test(variable));
    const first = paths.find((use) => use.exists && isInCommand(use));
    if (!first || isAuthoringGuide(skill)) return;
    const name = OWN_VARIABLE.exec(first.variable)![1]!;
    // Any use of the name but at the start of a path may set or explain it.
    if (new RegExp(String.raw`(?<![\w$]|\$\{)${name}\b|\b${name}\b(?!\}?"?/)`).test(skill.text)) return;
    const edits = paths.flatMap(({ variable, range }) => {
      const [written, used] = OWN_VARIABLE.exec(variable)!;
      const end = range!.column + written.length;
      return used === name ? replace({ ...range!, endColumn: end }, "${CLAUDE_SKILL_DIR}") : [];
    });
    yield {
      ...first.range,
      message: `Nothing sets ${quoted(`$${name}`)}, so a command that uses it looks at the root of the disk`,
      hint: "Say that it stands for the folder of this file, or write ${CLAUDE_SKILL_DIR} for Claude Code",
      fix: { safe: false, edits },
    };
  },
};

function isInCommand({ page, range }: Reference): boolean {
  const words = surroundingsOf(page, range!);
  return words.line.kind === "code" ? isShell(words) : /!`[^`]*$/.test(words.before);
}
