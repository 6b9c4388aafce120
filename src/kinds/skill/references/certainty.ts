// How sure it is that a path which leads nowhere was meant to lead somewhere. A text also names examples, files of
// the user's project and files that it is about to make, so the words around a path decide.
import { groupBy } from "../../../core/collections.ts";
import { lastSegment } from "../../../core/paths.ts";
import { isInBundleFolder } from "../discover.ts";
import { perSkill, type Skill } from "../skill.ts";
import { existsWhereDrawn, holderOf, isMiscased, isProjectFile, shipsFolderOf } from "./neighbours.ts";
import { type Surroundings, surroundingsOf } from "./page.ts";
import { entryReferences, isInTemplate, isShared, type Reference, startsAtPlugin } from "./reader.ts";
import { isAmongProjectCommands, isListedBelow, isScriptName } from "./samples.ts";
import {
  aroundLink,
  belongsToOther,
  illustrates,
  isAnnounced,
  isAside,
  isExample,
  isMadeOrOptional,
  isSampleCode,
  isShell,
  liesElsewhere,
  offers,
  points,
  speaksOfPaths,
  startsItem,
  uses,
} from "./wording.ts";

/** A `doubtful` path may as well be the user's, another skill's or an example. Undefined stands for one that is. */
export type Certainty = "sure" | "doubtful";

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
/** The pages that skills commonly keep beside `SKILL.md`, and any that is said to lie there. */
const PAGE_BESIDE = /^(?:references?|examples|forms|advanced|troubleshooting|\.\/[\w-]+)\.md$/i;
/** Other files, such as data and settings, are as often made at run time. */
const SHIPPED_FILE =
  /^(?!src\/).*\.(?:md|py|sh|[cm]?js|ts|rb|ps1)$|(?:^|\/)(?:(?:bin|references|assets|templates)\/|scripts\/[\w-]+$|requirements\.txt$)/;
