// just-bash reports a missing script only as status 127, which a check can hide. So before a script
// runs, each command that names a file is routed through a tool of ours that can block the check.
import { Bash } from "just-bash/browser";
import { correctScript } from "./corrections.ts";
import { literalText, nodesOf, outputOf, parseShell, type Script, simpleCommands, wordOf } from "./syntax.ts";
import { OWN_BUILTINS } from "./tools/inserted_commands.ts";

export const LAUNCH = "__launch";
export const SOURCE_PATH = "__source_path";
export const REWRITE = "__rewrite";
const DISPATCH = "__dispatch";

/** Rewrites `script` in place. */
export function routeCommands(script: Script): void {
  correctScript(script);
  const functions = nodesOf("FunctionDef", script).map(({ name }) => name);
  let dispatches = false;
  for (const command of simpleCommands(script)) {
    if (!command.name) continue;
    const name = literalText(command.name);
    const [first, ...others] = command.args;
    const wrapped = first && literalText(first);
    if (name === undefined || name.includes("/")) {
      dispatches ||= name === undefined;
      command.args = [command.name, ...command.args];
      command.name = wordOf(name === undefined ? DISPATCH : LAUNCH);
    } else if (OWN_BUILTINS.has(name) && !functions.includes(name)) {
      command.name = wordOf(OWN_BUILTINS.get(name)!);
    } else if (!first) continue;
    else if (name === "source" || name === ".") command.args = [outputOf(SOURCE_PATH, [first]), ...others];
    else if (name === "eval") command.args = [outputOf(REWRITE, command.args)];
    else if ((name === "builtin" || name === "command") && OWN_BUILTINS.has(wrapped ?? "")) {
      command.name = wordOf(OWN_BUILTINS.get(wrapped!)!);
      command.args = others;
    } else if ((name === "exec" || name === "command") && (wrapped?.includes("/") ?? true)) {
      command.args = [wordOf(LAUNCH), ...command.args];
    }
  }
  if (dispatches) script.statements.unshift(...parseShell(dispatcher()).statements);
}

/** A name that is known only at run time may be a path, a function or a builtin, so a shell function decides. */
function dispatcher(): string {
  const builtins = [...OWN_BUILTINS].map(([name, tool]) => `'${name}') ${tool} "\${@:2}";;`);
  return `${DISPATCH}() { case "$1" in "") ;; */*) ${LAUNCH} "$@";; ${
    builtins.join(" ")
  } *) "$1" "\${@:2}";; esac; }`;
}

/**
 * Applies `routeCommands` to source text. `eval` and `source` need this, because they parse their text
 * themselves.
 */
export function routedSource(source: string): string {
  const rewriter = new Bash({ commands: [] });
  const unchanged = rewriter.transform(source).script;
  rewriter.registerTransformPlugin({ name: "route", transform: ({ ast }) => (routeCommands(ast), { ast }) });
  const { script } = rewriter.transform(source);
  return script === unchanged ? source : script;
}
