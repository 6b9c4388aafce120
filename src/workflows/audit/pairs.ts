// Says which skill or plugin of the earlier version each one of the new version continues.
import { groupBy, perObject } from "../../core/collections.ts";
import { below } from "../../core/paths.ts";
import type { Audited } from "./examine.ts";
import { DROPPED } from "./lock_hashes.ts";

export interface Version {
  items: readonly Audited[];
  /** An item's folder, from what was named. */
  placeOf(item: Audited): string;
}

/** The earlier self of each item that has one. A name alone pairs only with an item that has left its place. */
export function pairs(before: Version, after: Version): Map<Audited, Audited> {
  const earlier = new Map<Audited, Audited>();
  const pairBy = (find: (item: Audited) => Audited | undefined): void => {
    for (const item of after.items) {
      const old = earlier.get(item) ?? find(item);
      if (old) earlier.set(item, old);
    }
  };
  const byPlace = new Map(before.items.map((item) => [before.placeOf(item), item]));
  pairBy((item) => byPlace.get(after.placeOf(item)));

  const byContent = new Map(before.items.map((item) => [contentOf(item), item]));
  pairBy((item) => byContent.get(contentOf(item)));

  // An installer's copies are updated together, so they all continue what one of them does.
  const ofCopies = new Map([...earlier].map(([item, old]) => [contentOf(item), old]));
  const continued = new Set([...earlier.values()].map(contentOf));
  const gone = groupBy(before.items.filter((old) => !continued.has(contentOf(old))), ({ name }) => name);
  pairBy((item) => {
    const old = ofCopies.get(contentOf(item)) ?? gone.get(item.name)?.shift();
    if (old) ofCopies.set(contentOf(item), old);
    return old;
  });
  return earlier;
}

/** Equal for an item and its copies. */
const contentOf = perObject(({ name, folder, files }: Audited): string => {
  const own = files.map(([path, oid]) => ({ path: below(folder, path), oid }));
  const copied = own.filter(({ path }) => !DROPPED.test(path)).map(({ path, oid }) => `${oid} ${path}`);
  return copied.sort().join("\0") || name;
});
