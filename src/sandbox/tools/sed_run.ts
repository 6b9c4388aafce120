// Runs the commands of a sed script on lines of input.
import { lacksOption } from "../session.ts";
import { CONTROL_ESCAPES } from "./escapes.ts";
import { longestMatch } from "./grep_text.ts";
import { BREAK, type SedAddress, type SedCommand } from "./sed_script.ts";

export interface SedSettings {
  commands: readonly SedCommand[];
  quiet: boolean;
  /** What ends a line. */
  end: string;
  readFile(path: string): string;
}

export class SedRun {
  output = "";
  /** Set when the script quits. */
  status: number | undefined;
  #space = "";
  #hold = "";
  #appended = "";
  #lineNumber = 0;
  #replaced = false;
  #owesEnd = false;
  #lastRegex: RegExp | undefined;
  /** The line at which each open range began. */
  readonly #ranges = new Map<SedCommand, number>();

  /** `endsOpen` says that the last line has no line break, which the output then lacks too. */
  constructor(readonly settings: SedSettings, readonly lines: readonly string[], readonly endsOpen: boolean) {
    for (const command of settings.commands) {
      const { from, to } = command;
      if (to && from?.kind === "line" && from.line === 0) this.#ranges.set(command, 0);
    }
    while (this.status === undefined && !this.#atEnd) {
      this.#space = lines[this.#lineNumber++]!;
      this.#replaced = false;
      this.#finishLine(this.#runCommands());
    }
  }

