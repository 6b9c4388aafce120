// A user's machine: Node, npm and Git, an empty home folder, and no Deno.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { lstat } from "../../src/store/files.ts";
import { scratchFolder } from "../lib/data.ts";
import { capture, must, ROOT } from "../lib/project.ts";
import { commitTree, TREE_ENVIRONMENT } from "../lib/trees.ts";

export type Environment = Record<string, string>;

/** What it takes to reach the registry from behind a proxy. */
const NETWORK_SETTINGS =
  /^(?:(?:https?|no)_proxy|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS|DENO_CERT|DENO_TLS_CA_STORE)$/i;

/** The PATH, with links to the other programs in place of each folder that holds Deno. */
function pathWithoutDeno(): string {
  return Deno.env.get("PATH")!.split(delimiter).map((folder) => {
    if (!lstat(join(folder, "deno"))) return folder;
    const links = scratchFolder();
    for (const { name } of Deno.readDirSync(folder)) {
      if (name !== "deno") Deno.symlinkSync(join(folder, name), join(links, name));
    }
    return links;
  }).join(delimiter);
}

export async function cleanEnvironment(): Promise<Environment> {
  const env = {
    ...Object.fromEntries(
      Object.entries(Deno.env.toObject()).filter(([name]) => NETWORK_SETTINGS.test(name)),
    ),
    ...TREE_ENVIRONMENT,
    PATH: pathWithoutDeno(),
    HOME: scratchFolder(),
    TMPDIR: scratchFolder(),
    NO_COLOR: "1",
    npm_config_registry: (await must(["npm", "config", "get", "registry"])).trim(),
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  assert.equal((await capture(["sh", "-c", "command -v deno"], { env, clearEnv: true })).stdout, "");
  return env;
}

/** The project as it is on disk, without what Git ignores, as a repository of its own. */
export async function copyOfProject(): Promise<string> {
  const copy = scratchFolder();
  const listed = await must(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const path of listed.split("\0").filter((path) => path && lstat(join(ROOT, path)))) {
    cpSync(join(ROOT, path), join(copy, path), { verbatimSymlinks: true });
  }
  return commitTree(copy);
}
