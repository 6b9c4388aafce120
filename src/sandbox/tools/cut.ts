// GNU cut, for which a character is a byte.
import { textAsLatin1 } from "../latin1.ts";
import { lacksOption } from "../session.ts";
import { Inputs, joinRecords } from "./inputs.ts";
import { type ExecResult, type OptionTable, parseOrBlock, result, type ToolCall } from "./tool.ts";

const OPTIONS: OptionTable = {
  flags: "s",
  valued: "bcdf",
  long: {
    "bytes=": "b",
    "characters=": "c",
    "delimiter=": "d",
    "fields=": "f",
    "only-delimited": "s",
    "complement": "",
  },
};

export function cut(call: ToolCall): ExecResult {
  const parsed = parseOrBlock(call, OPTIONS);
  const options = new Map(parsed.options);
  const list = options.get("f") ?? options.get("c") ?? options.get("b");
  if (list === undefined) {
    return result(1, "", "cut: you must specify a list of bytes, characters, or fields\n");
  }
  const delimiter = options.has("f") ? textAsLatin1(options.get("d") ?? "\t") || "\0" : "";
  if (delimiter.length > 1) return result(1, "", "cut: the delimiter must be a single character\n");
  if (delimiter === "\n") throw lacksOption("cut", "a line break as the delimiter");
  const ranges = list.split(",").map(rangeOf);
  const isKept = (_: string, at: number): boolean =>
    ranges.some(([from, to]) => at + 1 >= from && at + 1 <= to) !== options.has("complement");

  const inputs = new Inputs(call, parsed.operands);
  const lines = inputs.lines().flatMap((line) => {
    if (!line.includes(delimiter)) return options.has("s") ? [] : line;
    return line.split(delimiter).filter(isKept).join(delimiter);
  });
  return inputs.result(joinRecords(lines));
}

function rangeOf(text: string): [number, number] {
  const [, first = "", dash, last = ""] = /^([1-9]\d*)?(-)?([1-9]\d*)?$/.exec(text) ?? [];
  const from = Number(first || 1);
  const to = dash ? Number(last || Infinity) : from;
  if (first + last === "" || to < from) throw lacksOption("cut", `the list ${text}`);
  return [from, to];
}
