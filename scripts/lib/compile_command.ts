import { PERMISSIONS, V8_FLAGS } from "../../bin/launch.js";
import { WORKER_SOURCES } from "../../src/core/workers.ts";
import type { Outcome } from "./project.ts";

/** Compiles the bundle, which must be there. Runs in the project's root. */
export function compileCommand(
  deno: string,
  output: string,
  moreFlags: string[] = [],
): string[] {
  const workers = Object.keys(WORKER_SOURCES).flatMap((name) => ["--include", `dist/${name}-worker.js`]);
  const v8Flags = `--v8-flags=${V8_FLAGS.join()}`;
  const flags = [
    "--no-config",
    "--no-check",
    "--no-prompt",
    "--unstable-worker-options",
    v8Flags,
    ...moreFlags,
  ];
  return [deno, "compile", ...flags, ...PERMISSIONS, ...workers, "--output", output, "dist/skillrev.js"];
}

export function lacksRuntime({ stderr }: Outcome): boolean {
  return stderr.includes("Setting up base binary");
}
