// A task or a citation that is struck out was dropped, and delivers nothing.
import type { Citation, TracedItem } from "../folder_spec.ts";
import type { TaskWithBody } from "./tasks.ts";

type Cited = Pick<Citation, "name" | "items">;

const STRUCK = /~~[^~]{1,2000}~~/g;
/** A box, an id and tags may stand before the stroke. */
const STARTS_STRUCK = /^(?:[^\p{L}~]|[A-Z]{1,5}-?\d+[a-z]?|\[[^\]]{1,20}\]){0,40}~~/u;
const SAYS_DONE = /^\W{0,8}(?:✅|✓|(?:done|completed?)\b|完了|已?完成)/iu;
const SAYS_DROPPED =
  /remov|skip|cancel|drop|withdr|defer|supersed|obsolete|replac|削除|删除|不要|跳过|スキップ/i;

export class StruckText {
  readonly #droppedTasks = new Set<string>();
  readonly #doneTasks = new Set<string>();
  readonly #struckItems: ReadonlySet<string>;

  constructor(tasks: readonly TaskWithBody[], items: readonly TracedItem[]) {
    const struck = tasks.filter(({ text }) => STARTS_STRUCK.test(text));
    // Some authors strike every task that they finish.
    const ticked = tasks.filter(({ isTicked }) => isTicked);
    const strikesDone = ticked.length > 1 && ticked.every(({ text }) => STARTS_STRUCK.test(text));
    for (const { id, text, isTicked } of struck) {
      const remark = text.slice(text.lastIndexOf("~~") + 2);
      const isDone = SAYS_DONE.test(remark) || (strikesDone && isTicked && !SAYS_DROPPED.test(remark));
      if (isDone) this.#doneTasks.add(id);
      else if (isWhollyStruck(text)) this.#droppedTasks.add(id);
    }
    const struckIds = new Set(items.filter(({ text }) => isStruck(text)).map(({ id }) => id));
    this.#struckItems = new Set(
      items.filter(({ id, parent }) => struckIds.has(id) || struckIds.has(parent ?? "")).map(({ id }) => id),
    );
  }

  /** What a block of `task` cites. A dropped citation still stands for a promise that is struck out too. */
  citations(task: string | undefined, text: string, read: (text: string) => Cited[]): Cited[] {
    const isDropped = this.#droppedTasks.has(task ?? "");
    if (!isDropped && !text.includes("~~")) return read(text);
    const all = read(text.replaceAll("~~", ""));
    if (this.#doneTasks.has(task ?? "")) return all;
    const ofStruckItems = all.map(({ name, items }) => ({
      name,
      items: items.filter((id) => this.#struckItems.has(id)),
    }));
    const live = isDropped ? [] : read(text.replace(STRUCK, ""));
    return [...live, ...ofStruckItems.filter(({ items }) => items.length > 0)];
  }
}

/** A heading may keep its label, as in `Requirement 2: ~~Lock~~`. */
function isStruck(promise: string): boolean {
  const text = promise.replace(/^[^~:]{1,20}:/, "");
  return STARTS_STRUCK.test(text) && isWhollyStruck(text);
}

/** In `~~Use a cookie~~ Use a token`, only the wording changed. A remark is in bold or brackets, or says so. */
function isWhollyStruck(title: string): boolean {
  const remark = title.slice(title.lastIndexOf("~~") + 2).trim();
  return !/^\p{L}/u.test(remark) || SAYS_DROPPED.test(remark);
}
