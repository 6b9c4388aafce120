// JSON leaves these as they are, but a terminal or a CI log would act on them.
const ACTIVE_TEXT = /[\u007F-\u009F\u061C\u200E\u200F\u2028-\u202E\u2066-\u2069]|(?<=#)#(?=(?:vso)?\[)/g;

function inert(json: string): string {
  return json.replace(ACTIVE_TEXT, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function jsonDocument(value: unknown): string {
  return `${inert(JSON.stringify(value, null, 2))}\n`;
}

/** One line of a JSON Lines file, without its line break. */
export function jsonLine(value: unknown): string {
  return inert(JSON.stringify(value));
}
