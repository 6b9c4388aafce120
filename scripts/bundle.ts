// Writes dist/skillrev.js, the chunks that its commands load when they run, and one file for each worker.
import { join } from "node:path";
import { WORKER_SOURCES } from "../src/core/workers.ts";
import { DIST, must } from "./lib/project.ts";

/** The default platform sets up `require`, which needs to read the bundle's folder: a confined worker may not. */
const WORKER_FLAGS = ["--platform=browser", "--external=node:*"];

function bundle(...args: string[]): Promise<string> {
  return must([Deno.execPath(), "bundle", "--quiet", "--frozen", "--minify", ...args]);
}

Deno.mkdirSync(DIST, { recursive: true });
// A chunk's name holds a hash of its content, so old ones would pile up.
for (const { name } of [...Deno.readDirSync(DIST)]) {
  if (name.endsWith(".js")) Deno.removeSync(join(DIST, name));
}
await bundle("--code-splitting", "--outdir", DIST, "main.ts");
Deno.renameSync(join(DIST, "main.js"), join(DIST, "skillrev.js"));
for (const [name, source] of Object.entries(WORKER_SOURCES)) {
  await bundle(...WORKER_FLAGS, "--output", join(DIST, `${name}-worker.js`), `src/${source}`);
}
console.log("dist/skillrev.js");
