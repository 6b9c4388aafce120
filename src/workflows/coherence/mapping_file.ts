// Edits a mapping's text so that every byte outside the edit stays, and writes it.
import { dirname } from "node:path";
import { type Mapping, readMapping } from "../../kinds/spec/mapping.ts";
import type { MappedSpec } from "../../kinds/spec/spec.ts";
import { createFolder } from "../../store/files.ts";
import { sha256 } from "../../store/hash.ts";
import { editUserFile, FileChanged, refuseHardLinks } from "../../store/user_file.ts";
import { decodeVerbatim, encodeUtf8, requireText } from "../../text/decode.ts";
import { cellText, readDocument } from "../../text/document.ts";
import { withLinesAdded } from "../../text/lines.ts";
import { confinedPath } from "./spec_files.ts";

/** The mapping as it is on the disk, with its byte order mark and line endings. Empty if there is none. */
export function verbatimText({ mappingDocument }: MappedSpec): string {
  return mappingDocument ? decodeVerbatim(mappingDocument.bytes) : "";
}

export function withLinesAppended(text: string, lines: readonly string[]): string {
  if (lines.length === 0) return text;
  return withLinesAdded(text, `${lines.join("\n")}\n`);
}

/** Rewrites the cells of a table row that differ between `before` and `after`. The others keep their spacing. */
export function withCells(line: string, before: readonly string[], after: readonly string[]): string {
  const end = line.trimEnd().length;
  const [indent, ...parts] = line.slice(0, end).split(/(?<!\\)\|/);
  const cells = after.map((cell, at) => {
    const [old, written] = [before[at], parts[at]];
    if (cell === old) return written;
    // The words that a cell keeps at its start stay as they were typed.
    const kept = old === undefined ? "" : sharedWords(old, cell);
    if (kept === "") return cellText(cell);
    const length = written!.search(/\S/) + kept.replaceAll("|", "\\|").length;
    return written!.slice(0, length) + cellText(cell.slice(kept.length));
  });
  // A row may lack its closing pipe, but an empty last cell needs one.
  const isClosed = parts.length > before.length || after.at(-1) === "";
  return [indent, ...cells, ...isClosed ? [""] : []].join("|") + line.slice(end);
}

/** The whole words with which both texts start. */
function sharedWords(a: string, b: string): string {
  const [first, second] = [a.split(" "), b.split(" ")];
  const end = first.findIndex((word, at) => word !== second[at]);
  return first.slice(0, end < 0 ? undefined : end).join(" ").trimEnd();
}

/** How the gate will read `text`. */
export function mappingOf({ mappingPath }: MappedSpec, text: string): Mapping {
  const bytes = encodeUtf8(text);
  return readMapping(readDocument(mappingPath, bytes, requireText(bytes, mappingPath)));
}

/**
 * Refuses if the mapping has changed since `spec` was read. `companions` are written first, under the mapping's
 * lock, so that a run that is refused leaves them alone too.
 */
export function writeMapping(
  root: string,
  spec: MappedSpec,
  text: string,
  companions: Record<string, string> = {},
): void {
  const path = prepare(root, spec.mappingPath);
  const expected = spec.mappingDocument ? sha256(spec.mappingDocument.bytes) : null;
  editUserFile(path, (before) => {
    if ((before && sha256(before)) !== expected) throw new FileChanged(path);
    refuseHardLinks(path);
    for (const [other, content] of Object.entries(companions)) {
      editUserFile(prepare(root, other), () => encodeUtf8(content));
    }
    return encodeUtf8(text);
  });
}

function prepare(root: string, path: string): string {
  const real = confinedPath(root, path);
  createFolder(dirname(real));
  return real;
}
