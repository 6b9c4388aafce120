// Corrects or blocks the uses of arrays that just-bash gets wrong.
import { shellLacks } from "../session.ts";
import {
  commandLine,
  nodesOf,
  parseShell,
  replaceNode,
  type Script,
  simpleCommands,
  type Statement,
  type Word,
  wordOf,
} from "../syntax.ts";

const EXPANDING_ARRAY = "an array that expands in this declaration";

export function correctArrays(script: Script): void {
  for (const statement of nodesOf("Statement", script)) splitDeclaration(statement);
  for (const expansion of nodesOf("ParameterExpansion", script)) {
    expansion.parameter = withPlainIndex(expansion.parameter);
  }
  const commands = simpleCommands(script);
  const extended = commands.flatMap(({ assignments }) => assignments).filter(({ array, append }) =>
    array && append
  );
  for (const command of commands) {
    const line = commandLine(command);
    if (!/^(?:local|declare|typeset|readonly) /.test(line)) continue;
    if (command.args.some(isGarbledArray)) throw shellLacks(EXPANDING_ARRAY);
    const references = /^\w+ -\w*n/.test(line) ? command.args.map(declaredName) : [];
    if (extended.some(({ name }) => references.includes(name))) throw shellLacks("+=(…) on a name reference");
  }
}

/** Turns `local names=("$@")` into `local names=(); names=("$@")`. */
function splitDeclaration(statement: Statement): void {
  const text = statement.sourceText ?? "";
  if (!/^(?:local|declare|typeset|readonly) /.test(text)) return;
  const [command, other] = statement.pipelines.flatMap(({ commands }) => commands);
  if (command?.type !== "SimpleCommand") return;
  // The parser drops a quoted `$(…)` in such an array, so only the text shows it.
  const dropsCommand = /\w=\([^)]*\$\(/.test(text) && command.args.some(isArray);
  if (!dropsCommand && !command.args.some(isGarbledArray)) return;
  const [, assignment, name] = /^(?:local|declare|typeset)(?: -[aAg]+)* ((\w+)=\([^]*\))\s*$/.exec(text) ??
    [];
  if (!name || other || command.args.filter(declaredName).length > 1) throw shellLacks(EXPANDING_ARRAY);
  const declaration = { ...command, args: command.args.with(-1, wordOf(`${name}=()`)) };
  const [group] = nodesOf("Group", parseShell(`{ :; ${assignment}\n}`));
  replaceNode(simpleCommands(group!)[0]!, declaration);
  replaceNode(command, group!);
}

function declaredName({ parts: [first] }: Word): string | undefined {
  return first?.type === "Literal" ? /^\w+/.exec(first.value)?.[0] : undefined;
}

function isArray({ parts: [first] }: Word): boolean {
  return first?.type === "Literal" && /^\w+=\(/.test(first.value);
}

/** In a declaration, just-bash expands neither lists nor patterns, and puts a node's type in place of `$(…)`. */
function isGarbledArray(word: Word): boolean {
  if (!isArray(word)) return false;
  const isSplit = word.parts.some((part) =>
    part.type === "ParameterExpansion" || (part.type === "Glob" && !part.pattern.startsWith("["))
  );
  const hasList = nodesOf("ParameterExpansion", word).some(({ parameter }) => parameter.includes("@"));
  const isLost = nodesOf("Literal", word).some(({ value }) => /Substitution|Expansion/.test(value));
  return isSplit || hasList || isLost;
}

/** just-bash takes a `$((…))` in an index for a command, and cannot work out a length there. */
function withPlainIndex(parameter: string): string {
  const bare = parameter.replace(/^(\w+)\[\$\(\(([^()]*)\)\)\]$/, "$1[$2]");
  const plain = bare.replace(/^(\w+)\[ *\$\{#\1\[@\]\} *- *([1-9]\d*) *\]$/, "$1[-$2]");
  if (/\[.*\$(?:\{#|\(\()/.test(plain)) throw shellLacks(`the index in ${parameter}`);
  return plain;
}
