// just-bash reports a missing script only as status 127, which a check can hide. So before a script
// runs, each command that names a file is routed through a tool of ours that can block the check.
import { snippet } from "../text/secrets.ts";
import { shellQuote } from "../text/strings.ts";
import { correctScript } from "./corrections/mod.ts";
import { isPlainTest } from "./corrections/plain_tests.ts";
import { Blocked } from "./protocol.ts";
import { shellLacks } from "./session.ts";
import {
  commandFrom,
  literalText,
  type NodeOf,
  nodesOf,
  parseShell,
  replaceNode,
  type Script,
  type SimpleCommand,
  simpleCommands,
  syntaxProblem,
  wordOf,
} from "./syntax.ts";
import { INSERTED_COMMANDS, OWN_BUILTINS } from "./tools/inserted_commands.ts";
import { launch, readScript, SCRIPT_NAME } from "./tools/scripts.ts";
import { type ExecResult, result, type Tool, type ToolCall } from "./tools/tool.ts";

const LAUNCH = "__launch";
const LOAD_FILE = "__load_file";
const LOAD_TEXT = "__load_text";
const DISPATCH = "__dispatch";
const SOURCED = "__sourced";
const LOADS_CODE = /^(?:source|\.|eval)$/;

/** Rewrites the scripts of one shell in place. */
export class Router {
  /** The commands that a routed script calls. */
  readonly tools: Record<string, Tool> = {
    ...INSERTED_COMMANDS,
    [LAUNCH]: launch,
    [LOAD_FILE]: (call) => this.#loadFile(call),
    [LOAD_TEXT]: (call) => this.#loadText(call),
  };
  /**
   * The `eval` and `source` of just-bash would run their code uncorrected, and its printer garbles a corrected
   * tree. So each becomes an empty group, which a tool fills just before the group runs.
   */
  readonly #slots: NodeOf<"Group">[] = [];
  #loadedFiles = 0;

  /** `observe` sees each script before it is changed. */
  constructor(readonly observe: (script: Script) => void) {}

  route(script: Script, isLoaded = false): void {
    const functions = nodesOf("FunctionDef", script).map(({ name }) => name);
    const taken = functions.find((name) => name === DISPATCH || Object.hasOwn(this.tools, name));
    if (taken) throw shellLacks(`a function with the name ${taken}`);
    this.observe(script);
    renameBashSource(script, SCRIPT_NAME);
    correctScript(script, isLoaded);
    const commands = simpleCommands(script);
    const dispatches = commands.some(({ name }) => name && literalText(name) === undefined);
    for (const command of commands) this.#routeCommand(command, functions);
    if (dispatches) script.statements.unshift(...parseShell(dispatcher()).statements);
  }

  #routeCommand(command: SimpleCommand, functions: readonly string[]): void {
    if (!command.name) return;
    const name = literalText(command.name);
    const [first, ...others] = command.args;
    const wrapped = first && literalText(first);
    const wrapsBuiltin = OWN_BUILTINS.has(wrapped ?? "") || LOADS_CODE.test(wrapped ?? "");
    if (name === undefined || name.includes("/")) {
      command.args = [command.name, ...command.args];
      command.name = wordOf(name === undefined ? DISPATCH : LAUNCH);
    } else if (OWN_BUILTINS.has(name)) {
      if (!functions.includes(name) && !isPlainTest(command)) command.name = wordOf(OWN_BUILTINS.get(name)!);
    } else if (!first) return;
    else if (name === "eval") this.#routeEval(command);
    else if (LOADS_CODE.test(name)) this.#routeSource(command);
    else if ((name === "builtin" || name === "command") && wrapsBuiltin) {
      command.name = first;
      command.args = others;
      this.#routeCommand(command, []);
    } else if ((name === "exec" || name === "command") && (wrapped?.includes("/") ?? true)) {
      command.args = [wordOf(LAUNCH), ...command.args];
    }
  }

  #routeEval(command: SimpleCommand): void {
    if (command.assignments.length > 0) throw shellLacks("an assignment before eval");
    const group = commandFrom(`{ ${LOAD_TEXT} ${this.#slots.length}; { :; }; }`);
    this.#slots.push(nodesOf("Group", group)[1]!);
    simpleCommands(group)[0]!.args.push(...command.args);
    replaceNode(command, { ...group, redirections: command.redirections });
  }

  /** The file runs as a function, so that it has arguments and may `return`. */
  #routeSource(command: SimpleCommand): void {
    const [path, ...args] = command.args;
    const group = commandFrom(
      `{ ${LOAD_FILE} ${this.#slots.length}; ${SOURCED}() { :; }; ${SOURCED} "$@"; }`,
    );
    this.#slots.push(nodesOf("Group", group)[1]!);
    const [load, , call] = simpleCommands(group);
    load!.args.push(path!);
    call!.assignments = command.assignments;
    if (args.length > 0) call!.args = args;
    replaceNode(command, { ...group, redirections: command.redirections });
  }

  #loadText({ args: [slot, ...words] }: ToolCall): ExecResult {
    const script = parseLoaded(words.join(" "), "the text of eval");
    // Under `set -e`, a failed `a && b` at the end of the text ends the script.
    script.statements.push(...parseShell("(exit $?)").statements);
    return this.#fill(Number(slot), script);
  }

  #loadFile(call: ToolCall): ExecResult {
    const [slot, path = ""] = call.args;
    const script = parseLoaded(readScript(call, path), path);
    const variable = `${SCRIPT_NAME}_${++this.#loadedFiles}`;
    renameBashSource(script, variable);
    declareGlobally(script);
    script.statements.unshift(
      ...parseShell(`unset -f ${SOURCED}; ${variable}=${shellQuote(path)}`).statements,
    );
    script.statements.push(...parseShell("return $?").statements);
    return this.#fill(Number(slot), script);
  }

  #fill(slot: number, script: Script): ExecResult {
    this.route(script, true);
    this.#slots[slot]!.body = script.statements;
    return result(0);
  }
}

function parseLoaded(source: string, name: string): Script {
  const problem = syntaxProblem(source);
  if (problem !== undefined) {
    throw new Blocked(`${name} cannot be parsed: ${snippet(problem, 160)}`, "Mend it");
  }
  return parseShell(source);
}

/** A name that is known only at run time may be a path, a function or a builtin, so a shell function decides. */
function dispatcher(): string {
  const builtins = [...OWN_BUILTINS].map(([name, tool]) => `'${name}') ${tool} "\${@:2}";;`);
  const cases = ['"") ;;', `*/*) ${LAUNCH} "$@";;`, ...builtins, '*) "$1" "${@:2}";;'];
  return `${DISPATCH}() { case "$1" in ${cases.join(" ")} esac; }`;
}

/** just-bash does not know the file that code came from, so `variable` holds its name. */
function renameBashSource(script: Script, variable: string): void {
  for (const expansion of nodesOf("ParameterExpansion", script)) {
    if (/^BASH_SOURCE(?:\[0\])?$/.test(expansion.parameter)) expansion.parameter = variable;
  }
}

/** What a sourced file declares outside its functions must outlast it. */
function declareGlobally(script: Script): void {
  const inFunctions = new Set(simpleCommands(nodesOf("FunctionDef", script)));
  for (const command of simpleCommands(script)) {
    const name = command.name && literalText(command.name);
    if ((name === "declare" || name === "typeset") && !inFunctions.has(command)) {
      command.args.unshift(wordOf("-g"));
    }
  }
}
