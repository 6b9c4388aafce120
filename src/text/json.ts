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

/** Any parsed value as text. `String` would throw on a mapping that has a key `toString`. */
export function valueText(value: unknown): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}
