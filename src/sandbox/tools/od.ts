// GNU od, for the formats that show one byte at a time.
import { lacksOption } from "../session.ts";
import { CONTROL_ESCAPES } from "./escapes.ts";
import { Inputs, joinRecords } from "./inputs.ts";
import { type ExecResult, parseOrBlock, type ToolCall } from "./tool.ts";

const WIDTH = 16;
const FORMATS: Record<string, (code: number) => string> = {
  x1: (code) => code.toString(16).padStart(2, "0"),
  o1: (code) => code.toString(8).padStart(3, "0"),
  u1: (code) => String(code).padStart(3),
  c: (code) => characterOf(code).padStart(3),
};
const SHORT_FORMATS: Record<string, string> = { b: "o1", c: "c" };
const ADDRESSES: Record<string, (offset: number) => string> = {
  n: () => "",
  o: (offset) => offset.toString(8).padStart(7, "0"),
  d: (offset) => String(offset).padStart(7, "0"),
  x: (offset) => offset.toString(16).padStart(6, "0"),
};

export function od(call: ToolCall): ExecResult {
  const parsed = parseOrBlock(call, { flags: "bcv", valued: "ANt", long: {} });
  const options = new Map(parsed.options);
  const formats = parsed.options.flatMap(([option, value]) =>
    option === "t" ? value : SHORT_FORMATS[option] ?? []
  );
  const format = FORMATS[formats.join()];
  if (!format || !Object.hasOwn(FORMATS, formats.join())) {
    throw lacksOption("od", "any format but one of -b, -c, -tx1 and -tu1");
  }
  const address = ADDRESSES[options.get("A") ?? "o"];
  const limit = options.get("N");
  if (!address || !/^[1-9]\d*$/.test(limit ?? "1")) throw lacksOption("od", "this value of -A or -N");

  const inputs = new Inputs(call, parsed.operands);
  if (inputs.files.length === 0) return inputs.result("");
  const bytes = inputs.files.map((file) => file.bytes).join("").slice(0, Number(limit ?? Infinity));
  const lines: string[] = [];
  for (let at = 0; at < bytes.length; at += WIDTH) {
    const row = bytes.slice(at, at + WIDTH);
    const repeats = !options.has("v") && at > 0 && row === bytes.slice(at - WIDTH, at);
    if (!repeats) lines.push([address(at), ...[...row].map((byte) => format(byte.charCodeAt(0)))].join(" "));
    else if (lines.at(-1) !== "*") lines.push("*");
  }
  return inputs.result(joinRecords([...lines, address(bytes.length)].filter(Boolean)));
}

function characterOf(code: number): string {
  const character = String.fromCharCode(code);
  if (/[ -~]/.test(character)) return character;
  const name = code === 0
    ? "0"
    : Object.keys(CONTROL_ESCAPES).find((key) => CONTROL_ESCAPES[key] === character);
  return name ? `\\${name}` : FORMATS.o1!(code);
}
