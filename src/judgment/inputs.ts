import { join } from "node:path";
import { compareText } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { inputName, isStandardInput, lstat, readFolder, readInput } from "../store/files.ts";
import { realPath } from "../store/result_folder.ts";
import { MAX_ANSWER_BYTES } from "./answer_text.ts";

export interface Reply {
  /** Where it came from, for messages. */
  input: string;
  read(): Uint8Array;
}

/** For a command that has one packet open at a time. */
export function onlyReplyAt(input: string): Reply {
  const [reply, other] = repliesAt(input);
  if (other) throw new UserError(`${input} holds several answers`, "Name one of them");
  return reply!;
}

/** The replies that `--input` names: a file, `-` for standard input, or a folder of them. */
export function repliesAt(input: string): Reply[] {
  const replyAt = (name: string): Reply => ({
    input: inputName(name),
    read: () => readInput(name, MAX_ANSWER_BYTES),
  });
  if (isStandardInput(input) || !lstat(realPath(input))?.isDirectory) return [replyAt(input)];
  const names = readFolder(input).filter((entry) => !entry.isDirectory && !entry.name.startsWith("."));
  if (names.length === 0) throw new UserError(`${input} holds no answers`, "Put one answer in each file");
  return names.map((entry) => entry.name).sort(compareText).map((name) => replyAt(join(input, name)));
}
