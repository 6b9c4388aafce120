// @ts-check
// npm's `prepare`: builds dist/ for `npm pack` and for an install from Git. JavaScript, because Node runs it.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const ROOT = realpathSync(fileURLToPath(new URL("../..", import.meta.url)));
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/**
 * To prepare a Git dependency, npm runs a second npm in a temporary clone. That one inherits `--global`, and so
 * replaces the folder being installed with a link to the clone, which is then deleted. This puts a folder back.
 *
 * It would also sweep away dependencies that are being unpacked there. npm unpacks a package with
 * `bundleDependencies` before anything else, which is why package.json lists one that does not exist.
 * @returns {boolean} whether this is that second npm
 */
function undoLinkToClone() {
  const { _PACOTE_NO_PREPARE_: clonesInPreparation, npm_config_global_prefix: prefix } = process.env;
  if (!clonesInPreparation || !prefix) return false;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", manifest.name);
  if (!existsSync(installed) || realpathSync(installed) !== ROOT) return false;
  unlinkSync(installed);
  mkdirSync(installed);
  return true;
}

/** @returns {number} the exit code */
function bundle() {
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error("Run this through npm: npm run prepare");
  // A clone for a global install has no node_modules, so `npm exec` supplies Deno.
  const exec = ["exec", "--yes", "--global=false", "--location=project", "--dry-run=false"];
  const deno = [`--package=deno@${manifest.optionalDependencies.deno}`, "--", "deno"];
  const { status, error } = spawnSync(
    process.execPath,
    [npm, ...exec, ...deno, "task", "--quiet", "bundle"],
    {
      cwd: ROOT,
      env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
      // Callers of `npm pack` read the tarball's name from standard output.
      stdio: ["ignore", 2, 2],
    },
  );
  if (error) throw error;
  return status ?? 1;
}

if (!undoLinkToClone()) process.exitCode = bundle();
