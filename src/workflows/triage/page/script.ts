// Runs in the browser, from its own source text: it may use nothing from outside `runPage` but its arguments.
/// <reference lib="dom" />
import type { createAddress, PageView } from "./address.ts";
import type { PageData } from "./data.ts";
import type { createElements } from "./elements.ts";
import type { selectSkills } from "./select.ts";

export interface PageParts {
  createAddress: typeof createAddress;
  createElements: typeof createElements;
  selectSkills: typeof selectSkills;
}

/** The address is the only state: a control changes it, and the page is drawn from it. */
export function runPage(data: PageData, parts: PageParts): void {
  type Choice = Exclude<keyof PageView, "open">;
  const FIRST_ROWS = 100;
  const MORE_ROWS = 400;
  const address = parts.createAddress();
  const elements = parts.createElements(data, address);
  const byId = (id: string): HTMLElement => document.getElementById(id)!;
  const all = <T extends HTMLElement>(selector: string): T[] => [...document.querySelectorAll<T>(selector)];
  const current = (): PageView => address.read(location.hash);
  const rowCount = ({ rows }: PageView): number => Math.max(FIRST_ROWS, Number(rows) || 0);
  const sortOf = ({ sort }: PageView): string => sort || "next";

  byId("chart").append(...elements.scoreBars());
  byId("groups").append(...elements.copyGroups());
  byId("causes").append(...elements.sharedCauses());
  const fields = all<HTMLInputElement | HTMLSelectElement>(".controls input, .controls select");
  const toggles = all("button[data-filter]");
  const headers = all("th[data-key]");

  const drawControls = (view: PageView): void => {
    for (const field of fields) {
      const value = view[field.id as Choice];
      if (field.value !== value) field.value = value;
      // An address from an earlier report may name a rule that no skill breaks any more.
      if (field instanceof HTMLSelectElement && field.value !== value) {
        field.add(new Option(value, value, false, true));
        field.hidden = false;
      }
    }
    for (const toggle of toggles) {
      toggle.ariaPressed = String(view[toggle.dataset.filter as Choice] === toggle.dataset.value);
    }
    for (const header of headers) {
      const isDescending = sortOf(view) === `-${header.dataset.key}`;
      header.ariaSort = sortOf(view) === header.dataset.key
        ? "ascending"
        : isDescending
        ? "descending"
        : "none";
    }
  };

  const drawPluginFindings = (view: PageView): void => {
    const words = view.search.toLowerCase().split(/\s+/);
    for (const row of all("#plugin-findings tr")) {
      const fits = (name: Choice): boolean => view[name] === "" || view[name] === row.dataset[name];
      const text = row.textContent!.toLowerCase();
      row.hidden = !(["severity", "category", "rule", "plugin"] as const).every(fits) ||
        !words.every((word) => text.includes(word));
    }
  };

  const draw = (): void => {
    const view = current();
    const matches = parts.selectSkills(data, view);
    const rows = matches.slice(0, rowCount(view)).flatMap((match) =>
      elements.rowsOf(match, view.open.includes(match.skill.id))
    );
    byId("rows").replaceChildren(...rows);
    byId("count").textContent = [
      `${matches.length.toLocaleString("en")} of ${data.skills.length.toLocaleString("en")} skills`,
      view.copies && `${view.copies} and its near copies`,
      view.cause,
    ].filter(Boolean).join(": ");
    byId("more").hidden = matches.length <= rowCount(view);
    byId("clear").hidden = address.write({ ...view, sort: "", rows: "", open: [] }) === "#";
    drawPluginFindings(view);
    drawControls(view);
  };

  // All the keys of one search are one step for Back.
  let isTyping = false;
  const visit = (fragment: string, byTyping = false): void => {
    if (isTyping && byTyping) history.replaceState(null, "", fragment);
    else history.pushState(null, "", fragment);
    isTyping = byTyping;
    draw();
  };
  const change = (changes: Partial<PageView>, byTyping = false): void =>
    visit(address.write({ ...current(), ...changes }), byTyping);
  const choose = (name: Choice, value: string): void =>
    change({ [name]: value, rows: "" }, name === "search");

  const toggleRow = (id: string): void => {
    const { open } = current();
    change({ open: open.includes(id) ? open.filter((other) => other !== id) : [...open, id] });
    // Drawing replaced the row, and a keyboard user must keep their place.
    const row = all("tr.skill").find(({ dataset }) => dataset.id === id)!;
    row.querySelector("button")!.focus({ preventScroll: true });
  };

  for (const field of fields) field.oninput = (): void => choose(field.id as Choice, field.value);
  for (const toggle of toggles) {
    const { filter, value } = toggle.dataset;
    toggle.onclick = (): void => choose(filter as Choice, toggle.ariaPressed === "true" ? "" : value!);
  }
  for (const header of headers) {
    const key = header.dataset.key!;
    header.onclick = (): void => choose("sort", sortOf(current()) === key ? `-${key}` : key);
  }
  byId("more").onclick = (): void => change({ rows: String(rowCount(current()) + MORE_ROWS) });
  byId("clear").onclick = (): void => visit(address.write({ sort: current().sort, open: current().open }));
  document.onclick = (event): void => {
    const target = event.target as HTMLElement;
    const [link, row] = [target.closest("a"), target.closest<HTMLElement>("tr.skill")];
    if (link) {
      // With one of these keys, the browser opens the link elsewhere.
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const wanted = address.read(link.hash);
      const open = [...new Set([...current().open, ...wanted.open])];
      visit(address.write({ ...wanted, open }));
      byId("search").scrollIntoView();
    } else if (row) toggleRow(row.dataset.id!);
  };
  addEventListener("popstate", () => {
    isTyping = false;
    draw();
  });
  draw();
}
