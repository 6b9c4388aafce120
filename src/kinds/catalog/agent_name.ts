// The little that is needed of an agent to compare it with the others.
import { childOf } from "../../core/paths.ts";
import type { SilenceComment } from "../../engine/comments.ts";
import { stringField } from "../../text/front_matter.ts";
import { snippet } from "../../text/secrets.ts";
import type { Skill } from "../skill/skill.ts";

export interface AgentName {
  path: string;
  name: string;
  line: number;
  /** Agents of different ones do not meet. */
  namespace: string;
  /** Its comments that silence a rule of the catalog. */
  comments: SilenceComment[];
}

/** Undefined unless it is an agent for Claude Code that declares a name. */
export function agentNameOf(skill: Skill, comments: SilenceComment[]): AgentName | undefined {
  const { role, folder, entryName, frontMatter, placement } = skill;
  const name = stringField(frontMatter, "name");
  if (role !== "agent" || !name || !placement.loadedBy.includes("claude-code")) return undefined;
  return {
    path: childOf(folder, entryName),
    name: snippet(name, 200),
    line: frontMatter.fields.get("name")!.line,
    // A subfolder is a part of the name in a plugin, and not in a project.
    namespace: placement.plugin === undefined ? folder.replace(/(?<=\.claude\/agents)\/.*/, "") : folder,
    comments,
  };
}
