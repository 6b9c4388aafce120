export function codePointCount(text: string): number {
  return text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0);
}

/** The first `limit` code units, never ending in half a surrogate pair. */
export function head(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "");
}

export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${head(text, limit - 1).trimEnd()}…`;
}

export function squeeze(text: string): string {
  return text.trim().replace(/\s{2,}|[^\S ]/g, " ");
}

export function groupDigits(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${groupDigits(count)} ${count === 1 ? one : many}`;
}

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], limit = 3, conjunction = "and"): string {
  const shown = items.length > limit ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
  return shown.length < 2
    ? shown.join("")
    : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return plural(bytes, "byte");
  const [unit, size] = bytes < 1 << 20 ? ["KiB", 1024] : ["MiB", 1 << 20];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}

export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** A rough count: four characters a token, or one for each character of a script without spaces. */
export function estimateTokens(text: string): number {
  const dense = text.match(/[\u2E80-\u9FFF\uAC00-\uD7AF]/g)?.length ?? 0;
  return Math.ceil((text.length - dense) / 4) + dense;
}

/** A final line break ends the last line; it does not start another. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (text.endsWith("\n")) lines.pop();
  return lines;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A faster `charCodeAt` for hot loops. V8 has many kinds of string, so it cannot cache the method's lookup. */
export function codeAt(text: string, at: number): number {
  return String.prototype.charCodeAt.call(text, at);
}
