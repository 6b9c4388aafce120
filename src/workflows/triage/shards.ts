// A run in parts, for a CI matrix. Each part leaves one file, from which `merge` gives what one run would have.
import { join } from "node:path";
import * as z from "zod";
import type { Coverage } from "../../catalog/coverage.ts";
import { NO_PLUGIN_LINT, type PluginLint } from "../../catalog/plugin_files.ts";
import { compareText, sum, unique } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import { jsonLine } from "../../report/json.ts";
import { isIntact, linesOf, pack, unpack, type Unpacked } from "../../catalog/packed.ts";
import { Baseline } from "../../engine/baseline.ts";
import type { Traits } from "../../kinds/catalog/traits.ts";
import { withNextStep } from "../../quality/next.ts";
import { lstat, readFolder, readNamedFile } from "../../store/files.ts";
import { hashJson } from "../../store/hash.ts";
import type { PrivateFolder } from "../../store/private_folder.ts";
import { realPath } from "../../store/result_folder.ts";
import { parseStored } from "../../store/stored_json.ts";
import { decodeLossy, encodeUtf8 } from "../../text/decode.ts";
import { listSome } from "../../text/strings.ts";
import type { Asked, ScoreBefore, Shard, TriageRun } from "./conclude.ts";
import { type Digest, restated } from "./summary.ts";

const SHARD_FILE = /^shard-\d+-of-\d+\.v1$/;
const MAX_BYTES = 1 << 30;
const HINT = "Run that shard again";

/** The first line of the file. A packed review follows for each skill. */
interface Header extends Shard, Pick<TriageRun, "facts" | "settings"> {
  /** A digest of what all the shards of one run have in common. */
  input: string;
  skills: number;
  otherTraits: Traits[];
  scoresBefore: [string, ScoreBefore][] | undefined;
  baseline: Baseline["entries"] | undefined;
  /** Release 0.1.0 kept none of these. `base` is the commit that `--changed` named. */
  base?: string;
  coverage?: Coverage;
  others?: PluginLint;
  asked?: Asked;
}

interface ShardOutline {
  digest: Digest;
  /** Undefined for an unreadable skill. */
  traits: Traits | undefined;
}

const envelopeSchema = z.object({ schemaVersion: z.literal(1), checksum: z.string(), header: z.unknown() });

export function writeShard(
  folder: PrivateFolder,
  shard: Shard,
  input: { digest: string; base: string | undefined },
  run: TriageRun,
  baseline: Baseline | undefined,
): void {
  const { facts, settings, records, digests, scoresBefore } = run;
  const traits = run.traits();
  const traitsById = new Map(traits.map((one) => [one.id, one]));
  const header: Header = {
    ...shard,
    input: hashJson([input.digest, facts.versions, baseline?.entries]),
    base: input.base,
    facts,
    settings,
    skills: records.size,
    otherTraits: traits.filter(({ id }) => !records.has(id)),
    scoresBefore: scoresBefore && [...scoresBefore],
    baseline: baseline?.entries,
    coverage: run.coverage,
    others: run.others,
    asked: run.asked,
  };
  folder.write(`shard-${shard.index}-of-${shard.count}.v1`, [
    encodeUtf8(`${jsonLine({ schemaVersion: 1, checksum: hashJson(header), header })}\n`),
    ...digests.map((digest) =>
      pack(
        [],
        { digest, traits: traitsById.get(digest.skillId) },
        decodeLossy(records.get(digest.skillId)!).trimEnd(),
      )
    ),
  ]);
}

