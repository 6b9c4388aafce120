// Runs in the browser, from its own source text: it may use nothing from outside `selectSkills`.
import type { PageView } from "./address.ts";
import type { PageData, PageFinding, PageSkill } from "./data.ts";

/** A skill that fits the view, with what made it fit. */
export interface Match {
  skill: PageSkill;
  /** The findings that the filters or the search picked. */
  findings: PageFinding[];
  /** The part of the description that the search found. */
  excerpt?: string;
}

/** Filters, searches and sorts. */
export function selectSkills({ texts, skills, copies, causes }: PageData, view: PageView): Match[] {
  const query = view.search.trim().toLowerCase();
  const words = query.split(/\s+/).filter(Boolean);
  const has = (text: string, word: string): boolean => text.toLowerCase().includes(word);
  const allows = (wanted: string, value: string | undefined): boolean => wanted === "" || wanted === value;
  const group = copies.findIndex((ids) => ids.includes(view.copies));
  const sharing = new Set(causes.filter(({ text }) => text === view.cause).flatMap((cause) => cause.skills));
  const filtersFindings = view.severity + view.category + view.rule !== "";

  const fits = ({ next, priority, plugin, score, group: own }: PageSkill, place: number): boolean =>
    allows(view.next, next) && allows(view.priority, priority) && allows(view.plugin, plugin) &&
    allows(view.score, score === null ? undefined : String(Math.min(90, score - score % 10))) &&
    (view.copies === "" || own === group) && (view.cause === "" || sharing.has(place));

  const excerptOf = (description: string, word: string): string => {
    const all = description.split(" ");
    const at = all.findIndex((one) => has(one, word));
    const [start, end] = [Math.max(0, at - 7), at + 11];
    return `${start > 0 ? "…" : ""}${all.slice(start, end).join(" ")}${end < all.length ? "…" : ""}`;
  };

  const matchOf = (skill: PageSkill): Match[] => {
    // One finding has to pass all three filters.
    const allowed = skill.findings.filter(([severity, category, rule]) =>
      allows(view.severity, texts[severity]) && allows(view.category, texts[category]) &&
      allows(view.rule, texts[rule])
    );
    if (filtersFindings && allowed.length === 0) return [];
    // The name is in every finding's path, so a word of the name picks no finding.
    const sought = words.filter((word) => !has(skill.id, word));
    const mentions = ([severity, , rule, place, message]: PageFinding, word: string): boolean =>
      [severity, rule, place, message].some((index) => has(texts[index]!, word));
    const found = allowed.filter((finding) => sought.some((word) => mentions(finding, word)));
    const isFound = (word: string): boolean =>
      [skill.description, skill.why, skill.plugin ?? ""].some((text) => has(text, word)) ||
      found.some((finding) => mentions(finding, word));
    if (!sought.every(isFound)) return [];
    const described = sought.find((word) => has(skill.description, word));
    return [{
      skill,
      findings: filtersFindings && found.length === 0 ? allowed : found,
      excerpt: described && excerptOf(skill.description, described),
    }];
  };

  const places = new Map(skills.map((skill, place) => [skill, place]));
  const columns = new Map<string, (skill: PageSkill) => string | number>([
    ["priority", ({ priority }) => priority],
    ["score", ({ score }) => score ?? -1],
    ["id", ({ id }) => id.toLowerCase()],
    ["findings", ({ findings }) => findings.length],
  ]);
  const keyOf = columns.get(view.sort.replace(/^-/, "")) ?? ((skill): number => places.get(skill)!);
  const direction = view.sort.startsWith("-") ? -1 : 1;
  const byColumn = (a: PageSkill, b: PageSkill): number =>
    direction * (keyOf(a) < keyOf(b) ? -1 : Number(keyOf(a) > keyOf(b)));
  // An exact name leads in any order. Names that hold the words follow, unless a column was chosen.
  const nameRank = ({ id }: PageSkill): number => {
    const name = id.toLowerCase();
    if (name === query) return 0;
    if (name.endsWith(`/${query}`)) return 1;
    return view.sort === "" && words.every((word) => name.includes(word)) ? 2 : 3;
  };

  return skills.filter(fits).flatMap(matchOf).sort((a, b) =>
    nameRank(a.skill) - nameRank(b.skill) || byColumn(a.skill, b.skill)
  );
}
