// Rewrites the shell syntax for which just-bash silently gives another result than Bash.
import {
  groupOf,
  literalText,
  nodesOf,
  outputOf,
  parseShell,
  pipelineOf,
  quotedWord,
  replaceNode,
  type Script,
  simpleCommands,
} from "../syntax.ts";
import { FOLDERS } from "../tools/inserted_commands.ts";
import { correctArithmetic } from "./arithmetic.ts";
import { correctArrays } from "./arrays.ts";
import { correctConditions, speedUpComparison } from "./conditions.ts";
import { correctErrexit } from "./errexit.ts";
import { decodeAfterRead } from "./read.ts";

/** `isLoaded` says that the code came from `source` or `eval`. */
export function correctScript(script: Script, isLoaded: boolean): void {
  correctArrays(script);
  for (const loop of nodesOf("For", script)) {
    // Without a list, just-bash splits the arguments at their spaces.
    loop.words ??= simpleCommands(parseShell(': "$@"'))[0]!.args;
  }
  correctArithmetic(script);
  correctConditions(script);
  matchOnlyFolders(script);
  correctErrexit(script, isLoaded);
  const redefinesTest = nodesOf("FunctionDef", script).some(({ name }) => name === "test");
  for (const { pipelines } of nodesOf("Statement", script)) {
    for (const { commands: [command, piped], negated } of pipelines) {
      const isTested = negated || command !== pipelines.at(-1)!.commands[0];
      if (command?.type !== "SimpleCommand" || piped) continue;
      const isTest = /^(?:\[|test)$/.test(literalText(command.name ?? { parts: [] }) ?? "");
      if (isTest && !redefinesTest) speedUpComparison(command, isTested);
      else decodeAfterRead(command, isTested);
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
    word.parts = nodesOf("CommandSubstitution", outputOf(FOLDERS, [quotedWord(word), { ...word }])).slice(
      0,
      1,
    );
  }
}
