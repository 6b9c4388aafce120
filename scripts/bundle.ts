// Writes dist/skillrev.js, the chunks that its commands load when they run, one file for each worker, and the library.
import { join } from "node:path";
import { BUILD_PLACEHOLDER, sourceDigest } from "../src/core/build.ts";
import { WORKER_SOURCES } from "../src/core/workers.ts";
import { DIST, must, ROOT } from "./lib/project.ts";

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
await bundle(...WORKER_FLAGS, "--output", join(DIST, "library.js"), "src/library/mod.ts");
Deno.copyFileSync(join(ROOT, "src/library/api.d.ts"), join(DIST, "library.d.ts"));

/** Deno reads every module that a literal `import()` names before it starts, which takes a third of a short run. */
function withLateImports(code: string): string {
  return code.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import(String($1))");
}

const digest = sourceDigest();
for (const { name } of [...Deno.readDirSync(DIST)].filter(({ name }) => name.endsWith(".js"))) {
  const path = join(DIST, name);
  const code = Deno.readTextFileSync(path).replaceAll(BUILD_PLACEHOLDER, digest);
  Deno.writeTextFileSync(path, withLateImports(code));
}
console.log("dist/skillrev.js");
