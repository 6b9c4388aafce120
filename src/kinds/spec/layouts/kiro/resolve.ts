// Which criteria a cited id or range names.
import { unique } from "../../../../core/collections.ts";
import type { Citation, TracedItem } from "../../folder_spec.ts";
import { unpadded } from "../blocks.ts";
import { linkCounter } from "../layout.ts";
import type { CitedId } from "./citations.ts";
import type { KiroRequirements } from "./requirements.ts";

type Resolved = Pick<Citation, "name" | "items">;

/** Prefixes that only say that a requirement or a criterion is meant. */
const PLAIN_PREFIX = /^(?:R|REQ|FR|RF|AC|CA|US)?$/;
const OWN_ID = /^\W{0,6}(AC|CA)[- ]?(\d+)(?![.-]?\d)/;
const LONGEST_RANGE = 100;

export class CitationResolver {
  /** What a task can cite, under its own name and under that of each requirement that holds it. */
  readonly #itemsOf = new Map<string, TracedItem[]>();
  readonly #citable: TracedItem[];
  readonly #positions: ReadonlyMap<TracedItem, number>;
  readonly #criteriaByOwnId: ReadonlyMap<string | undefined, TracedItem[]>;
  readonly #labels: readonly string[];
  readonly #count = linkCounter();

  constructor({ requirements, criteria, labels }: KiroRequirements) {
    this.#labels = labels;
    this.#criteriaByOwnId = Map.groupBy(
      criteria,
      ({ text }) => OWN_ID.exec(unpadded(text.slice(0, 20)))?.slice(1).join(""),
    );
    this.#citable = [...requirements, ...criteria].filter(({ citeAs }) => citeAs).sort((a, b) =>
      a.line - b.line
    );
    this.#positions = new Map(this.#citable.map((item, at) => [item, at]));
    for (const item of this.#citable) {
      const parts = item.name.split(".");
      for (const name of parts.map((_, at) => parts.slice(0, at + 1).join("."))) {
        if (!this.#itemsOf.has(name)) this.#itemsOf.set(name, []);
        this.#itemsOf.get(name)!.push(item);
      }
    }
  }

  resolve(ids: readonly CitedId[]): Resolved[] {
    const cited = ids.filter(({ isExcepted }) => !isExcepted).flatMap((id) => this.#resolveOne(id));
    const exceptions = ids.filter(({ isExcepted }) => isExcepted).flatMap((id) => this.#resolveOne(id));
    const excepted = new Set(exceptions.flatMap(({ items }) => items));
    // An id that is cited by itself stays, whatever a remark says.
    return cited.flatMap(({ name, items }) => {
      const rest = items.length > 1 ? items.filter((id) => !excepted.has(id)) : items;
      return rest.length === 0 && items.length > 0 ? [] : [{ name, items: rest }];
    });
  }

  /** Nothing for an id of another series, such as a design's `D-2`, and for a number that may be a count. */
  #resolveOne({ prefix, number, last, isDoubtful }: CitedId): Resolved[] {
    if (/^(?:AC|CA)$/.test(prefix) && !number.includes(".")) return this.#byOwnId(`${prefix}${number}`);
    const isSeries = this.#itemsOf.has(`${prefix}-${number.split(".")[0]}`);
    const isPlain = PLAIN_PREFIX.test(prefix) || this.#labels[0]?.endsWith(prefix);
    if (!isSeries && !isPlain) return [];
    const named = (id: string): string => isSeries ? `${prefix}-${id}` : id;
    const names = last === undefined
      ? [named(number)]
      : this.#range(named(number), named(endOf(number, last)));
    const resolved = names.map((name) => this.#count({ name, items: this.#find(name).map(({ id }) => id) }));
    return isDoubtful ? resolved.filter(({ items }) => items.length > 0) : resolved;
  }

  /** `AC-2` is never requirement 2. It names a criterion if only one starts with that id. */
  #byOwnId(id: string): Resolved[] {
    const [item, another] = this.#criteriaByOwnId.get(id) ?? [];
    return item && !another ? [this.#count({ name: item.name, items: [item.id] })] : [];
  }

  /** `2.3.1` and `2.3a` are parts of the criterion 2.3. */
  #find(name: string): TracedItem[] {
    const whole = /^(.+\.\d+)(?:\.\d+|[a-z])$/.exec(name)?.[1] ?? "";
    const holder = this.#itemsOf.get(whole)?.[0];
    return this.#itemsOf.get(name) ?? (holder?.name === whole ? [holder] : []);
  }

  #range(first: string, last: string): string[] {
    const [, stem, from] = /^(.*?)(\d+)$/.exec(first) ?? [];
    const [, lastStem, to] = /^(.*?)(\d+)$/.exec(last) ?? [];
    const length = Number(to) - Number(from) + 1;
    if (stem === lastStem && length > 0 && length <= LONGEST_RANGE) {
      return Array.from({ length }, (_, at) => `${stem}${Number(from) + at}`);
    }
    // A range across requirements holds what stands between its ends.
    const [start, end] = [this.#find(first)[0], this.#find(last).at(-1)];
    const between = start && end
      ? this.#citable.slice(this.#positions.get(start), this.#positions.get(end)! + 1)
      : [];
    return unique([first, ...between.map(({ name }) => name), last]);
  }
}

/** `2.1-4` ends at 2.4. */
function endOf(first: string, last: string): string {
  return last.includes(".") ? last : first.replace(/[^.]*$/, last);
}
