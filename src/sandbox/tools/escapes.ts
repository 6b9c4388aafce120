// The backslash escapes that several tools share.
import { latin1AsStrictText } from "../latin1.ts";
import { lacksOption } from "../session.ts";

export const CONTROL_ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const HIGH_BYTES = /\\\\|(?:\\x[89a-fA-F][\da-fA-F]|\\0?[23][0-7]{2})+/g;

/** Replaces each escape for a byte above 127 with the character that stands for that byte. */
export function withHighBytes(text: string): string {
  return text.replace(HIGH_BYTES, (run) => {
    if (run === "\\\\") return run;
    const codes = run.split("\\").slice(1).map((code) => Number(code[0] === "x" ? `0${code}` : `0o${code}`));
    return String.fromCharCode(...codes);
  });
}

/** Replaces such escapes with the characters that they spell in UTF-8, since `tool` works on text. */
export function withHighBytesDecoded(tool: string, text: string): string {
  return text.replace(HIGH_BYTES, (run) => {
    const decoded = latin1AsStrictText(withHighBytes(run));
    if (decoded === undefined) throw lacksOption(tool, `bytes that are not UTF-8, such as ${run}`);
    return decoded;
  });
}
