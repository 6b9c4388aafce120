import { dirname, resolve, sep } from "node:path";
import { attempt } from "../../core/errors.ts";

/** An editor saves a file in several steps. */
const SETTLE_MS = 100;

/** Calls `action` now, and again after each change below `root` or to one of `files`, until the signal aborts. */
export async function watch(
  root: string,
  files: readonly string[],
  signal: AbortSignal,
  action: () => Promise<void>,
): Promise<void> {
  // An editor may replace a file, so its folder is watched.
  const watched = [
    { folder: root, recursive: true, counts: bearsOnLint },
    ...files.map((file) => resolve(file)).map((file) => ({
      folder: dirname(file),
      recursive: false,
      counts: (path: string): boolean => path === file,
    })),
  ];
  const watchers = watched.map(({ folder, recursive }) =>
    attempt(`watch ${folder}`, () => Deno.watchFs(folder, { recursive }))
  );
  const close = (): void => watchers.forEach((watcher) => watcher.close());
  let changed = Promise.withResolvers<void>();
  signal.addEventListener("abort", close);
  const events = Promise.all(watchers.map(async (watcher, at) => {
    for await (const { kind, paths } of watcher) {
      if (kind !== "access" && paths.some(watched[at]!.counts)) changed.resolve();
    }
  }));
  try {
    while (!signal.aborted) {
      changed = Promise.withResolvers<void>();
      await action();
      await Promise.race([changed.promise, events]);
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    }
  } finally {
    if (!signal.aborted) close();
  }
}

/** Of Git's own files, only the index does. */
function bearsOnLint(path: string): boolean {
  return !path.includes(`${sep}.git${sep}`) || path.endsWith(`${sep}index`);
}
