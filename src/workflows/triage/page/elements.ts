// Runs in the browser, from its own source text: it may use nothing from outside `createElements`.
/// <reference lib="dom" />
import type { Address } from "./address.ts";
import type { PageData, PageFinding, PageLevel, PageSkill } from "./data.ts";
import type { Match } from "./select.ts";

export interface Elements {
  /** A skill's row and, if it is open, the row of its details. */
  rowsOf(match: Match, isOpen: boolean): HTMLElement[];
  copyGroups(): HTMLElement[];
  sharedCauses(): HTMLElement[];
  scoreBars(): HTMLElement[];
}

export function createElements({ texts, skills, copies, causes }: PageData, address: Address): Elements {
  type Child = string | Node;
  const MOST_LINKS = 12;
  const COLOURS: Record<string, string> = { fix: "red", read: "yellow", judge: "info", none: "muted" };
  const listed = new Set(skills.map(({ id }) => id));
  const text = (index: number): string => texts[index]!;
  const colourOf = (score: number): string => score < 50 ? "red" : score < 75 ? "yellow" : "green";

  // Strings become text nodes, so nothing from a skill is ever parsed as markup.
  const make = (tag: string, className: string, ...children: Child[]): HTMLElement => {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  };
  const link = (label: string, href: string): HTMLElement => Object.assign(make("a", "", label), { href });
  const skillLinks = (ids: string[]): Child[] => [
    ...ids.slice(0, MOST_LINKS).flatMap((id) => [
      ", ",
      listed.has(id) ? link(id, address.write({ search: id, open: [id] })) : id,
    ]).slice(1),
    ids.length > MOST_LINKS ? ` and ${ids.length - MOST_LINKS} more` : "",
  ];
  const groupLink = (label: string, ids: string[]): HTMLElement =>
    link(label, address.write({ copies: ids[0] }));

  const findingRow = ([severity, , rule, place, message, hint]: PageFinding): HTMLElement => {
    const advice = make("span", "muted", ` → ${text(hint)}`);
    return make(
      "tr",
      "",
      make("td", text(severity), text(severity)),
      make("td", "", text(rule)),
      make("td", "", text(message), advice, make("code", "", text(place))),
    );
  };

  const levelRow = ([name, level, confidence, advice, evidence]: PageLevel): HTMLElement => {
    const rating = make("span", ["red", "yellow", "green"][level - 1]!, `level ${level} of 3`);
    return make(
      "tr",
      "",
      make("td", "", text(name)),
      make("td", "level", rating, make("span", "muted", `, confidence ${confidence}%`)),
      make("td", "", text(advice), ...evidence.map((quote) => make("code", "", text(quote)))),
    );
  };

  const detailRow = ({ id, description, group, findings, levels }: PageSkill): HTMLElement => {
    const section = (title: string, tag: string, className: string, children: Child[]): HTMLElement[] =>
      children.length === 0 ? [] : [make("h3", "", title), make(tag, className, ...children)];
    const others = group === undefined ? [] : skillLinks(copies[group]!.filter((other) => other !== id));
    const cell = make(
      "td",
      "",
      ...section("Description", "p", "description", description ? [description] : []),
      ...section("Near copies", "p", "copies", others),
      ...section("Findings", "table", "stacked", findings.map(findingRow)),
      ...section("Levels", "table", "stacked", levels.map(levelRow)),
    );
    cell.setAttribute("colspan", "6");
    return make("tr", "detail", cell);
  };

  const tallyOf = ({ findings }: PageSkill): HTMLElement[] =>
    ["error", "warning", "info"].flatMap((severity) => {
      const count = findings.filter(([index]) => text(index) === severity).length;
      const noun = severity === "info" ? "note" : severity;
      return count === 0 ? [] : [make("span", severity, `${count}\u00A0${noun}${count > 1 ? "s" : ""}`)];
    });

  const matchLines = ({ findings, excerpt }: Match): HTMLElement[] => {
    const lines = findings.slice(0, 1).map(([severity, , rule, place, message]) =>
      make(
        "div",
        "match",
        make("span", text(severity), `${text(severity)} ${text(rule)}`),
        ` ${text(message)}`,
        findings.length > 1 ? ` (and ${findings.length - 1} more)` : "",
        make("code", "", text(place)),
      )
    );
    return excerpt ? [...lines, make("div", "match", excerpt)] : lines;
  };

  const skillRow = (match: Match, isOpen: boolean): HTMLElement => {
    const { id, plugin, next, priority, score, before, why, group } = match.skill;
    const opener = make("button", "", id);
    opener.ariaExpanded = String(isOpen);
    const name = make("td", "name", opener);
    if (plugin) name.append(make("small", "plugin muted", `plugin ${plugin}`));
    if (group !== undefined) {
      const ids = copies[group]!;
      name.append(make("small", "", groupLink(`one of ${ids.length} near copies`, ids)));
    }
    const change = before === undefined ? "" : before === null ? " (new)" : ` (was ${before})`;
    const row = make(
      "tr",
      "skill",
      make("td", `next ${COLOURS[next]}`, next),
      make("td", "muted", priority),
      make("td", `score ${colourOf(score ?? 0)}`, `${score ?? "–"}${change}`),
      name,
      make("td", "tally", ...tallyOf(match.skill)),
      make("td", "why", make("div", "muted", why), ...matchLines(match)),
    );
    row.dataset.id = id;
    return row;
  };

  const scoreBars = (): HTMLElement[] => {
    const counts = new Array<number>(10).fill(0);
    for (const { score } of skills) if (score !== null) counts[Math.min(9, Math.floor(score / 10))]!++;
    return counts.map((count, band) => {
      const [least, most] = [band * 10, band === 9 ? 100 : band * 10 + 9];
      const fill = make("i", "");
      fill.style.height = `${count === 0 ? 0 : 2 + 105 * count / Math.max(...counts)}px`;
      const label = make("span", "", String(least), make("span", "wide", `–${most}`));
      const bar = make("button", colourOf(least + 5), String(count), fill, label);
      bar.title = `Show the ${count} skills that score ${least}–${most}`;
      Object.assign(bar.dataset, { filter: "score", value: least });
      return bar;
    });
  };

  return {
    rowsOf: (match, isOpen) => [skillRow(match, isOpen), ...isOpen ? [detailRow(match.skill)] : []],
    copyGroups: () =>
      copies.map((ids) => make("li", "", groupLink(`${ids.length} skills`, ids), ": ", ...skillLinks(ids))),
    sharedCauses: () =>
      causes.map(({ text, skills }) =>
        make("li", "", link(`${skills.length} skills`, address.write({ cause: text })), ` to ${text}`)
      ),
    scoreBars,
  };
}
