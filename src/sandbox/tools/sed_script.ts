// Reads a script of GNU sed. What it does not know blocks the check.
import { compileRegex } from "../../text/regex/mod.ts";
import { snippet } from "../../text/secrets.ts";
import { lacksOption } from "../session.ts";
import { CONTROL_ESCAPES, withHighBytesDecoded } from "./escapes.ts";

/** Our regexes stay within a line, so this stands for a line break in the pattern space. It is a space too. */
export const BREAK = "\v";

/** A regex that is undefined stands for the one that was used last. */
export type SedAddress =
  | { kind: "line"; line: number; step: number }
  | { kind: "last" }
  | { kind: "offset"; lines: number }
  | { kind: "regex"; regex: RegExp | undefined };

export interface SedCommand {
  name: string;
  from?: SedAddress;
  to?: SedAddress;
  negated: boolean;
  /** The label, the text, the exit status, or the replacement of `s` and `y`. */
  argument: string;
  /** Of `s`. */
  regex?: RegExp;
  /** The flags of `s`, or the characters that `y` replaces. */
  detail?: string;
  /** The place of the command that follows a block, or that a branch leads to. */
  target?: number;
}

const BRACKET = String.raw`\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]`;

export class SedScript {
  readonly commands: SedCommand[] = [];
  #at = 0;

  constructor(readonly source: string, readonly extended: boolean, readonly inBytes: boolean) {
    const blocks: SedCommand[] = [];
    while (this.#take(/(?:[\s;]|#.*)*/y), this.#at < source.length) {
      if (this.#take(/\}/y)) {
        (blocks.pop() ?? this.#refuse()).target = this.commands.length;
        continue;
      }
      const command = this.#command();
      this.commands.push(command);
      if (command.name === "{") blocks.push(command);
      else if (!this.#take(/[ \t]*(?=[;\n}#]|$)/y)) this.#refuse();
    }
    if (blocks.length > 0) this.#refuse();
    for (const branch of this.commands.filter(({ name }) => "btT".includes(name))) {
      branch.target = branch.argument === ""
        ? this.commands.length
        : this.commands.findIndex(({ name, argument }) => name === ":" && argument === branch.argument);
      if (branch.target < 0) throw lacksOption("sed", `the label ${snippet(branch.argument)}`);
    }
  }

  #command(): SedCommand {
    const from = this.#address();
    const to = from && this.#take(/ *, */y) ? this.#address() ?? this.#refuse() : undefined;
    const negated = this.#take(/\s*(!?)\s*/y)![1] === "!";
    const [name] = this.#take(/[{=:abcdDgGhHinNpPqQrstTxyz]/y) ?? this.#refuse();
    const startsAtZero = from?.kind === "line" && from.line === 0 && from.step === 0;
    if (startsAtZero && to?.kind !== "regex") this.#refuse();
    const command: SedCommand = { name, from, to, negated, argument: "" };
    if ("qQ".includes(name)) command.argument = this.#take(/ *(\d*)/y)![1]!;
    else if (":btT".includes(name)) command.argument = this.#take(/ *([^\s;}]*)/y)![1]!;
    else if (name === "r") command.argument = this.#take(/ *(.*)/y)![1]!;
    else if ("aic".includes(name)) {
      const text = this.#take(/ *(?:\\\n?)?((?:\\[^]|[^\n])*)/y)![1]!;
      command.argument = unescaped(text);
    } else if (name === "s" || name === "y") {
      const [delimiter] = this.#take(/[^\\\n]/y) ?? this.#refuse();
      const pattern = this.#until(delimiter, name === "s");
      command.argument = this.#until(delimiter, false);
      if (name === "y") {
        command.detail = unescaped(pattern);
        command.argument = unescaped(command.argument);
        return [...command.detail].length === [...command.argument].length ? command : this.#refuse();
      }
      command.detail = this.#take(/(?:[gpiI]|[1-9]\d*)*/y)![0];
      command.regex = this.#compile(pattern, /i/i.test(command.detail));
    }
    return command;
  }

  #address(): SedAddress | undefined {
    if (this.#take(/\$/y)) return { kind: "last" };
    const [, plus, line, step = 0] = this.#take(/(\+?)(\d+)(?:~(\d+))?/y) ?? [];
    if (plus) return { kind: "offset", lines: Number(line) };
    if (line) return { kind: "line", line: Number(line), step: Number(step) };
    const delimiter = this.#take(/\/|\\./y)?.[0].at(-1);
    if (!delimiter) return undefined;
    const pattern = this.#until(delimiter, true);
    return { kind: "regex", regex: this.#compile(pattern, this.#take(/I/y) !== undefined) };
  }

  /** The text up to `delimiter`, which loses its backslash inside. */
  #until(delimiter: string, isRegex: boolean): string {
    const piece = new RegExp(`${isRegex ? `${BRACKET}|` : ""}\\\\[^]|[^\\n]`, "y");
    let text = "";
    while (this.source[this.#at] !== delimiter) {
      const [next] = this.#take(piece) ?? this.#refuse();
      text += next === `\\${delimiter}` && (isRegex || delimiter !== "&") ? delimiter : next;
    }
    this.#at++;
    return text;
  }

  #compile(pattern: string, ignoreCase: boolean): RegExp | undefined {
    if (pattern === "") return undefined;
    const decoded = this.inBytes ? pattern : withHighBytesDecoded("sed", pattern);
    const plain = decoded.replace(/\\(?:x([\da-fA-F]{2})|[do]\d|[^])/g, (escape, hex?: string) => {
      if (/^\\(?:[do]\d|c)/.test(escape)) throw lacksOption("sed", escape);
      if (hex) return String.fromCharCode(parseInt(hex, 16));
      return escape === "\\b" ? escape : CONTROL_ESCAPES[escape[1]!] ?? escape;
    });
    return compileRegex(plain.replaceAll("\n", BREAK), this.extended ? "extended" : "basic", { ignoreCase });
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.source) ?? undefined;
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #refuse(): never {
    const rest = this.source.slice(this.#at);
    throw lacksOption("sed", `what this needs (${rest ? `at ${snippet(rest)}` : "the script ends early"})`);
  }
}

function unescaped(text: string): string {
  return text.replace(/\\([^])/g, (_, sign: string) => CONTROL_ESCAPES[sign] ?? sign);
}
