// The one reader of references: every path that a skill's pages write down, and what it leads to.
import {
  ancestorsOf,
  below,
  childOf,
  isWithin,
  lastSegment,
  parentOf,
  resolveFrom,
} from "../../../core/paths.ts";
import { isNamedAsRecord } from "../../../security/files.ts";
import { perSkill, type Skill } from "../skill.ts";
import { entryPage, type Page, pageAt } from "./page.ts";
import { writtenLinks, type WrittenPath, writtenPaths } from "./written_paths.ts";

export interface Reference extends WrittenPath {
  page: Page;
  /** The folder that the path starts at. */
  base: string;
  /** The snapshot path that it names; undefined if it climbs out of the snapshot. */
  resolved: string | undefined;
  exists: boolean;
  /** The path from the skill's folder, if it lies in there. A command or an agent has no folder of its own. */
  own: string | undefined;
  /** It starts at the project that the file is kept in. */
  isInProject: boolean;
}

/** The paths in these hold for the place that the file is copied to. */
const COPIED_PAGE = /(?:^|\/)assets\/|template|example|sample|fixture/i;

export const entryReferences = perSkill((skill) => referencesIn(skill, entryPage(skill)));

/** The Markdown files that lie under `references/`, or that the entry file points to. */
export const otherPages = perSkill((skill): Page[] => {
  if (skill.paths.length === 1) return [];
  const paths = new Set(skill.paths.filter((path) => path.startsWith("references/")));
  for (const { own, exists } of entryReferences(skill)) if (exists && own) paths.add(own);
  paths.delete(skill.entryName);
  return [...paths].filter((path) => !COPIED_PAGE.test(path)).flatMap((path) => pageAt(skill, path) ?? []);
});

export const pageReferences = perSkill((skill) =>
  otherPages(skill).flatMap((page) => referencesIn(skill, page))
);

/** The links of the remaining pages. Of one that is copied elsewhere, only those within the page hold here. */
export const furtherLinks = perSkill((skill): Reference[] => {
  const read = new Set([skill.entryName, ...otherPages(skill).map(({ path }) => path)]);
  return skill.paths.filter((path) => !read.has(path) && !isNamedAsRecord(path)).flatMap((path) => {
    const page = pageAt(skill, path);
    const links = page ? writtenLinks(page).map((link) => toReference(skill, page, link)) : [];
    return COPIED_PAGE.test(path) ? links.filter((link) => link.path === "") : links;
  });
});

export const allReferences = perSkill((skill) => [...entryReferences(skill), ...pageReferences(skill)]);

export function startsAtPlugin({ variable }: WrittenPath): boolean {
  return variable.includes("PLUGIN_ROOT");
}

function referencesIn(skill: Skill, page: Page): Reference[] {
  return writtenPaths(page, skill.role === "skill" ? skill.folderName : undefined).map((written) =>
    toReference(skill, page, written)
  );
}

function toReference(skill: Skill, page: Page, written: WrittenPath): Reference {
  const path = written.path === "" ? lastSegment(page.path) : written.path;
  const project = projectOf(skill.folder, written);
  const bases = project === undefined ? basesOf(skill, page, written) : [project];
  const found = bases.find((base) => isPresent(skill, resolveFrom(base, path)));
  const base = found ?? bases[0]!;
  const resolved = resolveFrom(base, path);
  const isOwn = resolved !== undefined &&
    (skill.role === "skill" ? isWithin(skill.folder, resolved) : written.path === "");
  const own = isOwn ? below(skill.folder, resolved) : undefined;
  const isInProject = project !== undefined;
  return { ...written, page, base, resolved, exists: found !== undefined, own, isInProject };
}

/** The folders that a path may start at, the likeliest first. */
function basesOf({ folder, placement }: Skill, page: Page, written: WrittenPath): string[] {
  // A plugin needs no manifest, so without one any folder above may be its root.
  if (startsAtPlugin(written)) {
    return placement.pluginRoot === undefined ? [folder, ...ancestorsOf(folder)] : [placement.pluginRoot];
  }
  const pageFolder = parentOf(childOf(folder, page.path));
  if (written.variable !== "" || pageFolder === folder) return [folder];
  if (written.form === "link") return [pageFolder];
  return written.path.startsWith("../") ? [pageFolder, folder] : [folder, pageFolder];
}

/** A file in a project's `.claude/` is used in that project, so its paths through `.claude/` start there. */
function projectOf(folder: string, { form, variable, path }: WrittenPath): string | undefined {
  if (form === "link" || variable !== "" || !path.startsWith(".claude/")) return undefined;
  const own = ancestorsOf(folder).find((up) => lastSegment(up) === ".claude");
  return own === undefined ? undefined : parentOf(own);
}

/** Whether the path is meant for a file that lies beside the skill, and not in it. */
export function isShared(written: Reference): boolean {
  return written.isInProject || startsAtPlugin(written) || written.path.startsWith("../") ||
    written.path.startsWith("./../");
}

/** A template's paths hold for the document that is made from it. */
export function isInTemplate({ page, line }: Reference): boolean {
  return page.templateLines().has(line);
}

export function isPresent(skill: Skill, path: string | undefined): boolean {
  return path !== undefined && skill.tree(path) !== "absent";
}
