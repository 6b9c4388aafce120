// Packets and imported judgments on disk. A judgment is one file, written last and atomically, so a
// killed import leaves nothing that counts. Nothing here is ever deleted.
import { isRecord } from "../core/collections.ts";
import { jsonDocument } from "../report/json.ts";
import { hashJson } from "../store/hash.ts";
import type { PrivateFolder } from "../store/private_folder.ts";
import { flatName } from "../store/result_folder.ts";
import { decodeLossy } from "../text/decode.ts";
import { valueText } from "../text/json.ts";
import { packetMarkdown } from "./markdown.ts";
import { isIntact, type Packet } from "./packet.ts";

const FORMAT_VERSION = 1;
const HASH_IN_NAME = 16;

export interface Judgment<P extends Packet> {
  packet: P;
  answer: unknown;
}

export type Stored<P extends Packet> = Judgment<P> | { damage: string };

/** `area` is one feature's part of the folder. A `name` is what was judged, such as a skill's id. */
export class JudgmentStore<P extends Packet> {
  constructor(readonly folder: PrivateFolder, readonly area: string) {}

  /** From the area's folder. */
  packetFile(name: string, hash: string, extension = "json"): string {
    return `packets/${flatName(name)}.${hash.slice(0, HASH_IN_NAME)}.${extension}`;
  }

  savePacket(name: string, packet: P, durable = false): string {
    return this.folder.write(
      `${this.area}/${this.packetFile(name, packet.packetHash)}`,
      jsonDocument(packet),
      { durable },
    );
  }

  saveMarkdown(name: string, packet: P): string {
    return this.folder.write(
      `${this.area}/${this.packetFile(name, packet.packetHash, "md")}`,
      packetMarkdown(packet),
    );
  }

  /** Looks up stored packets by hash, as they were when this was called. */
  packetFinder(): (hash: string) => P | undefined {
    const files = this.folder.list(`${this.area}/packets`).filter((file) => file.endsWith(".json"));
    const byHash = new Map(files.map((file) => [file.split(".").at(-2), `packets/${file}`]));
    return (hash: string): P | undefined => {
      const file = byHash.get(hash.slice(0, HASH_IN_NAME));
      const packet = file === undefined ? undefined : this.#readPacket(file, hash);
      return packet && "damage" in packet ? undefined : packet;
    };
  }

  /** Importing the newest judgment again changes nothing. */
  async save(name: string, packet: P, answer: unknown): Promise<void> {
    const body = { schemaVersion: FORMAT_VERSION, name, packetHash: packet.packetHash, answer };
    const text = jsonDocument({ ...body, checksum: hashJson(body) });
    await this.folder.withLock(() => {
      this.savePacket(name, packet, true);
      const [newest = 0] = this.#numbers(name);
      if (this.#readText(this.#judgmentFile(name, newest)) === text) return;
      this.folder.write(`${this.area}/${this.#judgmentFile(name, newest + 1)}`, text, { durable: true });
    });
  }

  /** The folder names of everything that has a judgment; see `flatName`. */
  judgedNames(): string[] {
    return this.folder.list(`${this.area}/judgments`);
  }

  /** Newest first. */
  *history(name: string): Generator<Stored<P>> {
    for (const number of this.#numbers(name)) {
      yield this.#readJudgment(name, this.#judgmentFile(name, number));
    }
  }

  #numbers(name: string): number[] {
    return this.folder.list(`${this.area}/judgments/${flatName(name)}`).filter((file) =>
      /^[1-9]\d*\.json$/.test(file)
    )
      .map((file) => parseInt(file)).sort((a, b) => b - a);
  }

  #judgmentFile(name: string, number: number): string {
    return `judgments/${flatName(name)}/${number}.json`;
  }

  #readJudgment(name: string, file: string): Stored<P> {
    const { checksum, ...body } = this.#readJson(file) ?? {};
    if (checksum !== hashJson(body) || body.name !== name) return this.#damaged(file);
    if (body.schemaVersion !== FORMAT_VERSION) {
      return { damage: `${this.area}/${file} needs a newer skillrev` };
    }
    const hash = valueText(body.packetHash);
    const packet = this.#readPacket(this.packetFile(name, hash), hash);
    return "damage" in packet ? packet : { packet, answer: body.answer };
  }

  #readPacket(file: string, hash: string): P | { damage: string } {
    const packet = this.#readJson(file) as P | undefined;
    return packet?.packetHash === hash && isIntact(packet) ? packet : this.#damaged(file);
  }

  /** Undefined unless the file is, to the byte, what writing its value gives. */
  #readJson(file: string): Record<string, unknown> | undefined {
    const text = this.#readText(file) ?? "";
    try {
      const value: unknown = JSON.parse(text);
      return isRecord(value) && jsonDocument(value) === text ? value : undefined;
    } catch {
      return undefined;
    }
  }

  #readText(file: string): string | undefined {
    const bytes = this.folder.read(`${this.area}/${file}`);
    return bytes && decodeLossy(bytes);
  }

  #damaged(file: string): { damage: string } {
    const state = this.#readText(file) === undefined ? "is missing" : "was edited or damaged";
    return { damage: `the stored file ${this.area}/${file} ${state}` };
  }
}
