import { WORKER_SOURCES } from "../../src/core/workers.ts";
import { type Outcome, PERMISSIONS } from "./project.ts";

/** Compiles the bundle, which must be there. Runs in the project's root. */
export function compileCommand(deno: string, output: string, ...extraFlags: string[]): string[] {
  const workers = Object.keys(WORKER_SOURCES).flatMap((name) => ["--include", `dist/${name}-worker.js`]);
  const flags = ["--no-config", "--no-check", "--no-prompt", "--unstable-worker-options", ...extraFlags];
  return [deno, "compile", ...flags, ...PERMISSIONS, ...workers, "--output", output, "dist/skillrev.js"];
}

export function lacksRuntime({ stderr }: Outcome): boolean {
  return stderr.includes("Setting up base binary");
}
