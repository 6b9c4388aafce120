// Opens the files of a spec's folder, and has its layout read them.
import { UserError } from "../../../core/errors.ts";
import { childOf, lastSegment } from "../../../core/paths.ts";
import type { Document } from "../../../text/document.ts";
import { formatBytes } from "../../../text/strings.ts";
import { type FolderSpec, WAIVER_FILE } from "../folder_spec.ts";
import type { SpecFiles, SpecWaiver } from "../spec.ts";
import { unclosedParts } from "../unclosed.ts";
import { readWaiver } from "../waiver.ts";
import { blocksOf } from "./blocks.ts";
import { fits, misnamedFiles, type SpecFolder } from "./find.ts";
import { TASK_FILE } from "./layout.ts";

const MAX_BYTES = 1 << 20;

export type FolderSource = Pick<SpecFiles, "open" | "changes">;

export function loadFolderSpec(source: FolderSource, found: SpecFolder): FolderSpec {
  const { layout, folder, files } = found;
  const documents = new Map<string, Document>();
  for (const name of layout.files.flatMap((file) => files.filter((path) => fits(file, path)).sort())) {
    const document = source.open(childOf(folder, name));
    if (!document) continue;
    if (document.bytes.length > MAX_BYTES) {
      throw new UserError(`${document.path} is larger than ${formatBytes(MAX_BYTES)}`, "Split the spec");
    }
    documents.set(name, document);
  }
  const parts = layout.read(documents);
  const traced = [...documents].filter(([name]) => !/^(?:design|plan|proposal)\.md$/.test(name));
  return {
    ...parts,
    layout: layout.name,
    stem: lastSegment(folder),
    folder,
    documents: [...documents.values()],
    taskFile: documents.get(TASK_FILE),
    lookedFor: layout.lookedFor,
    unread: [
      ...misnamedFiles(found).map(({ path, cause }) => `${path} was not read: ${cause}`),
      ...traced.flatMap(([, document]) => unclosedParts(document, linesRead(document))),
      ...parts.unread,
    ],
    waiver(): SpecWaiver | undefined {
      const path = childOf(folder, WAIVER_FILE);
      const document = source.open(path);
      return document && readWaiver(document, source.changes.has(path));
    },
  };
}

function linesRead(document: Document): Set<number> {
  return new Set(blocksOf(document).flatMap(({ line, text }) => text.split("\n").map((_, at) => line + at)));
}
