import { isRecord } from "../core/collections.ts";

/** The object in a JSON text; an empty one if the text is anything else. */
export function parseRecord(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}
