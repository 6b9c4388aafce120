// The library: the engine of `skillrev lint` on files that are held in memory. It runs in Node and in Deno.
import { type Catalog, catalogOf } from "../catalog/catalog.ts";
import { findPluginFiles, pathsOf } from "../catalog/plugin_files.ts";
import { unignoredFiles, withoutIgnored } from "../catalog/select.ts";
import { findSkipped } from "../catalog/skipped.ts";
import { isRecord } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { resolveFrom } from "../core/paths.ts";
import { ENTRY_FILE } from "../kinds/skill/discover.ts";
import { memorySnapshot } from "../project/memory_snapshot.ts";
import { decodeVerbatim, encodeUtf8 } from "../text/decode.ts";
import { type FindOptions, findProblems, type LintInputs } from "../workflows/lint/findings.ts";
import { fixFiles } from "../workflows/lint/fix.ts";
import type * as api from "./api.d.ts";
import { ownRules } from "./own_rules.ts";

export const lint: typeof api.lint = async (options) => {
  const { catalog, inputs, run } = await open(options);
  const { findings, silenced, unchecked } = await findProblems(catalog, inputs, run);
  const skipped = await findSkipped(catalog.snapshot, catalog.sites, [""]);
  return {
    findings,
    silenced,
    unchecked: [...skipped.map(({ path, reason }) => `${path} is ${reason}`), ...unchecked],
  };
};

export const fix: typeof api.fix = async (options) => {
  const { catalog, inputs, run } = await open(options);
  const { findings } = await findProblems(catalog, inputs, run);
  const fixed = await fixFiles(catalog, inputs, findings, { ...run, unsafe: options.unsafe === true });
  const all = new Map([
    ...contentsOf(options.files),
    ...fixed.map(({ path, after }) => [path, after] as const),
  ]);
  // A file that only gets a run bit keeps its text.
  const edited = fixed.filter(({ before, after }) => decodeVerbatim(before) !== decodeVerbatim(after));
  const keys = new Map(Object.keys(options.files).map((key) => [pathOf(key), key]));
  return {
    files: Object.fromEntries(edited.map(({ path, after }) => [keys.get(path), decodeVerbatim(after)])),
    ...await lint({ ...options, files: Object.fromEntries(all) }),
  };
};

async function open(
  options: api.LintOptions,
): Promise<{ catalog: Catalog; inputs: LintInputs; run: FindOptions }> {
  const rules = ownRules(options?.rules ?? []);
  // Without a list, nothing is known of run bits, and so none is reported as missing.
  const executable = options?.executable && new Set(options.executable.map(pathOf));
  const isExecutable = (path: string): boolean => executable?.has(path) ?? true;
  const snapshot = memorySnapshot(contentsOf(options?.files), { isExecutable });
  const catalog = await catalogOf(snapshot, { ownRuleIds: rules.map(({ id }) => id) });
  const found = await findPluginFiles(catalog, [""]);
  if (catalog.sites.length + pathsOf(found).length === 0) {
    throw new UserError("no skill is among the files", `A skill is a folder with a ${ENTRY_FILE}`);
  }
  const run = { rules, concurrency: 1, signal: new AbortController().signal };
  const pluginFiles = unignoredFiles(catalog, found);
  return {
    catalog,
    inputs: { sites: withoutIgnored(catalog, catalog.sites, pluginFiles), pluginFiles },
    run,
  };
}

function contentsOf(files: api.LintOptions["files"]): Map<string, Uint8Array> {
  if (!isRecord(files) || files instanceof Map) {
    throw new UserError("files must be an object, and no Map, that gives each path its content");
  }
  const contents = new Map<string, Uint8Array>();
  for (const [name, content] of Object.entries(files)) {
    const path = pathOf(name);
    if (contents.has(path)) throw new UserError(`${path} is among the files twice`);
    if (typeof content !== "string" && !(content instanceof Uint8Array)) {
      throw new UserError(`the content of ${path} is neither a string nor a Uint8Array`);
    }
    contents.set(path, typeof content === "string" ? encodeUtf8(content) : content);
  }
  return contents;
}

function pathOf(name: string): string {
  const isAbsolute = /^(?:[\\/]|[A-Za-z]:[\\/])/.test(name);
  const path = isAbsolute ? undefined : resolveFrom("", name.replaceAll("\\", "/"));
  if (path) return path;
  throw new UserError(`"${name}" is not a path inside the project`, "Give it from the project's root");
}
