// Each skill's result from earlier runs. A run saves its results now and then, so that a killed one loses little,
// and folds them into one file when it is done.
import { buildId } from "../core/build.ts";
import { UserError } from "../core/errors.ts";
import { below } from "../core/paths.ts";
import type { SkillSite } from "../kinds/skill/discover.ts";
import type { FrozenSkill } from "../kinds/skill/freeze.ts";
import type { Tree } from "../project/tree.ts";
import { hashJson, sha256 } from "../store/hash.ts";
import type { PrivateFolder } from "../store/private_folder.ts";
import { decodeLossy, encodeUtf8 } from "../text/decode.ts";
import type { Catalog } from "./catalog.ts";
import { isIntact, linesOf, type Packed, probesOf, TAB } from "./packed.ts";

const RECORDS = "records";
const BATCH_ENDING = ".batch";
const SAVE_EVERY_MS = 2000;

/** A line of the cache: the key, a tab, the id as JSON, a tab, and the packed result. */
interface CacheLine {
  id: string;
  label: Uint8Array;
  packed: Packed;
}

export class ResultCache {
  #folder: PrivateFolder | undefined;
  readonly #onFailure: ((error: UserError) => void) | undefined;
  readonly #place: string;
  readonly #salt: string;
  readonly #earlier: Catalog["earlier"];
  readonly #symlinks: Catalog["snapshot"]["symlinks"];
  readonly #batchFiles: string[];
  readonly #byKey = new Map<string, CacheLine>();
  /** One line for each skill is carried over, so that the cache does not grow with every edit. */
  readonly #latestById = new Map<string, CacheLine>();
  #unsaved: CacheLine[] = [];
  #savedAt = -Infinity;

  /** With `onFailure`, a full disk or a folder that is not ours only switches the cache off. */
  constructor(
    catalog: Catalog,
    folder: PrivateFolder,
    command: string,
    onFailure?: (error: UserError) => void,
  ) {
    const { options, mergeBase, snapshot } = catalog;
    this.#folder = folder;
    this.#onFailure = onFailure;
    this.#earlier = mergeBase && catalog.earlier;
    this.#symlinks = snapshot.symlinks;
    this.#place = `cache/${command}-${snapshot.origin === "worktree" ? "disk" : "git"}${
      mergeBase ? "-changed" : ""
    }`;
    this.#salt = hashJson([buildId(), options, mergeBase?.commit]);
    const names = this.#use((folder) => folder.list(this.#place)) ?? [];
    this.#batchFiles = names.filter((name) => name.endsWith(BATCH_ENDING));
    for (const name of [RECORDS, ...this.#batchFiles]) this.#load(this.#read(name));
  }

  /** From object ids alone. An edited file on disk has none until its skill is frozen. */
  keyOf(skill: SkillSite | FrozenSkill): string {
    const files = "entries" in skill
      ? skill.entries.map((
        { path, mode, oid, stamp, conflicted },
      ) => [below(skill.folder, path), mode, oid, stamp, conflicted, this.#symlinks.get(path)])
      : [
        [...skill.files, ...skill.unread].map(({ path, mode, oid }) => [path, mode, oid]),
        skill.faults,
        skill.unscanned,
        skill.partNames,
      ];
    const { id, folder, nested, placement, role } = skill;
    const movedFrom = this.#earlier?.get(folder)?.folder;
    return sha256(
      JSON.stringify([this.#salt, id, folder, movedFrom, nested, placement, role, files]),
    );
  }

  /** The stored result, if it is whole and every path that it looked for is as it was. */
  find(key: string, tree: Tree): Packed | undefined {
    const line = this.#byKey.get(key);
    if (!line || !isIntact(line.packed)) return undefined;
    if (probesOf(line.packed).some(([path, kind]) => tree(path) !== kind)) return undefined;
    this.#latestById.set(line.id, line);
    return line.packed;
  }

  add(skillId: string, key: string, packed: Packed): void {
    const id = JSON.stringify(skillId);
    const line = { id, label: encodeUtf8(`${key}\t${id}\t`), packed };
    this.#latestById.set(id, line);
    this.#unsaved.push(line);
  }

  saveIfDue(): void {
    if (this.#unsaved.length === 0 || performance.now() - this.#savedAt < SAVE_EVERY_MS) return;
    const name = `${Date.now()}-${crypto.randomUUID()}${BATCH_ENDING}`;
    this.#write(name, this.#unsaved);
    this.#batchFiles.push(name);
    this.#unsaved = [];
    this.#savedAt = performance.now();
  }

  /** What `compute` gives for the skills that `key` stands for. Each `name` keeps one value. */
  async remember<T>(name: string, key: string, compute: () => T | Promise<T>): Promise<T> {
    const [seal, stored] = decodeLossy(this.#read(name)).split("\t");
    if (stored !== undefined && seal === sha256(key + stored)) return JSON.parse(stored) as T;
    const value = await compute();
    const text = JSON.stringify(value);
    this.#use((folder) => folder.write(`${this.#place}/${name}`, `${sha256(key + text)}\t${text}`));
    return value;
  }

  fold(): void {
    if (this.#batchFiles.length + this.#unsaved.length === 0) return;
    this.#write(RECORDS, [...this.#latestById.values()]);
    this.#use((folder) => {
      for (const name of this.#batchFiles.splice(0)) folder.remove(`${this.#place}/${name}`);
      folder.removeLeftovers(this.#place);
    });
    this.#unsaved = [];
  }

  #use<T>(action: (folder: PrivateFolder) => T): T | undefined {
    try {
      return this.#folder && action(this.#folder);
    } catch (error) {
      if (!(error instanceof UserError) || !this.#onFailure) throw error;
      this.#folder = undefined;
      this.#onFailure(error);
      return undefined;
    }
  }

  #read(name: string): Uint8Array {
    return this.#use((folder) => folder.read(`${this.#place}/${name}`)) ?? new Uint8Array();
  }

  #write(name: string, lines: readonly CacheLine[]): void {
    const parts = lines.flatMap(({ label, packed }) => [label, packed]);
    this.#use((folder) => folder.write(`${this.#place}/${name}`, parts));
  }

  #load(bytes: Uint8Array): void {
    for (const whole of linesOf(bytes)) {
      const split = whole.indexOf(TAB, whole.indexOf(TAB) + 1) + 1;
      if (split === 0) continue;
      const label = whole.subarray(0, split);
      const [key = "", id = ""] = decodeLossy(label).split("\t");
      const line = { id, label, packed: whole.subarray(split) };
      this.#byKey.set(key, line);
      this.#latestById.set(id, line);
    }
  }
}
