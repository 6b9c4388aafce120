import { sum } from "../core/collections.ts";
import { Interrupted } from "../core/errors.ts";
import { WorkerClient } from "../core/workers.ts";
import type { Catalog } from "../skill/catalog.ts";
import type { SkillSite } from "../skill/discover.ts";
import { freezeSkill, type FrozenSkill } from "../skill/freeze.ts";
import { buildTree, type Tree, type TreeSource, treeSourceOf } from "../snapshot/tree.ts";
import type { RecordCache } from "./cache.ts";
import type { Job, Reviewed } from "./job.ts";

export interface ScanOptions {
  resume: boolean;
  concurrency: number;
  signal: AbortSignal;
  onProgress(done: number): void;
}

export interface ScanResult {
  /** Records as JSON, by skill id. */
  records: Map<string, string>;
  cacheHits: number;
  interrupted: boolean;
}

const BATCH_SKILLS = 24;
const BATCH_BYTES = 4 << 20;
/** While a worker reviews one batch, its next is read from Git. */
const BATCHES_IN_FLIGHT = 2;

type Client = WorkerClient<Job, Reviewed[]>;

/** Reads on this thread, reviews on workers. */
export async function scan(
  catalog: Catalog,
  sites: readonly SkillSite[],
  cache: RecordCache,
  options: ScanOptions,
): Promise<ScanResult> {
  const run = new Scan(catalog, cache, options);
  try {
    await run.review(sites);
  } catch (error) {
    if (!(error instanceof Interrupted) && !options.signal.aborted) throw error;
    run.result.interrupted = true;
  }
  return run.result;
}

class Scan {
  readonly result: ScanResult = { records: new Map(), cacheHits: 0, interrupted: false };
  readonly #treeSource: TreeSource;
  readonly #tree: Tree;
  readonly #onDisk: boolean;
  #queue: SkillSite[] = [];

  constructor(readonly catalog: Catalog, readonly cache: RecordCache, readonly options: ScanOptions) {
    this.#treeSource = treeSourceOf(catalog.snapshot);
    this.#tree = buildTree(this.#treeSource);
    this.#onDisk = catalog.snapshot.origin === "worktree";
  }

  async review(sites: readonly SkillSite[]): Promise<void> {
    this.#queue = sites.filter((site) => this.#onDisk || !this.#reuse(site.id, this.cache.keyOf(site)))
      .reverse();
    const count = Math.min(this.options.concurrency, Math.ceil(this.#queue.length / BATCH_SKILLS));
    const workers = Array.from({ length: count }, (): Client => new WorkerClient("triage"));
    const stop = (reason?: Error): void => {
      this.#queue = [];
      for (const worker of workers) worker.stop(reason);
    };
    const interrupt = (): void => stop(new Interrupted());
    this.options.signal.addEventListener("abort", interrupt);
    try {
      this.options.signal.throwIfAborted();
      const setup = { options: this.catalog.options, tree: this.#treeSource };
      await Promise.all(workers.flatMap((worker) => [
        worker.call({ setup, skills: [] }),
        ...Array.from({ length: BATCHES_IN_FLIGHT }, () => this.#feed(worker)),
      ]));
      this.options.signal.throwIfAborted();
    } finally {
      this.options.signal.removeEventListener("abort", interrupt);
      stop();
    }
  }

  async #feed(worker: Client): Promise<void> {
    while (this.#queue.length > 0) {
      const batch = await this.#freezeBatch();
      if (batch.length === 0) continue;
      const replies = await worker.call({ skills: batch.map(({ skill }) => skill) });
      const entries = batch.map(({ skill, key }, index) => ({
        id: skill.id,
        key,
        reviewed: replies[index]!,
      }));
      this.cache.save(entries);
      for (const { id, reviewed } of entries) this.#finish(id, reviewed.json);
    }
  }

  async #freezeBatch(): Promise<{ skill: FrozenSkill; key: string }[]> {
    const batch: { skill: FrozenSkill; key: string }[] = [];
    for (let bytes = 0; this.#queue.length > 0 && batch.length < BATCH_SKILLS && bytes < BATCH_BYTES;) {
      const site = this.#queue.pop()!;
      const skill = await freezeSkill(this.catalog.snapshot, site, this.catalog.options.allFiles);
      const key = this.cache.keyOf(this.#onDisk ? skill : site);
      if (this.#onDisk && this.#reuse(skill.id, key)) continue;
      batch.push({ skill, key });
      bytes += sum(skill.files.map((file) => file.bytes.length));
    }
    return batch;
  }

  #reuse(id: string, key: string): boolean {
    const json = this.options.resume ? this.cache.find(key, this.#tree) : undefined;
    if (json === undefined) return false;
    this.result.cacheHits++;
    this.#finish(id, json);
    return true;
  }

  #finish(id: string, json: string): void {
    this.options.onProgress(this.result.records.set(id, json).size);
  }
}
