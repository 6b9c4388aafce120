// Writes dist/skillrev.js and one file for each worker.
import { join } from "node:path";
import { WORKER_SOURCES } from "../src/core/workers.ts";
import { DIST, must } from "./lib/project.ts";

/** The default platform sets up `require`, which needs to read the bundle's folder: a confined worker may not. */
const WORKER_FLAGS = ["--platform=browser", "--external=node:*"];

const entries = [
  ["main.ts", "skillrev.js"],
  ...Object.entries(WORKER_SOURCES).map(([name, source]) => [`src/${source}`, `${name}-worker.js`] as const),
];
for (const [source, output] of entries) {
  await must([
    Deno.execPath(),
    "bundle",
    "--quiet",
    "--frozen",
    "--minify",
    ...source === "main.ts" ? [] : WORKER_FLAGS,
    "--output",
    join(DIST, output),
    source,
  ]);
  console.log(`dist/${output}`);
}
