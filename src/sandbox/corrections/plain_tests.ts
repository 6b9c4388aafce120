// Tells which tests just-bash is sure to get right. Those are left to it, because it is ten times as fast.
import { literalText, type SimpleCommand, type Word } from "../syntax.ts";

export const INTEGER_COMPARISON = /^-(?:eq|ne|lt|le|gt|ge)$/;

export function isPlainTest({ name, args }: SimpleCommand): boolean {
  const texts = args.map((word) => literalText(word) ?? "");
  const tool = name && literalText(name);
  const isBracket = tool === "[" && texts.at(-1) === "]";
  if (!isBracket && tool !== "test") return false;
  const words = isBracket ? args.slice(0, -1) : args;
  if (!words.every(isOneWord)) return false;
  if (words.length === 2) return /^-[nz]$/.test(texts[0]!);
  if (words.length !== 3) return false;
  if (INTEGER_COMPARISON.test(texts[1]!)) return isInteger(words[0]!) && isInteger(words[2]!);
  return /^(?:==?|!=)$/.test(texts[1]!);
}

/** Whether the word is a decimal number, whatever the variables hold. */
export function isInteger(word: Word): boolean {
  const [first] = word.parts;
  const [part, next] = first?.type === "DoubleQuoted" && word.parts.length === 1 ? first.parts : word.parts;
  if (part?.type !== "ParameterExpansion" || next) {
    return /^(?:0|-?[1-9]\d{0,14})$/.test(literalText(word) ?? "");
  }
  return /^[#?]$/.test(part.parameter) && !part.operation || part.operation?.type === "Length";
}

function isOneWord(word: Word): boolean {
  return isInteger(word) || word.parts.every((part) => {
    if (part.type !== "DoubleQuoted") return part.type === "Literal" || part.type === "SingleQuoted";
    return part.parts.every((inner) => inner.type !== "ParameterExpansion" || !inner.parameter.includes("@"));
  });
}
