// Bash's arithmetic without assignments, on integers of 64 bits. just-bash takes a missing operand for 0.

const TOKEN = /\d+#\w+|\w+|\*\*|<<|>>|[<>=!]=|&&|\|\||\S/g;
/** From the weakest to the strongest. */
const LEVELS = [",", "?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %", "**"];
const MAX_DEPTH = 50;
const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz";
const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  ",": (_, b) => b,
  "||": (a, b) => a !== 0n || b !== 0n,
  "&&": (a, b) => a !== 0n && b !== 0n,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "<<": (a, b) => a << (b & 63n),
  ">>": (a, b) => a >> (b & 63n),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": power,
};

type Variables = (name: string) => string;
/** A value is worked out only when it is needed, so that `n > 0 && 10 / n` is no error. */
type Value = () => bigint;

/** Undefined if Bash refuses the expression. */
export function calculate(expression: string, variables: Variables): bigint | undefined {
  try {
    return evaluate(expression, variables, 0);
  } catch (error) {
    // BigInt throws one too, for a division by zero.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function evaluate(expression: string, variables: Variables, depth: number): bigint {
  const tokens: string[] = expression.match(TOKEN) ?? [];
  if (tokens.length === 0) return 0n;
  if (depth > MAX_DEPTH) throw new RangeError("a variable names itself");

  const before = (closing: string): Value => {
    const value = operation(0);
    if (tokens.shift() !== closing) throw new RangeError(`${closing} is missing`);
    return value;
  };
  const operand = (): Value => {
    const token = tokens.shift() ?? "";
    if (token === "(") return before(")");
    if (/^[A-Za-z_]/.test(token)) return () => evaluate(variables(token), variables, depth + 1);
    if (!/^[-+!~]$/.test(token)) {
      const number = numberOf(token);
      return () => number;
    }
    const value = operand();
    if (token === "!") return () => BigInt(value() === 0n);
    return token === "+" ? value : () => token === "-" ? -value() : ~value();
  };
  const operation = (level: number): Value => {
    if (level === LEVELS.length) return operand();
    let value = operation(level + 1);
    while (LEVELS[level]!.split(" ").includes(tokens[0]!)) {
      const operator = tokens.shift()!;
      if (operator === "?") value = chosen(value, before(":"), operation(level));
      else value = combined(value, operator, operation(operator === "**" ? level : level + 1));
    }
    return value;
  };
  const value = operation(0);
  if (tokens.length > 0) throw new RangeError("an operator is missing");
  return value();
}

/** It keeps 64 bits at each step, so that a large exponent takes no time. */
function power(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) throw new RangeError("the exponent is negative");
  if (exponent === 0n) return 1n;
  const half = power(base, exponent / 2n);
  return BigInt.asIntN(64, half * half * (exponent % 2n === 1n ? base : 1n));
}

function chosen(condition: Value, one: Value, other: Value): Value {
  return () => condition() !== 0n ? one() : other();
}

function combined(left: Value, operator: string, right: Value): Value {
  return () => {
    const first = left();
    const isDecided = (operator === "&&" && first === 0n) || (operator === "||" && first !== 0n);
    return BigInt.asIntN(64, BigInt(OPERATIONS[operator]!(first, isDecided ? 0n : right())));
  };
}

function numberOf(token: string): bigint {
  const [, prefix = "", digits] = /^(?=\d)(\d+#|0x|0(?=\d))?(\w+)$/.exec(token.toLowerCase()) ?? [];
  const base = prefix.endsWith("#") ? parseInt(prefix) : prefix === "0x" ? 16 : prefix === "0" ? 8 : 10;
  const values = [...digits ?? "?"].map((digit) => DIGITS.slice(0, base).indexOf(digit));
  if (values.includes(-1)) throw new RangeError(`${token} is no number`);
  return BigInt.asIntN(64, values.reduce((sum, value) => sum * BigInt(base) + BigInt(value), 0n));
}
