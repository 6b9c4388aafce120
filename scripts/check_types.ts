// Type-checks every source file, also those that nothing imports, and no test.
import { filesBelow, must } from "./lib/project.ts";

const sources = ["main.ts", ...filesBelow("src"), ...filesBelow("scripts")]
  .filter((path) => path.endsWith(".ts") && !path.endsWith("_test.ts"));
await must([Deno.execPath(), "check", "--quiet", "--frozen", ...sources]);
console.log(`Type-checked ${sources.length} files`);
