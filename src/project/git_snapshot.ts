import { BlobReader } from "../git/blob_reader.ts";
import { listCommit, listIndex, resolveCommit } from "../git/repository.ts";
import type { Content, Snapshot } from "./snapshot.ts";
import { readSymlinks } from "./symlinks.ts";

/** The index, or with `ref` a commit. Bytes come from the object store, never from the work tree. */
export async function openGitSnapshot(root: string, ref?: string): Promise<Snapshot> {
  const commit = ref === undefined ? undefined : await resolveCommit(root, ref);
  const entries = await (commit === undefined ? listIndex(root) : listCommit(root, commit));
  let reader: BlobReader | undefined;
  const read: Snapshot["read"] = async (wanted, limits): Promise<Content[]> => {
    if (wanted.length === 0) return [];
    const oids = wanted.map((entry) => entry.oid!);
    const blobs = await (reader ??= new BlobReader(root)).read(oids, limits.each, limits.total);
    return blobs.map((blob, index) => {
      const oid = oids[index]!;
      if (!blob) return { status: "unavailable", reason: `its blob ${oid.slice(0, 12)} is missing from Git` };
      return blob.bytes
        ? { status: "read", bytes: blob.bytes, oid }
        : { status: "too-large", size: blob.size, oid };
    });
  };
  return {
    root,
    isRepository: true,
    origin: commit === undefined ? "index" : "ref",
    commit,
    entries,
    symlinks: await readSymlinks({ entries, read }),
    read,
    close: async (): Promise<void> => await reader?.close(),
  };
}
