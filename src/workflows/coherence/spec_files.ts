// Reads a spec's files from the disk, as text and without leaving the project.
import { join } from "node:path";
import { unlessUserError, UserError } from "../../core/errors.ts";
import { ancestorsOf, childOf, pathInside } from "../../core/paths.ts";
import { lstat, readFolder, readNamedFile } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { requireText } from "../../text/decode.ts";
import { type Document, readDocument } from "../../text/document.ts";
import { standInOf } from "../../text/stand_in.ts";
import { formatBytes } from "../../text/strings.ts";

const MAX_BYTES = 8 << 20;
const NOT_ENTERED = new Set([".git", "node_modules"]);

/** The real path of a spec file. The spec is under review, so a symlink in it may not lead out of `root`. */
export function confinedPath(root: string, path: string): string {
  const real = realPath(join(root, path));
  if (pathInside(root, real) === undefined) {
    throw new UserError(`${path} leads outside ${root}`, "Replace the symlink with the file");
  }
  const dangling = [path, ...ancestorsOf(path)].find((part) => lstat(realPath(join(root, part)))?.isSymlink);
  if (dangling !== undefined) throw new UserError(`${dangling} is a symlink to nothing`, "Mend or remove it");
  return real;
}

/** The files at or below `path`. Only `path` itself may be a symlink to a folder, and only to one inside `root`. */
export function filesAt(root: string, path: string): string[] {
  const real = realPath(join(root, path));
  if (pathInside(root, real) === undefined || !lstat(real)?.isDirectory) return [path];
  const entries = unlessUserError(() => readFolder(real)) ?? [];
  return entries.filter(({ name }) => !NOT_ENTERED.has(name)).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesAt(root, childOf(path, name)) : [childOf(path, name)]
  );
}

export function readText(root: string, path: string): { bytes: Uint8Array; text: string } | undefined {
  const real = confinedPath(root, path);
  return lstat(real)?.isFile ? decodeFile(real, path) : undefined;
}

export function openDocument(root: string, path: string): Document | undefined {
  const file = readText(root, path);
  if (!file && lstat(join(root, path))) throw new UserError(`${path} is not a file`);
  return file && readDocument(path, file.bytes, file.text);
}

export function decodeFile(real: string, shown: string): { bytes: Uint8Array; text: string } {
  const bytes = readNamedFile(real, MAX_BYTES);
  if (bytes.length > MAX_BYTES) throw new UserError(`${shown} is larger than ${formatBytes(MAX_BYTES)}`);
  const standIn = standInOf(bytes);
  if (standIn) throw new UserError(`${shown} ${standIn.problem}`, standIn.hint);
  return { bytes, text: requireText(bytes, shown) };
}
