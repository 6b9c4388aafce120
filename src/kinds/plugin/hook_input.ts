// Variables that hooks are often written to read, and that Claude Code 2.1.358 does not set.
import { shellOf } from "../../text/shell.ts";

const INPUT_NAME =
  String.raw`(?:CLAUDE_)?TOOL_(?:INPUT|OUTPUT|NAME|RESULT|RESPONSE|ARGS|PARAMS|FILE)\w{0,40}|` +
  String.raw`CLAUDE_(?:(?:CHANGED_)?FILE\w{0,40}|(?:USER_)?PROMPT|COMMAND)`;
const NO_DEFAULT = String.raw`(?!:?-[^}"'])`;
const IN_COMMAND = new RegExp(
  String.raw`(?<!\\)\$\{?(${INPUT_NAME}|FILE(?:_PATH)?|USER_PROMPT|CLAUDE_SKILL_DIR)\b${NO_DEFAULT}`,
  "g",
);
const IN_SHELL = new RegExp(String.raw`\$\{?(${INPUT_NAME})\b${NO_DEFAULT}`, "g");
const IN_PROGRAM = new RegExp(
  String.raw`(?:\benv\.|\b(?:environ(?:\.get)?|getenv|env)[[(]["'])(${INPUT_NAME})\b`,
  "g",
);
const READS_STDIN =
  /stdin|(?:^[ \t]*|\()jq\b(?!.*<)|\(cat *(?:[|)-]|2>)|^[ \t]*cat *(?:$|[|>-])|^[ \t]*(?:IFS=\S* )?read [-A-Z]|readFileSync\(0|\binput\(/im;
const MAY_READ_INPUT = /\bjq\b|\bcat\b|\bread\b|\$\{?1\b|\bargv\b|^[ \t]*(?:source|\.) /m;

const ASSIGNS = /(?<![\w${])\w{1,80} ?=(?![=~])|\bread [^;&|\n$]{1,200}|(?:\bfor|--arg(?:json)?) \w+/g;

const SKILL_FOLDER = "CLAUDE_SKILL_DIR";
const TRIES_OTHERS = /\[ -[efnxz] |\bfor \w+ in /;

export interface UnsetVariable {
  name: string;
  hint: string;
}

export function unsetInCommand(command: string): UnsetVariable | undefined {
  // A file that is sourced may set any of them.
  return /(?:^|[;&] *)(?:source|\.|eval) /.test(command) ? undefined : firstUnset(command, IN_COMMAND);
}

/** A script that also reads its standard input takes the variable only as a fallback. */
export function unsetInScript(path: string, text: string): UnsetVariable | undefined {
  const pattern = shellOf(path, text) ? IN_SHELL : IN_PROGRAM;
  if (READS_STDIN.test(text)) return undefined;
  const unset = firstUnset(text.replace(/^[ \t]*#.*/gm, ""), pattern);
  // A script may give one of its own variables a plain name, but not one with the client's prefix.
  return unset?.name.startsWith("CLAUDE_") || !MAY_READ_INPUT.test(text) ? unset : undefined;
}

function firstUnset(text: string, pattern: RegExp): UnsetVariable | undefined {
  const names = Array.from(text.matchAll(pattern), ([, name]) => name!);
  if (names.length === 0) return undefined;
  const assigned = new Set(text.match(ASSIGNS)?.flatMap((words) => words.split(/\W+/)));
  const name = names.find((one) => !assigned.has(one) && !(one === SKILL_FOLDER && TRIES_OTHERS.test(text)));
  if (name === undefined) return undefined;
  const hint = name === SKILL_FOLDER
    ? "Start the path at ${CLAUDE_PLUGIN_ROOT}: the plugin's folder, or without a plugin the skill's"
    : "Read the JSON on standard input, as with jq -r .tool_input.file_path";
  return { name, hint };
}
