// Splits an awk program into tokens, and finds where its operands and arguments end.

const TOKEN =
  /"(?:\\[^]|[^"\\])*"|[A-Za-z_]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\+\+|--|&&|\|\||>>|!~|[-+*/%^=!<>]=|[^]/y;
/** No text fits two of its alternatives, so a regex that never ends is given up at once. */
const REGEX = /\/(?:\\.|\[(?=(\^?\]?(?:\[:\w+:\]|\\.|[^\]\n])*\]))\1|[^[\\/\n])*\//y;
const BLANK = /(?:[ \t]|\\\n|#.*)*/y;

export interface AwkToken {
  text: string;
  /** What is printed before and after it. A blank before `(` tells a concatenation from a call. */
  before: string;
  after: string;
}

export function awkTokens(program: string): AwkToken[] {
  const tokens: AwkToken[] = [];
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(program)?.[0] ?? "";
    at += text.length;
    return text;
  };
  while (at < program.length) {
    const before = take(BLANK) && " ";
    const previous = tokens.at(-1)?.text ?? "";
    const mayDivide = /[\w")\].]$|^(?:\+\+|--)$/.test(previous) &&
      !/^(?:printf?|return|else)$/.test(previous);
    const text = (mayDivide ? "" : take(REGEX)) || take(TOKEN);
    tokens.push({ text, before, after: "" });
  }
  return tokens;
}

/** The place of the bracket that closes the one at `start`, and those of the commas between them. */
export function bracketAt(tokens: readonly AwkToken[], start: number): { end: number; commas: number[] } {
  const commas: number[] = [];
  for (let at = start, depth = 0; at < tokens.length; at++) {
    const { text } = tokens[at]!;
    if (text === "(" || text === "[") depth++;
    else if (text === "," && depth === 1) commas.push(at);
    else if ((text === ")" || text === "]") && --depth === 0) return { end: at, commas };
  }
  return { end: tokens.length - 1, commas };
}

/** The place of the last token of the variable, field, element, call or bracket that begins at `start`. */
export function operandEnd(tokens: readonly AwkToken[], start: number): number {
  const text = tokens[start]?.text ?? "";
  const next = tokens[start + 1];
  if (/^(?:[-+!$]|\+\+|--)$/.test(text)) return operandEnd(tokens, start + 1);
  if (text === "(") return bracketAt(tokens, start).end;
  const hasBracket = next?.text === "[" || (next?.text === "(" && next.before === "");
  return hasBracket ? bracketAt(tokens, start + 1).end : Math.min(start, tokens.length - 1);
}
