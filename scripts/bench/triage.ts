// Times the compiled binary on the published catalog against the floor: reading and hashing every blob.
// Usage: deno task bench <data folder>
import { join } from "node:path";
import { scratchFolder, stageCatalog } from "../lib/data.ts";
import { compare, measure, printRatios } from "../lib/measure.ts";
import { BINARY, must } from "../lib/project.ts";

const FLOOR = "git ls-files --stage | cut -d' ' -f2 | git cat-file --batch --buffer | sha256sum";

const cwd = await stageCatalog();
// A copy of the binary, with nothing but Git on its PATH.
const home = scratchFolder();
const binary = join(home, "skillrev");
Deno.copyFileSync(BINARY, binary);
Deno.symlinkSync((await must(["sh", "-c", "command -v git"])).trim(), join(home, "git"));
const isolated = { cwd, clearEnv: true, env: { PATH: home } };
const folder = ["--result-dir", join(home, "results")];

console.log((await must([binary, "--version"])).trim());
const results = await compare(5, {
  "floor": () => measure(["sh", "-c", FLOOR], { cwd }),
  "triage": () => measure([binary, "triage", ...folder], isolated),
  "triage --resume": () => measure([binary, "triage", "--resume", ...folder], isolated),
  "semantic prepare": () => measure([binary, "semantic", "prepare", ...folder], isolated),
  "review, one skill": () => measure([binary, "review", "brainstorming", ...folder], isolated),
});
printRatios(results, results.floor);
