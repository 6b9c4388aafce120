import { below, childOf, isWithin } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { examples } from "../example.ts";
import { followImports, importProblem, type ImportScope, type MissingImport } from "../imports/missing.ts";
import { otherPages } from "../references/reader.ts";
import { isScriptPath, mayLoadOwnFile } from "../imports/reader.ts";
import { runsScript } from "../imports/runs.ts";
import { perSkill, type Skill } from "../skill.ts";
import { textFiles } from "../text_files.ts";
import type { SkillRule } from "./rule.ts";

/** The imports of these hold for the project that they are copied to. */
const COPIED = /(?:^|\/)(?:assets|templates?|examples?|samples?|fixtures?|references)\//;
/** Each is looked for in every page. */
const MOST_SCRIPTS = 300;
const CALLED = {
  body: "Run `node scripts/plan.js`.",
  files: { "scripts/plan.js": 'const frost = require("./frost.js");\n' },
};

export const scriptImport: SkillRule = {
  id: "script_import",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A script that is run has the files of its own that it loads or calls",
  detail:
    "It follows relative imports and `require` in JavaScript and TypeScript, relative imports in Python, and a shell's " +
    "`source` or call of a path from the script's folder. It starts at the scripts that a skill, a command, an agent, a hook or a server runs. " +
    "An import that is indented or conditional, a path that leaves the skill or its plugin, templates, build output " +
    "and a user's own settings are left alone.",
  examples: examples(CALLED, {
    ...CALLED,
    files: { ...CALLED.files, "scripts/frost.js": "exports.last = 110;\n" },
  }),
  *check(skill): Iterable<Problem> {
    if (skill.paths.length === 1 || !textFiles(skill).some(mayLoadOwnFile)) return;
    const { folder, tree, placement: { pluginRoot, plugin } } = skill;
    const scope = { root: plugin === undefined ? folder : pluginRoot!, pluginRoot, tree };
    const scripts = skill.paths.filter((path) => isScriptPath(path) && !COPIED.test(path));
    const failures = new Map<string, MissingImport>();
    for (const path of scripts.slice(0, MOST_SCRIPTS).filter((path) => isRun(skill, path))) {
      for (const one of failuresFrom(skill, scope, path)) {
        failures.set(`${one.script.path}:${one.missing.offset}`, one);
      }
    }
    for (const failure of failures.values()) yield importProblem(failure, skill.folder);
  },
};

function isRun(skill: Skill, path: string): boolean {
  // The front matter counts, since it may hold hooks.
  if (runsScript(skill.text, path)) return true;
  return otherPages(skill).some(({ text }) => runsScript(text, path));
}

function failuresFrom(skill: Skill, scope: ImportScope, start: string): MissingImport[] {
  const { folder } = skill;
  const entry = childOf(folder, start);
  const failures: MissingImport[] = [];
  const reached = new Set([entry]);
  for (const path of reached) {
    const text = textsByPath(skill).get(below(folder, path));
    if (text === undefined) continue;
    const found = followImports({ path, text }, entry, scope);
    failures.push(...found.failures);
    for (const next of found.loaded) if (isWithin(folder, next)) reached.add(next);
  }
  return failures;
}

const textsByPath = perSkill((skill) => new Map(textFiles(skill).map(({ path, text }) => [path, text])));
