// Puts a script that lies outside any skill through the rules that read a skill's own files.
import { below, isWithin } from "../../core/paths.ts";
import type { Finding } from "../../engine/finding.ts";
import { runRule, toFinding } from "../../engine/rule.ts";
import type { Tree } from "../../project/tree.ts";
import { encodeUtf8 } from "../../text/decode.ts";
import type { FrozenFile } from "../skill/freeze.ts";
import { UNPLACED } from "../skill/placement.ts";
import { bashVersion } from "../skill/rules/bash_version.ts";
import { conflictMarkers } from "../skill/rules/conflict_markers.ts";
import { homeFolder } from "../skill/rules/home_folder.ts";
import { WITHOUT_SETTINGS } from "../skill/rules/rule.ts";
import { FAMILY_RULES, unscannedFile } from "../skill/rules/security.ts";
import { shellCounter } from "../skill/rules/shell_counter.ts";
import { shellSyntax } from "../skill/rules/shell_scripts.ts";
import { parseSkill, type Skill } from "../skill/skill.ts";

const RULES = [...FAMILY_RULES, shellSyntax, shellCounter, bashVersion, conflictMarkers, homeFolder];
const ENTRY = "SKILL.md";

/** A symlink may lead out of `folder`, and the whole project then takes its place. */
export function rootAround(folder: string, path: string): string {
  return isWithin(folder, path) ? folder : "";
}

/** The script is read as the only file of a skill at `folder` whose entry file only says to run it. */
export function textFindings(tree: Tree, folder: string, path: string, text: string): Finding[] {
  const root = rootAround(folder, path);
  const file = (path: string, text: string): FrozenFile => ({
    path,
    mode: "",
    oid: "",
    bytes: encodeUtf8(text),
  });
  const skill = parseSkill({
    id: root,
    folder: root,
    entryName: ENTRY,
    role: "skill",
    placement: UNPLACED,
    nested: [],
    files: [file(ENTRY, `Run \`./${below(root, path)}\`.`), file(below(root, path), text)],
    unread: [],
    outside: [],
    unscanned: [],
    faults: [],
    transient: false,
  }, tree) as Skill;
  return RULES.flatMap((rule) => runRule(rule, skill, WITHOUT_SETTINGS, { folder: root, file: ENTRY }));
}

export function unscanned(
  path: string,
  reason = "its text is not at hand, or is past the size limit",
): Finding {
  return toFinding(unscannedFile, {
    path,
    severity: "warning",
    message: `It is run, and was not scanned: ${reason}`,
    hint: "Review it yourself, or put its source in its place",
    unchecked: true,
  }, { folder: "", file: path });
}
