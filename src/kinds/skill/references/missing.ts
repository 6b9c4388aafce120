// Which of the paths that lead nowhere were meant to lead somewhere. A text also names examples, files of the
// user's project and files that it is about to make, so the words around a path decide.
import { groupBy } from "../../../core/collections.ts";
import { ancestorsOf, childOf, lastSegment, parentOf, resolveFrom } from "../../../core/paths.ts";
import { commentsOf } from "../comments.ts";
import { isInBundleFolder } from "../discover.ts";
import { perSkill, type Skill } from "../skill.ts";
import { type Surroundings, surroundingsOf } from "./page.ts";
import {
  entryReferences,
  isInTemplate,
  isPresent,
  isShared,
  pageReferences,
  type Reference,
  startsAtPlugin,
} from "./reader.ts";
import { foldersAbove, isListedBelow } from "./samples.ts";
import { otherCases } from "./suggestions.ts";
import {
  aroundLink,
  belongsToOther,
  illustrates,
  isExample,
  isMadeOrOptional,
  isPlaceholder,
  isSampleCode,
  isShell,
  liesElsewhere,
  offers,
  points,
  startsItem,
  uses,
} from "./wording.ts";

/** One file that one page needs and does not find. */
export interface MissingFile {
  /** Where the page first asks for it. */
  first: Reference;
  /** Every place of that page that names it. */
  everywhere: Reference[];
  /** Those of them that ask for it. The others may mean a file of the user's. */
  requests(): Reference[];
}

/** Folders that the specification does not name, but that many skills keep their files in. */
const USUAL_FOLDER = /^(?:reference|resources|templates|examples|rules|workflows)\//;
/** Pages and scripts that a project keeps for its agent. Notes, plans and reports there are made at run time. */
const PROJECT_PART =
  /^\.claude\/(?:(?:skills|agents|commands|rules|protocols|docs|references?|templates|workflows|guides)\/.*(?<!\.local)\.md|.*\.(?:sh|py|[cm]?[jt]s))$/;
const REFERENCE_FOLDER = /^references\/[a-z][\w-]*$/;
const FOLDER_TO_READ = /^(?:references?|resources|templates|examples)$/;
/** A path that climbs out to one of these is about other skills and what they share, and not about a program. */
const SHARED_FILE = /\.md$|^(?:\.\.\/)+(?:[\w.-]+\/){0,3}(?:references|scripts|skills|_?shared)\//;
const SKILL_FILE = /\/SKILL\.md$|\/(?:references|scripts|skills|agents|commands|_?shared)\//;
/** Every project has these, so a page of the same name in another case is a coincidence. */
const PROJECT_FILE =
  /^(?:readme|skill|agents|claude|gemini|changelog|contributing|security|license|design|architecture|todo|plan|spec|memory|context|roadmap|testing)\.md$/i;
/** The pages that skills commonly keep beside `SKILL.md`, and any that is said to lie there. */
const PAGE_BESIDE = /^(?:references?|examples|forms|advanced|troubleshooting|\.\/[\w-]+)\.md$/i;
/** Other files, such as data and settings, are as often made at run time. */
const SHIPPED_FILE =
  /^(?!src\/).*\.(?:md|py|sh|[cm]?js|ts|rb|ps1)$|(?:^|\/)(?:(?:bin|references|assets|templates)\/|requirements\.txt$)/;
const BUILT_FOLDER = /(?:^|\/)(?:dist|build|out|outputs?|node_modules|\.?venv|logs?|te?mp|\.?cache|state)\//;
const INTERPRETS = /(?<![\w-])(?:python3?|node|uv run|tsx|bun|deno run) (?:\.\/)?$/;
const RUNS_SCRIPT = /(?:^|(?<![\w-])(?:(?:ba)?sh|source|python3?|node|uv run|tsx|bun) )$/;
const SAYS_SEE = /\b(?:see|read|consult) [`*]*$/i;
const CHANGES_FOLDER =
  /\bgit(?: clone\b|\+https:)|(?:^|[ `])cd |\b(?:repo|repository|project) root\b|\bcloned?\b[^.\n]{0,20}\brepo/im;
const AUTHORING_GUIDE =
  /\b(?:(?:skill|plugin|command|hook)s?[- ](?:creat|develop|writ|author|build|structure|maker|factory)|(?:creat|writ|build|author|develop|scaffold)\w{0,4}[- ](?:(?:an?|new|effective|agent|claude|code|codex|custom|slash)[- ]){0,4}(?:skill|plugin|slash command)s?\b)/i;

export const missingFromEntry = perSkill((skill) => missingAmong(skill, entryReferences(skill)));
export const missingFromPages = perSkill((skill) => missingAmong(skill, pageReferences(skill)));

