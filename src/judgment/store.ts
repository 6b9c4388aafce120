// A project's view of the stored judgments. It writes to its own folder, and finds by content what was
// stored under another name or for another path: before a move, in a clone or in a linked work tree.
import { lazy } from "../core/collections.ts";
import { unlessUserError, UserError } from "../core/errors.ts";
import { knownBlobs } from "../git/objects.ts";
import { lstat } from "../store/files.ts";
import { gitBlobId, sha256 } from "../store/hash.ts";
import type { PrivateFolder } from "../store/private_folder.ts";
import { flatName, openStateFolder, otherStateFolders, type Project } from "../store/result_folder.ts";
import { encodeUtf8 } from "../text/decode.ts";
import {
  type Damage,
  type DatedJudgment,
  type Judgment,
  type JudgmentArea,
  JudgmentFolder,
} from "./folder.ts";
import type { Packet, Source } from "./packet.ts";

/** The judgments of one name in one folder. */
export interface JudgmentHistory<P extends Packet> {
  /** Whether it lies in this project's folder, under the name that was asked for. */
  isOwn: boolean;
  /** Newest first. */
  list(): DatedJudgment<P>[];
}

export type FoundJudgment<P extends Packet> = Judgment<P> & { isOwn: boolean };

export class JudgmentStore<P extends Packet> {
  readonly own: JudgmentFolder<P>;
  readonly #others: () => JudgmentFolder<P>[];

  /** With `resultDir`, no other folder is read. */
  static open<P extends Packet>(
    area: JudgmentArea<P>,
    project: Project,
    resultDir: string | undefined,
  ): JudgmentStore<P> {
    const others = (): PrivateFolder[] => resultDir === undefined ? otherStateFolders(project) : [];
    return new JudgmentStore(area, project, openStateFolder(project, resultDir), others);
  }

  constructor(
    area: JudgmentArea<P>,
    readonly project: Project,
    folder: PrivateFolder,
    others: () => PrivateFolder[] = () => [],
  ) {
    this.own = new JudgmentFolder(folder, area);
    this.#others = lazy(() => others().map((other) => new JudgmentFolder(other, area)));
  }

  findPacket(hash: string): P | undefined {
    let packet = this.own.findPacket(hash);
    for (const other of packet ? [] : this.#others()) {
      packet ??= unlessUserError(() => other.findPacket(hash));
    }
    return packet;
  }

  /** `keys` add to those that the packet gives. */
  save(name: string, packet: P, answer: unknown, keys: readonly string[] = []): Promise<void> {
    return this.own.save({ name, project: this.project.root, packet, answer }, keys, true);
  }

  /** Copies a judgment that was found elsewhere, so that a later edit to `name` shows it as stale. */
  async adopt(name: string, packet: P, answer: unknown, keys: readonly string[]): Promise<void> {
    try {
      await this.own.save({ name, project: this.project.root, adopted: true, packet, answer }, keys, false);
    } catch (error) {
      // The original stays where it is, so a read-only folder loses nothing.
      if (!(error instanceof UserError)) throw error;
    }
  }

  isEmpty(): boolean {
    return this.#indexed().every((folder) => folder.index().keysOf.size === 0);
  }

  /** The keys under which any folder has judged `name`. */
  keysOf(name: string): string[] {
    const stored = flatName(name);
    return this.#indexed().flatMap((folder) => [...folder.index().keysOf.get(stored) ?? []]);
  }

  /**
   * The project's own history of `name`, and each history that has one of `keys`, or that has this name and one
   * of `keysIfNamed`. The last judged comes first.
   */
  find(name: string, keys: readonly string[], keysIfNamed: readonly string[] = []): JudgmentHistory<P>[] {
    const wanted = flatName(name);
    const found = this.#indexed().flatMap((folder) => {
      const { keysOf, namesOf } = folder.index();
      const names = new Set(keys.flatMap((key) => [...namesOf.get(key) ?? []]));
      const named = keysOf.get(wanted);
      if (named && (folder === this.own || keysIfNamed.some((key) => named.has(key)))) names.add(wanted);
      return [...names].map((stored) => {
        const isOwn = folder === this.own && stored === wanted;
        return { isOwn, rank: folder.lastJudged(stored), list: () => folder.datedHistory(stored) };
      });
    });
    return found.sort((a, b) => b.rank - a.rank);
  }

  /** Whether this project stored it. Several projects may share a `--result-dir`. */
  wasStoredHere({ isOwn, project }: FoundJudgment<P>): boolean {
    if (!isOwn) return false;
    return project === undefined || project === this.project.root || !unlessUserError(() => lstat(project));
  }

  /** Those of the Git object ids whose content this project's repository holds, or has held. */
  async knownContent(ids: readonly string[]): Promise<Set<string>> {
    return this.project.isRepository ? await knownBlobs(this.project.root, ids) : new Set();
  }

  /** Another project's folder that cannot be read must not stop the work on this one. */
  readonly #indexed = lazy(() => [
    this.own,
    ...this.#others().filter((other) => unlessUserError(other.index)?.keysOf.size),
  ]);
}

/**
 * The judgments of all histories, newest first. Damage in the project's own history ends the search, so that an older
 * judgment cannot replace a newer one that was tampered with. Damage in another only ends that history.
 */
export function* judgmentsIn<P extends Packet>(
  histories: readonly JudgmentHistory<P>[],
): Generator<FoundJudgment<P> | Damage> {
  // Each history keeps its own order, whatever a backup has done to the times of its files.
  let queues = histories.map(({ isOwn, list }) => ({ isOwn, waiting: list() }));
  const copies: FoundJudgment<P>[] = [];
  while ((queues = queues.filter(({ waiting }) => waiting.length > 0)).length > 0) {
    const { isOwn, waiting } = queues.reduce((a, b) =>
      b.waiting[0]!.storedAt > a.waiting[0]!.storedAt ? b : a
    );
    const judgment = waiting.shift()!.read();
    if ("damage" in judgment) {
      if (isOwn) return yield judgment;
      waiting.length = 0;
    } else if (judgment.adopted && !isOwn) copies.push({ ...judgment, isOwn });
    else yield { ...judgment, isOwn };
  }
  // Another project's copy is no new judgment, and two clones would otherwise copy it back and forth.
  yield* copies;
}

/** The id that Git gives a source's file; undefined if the packet's text does not give back its bytes. */
export function blobIdOf(source: Source): string | undefined {
  const forms = [source.text, source.text.replaceAll("\n", "\r\n")];
  const original = forms.find((text) => sha256(text) === source.sha256);
  return original === undefined ? undefined : gitBlobId(encodeUtf8(original));
}
