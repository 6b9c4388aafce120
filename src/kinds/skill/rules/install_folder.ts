import { groupBy } from "../../../core/collections.ts";
import { childOf, parentOf } from "../../../core/paths.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { isNamedAsData, isNamedAsProse, isNamedAsRecord } from "../../../security/files.ts";
import { quoted } from "../../../text/secrets.ts";
import { examples } from "../example.ts";
import { isScriptName } from "../references/samples.ts";
import type { Skill } from "../skill.ts";
import { type DecodedFile, isUnnamedPage, textFiles } from "../text_files.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

/** A client's skills folder, a skill's name, and perhaps a file in that skill. */
const INSTALLED_PATH =
  /(\.(?:config\/)?[a-z]{2,12}\/(?:workspace\/)?skills?)\/([\w.-]{1,64})(?:\/([\w./-]{0,200}\w))?/g;
/** With no file after it, the folder counts only where a command goes there or keeps it for later. */
const ENTERS = /(?:\bcd |^\s*(?:export )?[A-Z_]+=)"?$/;
const BASE = /(?:(?:~|\$HOME|\$\{HOME\}|\.|\/root|\/home\/(?:node|ubuntu|claude|agent|vscode))\/)?$/;
/** These speak of the installation, or try the folder as one of several. */
const LOCATES =
  /\b(?:install(?:ed|s|ation)?|clone|curl|wget|ln|chmod|for \w+ in|fall ?back|e\.g|typically|usually)\b|:-|\[ -[fdex] /i;
/** In such a script, a fixed folder is only a last resort. */
const FINDS_ITSELF =
  /\bdirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE)|__file__|__dirname|import\.meta\.|\$PSScriptRoot/;
/** Outside the skill, as in a shell's or a client's settings, nothing replaces the variable. */
const FOR_SETTINGS = /(?:"command": |\balias \w|\bPATH=)[^\n]*$/;
const FOR_PEOPLE = /(?:^|\/)(?:readme|install\w*|contributing)[^/]*$/i;

interface Use {
  start: number;
  /** Where the path within the skill starts. */
  inside: number;
  end: number;
  /** The skills folder, with what comes before it. */
  folder: string;
}

export const installFolder: SkillRule = {
  id: "install_folder",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "No path to the skill's own files assumes where it is installed",
  detail:
    "A skill lies elsewhere for a user, a project, a plugin and each client. A file gets one finding for each target. Installation " +
    "notes, a text that offers several folders or the plugin's root too, and a skill that is kept in the folder it names do not count. " +
    "It is a note in a page that nothing leads to, in a script that also finds its own folder, as a mere value in JSON or YAML, and if the skill's own README has it installed there. The fix writes `${CLAUDE_SKILL_DIR}`, which only Claude Code replaces, so it is unsafe.",
  examples: examples(
    { body: "Run `sh ~/.claude/skills/sowing/scripts/plan.sh`.", files: { "scripts/plan.sh": "date\n" } },
    { body: "Run `sh scripts/plan.sh`.", files: { "scripts/plan.sh": "date\n" } },
  ),
  *check(skill): Iterable<Problem> {
    for (const file of textFiles(skill)) {
      const { path, text } = file;
      if (!text.includes("/skill") || FOR_PEOPLE.test(path) || isNamedAsRecord(path)) continue;
      const uses = usesIn(skill, file);
      if (uses.length === 0 || uses.some(({ folder }) => folder !== uses[0]!.folder)) continue;
      const source = new SourceFile(path, text);
      const isNote = isUnnamedPage(skill, path) || (!isNamedAsProse(path) && FINDS_ITSELF.test(text)) ||
        (isNamedAsData(path) && uses.every((use) => isWholeValue(text, use))) ||
        isInstalledAt(skill, text.slice(uses[0]!.start, uses[0]!.inside));
      for (const same of groupBy(uses, ({ inside, end }) => text.slice(inside, end)).values()) {
        yield { ...problemOf(skill, source, same), severity: isNote ? "info" : "warning" };
      }
    }
  },
};