function missingAmong(skill: Skill, references: readonly Reference[]): MissingFile[] {
  const absent = references.filter((reference) => !reference.exists && !isPlaceholder(reference));
  if (absent.length === 0) return [];
  // A comment silences one place, so a line below one is judged apart from the others.
  const commented = new Set(commentsOf(skill).map(({ path, lastLine }) => `${path}:${lastLine}`));
  const placeOf = ({ page, line }: Reference): string =>
    commented.has(`${childOf(skill.folder, page.path)}:${line}`) ? `${page.path}:${line}` : page.path;
  const groups = groupBy(absent, (one) => `${placeOf(one)}\0${one.resolved ?? one.path}`);
  return [...groups.values()].flatMap((everywhere) => {
    const link = everywhere.find((one) => one.form === "link" && !isInTemplate(one));
    // Within the skill, the link's finding stands for the mentions too.
    const mentions = everywhere.filter((one) => one.form !== "link" && (!link || isShared(one)));
    const requests = (): Reference[] =>
      everywhere.filter((one) => one.form === "link" || firstRequest(skill, [one]) !== undefined);
    return [link, firstRequest(skill, mentions)].flatMap((first) =>
      first ? { first, everywhere, requests } : []
    );
  });
}

function firstRequest(skill: Skill, mentions: readonly Reference[]): Reference | undefined {
  if (!mentions.some((mention) => couldBeShipped(skill, mention))) return undefined;
  const places = mentions.map((mention) => ({
    mention,
    words: surroundingsOf(mention.page, mention.range!),
  }));
  if (places.some(({ mention, words }) => isExcused(skill, mention, words))) return undefined;
  return places.find(({ mention, words }) => couldBeShipped(skill, mention) && asksFor(skill, mention, words))
    ?.mention;
}

/** What the path alone says. Most paths end here, and their page is never parsed. */
function couldBeShipped(skill: Skill, mention: Reference): boolean {
  const { path, own, variable } = mention;
  if (mention.isInProject) return mention.page.isEntry && PROJECT_PART.test(path) && !BUILT_FOLDER.test(path);
  if (startsAtPlugin(mention) && FOLDER_TO_READ.test(path)) return true;
  if (mention.page.isEntry && REFERENCE_FOLDER.test(own ?? "") && isWrittenAsFolder(mention)) return true;
  if (!/\.[A-Za-z]\w{0,9}$/.test(path) && !/(?:^|\/)bin\/[\w-]+$/.test(path)) return false;
  if (BUILT_FOLDER.test(path) || /(?:^|\/)\.[^./]/.test(path)) return false;
  if (variable !== "") {
    return (startsAtPlugin(mention) || skill.role === "skill") &&
      (mention.form === "import" || SHIPPED_FILE.test(path));
  }
  if (isShared(mention)) return SHARED_FILE.test(path);
  if (own === undefined) return false;
  return isMiscased(skill, mention) || isInBundleFolder(own) || USUAL_FOLDER.test(own) ||
    shipsFolderOf(skill, own) || (skill.role === "skill" && isPageBeside(mention));
}

function isWrittenAsFolder({ page, range }: Reference): boolean {
  const { before, after } = surroundingsOf(page, range!);
  return after.startsWith("/`") && /\b(?:see|read|consult|load) `$/i.test(before);
}

function isPageBeside({ page, path, own }: Reference): boolean {
  return page.isEntry && PAGE_BESIDE.test(path) && !PROJECT_FILE.test(own!);
}

/** One such place speaks for all that name the same file. */
function isExcused(skill: Skill, mention: Reference, words: Surroundings): boolean {
  const { page, line, path } = mention;
  if (isMadeOrOptional(words) || isListedBelow(page.markdown(), line - page.firstLine, path)) return true;
  if (isShared(mention) || mention.variable.includes("CLAUDE_")) return false;
  return liesElsewhere(words) || (!isMiscased(skill, mention) && isNeighbours(skill, mention.path, words));
}

function asksFor(skill: Skill, mention: Reference, words: Surroundings): boolean {
  const { kind } = words.line;
  const inCode = kind === "code";
  if (words.inComment || kind === "fence" || illustrates(words) || (inCode && !isShell(words))) {
    return false;
  }
  if (isInTemplate(mention) || isSampleCode(mention, words) || existsWhereDrawn(skill, mention)) return false;
  if (isMiscased(skill, mention)) return true;
  // Without spaces between words, only a code span shows where such a name ends.
  if (/[^ -~]/.test(mention.path) && !words.after.startsWith("`")) return false;
  if (isAuthoringGuide(skill)) return !inCode && SAYS_SEE.test(words.before);
  if (mention.variable !== "") return true;
  if (mention.isInProject) {
    return mention.form === "import" || (inCode ? RUNS_SCRIPT.test(words.before) : points(words));
  }
  if (isShared(mention)) return !inCode || INTERPRETS.test(words.before);
  return isOfferedAsOwn(skill, mention, words);
}

