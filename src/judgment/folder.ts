// The packets and judgments in one folder. A judgment is one file, written last and atomically, so a
// killed import leaves nothing that counts. Nothing here is ever deleted.
import { lazy } from "../core/collections.ts";
import { unlessUserError } from "../core/errors.ts";
import { jsonDocument } from "../report/json.ts";
import { seal, unseal } from "../store/envelope.ts";
import { lstat } from "../store/files.ts";
import type { PrivateFolder } from "../store/private_folder.ts";
import { flatName } from "../store/result_folder.ts";
import { decodeLossy } from "../text/decode.ts";
import { parseRecord, valueText } from "../text/json.ts";
import { packetMarkdown } from "./markdown.ts";
import { isIntact, type Packet } from "./packet.ts";

const FORMAT_VERSION = 1;
const HASH_IN_NAME = 16;

/** Stands in the index for a judgment whose packet gives no key. */
export const NO_KEY = "none";

export interface Judgment<P extends Packet> {
  /** What was judged, such as a skill's id. */
  name: string;
  /** The root of the project that stored it. Version 0.1 did not record one. */
  project?: string;
  /** It is a copy of one that was found elsewhere. */
  adopted?: true;
  packet: P;
  answer: unknown;
}

export interface Damage {
  damage: string;
}

export interface DatedJudgment<P extends Packet> {
  /** The time of its file, in milliseconds. */
  storedAt: number;
  read(): Judgment<P> | Damage;
}

/** One workflow's part of a folder. */
export interface JudgmentArea<P extends Packet> {
  name: string;
  /** The short digests of content by which a packet's judgment is found. Without them there is no index. */
  keysOf?(packet: P): string[];
}

export class JudgmentFolder<P extends Packet> {
  constructor(readonly folder: PrivateFolder, readonly area: JudgmentArea<P>) {}

  /** From the area's folder. */
  packetFile(name: string, hash: string, extension = "json"): string {
    return `packets/${flatName(name)}.${hash.slice(0, HASH_IN_NAME)}.${extension}`;
  }

  savePacket(name: string, packet: P, durable = true): string {
    return this.#write(this.packetFile(name, packet.packetHash), jsonDocument(packet), durable);
  }

  saveMarkdown(name: string, packet: P): string {
    return this.#write(this.packetFile(name, packet.packetHash, "md"), packetMarkdown(packet));
  }

  /** Returns the files: the Markdown form, then the JSON. */
  keepPacket(name: string, packet: P): [string, string] {
    return [this.saveMarkdown(name, packet), this.savePacket(name, packet)];
  }

  /** Looks among the packets that were there at the first call. */
  findPacket(hash: string): P | undefined {
    const file = this.#packetFiles().get(hash.slice(0, HASH_IN_NAME));
    const packet = file === undefined ? undefined : this.#readPacket(file, hash);
    return packet && "damage" in packet ? undefined : packet;
  }

  /** Saving the newest judgment again only renews its time, so that it wins over those of other folders. */
  async save(judgment: Judgment<P>, keys: readonly string[], durable: boolean): Promise<void> {
    const { name, project, adopted, packet, answer } = judgment;
    const stored = flatName(name);
    const text = jsonDocument(
      seal({
        schemaVersion: FORMAT_VERSION,
        name,
        project,
        ...adopted && { adopted },
        packetHash: packet.packetHash,
        answer,
      }),
    );
    await this.folder.withLock(() => {
      this.savePacket(name, packet, durable);
      if (this.area.keysOf) this.#addKeys(this.index(), stored, [...keys, ...this.area.keysOf(packet)]);
      const [newest = 0] = this.#numbers(stored);
      const isRepeat = this.#read(judgmentFile(stored, newest)) === text;
      this.#write(judgmentFile(stored, isRepeat ? newest : newest + 1), text, durable);
    });
  }

