// The places where a text calls a command, a skill or an agent by its name.

export interface PartCall {
  /** `agent` is the tool that starts one, `skill` the Skill tool, and `slash` a command as a user types it. */
  form: "agent" | "skill" | "slash";
  /** What stands before the first colon, and so should be a plugin's name. */
  namespace?: string;
  name: string;
  /** Of the name as it is written. */
  start: number;
  end: number;
}

export interface PartNames {
  plugin: string;
  root: string;
  /** What may follow the namespace for a skill or a command: its path, or its `name`. */
  skills: string[];
  /** Those of `skills` that the model may start. */
  forModel: string[];
  /** The files of the skills and commands that it may not, from the plugin's root. */
  userOnlyFiles: string[];
  /** The `name`s of skills and commands, which need no namespace. */
  declared: string[];
  /** What may follow the namespace for an agent: its `name`, and its file's name only if it has none. */
  agents: string[];
  /** The names of the files in `agents/` that a skill or a command gives by their path. */
  namedByPath: string[];
  /** Those of its MCP servers. */
  servers: string[];
  /** False if a part could not be read, or lies outside the usual folders, so that it may have any name. */
  isComplete: boolean;
}

const NAME = String.raw`([a-z][\w-]{0,63}(?::[a-z][\w-]{0,63}){0,3})(?<!-)(?![\w*{<[-]|[:.][\w*{<[])`;
const CALL = String
  .raw`(?:(?<![\w/.:~<-])/|\bsubagent_type\W{1,5}|\bSkill\((?:[{ ]{0,2}(?:skill|command))?\W{0,4})`;
const FULL_CALL = new RegExp(String.raw`${CALL}(\w[\w.-]{0,63}):${NAME}`, "g");
/** As in "the Skill tool with `garden:sow`", and "use the garden:sow skill". */
const WORDED_CALLS = [
  new RegExp(
    String
      .raw`\bSkill\W{0,2} tool\b(?! by | from | in )[a-z ]{0,30}[ :]{1,2}["'\x60*]{0,3}(\w[\w.-]{0,63}):${NAME}`,
    "g",
  ),
  new RegExp(
    String
      .raw`\b(?:[Ii]nvoke|[Uu]se|[Ll]oad) (?:the )?["\x60*]{0,3}(\w[\w.-]{0,63}):${NAME}(?=["\x60*]{0,3} skill\b)`,
    "g",
  ),
];
/** Without a namespace, only a tool's argument is surely a name. */
const BARE_CALL = new RegExp(
  String
    .raw`(?:\bsubagent_type["'\x60*]{0,3} ?[:=][ "'\x60*]{1,4}|\bsubagent_type=|\bSkill\((?:skill ?[:=] ?)?["']?)${NAME}`,
  "g",
);

/** Calls with a namespace, and calls of a tool with none. */
export function partCalls(text: string): PartCall[] {
  const calls = [...text.matchAll(FULL_CALL)].map((match) => callOf(match, match[2]!, match[1]));
  const worded = WORDED_CALLS.flatMap((pattern) => [...text.matchAll(pattern)])
    .map((match): PartCall => ({ ...callOf(match, match[2]!, match[1]), form: "skill" }));
  calls.push(...new Map(worded.map((call) => [call.start, call])).values());
  if (text.includes("subagent_type") || text.includes("Skill(")) {
    for (const match of text.matchAll(BARE_CALL)) {
      if (!match[1]!.includes(":")) calls.push(callOf(match, match[1]!));
    }
  }
  return calls;
}

export function fullName({ namespace, name }: Pick<PartCall, "namespace" | "name">): string {
  return namespace === undefined ? name : `${namespace}:${name}`;
}

function callOf({ 0: all, index }: RegExpExecArray, name: string, namespace?: string): PartCall {
  const form = all.startsWith("/") ? "slash" : all.startsWith("Skill(") ? "skill" : "agent";
  const end = index + all.length;
  return { form, namespace, name, start: end - fullName({ namespace, name }).length, end };
}

/** From the plugin's root: the files whose paths alone give a skill or a command that name. */
export function filesNamed(name: string): string[] {
  const path = name.replaceAll(":", "/");
  return [`skills/${path}/SKILL.md`, `commands/${path}.md`];
}

/** Whether `name` may follow the plugin's namespace in a call of that form. */
export function hasPart({ skills, agents }: PartNames, form: PartCall["form"], name: string): boolean {
  return (form !== "agent" && skills.includes(name)) ||
    agents.some((agent) => agentKey(agent) === agentKey(name));
}

/** The client overlooks case, spaces, dashes and underscores in an agent's name. */
export function agentKey(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}
