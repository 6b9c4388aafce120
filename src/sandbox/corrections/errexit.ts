// Rewrites a script so that `set -e` ends it where Bash would, and nowhere else.
import { getCommandNames } from "just-bash/browser";
import {
  commandLine,
  groupOf,
  nodesOf,
  parseShell,
  pipelineOf,
  replaceNode,
  type Script,
  type ShellCommand,
  simpleCommands,
  type Statement,
  statementOf,
} from "../syntax.ts";

/** These commands never run shell code in the shell that calls them. */
const PLAIN_COMMANDS = new Set([...getCommandNames(), "", "[", "test", "read", ":", "cd", "command"]);

/** `isLoaded` says that the code came from `source` or `eval`, whose caller may have set the option. */
export function correctErrexit(script: Script, isLoaded: boolean): void {
  const lines = simpleCommands(script).map(commandLine);
  const sharesCode = isLoaded || lines.some((line) => /^(?:source|\.|eval) /.test(line));
  if (!sharesCode && !lines.some((line) => /^set .*(?:-[a-z]*e|errexit)/.test(line))) return;
  const functions = nodesOf("FunctionDef", script);
  const mayBeFunction = (called: string): boolean =>
    called === "$" || functions.some(({ name }) => name === called) ||
    (sharesCode && !PLAIN_COMMANDS.has(called));
  const isCompound = (command: ShellCommand): boolean =>
    command.type === "SimpleCommand"
      ? mayBeFunction(commandLine(command).split(" ")[0]!)
      : command.type !== "ConditionalCommand" && command.type !== "ArithmeticCommand";

  for (const statement of nodesOf("Statement", script)) suspendInTests(statement, isCompound);
  if (!lines.some((line) => line.includes("inherit_errexit"))) {
    for (const { body } of nodesOf("CommandSubstitution", script)) suspendInSubstitution(body, isCompound);
  }
  // Without this, just-bash carries on after a function whose last line is a failed `a && b`.
  for (const { body } of functions) {
    if (body.type === "Group") body.body.push(...parseShell("return $?").statements);
  }
}

/** Bash ignores `set -e` in whatever runs after `!` or before `&&` and `||`. */
function suspendInTests({ pipelines }: Statement, isCompound: (command: ShellCommand) => boolean): void {
  const last = pipelines.at(-1);
  const tested = pipelines.filter((pipeline) => pipeline !== last || pipeline.negated)
    .flatMap(({ commands }) => commands.filter(isCompound));
  for (const command of tested) {
    replaceNode(command, asCondition([statementOf({ ...command })], "(exit $?) && :"));
  }
  // The last command must still end the script when it fails, which in a group it does.
  if (tested.length > 0 && last && !last.negated) replaceNode(last, pipelineOf(groupOf({ ...last })));
}

/** Bash ignores it inside `$(…)` too, unless it is set there again. */
function suspendInSubstitution(body: Script, isCompound: (command: ShellCommand) => boolean): void {
  const commands = body.statements.flatMap(({ pipelines }) => pipelines).flatMap(({ commands }) => commands);
  if (body.statements.length <= 1 && !commands.some(isCompound)) return;
  if (simpleCommands(body).some((command) => commandLine(command).startsWith("set "))) return;
  body.statements = [statementOf(asCondition(body.statements, "exit $?"))];
}

/** Runs `statements` where just-bash does ignore `set -e`. `onFailure` passes their status on. */
function asCondition(statements: Statement[], onFailure: string): ShellCommand {
  const [command] = nodesOf("If", parseShell(`if :; then :; else ${onFailure}; fi`));
  command!.clauses[0]!.condition = statements;
  return command!;
}