  get #atEnd(): boolean {
    return this.#lineNumber === this.lines.length;
  }

  /** Tells whether the pattern space is still to be printed. */
  #runCommands(): boolean {
    const { commands, end } = this.settings;
    for (let at = 0; at < commands.length;) {
      const command = commands[at++]!;
      const { name, argument, target = at } = command;
      if (this.#selects(command) === command.negated) {
        if (name === "{") at = target;
      } else if (name === "b") at = target;
      else if (name === "t" || name === "T") {
        if (this.#replaced === (name === "t")) at = target;
        this.#replaced = false;
      } else if (name === "q" || name === "Q") {
        this.status = Number(argument);
        return name === "q";
      } else if (name === "n" || name === "N") {
        if (this.#atEnd) return true;
        this.#finishLine(name === "n");
        this.#space = (name === "N" ? this.#space + end : "") + this.lines[this.#lineNumber++];
      } else if (name === "D" && this.#space.includes(end)) {
        this.#space = this.#space.slice(this.#space.indexOf(end) + 1);
        this.#finishLine(false);
        at = 0;
      } else if ("cdD".includes(name)) {
        if (name === "c" && !this.#ranges.has(command)) this.#write(`${argument}\n`);
        return false;
      } else this.#apply(command);
    }
    return true;
  }

  /** Runs a command that neither jumps nor ends the cycle. */
  #apply(command: SedCommand): void {
    const { name, argument, detail = "" } = command;
    const { end } = this.settings;
    if (name === "s") this.#substitute(command);
    else if (name === "p") this.#print();
    else if (name === "P") this.#write(this.#space.split(end)[0] + end);
    else if (name === "=") this.#write(`${this.#lineNumber}\n`);
    else if (name === "i") this.#write(`${argument}\n`);
    else if (name === "a") this.#appended += argument && `${argument}\n`;
    else if (name === "r") this.#appended += this.settings.readFile(argument);
    else if (name === "g") this.#space = this.#hold;
    else if (name === "G") this.#space += end + this.#hold;
    else if (name === "h") this.#hold = this.#space;
    else if (name === "H") this.#hold += end + this.#space;
    else if (name === "x") [this.#space, this.#hold] = [this.#hold, this.#space];
    else if (name === "z") this.#space = "";
    else if (name === "y") {
      this.#space = this.#space.replace(/[^]/gu, (sign) => [...argument][[...detail].indexOf(sign)] ?? sign);
    }
  }

  #selects(command: SedCommand): boolean {
    const { from, to } = command;
    if (!from || !to) return !from || this.#matches(from);
    const line = this.#lineNumber;
    const openedAt = this.#ranges.get(command);
    const start = openedAt ?? line;
    const last = to.kind === "line" ? to.line : to.kind === "offset" ? start + to.lines : undefined;
    if (openedAt !== undefined && last !== undefined && line > last) {
      this.#ranges.delete(command);
      return this.#selects(command);
    }
    if (openedAt === undefined && !this.#matches(from)) return false;
    // A regex cannot end a range on the line that began it.
    const mayEnd = openedAt !== undefined || to.kind === "last";
    if (last === undefined ? mayEnd && this.#matches(to) : line >= last) this.#ranges.delete(command);
    else this.#ranges.set(command, start);
    return true;
  }

  #matches(address: SedAddress): boolean {
    if (address.kind === "regex") return this.#searchable().search(this.#use(address.regex)) >= 0;
    if (address.kind !== "line") return address.kind === "last" && this.#atEnd;
    const past = this.#lineNumber - address.line;
    return address.step > 0 ? past >= 0 && past % address.step === 0 : past === 0;
  }

  #substitute({ regex: own, argument, detail = "" }: SedCommand): void {
    const regex = this.#use(own);
    const text = this.#searchable();
    const first = Number(/\d+/.exec(detail)?.[0] ?? 1);
    let changed = "";
    let copied = 0;
    let count = 0;
    for (let from = 0, previousEnd = -1; from <= text.length && (count < first || detail.includes("g"));) {
      regex.lastIndex = from;
      const found = regex.exec(text);
      if (!found) break;
      const match = longestMatch(regex, found);
      const end = match.index + match[0].length;
      // An empty match right after another one does not count.
      if (end > previousEnd && ++count >= first) {
        changed += text.slice(copied, match.index) + replacementFor(match, argument);
        copied = end;
      }
      previousEnd = end;
      from = end > match.index ? end : end + (text.codePointAt(end)! > 0xffff ? 2 : 1);
    }
    if (count < first) return;
    changed += text.slice(copied);
    this.#space = text === this.#space ? changed : changed.replaceAll(BREAK, "\n");
    this.#replaced = true;
    if (detail.includes("p")) this.#print();
  }

  #searchable(): string {
    if (!this.#space.includes("\n")) return this.#space;
    if (this.#space.includes(BREAK)) throw lacksOption("sed", "a vertical tab among several lines");
    return this.#space.replaceAll("\n", BREAK);
  }

  #use(regex: RegExp | undefined): RegExp {
    this.#lastRegex = regex ?? this.#lastRegex;
    if (!this.#lastRegex) throw lacksOption("sed", "an empty regex before any other");
    return this.#lastRegex;
  }

  #finishLine(prints: boolean): void {
    if (prints && !this.settings.quiet) this.#print();
    if (this.#appended) this.#write(this.#appended);
    this.#appended = "";
  }

  #print(): void {
    const isOpen = this.endsOpen && this.#atEnd && !this.#addsEnd;
    this.#write(this.#space + (isOpen ? "" : this.settings.end));
    this.#owesEnd = isOpen;
  }

  /** `sed '$a\'` is the idiom that gives the last line its line break. */
  get #addsEnd(): boolean {
    return this.settings.commands.some(({ name, argument }) => name === "a" && argument === "");
  }

  #write(text: string): void {
    this.output += (this.#owesEnd ? this.settings.end : "") + text;
    this.#owesEnd = false;
  }
}

function replacementFor(match: RegExpExecArray, template: string): string {
  let text = "";
  let lasting = "E";
  let once = "E";
  for (const [piece, escaped = ""] of template.matchAll(/\\(x[\da-fA-F]{2}|[^])|[^]/gu)) {
    if (/^[ULE]$/.test(escaped)) lasting = escaped;
    else if (/^[ul]$/.test(escaped)) once = escaped.toUpperCase();
    else {
      const value = inCase(piece === "&" ? match[0] : escaped ? valueOf(escaped, match) : piece, lasting);
      text += inCase(value.slice(0, 1), once) + value.slice(1);
      once = "E";
    }
  }
  return text;
}

function valueOf(escaped: string, match: RegExpExecArray): string {
  if (escaped.length === 3) return String.fromCharCode(parseInt(escaped.slice(1), 16));
  if (/[cdo]/.test(escaped) || Number(escaped) >= match.length) {
    throw lacksOption("sed", `\\${escaped} in this replacement`);
  }
  if (/\d/.test(escaped)) return match[Number(escaped)] ?? "";
  return escaped === "b" ? escaped : CONTROL_ESCAPES[escaped] ?? escaped;
}

function inCase(text: string, mode: string): string {
  return mode === "U" ? text.toUpperCase() : mode === "L" ? text.toLowerCase() : text;
}
