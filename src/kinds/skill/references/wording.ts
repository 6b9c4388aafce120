// What a path's spelling and the words around it say about it.
import type { Surroundings } from "./page.ts";
import type { WrittenPath } from "./written_paths.ts";

const PLACEHOLDER =
  /[<>{}$*|…[\]]|\.\.\.|(?:^|\/)path\/to\/|(?:^|[/_-])(?:[a-z]?x{3,}|n{3,}|yyyy|your)(?:$|[/_.-])/i;
/** A capital N for a number, as in `phaseN.md`, or a name that spells out its blank, as in `c4-component-name.md`. */
const NAME_WITH_BLANK = /(?:[a-z]{2}|[a-z\d][_-])NN?(?:[_-][\w-]+)?(?:\.\w+$|\/)|[_-]name(?:\.\w+$|\/)/;
const PLACEHOLDER_LINK = /^(?:[\w-]*[_-])?(?:url|uri|link|href|path|permalink)(?:[_-][\w-]*|\d)?$/i;
const STAND_IN_NAME =
  /(?:^|\/)(?:foo|bar|[xy]|\d\d-\d\d|my[_-][\w-]+|name|command|file|filename|topic|script|something|sibling|parent|other[_-]\w+)(?:\.\w+$|\/)/i;

const OFFERS = /\b(?:bundled|included|provided|helper|this skill|skill's|skill (?:folder|directory))\b/i;
const OFFERING_HEADING =
  /\b(?:resources|bundled|reference files|references|scripts|helpers?|assets)\b(?![/.]\w)|^#+ `?(?:scripts|assets)\//i;
const POINTS = /\b(?:see|read|refer to|consult|load|open|copy|follow|execute|per)\b[^.]{0,40}$/i;
const USES =
  /\b(?:use (?:the |this )?(?:[\w-]+ ){0,2}(?:template|script|checklist|guide)s? (?:in|at|from)|run|use):? [`*]*$/i;
const POINTS_IN_CHINESE = /(?:[参參详詳][见見考阅]|[读讀]取|[阅閱][读讀]|查看|加[载載]|[见見])[:：]? ?[`*]*$/;
const POINTS_IN_JAPANESE = /^`?\s?を(?:参照|読|確認|実行)/;

const ILLUSTRATES =
  /\b(?:e\.g\.|ex ?:|(?:for example|for instance|such as|like)\b)(?:[^.]|\.\w){0,80}$|^\W*(?:examples?|bad|good|wrong|incorrect)\W*:|[❌✗]|(?:例えば|例[:：])[^。]{0,60}$/i;
/** "For example code, see" leads to an example, and is none. In quotes it is one. */
const SENDS_READER = /^[^"“]*\bfor (?:example|instance)\b[^"“`]*\b(?:see|read|consult) [`*]*$/i;
/** A text about how to write paths. */
const SPEAKS_OF_PATHS = /\b(?:relative|absolute)\*{0,2} (?:links?|paths?)\b/i;
const SUPPOSES = /^[^.]{0,80}\b(?:would|could|might) be\b/i;

const PRODUCES =
  /(?:\b(?:(?:create|write|generate|add|produce|output)s?:?\**:? (?:an? |the |new |file ){0,3}|(?:sav|writ|stor|export|put|plac|mov|past|append|log|cach|record|persist|generat|creat|download)\w{0,4}\b[^.`]{0,60}\b(?:to|in|into|as|under|at):?\**:? )|(?:[ 12]>>?|-o|--out[\w-]*|touch|tee)[ =]*)(?:`[^`]{1,80}`(?:,| and| \+) ){0,3}[`"'*]{0,3}$/i;
