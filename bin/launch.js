// @ts-check
// Runs the bundle on the Deno that npm installed beside it. JavaScript, because Node runs it.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

// Importing node:process would open the standard streams, which takes a sixth of Node's start.
/** @type {NodeJS.Process} */
const process = globalThis.process;

const BUNDLE = fileURLToPath(new URL("../dist/skillrev.js", import.meta.url));
const EXIT_UNUSABLE = 2;

/** Everything but the network and native code. */
export const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-run", "--allow-env", "--allow-sys"];

/**
 * A run is short, and its threads share few cores. So the heap starts large, and only the hottest code gets the
 * slowest compiler. These save a third of a triage.
 */
export const V8_FLAGS = [
  "--min-semi-space-size=16",
  "--max-semi-space-size=16",
  "--initial-old-space-size=128",
  "--no-incremental-marking",
  "--invocation-count-for-maglev=1000",
  "--invocation-count-for-turbofan=30000",
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=200",
  // On two cores V8 has one background thread. It can stall in a job for an idle worker, and a collection that
  // waits for it then never ends.
  "--single-threaded-gc",
];

/** The folder under review may not configure the runtime, and nothing may be downloaded. */
const ISOLATION = ["--no-config", "--no-lock", "--no-npm", "--no-remote", "--node-modules-dir=none"];

/** @type {NodeJS.Signals[]} */
const SIGNALS = process.platform === "win32" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/**
 * @param {string} message
 * @returns {never}
 */
export function refuse(message) {
  console.error(`error: ${message}`);
  process.exit(EXIT_UNUSABLE);
}

/**
 * The executable itself: the package's own launcher does not pass signals on.
 * @returns {string}
 */
function findDeno() {
  try {
    return createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
  } catch {
    return refuse(
      "npm installed no Deno for skillrev. Install again without --omit=optional, " +
        "on Linux with glibc, macOS or Windows (x86-64 or arm64)",
    );
  }
}

/**
 * Node keeps only the standard streams open for a child, but `--output /dev/fd/3` needs one more.
 * @param {readonly string[]} args
 * @returns {(number | "ignore")[]}
 */
function streamsFor(args) {
  const named = args.flatMap((arg) => /\/dev\/fd\/\d+$/.exec(arg) ?? []).filter((path) => existsSync(path));
  const open = [0, 1, 2, ...named.map((path) => Number(basename(path)))];
  return Array.from({ length: Math.max(...open) + 1 }, (_, fd) => open.includes(fd) ? fd : "ignore");
}

/**
 * Ends this process the way that skillrev ends.
 * @param {readonly string[]} args
 * @returns {void}
 */
export function launch(args) {
  if (!existsSync(BUNDLE)) refuse("skillrev was not built. Install again without --ignore-scripts");
  const flags = ["--quiet", "--no-prompt", "--unstable-worker-options", ...ISOLATION, ...PERMISSIONS];
  const child = spawn(findDeno(), ["run", ...flags, `--v8-flags=${V8_FLAGS}`, BUNDLE, ...args], {
    stdio: streamsFor(args),
    env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
  });
  for (const signal of SIGNALS) {
    // On Windows the console tells the child itself, and `kill` would end it before it saves its work.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  child.on("error", (error) => refuse(`cannot start Deno: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code);
    process.exitCode = 128 + constants.signals[signal];
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}
