// What an audit needs of one skill. No comment or setting is read, so a skill can silence nothing.
import type { SkillHandler } from "../../catalog/pool_worker.ts";
import type { ListedSkill } from "../../clients/listing.ts";
import { childOf, lastSegment } from "../../core/paths.ts";
import { compareFindings, type Finding } from "../../engine/finding.ts";
import { listed } from "../../engine/limits.ts";
import { runRule, toFinding } from "../../engine/rule.ts";
import { capabilitiesOf, type SkillCapabilities } from "../../kinds/skill/capabilities/mod.ts";
import { loadFaults } from "../../kinds/skill/refusal.ts";
import { unreadableSkill } from "../../kinds/skill/rules/layout.ts";
import { WITHOUT_SETTINGS } from "../../kinds/skill/rules/rule.ts";
import { SECURITY_RULES } from "../../kinds/skill/rules/security.ts";
import { parseSkill } from "../../kinds/skill/skill.ts";
import { stringField } from "../../text/front_matter.ts";
import { snippet } from "../../text/secrets.ts";

export interface Examined extends ListedSkill, SkillCapabilities {
  /** Of security, and of what stops a client from loading it. */
  findings: Finding[];
  /** The object id of each file, by its path in the snapshot. */
  files: [path: string, oid: string][];
}

/** The folders whose names are a download's, and need not equal their skills' names. */
export type DownloadFolders = readonly string[];

export const examineSkill: SkillHandler<DownloadFolders, Examined> =
  (_options, tree, downloads) => (frozen) => {
    const origin = { folder: frozen.folder, file: frozen.entryName };
    const fallbackName = lastSegment(frozen.folder);
    const files = [...frozen.files, ...frozen.unread].flatMap(({ path, oid }): Examined["files"] =>
      oid === null ? [] : [[childOf(frozen.folder, path), oid]]
    );
    const skill = parseSkill(frozen, tree);
    if (Array.isArray(skill)) {
      const findings = skill.map((fault) =>
        toFinding(unreadableSkill, { ...fault, unchecked: true }, origin)
      );
      const nothing = { capabilities: [], runTimeAddresses: [], runPaths: [] };
      return { name: fallbackName, description: "", ...nothing, findings, files };
    }
    if (downloads.includes(skill.folder)) skill.folderName = undefined;
    const { frontMatter, role } = skill;
    const security = SECURITY_RULES.filter(({ roles }) => roles?.includes(role) ?? role === "skill")
      .flatMap((rule) => runRule(rule, skill, WITHOUT_SETTINGS, origin));
    const faults = role === "skill" ? loadFaults(skill) : [];
    return {
      name: snippet(stringField(frontMatter, "name") ?? "", 200) || fallbackName,
      description: stringField(frontMatter, "description")?.trim() ?? "",
      whenToUse: stringField(frontMatter, "when_to_use")?.trim(),
      isUserOnly: frontMatter.fields.get("disable-model-invocation")?.value === true,
      ...capabilitiesOf(skill),
      findings: listed([...security, ...faults].sort(compareFindings)),
      files,
    };
  };
