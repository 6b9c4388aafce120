// Project trees for the assess conformance run and benchmark, each a Git repository in a scratch folder.
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { scratchFolder } from "./data.ts";
import { filesBelow, must, ROOT } from "./project.ts";

const LAYOUTS = "scripts/conformance/trees";

/** A tree of our own, as one YAML file, so that its dot files do not act on this repository. */
interface Layout {
  files: Record<string, string>;
  executable?: string[];
  /** Git commands to run after the first commit. */
  git?: string[][];
}

/** Neither side of a comparison may see this machine's Git settings. */
export const TREE_ENVIRONMENT: Record<string, string> = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
  LC_ALL: "C.UTF-8",
};

export function layoutNames(): string[] {
  return filesBelow(LAYOUTS).map((path) => path.slice(LAYOUTS.length + 1, -".yaml".length));
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(folder, path)), { recursive: true });
    Deno.writeTextFileSync(join(folder, path), text);
  }
}

export async function commitTree(cwd: string, then: readonly string[][] = []): Promise<string> {
  for (
    const args of [["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-q", "-m", "start"], ...then]
  ) {
    await must(["git", ...args], { cwd, env: TREE_ENVIRONMENT });
  }
  return cwd;
}

export function ownTree(name: string): Promise<string> {
  const { files, executable = [], git } = parse(
    Deno.readTextFileSync(join(ROOT, LAYOUTS, `${name}.yaml`)),
  ) as Layout;
  const folder = scratchFolder();
  writeFiles(folder, files);
  for (const path of executable) Deno.chmodSync(join(folder, path), 0o755);
  return commitTree(folder, git);
}

/** The folder `inside` of a Debian package. */
export async function debianTree(name: string, inside: string): Promise<string> {
  const cwd = scratchFolder();
  await must(["sh", "-c", 'apt-get download -qq "$1" && dpkg-deb -x ./*.deb root', "sh", name], { cwd });
  return join(cwd, "root", inside);
}

export async function npmTree(specifier: string): Promise<string> {
  const cwd = scratchFolder();
  await must(["sh", "-c", 'npm pack --silent "$1" && tar -xf ./*.tgz', "sh", specifier], { cwd });
  return join(cwd, "package");
}
