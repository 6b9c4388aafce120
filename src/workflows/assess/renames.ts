// Finds the files that a change renames, also if it edits them or Git has not been told.
import { movedFiles } from "../../catalog/moves.ts";
import { similarity, type Sketch, sketchOf } from "../../kinds/catalog/sketch.ts";
import { type Entry, findEntry, isRegular, type Snapshot } from "../../project/snapshot.ts";
import { gitBlobId } from "../../store/hash.ts";
import { decodeLossy } from "../../text/decode.ts";

/** Git takes the same share for a rename. */
const LEAST_SIMILARITY = 0.5;
/** Each new file is compared with each that went. */
const MOST_PAIRS = 1_000_000;
const LIMITS = { each: 4 << 20, total: 128 << 20 };

interface SketchedFile {
  path: string;
  oid: string | undefined;
  sketch: Sketch;
}

/** The new path of each, by its old one. */
export async function renamedFiles(workTree: Snapshot, mergeBase: Snapshot): Promise<Map<string, string>> {
  const renamed = movedFiles(workTree, mergeBase);
  const taken = new Set(renamed.values());
  const gone = onlyIn(mergeBase, workTree).filter(({ path }) => !renamed.has(path));
  const added = onlyIn(workTree, mergeBase).filter(({ path }) => !taken.has(path));
  const pairCount = gone.length * added.length;
  if (pairCount === 0 || pairCount > MOST_PAIRS) return renamed;

  const successors = await sketched(workTree, added);
  const pairs = (await sketched(mergeBase, gone)).flatMap((old) =>
    successors.map((now) => ({ from: old.path, to: now.path, share: likeness(old, now) }))
      .filter(({ share }) => share >= LEAST_SIMILARITY)
  );
  for (const { from, to } of pairs.sort((a, b) => b.share - a.share)) {
    if (renamed.has(from) || taken.has(to)) continue;
    renamed.set(from, to);
    taken.add(to);
  }
  return renamed;
}

function onlyIn(snapshot: Snapshot, other: Snapshot): Entry[] {
  return snapshot.entries.filter((entry) => isRegular(entry) && !findEntry(other, entry.path));
}

async function sketched(snapshot: Snapshot, entries: readonly Entry[]): Promise<SketchedFile[]> {
  return (await snapshot.read(entries, LIMITS)).map((content, at) => {
    const { path, oid } = entries[at]!;
    if (content.status !== "read") return { path, oid, sketch: sketchOf("") };
    return { path, oid: gitBlobId(content.bytes), sketch: sketchOf(decodeLossy(content.bytes)) };
  });
}

/** An exact copy comes before a file with the same words. */
function likeness(old: SketchedFile, now: SketchedFile): number {
  return old.oid === now.oid ? 2 : similarity(old.sketch, now.sketch);
}
