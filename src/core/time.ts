/** UTC, to the second. */
export function timestampOf(now: Date): string {
  return now.toISOString().replace(/\.\d+Z$/, "Z");
}

export function dayOf(now: Date): string {
  return now.toISOString().slice(0, 10);
}
