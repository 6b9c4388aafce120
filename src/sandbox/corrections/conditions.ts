// Corrects the comparisons of numbers and the regex matches in `[[` and `[`.
import {
  commandLine,
  type Condition,
  literalText,
  type NodeOf,
  nodesOf,
  outputOf,
  parseShell,
  quotedWord,
  readsStatus,
  replaceNode,
  type Script,
  type SimpleCommand,
  simpleCommands,
  type Word,
  wordOf,
} from "../syntax.ts";
import { CHECK_REGEX, COMPARE } from "../tools/inserted_commands.ts";
import { needsShell } from "./arithmetic.ts";
import { INTEGER_COMPARISON, isInteger } from "./plain_tests.ts";

const PLAIN_NUMBER = `@(0|[1-9]${"?([0-9])".repeat(8)})`;
const HAS_ESCAPE = "*'\\'*";

export function correctConditions(script: Script): void {
  const commands = nodesOf("ConditionalCommand", script).filter((command) => !readsStatus(command));
  for (const condition of new Set(nodesOf("CondBinary", commands))) {
    if (INTEGER_COMPARISON.test(condition.operator)) correctComparison(condition);
    else if (condition.operator === "=~") correctRegexMatch(condition);
  }
}

function correctComparison(condition: NodeOf<"CondBinary">): void {
  const { left, operator, right } = condition;
  const unknown = [left, right].filter((word) => !isInteger(word));
  if (unknown.length === 0 || unknown.some((word) => needsShell(literalText(word) ?? ""))) return;
  const operand = outputOf(COMPARE, [quotedWord(left), wordOf(operator), quotedWord(right)]);
  const ours: Condition = { type: "CondUnary", operator: "-n", operand };
  const isPlain = holdPlainNumbers(unknown);
  if (!isPlain) return replaceNode(condition, ours);
  const fast: Condition = { type: "CondAnd", left: isPlain, right: { ...condition } };
  const slow: Condition = { type: "CondAnd", left: { type: "CondNot", operand: isPlain }, right: ours };
  replaceNode(condition, { type: "CondOr", left: fast, right: slow });
}

/** Lets `[ "$n" -gt 3 ]` skip our slower `test` whenever `n` is a plain number. */
export function speedUpComparison(command: SimpleCommand, isTested: boolean): void {
  const [, operator] =
    /^(?:\[ \S+ (\S+) \S+ \]|test \S+ (\S+) \S+)$/.exec(commandLine(command))?.filter(Boolean) ?? [];
  if (!INTEGER_COMPARISON.test(operator ?? "") || readsStatus(command)) return;
  const [left, , right] = command.args;
  const isPlain = left && right && holdPlainNumbers([left, right].filter((word) => !isInteger(word)));
  if (!isPlain) return;
  // Where the script tests the status, `&& :` keeps `set -e` from ending it.
  const tail = isTested ? " && :" : "";
  const [choice] = nodesOf(
    "If",
    parseShell(`if [[ x ]]; then [[ x ${operator} x ]]${tail}; else :${tail}; fi`),
  );
  const [guard, fast] = nodesOf("ConditionalCommand", choice!);
  const [slow] = simpleCommands(choice!.elseBody!);
  guard!.expression = isPlain;
  Object.assign(fast!.expression, { left, right });
  replaceNode(slow!, { ...command });
  replaceNode(command, choice!);
}

/** Variables mostly hold plain numbers, which just-bash compares correctly and much faster. */
function holdPlainNumbers(words: readonly Word[]): Condition | undefined {
  if (words.length === 0 || !words.every(isVariable)) return undefined;
  const tests = words.map((word) => matches(word, PLAIN_NUMBER));
  return tests.reduce((left, right) => ({ type: "CondAnd", left, right }));
}

function correctRegexMatch(condition: NodeOf<"CondBinary">): void {
  const { right } = condition;
  if (right.parts.every(({ type }) => type.endsWith("Quoted"))) return;
  // In Bash a dot matches a line break too.
  condition.right = { ...right, parts: [...wordOf("(?s)").parts, ...right.parts] };
  if (!isVariable(right)) return;
  const hasNoEscape: Condition = {
    type: "CondNot",
    operand: matches(right, HAS_ESCAPE),
  };
  const isAccepted: Condition = {
    type: "CondUnary",
    operator: "-z",
    operand: outputOf(CHECK_REGEX, [quotedWord(right)]),
  };
  const guard: Condition = { type: "CondOr", left: hasNoEscape, right: isAccepted };
  replaceNode(condition, { type: "CondAnd", left: guard, right: { ...condition } });
}

/** Whether the word holds only variables, so that it may be expanded twice. */
function isVariable({ parts }: { parts: Word["parts"] }): boolean {
  return parts.every((part) =>
    part.type === "DoubleQuoted"
      ? isVariable(part)
      : part.type === "ParameterExpansion" && simpleCommands(part).length === 0
  );
}

function matches(word: Word, pattern: string): Condition {
  const [condition] = nodesOf("CondBinary", parseShell(`[[ x == ${pattern} ]]`));
  return { ...condition!, left: word };
}
