// Installs skillrev in each way that a user can, outside the checkout, and runs it. Needs npm's registry and
// pre-commit. Arguments pick ways; the default is all.
import { verifyAction } from "./install/action.ts";
import { cleanEnvironment, copyOfProject } from "./install/machine.ts";
import { verifyGitInstall, verifyTarballInstall } from "./install/npm.ts";
import { verifyPreCommit } from "./install/pre_commit.ts";
import { fail } from "./lib/project.ts";

const WAYS = new Map([
  ["git", verifyGitInstall],
  ["tarball", verifyTarballInstall],
  ["action", verifyAction],
  ["pre-commit", verifyPreCommit],
]);

const env = await cleanEnvironment();
for (const name of Deno.args.length > 0 ? Deno.args : WAYS.keys()) {
  const verify = WAYS.get(name) ?? fail(`There is no way ${name}. Give ${[...WAYS.keys()].join(", ")}.`);
  const start = performance.now();
  await verify(await copyOfProject(), env);
  console.log(`${name}: works (${Math.round((performance.now() - start) / 1000)} s)`);
}
