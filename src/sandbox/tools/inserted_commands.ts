// The commands that a script calls after `corrections/` and `routing.ts` have rewritten it.
import { quoted } from "../../text/secrets.ts";
import { latin1AsStrictText } from "../latin1.ts";
import { Blocked } from "../protocol.ts";
import { shellLacks } from "../session.ts";
import { calculate } from "./arithmetic.ts";
import { compareIntegers, test } from "./test.ts";
import { type ExecResult, result, runSource, type Tool, type ToolCall } from "./tool.ts";

export const ARITHMETIC = "__arithmetic";
export const CHECK_REGEX = "__check_regex";
export const COMPARE = "__compare";
export const DECODE = "__decode";
export const FOLDERS = "__folders";
export const HOLDS = "__holds";

/** A builtin of just-bash wins over a tool of the same name, so ours have other names. */
export const OWN_BUILTINS: ReadonlyMap<string, string> = new Map([
  ["test", "__test"],
  ["[", "__bracket"],
  ["compgen", "__compgen"],
  ["wait", "__wait"],
]);

export const INSERTED_COMMANDS: Record<string, Tool> = {
  __test: (call) => test({ ...call, name: "test" }),
  __bracket: (call) => test({ ...call, name: "[" }),
  __compgen: compgen,
  __wait: wait,
  [ARITHMETIC]: arithmetic,
  [CHECK_REGEX]: checkRegex,
  [COMPARE]: compare,
  [DECODE]: decode,
  [FOLDERS]: folders,
  [HOLDS]: (call) => result(valueOf(call, call.args.join(" ")) ? 0 : 1),
};

function compgen(call: ToolCall): Promise<ExecResult> {
  const [option, pattern = "", ...others] = call.args;
  if (option !== "-G" || others.length > 0) throw shellLacks("compgen, except with -G");
  const word = pattern.replace(/[^\w*?/.[\]!-]/gu, "\\$&");
  const list = `for name in ${word}; do if [ -e "$name" ]; then found=1; printf '%s\\n' "$name"; fi; done`;
  return runSource(call, `found=; ${list}; [ -n "$found" ]`);
}

function wait({ args }: ToolCall): ExecResult {
  if (args.length > 0) throw shellLacks("the exit status of a job in the background");
  return result(0);
}

/** Undefined if Bash refuses the expression. */
function valueOf({ shell }: ToolCall, expression: string): bigint | undefined {
  const refusesUnset = shell.env.get("SHELLOPTS")?.includes("nounset");
  return calculate(expression, (name) => {
    const value = shell.env.get(name);
    if (value === undefined && refusesUnset) {
      throw shellLacks(`the error of set -u for ${name} in arithmetic`);
    }
    return value ?? "";
  });
}

function arithmetic(call: ToolCall): ExecResult {
  const expression = call.args.join(" ");
  const value = valueOf(call, expression);
  if (value !== undefined) return result(0, String(value));
  throw new Blocked(
    `Bash cannot calculate ${quoted(expression.trim())}`,
    "Make the check test its numbers before it uses them",
  );
}

/** Prints something if a comparison of `[[` holds. One with a broken number does not. */
function compare(call: ToolCall): ExecResult {
  const [leftText = "", operator = "", rightText = ""] = call.args;
  const left = valueOf(call, leftText);
  const right = valueOf(call, rightText);
  const holds = left !== undefined && right !== undefined && compareIntegers(left, operator, right);
  return result(0, holds ? "true" : "");
}

/** just-bash reads the regex of `=~` in another dialect. */
function checkRegex({ args: [pattern = ""] }: ToolCall): ExecResult {
  const escape = /\\[<>`'1-9]|\\(?![bBsSwW])[A-Za-z]/.exec(pattern.replaceAll("\\\\", ""))?.[0];
  if (escape) throw shellLacks(`${escape} in the regex of =~`);
  return result(0);
}

/** Decodes the variables that `read` has set, and ends with the status that it is given. */
async function decode({ args: [status, ...names], shell }: ToolCall): Promise<ExecResult> {
  const [first, array = "", ...items] = names;
  const values = first === "-a" ? items : names.map((name) => shell.env.get(name) ?? "");
  for (const [at, value] of values.entries()) {
    const text = latin1AsStrictText(value) ?? value;
    if (text === value) continue;
    if (first === "-a") await shell.assignShellVariable!(array, text, String(at));
    else await shell.assignShellVariable!(names[at]!, text);
  }
  return result(Number(status));
}

/** Prints the folders among the matches of a pattern, each with its slash. The shell then splits them again. */
function folders({ args: [pattern = "", ...matches], session, shell }: ToolCall): ExecResult {
  const paths = matches.filter((path) => session.find(shell.cwd, path)?.node.kind === "folder");
  const awkward = paths.find((path) => /[\s*?[]/.test(path));
  if (awkward) throw shellLacks(`a pattern that ends in / and matches ${quoted(awkward)}`);
  if (shell.env.get("IFS")?.includes("\n") === false) {
    throw shellLacks("a pattern that ends in / under this IFS");
  }
  if (paths.length > 0) return result(0, paths.map((path) => path.replace(/\/?$/, "/")).join("\n"));
  // The shell expands the pattern again, and the dot keeps it from matching the files.
  return result(0, matches[0] === pattern ? pattern : `${pattern}.`);
}
