// The stat and ls of just-bash make up modes and times, so these give the real ones.
import type { FileNode } from "../nodes.ts";
import { lacksOption } from "../session.ts";
import { absolute } from "../view.ts";
import { runJustBashTool } from "./just_bash.ts";
import { type ExecResult, type OptionTable, parseOrBlock, result, type ToolCall } from "./tool.ts";

const STAT_OPTIONS: OptionTable = {
  flags: "L",
  valued: "c",
  long: { "dereference": "L", "format=": "c", "printf=": "" },
};
const KINDS = {
  file: "regular file",
  folder: "directory",
  symlink: "symbolic link",
  special: "special file",
};
const KIND_LETTERS = { file: "-", folder: "d", symlink: "l", special: "c" };
const STAT_FIELDS: Record<string, (node: FileNode, name: string) => string | number> = {
  "%%": () => "%",
  "%n": (_, name) => name,
  "%N": (node, name) => node.kind === "symlink" ? `'${name}' -> '${node.target()}'` : `'${name}'`,
  "%s": (node) => node.info().size,
  "%a": (node) => (node.info().mode & 0o7777).toString(8),
  "%A": modeText,
  "%F": (node) => node.kind === "file" && node.info().size === 0 ? "regular empty file" : KINDS[node.kind],
  "%Y": (node) => Math.floor(node.info().mtime.getTime() / 1000),
  "%y": (node) => node.info().mtime.toISOString().replace("T", " ").replace("Z", "000000 +0000"),
};
const LONG_ENTRY = /^[-dl][-rwx]{9}( +\d+ \S+ \S+ +)(\S+)( \w{3} +\d+ +\S+ )(.*?)\/?$/;

export function stat(call: ToolCall): ExecResult | Promise<ExecResult> {
  const parsed = parseOrBlock(call, STAT_OPTIONS);
  const options = new Map(parsed.options);
  const printed = options.get("printf")?.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  if (printed?.includes("\\")) throw lacksOption("stat", "escapes but \\n and \\t");
  const format = options.has("c") ? `${options.get("c")}\n` : printed;
  if (format === undefined) return runJustBashTool(call);
  let stdout = "";
  let stderr = parsed.operands.length === 0 ? "stat: missing operand\n" : "";
  for (const name of parsed.operands) {
    const node = call.session.find(call.shell.cwd, name, options.has("L"))?.node;
    if (!node) stderr += `stat: cannot statx '${name}': No such file or directory\n`;
    else stdout += format.replace(/%[^A-Za-z%]*./g, (field) => describe(field, node, name));
  }
  return result(stderr ? 1 : 0, stdout, stderr);
}

function describe(field: string, node: FileNode, name: string): string {
  if (!Object.hasOwn(STAT_FIELDS, field)) throw lacksOption("stat", field);
  return String(STAT_FIELDS[field]!(node, name));
}

export async function ls(call: ToolCall): Promise<ExecResult> {
  const { args, session, shell } = call;
  const flags = args.filter((arg) => /^-[^-]/.test(arg)).join("");
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const outcome = await runJustBashTool(call);
  if (outcome.stdout !== "") session.noteSearch(true);
  const unseen = outcome.exitCode === 0
    ? undefined
    : operands.find((name) => !session.find(shell.cwd, name) && session.find(shell.cwd, name, false));
  if (unseen) throw lacksOption("ls", `a symlink to nothing, such as ${unseen}`);
  if (!flags.includes("l")) return outcome;
  if (flags.includes("F")) throw lacksOption("ls", "-l with -F");

  const [only = "."] = operands;
  const listsOne = operands.length <= 1 && !flags.includes("d") &&
    session.find(shell.cwd, only)?.node.kind === "folder";
  let folder = listsOne ? only : ".";
  const lines = outcome.stdout.split("\n").map((line) => {
    const [, owner, size, time, name] = LONG_ENTRY.exec(line) ?? [];
    if (name === undefined) {
      if (line.endsWith(":")) folder = line.slice(0, -1);
      return line;
    }
    // The parent of the project is hidden, and a look at it would block the check.
    const node = name === ".." ? undefined : session.find(absolute(shell.cwd, folder), name, false)?.node;
    if (!node) return line;
    if (node.kind !== "symlink") return `${modeText(node)}${owner}${size}${time}${name}`;
    return `${modeText(node)}${owner}${node.info().size}${time}${name} -> ${node.target()}`;
  });
  return { ...outcome, stdout: lines.join("\n") };
}

function modeText(node: FileNode): string {
  const { mode } = node.info();
  const letters = [..."rwxrwxrwx"].map((letter, at) => mode & (0o400 >> at) ? letter : "-");
  for (const [at, letter] of [..."sst"].entries()) {
    const place = 3 * at + 2;
    if (mode & (0o4000 >> at)) letters[place] = letters[place] === "x" ? letter : letter.toUpperCase();
  }
  return KIND_LETTERS[node.kind] + letters.join("");
}
