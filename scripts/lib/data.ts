// Real inputs for conformance runs and benchmarks. They belong to other people and stay outside the project.
import { join, resolve } from "node:path";
import { fail, must } from "./project.ts";

/** A file of the data folder, which is the script's first argument. */
export function dataFile(name: string): string {
  const [folder] = Deno.args;
  if (folder === undefined) fail(`Give the folder that holds ${name} as the first argument.`);
  return join(resolve(Deno.env.get("INIT_CWD") ?? ".", folder), name);
}

export function readJsonLines<T>(path: string): T[] {
  return Deno.readTextFileSync(path).split("\n").filter(Boolean).map((line) => JSON.parse(line) as T);
}

/** A temporary folder that goes away with the script. */
export function scratchFolder(): string {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "skillrev-script-" }));
  addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
  return folder;
}

export async function unpack(name: string): Promise<string> {
  const folder = scratchFolder();
  await must(["tar", "-xf", dataFile(name), "-C", folder]);
  return folder;
}

/** The published catalog, staged in a fresh repository. */
export async function stageCatalog(): Promise<string> {
  const cwd = await unpack("catalog.tar.xz");
  await must(["git", "init", "--quiet"], { cwd });
  await must(["git", "add", "--all"], { cwd });
  return cwd;
}
