// Bash's `test` and `[`. A mistake in the arguments, such as a number that is none, ends with status 2.
import { compareText } from "../../core/collections.ts";
import { shellLacks, type ViewEntry } from "../session.ts";
import { type ExecResult, result, type ToolCall } from "./tool.ts";

const TROUBLE = 2;
const UNARY = /^-[a-hknoprstuvwxzGLNORS]$/;
const BINARY = /^(?:==?|!=|[<>]|-(?:eq|ne|lt|le|gt|ge|nt|ot|ef))$/;
const MODE_BITS: Record<string, number> = {
  "-r": 0o444,
  "-w": 0o222,
  "-x": 0o111,
  "-u": 0o4000,
  "-g": 0o2000,
  "-k": 0o1000,
};

class BadArguments extends Error {}

export function test(call: ToolCall): ExecResult {
  const { name, args } = call;
  try {
    if (name === "[" && args.at(-1) !== "]") throw new BadArguments("missing `]'");
    return result(evaluate(call, name === "[" ? args.slice(0, -1) : args) ? 0 : 1);
  } catch (error) {
    if (error instanceof BadArguments) return result(TROUBLE, "", `bash: ${name}: ${error.message}\n`);
    throw error;
  }
}

export function compareIntegers(left: bigint, operator: string, right: bigint): boolean {
  const holding = left < right ? "-lt -le -ne" : left > right ? "-gt -ge -ne" : "-eq -le -ge";
  return holding.includes(operator);
}

/** POSIX decides by the number of arguments, up to four. */
function evaluate(call: ToolCall, args: readonly string[]): boolean {
  const [first = "", second = "", third = ""] = args;
  if (args.length <= 1) return first !== "";
  if (args.length === 3 && BINARY.test(second)) return binary(call, first, second, third);
  if (args.length === 3 && second === "-a") return first !== "" && third !== "";
  if (args.length === 3 && second === "-o") return first !== "" || third !== "";
  if (args.length <= 4 && first === "!") return !evaluate(call, args.slice(1));
  if (args.length === 2) return unary(call, first, second);
  if (args.length <= 4 && first === "(" && args.at(-1) === ")") return evaluate(call, args.slice(1, -1));
  const rest = [...args];
  const holds = anyOf(call, rest);
  if (rest.length > 0) throw new BadArguments("too many arguments");
  return holds;
}

/** Bash evaluates both sides of -o and -a, so a mistake on either counts. */
function anyOf(call: ToolCall, rest: string[]): boolean {
  const holds = allOf(call, rest);
  if (rest[0] !== "-o") return holds;
  rest.shift();
  return anyOf(call, rest) || holds;
}

function allOf(call: ToolCall, rest: string[]): boolean {
  const holds = term(call, rest);
  if (rest[0] !== "-a") return holds;
  rest.shift();
  return allOf(call, rest) && holds;
}

function term(call: ToolCall, rest: string[]): boolean {
  const first = rest.shift();
  if (first === undefined) throw new BadArguments("argument expected");
  if (first === "!") return !term(call, rest);
  if (first === "(") {
    const holds = anyOf(call, rest);
    if (rest.shift() !== ")") throw new BadArguments("`)' expected");
    return holds;
  }
  if (rest.length >= 2 && BINARY.test(rest[0]!)) return binary(call, first, rest.shift()!, rest.shift()!);
  return rest.length >= 1 && UNARY.test(first) ? unary(call, first, rest.shift()!) : first !== "";
}

function unary({ session, shell }: ToolCall, operator: string, operand: string): boolean {
  if (!UNARY.test(operator)) throw new BadArguments(`${operator}: unary operator expected`);
  if (operator === "-z") return operand === "";
  if (operator === "-n") return operand !== "";
  if (operator === "-t") return false;
  if (operator === "-v" && /^\w+$/.test(operand)) return shell.env.has(operand);
  if (operator === "-o") return (shell.env.get("SHELLOPTS") ?? "").split(":").includes(operand);
  if (/[vNOGR]/.test(operator)) throw shellLacks(`test ${operator} ${operand}`);

  const asksForLink = operator === "-L" || operator === "-h";
  const entry = session.find(shell.cwd, operand, !asksForLink);
  if (!entry) return false;
  const { kind } = entry.node;
  if (asksForLink) return kind === "symlink";
  if (operator === "-e" || operator === "-a") return true;
  if (operator === "-f") return kind === "file";
  if (operator === "-d") return kind === "folder";
  if (operator === "-s") return kind === "folder" || entry.node.info().size > 0;
  if (operator in MODE_BITS) return (entry.node.info().mode & MODE_BITS[operator]!) !== 0;
  if (entry.path === "/dev/null") return operator === "-c";
  if (kind === "special") throw shellLacks(`test ${operator} on a special file`);
  return false;
}

function binary({ session, shell }: ToolCall, left: string, operator: string, right: string): boolean {
  if (operator === "=" || operator === "==") return left === right;
  if (operator === "!=") return left !== right;
  if (operator === "<") return compareText(left, right) < 0;
  if (operator === ">") return compareText(left, right) > 0;
  if (!["-nt", "-ot", "-ef"].includes(operator)) {
    return compareIntegers(integerOf(left), operator, integerOf(right));
  }
  const one = session.find(shell.cwd, left);
  const other = session.find(shell.cwd, right);
  if (operator === "-ef") return one !== undefined && one.path === other?.path;
  return operator === "-nt" ? timeOf(one) > timeOf(other) : timeOf(one) < timeOf(other);
}

function timeOf(entry: ViewEntry | undefined): number {
  return entry?.node.info().mtime.getTime() ?? -Infinity;
}

function integerOf(text: string): bigint {
  const value = /^\s*[-+]?\d+[ \t]*$/.test(text) ? BigInt(text) : undefined;
  if (value !== undefined && BigInt.asIntN(64, value) === value) return value;
  throw new BadArguments(`${text}: integer expression expected`);
}
