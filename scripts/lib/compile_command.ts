import { PERMISSIONS, V8_FLAGS } from "../../bin/launch.js";
import { readFolder } from "../../src/store/files.ts";
import { DIST, type Outcome } from "./project.ts";

const NOT_INCLUDED = ["skillrev.js", "library.js"];

/** Compiles the bundle, which must be there. Runs in the project's root. */
export function compileCommand(
  deno: string,
  output: string,
  moreFlags: string[] = [],
): string[] {
  // Deno cannot see which workers and chunks the bundle loads.
  const parts = readFolder(DIST)
    .filter(({ name }) => name.endsWith(".js") && !NOT_INCLUDED.includes(name))
    .flatMap(({ name }) => ["--include", `dist/${name}`]);
  const v8Flags = `--v8-flags=${V8_FLAGS.join()}`;
  const flags = [
    "--no-config",
    "--no-check",
    "--no-prompt",
    "--unstable-worker-options",
    v8Flags,
    ...moreFlags,
  ];
  return [deno, "compile", ...flags, ...PERMISSIONS, ...parts, "--output", output, "dist/skillrev.js"];
}

export function lacksRuntime({ stderr }: Outcome): boolean {
  return stderr.includes("Setting up base binary");
}