  /** Newest first. `stored` is the `flatName` of what was judged. */
  *history(stored: string): Generator<Judgment<P> | Damage> {
    for (const number of this.#numbers(stored)) yield this.#readJudgment(stored, number);
  }

  /** Like `history`, but tells when each was stored before it is read. */
  datedHistory(stored: string): DatedJudgment<P>[] {
    return this.#numbers(stored).map((number) => ({
      storedAt: this.#modified(judgmentFile(stored, number)),
      read: () => this.#readJudgment(stored, number),
    }));
  }

  /** When `stored` last got a judgment, in milliseconds. */
  lastJudged(stored: string): number {
    return this.#modified(`judgments/${stored}`);
  }

  /**
   * The keys of each judged name. On disk each pair is the name of an empty file, so that one listing reads
   * them all. A name that has none yet is indexed from its packets.
   */
  readonly index: () => KeyIndex = lazy(() => {
    const index = new KeyIndex();
    for (const file of this.#list("index")) {
      const [, key, stored] = /^(\w+)\.(.+)$/s.exec(file) ?? [];
      if (key && stored) index.add(stored, key);
    }
    for (const stored of this.#list("judgments").filter((stored) => !index.keysOf.has(stored))) {
      const keys = [...this.history(stored)].flatMap((judgment) => {
        const keys = "packet" in judgment ? this.area.keysOf?.(judgment.packet) ?? [] : [];
        return keys.length > 0 ? keys : [NO_KEY];
      });
      this.#addKeys(index, stored, keys);
    }
    return index;
  });

  readonly #packetFiles = lazy(() => {
    const files = this.#list("packets").filter((file) => file.endsWith(".json"));
    return new Map(files.map((file) => [file.split(".").at(-2), `packets/${file}`]));
  });

  #addKeys(index: KeyIndex, stored: string, keys: readonly string[]): void {
    for (const key of keys) {
      if (index.keysOf.get(stored)?.has(key)) continue;
      index.add(stored, key);
      // A read-only folder can still be read: it is then indexed again in each run.
      unlessUserError(() => this.#write(`index/${key}.${stored}`, ""));
    }
  }

  #numbers(stored: string): number[] {
    const files = this.#list(`judgments/${stored}`).filter((file) => /^[1-9]\d*\.json$/.test(file));
    return files.map((file) => parseInt(file)).sort((a, b) => b - a);
  }

  #readJudgment(stored: string, number: number): Judgment<P> | Damage {
    const file = judgmentFile(stored, number);
    const { schemaVersion, name, project, adopted, packetHash, answer } = unseal(this.#readExact(file)) ?? {};
    if (typeof name !== "string" || flatName(name) !== stored) return this.#damaged(file);
    if (schemaVersion !== FORMAT_VERSION) {
      return { damage: `${this.area.name}/${file} needs a newer skillrev` };
    }
    const hash = valueText(packetHash);
    const packet = this.#readPacket(this.packetFile(name, hash), hash);
    if ("damage" in packet) return packet;
    return {
      name,
      project: typeof project === "string" ? project : undefined,
      ...adopted === true && { adopted },
      packet,
      answer,
    };
  }

  #readPacket(file: string, hash: string): P | Damage {
    const packet = parseRecord(this.#readExact(file)) as unknown as P;
    return packet.packetHash === hash && isIntact(packet) ? packet : this.#damaged(file);
  }

  /** Empty unless the file is, to the byte, what writing its value gives. */
  #readExact(file: string): string {
    const text = this.#read(file) ?? "";
    return jsonDocument(parseRecord(text)) === text ? text : "";
  }

  #damaged(file: string): Damage {
    const state = this.#read(file) === undefined ? "is missing" : "was edited or damaged";
    return { damage: `the stored file ${this.area.name}/${file} ${state}` };
  }

  #modified(path: string): number {
    return lstat(this.folder.pathOf(`${this.area.name}/${path}`))?.mtime?.getTime() ?? 0;
  }

  #list(folder: string): string[] {
    return this.folder.list(`${this.area.name}/${folder}`);
  }

  #read(file: string): string | undefined {
    const bytes = this.folder.read(`${this.area.name}/${file}`);
    return bytes && decodeLossy(bytes);
  }

  #write(file: string, text: string, durable = false): string {
    return this.folder.write(`${this.area.name}/${file}`, text, { durable });
  }
}

/** Which stored names have which keys, in both directions. */
class KeyIndex {
  readonly keysOf = new Map<string, Set<string>>();
  readonly namesOf = new Map<string, Set<string>>();

  add(stored: string, key: string): void {
    this.keysOf.set(stored, (this.keysOf.get(stored) ?? new Set<string>()).add(key));
    this.namesOf.set(key, (this.namesOf.get(key) ?? new Set<string>()).add(stored));
  }
}

function judgmentFile(stored: string, number: number): string {
  return `judgments/${stored}/${number}.json`;
}
