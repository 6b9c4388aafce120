import { decodeLossy } from "../text/decode.ts";
import { type Content, type Entry, isRegular, readFile, type Snapshot } from "./snapshot.ts";

/** A file past this is left for its own read, with its own limits. */
const LIMITS = { each: 1 << 20, total: 8 << 20 };
const MOST_FILES = 2000;

/** The same snapshot, with `entries` read ahead in one request. Each request to Git costs more than a small file. */
export async function prefetched(snapshot: Snapshot, entries: readonly Entry[]): Promise<Snapshot> {
  const wanted = entries.filter((entry) => isRegular(entry) && !entry.conflicted).slice(0, MOST_FILES);
  const contents = await snapshot.read(wanted, LIMITS);
  const ready = new Map(wanted.map((entry, at) => [entry, contents[at]!]));
  return {
    ...snapshot,
    read(some, limits): Promise<Content[]> {
      const found: Content[] = [];
      let total = 0;
      for (const entry of some) {
        const content = ready.get(entry);
        if (content?.status !== "read") return snapshot.read(some, limits);
        total += content.bytes.length;
        if (content.bytes.length > limits.each || total > limits.total) return snapshot.read(some, limits);
        found.push(content);
      }
      return Promise.resolve(found);
    },
  };
}

/** The texts of those of `entries` that can be read within `mostBytes` each. */
export async function readTexts(
  snapshot: Snapshot,
  entries: readonly Entry[],
  mostBytes: number,
): Promise<string[]> {
  const ahead = await prefetched(snapshot, entries);
  const texts: string[] = [];
  for (const { path } of entries) {
    const bytes = await readFile(ahead, path, mostBytes);
    if (bytes) texts.push(decodeLossy(bytes));
  }
  return texts;
}
