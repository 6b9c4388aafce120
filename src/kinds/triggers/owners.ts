// Says which skill each request of a trigger file is about.
import { groupBy } from "../../core/collections.ts";
import { ancestorsOf, lastSegment } from "../../core/paths.ts";
import { nearMiss } from "../../text/nearest.ts";
import type { TriggerFile, Written } from "./parse.ts";

export interface NamedSkill {
  name: string;
  folder: string;
}

export interface LabelledRequest<S extends NamedSkill = NamedSkill> {
  query: string;
  skill: S;
  shouldTrigger: boolean;
  /** A task prompt was written to test the skill's work, so it is only a weak sign that it should be picked. */
  kind: "trigger" | "task";
  path: string;
  line: number;
}

export interface OwnedFile<S extends NamedSkill = NamedSkill> extends TriggerFile {
  /** The skill that the file as a whole is for. */
  owner: S | undefined;
  requests: LabelledRequest<S>[];
  /** The names that fit no skill. */
  unknown: Written[];
  /** The lines of the requests that have no skill, or whose label rests on a name that fits none. */
  unowned: number[];
}

export class SkillNames<S extends NamedSkill> {
  readonly #byFolder: Map<string, S>;
  readonly #byName: Map<string, S[]>;
  readonly #byFolderName: Map<string, S[]>;

  constructor(readonly skills: readonly S[]) {
    this.#byFolder = new Map(skills.map((skill) => [skill.folder, skill]));
    this.#byName = groupBy(skills, ({ name }) => name.toLowerCase());
    this.#byFolderName = groupBy(skills, ({ folder }) => lastSegment(folder).toLowerCase());
  }

  holderOf(path: string): S | undefined {
    return ancestorsOf(path).map((folder) => this.#byFolder.get(folder)).find(Boolean);
  }

  /** Of several skills with that name, the one nearest to the file at `path`. A plugin's prefix may come first. */
  named(name: string, path: string): S | undefined {
    const whole = name.trim().toLowerCase();
    const found = [whole, whole.split(/[:/]/).at(-1)!].filter(Boolean).flatMap((key) => [
      ...this.#byName.get(key) ?? [],
      ...this.#byFolderName.get(key) ?? [],
    ]);
    for (const above of found.length > 1 ? ancestorsOf(path) : []) {
      const near = found.find(({ folder }) => `${folder}/`.startsWith(`${above}/`));
      if (near) return near;
    }
    return found[0];
  }

  /** As in `evals/<skill>/…`, `triggers/<skill>.json` and `evals/<skill>.prompts.csv`. */
  namedByPath(path: string): S | undefined {
    const stem = lastSegment(path).replace(/\..*/, "");
    const bare = stem.replace(/[-_](?:triggers?|evals?)(?:[-_]\w+)?$/, "");
    const names = [stem, bare, ...ancestorsOf(path).slice(0, 2).map(lastSegment)];
    return names.filter((name) => !/^(?:evals?|triggers?|tests?|cases)$/.test(name))
      .map((name) => this.named(name, path)).find(Boolean);
  }
}

export function withOwners<S extends NamedSkill>(file: TriggerFile, names: SkillNames<S>): OwnedFile<S> {
  const { path } = file;
  const unknown: Written[] = [];
  const lookUp = (name: Written | undefined): S | undefined => {
    const skill = name && names.named(name.text, path);
    if (name && !skill) unknown.push(name);
    return skill;
  };
  // A file for many skills may carry the name of their plugin.
  const isShared = file.entries.length > 0 && file.entries.every(({ skill }) => skill);
  const owner = (isShared ? undefined : lookUp(file.skill)) ?? ownerByPlace(file, names);
  const expectedNames = new Set(file.entries.flatMap(({ expected }) => expected?.text ?? []));
  const ownNames = new Set([...expectedNames].filter((name) => {
    const skill = names.named(name, path);
    return skill ? skill.name === owner?.name : isFormerName(name, file, owner);
  }));
  /** A name that fits no skill may be the file's skill before it was renamed, or one that is installed elsewhere. */
  const isOwnName = (name: string): boolean | undefined => {
    if (ownNames.has(name)) return true;
    return ownNames.size > 0 || file.skill ? false : undefined;
  };
  const requests: LabelledRequest<S>[] = [];
  const unowned: number[] = [];
  for (const entry of file.entries) {
    const { query, line } = entry;
    const expected = lookUp(entry.expected);
    const about = entry.skill ? lookUp(entry.skill) : owner;
    const skill = about ?? (entry.shouldTrigger === false ? undefined : expected);
    const isExpected = expected
      ? expected.name === skill?.name
      : entry.expected && isOwnName(entry.expected.text);
    const isTask = entry.shouldTrigger === undefined && !entry.expected;
    const shouldTrigger = entry.shouldTrigger ?? (isTask || isExpected);
    if (!skill || shouldTrigger === undefined) unowned.push(line);
    else requests.push({ query, skill, shouldTrigger, kind: isTask ? "task" : "trigger", path, line });
  }
  return { ...file, owner, requests, unknown, unowned };
}

function isFormerName(name: string, { skill }: TriggerFile, owner: NamedSkill | undefined): boolean {
  if (name === skill?.text) return true;
  if (!owner) return false;
  const [old, now] = [name, owner.name].map((one) => `-${one.toLowerCase()}-`) as [string, string];
  return old.includes(now) || now.includes(old) || nearMiss(name, [owner.name]) !== undefined;
}

function ownerByPlace<S extends NamedSkill>(
  { path, skill }: TriggerFile,
  names: SkillNames<S>,
): S | undefined {
  const holder = names.holderOf(path);
  if (holder && holder.folder !== "") return holder;
  const [only, another] = names.skills;
  const isNamedForSkill = skill !== undefined ||
    /(?:^|\/)(?:cases|triggers)\/[^/]+$|\.prompts\.csv$/.test(path);
  return names.namedByPath(path) ?? holder ?? (another || isNamedForSkill ? undefined : only);
}
