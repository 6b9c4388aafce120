// GNU grep: its options, and the walk over files.
import { messageOf } from "../../core/errors.ts";
import {
  compileRegex,
  describePatternError,
  type Dialect,
  InvalidPattern,
  wildcardRegex,
} from "../../text/regex/mod.ts";
import { splitLines } from "../../text/strings.ts";
import { textAsLatin1, toLatin1 } from "../latin1.ts";
import { Blocked } from "../protocol.ts";
import { lacksOption, type ViewEntry } from "../session.ts";
import { childPath } from "../view.ts";
import { type GrepSettings, grepText } from "./grep_text.ts";
import {
  bytesResult,
  type ExecResult,
  inputBytes,
  inputText,
  type OptionTable,
  parseOptions,
  result,
  type ToolCall,
  UnknownOption,
  usesBytes,
} from "./tool.ts";

const TROUBLE = 2;
const DIALECTS: Record<string, Dialect> = { E: "extended", F: "fixed", G: "basic", P: "pcre" };
const LONG_OPTIONS =
  "extended-regexp:E fixed-strings:F basic-regexp:G perl-regexp:P regexp=:e file=:f ignore-case:i " +
  "word-regexp:w line-regexp:x no-messages:s invert-match:v max-count=:m line-number:n with-filename:H no-filename:h " +
  "only-matching:o quiet:q silent:q text:a recursive:r dereference-recursive:R files-without-match:L " +
  "files-with-matches:l count:c null:Z before-context=:B after-context=:A context=:C include=: exclude=: " +
  "exclude-dir=: binary-files=: color: colour:color line-buffered:";
const OPTIONS: OptionTable = {
  flags: "EFGPiwxsvnHhoqaIrRLlcZU",
  valued: "efmABC",
  long: Object.fromEntries(LONG_OPTIONS.split(" ").map((pair) => pair.split(":"))),
};

export function grep(call: ToolCall): ExecResult {
  const { session } = call;
  const mistake = (message: string, invalidatesPass: boolean): ExecResult => {
    session.mistakes.push({ message: `grep: ${message}`, invalidatesPass });
    return result(TROUBLE, "", `grep: ${message}\n`);
  };
  try {
    return new Grep(call, usesBytes(call)).run();
  } catch (error) {
    // An option or pattern that GNU grep also refuses gives its exit status. One that only we lack blocks the
    // check.
    if (isInvalidOption(error)) return mistake(`invalid option ${messageOf(error)}`, false);
    if (error instanceof UnknownOption) throw lacksOption("grep", error.message);
    const problem = describePatternError(error);
    if (error instanceof InvalidPattern) return mistake(problem!, true);
    throw problem === undefined ? error : new Blocked(problem, "Simplify it, or pass --allow-run grep");
  }
}

function isInvalidOption(error: unknown): boolean {
  return error instanceof UnknownOption && /^-[^\w-]/.test(error.message);
}

/** What GNU grep would refuse in a command line, found without running it. */
export function grepMistake(name: string, args: string[]): Error | undefined {
  try {
    // The constructor reads a file only for -f, so without that option it needs no session.
    if (!parseOptions(args, OPTIONS).options.some(([option]) => option === "f")) {
      new Grep({ name, args } as ToolCall);
    }
    return undefined;
  } catch (error) {
    return error instanceof InvalidPattern || isInvalidOption(error) ? error as Error : undefined;
  }
}

/** The files and folders that a command line searches. None if its options are not understood. */
export function grepFiles(args: readonly string[]): { paths: string[]; recursive: boolean } {
  try {
    const { options, operands } = parseOptions(args, OPTIONS);
    const has = (...names: string[]): boolean => options.some(([option]) => names.includes(option));
    return { paths: operands.slice(has("e", "f") ? 0 : 1), recursive: has("r", "R") };
  } catch (error) {
    if (error instanceof UnknownOption) return { paths: [], recursive: false };
    throw error;
  }
}

