// Data that is copied from a chat or a web page often keeps its Markdown fence.
import { lineAt } from "./decode.ts";

export const FENCE_LINE = /^(?:```|~~~)/;

/** The line of the fence that a data file starts with. */
export function openingFence(text: string): number | undefined {
  const start = text.search(/\S/);
  return start >= 0 && FENCE_LINE.test(text.slice(start, start + 3)) ? lineAt(text, start) : undefined;
}

export const FENCED = "is wrapped in a Markdown code fence";
export const UNFENCE = "Delete the opening and the closing fence line";
