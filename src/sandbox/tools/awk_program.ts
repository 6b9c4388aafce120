// Rewrites an awk program so that just-bash runs it as GNU awk would, and blocks what it cannot.
import { compileRegex } from "../../text/regex/mod.ts";
import { Blocked } from "../protocol.ts";
import { lacksOption } from "../session.ts";
import { type AwkToken, awkTokens, bracketAt, operandEnd } from "./awk_tokens.ts";
import { withHighBytesDecoded } from "./escapes.ts";

/** What may stand right before `(`, besides the program's own functions. */
const CALLABLE = new Set(
  ("length substr index split sub gsub match gensub tolower toupper sprintf int sqrt sin cos atan2 log exp rand " +
    "srand close fflush if while for print printf return exit else in getline").split(" "),
);
const LACKING = /^(?:RS|RT|IGNORECASE|FPAT|FIELDWIDTHS|CONVFMT|PROCINFO|ARGIND|BEGINFILE|ENDFILE|switch)$/;
const BUILT_IN = /^(?:F?NR|NF|FILENAME|O?FS|ORS|RSTART|RLENGTH|ARG[CV]|ENVIRON|getline)$/;
const COMPARISON = /^(?:[=!<>]=|[<>])$/;
/** A concatenation ends at these tokens. */
const BOUNDARY =
  /^(?:[;{}\n)\],?:|]|&&|\|\||>>|!?~|[-+*/%^=!<>]?=|[<>]|in|if|else|while|for|do|printf?|return|exit|getline|)$/;
/** The time of the corrections grows with the square of the length. */
const LONGEST_PROGRAM = 16_000;
const STATEMENT_END = /^[;}\n]?$/;
const REGEX_ESCAPES: Record<string, string> = { "<": "\\b", ">": "\\b", "y": "\\b", "b": "\\x08" };

/** just-bash refuses to run these functions, which lets a running program say why it must be blocked. */
const ALARMS: Record<string, string> = {
  "'mktime()'": "an error for a division by zero",
  "'strftime()'": "the difference between an unset and an empty variable",
};
const HELPERS: Record<string, string> = {
  __divisor: "(x) { if (x + 0 == 0) mktime(); return x }",
  __set: '(x) { if (x == "") strftime(); return x }',
  __int: "(x) { return x + 0 < 0 ? 0 - int(-x) : int(x) }",
  __separator:
    '(s) { return length(s) == 1 && index(".|*+?$(){}[", s) ? "[" s "]" : s == "^" || s == "\\\\" ? "\\\\" s : s }',
  __fields: '() { return NF + (FS == " " && $0 ~ /(^|[ \\t])\\r$/) }',
  __column: '(n) { return n > 0 && FS == " " && $0 ~ /\\r$/ && n == __fields() ? $n "\\r" : $n }',
  __trimmed: '(s, by) { if (by == " ") { gsub(/[ \\t\\n]+/, " ", s); gsub(/^ | $/, "", s) } return s }',
};
/** just-bash cannot loop over an array that a function was given, so each array gets helpers of its own. */
const ARRAY_HELPERS: Record<string, string> = {
  __count: "(__key, __n) { __n = 0; for (__key in ARRAY) __n++; return __n }",
  __pieces: '(__n, __s) { if (__s != "") return __n; delete ARRAY; return 0 }',
};

/**
 * `variables` are the assignments of -v, and `hasReturns` says that the input holds a carriage return.
 * `explain` names the cause of an error of the run.
 */
export function correctedProgram(
  program: string,
  variables: readonly string[],
  hasReturns: boolean,
): { source: string; explain(error: unknown): unknown } {
  for (const variable of variables) refuseEscapes(variable);
  if (program.length > LONGEST_PROGRAM) throw lacksOption("awk", "room for so long a program");
  const tokens = awkTokens(program);
  const count = (brackets: RegExp): number => tokens.filter(({ text }) => brackets.test(text)).length;
  if (count(/^[([]$/) !== count(/^[)\]]$/)) {
    throw lacksOption("awk", "what this needs (a bracket has no partner)");
  }
  const body = new AwkProgram(tokens, variables.map((text) => text.split("=")[0]!)).corrected(
    hasReturns,
  );
  const helpers = Object.entries(HELPERS).filter(([name]) =>
    body.includes(name) || (hasReturns && name === "__fields")
  );
  for (const call of new Set(body.match(/__(?:count|pieces)_\w+/g))) {
    const [, name = "", array = ""] = /^(__[a-z]+)_(.*)/.exec(call)!;
    helpers.push([call, ARRAY_HELPERS[name]!.replace("ARRAY", array)]);
  }
  return {
    source: helpers.map(([name, text]) => `function ${name}${text}\n`).join("") + body,
    explain(error: unknown): unknown {
      const alarm = Object.keys(ALARMS).find((name) =>
        error instanceof Blocked && error.reason.includes(name)
      );
      return alarm ? lacksOption("awk", ALARMS[alarm]!) : error;
    },
  };
}

