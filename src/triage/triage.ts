import { jsonDocument, jsonLine } from "../report/json.ts";
import type { Catalog } from "../skill/catalog.ts";
import { compareUrgency } from "../skill/priority.ts";
import type { SemanticReview } from "../skill/record.ts";
import { versionsOf } from "../skill/versions.ts";
import type { PrivateFolder } from "../store/private_folder.ts";
import { RecordCache } from "./cache.ts";
import { scan, type ScanOptions } from "./scan.ts";
import type { Selection } from "../skill/select.ts";
import { type Digest, digestOf, summarize } from "./summary.ts";
import type { Summary } from "./summary_schema.ts";

export const RESULTS_FILE = "scan-results.jsonl";
const SUMMARY_FILE = "scan-summary.json";

export interface TriageOptions extends ScanOptions {
  maxSkills?: number;
  /** Imported reviews by skill id. They join a record after the cache, which holds local results only. */
  semantic: ReadonlyMap<string, SemanticReview>;
}

export interface TriageResult {
  summary: Summary;
  /** Every reviewed skill, most urgent first. */
  queue: Digest[];
}

/** Reviews the selected skills and writes the result folder. An interrupted run writes what it has. */
export async function triage(
  catalog: Catalog,
  selection: Selection,
  folder: PrivateFolder,
  options: TriageOptions,
): Promise<TriageResult> {
  const versions = versionsOf(catalog.options);
  const cache = new RecordCache(folder, versions);
  const sites = selection.sites.slice(0, options.maxSkills);
  const { records, cacheHits, interrupted } = await scan(catalog, sites, cache, options);

  const lines = sites.flatMap(({ id }) => {
    const [json, semantic] = [records.get(id), options.semantic.get(id)];
    return json !== undefined && semantic ? jsonLine({ ...JSON.parse(json), semantic }) : json ?? [];
  });
  const queue = lines.map(digestOf).sort(compareUrgency);
  const stopState = interrupted
    ? "interrupted"
    : sites.length < selection.sites.length
    ? "max_skills"
    : "completed";
  const summary = summarize(queue, { catalog, selection, versions, cacheHits, stopState });
  await folder.withLock(() => {
    folder.write(RESULTS_FILE, lines.map((line) => `${line}\n`));
    folder.write(SUMMARY_FILE, jsonDocument(summary));
    cache.fold();
  });
  return { summary, queue };
}
