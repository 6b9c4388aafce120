// GNU sort in the C locale, which orders by bytes.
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

/** Each line's values are worked out once, and then compared with `<`. */
interface SortKey {
  read(line: string): string | number;
  isReversed: boolean;
}

interface Row {
  line: string;
  values: (string | number)[];
}

export async function sort(call: ToolCall): Promise<ExecResult> {
  const parsed = parseOrBlock(call, OPTIONS);
  const options = new Map(parsed.options);
  const flags = [...options.keys()].join("");
  const separator = options.get("t");
  if (separator !== undefined && separator.length !== 1) {
    throw lacksOption("sort", `the separator ${separator}`);
  }
  const written = parsed.options.filter(([option]) => option === "k").map(([, key]) => key);
  const keys = (written.length > 0 ? written : ["1"]).flatMap((key) => keysFor(key, flags, separator));
  if (!/[su]/.test(flags)) keys.push({ read: (line) => line, isReversed: options.has("r") });
  const order = (a: Row, b: Row): number => {
    const at = a.values.findIndex((value, place) => value !== b.values[place]);
    if (at < 0) return 0;
    const isLess = a.values[at]! < b.values[at]!;
    return isLess === keys[at]!.isReversed ? 1 : -1;
  };

  const end = options.has("z") ? "\0" : "\n";
  const inputs = new Inputs(call, parsed.operands);
  if (!inputs.isComplete) return inputs.result("", TROUBLE);
  const rows = inputs.lines(end).map((line): Row => ({ line, values: keys.map((key) => key.read(line)) }));
  const follows = (row: Row, at: number): boolean =>
    at === 0 || order(rows[at - 1]!, row) < (options.has("u") ? 0 : 1);
  if (/[cC]/.test(flags)) {
    return rows.every(follows) ? result(0) : result(1, "", options.has("c") ? "sort: disorder\n" : "");
  }
  const sorted = joinRecords(rows.sort(order).filter(follows).map(({ line }) => line), end);
  if (!options.has("o")) return inputs.result(sorted);
  const { fs, cwd } = call.shell;
  await fs.writeFile(fs.resolvePath(cwd, options.get("o")!), sorted, "binary");
  return result(0);
}

function keysFor(key: string, globalFlags: string, separator: string | undefined): SortKey[] {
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
  return readersFor(flags).map((read) => ({
    read: (line) => read(partOf(line)),
    isReversed: flags.includes("r"),
  }));
}

function readersFor(flags: string): SortKey["read"][] {
  if (flags.includes("n")) return [numberOf];
  if (flags.includes("h")) return [unitOf, numberOf];
  if (flags.includes("M")) return [monthOf];
  return [(text) => {
    const kept = flags.includes("d") ? text.replace(/[^A-Za-z\d \t]/g, "") : text;
    const folded = flags.includes("f") ? kept.replace(/[a-z]+/g, (letters) => letters.toUpperCase()) : kept;
    return flags.includes("V") ? versionOf(folded) : folded;
  }];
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
function versionOf(text: string): string {
  const rank = text === "" ? 0 : text.startsWith(".") ? 1 : 2;
  const stem = text.replace(/(?<=.)(?:\.[A-Za-z~][A-Za-z\d~]*)+$/, "");
  const sortable = sortableVersion(stem);
  return rank + sortable + (stem === text ? sortable : sortableVersion(text));
}

/** Each number is preceded by its length, so that 10 comes after 9. */
function sortableVersion(text: string): string {
  return text.replace(
    /(\D*)0*(\d*)/g,
    (_, letters: string, digits: string) => weighed(letters) + String.fromCharCode(digits.length) + digits,
  );
}

/** A tilde sorts before the end of the text, and a letter before any other sign. */
function weighed(text: string): string {
  const weigh = (sign: string): string => sign === "~" ? "\0" : String.fromCharCode(sign.charCodeAt(0) + 256);
  return `${text.replace(/[^A-Za-z]/g, weigh)}\x01`;
}
