// GNU sort in the C locale, which orders by bytes.
import { compareText } from "../../core/collections.ts";
import { lacksOption } from "../session.ts";
import { Inputs, joinRecords } from "./inputs.ts";
import { type ExecResult, type OptionTable, parseOrBlock, result, type ToolCall } from "./tool.ts";

const OPTIONS: OptionTable = {
  flags: "bcCdfhMnrsuVz",
  valued: "kot",
  long: {
    "check": "c",
    "dictionary-order": "d",
    "field-separator=": "t",
    "human-numeric-sort": "h",
    "ignore-case": "f",
    "ignore-leading-blanks": "b",
    "key=": "k",
    "month-sort": "M",
    "numeric-sort": "n",
    "output=": "o",
    "reverse": "r",
    "stable": "s",
    "unique": "u",
    "version-sort": "V",
    "zero-terminated": "z",
  },
};
const KEY = /^([1-9]\d*)(?:\.([1-9]\d*))?([bdfhMnrV]*)(?:,([1-9]\d*)(?:\.([1-9]\d*))?([bdfhMnrV]*))?$/;
const MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");
const TROUBLE = 2;

type Order = (a: string, b: string) => number;

export async function sort(call: ToolCall): Promise<ExecResult> {
  const parsed = parseOrBlock(call, OPTIONS);
  const options = new Map(parsed.options);
  const flags = [...options.keys()].join("");
  const separator = options.get("t");
  if (separator !== undefined && separator.length !== 1) {
    throw lacksOption("sort", `the separator ${separator}`);
  }
  const keys = parsed.options.filter(([option]) => option === "k").map(([, key]) => key);
  const orders = (keys.length > 0 ? keys : ["1"]).map((key) => orderByKey(key, flags, separator));
  if (!/[su]/.test(flags)) orders.push(orderOf(options.has("r") ? "r" : ""));
  const order: Order = (a, b) => orders.reduce((found, next) => found || next(a, b), 0);

  const end = options.has("z") ? "\0" : "\n";
  const inputs = new Inputs(call, parsed.operands);
  if (!inputs.isComplete) return inputs.result("", TROUBLE);
  const lines = inputs.lines(end);
  const follows = (line: string, at: number): boolean =>
    at === 0 || order(lines[at - 1]!, line) < (options.has("u") ? 0 : 1);
  if (/[cC]/.test(flags)) {
    return lines.every(follows) ? result(0) : result(1, "", options.has("c") ? "sort: disorder\n" : "");
  }
  const sorted = joinRecords(lines.sort(order).filter(follows), end);
  if (!options.has("o")) return inputs.result(sorted);
  const { fs, cwd } = call.shell;
  await fs.writeFile(fs.resolvePath(cwd, options.get("o")!), sorted, "binary");
  return result(0);
}

function orderByKey(key: string, globalFlags: string, separator: string | undefined): Order {
  const match = KEY.exec(key);
  if (!match) throw lacksOption("sort", `the key ${key}`);
  const [, firstField, firstByte = 1, firstFlags = "", lastField, lastByte, lastFlags = ""] = match;
  const flags = firstFlags + lastFlags || globalFlags;
  const partOf = (line: string): string => {
    if (key === "1" && !flags.includes("b")) return line;
    // Without a separator, the blanks before a field are part of it.
    const fields = separator ? line.split(separator) : line.match(/[ \t]*[^ \t]+|[ \t]+/g) ?? [];
    const endOf = (field: number): number => fields.slice(0, field).join(separator ?? "").length;
    const startOf = (field: number): number => {
      const start = endOf(field - 1) + (separator && field > 1 ? 1 : 0);
      return start + (flags.includes("b") ? line.slice(start).search(/[^ \t]|$/) : 0);
    };
    const last = Number(lastField ?? Infinity);
    const end = lastByte ? startOf(last) + Number(lastByte) : endOf(last);
    return line.slice(startOf(Number(firstField)) + Number(firstByte) - 1, end);
  };
  const order = orderOf(flags);
  return (a, b) => order(partOf(a), partOf(b));
}

function orderOf(flags: string): Order {
  const prepare = (text: string): string => {
    const kept = flags.includes("d") ? text.replace(/[^A-Za-z\d \t]/g, "") : text;
    return flags.includes("f") ? kept.replace(/[a-z]+/g, (letters) => letters.toUpperCase()) : kept;
  };
  const ascending: Order = (a, b) => {
    if (flags.includes("n")) return numberOf(a) - numberOf(b);
    if (flags.includes("h")) return unitOf(a) - unitOf(b) || numberOf(a) - numberOf(b);
    if (flags.includes("M")) return monthOf(a) - monthOf(b);
    return (flags.includes("V") ? compareVersions : compareText)(prepare(a), prepare(b));
  };
  const direction = flags.includes("r") ? -1 : 1;
  return (a, b) => direction * Math.sign(ascending(a, b));
}

function numberOf(text: string): number {
  return Number(/^[ \t]*-?\d*\.?\d*/.exec(text)![0]) || 0;
}

function unitOf(text: string): number {
  const unit = /^[ \t]*-?[\d.]+([kKMGTPE])/.exec(text)?.[1]?.toUpperCase() ?? " ";
  return Math.sign(numberOf(text)) * " KMGTPE".indexOf(unit);
}

function monthOf(text: string): number {
  return MONTHS.indexOf(text.trimStart().slice(0, 3).toUpperCase());
}

/** Hidden names come first, and endings such as `.tar.gz` count only where the rest is equal. */
function compareVersions(a: string, b: string): number {
  const rank = (text: string): number => text === "" ? 0 : text.startsWith(".") ? 1 : 2;
  const stem = (text: string): string => text.replace(/(?<=.)(?:\.[A-Za-z~][A-Za-z\d~]*)+$/, "");
  return rank(a) - rank(b) || compareVersionParts(stem(a), stem(b)) || compareVersionParts(a, b);
}

function compareVersionParts(a: string, b: string): number {
  const left = a.split(/(\d+)/);
  const right = b.split(/(\d+)/);
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const one = left[at] ?? "";
    const other = right[at] ?? "";
    const found = at % 2 === 1 ? Number(one) - Number(other) : compareText(weighed(one), weighed(other));
    if (found !== 0) return found;
  }
  return 0;
}

/** A tilde sorts before the end of the text, and a letter before any other sign. */
function weighed(text: string): string {
  const weigh = (sign: string): string => sign === "~" ? "\0" : String.fromCharCode(sign.charCodeAt(0) + 256);
  return `${text.replace(/[^A-Za-z]/g, weigh)}\x01`;
}