class AwkProgram {
  /** The tokens as they were written. */
  readonly #texts: string[];
  readonly #counters = new Map<string, boolean>();

  constructor(readonly tokens: AwkToken[], readonly given: readonly string[]) {
    this.#texts = tokens.map(({ text }) => text);
  }

  corrected(hasReturns: boolean): string {
    for (const at of this.tokens.keys()) this.#groupConcatenation(at);
    for (const [at, token] of this.tokens.entries()) {
      const text = this.#text(at);
      if (/^\/.*\/$/s.test(text)) token.text = `/${correctedRegex(text.slice(1, -1))}/`;
      else if (text.startsWith('"')) this.#correctString(at);
      else if (/^[/%]=?$/.test(text)) this.#wrap(at + 1, "__divisor(", ")");
      else if (hasReturns && (text === "$" || text === "NF")) this.#keepReturn(at);
      else if (/^[A-Za-z_]/.test(text)) this.#correctName(at);
    }
    return this.tokens.map(({ before, text, after }) => before + text + after).join("");
  }

  /** just-bash compares before it concatenates, so it would read `$0 ~ "^" name` as `($0 ~ "^") name`. */
  #groupConcatenation(start: number): void {
    if (!BOUNDARY.test(this.#text(start - 1)) && !/^[([]$/.test(this.#text(start - 1))) return;
    if (/^(?:if|while|for)$/.test(this.#text(start - 1))) return;
    let end = start - 1;
    let operands = 0;
    while (!BOUNDARY.test(this.#text(end + 1))) {
      const isOperator = /^(?:[-+*/%^]|\+\+|--)$/.test(this.#text(end + 1));
      end = isOperator ? end + 1 : operandEnd(this.tokens, end + 1);
      if (!isOperator) operands++;
    }
    // A `>` that follows may be the redirection of `print`.
    const neighbours = [this.#text(start - 1), this.#text(end + 1).replace(/^>$/, "")];
    if (operands < 2 || !neighbours.some((text) => COMPARISON.test(text) || /^!?~$/.test(text))) return;
    this.#surround(start, end, "(", ")");
  }

  /** just-bash takes the carriage return at the end of a line for a blank, though it belongs to a field. */
  #keepReturn(at: number): void {
    const next = this.#text(operandEnd(this.tokens, at) + 1);
    if (/^(?:[-+*/%^]?=|\+\+|--)$/.test(next) || this.#isFilled(at) || this.#text(at + 1) === "0") return;
    if (this.#text(at) === "NF") this.tokens[at]!.text = "__fields()";
    else {
      this.tokens[at]!.text = "";
      this.#wrap(at + 1, "__column(", ")");
    }
  }

  #correctString(at: number): void {
    const text = this.#text(at);
    if (text === '"/dev/stdout"' && /^>>?$/.test(this.#text(at - 1))) {
      // just-bash would write to a file of that name.
      this.tokens[at - 1]!.text = "";
      this.tokens[at]!.text = "";
      return;
    }
    refuseEscapes(text);
    const decoded = withHighBytesDecoded("awk", text);
    // just-bash reads the escapes of a format twice.
    const isFormat = /^s?printf$/.test(this.#text(at - (this.#text(at - 1) === "(" ? 2 : 1)));
    this.tokens[at]!.text = isFormat ? decoded.replaceAll("\\\\", "\\".repeat(4)) : decoded;
    // just-bash compares a string that looks like a number as a number.
    const operator = this.#text(at - 1);
    if (
      !/^"[-\d.]*\d"$/.test(text) || Number.isNaN(Number(text.slice(1, -1))) || !COMPARISON.test(operator)
    ) return;
    if (operator !== "==" && operator !== "!=") {
      throw lacksOption("awk", `${operator} with the string ${text}`);
    }
    if (!/^(?:[;)}{?\n]|&&|\|\||)$/.test(this.#text(at + 1))) return;
    this.tokens[at - 1]!.text = operator === "==" ? "~" : "!~";
    this.tokens[at]!.text = `"^${text.slice(1, -1).replace(".", "[.]")}$"`;
  }

  #correctName(at: number): void {
    const token = this.tokens[at]!;
    const name = this.#text(at);
    const isCall = this.#text(at + 1) === "(";
    if (LACKING.test(name)) throw lacksOption("awk", name);
    if (name === "in" && this.#text(at - 3) === "for" && this.#isParameter(at + 1)) {
      throw lacksOption("awk", "a loop over an array that a function was given");
    }
    if (name === "exit") {
      // Without a number, `exit` keeps the status of an earlier one.
      token.after = (STATEMENT_END.test(this.#text(at + 1)) ? " __status + 0" : " __status =") + token.after;
    } else if (name === "length" && !isCall) token.text = "length($0)";
    else if (name === "FS" && this.#text(at + 1) === "=") this.#wrap(at + 2, "__separator(", ")");
    else if (isCall && (CALLABLE.has(name) || this.tokens[at + 1]!.before === "")) this.#correctCall(at);
    // just-bash would take the concatenation `name (…)` for a call.
    else if (isCall && !this.#follows(/^func(?:tion)?$/, name)) token.after += ' ""';
    else if (this.#text(at - 1) !== "$") this.#correctVariable(at);
  }

  #correctCall(at: number): void {
    const token = this.tokens[at]!;
    const name = this.#text(at);
    const { end, commas } = bracketAt(this.tokens, at + 1);
    if (!CALLABLE.has(name) && !this.#follows(/^func(?:tion)?$/, name)) throw lacksOption("awk", `${name}()`);
    if (name === "match" && commas.length > 1) throw lacksOption("awk", "match() with an array");
    if (name === "split" && commas.length > 2) throw lacksOption("awk", "split() with a second array");
    if (name === "length" && this.#isParameter(at + 2) && this.#isArray(this.#text(at + 2))) {
      throw lacksOption("awk", "the length of an array that a function was given");
    }
    if (name === "int") token.text = "__int";
    if (name === "length" && end === at + 3 && this.#isArray(this.#text(at + 2))) {
      token.text = `__count_${this.#text(at + 2)}`;
      this.tokens[at + 2]!.text = "";
    }
    if (name === "split") this.#correctSplit(at, end, commas);
    if (token.text !== name) this.tokens[at + 1]!.before = "";
  }

  /** just-bash finds one piece in an empty text, and does not take " " for any run of blanks. */
  #correctSplit(at: number, end: number, [first, second]: number[]): void {
    if (first === undefined) return;
    const separator = second === undefined ? "FS" : this.#copy(second + 1, end);
    this.tokens[at]!.text = `__pieces_${this.#text(first + 1)}(split`;
    this.tokens[at + 1]!.after += "__text = __trimmed(";
    this.tokens[first]!.before += `, ${separator.startsWith("/") ? '""' : separator})`;
    this.tokens[end]!.after = `, __text)${this.tokens[end]!.after}`;
  }

  #correctVariable(at: number): void {
    const name = this.#text(at);
    const end = operandEnd(this.tokens, at);
    const previous = this.#text(at - 1);
    const next = this.#text(end + 1);
    if (
      this.#text(at + 1) === "[" && /^[{;\n]$/.test(previous) && STATEMENT_END.test(next) &&
      this.#inAction(at)
    ) {
      // Naming an element creates it, which `{ seen[$0] }` relies on.
      this.tokens[end]!.after += ` = ${this.#copy(at, end + 1)}`;
      return;
    }
    // An unset variable equals 0, but just-bash compares it as an empty string.
    const isLeft = COMPARISON.test(next) && /^(?:[(;{}!=?:,\n]|&&|\|\||exit|return|print|)$/.test(previous);
    const isRight = COMPARISON.test(previous) && /^(?:[);{}?:,\n]|&&|\|\||)$/.test(next);
    const other = this.#text(isLeft ? end + 2 : at - 2);
    if (!(isLeft || isRight) || BUILT_IN.test(name) || this.given.includes(name)) return;
    if (other.startsWith('"')) return;
    if (this.#isCounter(name)) this.#wrap(at, "(", " + 0)");
    else if (other === "0" && (isLeft ? next : previous) !== (isLeft ? ">" : "<")) {
      this.#wrap(at, "__set(", ")");
    }
  }

  /** Whether the program never gives the variable anything but a number. */
  #isCounter(name: string): boolean {
    const isCounter = this.#counters.get(name) ?? this.#texts.every((text, at) => {
      if (text !== name) return true;
      const end = operandEnd(this.tokens, at);
      if (this.#text(end + 1) !== "=") return !this.#isFilled(at);
      const valueEnd = operandEnd(this.tokens, end + 2);
      const isNumber = /^(?:[\d.]+|!|F?NR|NF|length|index|match|int|split|g?sub)$/.test(this.#text(end + 2));
      return isNumber && /^[-+*/;})\n]?$/.test(this.#text(valueEnd + 1));
    });
    this.#counters.set(name, isCounter);
    return isCounter;
  }

  /** Whether the name stands where it gets a value without `=`: after getline, in a loop or among arguments. */
  #isFilled(at: number): boolean {
    if (this.#text(at - 1) === "getline" || this.#text(at + 1) === "in") return true;
    return this.#texts.some((text, start) => {
      const fills = /^(?:split|g?sub)$/.test(text) || /^func(?:tion)?$/.test(this.#text(start - 1));
      return fills && start < at && at < bracketAt(this.tokens, start + 1).end;
    });
  }

  /** Whether the token at `at` stands in a function and names one of its parameters. */
  #isParameter(at: number): boolean {
    const start = this.#texts.findLastIndex((text, place) => place < at && /^func(?:tion)?$/.test(text));
    if (start < 0) return false;
    const { end } = bracketAt(this.tokens, start + 2);
    const hasEnded = this.#texts.slice(0, at).some((text, place) =>
      place > end && text === "}" && !this.#inAction(place + 1)
    );
    return !hasEnded && this.#texts.slice(start + 2, end).includes(this.#text(at));
  }

  #isArray(name: string): boolean {
    return this.#texts.some((text, at) => {
      if (text === "split") return this.#text(bracketAt(this.tokens, at + 1).commas[0]! + 1) === name;
      return text === name && this.#text(at + 1) === "[";
    });
  }

  #inAction(at: number): boolean {
    const earlier = this.#texts.slice(0, at);
    return earlier.filter((text) => text === "{").length > earlier.filter((text) => text === "}").length;
  }

  #follows(keyword: RegExp, name: string): boolean {
    return this.#texts.some((text, at) => text === name && keyword.test(this.#text(at - 1)));
  }

  /** Puts text around the operand that begins at `start`. */
  #wrap(start: number, opening: string, closing: string): void {
    if (start >= this.tokens.length) return;
    const end = operandEnd(this.tokens, start);
    this.#surround(start, /^(?:\+\+|--)$/.test(this.#text(end + 1)) ? end + 1 : end, opening, closing);
  }

  #surround(start: number, end: number, opening: string, closing: string): void {
    this.tokens[start]!.before += ` ${opening}`;
    this.tokens[end]!.after = closing + this.tokens[end]!.after;
  }

