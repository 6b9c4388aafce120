// The one reader of checkpoints.yaml, for running and for validating.
import { isRecord, lazy } from "../../core/collections.ts";
import { decodeText } from "../../text/decode.ts";
import { FENCED, openingFence, UNFENCE } from "../../text/fence.ts";
import { valueText } from "../../text/json.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { standInOf } from "../../text/stand_in.ts";
import { formatBytes, sentence } from "../../text/strings.ts";
import { parseYaml, type YamlDocument } from "../../text/yaml.ts";
import { blockScalarsOf } from "./block_scalars.ts";
import { type Checkpoint, type CheckpointFile, type ListName, LISTS, type Remark } from "./checkpoint.ts";
import { renamer } from "./entry_fields.ts";
import { parseEntry } from "./parse_entry.ts";

export const MAX_CHECKPOINTS_BYTES = 2 << 20;
const KEYS = ["version", "skill_id", ...LISTS];

export function parseCheckpoints(bytes: Uint8Array): CheckpointFile {
  if (bytes.length > MAX_CHECKPOINTS_BYTES) {
    return brokenFile(1, `The file is larger than ${formatBytes(MAX_CHECKPOINTS_BYTES)}`, "Split the skill");
  }
  const standIn = standInOf(bytes);
  if (standIn) return unreadFile(`The file ${standIn.problem}`, standIn.hint);
  const decoded = decodeText(bytes);
  if (!decoded.ok) return brokenFile(decoded.line, `The file ${decoded.problem}`, "Save it as UTF-8");
  const fence = openingFence(decoded.text);
  if (fence) return brokenFile(fence, `The file ${FENCED}`, UNFENCE);
  // Every scalar stays text, so that a pattern such as 8.10 keeps its last digit.
  const parsed = parseYaml(decoded.text, { textOnly: true, aliases: true });
  return parsed.ok
    ? readDocument(parsed.document, decoded.text)
    : brokenFile(parsed.problem.line, sentence(parsed.problem.message), parsed.problem.hint);
}

export function brokenFile(line: number, message: string, hint: string): CheckpointFile {
  return brokenBy({ rule: "broken_file", line, message, hint }, "");
}

export function unreadFile(message: string, hint: string): CheckpointFile {
  return { ...brokenFile(1, message, hint), isUnread: true };
}

function brokenBy(broken: Remark, text: string, skillId?: string): CheckpointFile {
  return { text, skillId, preconditions: [], checkpoints: [], remarks: [broken], broken };
}

function readDocument({ value, spanOf }: YamlDocument, text: string): CheckpointFile {
  const empty = {
    ...brokenFile(1, "The file holds no checkpoints", "List them under mechanical or llm_reviews"),
    isEmpty: true,
  };
  if (!isRecord(value)) return empty;
  const skillId = typeof value.skill_id === "string" && value.skill_id.trim() || undefined;
  const remarks = topLevelRemarks(value, spanOf);
  const broken = remarks.find(({ rule }) => rule === "broken_file");
  if (broken) return brokenBy(broken, text, skillId);

  const file: CheckpointFile = { text, skillId, preconditions: [], checkpoints: [], remarks };
  const source = text.split("\n");
  const blockScalars = lazy(() => blockScalarsOf(text));
  const linesById = new Map<string, number>();
  // Cached by position, because many entries can share one long line.
  const predictions = new Map<string, string | undefined>();
  for (const list of LISTS) {
    for (const [index, fields] of entriesOf(value, list)!.entries()) {
      const entry = parseEntry({ fields: isRecord(fields) ? fields : {}, list, index, spanOf, blockScalars });
      const { checkpoint } = entry;
      const { id, line } = checkpoint;
      const span = `${line}-${checkpoint.endLine}`;
      if (!predictions.has(span)) predictions.set(span, predictionOf(source, checkpoint));
      checkpoint.predicts = predictions.get(span);
      for (const remark of entry.remarks) remarks.push(remark);
      if (list === "preconditions") {
        file.preconditions.push(checkpoint);
        continue;
      }
      if (linesById.has(id)) {
        remarks.push({
          rule: "repeated_id",
          line,
          path: [list, index, "id"],
          id,
          message: `The id is also on line ${linesById.get(id)}`,
          hint: "Give it the next free number",
        });
        checkpoint.id = `${id}@${line}`;
      } else linesById.set(id, line);
      file.checkpoints.push(checkpoint);
    }
  }
  return file.checkpoints.length > 0 ? file : { ...empty, skillId };
}

/** Undefined if the value is neither a list nor empty. */
function entriesOf(top: Record<string, unknown>, list: ListName): unknown[] | undefined {
  const entries = /^(?:|~|null)$/.test(valueText(top[list])) ? [] : top[list];
  return Array.isArray(entries) ? entries : undefined;
}

function topLevelRemarks(top: Record<string, unknown>, spanOf: YamlDocument["spanOf"]): Remark[] {
  const remarks: Remark[] = [];
  const at = (key: string): Pick<Remark, "line" | "path"> => ({ line: spanOf([key]).line, path: [key] });
  if (top.version && !/^[12](?:\.0)?$/.test(valueText(top.version))) {
    const message = `The version ${quoted(valueText(top.version))} is unknown`;
    remarks.push({ rule: "broken_file", ...at("version"), message, hint: "skillrev reads versions 1 and 2" });
  }
  const rename = renamer(top, []);
  for (const key of Object.keys(top).filter((key) => !KEYS.includes(key))) {
    const meant = nearMiss(key, KEYS);
    // Ignoring a misspelt list would silently drop its checks, so it makes the file broken.
    const breaks = LISTS.some((list) => list === meant) || holdsEntries(key, top[key]);
    remarks.push({
      rule: breaks ? "broken_file" : "unknown_field",
      ...at(key),
      message: `The key ${quoted(key)} ${breaks ? "is unknown" : "has no effect"}`,
      hint: meant ? `Did you mean "${meant}"?` : `The keys are ${KEYS.join(", ")}`,
      correction: rename(key, meant, false),
    });
  }
  for (const key of ["version", "skill_id"].filter((key) => !top[key])) {
    remarks.push({
      rule: "missing_field",
      line: 1,
      message: `The file has no ${key}`,
      hint: `Add ${key} at the top`,
    });
  }
  for (const list of LISTS.filter((list) => !entriesOf(top, list))) {
    const message = `${list} is not a list`;
    remarks.push({ rule: "broken_file", ...at(list), message, hint: "Start each entry with a dash" });
  }
  return remarks;
}

/** A key that starts with `x-` or a dot is the usual place for YAML anchors. */
function holdsEntries(key: string, value: unknown): boolean {
  return !/^(?:x-|\.)/.test(key) && Array.isArray(value) &&
    value.some((item) =>
      isRecord(item) && ("id" in item || "target" in item || "pattern" in item) &&
      ("type" in item || "prompt" in item || "rubric" in item || "desc" in item)
    );
}

function predictionOf(source: readonly string[], { line, endLine }: Checkpoint): string | undefined {
  let first = line - 1;
  while (/^\s*#/.test(source[first - 1] ?? "")) first--;
  return /(?:^|\s)# Predicts: *(\S.*)/.exec(source.slice(first, endLine).join("\n"))?.[1];
}
