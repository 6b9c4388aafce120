// The files that some command reads, and that a report must therefore never replace.
import { resolve } from "node:path";
import { isConfigName } from "../kinds/plugin/configs.ts";
import { hasTriggerName } from "../kinds/triggers/find.ts";
import { isArchive } from "../project/archive_name.ts";
import { lstat, readNamedFile } from "../store/files.ts";
import { decodeLossy } from "../text/decode.ts";

const FOLDER_SPEC_FILE = /\/(?:specs|openspec)\/.+\/(?:requirements|spec|tasks|design|plan|proposal)\.md$/;
/** The files of one spec in `.docs` all have the name of its plan. */
const DOCS_FILE = /\/\.docs\/[\w-]+\/([^/]+\.md)$/;
const LOCK = /\/(?:skills-lock\.json|\.skill-lock\.json|apm\.lock\.yaml)$/;
const CLIENT_SETTINGS = /\/\.(?:claude|codex|gemini)\/(?:settings(?:\.local)?\.json|config\.toml)$/;
const REPORT_START = /^\{\s*"schemaVersion"/;

/** What the file at `path` is, if it exists and is one of them. */
export function describeInput(path: string): string | undefined {
  // Deno lets only a program with every permission look at a stream's name.
  if (path.startsWith("/dev/") || !lstat(path)?.isFile) return undefined;
  const whole = resolve(path).replaceAll("\\", "/");
  const hasPlan = DOCS_FILE.test(whole) && lstat(whole.replace(DOCS_FILE, "/.docs/plans/$1"));
  if (hasPlan || FOLDER_SPEC_FILE.test(whole)) return "a file of a spec";
  if (isArchive(path)) return "an archive";
  if (LOCK.test(whole)) return "an installer's lock";
  if (CLIENT_SETTINGS.test(whole) || isConfigName(whole)) return "a file that a client reads";
  if (hasTriggerName(whole) && !REPORT_START.test(decodeLossy(readNamedFile(path, 100)))) {
    return "a trigger file";
  }
  return undefined;
}