/** The same folder names are common in users' projects, references/ least of all. */
function isOfferedAsOwn(skill: Skill, mention: Reference, words: Surroundings): boolean {
  const own = mention.own!;
  if (own.startsWith("references/")) return true;
  const isShipped = shipsFolderOf(skill, own);
  const isPointedAt = mention.form === "import" || points(words) || (isShipped && uses(words));
  if (isPageBeside(mention)) return words.line.kind !== "code" && SAYS_SEE.test(words.before);
  const isRun = INTERPRETS.test(words.before);
  if (!isInBundleFolder(own)) {
    if (words.line.kind === "code") return false;
    // A list of the skill's files, such as its templates, needs no verb.
    if (isShipped && USUAL_FOLDER.test(own) && startsItem(words)) return true;
    return isPointedAt && (isShipped || own.endsWith(".md"));
  }
  if (!mention.page.isEntry) return isShipped && (isPointedAt || isRun);
  if (isPointedAt || offers(words)) return true;
  // A text that works in another repository names that one's scripts too.
  if (isShipped) return isRun || !worksElsewhere(skill);
  // A whole tree of scripts is a project's, and not a skill's.
  return isRun && own.split("/").length === 2 && !worksElsewhere(skill);
}

/** Whether the path may as well be the user's, or an example: no word and no folder says that it is the skill's. */
export function isDoubtful(skill: Skill, { first, everywhere }: MissingFile): boolean {
  const { form, variable, own, path, page } = first;
  if (form === "import" || variable !== "" || isMiscased(skill, first)) return false;
  const places = everywhere.flatMap((one) => one.range ? surroundingsOf(page, one.range) : []);
  // Brackets before parentheses are not always meant as a link.
  if (form === "link") {
    return !/[.a-z]/.test(path) || places.map(aroundLink).some(isMadeOrOptional) ||
      (places.length > 0 && places.map(aroundLink).every(isExample));
  }
  // The agent's own folder is the user's project, so `./a.md` may lie there.
  if (places.every(belongsToOther) || /^\.\/[^/]+$/.test(path)) return true;
  if (places.some((words) => points(words) || offers(words) || startsItem(words))) return false;
  if (own === undefined) return !SKILL_FILE.test(path);
  if (own.startsWith("references/") || (shipsFolderOf(skill, own) && places.some(uses))) return false;
  return !places.some(({ before }) => INTERPRETS.test(before) || /\b(?:ba)?sh $/.test(before)) &&
    !path.startsWith("./");
}

function isMiscased(skill: Skill, { own }: Reference): boolean {
  // A folder in capitals stands for a path that the reader fills in.
  return own !== undefined && !PROJECT_FILE.test(own) && !/^[A-Z_]+\/[^A-Z]+$/.test(own) &&
    otherCases(skill, own).length > 0;
}

/** Whether the path exists in a folder above the skill, or in a skill beside it or at the root that the words name. */
function isNeighbours(skill: Skill, path: string, { before, after }: Surroundings): boolean {
  if (skill.folder === "") return false;
  const names = `${before} ${after}`.match(/(?<=[`*/])[a-z][\w-]+(?=[`*/])|\b[a-z0-9]+(?:-[a-z0-9]+)+/g) ??
    [];
  // A plain word is taken for a name only right before the path, as in "garden sowing `references/a.md`".
  const [, plugin, named] =
    /(?:([a-z][\w-]*) )?([a-z][\w-]*)(?:'s)?(?: skill(?:'s)?)? `?$/.exec(before.slice(-80)) ?? [];
  const plugins = parentOf(skill.placement.pluginRoot ?? "");
  const folders = [
    ...ancestorsOf(skill.folder),
    ...[...names, named ?? []].flat().flatMap((name) => [childOf(parentOf(skill.folder), name), name]),
    ...plugin === undefined ? [] : [childOf(plugins, `${plugin}/skills/${named}`)],
  ];
  return folders.some((folder) => isPresent(skill, folder) && isPresent(skill, resolveFrom(folder, path)));
}

/** In a tree diagram, a path starts at the folder that it is drawn under. The diagram may start above the skill. */
function existsWhereDrawn(skill: Skill, { page, line, path, base }: Reference): boolean {
  const folders = foldersAbove(page.markdown(), line - page.firstLine);
  if (folders.length === 0) return false;
  const drawn = [...folders, path].join("/");
  return [base, ...ancestorsOf(base)].some((top) => isPresent(skill, resolveFrom(top, drawn)));
}

function shipsFolderOf(skill: Skill, own: string): boolean {
  return own.includes("/") && shippedFolders(skill).has(parentOf(own));
}

const shippedFolders = perSkill(({ paths }) => new Set(paths.flatMap((path) => ancestorsOf(path))));
const worksElsewhere = perSkill(({ bodyText }) => CHANGES_FOLDER.test(bodyText));

/** Nearly every path in a guide to writing skills or plugins is an example. */
export const isAuthoringGuide = perSkill(({ folder, entryName, frontMatter }) => {
  const description = frontMatter.fields.get("description")?.value;
  return [lastSegment(folder), entryName, description].some((text) =>
    typeof text === "string" && AUTHORING_GUIDE.test(text)
  );
});
