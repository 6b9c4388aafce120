// Reads the files that a text tool is given. Each text has one character for each byte.
import { toLatin1 } from "../latin1.ts";
import { bytesResult, type ExecResult, inputBytes, type ToolCall } from "./tool.ts";

export class Inputs {
  readonly files: { name: string; bytes: string }[] = [];
  #errors = "";

  /** With no names, it reads standard input. */
  constructor(call: ToolCall, names: readonly string[]) {
    for (const name of names.length > 0 ? names : ["-"]) {
      if (name === "-" || name === "/dev/stdin") {
        this.files.push({ name: "standard input", bytes: inputBytes(call) });
        continue;
      }
      const node = call.session.find(call.shell.cwd, name)?.node;
      if (node && node.kind !== "folder") {
        this.files.push({ name, bytes: toLatin1(node.bytes()) });
        continue;
      }
      const cause = node ? "Is a directory" : "No such file or directory";
      this.#errors += `${call.name}: ${name}: ${cause}\n`;
    }
  }

  get isComplete(): boolean {
    return this.#errors === "";
  }

  lines(end = "\n"): string[] {
    return this.files.flatMap(({ bytes }) => recordsOf(bytes, end));
  }

  /** `trouble` is the tool's exit status when it could not read a file. */
  result(stdout: string, trouble = 1): ExecResult {
    return bytesResult(this.isComplete ? 0 : trouble, stdout, this.#errors);
  }
}

export function recordsOf(text: string, end = "\n"): string[] {
  const records = text.split(end);
  return records.at(-1) === "" ? records.slice(0, -1) : records;
}

export function linesWithEnds(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function joinRecords(records: readonly string[], end = "\n"): string {
  return records.map((record) => record + end).join("");
}
