// Scans a skill as a whole, and lowers a finding whose text nothing in the skill acts on. None is dropped.
// The gates do not come here: they take `scanText` as it is.
import { lazy } from "../core/collections.ts";
import type { ScannedText } from "./mentions.ts";
import { isOrdered, RUNS_ALL_HERE } from "./order_words.ts";
import { Orders } from "./orders.ts";
import { type Hit, scanWithForbidden } from "./scan.ts";
import { FileContext } from "./weighing/file_context.ts";
import { weighed } from "./weighing/weigh.ts";

export type SkillHit = Hit & { path: string };

// Past these, findings stay as they are, so that a hostile skill gains nothing and costs little.
const MOST_FILES = 40;
const MOST_FORBIDDING_PAGES = 100;
const MOST_CHARACTERS = 2 << 20;
const MOST_HITS_PER_FILE = 200;

export function scanSkill(files: readonly ScannedText[], entryName: string): SkillHit[] {
  const orders = new Orders(files, entryName);
  const remaining = { files: MOST_FILES, pages: MOST_FORBIDDING_PAGES, characters: MOST_CHARACTERS };
  const found = files.map((file) => ({ file, hits: hitsIn(file, orders, remaining) }))
    .filter(({ hits }) => hits.length > 0);
  const weigh = ({ file, hits }: typeof found[number], practised: readonly Hit[]): SkillHit[] => {
    remaining.files--;
    remaining.characters -= file.text.length;
    const isWithinLimits = remaining.files >= 0 && remaining.characters >= 0 &&
      hits.length <= MOST_HITS_PER_FILE;
    const context = new FileContext(file, orders, practised);
    // The scan drops NULs, so its columns would not fit this text.
    const canWeigh = isWithinLimits && !file.text.includes("\0");
    return hits.map((hit) => ({ ...canWeigh ? weighed(hit, context) : hit, path: file.path }));
  };
  const inEntry = found.filter(({ file }) => file.path === entryName).flatMap((one) => weigh(one, []));
  const practised = inEntry.filter(({ severity }) => severity === "error");
  return [
    ...inEntry,
    ...found.filter(({ file }) => file.path !== entryName).flatMap((one) => weigh(one, practised)),
  ];
}

/** A page's "never run" counts for little if the skill says to run all that the page holds. */
function hitsIn(file: ScannedText, orders: Orders, remaining: { pages: number }): Hit[] {
  const isOverruled = lazy(() => {
    if (file.path === orders.entryName) return isOrdered(file.text, RUNS_ALL_HERE);
    return remaining.pages-- <= 0 || orders.isOrderedByOthers(file) || orders.isGivenToShell(file);
  });
  return scanWithForbidden(file.path, file.text).filter(({ isForbidden }) => !isForbidden || isOverruled());
}