/** After a variable, `scripts/a` is as likely a program as a folder, and missing either way. */
const PROGRAM_WITHOUT_ENDING = /(?:^|\/)bin\/[\w-]+$|^\$\{CLAUDE_.*\/scripts\/[\w-]+$/;
const BUILT_FOLDER = /(?:^|\/)(?:dist|build|out|outputs?|node_modules|\.?venv|logs?|te?mp|\.?cache|state)\//;
const INTERPRETS = /(?<![\w-])(?:python3?|node|uv run|tsx|bun|deno run(?: --[\w-]+){0,4}) (?:\.\/)?$/;
const RUNS_SCRIPT = /(?:^|(?<![\w-])(?:(?:ba)?sh|source|python3?|node|uv run|tsx|bun) )$/;
const SAYS_SEE = /\b(?:see|read|consult) [`*]*$/i;
const CHANGES_FOLDER =
  /\bgit(?: clone\b|\+https:)|(?:^|[ `'"])cd |\b(?:repo|repository|project) root\b|\bcloned?\b[^.\n]{0,20}\brepo/im;
const AUTHORING_GUIDE =
  /\b(?:(?:skill|plugin|command|hook)s?[- ](?:creat|develop|writ|author|build|structure|maker|factory)|(?:creat|writ|build|author|develop|scaffold)\w{0,4}[- ](?:(?:an?|new|effective|agent|claude|code|codex|custom|slash)[- ]){0,4}(?:skill|plugin|slash command)s?\b)/i;
/** A script that the text calls so often is what the skill is about. */
const FEWEST_CALLS = 3;
const SKILL_TEMPLATE = /^_?(?:(?:skill|plugin)[-_])?template(?:[-_]skill)?$/i;
const HISTORY_HEADING = /\b(?:change ?log|(?:version|revision) history)\b/i;

export function certaintyOfLink(skill: Skill, link: Reference, everywhere: readonly Reference[]): Certainty {
  if (isInTemplate(link) || isSkillTemplate(skill)) return "doubtful";
  if (link.variable !== "" || isMiscased(skill, link)) return "sure";
  const places = everywhere.flatMap(({ page, range }) =>
    range ? aroundLink(surroundingsOf(page, range)) : []
  );
  // Brackets before parentheses are not always meant as a link.
  const isDoubtful = !/[.a-z]/.test(link.path) || places.some(isMadeOrOptional) ||
    (places.length > 0 && places.every(isExample));
  return isDoubtful ? "doubtful" : "sure";
}

/** What the path alone says. Most paths end here, and their page is never parsed. */
export function couldBeShipped(skill: Skill, mention: Reference): boolean {
  const { path, own, variable } = mention;
  if (mention.isInProject) return mention.page.isEntry && PROJECT_PART.test(path) && !BUILT_FOLDER.test(path);
  if (startsAtPlugin(mention) && FOLDER_TO_READ.test(path)) return true;
  if (mention.page.isEntry && REFERENCE_FOLDER.test(own ?? "") && isWrittenAsFolder(mention)) return true;
  if (!/\.[A-Za-z]\w{0,9}$/.test(path) && !PROGRAM_WITHOUT_ENDING.test(variable + path)) return false;
  if (BUILT_FOLDER.test(path) || /(?:^|\/)\.(?!claude\/skills\/)[^./]/.test(path)) return false;
  if (variable !== "") {
    return (startsAtPlugin(mention) || skill.role === "skill") &&
      (mention.form === "import" || SHIPPED_FILE.test(path));
  }
  if (isShared(mention)) return SHARED_FILE.test(path);
  if (own === undefined) return false;
  return isMiscased(skill, mention) || isInBundleFolder(own) || USUAL_FOLDER.test(own) ||
    shipsFolderOf(skill, own) || (skill.role === "skill" && isPageBeside(mention));
}

/** Whether the words say that the file need not be there. One such place speaks for all that name it. */
export function isExcused(mention: Reference, words: Surroundings): boolean {
  const { page, line, path } = mention;
  if (isMadeOrOptional(words) || isListedBelow(page.markdown(), line - page.firstLine, path)) return true;
  return !isShared(mention) && !mention.variable.includes("CLAUDE_") && liesElsewhere(words);
}

export function certaintyOfMention(
  skill: Skill,
  mention: Reference,
  words: Surroundings,
): Certainty | undefined {
  if (!couldBeShipped(skill, mention) || isSample(skill, mention, words)) return undefined;
  if (isSetElsewhere(skill, mention)) return undefined;
  if (isMiscased(skill, mention)) return "sure";
  const certainty = isAuthoringGuide(skill) ? inGuide(words) : outsideGuide(skill, mention, words);
  if (!certainty || isSkillTemplate(skill)) return certainty && "doubtful";
  if (runsPluginScript(skill, mention, words)) return "sure";
  // A variable for the skill's folder leaves no doubt whose file it is.
  const mayBeOthers = !/[$<{[]/.test(mention.variable) &&
    (belongsToOther(words) || holderOf(skill, mention, words) !== undefined);
  const isOfOtherTime = HISTORY_HEADING.test(words.heading) || isAnnounced(words);
  return mayBeOthers || isOfOtherTime ? "doubtful" : certainty;
}

/** Nearly every path in a guide to writing skills or plugins is an example. */
export const isAuthoringGuide = perSkill(({ folder, entryName, frontMatter }) => {
  const description = frontMatter.fields.get("description")?.value;
  return [lastSegment(folder), entryName, description].some((text) =>
    typeof text === "string" && AUTHORING_GUIDE.test(text)
  );
});

/** The call fails from the skill's folder and from the user's. A plugin that is a whole repository may be for its maintainers. */
function runsPluginScript(skill: Skill, mention: Reference, words: Surroundings): boolean {
  const { pluginRoot } = skill.placement;
  if (!pluginRoot || !mention.page.isEntry || words.line.kind !== "code") return false;
  const isRun = RUNS_SCRIPT.test(words.before) && isScriptName(mention.path);
  return isRun && !worksElsewhere(skill) && !tellsOfPluginRoot(skill) &&
    holderOf(skill, mention, words) === pluginRoot;
}

function isSample(skill: Skill, mention: Reference, words: Surroundings): boolean {
  const { kind } = words.line;
  if (words.inComment || kind === "fence" || illustrates(words) || (kind === "code" && !isShell(words))) {
    return true;
  }
  // Without spaces between words, only a code span shows where such a name ends.
  if (/[^ -~]/.test(mention.path) && !words.after.startsWith("`")) return true;
  return isInTemplate(mention) || isSampleCode(mention, words) || existsWhereDrawn(skill, mention, words);
}

function inGuide(words: Surroundings): Certainty | undefined {
  if (words.line.kind === "code") return INTERPRETS.test(words.before) ? "doubtful" : undefined;
  if (SAYS_SEE.test(words.before)) return "sure";
  return points(words) || (startsItem(words) && offers(words)) ? "doubtful" : undefined;
}

function outsideGuide(skill: Skill, mention: Reference, words: Surroundings): Certainty | undefined {
  // The text may have a setting of its own by that name.
  if (mention.variable.startsWith("{baseDir}") && mention.page.text.includes("`baseDir`")) return "doubtful";
  if (mention.variable !== "") return "sure";
  if (isShared(mention)) return asSharedFile(mention, words);
  if (mention.own!.startsWith("references/")) return isAside(words) ? "doubtful" : "sure";
  if (isPageBeside(mention)) return asPageBeside(mention, words);
  if (isInBundleFolder(mention.own!)) return asScriptOrAsset(skill, mention, words);
  return inOtherFolder(skill, mention, words);
}

/** The text may point such a variable at another skill, at the scripts of its own, or at the user's files. */
function isSetElsewhere({ folderName }: Skill, { variable, page }: Reference): boolean {
  const name = /^\$\{?(SKILL_\w+)/i.exec(variable)?.[1];
  const setting = name && new RegExp(String.raw`\b${name}=(.{0,300})|\bfor ${name} in `).exec(page.text);
  if (!setting) return false;
  const value = setting[1];
  // A loop's variable, and one in lower case, is the command's own.
  if (value === undefined || name !== name.toUpperCase()) return true;
  const isOtherSkill = /\/(?:plugins|skills)\/[\w-]/.test(value) && !value.includes(folderName ?? "");
  return isOtherSkill || /\/scripts\b/.test(value);
}

function asSharedFile(
  { form, path, own, isInProject }: Reference,
  words: Surroundings,
): Certainty | undefined {
  if (words.line.kind === "code") {
    if (!(isInProject ? RUNS_SCRIPT : INTERPRETS).test(words.before)) return undefined;
    return /(?:^|&& )cd /.test(words.above) ? "doubtful" : "sure";
  }
  if (form !== "import" && speaksOfPaths(words)) return "doubtful";
  if (form === "import" || points(words)) return "sure";
  if (isInProject) return undefined;
  const isOfOtherSkill = own === undefined && SKILL_FILE.test(path);
  return isOfOtherSkill || offers(words) || startsItem(words) ? "sure" : "doubtful";
}

function asPageBeside({ path }: Reference, { line, before }: Surroundings): Certainty | undefined {
  if (line.kind === "code" || !SAYS_SEE.test(before)) return undefined;
  // The agent's own folder is the user's project, so `./a.md` may lie there.
  return path.startsWith("./") ? "doubtful" : "sure";
}

function inOtherFolder(skill: Skill, mention: Reference, words: Surroundings): Certainty | undefined {
  if (words.line.kind === "code") return undefined;
  const own = mention.own!;
  const isShipped = shipsFolderOf(skill, own);
  if (isPointedAt(skill, mention, words)) {
    if (isShipped || own.endsWith(".md")) return "sure";
    if (USUAL_FOLDER.test(own) && mention.page.isEntry) return "doubtful";
  }
  // A list of the skill's files, such as its templates, needs no verb.
  if (!USUAL_FOLDER.test(own) || !startsItem(words)) return undefined;
  if (isShipped || offers(words)) return "sure";
  return own.endsWith(".md") && mention.page.isEntry ? "doubtful" : undefined;
}

/** Users' projects have scripts/ and assets/ too. */
function asScriptOrAsset(skill: Skill, mention: Reference, words: Surroundings): Certainty | undefined {
  const { page, line, own } = mention;
  const isShipped = shipsFolderOf(skill, own!);
  const isInterpreted = INTERPRETS.test(words.before);
  if (!page.isEntry) return sureIf(isShipped && (isInterpreted || isPointedAt(skill, mention, words)));
  const isRun = isInterpreted || (isShipped && words.line.kind === "code" && RUNS_SCRIPT.test(words.before));
  if (isAmongProjectCommands(page.markdown(), line - page.firstLine)) return isRun ? "doubtful" : undefined;
  if (isPointedAt(skill, mention, words) || offers(words)) return "sure";
  if (isRun && isShipped) return clonesProject(skill) ? "doubtful" : "sure";
  if (isRun) return asScriptWithoutFolder(skill, mention, words);
  const isCalled = words.line.kind === "code" && RUNS_SCRIPT.test(words.before) && isScriptName(own!);
  if (isCalled && !worksElsewhere(skill)) return "doubtful";
  if (isShipped && !worksElsewhere(skill)) return startsItem(words) ? "sure" : "doubtful";
  return uses(words) ? "doubtful" : undefined;
}

function asScriptWithoutFolder(skill: Skill, mention: Reference, words: Surroundings): Certainty | undefined {
  const isInProject = worksElsewhere(skill) || words.before.includes("uv run");
  if (shipsScripts(skill) && !isInProject) return "doubtful";
  // A whole tree of scripts is a project's, and a text that works in another repository names that one's too.
  if (mention.own!.split("/").length > 2 || worksElsewhere(skill)) {
    return holderOf(skill, mention, words) === undefined ? undefined : "doubtful";
  }
  const isMuchUsed = timesNamed(skill).get(mention.own)!.length >= FEWEST_CALLS;
  return isMuchUsed || lostItsFolders(skill) ? "sure" : "doubtful";
}

function isPointedAt(skill: Skill, { form, own }: Reference, words: Surroundings): boolean {
  return form === "import" || points(words) || (shipsFolderOf(skill, own!) && uses(words));
}

function sureIf(condition: boolean): Certainty | undefined {
  return condition ? "sure" : undefined;
}

function isWrittenAsFolder({ page, range }: Reference): boolean {
  const { before, after } = surroundingsOf(page, range!);
  return after.startsWith("/`") && /\b(?:see|read|consult|load) `$/i.test(before);
}

function isPageBeside({ page, path, own }: Reference): boolean {
  return page.isEntry && PAGE_BESIDE.test(path) && !isProjectFile(own!);
}

function isSkillTemplate({ folderName }: Skill): boolean {
  return SKILL_TEMPLATE.test(folderName ?? "");
}

const timesNamed = perSkill((skill) => groupBy(entryReferences(skill), ({ own }) => own));
const shipsScripts = perSkill(({ paths }) => paths.some((path) => path.startsWith("scripts/")));
const clonesProject = perSkill(({ bodyText }) => /\bgit clone\b/.test(bodyText));
const tellsOfPluginRoot = perSkill(({ bodyText }) => /plugin(?:'s)?[ _-](?:root|dir|folder)/i.test(bodyText));
const worksElsewhere = perSkill(({ bodyText }) => CHANGES_FOLDER.test(bodyText));

/** A copy that took only the entry file has lost its scripts along with its pages. */
const lostItsFolders = perSkill((skill) =>
  !skill.paths.some(isInBundleFolder) &&
  entryReferences(skill).some(({ own }) => own?.startsWith("references/"))
);
