// Runs in the browser, from its own source text: it may use nothing from outside `createAddress`.

/** All that the reader has chosen. An empty string is no choice. */
export interface PageView {
  search: string;
  next: string;
  priority: string;
  severity: string;
  category: string;
  rule: string;
  plugin: string;
  /** The lowest score of a bar of the chart. */
  score: string;
  /** A skill, to show it with its near copies. */
  copies: string;
  /** A cause that many skills share, to show those. */
  cause: string;
  /** A column, with a minus sign before it for descending order. */
  sort: string;
  /** How many rows to build. */
  rows: string;
  open: string[];
}

export interface Address {
  read(fragment: string): PageView;
  write(view: Partial<PageView>): string;
}

/** The view is kept in the fragment, the only part of a `file:` address that a page may change. */
export function createAddress(): Address {
  return {
    read(fragment): PageView {
      const parameters = new URLSearchParams(fragment.slice(1));
      const get = (name: keyof PageView): string => parameters.get(name) ?? "";
      return {
        search: get("search"),
        next: get("next"),
        priority: get("priority"),
        severity: get("severity"),
        category: get("category"),
        rule: get("rule"),
        plugin: get("plugin"),
        score: get("score"),
        copies: get("copies"),
        cause: get("cause"),
        sort: get("sort"),
        rows: get("rows"),
        open: parameters.getAll("open"),
      };
    },
    write(view): string {
      const pairs = Object.entries(view).flatMap(([name, values]) =>
        [values].flat().filter(Boolean).map((value) => [name, value])
      );
      return `#${new URLSearchParams(pairs)}`;
    },
  };
}
