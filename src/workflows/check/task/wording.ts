// What a text says, without the Markdown that a formatter may write in another way. Code keeps every character.
import { squeeze } from "../../../text/strings.ts";

const CODE_OR_EMPHASIS = /`[^`]*`|(?<![\w\\*])(\*{1,3}|_{1,3})(?=\S)(.{1,500}?)(?<=[^\s\\])\1(?![\w*])/g;
const CODE_OR_ESCAPE = /`([^`]*)`|\\([!-/:-@[-`{-~])/g;
const LIST_MARK = /^(?:[-*+]|\d+[.)]) /;
const RULE = /^[-|:*_ ]*$/;

export function wording(text: string): string {
  return withoutEmphasis(squeeze(text)).replace(CODE_OR_ESCAPE, (_, code, escaped) => code ?? escaped);
}

/** Ticks, list marks, line breaks and the padding of tables do not count either. */
export function documentWording(text: string): string {
  const lines = text.split("\n").map(squeeze).filter((line) => !RULE.test(line));
  const plain = lines.map((line) => line.replace(LIST_MARK, "- ").replace(/ ?\| ?/g, "|"));
  return wording(plain.join(" ").replace(/(?<=- |\|)\[[xX]\]/g, "[ ]"));
}

function withoutEmphasis(text: string): string {
  return text.replace(CODE_OR_EMPHASIS, (whole, mark, inner) => mark ? withoutEmphasis(inner) : whole);
}
