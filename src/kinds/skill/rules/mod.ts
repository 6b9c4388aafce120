import type { RuleInfo } from "../../../engine/rule.ts";
import { CATALOG_RULES } from "../../catalog/rules.ts";
import { CONFIG_RULES } from "../../plugin/rules/mod.ts";
import { openaiMetadata } from "../../plugin/rules/openai.ts";
import { PROMPT_RULES } from "../../plugin/rules/prompts.ts";
import { BUNDLE_FOLDERS } from "../discover.ts";
import { argumentNumber } from "./argument_number.ts";
import { bashVersion } from "./bash_version.ts";
import * as body from "./body.ts";
import * as calledScripts from "./called_scripts.ts";
import { conflictMarkers } from "./conflict_markers.ts";
import * as description from "./description.ts";
import { nestedFence, unclosedFence } from "./fences.ts";
import { FILE_FORMAT_RULES } from "./file_format.ts";
import { windowsFileName } from "./file_names.ts";
import * as frontMatter from "./front_matter.ts";
import { homeFolder } from "./home_folder.ts";
import { hooksField } from "./hooks.ts";
import { installFolder } from "./install_folder.ts";
import * as keys from "./keys.ts";
import * as layout from "./layout.ts";
import * as links from "./links.ts";
import { loadRefused } from "./load_refused.ts";
import { LOADING_RULES } from "./loading.ts";
import * as metadata from "./metadata.ts";
import { replacedArgument } from "./replaced_argument.ts";
import type { SkillRule } from "./rule.ts";
import { scriptArguments } from "./script_arguments.ts";
import { scriptImport } from "./script_import.ts";
import { SECURITY_RULES } from "./security.ts";
import { shellCounter } from "./shell_counter.ts";
import { shellLineEndings, shellSyntax } from "./shell_scripts.ts";
import { symlinkAsFile } from "./symlink_as_file.ts";
import * as tools from "./tools.ts";
import { unsetVariable, variableWithoutBraces } from "./variables.ts";

/** The 16 checks that make up the validation score. */
export const VALIDATION_RULES: readonly SkillRule[] = [
  frontMatter.frontmatterValid,
  frontMatter.nameField,
  frontMatter.descriptionField,
  frontMatter.compatibilityField,
  frontMatter.licenseField,
  tools.allowedToolsField,
  body.bodyPresent,
  metadata.metadataField,
  metadata.metadataVersion,
  keys.frontmatterUnknownKeys,
  body.skillMdLineCount,
  links.relativeLinks,
  links.referencedPathsExist,
  ...BUNDLE_FOLDERS.map(layout.folderRule),
];

/** Rules that give findings but leave the validation score alone. */
export const ADVISORY_RULES: readonly SkillRule[] = [
  description.descriptionCutShort,
  description.placeholderDescription,
  description.missingTrigger,
  description.keywordStuffing,
  unclosedFence,
  nestedFence,
  conflictMarkers,
  replacedArgument,
  argumentNumber,
  homeFolder,
  installFolder,
  windowsFileName,
  hooksField,
  shellLineEndings,
  shellSyntax,
  shellCounter,
  bashVersion,
  loadRefused,
  scriptImport,
  scriptArguments,
  symlinkAsFile,
  body.bodyTokenCount,
  links.referenceLinksResolve,
  links.sharedPathsExist,
  links.linkAnchors,
  variableWithoutBraces,
  unsetVariable,
  calledScripts.scriptNotExecutable,
  calledScripts.crlfShebang,
  links.orphanFile,
  links.linkLeavesSkill,
  layout.entryFileName,
  layout.nestedSkill,
  body.nulByte,
  frontMatter.nonAsciiName,
  description.descriptionMarkup,
  keys.clientKey,
  keys.argumentHintList,
  keys.booleanField,
  ...FILE_FORMAT_RULES,
  ...LOADING_RULES,
  tools.unknownTool,
  ...PROMPT_RULES,
  openaiMetadata,
  ...SECURITY_RULES,
];

export const BUILT_IN_RULES: readonly RuleInfo[] = [
  ...VALIDATION_RULES,
  layout.unreadableSkill,
  ...ADVISORY_RULES,
  ...CATALOG_RULES,
  ...CONFIG_RULES,
];
