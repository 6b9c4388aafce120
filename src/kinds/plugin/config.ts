// The one parse of a plugin's JSON file that its rules share.
import type { ClientId } from "../../clients/ids.ts";
import { isRecord } from "../../core/collections.ts";
import { resolveFrom } from "../../core/paths.ts";
import type { Rule } from "../../engine/rule.ts";
import type { Range } from "../../engine/source_file.ts";
import type { Tree } from "../../project/tree.ts";
import type { JsonPath } from "../../text/json_edit.ts";
import type { SkillSite } from "../skill/discover.ts";
import type { Plugin } from "./discover.ts";

export const MAX_DEPTH = 100;

/** A `page` is one prompt, as the context file of a Gemini CLI extension is. */
export type Syntax = "json" | "toml" | "page";

export function syntaxOf(path: string): Syntax {
  return path.endsWith(".toml") ? "toml" : "json";
}

export interface ConfigSite {
  path: string;
  /** Its paths through symlinked folders. */
  foundAt?: string[];
  /** `settings` are Claude Code's. Of `other` clients' settings and commands, only what they run is read. */
  format: "manifest" | "marketplace" | "hooks" | "servers" | "lsp" | "settings" | "other";
  /** For `other`. It follows from the name that the client looks for, which a symlink's target need not have. */
  syntax?: Syntax;
  /** The client whose format it has. */
  client: ClientId;
  /** The folder that its paths start at. */
  root: string;
  /** False for a file that several tools read in their own ways, such as hooks outside a known plugin. */
  inPlugin: boolean;
}

export interface ConfigFile extends ConfigSite {
  text: string;
  hasByteOrderMark?: boolean;
  /** Undefined if the text is not JSON. */
  value: unknown;
  syntaxProblem?: {
    range: Range;
    reason: string;
    /** The comma that comes just before a closing bracket. */
    comma?: Range;
  };
  /** Where a value is written; if it is absent, where its nearest parent starts. */
  rangeOf(at: JsonPath): Range;
  keyRangeOf(at: JsonPath): Range;
}

/** The project around a file. */
export interface ConfigContext {
  tree: Tree;
  skills: readonly SkillSite[];
  plugins: readonly Plugin[];
  /** The manifest that a folder has for this file's client, if it is a JSON object. */
  manifestIn(root: string, config: ConfigFile): { path: string; value: Record<string, unknown> } | undefined;
  /** The text of a `plugin.json` directly in a plugin's folder. */
  strayManifestIn(root: string): string | undefined;
  /** The path that is the same but for its case. */
  otherCase(path: string): string | undefined;
  /** The files in a folder and below it. */
  filesIn(folder: string): string[];
  isIgnoredByGit(path: string): boolean;
  /** The files that hooks and servers name, by path. They are read before the rules run. */
  scripts: Map<string, { mode: string; text: string; isUnread: boolean }>;
  /** Whether the folder's files are known, and none is or could hide a skill. */
  holdsNoSkill(folder: string): boolean;
}

export type ConfigRule = Rule<ConfigFile, ConfigContext>;

/** `plugins[2].author`. */
export function labelOf(at: JsonPath): string {
  return at.map((step, index) => typeof step === "number" ? `[${step}]` : `${index > 0 ? "." : ""}${step}`)
    .join("");
}

/** A manifest, or an entry of a marketplace: what describes one plugin. */
export interface Declaration {
  at: JsonPath;
  fields: Record<string, unknown>;
  /** The plugin's folder. Undefined if it is not in this project. */
  root: string | undefined;
  /** For an entry whose source is a path. */
  source?: { at: JsonPath; written: string };
}

export function declarationsOf(config: ConfigFile, { tree }: ConfigContext): Declaration[] {
  const { format, value, root } = config;
  if (!isRecord(value)) return [];
  if (format === "manifest") return [{ at: [], fields: value, root }];
  if (format !== "marketplace" || !Array.isArray(value.plugins)) return [];
  const prefix = isRecord(value.metadata) ? value.metadata.pluginRoot : undefined;
  return value.plugins.flatMap((fields: unknown, index): Declaration[] => {
    if (!isRecord(fields)) return [];
    const at = ["plugins", index];
    const source = localSource(fields.source, [...at, "source"]);
    if (!source) return [{ at, fields, root: undefined }];
    const plain = resolveFrom(root, source.written);
    const prefixed = typeof prefix === "string" ? resolveFrom(root, `${prefix}/${source.written}`) : plain;
    // Claude Code puts the prefix only before a bare name. For the others, either reading will do.
    const isPlain = config.client === "claude-code"
      ? source.written.startsWith(".")
      : plain !== undefined && tree(plain) !== "absent";
    return [{ at, fields, source, root: isPlain ? plain : prefixed }];
  });
}

/** Whether a source is a URL or the like, and no path. */
export function isAddress(source: string): boolean {
  return /^\w[\w+]+:|^git@/.test(source);
}

function localSource(source: unknown, at: JsonPath): Declaration["source"] {
  if (typeof source === "string") {
    return isAddress(source) ? undefined : { at, written: source };
  }
  return isRecord(source) && source.source === "local" && typeof source.path === "string"
    ? { at: [...at, "path"], written: source.path }
    : undefined;
}
