import { dirname, extname, sep } from "node:path";
import { attempt, UserError } from "../core/errors.ts";
import { FILE_SCREEN, type Screen, withoutWorkflowCommands } from "../report/terminal.ts";
import { lstat } from "../store/files.ts";
import { editUserFile } from "../store/user_file.ts";
import { encodeUtf8 } from "../text/decode.ts";
import { printNotice, printResult, printToStderr, stdoutScreen } from "./console.ts";

export interface OutputFlags<Format extends string = string> {
  format: Format;
  json?: boolean;
  output?: { format?: Format; path: string }[];
}

export type Renderers<Format extends string> = Record<Format, (screen: Screen) => string>;

/** A plain `--output FILE` takes the place of standard output; `--output FORMAT=FILE` comes on top of it. */
export function emit<Format extends string>(flags: OutputFlags<Format>, renderers: Renderers<Format>): void {
  if (flags.json && flags.format !== "json") {
    throw new UserError(`--json and --format ${flags.format} disagree`, "Give one of them");
  }
  const render = (format: Format, screen: Screen): string => {
    if (!Object.hasOwn(renderers, format)) {
      throw new UserError(`this command has no format ${format}`, "See --help");
    }
    const text = renderers[format](screen);
    return format === "text" ? withoutWorkflowCommands(text) : text;
  };
  const outputs = flags.output ?? [];
  if (outputs.every((output) => output.format !== undefined)) {
    printResult(render(flags.format, stdoutScreen()));
  }
  for (const { format = flags.format, path } of outputs) {
    const text = render(format, FILE_SCREEN);
    updateReport(path, () => text);
    const meant = extname(path) === ".md" ? "markdown" : extname(path).slice(1);
    if (format === "text" && meant !== "text" && Object.hasOwn(renderers, meant)) {
      printNotice(`${path} holds the text report. For ${meant}, pass --format ${meant}`);
    }
  }
}

export function wantsFormat<Format extends string>(flags: OutputFlags<Format>, format: Format): boolean {
  return flags.format === format || (flags.output ?? []).some((output) => output.format === format);
}

/** For a mode of a command that has fewer formats than the command. */
export function onlyFormats<Flags extends OutputFlags, Format extends string>(
  flags: Flags,
  formats: readonly Format[],
  mode: string,
): Omit<Flags, keyof OutputFlags> & OutputFlags<Format> {
  const other = [flags, ...flags.output ?? []].find(({ format }) =>
    format !== undefined && !formats.some((known) => known === format)
  );
  if (other) throw new UserError(`${mode} has no format ${other.format}`, `Use ${formats.join(" or ")}`);
  return flags as Flags & OutputFlags<Format>;
}

/** Without this, `reports/` would be written as a file named `reports`. */
export function requireFileName(path: string): void {
  const name = path.replaceAll(sep, "/").split("/").at(-1)!;
  // Deno lets only a program with every permission look at a stream's name.
  const isFolder = ["", ".", ".."].includes(name) || (!path.startsWith("/dev/") && lstat(path)?.isDirectory);
  if (isFolder) throw new UserError(`${path} names a folder`, "Give the report a file name");
}

/** `update` gets what the file holds. A stream, like a file that is not there, holds nothing. */
export function updateReport(path: string, update: (before: Uint8Array | null) => string): void {
  // Deno opens the standard streams by name only for a program that has every permission.
  if (["-", "/dev/stdout", "/dev/fd/1"].includes(path)) return printResult(update(null));
  if (["/dev/stderr", "/dev/fd/2"].includes(path)) return printToStderr(update(null));
  requireFileName(path);
  const info = lstat(path);
  // A device or pipe cannot be replaced by a rename.
  if (path.startsWith("/dev/fd/") || info?.isFifo || info?.isCharDevice) {
    return attempt(`write ${path}`, () => Deno.writeTextFileSync(path, update(null), { append: true }));
  }
  attempt(`write ${path}`, () => Deno.mkdirSync(dirname(path), { recursive: true }));
  editUserFile(path, (before) => encodeUtf8(update(before)));
}
