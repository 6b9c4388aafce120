// The files that some command reads, and that a report must therefore never replace.
import { resolve } from "node:path";
import { UserError } from "../core/errors.ts";
import { isConfigName } from "../kinds/plugin/configs.ts";
import { hasTriggerName } from "../kinds/triggers/find.ts";
import { isArchive } from "../project/archive_name.ts";
import { lstat, readNamedFile } from "../store/files.ts";
import { decodeLossy } from "../text/decode.ts";
import { type OutputFlags, requireFileName } from "./output.ts";

const FOLDER_SPEC_FILE = /\/(?:specs|openspec)\/.+\/(?:requirements|spec|tasks|design|plan|proposal)\.md$/;
/** The files of one spec in `.docs` all have the name of its plan. */
const DOCS_FILE = /\/\.docs\/[\w-]+\/([^/]+\.md)$/;
const TASK_FILE =
  /\/\.working\/\.(?:status\.json|(?:target|plan|summary|convergence-baseline|type-profile)\.md)$/;
const LOCK = /\/(?:skills-lock\.json|\.skill-lock\.json|apm\.lock\.yaml)$/;
const CLIENT_SETTINGS = /\/\.(?:claude|codex|gemini)\/(?:settings(?:\.local)?\.json|config\.toml)$/;
const GIT_FILE = /\/\.git(?:\/(?:config|index|packed-refs|\w*HEAD|(?:hooks|info|logs|objects|refs)\/.+))?$/;
const SKILL_SCRIPT = /^(.*)\/scripts\/.+$/;
const FILE_FLAGS = {
  baseline: "--baseline",
  changedFiles: "--changed-files",
  checkpoints: "--checkpoints",
  config: "--config",
  diff: "--diff",
  file: "--file",
  target: "--target",
  transcript: "--transcript",
  writeBaseline: "--write-baseline",
};
const REPORT_START = /^\{\s*"schemaVersion"/;
const BASELINE_START = /^\{\s*"schemaVersion": ?1,\s*"findings"/;

/** Called before the command does any work, so that a refusal changes nothing. */
export function requireOwnOutputs(flags: Record<string, unknown>): void {
  const { output = [], format: usual = "text" } = flags as Partial<OutputFlags>;
  const taken = new Set<string>();
  for (const { format = usual, path } of output) {
    requireFileName(path);
    if (taken.has(resolve(path))) {
      throw new UserError(`--output names ${path} twice`, "Give each report a file of its own");
    }
    taken.add(resolve(path));
    const input = describeInput(path) ?? describeByFlag(flags, format, path) ??
      describeBaseline(format, path);
    if (input) {
      throw new UserError(`--output would overwrite ${path}, ${input}`, "Give the report another file");
    }
  }
}

function describeByFlag(flags: Record<string, unknown>, format: string, path: string): string | undefined {
  for (const [key, flag] of Object.entries(FILE_FLAGS)) {
    // A JSON report can serve as the next run's baseline, so it may take the place of one.
    if (key === "baseline" && format === "json") continue;
    const named = [flags[key]].flat();
    if (named.some((file) => typeof file === "string" && resolve(file) === resolve(path))) {
      return `which ${flag} names`;
    }
  }
  return undefined;
}

/** `--output` is an easy slip for `--write-baseline`. */
function describeBaseline(format: string, path: string): string | undefined {
  if (format === "json" || path.startsWith("/dev/") || !lstat(path)?.isFile) return undefined;
  return BASELINE_START.test(decodeLossy(readNamedFile(path, 100))) ? "a baseline" : undefined;
}

/** What the file at `path` is, if it exists and is read by its name. */
function describeInput(path: string): string | undefined {
  // Deno lets only a program with every permission look at a stream's name.
  if (path.startsWith("/dev/") || !lstat(path)?.isFile) return undefined;
  const whole = resolve(path).replaceAll("\\", "/");
  const hasPlan = DOCS_FILE.test(whole) && lstat(whole.replace(DOCS_FILE, "/.docs/plans/$1"));
  if (hasPlan || FOLDER_SPEC_FILE.test(whole)) return "a file of a spec";
  if (GIT_FILE.test(whole)) return "a file of Git";
  if (SKILL_SCRIPT.test(whole) && lstat(whole.replace(SKILL_SCRIPT, "$1/SKILL.md"))) {
    return "a skill's script";
  }
  if (TASK_FILE.test(whole)) return "a file of a task";
  if (isArchive(path)) return "an archive";
  if (LOCK.test(whole)) return "an installer's lock";
  if (CLIENT_SETTINGS.test(whole) || isConfigName(whole)) return "a file that a client reads";
  if (hasTriggerName(whole) && !REPORT_START.test(decodeLossy(readNamedFile(path, 100)))) {
    return "a trigger file";
  }
  return undefined;
}
