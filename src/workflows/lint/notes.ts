// Lowers to notes the warnings that say nothing about whether a project's skills work. `review` scores by the
// specification, and keeps them.
import type { Catalog } from "../../catalog/catalog.ts";
import { perObject } from "../../core/collections.ts";
import { ancestorsOf, below, isWithin, lastSegment } from "../../core/paths.ts";
import type { Finding } from "../../engine/finding.ts";
import { FIXTURES, RETIRED, TRANSLATION } from "../../kinds/skill/unshipped.ts";

/** What a strict upload or the specification's advice objects to, and every plugin client accepts. */
const ADVICE: Readonly<Record<string, (finding: Finding) => boolean>> = {
  frontmatter_unknown_keys: ({ hint }) => !hint.startsWith("Did you mean"),
  metadata_field: () => true,
  allowed_tools_field: () => true,
  description_markup: () => true,
  upload_refuses: () => true,
  nested_skill: () => true,
  skill_md_line_count: () => true,
  keyword_stuffing: () => true,
  near_duplicate: ({ message }) => !message.includes("all but the same"),
};

const SAMPLES = /(?:^|\/)(?:assets|templates?|examples?|fixtures?)(?:\/|$)/;

/** The rules that a template's blanks trip. Real prompts break the second too, so a name alone is no excuse. */
const TEMPLATES: Readonly<Record<string, RegExp>> = {
  placeholder_description: /(?:^|[/_-])(?:templates?|skeleton)(?:[/_-]|$)/,
  prompt_fields: /(?:^|\/)_*(?:templates?|skeleton)\//,
};

const foldersOf = perObject((sites: Catalog["sites"]) => new Set(sites.map(({ folder }) => folder)));

/** `scopes` are the folders that were asked for: a fixture that is named is linted like any skill. */
export function withNotes(
  findings: readonly Finding[],
  { options, plugins, sites, snapshot }: Catalog,
  scopes: readonly string[],
): Finding[] {
  const skillFolders = foldersOf(sites);
  const shipsPlugins = !options.strictSpec && plugins.some(({ root }) => !FIXTURES.test(`${root}/`));

  const isSample = (path: string): boolean => {
    if (!SAMPLES.test(path)) return false;
    const [inner, outer] = ancestorsOf(path).filter((folder) => skillFolders.has(folder));
    if (inner === undefined || outer === undefined) return false;
    return SAMPLES.test(below(outer, inner)) && !scopes.some((scope) => isWithin(inner, scope));
  };
  const liesIn = (folder: RegExp, path: string): boolean =>
    folder.test(path) && scopes.every((scope) => !isWithin(scope, path) || folder.test(below(scope, path)));
  /** A skill may have such a name itself. */
  const isOwnName = (path: string): boolean => {
    const folder = ancestorsOf(path).find((up) => skillFolders.has(up)) ?? "";
    return !RETIRED.test(folder) && RETIRED.test(`${lastSegment(folder)}/`);
  };
  // A client loads what its folder links to, wherever that lies.
  const linked = new Set(
    [...snapshot.symlinks].flatMap(([link, target]) => FIXTURES.test(link) ? [] : target),
  );
  const isLinkedTo = (path: string): boolean =>
    [path, ...ancestorsOf(path)].some((up) =>
      linked.has(up) && (FIXTURES.test(`${up}/`) || RETIRED.test(`${up}/`))
    );
  const isFixture = (path: string): boolean => liesIn(FIXTURES, path) && !isLinkedTo(path);
  const isRetired = (path: string): boolean => liesIn(RETIRED, path) && !isOwnName(path) && !isLinkedTo(path);

  const isTranslation = (path: string): boolean =>
    shipsPlugins && TRANSLATION.test(path) && scopes.includes("") &&
    !plugins.some(({ root, skillPaths }) =>
      [root, ...skillPaths].some((folder) => folder !== "" && isWithin(folder, path))
    );

  const whyNote = (finding: Finding): string | undefined => {
    const { rule, path, severity, clients, category, unchecked } = finding;
    if (severity === "info" || category === "security" || unchecked) return undefined;
    if (Object.hasOwn(options.severities, rule) || options.clients?.some((id) => clients?.includes(id))) {
      return undefined;
    }
    if (isFixture(path)) return "the file is a test's fixture";
    if (isSample(path)) return "the file is in a sample that another skill holds";
    if (isTranslation(path)) return "the file is a translation that no plugin ships";
    if (Object.hasOwn(TEMPLATES, rule) && TEMPLATES[rule]!.test(path)) return "the file is a template";
    if (severity !== "warning" || options.strictSpec) return undefined;
    if (isRetired(path)) return "the file is in an archive";
    const other = category === "catalog" ? `${finding.subject}/` : "";
    if (FIXTURES.test(other) || RETIRED.test(other)) return "the other skill is a fixture or in an archive";
    const isAdvice = !clients && Object.hasOwn(ADVICE, rule) && ADVICE[rule]!(finding);
    return shipsPlugins && isAdvice ? "no client that loads plugins enforces this" : undefined;
  };

  return findings.map((finding) => {
    const why = whyNote(finding);
    return why === undefined
      ? finding
      : { ...finding, severity: "info", hint: `${finding.hint} (only a note, since ${why})` };
  });
}
