import { childOf } from "../../../core/paths.ts";
import { crlfFix } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { MODE } from "../../../project/snapshot.ts";
import { quoted } from "../../../text/secrets.ts";
import { examples } from "../example.ts";
import type { FrozenFile } from "../freeze.ts";
import { type Call, directCalls, hasShebang } from "../references/calls.ts";
import { entryPage } from "../references/page.ts";
import type { Skill } from "../skill.ts";
import type { SkillRule } from "./rule.ts";

const CALL = "Run `./scripts/frost.py --last`.";
const SCRIPT = "#!/usr/bin/env python3\nprint('April 20')\n";
const CALLED = { body: CALL, files: { "scripts/frost.py": SCRIPT } };
const SCRIPT_PATH = "sowing/scripts/frost.py";
const CHMOD = /\bchmod (?:-R )?(?:[ua]?\+x|7\d\d) [^\n`]{0,200}(?:scripts|\*)/;
const CARRIAGE_RETURN = 13;
const LINE_FEED = 10;

export const scriptNotExecutable: SkillRule = {
  id: "script_not_executable",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A script that the text calls directly has its run bit",
  detail: "Without it the call ends in `Permission denied`. A call through an interpreter, such as " +
    "`bash scripts/a.sh`, needs none, and nor does a skill that says to run `chmod`. " +
    "On Windows only Git knows the run bit, so an untracked script that starts with `#!` is taken to have it.",
  examples: examples(CALLED, CALLED),
  executable: { bad: [], good: [SCRIPT_PATH] },
  *check(skill): Iterable<Problem> {
    const calls = directCalls(skill, ({ mode }) => mode === MODE.file);
    const pages = new Set([entryPage(skill), ...calls.map(({ reference }) => reference.page)]);
    if (calls.length === 0 || [...pages].some(({ text }) => CHMOD.test(text))) return;
    for (const call of calls) yield runBitProblem(skill, call);
  },
};

export const crlfShebang: SkillRule = {
  id: "crlf_shebang",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "The #! line of a script that the text calls directly does not end in CRLF",
  detail:
    "Linux and macOS take the carriage return for a part of the interpreter's name, and do not find it. " +
    "A call through an interpreter does not read that line. A plugin's own scripts count too, and so do the programs in its `bin/`.",
  examples: examples({ body: CALL, files: { "scripts/frost.py": SCRIPT.replaceAll("\n", "\r\n") } }, CALLED),
  executable: { bad: [SCRIPT_PATH], good: [SCRIPT_PATH] },
  *check(skill): Iterable<Problem> {
    for (const call of directCalls(skill, hasCrlfShebang)) {
      yield {
        ...problemAt(call, "its #! line ends in CRLF"),
        hint: "Save the script with LF line endings, and keep them with eol=lf in .gitattributes",
        fix: crlfFix(call.script.bytes, true, childOf(skill.folder, call.script.path)),
      };
    }
  },
};

function runBitProblem(skill: Skill, call: Call): Problem {
  if (!hasShebang(call.script)) {
    const hint = "Call it through its interpreter, or give it a #! line and the run bit";
    return { ...problemAt(call, "has no #! line"), hint };
  }
  return {
    ...problemAt(call, "has no run bit, so the call ends in Permission denied"),
    hint:
      "Set it with chmod +x (on Windows, git update-index --chmod=+x), or call it through its interpreter",
    fix: { safe: true, edits: [], file: "make-executable", path: childOf(skill.folder, call.script.path) },
  };
}

function hasCrlfShebang(script: FrozenFile): boolean {
  return hasShebang(script) && script.bytes[script.bytes.indexOf(LINE_FEED) - 1] === CARRIAGE_RETURN;
}

function problemAt({ reference }: Call, fault: string): Omit<Problem, "hint"> {
  const { page, range, variable, path } = reference;
  return {
    path: page.path,
    ...range,
    message: `${quoted(variable + path, 200)} is called directly, but ${fault}`,
  };
}
