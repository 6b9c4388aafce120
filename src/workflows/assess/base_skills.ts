// Under `--changed`, the repository's own skills are those of the base, so that a change cannot loosen its gate by
// editing, moving or deleting one.
import { basename, join, resolve } from "node:path";
import { compareText, unique } from "../../core/collections.ts";
import { attempt } from "../../core/errors.ts";
import { below, isWithin, lastSegment, parentOf, pathInside } from "../../core/paths.ts";
import {
  type Check,
  type Checkpoint,
  type CheckpointFile,
  CHECKPOINTS_FILE,
} from "../../kinds/checkpoints/checkpoint.ts";
import { MAX_CHECKPOINTS_BYTES, parseCheckpoints } from "../../kinds/checkpoints/parse.ts";
import { findEntry, readIfPresent, type Snapshot } from "../../project/snapshot.ts";
import { removeQuietly } from "../../store/files.ts";
import { copyFiles } from "./commit_copy.ts";
import {
  baseId,
  type CheckedSkill,
  loadSkill,
  readsFolder,
  skillFolders,
  type SkillSources,
} from "./discover.ts";
import { SkillSearch } from "./skill_search.ts";

type FileSkill = CheckedSkill<Check>;

interface ComparedTrees {
  project: string;
  ref: string;
  workTree: Snapshot;
  base: Snapshot;
  notices: string[];
}

/** A path inside a skill. */
const SCRIPT = /^scripts\/|\.sh$/;

export class BaseSkills {
  /** The files that differ from the base's, from the root of the repository. */
  readonly #edited: string[];
  #scratch: string | undefined;

