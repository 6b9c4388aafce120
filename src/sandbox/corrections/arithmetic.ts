// Hands `$((…))` and `((…))` to our own arithmetic.
import {
  commandFrom,
  nodesOf,
  parseShell,
  readsStatus,
  replaceNode,
  type Script,
  simpleCommands,
} from "../syntax.ts";
import { ARITHMETIC, HOLDS } from "../tools/inserted_commands.ts";

/** Our arithmetic cannot assign, and cannot reach arrays or the shell's own variables. */
const NEEDS_SHELL =
  /\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=|\w\[|\b(?:RANDOM|SECONDS|LINENO|E?UID|PIPESTATUS|BASH\w+)\b/;
/** It matches a step such as `n + 1` or `n + ${#line}`, and captures the name. */
const STEP = /^ *\$?(\w+) *[-+] *(?:[1-9]\d{0,5}|\$\{#\w+\}) *$/;

/** Bash expands `$x` as text and then calculates. just-bash takes an empty or broken value for a number. */
export function correctArithmetic(script: Script): void {
  const commands = simpleCommands(script);
  const arrays = commands.flatMap(({ assignments }) => assignments).filter(({ name, array }) =>
    array || name.includes("[")
  );
  const isOurs = (text: string): boolean =>
    !needsShell(text) &&
    !arrays.some(({ name }) => text.replace(/\$\{[^{}]*\}/g, "").split(/\W+/).includes(name.split("[")[0]!));
  const spared = new Set(nodesOf("ArithmeticExpansion", commands.filter(readsStatus)));
  // A counter such as `n=$((n + 1))` is left to just-bash, which is faster.
  for (const { name, value } of commands.flatMap(({ assignments }) => assignments)) {
    const [part] = value?.parts ?? [];
    if (part?.type !== "ArithmeticExpansion") continue;
    if (STEP.exec(part.expression.originalText ?? "")?.[1] === name) spared.add(part);
  }
  for (const command of nodesOf("ArithmeticCommand", script)) {
    const text = command.expression.originalText;
    if (!text || !isOurs(text)) continue;
    replaceNode(command, { ...commandFrom(`${HOLDS} "${text}"`), redirections: command.redirections });
  }
  for (const part of nodesOf("ArithmeticExpansion", script)) {
    const text = part.expression.originalText;
    if (!text || !isOurs(text) || spared.has(part)) continue;
    const output = parseShell(`: "$(${ARITHMETIC} "${text}")"`);
    replaceNode(part, nodesOf("CommandSubstitution", output)[0]!);
  }
}

export function needsShell(expression: string): boolean {
  return NEEDS_SHELL.test(expression.replace(/\$\((?!\()[^()]*\)|\$\{[^{}]*\}/g, ""));
}
