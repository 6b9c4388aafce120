import { groupBy, sum, unique } from "../../../core/collections.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { listSome } from "../../../text/strings.ts";
import { type CommandLine, commandLineOf } from "../argparse.ts";
import { examples } from "../example.ts";
import { surroundingsOf } from "../references/page.ts";
import { allReferences, type Reference } from "../references/reader.ts";
import { illustrates, isShell } from "../references/wording.ts";
import { textFiles } from "../text_files.ts";
import type { SkillRule } from "./rule.ts";

const STARTS_PYTHON = /(?:^|[`(] ?|&& |\$ )(?:(?:uv run )?python3?|uv run) ["']?$/;
const MOST_CALLS = 200;
const MOST_LINES = 40;
const LONGEST_COMMAND = 2000;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'|<[^<>\n]{1,60}>|\$\([^()]*\)/g;
/** What follows is another command, a comment or the script's own data. */
const COMMAND_END = /[|;&`<>)"']|\s#|\s--\s/;
const OPTION = /(?<=^|[\s[])--[a-z][\w-]*(?=$|[\s=\]])/g;
const FIRST_WORD = /^ +([a-z][a-z\d_-]*)(?=\s|$)/;

const PLAN = {
  "scripts/plan.py":
    'import argparse\n\nparser = argparse.ArgumentParser()\nparser.add_argument("--crop")\nprint(parser.parse_args())\n',
};

export const scriptArguments: SkillRule = {
  id: "script_arguments",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A command that runs one of the skill's Python scripts passes only what the script takes",
  detail:
    "A script that uses `argparse` exits at an option or a subcommand that it does not declare. Each page gets one finding for a script. " +
    "A script that builds its options at run time, gets some from another file, or reads `sys.argv` itself is left alone.",
  examples: examples(
    { body: "Run `python3 scripts/plan.py --plant peas`.", files: PLAN },
    { body: "Run `python3 scripts/plan.py --crop peas`.", files: PLAN },
  ),
  *check(skill): Iterable<Problem> {
    const scripts = textFiles(skill).filter(({ path }) => path.endsWith(".py"));
    if (scripts.length === 0) return;
    const mentionsOf = groupBy(
      allReferences(skill).filter(({ form }) => form === "mention"),
      ({ own }) => own,
    );
    for (const { path, text } of scripts) {
      const mentions = mentionsOf.get(path)?.slice(0, MOST_CALLS);
      const commandLine = mentions && commandLineOf(text);
      if (!commandLine) continue;
      for (const [page, calls] of groupBy(mentions, ({ page }) => page)) {
        const refused = calls.map((call) => refusedIn(call, commandLine));
        const first = calls[refused.findIndex((words) => words.length > 0)];
        if (!first) continue;
        const words = unique(refused.flat()).map((word) => quoted(word));
        yield {
          path: page.path,
          ...first.range,
          message: `${quoted(path, 200)} does not take ${
            listSome(words, 4, "or")
          }, so the call ends in an error`,
          hint: "Write the command as the script's --help gives it, or add that to the script",
        };
      }
    }
  },
};

function refusedIn(call: Reference, commandLine: CommandLine): string[] {
  const words = surroundingsOf(call.page, call.range!);
  if (words.inComment || illustrates(words) || !STARTS_PYTHON.test(words.before)) return [];
  const isCode = words.line.kind === "code";
  if (isCode ? !isShell(words) : !words.before.includes("`")) return [];
  const written = (isCode ? restOfCommand(call) : /^[^`]*(?=`)/.exec(words.after)?.[0] ?? "").replace(
    /^["']/,
    "",
  ).replace(QUOTED, "X");
  const [rest = ""] = written.split(COMMAND_END);
  const firstWord = FIRST_WORD.exec(rest)?.[1];
  // The options of a subcommand that does not exist are no second fault.
  if (firstWord !== undefined && !commandLine.takesFirstWord(firstWord)) return [firstWord];
  return (rest.match(OPTION) ?? []).filter((option) => !commandLine.takesOption(option));
}

/** What follows the script's path, with the lines that a backslash joins to it. */
function restOfCommand({ page, range }: Reference): string {
  const start = range!.line - page.firstLine;
  const lines = page.markdown().lines.slice(start, start + MOST_LINES).map(({ raw }) => raw);
  const last = lines.findIndex((line) => !line.endsWith("\\"));
  lines[0] = lines[0]!.slice(range!.endColumn - 1);
  const joined = lines.slice(0, last + 1);
  // A cut could halve an option.
  if (sum(joined.map(({ length }) => length)) > LONGEST_COMMAND) return "";
  return joined.map((line) => line.replace(/\\$/, "")).join(" ");
}
