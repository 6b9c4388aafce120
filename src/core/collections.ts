/** Orders by code unit, so that output never depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, value) => total + value, 0);
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  const result: T[][] = [];
  for (let start = 0; start < items.length; start += size) result.push(items.slice(start, start + size));
  return result;
}

/** A binary search. `holds` must be false up to some item, and true from there on. Without one, gives the length. */
export function firstIndexWhere<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** An object with one value for each key, in the order of the keys. */
export function tabulate<K extends string, V>(keys: readonly K[], valueOf: (key: K) => V): Record<K, V> {
  return Object.fromEntries(keys.map((key) => [key, valueOf(key)])) as Record<K, V>;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Runs `compute` at the first call and remembers its result. */
export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return (): T => (result ??= { value: compute() }).value;
}

const MOST_REMEMBERED = 500;

/** Remembers the results for the first `most` arguments. */
export function remembered<A, R>(compute: (argument: A) => R, most = MOST_REMEMBERED): (argument: A) => R {
  const results = new Map<A, R>();
  return (argument: A): R => {
    const known = results.get(argument);
    if (known !== undefined || results.has(argument)) return known!;
    const result = compute(argument);
    if (results.size < most) results.set(argument, result);
    return result;
  };
}

/** Remembers the result for each object, which must not change, for as long as that object lives. */
export function perObject<A extends object, R>(compute: (argument: A) => R): (argument: A) => R {
  const results = new WeakMap<A, R>();
  return (argument: A): R => {
    if (!results.has(argument)) results.set(argument, compute(argument));
    return results.get(argument)!;
  };
}

/** `Map.groupBy`, which the library cannot use because Node 20 lacks it. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
