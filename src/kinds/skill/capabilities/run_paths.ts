// The files that a skill runs and that are not read with it: those beside it, and those in its node_modules.
import { posix } from "node:path";
import { unique } from "../../../core/collections.ts";
import { lastSegment, parentOf } from "../../../core/paths.ts";
import type { Skill } from "../skill.ts";
import type { DecodedFile } from "../text_files.ts";
import { languageOf } from "./code.ts";

/** A path, with the variables and the command that may stand at its start. */
const PATH = /(?:\$\([^()\n]{0,80}\)"?)?[\w@~$<>{}./-]+/g;
const AFTER_RUNNER =
  /\b(?:(?:ba|da|z)?sh|source|python[\d.]*|node|bun|tsx|ts-node|ruby|perl|php|pwsh|exec|execute|runs?|call|invoke|use|command)"?:? +(?:-[\w-]+ +){0,5}[`"']*$/i;
const STARTS_COMMAND = /(?:^|&&|;|!`)\s*(?:[$.] +)?["']?$/;
const COMMENT = /^\s*(?:#|\/\/|\/?\*)/;
const IMPORT = /\b(?:from|import|require) ?\(? ?["']((?:@[\w.-]+\/)?\w[\w.-]*)["'/]/g;

/** Each is from the skill's folder, and need not exist. The `listed` packages are known as what it installs. */
export function runPaths(skill: Skill, files: readonly DecodedFile[], listed: ReadonlySet<string>): string[] {
  return unique(files.flatMap(({ path, text }) => {
    const language = languageOf(path, text);
    const named = namedIn(skill, text, language !== undefined);
    const imports = language === "javascript" ? Array.from(text.matchAll(IMPORT), ([, name]) => name!) : [];
    const packages = imports.filter((name) => !listed.has(name)).map((name) => `node_modules/${name}`);
    const starts = unique(["", parentOf(path)]);
    return [...named, ...packages].flatMap((one) => starts.map((start) => posix.join(start, one)));
  })).filter((path) => /^\.\.\/|(?:^|\/)node_modules\//.test(path));
}

function namedIn(skill: Skill, text: string, isScript: boolean): string[] {
  const above = `${lastSegment(parentOf(skill.folder)) || "skills"}/`;
  const hasCue = (part: string): boolean =>
    ["../", "node_modules/", "PLUGIN_ROOT", above].some((cue) => part.includes(cue));
  if (!hasCue(text)) return [];
  return text.split("\n").filter(hasCue).flatMap((line) => {
    if (isScript && COMMENT.test(line)) return [];
    const words = [...line.matchAll(PATH)].filter(([word]) => hasCue(word));
    const run = words.filter(({ 0: word, index }) => isScript || isRunInPage(line, word, index));
    return run.flatMap(([word]) => fromSkill(word.replace(/\.$/, ""), above) ?? []);
  });
}

/** A link to a file, or its name in a sentence, runs nothing. */
function isRunInPage(line: string, word: string, index: number): boolean {
  const before = line.slice(Math.max(0, index - 80), index);
  if (AFTER_RUNNER.test(before) || STARTS_COMMAND.test(before)) return true;
  const hasArguments = /^"? /.test(line.slice(index + word.length, index + word.length + 2));
  return /`"?$/.test(before) && hasArguments;
}

/** `above` is the name of the folder that holds the skill, with its slash. */
function fromSkill(word: string, above: string): string | undefined {
  const inPlugin = /PLUGIN_ROOT\}?\/(.+)/.exec(word)?.[1];
  if (inPlugin) return `../../${inPlugin}`;
  const start = `/${word}`.lastIndexOf(`/${above}`);
  if (start >= 0 && !word.startsWith("../")) return `../${word.slice(start + above.length)}`;
  // A variable or a command at its start stands for the folder of the skill or of the script.
  const path = word.replace(/^\$\(.*\)"?\/|^[$<{][^/]*\//, "");
  return /^[\w.]/.test(path) ? path : undefined;
}
