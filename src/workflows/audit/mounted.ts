// One snapshot from the files of several, each under a path of its own.
import { compareText } from "../../core/collections.ts";
import type { Entry, Snapshot, Symlinks } from "../../project/snapshot.ts";

export interface Mounted {
  path: string;
  entry: Entry;
  from: Snapshot;
}

export function combined(mounted: readonly Mounted[], symlinks: Symlinks = new Map()): Snapshot {
  const byPath = new Map(mounted.map((one) => [one.path, one]));
  return {
    root: "",
    isRepository: false,
    origin: "worktree",
    entries: [...byPath.values()].map(({ path, entry }) => ({ ...entry, path })).sort((a, b) =>
      compareText(a.path, b.path)
    ),
    symlinks,
    async read(wanted, { each, total }): ReturnType<Snapshot["read"]> {
      const contents = [];
      for (const { path } of wanted) {
        const { entry, from } = byPath.get(path)!;
        const content = (await from.read([entry], { each, total }))[0]!;
        if (content.status === "read") total -= content.bytes.length;
        contents.push(content);
      }
      return contents;
    },
    close: () => Promise.resolve(),
  };
}
