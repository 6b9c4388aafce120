// Files that are not UTF-8. Their encoding is never guessed, so what they hold may stay unknown.
import { WIDE_TEXT } from "../../../sandbox/file_tasks.ts";
import { isNamedAsMedia, isNamedAsText } from "../../../security/files.ts";
import { isBinary } from "../../../text/decode.ts";
import { isCode } from "./overview.ts";
import type { ProjectFile } from "./project_file.ts";

const UTF16_MARKS = ["255,254", "254,255"];

/** Whether it is text in another encoding. An image or an archive is not, and no judge could read one. */
export function isOtherText(file: ProjectFile): boolean {
  if (file.obstacle || file.text() !== undefined || isNamedAsMedia(file.path)) return false;
  if (isCode(file.path) || isNamedAsText(file.path)) return true;
  const bytes = file.node.bytes();
  if (UTF16_MARKS.includes(bytes.subarray(0, 2).join())) return true;
  const text = file.searchableText();
  if (WIDE_TEXT.test(text) || text.startsWith("#!")) return true;
  // A pickle or a compiled file can be mostly words, but only wide text has a NUL.
  return !bytes.includes(0) && !isBinary(bytes);
}

/** Whether the file's encoding could be the reason why a search did not find `wanted`. */
export function mayHide(file: ProjectFile, wanted: string): boolean {
  if (!isOtherText(file)) return false;
  const text = file.searchableText();
  return text.includes("\0") || (text.includes("\uFFFD") && /\P{ASCII}/u.test(wanted));
}
