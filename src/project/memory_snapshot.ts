import { compareText } from "../core/collections.ts";
import { gitBlobId } from "../store/hash.ts";
import { type Content, type Entry, MODE, type Snapshot } from "./snapshot.ts";

const EMPTY: Snapshot = {
  root: "",
  isRepository: false,
  origin: "worktree",
  entries: [],
  symlinks: new Map(),
  read: () => Promise.resolve([]),
  close: () => Promise.resolve(),
};

/** Files that are held in memory, by path. They take the place of those of `under`, which supplies the rest. */
export function memorySnapshot(
  files: ReadonlyMap<string, Uint8Array>,
  { under = EMPTY, isExecutable }: { under?: Snapshot; isExecutable(path: string): boolean },
): Snapshot {
  const entries = new Map(under.entries.map((entry) => [entry.path, entry]));
  for (const path of files.keys()) {
    entries.set(path, {
      path,
      mode: isExecutable(path) ? MODE.executable : entries.get(path)?.mode ?? MODE.file,
    });
  }
  return {
    ...under,
    entries: [...entries.values()].sort((a, b) => compareText(a.path, b.path)),
    async read(wanted, limits): Promise<Content[]> {
      const others = wanted.filter(({ path }) => !files.has(path));
      const fromUnder = (await under.read(others, limits)).reverse();
      let remaining = limits.total;
      return wanted.map(({ path }: Entry): Content => {
        const bytes = files.get(path);
        if (!bytes) return fromUnder.pop()!;
        if (bytes.length > Math.min(limits.each, remaining)) {
          return { status: "too-large", size: bytes.length };
        }
        remaining -= bytes.length;
        return { status: "read", bytes, oid: gitBlobId(bytes) };
      });
    },
  };
}
