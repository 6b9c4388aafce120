import { forEachChild, type SyntaxNode } from "unbash";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { quoted } from "../../../text/secrets.ts";
import { readShell } from "../../../text/shell.ts";
import { examples } from "../example.ts";
import type { SkillRule } from "./rule.ts";
import { shellScripts } from "./shell_scripts.ts";

const STOPS_AT_ERROR = /^set +(?:-\w*e|-o errexit)/m;
const GOES_ON = /\bset +\+(?:\w*e|o errexit)/;
const INCREMENT = /^\(\( ?(\w+)\+\+ ?\)\)$/;
/** For one skill, since each is parsed. */
const MOST_SCRIPTS = 20;

const counting = (step: string): Record<string, string> => ({
  "scripts/count.sh": `#!/bin/bash\nset -e\nbeds=0\n${step}\necho "$beds"\n`,
});

export const shellCounter: SkillRule = {
  id: "shell_counter",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A script with set -e does not count up from 0 with ((n++))",
  detail:
    "`((n++))` has the old value of `n`, and 0 is a failure, so the script ends there without a word. " +
    "The Bash of macOS is too old to do that, so the script works for an author who uses it. " +
    "A count whose status is tested, or that lies in a function whose status is tested, is left alone.",
  examples: examples({ files: counting("((beds++))") }, { files: counting("beds=$((beds + 1))") }),
  *check(skill): Iterable<Problem> {
    const strict = shellScripts(skill).filter(({ text }) =>
      text.includes("++") && STOPS_AT_ERROR.test(text) && !GOES_ON.test(text)
    );
    for (const { path, text } of strict.slice(0, MOST_SCRIPTS)) {
      const script = readShell(text);
      if (!script || script.problem) continue;
      const fromZero = new Set(Array.from(text.matchAll(/\b(\w{1,60})=0(?![\w.])/g), ([, name]) => name));
      const file = new SourceFile(path, text);
      const counts = untestedArithmetic(script.root).flatMap(({ pos, end }) => {
        const name = INCREMENT.exec(text.slice(pos, end))?.[1];
        return fromZero.has(name) ? { name: name!, range: file.range(pos, end) } : [];
      });
      if (counts.length === 0) continue;
      const { name, range } = counts[0]!;
      yield {
        path,
        ...range,
        message: `${quoted(`((${name}++))`)} fails while ${name} is 0, and set -e then ends the script`,
        hint: `Write ${name}=$((${name} + 1))`,
        fix: {
          safe: true,
          edits: counts.map(({ name, range }) => replace(range, `${name}=$((${name} + 1))`)),
        },
      };
    }
  },
};

/** The `((…))` commands at which `set -e` is in force, in the order of the text. */
function untestedArithmetic(root: SyntaxNode): SyntaxNode[] {
  const found: { node: SyntaxNode; inFunction: string | undefined }[] = [];
  const testedCalls = new Set<string | undefined>();
  const visit = (node: SyntaxNode, isTested: boolean, inFunction: string | undefined): void => {
    if (node.type === "ArithmeticCommand" && !isTested) found.push({ node, inFunction });
    if (node.type === "Command" && node.name && isTested) testedCalls.add(node.name.value);
    const name = node.type === "Function" ? node.name.value : inFunction;
    forEachChild(node, (child) => visit(child, isTested || tests(node, child), name));
  };
  visit(root, false, undefined);
  return found.filter(({ inFunction }) => !testedCalls.has(inFunction)).map(({ node }) => node);
}

/** Whether a failure in `child` is one that `parent` looks at, or keeps from the script. */
function tests(parent: SyntaxNode, child: SyntaxNode): boolean {
  if ("clause" in parent) return child === parent.clause;
  if (parent.type === "AndOr") return child !== parent.commands.at(-1);
  if (parent.type === "Pipeline") return parent.prefixes.length > 0 || child !== parent.commands.at(-1);
  return parent.type === "CommandExpansion" || parent.type === "ProcessSubstitution";
}
