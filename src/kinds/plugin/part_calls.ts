// The places where a text calls a command, a skill or an agent by its name.
import { escapeRegExp } from "../../text/strings.ts";

export interface PartCall {
  /** `agent` is the tool that starts one, `skill` the Skill tool, and `slash` a command as a user types it. */
  form: "agent" | "skill" | "slash";
  /** Without the plugin's name. */
  name: string;
  hasNamespace: boolean;
  /** Of the name as it is written. */
  start: number;
  end: number;
}

export interface PartNames {
  /** What may follow the namespace for a skill or a command: its path, or its `name`. */
  skills: string[];
  /** The `name`s of skills and commands, which need no namespace. */
  declared: string[];
  /** What may follow the namespace for an agent: its `name`, and its file's name only if it has none. */
  agents: string[];
  /** False if a part could not be read, so that it may have any name. */
  isComplete: boolean;
}

const NAME = String.raw`([a-z][\w-]{0,63}(?::[a-z][\w-]{0,63}){0,3})(?<!-)(?![\w*{<[-]|[:.][\w*{<[])`;
const CALL = String.raw`(?:(?<![\w/.:~<-])/|\bsubagent_type\W{1,5}|\bSkill\((?:skill)?\W{0,4})`;
/** Without a namespace, only a tool's argument is surely a name. */
const BARE_CALL = new RegExp(
  String
    .raw`(?:\bsubagent_type["'\x60*]{0,3} ?[:=][ "'\x60*]{1,4}|\bsubagent_type=|\bSkill\((?:skill ?[:=] ?)?["']?)${NAME}`,
  "g",
);

/** Calls by the name of `plugin`, and calls of a tool with no namespace at all. */
export function partCalls(text: string, plugin: string): PartCall[] {
  const calls: PartCall[] = [];
  if (text.includes(`${plugin}:`)) {
    for (const match of text.matchAll(new RegExp(`${CALL}${escapeRegExp(plugin)}:${NAME}`, "g"))) {
      calls.push(callOf(match, `${plugin}:`));
    }
  }
  if (text.includes("subagent_type") || text.includes("Skill(")) {
    for (const match of text.matchAll(BARE_CALL)) {
      if (!match[1]!.includes(":")) calls.push(callOf(match, ""));
    }
  }
  return calls;
}

function callOf({ 0: all, 1: name = "", index }: RegExpExecArray, namespace: string): PartCall {
  const form = all.startsWith("/") ? "slash" : all.startsWith("Skill(") ? "skill" : "agent";
  const end = index + all.length;
  return { form, name, hasNamespace: namespace !== "", start: end - name.length - namespace.length, end };
}

/** From the plugin's root: the files whose paths alone give a skill or a command that name. */
export function filesNamed(name: string): string[] {
  const path = name.replaceAll(":", "/");
  return [`skills/${path}/SKILL.md`, `commands/${path}.md`];
}

/** The client overlooks case, spaces, dashes and underscores in an agent's name. */
export function agentKey(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}