  #copy(from: number, to: number): string {
    return this.#texts.slice(from, to).join(" ").replaceAll(" (", "(").replaceAll("$ ", "$$");
  }

  #text(at: number): string {
    return this.#texts[at] ?? "";
  }
}

/** just-bash reads a regex as RE2 does, and one that RE2 refuses never matches. */
function correctedRegex(written: string): string {
  // awk has no lazy repeats, so `.*?` is an optional `.*`.
  const pattern = written.replace(
    /\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|([*+]\?)/g,
    (piece, lazy?: string) => lazy ? "*" : piece,
  );
  const bare = pattern.replace(/\\./g, "x").replace(/\[\^?\]?(?:\[:\w+:\]|[^\]])*\]/g, "x");
  compileRegex(bare, "extended");
  const odd = /[*+?}][?*+]|\(\?|(?:^|[(|])[*+?]|\{,/.exec(bare)?.[0];
  if (odd) throw lacksOption("awk", `${odd} in a regex`);
  return withHighBytesDecoded("awk", pattern).replace(/\\(.)/g, (escape, sign: string) => {
    if (/[`']/.test(sign)) throw lacksOption("awk", `${escape} in a regex`);
    return REGEX_ESCAPES[sign] ?? (/[ceghijklmopquzdAC-RT-VX-Z]/.test(sign) ? sign : escape);
  });
}

/** A string may be used as a regex, where these escapes would be misread. */
function refuseEscapes(text: string): void {
  const escape = /\\\\[<>ybdD]/.exec(text)?.[0];
  if (escape) throw lacksOption("awk", `${escape} in a string`);
}
