import { parse } from "jsonc-parser";
import { isRecord } from "../../../core/collections.ts";
import { findJsonProblem } from "../../../text/json_syntax.ts";

const MAX_DEPTH = 100;

/** The object in a JSON text, or an empty one. */
export function lenientRecord(text: string): Record<string, unknown> {
  const value = lenientValue(text);
  return isRecord(value) ? value : {};
}

/** Some clients and installers accept comments and trailing commas. */
export function lenientValue(whole: string): unknown {
  const text = whole.replace(/^\uFEFF/, "");
  if (findJsonProblem(text, MAX_DEPTH)?.kind === "too_deep") return undefined;
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
