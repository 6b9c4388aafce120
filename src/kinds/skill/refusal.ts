// The faults in a skill's entry file for which a client does not load it.
import type { ClientId } from "../../clients/ids.ts";
import type { Finding } from "../../engine/finding.ts";
import { runRule } from "../../engine/rule.ts";
import { FILE_FORMAT_RULES } from "./rules/file_format.ts";
import { descriptionField, frontmatterValid, nameField, nonAsciiName } from "./rules/front_matter.ts";
import { argumentHintList, booleanField } from "./rules/keys.ts";
import { entryFileName } from "./rules/layout.ts";
import { metadataField } from "./rules/metadata.ts";
import { WITHOUT_SETTINGS } from "./rules/rule.ts";
import type { Skill } from "./skill.ts";

const LOAD_RULES = [
  frontmatterValid,
  nameField,
  nonAsciiName,
  descriptionField,
  metadataField,
  argumentHintList,
  booleanField,
  entryFileName,
  ...FILE_FORMAT_RULES,
];

/** Each names the clients that it breaks. */
export function loadFaults(skill: Skill): Finding[] {
  const origin = { folder: skill.folder, file: skill.entryName };
  return LOAD_RULES.flatMap((rule) => runRule(rule, skill, WITHOUT_SETTINGS, origin))
    .filter(({ clients }) => clients);
}

/** A finding also names the clients that load the skill with a wrong or cut description. */
export function refuses(client: ClientId, description: string, { rule, clients }: Finding): boolean {
  if (!clients?.includes(client)) return false;
  if (client === "claude-code") return rule === "entry_file_name";
  return !(client === "codex" && rule === "description_field" && description !== "");
}
