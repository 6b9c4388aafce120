import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PERMISSIONS } from "../../bin/launch.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
export const BINARY = join(DIST, Deno.build.os === "windows" ? "skillrev.exe" : "skillrev");

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

export async function capture(
  command: readonly string[],
  options: Deno.CommandOptions = {},
): Promise<Outcome> {
  const { code, stdout, stderr } = await new Deno.Command(command[0]!, {
    cwd: ROOT,
    ...options,
    args: command.slice(1),
  })
    .output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Runs a command and returns its output, or ends the script if it fails. */
export async function must(command: readonly string[], options: Deno.CommandOptions = {}): Promise<string> {
  const { code, stdout, stderr } = await capture(command, options);
  if (code !== 0) fail(`${command.slice(0, 4).join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}

export function fail(message: string): never {
  console.error(message);
  Deno.exit(1);
}

/** The command under test: `SKILLREV_BIN`, or else the source. On a cold cache Deno would report its downloads. */
export function skillrev(): string[] {
  const binary = Deno.env.get("SKILLREV_BIN");
  return binary ? [binary] : [Deno.execPath(), "run", "--quiet", ...PERMISSIONS, join(ROOT, "main.ts")];
}

/** Files below `folder` of the project, by their path from the root. */
export function filesBelow(folder: string): string[] {
  return [...Deno.readDirSync(join(ROOT, folder))].flatMap((entry) =>
    entry.isDirectory ? filesBelow(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`]
  ).sort();
}