class Grep {
  readonly #options: [string, string][];
  readonly #operands: string[];
  readonly #settings: GrepSettings;
  readonly #fileFilters: { include: boolean; regex: RegExp }[];
  readonly #excludedFolders: RegExp[];
  #stdout = "";
  #stderr = "";
  #found = false;
  #troubled = false;
  #readFile = false;

  /** `inBytes` is for the C locale, where each byte is a character. */
  constructor(readonly call: ToolCall, readonly inBytes = false) {
    const { options, operands } = parseOptions(call.args, OPTIONS);
    const implied: [string, string][] = call.name === "grep" ? [] : [[call.name[0]!.toUpperCase(), ""]];
    this.#options = [...implied, ...options];
    this.#operands = operands;
    this.#fileFilters = options.filter(([name]) => name === "include" || name === "exclude")
      .map(([name, glob]) => ({ include: name === "include", regex: wildcardRegex(glob) }));
    this.#excludedFolders = this.#values("exclude-dir").map((glob) =>
      wildcardRegex(glob.replace(/\/+$/, ""))
    );
    if (this.#values("color").includes("always")) throw new UnknownOption("--color=always");
    const number = (...names: string[]): number | undefined =>
      names.flatMap((name) => this.#values(name).slice(-1)).map(Number)[0];
    const dialect = DIALECTS[this.#last(...Object.keys(DIALECTS)) ?? "G"]!;
    const count = ["A", "B", "C", "m"].find((name) => Number.isNaN(number(name)));
    if (count) throw new UnknownOption(`-${count} without a number`);
    this.#settings = {
      regex: this.#compile(dialect),
      longest: dialect !== "pcre",
      invert: this.#has("v"),
      only: this.#has("o"),
      numbers: this.#has("n"),
      before: number("B", "C") ?? 0,
      after: number("A", "C") ?? 0,
      most: number("m") ?? Infinity,
    };
  }

  run(): ExecResult {
    const recursive = this.#has("r") || this.#has("R");
    const operands = this.#operands.length > 0 ? this.#operands : [recursive ? "" : "-"];
    for (const operand of operands) {
      if (this.#settled()) break;
      if (operand === "-" || operand === "/dev/stdin") {
        this.#examine(
          "(standard input)",
          this.inBytes ? inputBytes(this.call) : inputText(this.call),
          operands.length > 1,
        );
        continue;
      }
      const entry = this.call.session.find(this.call.shell.cwd, this.#operands.length > 0 ? operand : ".");
      if (!entry) this.#complain(operand, "No such file or directory");
      else if (entry.node.kind !== "folder") {
        if (this.#admits(suffixesOf(operand))) this.#examine(operand, this.#read(entry), operands.length > 1);
      } else if (!recursive) this.#complain(operand, "Is a directory");
      else if (!this.#excludesFolder(suffixesOf(operand))) this.#walk(operand, entry, new Set());
    }
    if (this.#readFile || recursive) this.call.session.noteSearch(this.#readFile);
    const status = this.#settled() ? 0 : this.#troubled ? TROUBLE : this.#found ? 0 : 1;
    return (this.inBytes ? bytesResult : result)(status, this.#stdout, this.#stderr);
  }

  #read({ node }: ViewEntry): string {
    this.#readFile = true;
    return this.inBytes ? toLatin1(node.bytes()) : node.text();
  }

  #encode(text: string): string {
    return this.inBytes ? textAsLatin1(text) : text;
  }

  #compile(dialect: Dialect): RegExp | undefined {
    const fromFiles = this.#values("f").flatMap((path) => {
      const text = path === "-"
        ? inputText(this.call)
        : this.call.session.find(this.call.shell.cwd, path)?.node.text();
      if (text === undefined) throw new InvalidPattern(`the pattern file ${path} is missing`);
      return text === "" ? [] : splitLines(text);
    });
    const patterns = this.#has("e") || this.#has("f")
      ? [...this.#values("e"), ...fromFiles]
      : this.#operands.splice(0, 1);
    if (patterns.length === 0 && !this.#has("f")) throw new InvalidPattern("there is none");
    if (dialect === "pcre" && (patterns.length > 1 || patterns[0]?.includes("\n"))) {
      throw new InvalidPattern("-P takes a single pattern");
    }
    const whole = this.#has("x") ? "line" : this.#has("w") ? "word" : undefined;
    return patterns.length === 0
      ? undefined
      : compileRegex(this.#encode(patterns.join("\n")), dialect, { ignoreCase: this.#has("i"), whole });
  }

  #walk(shown: string, folder: ViewEntry, above: Set<string>): void {
    if (above.has(folder.path)) return;
    above.add(folder.path);
    for (const [name, node] of this.call.session.entries(folder)) {
      if (this.#settled()) return;
      if (node.kind === "file" && !this.#admits([name])) continue;
      const path = childPath(folder.path, name);
      const label = shown === "" ? name : childPath(shown, name);
      const entry = node.kind === "symlink" && this.#has("R")
        ? this.call.session.find("/", path)
        : { path, node };
      if (!entry) this.#complain(label, "No such file or directory");
      else if (entry.node.kind === "file" && this.#admits([name])) {
        this.#examine(label, this.#read(entry), true);
      } else if (entry.node.kind === "folder" && !this.#excludesFolder([name])) {
        this.#walk(label, entry, above);
      }
    }
    above.delete(folder.path);
  }

  #examine(name: string, text: string, amongMany: boolean): void {
    const label = this.#encode(name);
    // `grep -axv '.*'` looks for such bytes, but here they have become a character that `.` matches.
    if (this.#has("x") && this.#has("v") && this.#has("a") && text.includes("\uFFFD")) {
      throw lacksOption("grep", "-axv on text that is not UTF-8");
    }
    const binaryMode = this.#values("binary-files").at(-1) ??
      (this.#has("a") ? "text" : this.#has("I") ? "without-match" : "binary");
    const binary = binaryMode !== "text" && text.includes("\0");
    const listing = this.#last("l", "L");
    const named = (this.#last("h", "H") ?? (amongMany ? "H" : "h")) === "H";
    const printsLines = !listing && !this.#has("q") && !this.#has("c") && !binary;
    const { count, output } = grepText(
      !binary ? text : binaryMode === "without-match" ? "" : text.replaceAll("\0", "\n"),
      printsLines || this.#has("c")
        ? this.#settings
        : { ...this.#settings, most: Math.min(1, this.#settings.most) },
      printsLines ? (mark) => named ? label + (this.#has("Z") ? "\0" : mark) : "" : undefined,
    );
    this.#found ||= count > 0;
    if (this.#has("q")) return;
    if (listing) {
      this.#stdout += (listing === "l") === count > 0 ? label + (this.#has("Z") ? "\0" : "\n") : "";
    } else if (this.#has("c")) this.#stdout += `${named ? `${label}:` : ""}${count}\n`;
    else if (binary && count > 0) this.#stderr += `grep: ${name}: binary file matches\n`;
    else if (output) {
      this.#stdout += (this.#stdout && this.#settings.before + this.#settings.after > 0 ? "--\n" : "") +
        output;
    }
  }

  /** The last filter that matches decides; if none does, a leading --include leaves the file out. */
  #admits(names: readonly string[]): boolean {
    const deciding = this.#fileFilters.findLast(({ regex }) => names.some((name) => regex.test(name)));
    return deciding?.include ?? !this.#fileFilters[0]?.include;
  }

  #excludesFolder(names: readonly string[]): boolean {
    return this.#excludedFolders.some((regex) => names.some((name) => regex.test(name)));
  }

  #complain(path: string, cause: string): void {
    this.#troubled = true;
    if (!this.#has("s")) this.#stderr += `grep: ${path}: ${cause}\n`;
  }

  #settled(): boolean {
    return this.#found && this.#has("q");
  }

  #has(name: string): boolean {
    return this.#options.some(([option]) => option === name);
  }

  #last(...names: string[]): string | undefined {
    return this.#options.findLast(([option]) => names.includes(option))?.[0];
  }

  #values(name: string): string[] {
    return this.#options.filter(([option]) => option === name).map(([, value]) => value);
  }
}

function suffixesOf(path: string): string[] {
  return path.split("/").map((_, at, names) => names.slice(at).join("/")).filter(Boolean);
}
