import { messageOf } from "../core/errors.ts";
import { decodeText, lineAt } from "../text/decode.ts";
import { readMarkdown } from "../text/markdown.ts";
import { formatBytes } from "../text/strings.ts";

export const MAX_ANSWER_BYTES = 1 << 20;
const MAX_DEPTH = 32;

/** The JSON value in a judge's reply: bare, or in one fenced block with any prose around it. */
export function readAnswerText(bytes: Uint8Array): { value: unknown } | { problem: string } {
  if (bytes.length > MAX_ANSWER_BYTES) {
    return {
      problem: `is larger than the limit of ${formatBytes(MAX_ANSWER_BYTES)}. Keep reasons and quotes short`,
    };
  }
  const decoded = decodeText(bytes);
  if (!decoded.ok) return { problem: decoded.problem };
  const text = decoded.text.trim();
  if (text === "") return { problem: "is empty" };
  if (text.startsWith("{")) return parseJson(text);
  const blocks = readMarkdown(text.split("\n")).codeBlocks;
  if (blocks.length === 1) return parseJson(blocks[0]!.body.map((line) => line.raw).join("\n"));
  const found = blocks.length === 0
    ? "does not start with { and has no fenced block"
    : `has ${blocks.length} fenced blocks`;
  return { problem: `${found}. Give one JSON object, bare or in one fenced block` };
}

function parseJson(text: string): { value: unknown } | { problem: string } {
  const { deepest, open } = measureNesting(text);
  if (deepest > MAX_DEPTH) return { problem: `nests deeper than ${MAX_DEPTH} levels` };
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    const offset = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? NaN);
    const atEnd = offset >= text.length || /end of JSON/.test(messageOf(error));
    if (open && atEnd) {
      return {
        problem: `is cut off: the JSON ends on line ${lineAt(text, text.length)} before it is complete`,
      };
    }
    // The engine's message may quote the answer, and differs between versions.
    const reason = messageOf(error).replace(/(?: in JSON| at position|, (?:\.\.\.)?").*$/s, "");
    return {
      problem: `is not valid JSON${
        Number.isNaN(offset) ? "" : ` on line ${lineAt(text, offset)}`
      }: ${reason}`,
    };
  }
}

function measureNesting(text: string): { deepest: number; open: boolean } {
  let depth = 0;
  let deepest = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "{" || char === "[") deepest = Math.max(deepest, ++depth);
    else if (char === "}" || char === "]") depth--;
  }
  return { deepest, open: depth > 0 };
}