/** `uses` are those of one target. */
function problemOf(skill: Skill, source: SourceFile, uses: readonly Use[]): Problem {
  const { path, text } = source;
  const first = uses[0]!;
  const edits = uses.map(({ start, inside, end }) =>
    replace(source.range(start, inside), `\${CLAUDE_SKILL_DIR}${inside === end ? "" : "/"}`)
  );
  const isCopiedOut = uses.some(({ start }) => FOR_SETTINGS.test(text.slice(Math.max(0, start - 80), start)));
  const isFixable = skill.role === "skill" && path === skill.entryName && !isCopiedOut;
  return {
    path,
    ...source.range(first.start, first.end),
    message: `${quoted(text.slice(first.start, first.end), 200)} can work in only one install folder` +
      (skill.placement.plugin === undefined ? "" : ", and a plugin is not installed there"),
    hint: skill.role === "skill"
      ? "Give the path from the skill's folder"
      : "Start the path with ${CLAUDE_PLUGIN_ROOT}",
    fix: isFixable ? { safe: false, edits } : undefined,
  };
}

/** An installer's manifest says so where each file is to go. */
function isWholeValue(text: string, { start, end }: Use): boolean {
  return text.startsWith(': ".', start - 3) && text[end] === '"' &&
    !FOR_SETTINGS.test(text.slice(Math.max(0, start - 80), start));
}

/** Whether the skill's notes for people name that folder. A plugin's folder is the client's choice. */
function isInstalledAt(skill: Skill, start: string): boolean {
  const folder = start.replace(/^(?:~|\$\{?HOME\}?|\.)\/|\/$/g, "");
  return skill.placement.plugin === undefined &&
    textFiles(skill).some(({ path, text }) =>
      FOR_PEOPLE.test(path) &&
      text.split("\n").some((line) => line.includes(folder) && /\b(?:clone|cp|ln)\b/.test(line))
    );
}

function usesIn(skill: Skill, { text }: DecodedFile): Use[] {
  const uses: Use[] = [];
  for (const match of text.matchAll(INSTALLED_PATH)) {
    const [whole, folder] = [match[0], match[1]!];
    const [name, file] = skillAndFile(skill, match[2]!, match[3] ?? "");
    if (`/${skill.folder}/`.includes(`/${folder}/`) || !ships(skill, name, file)) continue;
    if (text.includes(`_ROOT}/skills/${name}/${file}`)) continue;
    const before = text.slice(Math.max(0, match.index - 200), match.index).split("\n").at(-1)!;
    const base = BASE.exec(before)![0];
    const lead = before.slice(0, before.length - base.length);
    if (LOCATES.test(lead) || /^\s*(?:#|\/\/)|^ \* /.test(lead) || /[\w/]$/.test(lead)) continue;
    if (file === "" && !ENTERS.test(lead)) continue;
    const end = match.index + whole.length;
    const root = base === "" || base === "./" ? "" : "~/";
    uses.push({ start: match.index - base.length, inside: end - file.length, end, folder: root + folder });
  }
  return uses;
}

/** The path may lead through a folder that groups skills. */
function skillAndFile({ folderName }: Skill, first: string, rest: string): [name: string, file: string] {
  const isGrouped = first !== folderName && rest.startsWith(`${folderName}/`);
  return isGrouped ? [folderName!, rest.slice(folderName!.length + 1)] : [first, rest];
}

/** Whether the file comes with the skill, or with its plugin. */
function ships(skill: Skill, name: string, file: string): boolean {
  const isOwn = skill.role === "skill" && (skill.folderName ?? name) === name;
  if (file === "") return isOwn && skill.paths.some(isScriptName);
  if (file === skill.entryName || file === "SKILL.md") return false;
  const has = (folder: string): boolean => skill.tree(childOf(folder, file)) === "file";
  if (isOwn) return has(skill.folder);
  const { pluginRoot } = skill.placement;
  if (pluginRoot !== undefined && has(childOf(pluginRoot, `skills/${name}`))) return true;
  // A skill that was renamed still calls its script by the old name.
  const isNeighbour = skill.tree(childOf(parentOf(skill.folder), name)) !== "absent";
  return skill.role === "skill" && isScriptName(file) && !isNeighbour && has(skill.folder);
}
