// Rewrites the shell syntax for which just-bash silently gives another result than Bash.
import { correctErrexit } from "./errexit.ts";
import {
  commandFrom,
  groupOf,
  literalText,
  nodesOf,
  outputOf,
  parseShell,
  pipelineOf,
  replaceNode,
  type Script,
  type SimpleCommand,
  simpleCommands,
  statementOf,
  type Word,
  wordOf,
} from "./syntax.ts";
import {
  ARITHMETIC,
  CHECK_REGEX,
  COMPARE,
  DECODE,
  FOLDERS,
  HOLDS,
  READ_OPTIONS,
} from "./tools/inserted_commands.ts";
import { parseOptions, UnknownOption } from "./tools/tool.ts";

const INTEGER_COMPARISON = /^-(?:eq|ne|lt|le|gt|ge)$/;
/** Assignments, arrays and the shell's own variables, which our arithmetic cannot reach. */
const NEEDS_SHELL =
  /\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=|\w\[|\b(?:RANDOM|SECONDS|LINENO|E?UID|PIPESTATUS|BASH\w+)\b/;
/** A counter in a loop is left to just-bash, which is faster. */
const COUNTING = /^ *\$?\w+ *\+ *1 *$/;

export function correctScript(script: Script): void {
  correctArithmetic(script);
  correctConditions(script);
  matchOnlyFolders(script);
  correctErrexit(script);
  for (const { pipelines } of nodesOf("Statement", script)) {
    for (const { commands: [command, piped], negated } of pipelines) {
      const isTested = negated || command !== pipelines.at(-1)!.commands[0];
      if (command?.type === "SimpleCommand" && !piped) decodeAfterRead(command, isTested);
    }
  }
  passInputOn(script);
}

/** just-bash gives the input of a pipe to a group, but not to `if`, `for` or `case`. */
function passInputOn(script: Script): void {
  for (const command of nodesOf("Pipeline", script).flatMap(({ commands }) => commands.slice(1))) {
    if (/^(?:If|For|CStyleFor|Case)$/.test(command.type)) {
      replaceNode(command, groupOf(pipelineOf({ ...command })));
    }
  }
}

/** The corrections add a `$(…)`, which in just-bash changes `$?`. So a command that reads that gets none. */
function readsStatus(command: object): boolean {
  return nodesOf("ParameterExpansion", command).some(({ parameter }) =>
    /^(?:\?$|PIPESTATUS)/.test(parameter)
  );
}

/** Bash expands `$x` as text and then calculates. just-bash takes an empty or broken value for a number. */
function correctArithmetic(script: Script): void {
  const commands = simpleCommands(script);
  const arrays = commands.flatMap(({ assignments }) => assignments.filter(({ array }) => array));
  const isOurs = (text: string): boolean =>
    !needsShell(text) &&
    !arrays.some(({ name }) => text.replace(/\$\{[^{}]*\}/g, "").split(/\W+/).includes(name));
  const spared = new Set(nodesOf("ArithmeticExpansion", commands.filter(readsStatus)));
  for (const command of nodesOf("ArithmeticCommand", script)) {
    const text = command.expression.originalText;
    if (!text || !isOurs(text)) continue;
    replaceNode(command, { ...commandFrom(`${HOLDS} "${text}"`), redirections: command.redirections });
  }
  for (const part of nodesOf("ArithmeticExpansion", script)) {
    const text = part.expression.originalText;
    if (!text || !isOurs(text) || spared.has(part) || COUNTING.test(text)) continue;
    const output = parseShell(`: "$(${ARITHMETIC} "${text}")"`);
    replaceNode(part, nodesOf("CommandSubstitution", output)[0]!);
  }
}

function needsShell(expression: string): boolean {
  return NEEDS_SHELL.test(expression.replace(/\$\((?!\()[^()]*\)|\$\{[^{}]*\}/g, ""));
}

function correctConditions(script: Script): void {
  const commands = nodesOf("ConditionalCommand", script).filter((command) => !readsStatus(command));
  for (const condition of new Set(nodesOf("CondBinary", commands))) {
    const { left, operator, right } = condition;
    if (INTEGER_COMPARISON.test(operator)) {
      if (
        [left, right].every(isInteger) || [left, right].some((word) => needsShell(literalText(word) ?? ""))
      ) continue;
      const operand = outputOf(COMPARE, [quoted(left), wordOf(operator), quoted(right)]);
      replaceNode(condition, { type: "CondUnary", operator: "-n", operand });
    } else if (operator === "=~" && right.parts.every(({ type }) => type === "ParameterExpansion")) {
      const operand = outputOf(CHECK_REGEX, [quoted(left), quoted(right)]);
      const guard = { type: "CondUnary", operator: "-z", operand };
      const both = { type: "CondAnd", left: guard, right: { ...condition } };
      replaceNode(condition, { type: "CondGroup", expression: both });
    }
  }
}

function isInteger(word: Word): boolean {
  const [first] = word.parts;
  const [part, next] = first?.type === "DoubleQuoted" && word.parts.length === 1 ? first.parts : word.parts;
  if (part?.type !== "ParameterExpansion" || next) return /^(?:0|-?[1-9]\d*)$/.test(literalText(word) ?? "");
  return part.parameter === "#" || part.operation?.type === "Length";
}

/** just-bash drops the slash at the end of a pattern, and lets it match files too. */
function matchOnlyFolders(script: Script): void {
  const words = [
    ...nodesOf("For", script).flatMap(({ words }) => words ?? []),
    ...simpleCommands(script).flatMap(({ args, assignments }) => [
      ...args,
      ...assignments.flatMap(({ array }) => array ?? []),
    ]),
  ];
  for (const word of words) {
    const last = word.parts.at(-1);
    const endsInSlash = last && literalText({ parts: [last] })?.endsWith("/");
    if (!endsInSlash || !word.parts.some(({ type }) => type === "Glob")) continue;
    word.parts = nodesOf("CommandSubstitution", outputOf(FOLDERS, [quoted(word), { ...word }])).slice(0, 1);
  }
}

/** just-bash leaves each byte that it reads as a character, so a name such as café.txt would not be found. */
function decodeAfterRead(command: SimpleCommand, isTested: boolean): void {
  const name = command.name && literalText(command.name);
  if (name !== "read" && name !== "mapfile" && name !== "readarray") return;
  const { options, operands } = readArguments(name, command) ?? { options: [], operands: ["$"] };
  const array = name === "read" ? new Map(options).get("a") : operands[0] ?? "MAPFILE";
  const names = array ? [array] : operands.length > 0 ? operands : ["REPLY"];
  if (!names.every((variable) => /^[A-Za-z_]\w*$/.test(variable))) return;
  const values = array ? `-a ${array} "\${${array}[@]}"` : names.join(" ");
  // Where the script tests the status, `&& :` keeps `set -e` from ending it.
  const onFailure = `${DECODE} $? ${values}${isTested ? " && :" : ""}`;
  // Most lines are ASCII, and a test for that is much faster than a call.
  const text = array ? `\${${array}[*]}` : names.map((variable) => `$${variable}`).join("");
  const onSuccess = `[[ "${text}" != *[^\\ -~]* ]] || ${DECODE} 0 ${values}`;
  const [both] = nodesOf("If", parseShell(`if :; then ${onSuccess}; else ${onFailure}; fi`));
  both!.clauses[0]!.condition = [statementOf({ ...command })];
  replaceNode(command, both!);
}

function readArguments(name: string, { args }: SimpleCommand): ReturnType<typeof parseOptions> | undefined {
  const table = name === "read" ? READ_OPTIONS : { flags: "t", valued: "dnOsuCc", long: {} };
  try {
    return parseOptions(args.map((word) => literalText(word) ?? "$"), table);
  } catch (error) {
    if (error instanceof UnknownOption) return undefined;
    throw error;
  }
}

/** A word of `[[` as an argument, which is neither split nor taken for a pattern. */
function quoted({ parts }: Word): Word {
  return {
    type: "Word",
    parts: parts.map((part) => {
      if (part.type === "Glob") return { type: "SingleQuoted", value: part.pattern };
      return /Quoted$|^Escaped$/.test(part.type) ? part : { type: "DoubleQuoted", parts: [part] };
    }),
  };
}
