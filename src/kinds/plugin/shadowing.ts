// In a plugin, Claude Code gives a name that a command and a skill share to the command.
import { below, childOf } from "../../core/paths.ts";
import type { Snapshot } from "../../project/snapshot.ts";
import { normalizeNewlines } from "../../text/decode.ts";
import { type FrontMatter, readFrontMatter } from "../../text/front_matter.ts";
import type { SkillSite } from "../skill/discover.ts";
import { textAt } from "./discover.ts";

export const USER_ONLY_KEY = "disable-model-invocation";

/** A command that only users may start leaves the name to the skill. */
export function takesName(command: FrontMatter): boolean {
  return String(command.fields.get(USER_ONLY_KEY)?.value) !== "true";
}

export async function isShadowed(snapshot: Snapshot, { folder, placement }: SkillSite): Promise<boolean> {
  const { pluginRoot } = placement;
  if (pluginRoot === undefined) return false;
  const name = /^skills\/([^/]+)$/.exec(below(pluginRoot, folder))?.[1];
  const text = name === undefined ? "" : await textAt(snapshot, childOf(pluginRoot, `commands/${name}.md`));
  return text !== "" && takesName(readFrontMatter(normalizeNewlines(text).split("\n")));
}