/** `paths` are shards' files, or folders with them at most two levels down. */
export function mergeShards(
  paths: readonly string[],
): { run: TriageRun; baseline: Baseline | undefined; base: string | undefined } {
  const shards = paths.flatMap((path) => {
    const files = lstat(realPath(path))?.isDirectory ? filesBelow(path, 2) : [path];
    if (files.length === 0) {
      throw new UserError(`${path} holds no shard`, "Give the result folders of triage --shard");
    }
    return files.map(readShard);
  });
  requireOneRun(shards);
  const headers = shards.map(({ header }) => header);
  const { facts, settings, scoresBefore, baseline, base, asked } = headers[0]!;
  const reviews = shards.flatMap(({ reviews }) => reviews).sort((a, b) =>
    compareText(a.outline.digest.skillId, b.outline.digest.skillId)
  );
  const run: TriageRun = {
    asked: asked ?? { paths: [], flags: [] },
    facts: {
      ...facts,
      shard: undefined,
      discovered: sum(headers.map((header) => header.facts.discovered)),
      cacheHits: sum(headers.map((header) => header.facts.cacheHits)),
    },
    settings,
    records: new Map(reviews.map(({ outline, record }) => [outline.digest.skillId, record])),
    digests: reviews.map(({ outline }) => outline.digest),
    traits: () =>
      [
        ...reviews.flatMap(({ outline }) => outline.traits ?? []),
        ...headers.flatMap(({ otherTraits }) => otherTraits),
      ].map(upgradedTraits),
    others: headers.find(({ index }) => index === 1)!.others ?? NO_PLUGIN_LINT,
    scoresBefore: scoresBefore && new Map(headers.flatMap((header) => header.scoresBefore!)),
    coverage: mergedCoverage(headers),
  };
  return { run, base, baseline: baseline && new Baseline(baseline) };
}

/** Shards that do not say what they covered only add to a baseline. */
function mergedCoverage(headers: readonly Header[]): Coverage {
  const all = (part: Exclude<keyof Coverage, "reaches">): string[] =>
    unique(headers.flatMap(({ coverage }) => coverage?.[part] ?? []));
  return { scopes: all("scopes"), read: all("read"), left: all("left"), rules: all("rules") };
}

function filesBelow(folder: string, depth: number): string[] {
  const entries = readFolder(folder).sort((a, b) => compareText(a.name, b.name));
  return entries.flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    if (isDirectory) return depth > 0 ? filesBelow(path, depth - 1) : [];
    return SHARD_FILE.test(name) ? [path] : [];
  });
}

function readShard(path: string): { path: string; header: Header; reviews: Unpacked<ShardOutline>[] } {
  const [first, ...lines] = linesOf(readNamedFile(path, MAX_BYTES));
  const { checksum, header } = parseStored(
    path,
    decodeLossy(first ?? new Uint8Array()),
    envelopeSchema,
    "Give a file that triage --shard wrote",
  );
  if (checksum !== hashJson(header) || (header as Header).skills !== lines.length || !lines.every(isIntact)) {
    throw new UserError(`${path} is cut off or damaged`, HINT);
  }
  return { path, header: header as Header, reviews: lines.map(unpack<ShardOutline>).map(upgraded) };
}

/** Release 0.1.0 kept each word of a description once, and no stem. */
function upgradedTraits(traits: Traits): Traits {
  if (traits.counts !== undefined) return traits;
  return { ...traits, counts: traits.terms.map(() => 1), words: traits.terms.join(" ") };
}

/** Release 0.1.0 gave no next step. */
function upgraded(review: Unpacked<ShardOutline>): Unpacked<ShardOutline> {
  const { outline, record } = review;
  if (outline.digest.triage.next !== undefined) return review;
  return {
    ...review,
    outline: { ...outline, digest: withNextStep(outline.digest) },
    record: restated(record, {}),
  };
}

/** A shard that is missing would pass all its skills unseen. */
function requireOneRun(shards: readonly { path: string; header: Header }[]): void {
  const [first] = shards as [typeof shards[number]];
  const seen = new Map<number, string>();
  for (const { path, header: { index, count, input, facts } } of shards) {
    if (count !== first.header.count || input !== first.header.input) {
      throw new UserError(
        `${first.path} and ${path} are of different runs`,
        "Give all shards the same commit, paths, flags and version",
      );
    }
    if (facts.stopState !== "completed") {
      throw new UserError(`${path} is of a run that was interrupted`, HINT);
    }
    if (seen.has(index)) {
      throw new UserError(`${seen.get(index)} and ${path} are both shard ${index}`, "Give each once");
    }
    seen.set(index, path);
  }
  const missing = Array.from({ length: first.header.count }, (_, at) => at + 1).filter((index) =>
    !seen.has(index)
  );
  if (missing.length > 0) {
    throw new UserError(
      `shard ${listSome(missing.map(String), 10)} of ${first.header.count} is missing`,
      "Give every shard",
    );
  }
}
