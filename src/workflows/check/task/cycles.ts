// The test-first cycles in a task's notes, written as `Red (N) → Green (N)`.
import { groupBy } from "../../../core/collections.ts";
import { hashJson } from "../../../store/hash.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import type { Document } from "../../../text/document.ts";
import { bare } from "./documents.ts";
import { entriesOf, openDocument } from "./history.ts";
import { inForce } from "./markup.ts";

export interface Cycle {
  /** Of its file's name and its line's text. */
  digest: string;
  /** How many tests failed first, and how many then passed. */
  red: number;
  green: number;
}

const RECORD = /\bRed ?\(([^()]{0,80})\) ?(?:→|-+>) ?Green ?\(([^()]{0,80})\)/gi;
const UNTICKED = /^\s*(?:[-*+]|\d+[.)]) \[ \]/;

export function executionNotes(folder: OpenFolder): Document[] {
  return entriesOf(folder, ".notes", "-exec.md").flatMap((path) => openDocument(folder, path) ?? []);
}

export function readCycles({ path, lines }: Document): Cycle[] {
  const texts = inForce(lines).filter(({ text }) => !UNTICKED.test(text)).map(({ text }) => bare(text));
  return texts.flatMap((text) =>
    [...text.matchAll(RECORD)].map(([, red, green]) => ({
      digest: hashJson([path, text]).slice(0, 16),
      red: parseInt(red!) || 0,
      green: parseInt(green!) || 0,
    }))
  );
}

/** `spent` are the digests of the cycles that earlier stages were accepted on. Each stands for one line. */
export function unspentCycles(notes: readonly Document[], spent: readonly string[] = []): Cycle[] {
  const left = groupBy(spent, (digest) => digest);
  return notes.flatMap(readCycles).filter(({ digest }) => left.get(digest)?.pop() === undefined);
}