const IS_PRODUCED =
  /^[`*"]*\W{0,4}(?:(?:is|are|will be|gets) )?(?:auto-?)?(?:created|generated|written|gitignored)\b|^`?\s?(?:を(?:作成|生成)|に(?:保存|出力|書))/i;
const TESTED_FOR =
  /\b(?:if|whether|unless|no|must (?:contain|have)|not (?:ship|have|include|contain)|is missing) [`*]*$|(?:\btest|\[) (?:! )?-[efsx] "?$|^ls [^|;&]*$/i;
const MAY_BE_ABSENT =
  /^(?:[^.]|\.\w){0,60}\b(?:(?:if|when) (?:it |they )?(?:exists?|(?:is )?(?:present|available))|\(optional\))|\bif (?:it is )?(?:missing|absent)\b[^.]{0,60}\b(?:create|generate)/i;
const PLANNED =
  /\bnot yet (?:shipped|implemented|written|available)\b|\((?:planned|coming soon|todo)\)|\bplanned,/i;
const TITLES_LISTING = /^(?:#|\/\/|--|<!--)\s*(?:file: )?$/i;

const ELSEWHERE =
  /\b(?:your|user's|target|upstream|the|this) (?:own )?(?:project|repo|repository|app|codebase)(?:'s)?\b[^.]{0,25}$|(?<!(?:this|the) skill|plugin)'s `?$/i;
const IN_PROJECT =
  /^`? (?:in|from|of|at) (?:your|the user's|the|this) (?:[\w-]+ )?(?:project|repo|repository|app|codebase)\b/i;
/** As in "see its `references/a.md`", or after another skill's name. */
const OWNER_BEFORE = /(?:\b(?:its|their)(?: own)?|\w-[\w-]+(?:s'|`)|スキルの|skill 的) [`*]*$/i;
const OWNER_AFTER = /^[`*]* (?:in|from|of) (?:the )?(?:upstream\b|`?[\w:-]+-[\w-]+`? skill\b)/i;
const SHELL_LANGUAGES = new Set(["", "bash", "sh", "shell", "zsh", "console", "powershell", "text"]);

export function isPlaceholder({ form, path }: WrittenPath): boolean {
  const standIn = form === "link" ? PLACEHOLDER_LINK : STAND_IN_NAME;
  return PLACEHOLDER.test(path) || NAME_WITH_BLANK.test(path) || standIn.test(path);
}

export function offers({ before, after, heading }: Surroundings): boolean {
  return OFFERS.test(before + after) || OFFERING_HEADING.test(heading);
}

export function points({ before, after }: Surroundings): boolean {
  return POINTS.test(before) || POINTS_IN_CHINESE.test(before) || POINTS_IN_JAPANESE.test(after);
}

/** Of a path in a folder that the skill ships, this says as much as "see". */
export function uses({ before }: Surroundings): boolean {
  return USES.test(before);
}

/** The words around a whole link, given those around its destination. */
export function aroundLink(words: Surroundings): Surroundings {
  return {
    ...words,
    before: words.before.replace(/\[[^[\]]*\]\($/, ""),
    after: words.after.replace(/^\)/, ""),
  };
}

export function belongsToOther({ before, after }: Surroundings): boolean {
  return OWNER_BEFORE.test(before) || OWNER_AFTER.test(after);
}

/** A bare citation in brackets, which as often names the source of a rule as a page to read. */
export function isAside({ before, after }: Surroundings): boolean {
  return /\(`$|^[^(]*`, `$/.test(before) && /^`[,)]/.test(after);
}

export function speaksOfPaths({ before, after }: Surroundings): boolean {
  return SPEAKS_OF_PATHS.test(before + after);
}

export function isAnnounced({ before, after }: Surroundings): boolean {
  return /\b(?:pending|planned|todo)\W{1,3}$/i.test(before) || /\(future\)/i.test(after);
}

/** As in a list or a table of the skill's files, or after a label in bold. */
export function startsItem({ line, before }: Surroundings): boolean {
  return line.kind !== "code" && /^(?:\*\*[\w ]{1,30}(?::\*\*|\*\*:))?[\s|*`]*$/.test(before);
}

/** A link in a quoted example. After a mere "Example:" it may lead to one. */
export function isExample({ before }: Surroundings): boolean {
  return /\b(?:example|e\.g\.|bad|good)\W{0,4} ["“][^"”]*$/i.test(before);
}

export function illustrates({ before, after }: Surroundings): boolean {
  return (ILLUSTRATES.test(before) && !SENDS_READER.test(before)) || SUPPOSES.test(after);
}

export function isMadeOrOptional({ line, before, after }: Surroundings): boolean {
  if (line.kind === "code" && TITLES_LISTING.test(before)) return true;
  return PRODUCES.test(before) || IS_PRODUCED.test(after) || TESTED_FOR.test(before) ||
    MAY_BE_ABSENT.test(after) || PLANNED.test(`${before} ${after}`);
}

/** A place that a sample report names, as in `scripts/a.py:42`, or an input of a worked example. */
export function isSampleCode({ path }: WrittenPath, { line, before, after, heading }: Surroundings): boolean {
  if (line.kind !== "code") return false;
  const isInput = path.startsWith("assets/") && /\s--?[\w-]+[ =]["']?$/.test(before);
  return /^:\d/.test(after) || (isInput && /\bexamples?\b/i.test(heading));
}

export function liesElsewhere({ before, after }: Surroundings): boolean {
  return ELSEWHERE.test(before) || IN_PROJECT.test(after);
}

/** Whether a line of code may be a command. */
export function isShell({ language }: Surroundings): boolean {
  return SHELL_LANGUAGES.has(language);
}
