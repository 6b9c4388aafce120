// The places where a text has the agent start one of the skill's scripts by its path, with no interpreter.
import { groupBy } from "../../../core/collections.ts";
import type { FrozenFile } from "../freeze.ts";
import { perSkill, type Skill } from "../skill.ts";
import { type Surroundings, surroundingsOf } from "./page.ts";
import { allReferences, type Reference } from "./reader.ts";
import { isScriptName } from "./samples.ts";
import { illustrates, isShell } from "./wording.ts";

export interface Call {
  reference: Reference;
  script: FrozenFile;
}

/** An open quote, as in `TOOL="python3 a.py"`, starts a text and not a command. */
const VALUE = String.raw`(?:[^\s("']|"[^\s"]{0,80}"|'[^\s']{0,80}'){0,80}`;
/** What may stand between the start of a command and its program. */
const LEAD = String.raw`(?:(?:sudo|exec|time|if|then|do|[A-Z_]+=${VALUE}) +){0,4}["']?$`;
const STARTS_COMMAND = new RegExp(String.raw`(?:^(?:[$%] )?|&& *|\$\( *|\S (?:\|\|?) +|; +)${LEAD}`);
const STARTS_SPAN = new RegExp(String.raw`(?:^|[^\w\x60])\x60(?:\$ |[^\x60]{1,100}(?:&&|\|) +)?${LEAD}`);
const HAS_ARGUMENTS = /^["']? (?:--?\w|[<["'$./\w\\{~])/;
const SAYS_RUN = /\b(?:run|execute|invoke|call)s?:? `$/i;
const RUNS_IN_PROSE = /^[^`]*\b(?:run|execute):? $/i;
const INTERPRETER =
  /\b(?:python[\d.]*|(?:ba|z)?sh|node|ruby|perl|tsx|bun|(?:uv|deno) run|source)(?: +-[\w-]+){0,4} +["']?$/;

/** The first direct call of each script that `isWanted` in each page. */
export function directCalls(skill: Skill, isWanted: (script: FrozenFile) => boolean): Call[] {
  const wanted = new Map(scriptsOf(skill).filter(isWanted).map((script) => [script.path, script]));
  if (wanted.size === 0) return [];
  const mentions = allReferences(skill).filter(({ form, own }) =>
    form === "mention" && wanted.has(own ?? "")
  );
  return [...groupBy(mentions, ({ own }) => own!)].flatMap(([path, group]) => {
    const places = group.map((reference) => ({
      reference,
      words: surroundingsOf(reference.page, reference.range!),
    }));
    // Once the text has shown the whole command, a code span with the script alone is short for it.
    const isInterpreted = places.some(({ words }) => INTERPRETER.test(words.before));
    const calls = places.filter(({ reference, words }) =>
      words.line.kind === "code"
        ? isCommand(reference, words)
        : !isInterpreted && isCommandSpan(reference, words)
    );
    return [...groupBy(calls, ({ reference }) => reference.page).values()]
      .map(([first]) => ({ reference: first!.reference, script: wanted.get(path)! }));
  });
}

export function hasShebang({ bytes }: FrozenFile): boolean {
  return bytes[0] === "#".charCodeAt(0) && bytes[1] === "!".charCodeAt(0);
}

const scriptsOf = perSkill(({ scanned }) =>
  scanned.filter((file) => hasShebang(file) || (file.bytes.length > 0 && isScriptName(file.path)))
);

function isCommandSpan(reference: Reference, words: Surroundings): boolean {
  const { inComment, before, after } = words;
  if (inComment || isOnPath(reference) || illustrates(words)) return false;
  if (!STARTS_SPAN.test(before)) return reference.path.startsWith("./") && RUNS_IN_PROSE.test(before);
  if (HAS_ARGUMENTS.test(after) || before.endsWith("!`")) return true;
  // Told only to run a Python or JavaScript file, an agent picks the interpreter itself.
  return SAYS_RUN.test(before) && /^\.\/|\.sh$|\/[^.]+$/.test(reference.path);
}

function isCommand(reference: Reference, words: Surroundings): boolean {
  const { before, after, above, language } = words;
  if (isOnPath(reference) || !isShell(words) || !STARTS_COMMAND.test(before) || before.startsWith("#")) {
    return false;
  }
  if (before.length <= 1 && above.endsWith("\\")) return false;
  // A block without a language may as well be a list of files.
  return HAS_ARGUMENTS.test(after) || (language !== "" && language !== "text") ||
    reference.path.startsWith("./");
}

/** A shell looks for a name without a slash on the PATH, and not in the skill. */
function isOnPath({ variable, path }: Reference): boolean {
  return variable === "" && !path.includes("/");
}
