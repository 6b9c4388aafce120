// Finished records, for --resume. Each batch is saved as its own file while the run goes on, so a
// killed run loses only what was in flight; a finished run folds them into one file.
import { below } from "../core/paths.ts";
import type { SkillSite } from "../skill/discover.ts";
import type { FrozenSkill } from "../skill/freeze.ts";
import type { Versions } from "../skill/record.ts";
import type { PathKind, Tree } from "../snapshot/tree.ts";
import { sha256 } from "../store/hash.ts";
import type { PrivateFolder } from "../store/private_folder.ts";
import { decodeLossy } from "../text/decode.ts";

/** All as JSON. */
export interface Stored {
  /** The record, as a line of `scan-results.jsonl`. */
  json: string;
  digest: string;
  /** Empty for an unreadable skill. */
  traits: string;
}

export interface Reviewed extends Stored {
  /** Every path that the review looked for, with what it found there. Links can leave a skill. */
  probes: [path: string, kind: PathKind][];
  /** Whether the same input is sure to give the same record. */
  cacheable: boolean;
}

const FOLDER = "cache";
const FOLDED = "records.v2";
const BATCH_ENDING = ".batch.v2";

/** The fields of a line. Tabs separate them, which JSON never holds. */
type Fields = [
  checksum: string,
  key: string,
  id: string,
  probes: string,
  digest: string,
  traits: string,
  json: string,
];

export class RecordCache {
  readonly #folder: PrivateFolder;
  readonly #salt: string;
  readonly #batchFiles: string[];
  readonly #linesByKey = new Map<string, string>();
  /** One line for each skill is carried over, so that the cache does not grow with every edit. */
  readonly #latestById = new Map<string, string>();

  constructor(folder: PrivateFolder, versions: Versions) {
    this.#folder = folder;
    this.#salt = JSON.stringify(versions);
    this.#batchFiles = folder.list(FOLDER).filter((name) => name.endsWith(BATCH_ENDING));
    for (const name of [FOLDED, ...this.#batchFiles]) {
      for (const line of decodeLossy(folder.read(`${FOLDER}/${name}`) ?? new Uint8Array()).split("\n")) {
        const [, key, id] = line.split("\t", 3);
        if (key === undefined || id === undefined) continue;
        this.#linesByKey.set(key, line);
        this.#latestById.set(id, line);
      }
    }
  }

  /** From object ids alone. On disk those are unknown until the skill is frozen. */
  keyOf(skill: SkillSite | FrozenSkill): string {
    const files = "entries" in skill
      ? skill.entries.map((
        entry,
      ) => [below(skill.folder, entry.path), entry.mode, entry.oid, entry.conflicted])
      : [[...skill.files, ...skill.unread].map(({ path, mode, oid }) => [path, mode, oid]), skill.faults];
    return sha256(JSON.stringify([this.#salt, skill.id, skill.folder, skill.nested, files]));
  }

  /** The stored record, if it is whole and every path that it looked for is as it was. */
  find(key: string, tree: Tree): Stored | undefined {
    const line = this.#linesByKey.get(key);
    if (line === undefined) return undefined;
    const [checksum, , id, probes, digest, traits, json] = line.split("\t") as Fields;
    if (checksum !== sha256(line.slice(checksum.length + 1))) return undefined;
    if ((JSON.parse(probes) as Reviewed["probes"]).some(([path, kind]) => tree(path) !== kind)) {
      return undefined;
    }
    this.#latestById.set(id, line);
    return { json, digest, traits };
  }

  save(entries: readonly { id: string; key: string; reviewed: Reviewed }[]): void {
    const lines = entries.filter(({ reviewed }) => reviewed.cacheable).map(({ id, key, reviewed }) => {
      const payload = [
        key,
        JSON.stringify(id),
        JSON.stringify(reviewed.probes),
        reviewed.digest,
        reviewed.traits,
        reviewed.json,
      ].join("\t");
      const line = `${sha256(payload)}\t${payload}`;
      this.#latestById.set(JSON.stringify(id), line);
      return `${line}\n`;
    });
    const name = `${Date.now()}-${crypto.randomUUID()}${BATCH_ENDING}`;
    this.#folder.write(`${FOLDER}/${name}`, lines);
    this.#batchFiles.push(name);
  }

  fold(): void {
    if (this.#batchFiles.length === 0) return;
    this.#folder.write(`${FOLDER}/${FOLDED}`, [...this.#latestById.values()].map((line) => `${line}\n`));
    for (const name of this.#batchFiles) this.#folder.remove(`${FOLDER}/${name}`);
    this.#folder.removeLeftovers(FOLDER);
  }
}