  constructor(readonly change: ComparedTrees) {
    const { base, workTree } = change;
    this.#edited = unique([...base.entries, ...workTree.entries].map(({ path }) => path)).filter((path) => {
      const [before, now] = [findEntry(base, path), findEntry(workTree, path)];
      return before?.oid !== now?.oid || before?.mode !== now?.mode;
    });
  }

  async apply(found: readonly FileSkill[], sources: SkillSources): Promise<FileSkill[]> {
    const searched = skillFolders(this.change.project, sources).flatMap((path) =>
      this.#inRepository(path) ?? []
    );
    const lost: FileSkill[] = [];
    for (const folder of this.#editedSkillFolders(found, searched)) {
      await copyFiles(this.change.base, folder, this.#copyOf(folder));
      if (searched.some((parent) => isWithin(parent, folder))) lost.push(...this.#skillsInCopy(folder));
    }
    let skills: FileSkill[] = [];
    for (const skill of found) skills.push(await this.#asInBase(skill));
    for (const skill of lost.filter(({ path }) => !found.some((other) => other.path === path))) {
      skills = this.#restore(skills, skill);
    }
    return this.#withoutNewShadows(skills).sort((a, b) => compareText(a.id, b.id));
  }

  close(): void {
    if (this.#scratch) removeQuietly(this.#scratch);
  }

  /** The base's skill folders in which something differs. Of nested ones, only the outermost. */
  #editedSkillFolders(found: readonly FileSkill[], searched: readonly string[]): string[] {
    const paths = this.change.base.entries.map(({ path }) => path);
    const ofBase = paths.filter((path) => [CHECKPOINTS_FILE, "SKILL.md"].includes(lastSegment(path))).map(
      parentOf,
    )
      .filter((folder) => searched.some((parent) => isWithin(parent, folder)));
    // A file that is named with --checkpoints may lie in a large folder, which is only copied if it may be read.
    const ofFound = found.filter(({ path, file }) =>
      this.#isInBase(path) && (readsFolder(file) || this.#edited.includes(this.#inRepository(path)!))
    ).flatMap(({ folder }) => this.#inRepository(folder!) ?? []);
    const yamlFiles = paths.filter((path) => /\.ya?ml$/.test(path));
    const mayHaveCheckpoints = (folder: string): boolean => yamlFiles.some((path) => isWithin(folder, path));
    const folders = unique([...ofBase.filter(mayHaveCheckpoints), ...ofFound])
      .filter((folder) => this.#editsIn(folder).length > 0);
    return folders.filter((folder) => !folders.some((outer) => outer !== folder && isWithin(outer, folder)));
  }

  /** Each is named by its place in the work tree. */
  #skillsInCopy(folder: string): FileSkill[] {
    const { project, base } = this.change;
    const inWorkTree = (path: string): string => join(base.root, pathInside(this.#copyOf(""), path)!);
    const inCopy = new SkillSearch([]).searchNamed(this.#copyOf(folder), this.#copyOf(folder)).places;
    return inCopy.filter(({ refusal }) => !refusal).map((place) => {
      const path = inWorkTree(place.file);
      return {
        ...loadSkill(place, project),
        path: pathInside(project, path) ?? path,
        folder: inWorkTree(place.folder),
        baseCopy: place.folder,
      };
    }).filter(({ file }) => !file.broken);
  }

  /** A broken file of the change is still reported, and one of the base gives way to its repair. */
  async #asInBase(skill: FileSkill): Promise<FileSkill> {
    const { base, ref, notices } = this.change;
    const path = this.#inRepository(skill.path);
    const bytes = path && await readIfPresent(base, path, MAX_CHECKPOINTS_BYTES);
    const file = bytes ? parseCheckpoints(bytes) : undefined;
    if (!file || file.broken || skill.file.broken) return skill;
    if (file.text !== skill.file.text) {
      notices.push(`${skill.path} differs from that of ${ref}, whose checkpoints apply`);
    }
    const id = file.skillId === skill.file.skillId ? skill.id : file.skillId ?? skill.id;
    const folder = this.#inRepository(skill.folder!);
    const edits = folder === undefined ? [] : this.#editsIn(folder).filter((other) => other !== path);
    const differs = edits.length > 0 || file.text !== skill.file.text;
    const ofBase = { ...skill, id, file, proposed: differs ? skill : undefined };
    if (edits.length === 0) return ofBase;
    if (!readsFolder(file)) return this.#withoutEditedScripts(ofBase);
    notices.push(`the skill ${id} differs from that of ${ref}, whose scripts and rubrics apply`);
    return this.#withoutEditedScripts({ ...ofBase, baseCopy: this.#copyOf(folder!) });
  }

  /** Puts back a skill whose checkpoints the change no longer has there. It replaces a moved version of itself. */
  #restore(skills: readonly FileSkill[], lost: FileSkill): FileSkill[] {
    const namesakes = skills.filter((skill) => baseId(skill) === lost.id);
    const moved = namesakes.find(({ path, file }) => this.#isNew(path) && !file.broken);
    const isCopy = namesakes.some(({ path, file }) => this.#isInBase(path) && file.text === lost.file.text);
    if (!moved && isCopy) return [...skills];
    this.change.notices.push(
      `${lost.path} is gone or unused, but ${this.change.ref} has it, so its checkpoints apply`,
    );
    const id = moved?.id ?? (namesakes.length > 0 ? `${lost.id}~${skills.length + 1}` : lost.id);
    const restored = this.#withoutEditedScripts({ ...lost, id, proposed: moved });
    return [...skills.filter((skill) => skill !== moved), restored];
  }

  /** A skill that the change adds runs beside one with the same id, and not in its place. */
  #withoutNewShadows(skills: readonly FileSkill[]): FileSkill[] {
    const shadows = new Set(
      skills.flatMap(({ shadowedBy }) => shadowedBy ?? []).filter((path) => this.#isNew(path)),
    );
    return skills.map((skill, at) => {
      if (!shadows.has(skill.shadowedBy ?? "")) return skill;
      return { ...skill, id: `${skill.id}~${skills.length + at + 1}`, shadowedBy: undefined };
    });
  }

  /** A command that names its skill's script by its path in the project would run the change's version. */
  #withoutEditedScripts(skill: FileSkill): FileSkill {
    const { project, base } = this.change;
    const folder = this.#inRepository(skill.folder!)!;
    const isScript = (path: string): boolean => isWithin(folder, path) && SCRIPT.test(below(folder, path));
    const edited = this.#edited.find(isScript);
    if (edited === undefined) return skill;
    const scripts = base.entries.filter(({ path }) => isScript(path))
      .flatMap(({ path }) => pathInside(project, join(base.root, path)) ?? []);
    const guarded = (checkpoint: Checkpoint): Checkpoint => {
      const { check } = checkpoint;
      const text = check.kind === "command"
        ? check.script.replace(/CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\S*/g, "")
        : "";
      const named = scripts.find((path) => text.includes(path));
      if (named === undefined) return checkpoint;
      const reason = `it takes ${named} from the project, and the change edits ${edited}`;
      const hint =
        "Review that edit. A script that is named through ${CLAUDE_SKILL_DIR} is read from the base";
      return { ...checkpoint, check: { kind: "unusable", reason, hint } };
    };
    const { preconditions, checkpoints } = skill.file;
    const file: CheckpointFile = {
      ...skill.file,
      preconditions: preconditions.map(guarded),
      checkpoints: checkpoints.map(guarded),
    };
    return { ...skill, file };
  }

  #editsIn(folder: string): string[] {
    return this.#edited.filter((path) => isWithin(folder, path));
  }

  /** `path` is absolute, or from the project. */
  #inRepository(path: string): string | undefined {
    return pathInside(this.change.base.root, resolve(this.change.project, path));
  }

  #isInBase(path: string): boolean {
    return findEntry(this.change.base, this.#inRepository(path) ?? "") !== undefined;
  }

  #isNew(path: string): boolean {
    return !this.#isInBase(path) && this.#edited.includes(this.#inRepository(path) ?? "");
  }

  /** The copy keeps the repository's name, which is the skill's if that lies at the root. */
  #copyOf(folder: string): string {
    this.#scratch ??= attempt(
      "make a temporary folder",
      () => Deno.realPathSync(Deno.makeTempDirSync({ prefix: "skillrev-" })),
    );
    return join(this.#scratch, basename(this.change.base.root), folder);
  }
}
