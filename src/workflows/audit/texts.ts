import { MAX_MANIFEST_BYTES } from "../../kinds/plugin/discover.ts";
import { readFile, type Snapshot } from "../../project/snapshot.ts";
import { gitBlobId } from "../../store/hash.ts";
import { decodeLossy, normalizeNewlines } from "../../text/decode.ts";

/** Leaves out a file that cannot be read. */
export async function textsOf(
  snapshot: Snapshot,
  paths: readonly string[],
): Promise<{ path: string; text: string; oid: string }[]> {
  const texts = [];
  for (const path of paths) {
    const bytes = await readFile(snapshot, path, MAX_MANIFEST_BYTES);
    if (bytes) texts.push({ path, text: normalizeNewlines(decodeLossy(bytes)), oid: gitBlobId(bytes) });
  }
  return texts;
}
