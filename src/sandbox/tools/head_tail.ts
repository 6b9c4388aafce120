// GNU head and tail.
import { textAsLatin1 } from "../latin1.ts";
import { lacksOption } from "../session.ts";
import { Inputs, linesWithEnds } from "./inputs.ts";
import { type ExecResult, type OptionTable, parseOrBlock, result, type ToolCall } from "./tool.ts";

const OPTIONS: OptionTable = {
  flags: "qv",
  valued: "cn",
  long: { "bytes=": "c", "lines=": "n", "quiet": "q", "silent": "q", "verbose": "v" },
};
const UNITS: Record<string, number> = { "": 1, "k": 1 << 10, "K": 1 << 10, "M": 1 << 20 };

export function headOrTail(call: ToolCall): ExecResult {
  const { name } = call;
  const { options, operands } = parseOrBlock({ ...call, args: withNamedCount(call) }, OPTIONS);
  const [unit, amount] = options.findLast(([option]) => option === "c" || option === "n") ?? ["n", "10"];
  const [, sign = "", digits, suffix = ""] = /^\s*([-+]?)(\d+)([A-Za-z]*)$/.exec(amount) ?? [];
  if (digits === undefined) return result(1, "", `${name}: invalid number: '${amount}'\n`);
  if (!Object.hasOwn(UNITS, suffix)) throw lacksOption(name, `the unit ${suffix}`);
  const count = Number(digits) * UNITS[suffix]!;
  const bounds = (length: number): [number, number] => {
    const fromEnd = Math.max(0, length - count);
    if (name === "head") return [0, sign === "-" ? fromEnd : count];
    return [sign === "+" ? Math.max(0, count - 1) : fromEnd, length];
  };
  const partOf = (bytes: string): string => {
    if (unit === "c") return bytes.slice(...bounds(bytes.length));
    const lines = linesWithEnds(bytes);
    return lines.slice(...bounds(lines.length)).join("");
  };

  const titles = options.findLast(([option]) => option === "q" || option === "v")?.[0];
  const hasTitles = titles ? titles === "v" : operands.length > 1;
  const inputs = new Inputs(call, operands);
  const parts = inputs.files.map((file) =>
    (hasTitles ? `==> ${textAsLatin1(file.name)} <==\n` : "") + partOf(file.bytes)
  );
  return inputs.result(parts.join(hasTitles ? "\n" : ""));
}

/** Spells the old forms `head -5` and `tail +5` with -n. */
function withNamedCount({ name, args }: ToolCall): string[] {
  const [first = "", ...others] = args;
  if (/^-\d+$/.test(first)) return ["-n", first.slice(1), ...others];
  return name === "tail" && /^\+\d+$/.test(first) ? ["-n", ...args] : args;
}
