// Times the gate of the compiled binary against its start-up, and against the size of the spec.
// Usage: deno task bench:coherence
import { dirname, join } from "node:path";
import { scratchFolder } from "../lib/data.ts";
import { compare, measure, type Measurement, printRatios } from "../lib/measure.ts";
import { BINARY, must } from "../lib/project.ts";

const LINKS = "| Class | Id | Counterparts | Verdict | Notes |\n|---|---|---|---|---|\n";

/** A spec on a branch, with five rows for each story. A misquoted one needs a hint for every criterion. */
async function gateOn(stories: number, misquoted = false): Promise<() => Promise<Measurement>> {
  const each = (text: (n: number) => string): string =>
    Array.from({ length: stories }, (_, at) => `${text(at + 1)}\n`).join("");
  const criterion = (n: number): string => `Given lamp ${n}, when dawn comes, then it goes dark`;
  const files = {
    intake: each((n) => `- Lamp ${n} is off by day.`),
    specs: `## Functional Requirements\n${each((n) => `- **FR-${n}:** Lamp ${n} goes dark.`)}`,
    stories: each((n) => `## Story ${n}: Lamp\n**Requirement:** FR-${n}\n### Happy Path\n- ${criterion(n)}`),
    plans: each((n) => `### Task ${n}: Relay\n**Story:** ${n}\n**Done when:**\n- Relay ${n} opens at dawn.`),
    coherence: LINKS + each((n) =>
      [
        `| outcome | outcome-${n} | story-${n} | covered | Lamp ${n} is off by day. |`,
        `| fr | fr-${n} | story-${n} | covered | |`,
        `| story | story-${n} | task-${n} | covered | |`,
        `| task | task-${n} | story-${n} | covered | |`,
        `| criterion | Story ${n} happy: ${criterion(n)} | ${n} | covered | Relay ${n} ${
          misquoted ? "closes" : "opens"
        } | diff-local |`,
      ].join("\n")
    ),
  };
  const cwd = scratchFolder();
  const git = ["git", "-C", cwd, "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"];
  await must([...git, "init", "--quiet", "--initial-branch=main"]);
  await must([...git, "commit", "--quiet", "--allow-empty", "--message=base"]);
  for (const [folder, text] of Object.entries(files)) {
    const path = join(cwd, ".docs", folder, "lamps.md");
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text);
  }
  return () => measure([BINARY, "coherence", "validate", "lamps"], { cwd }, misquoted ? 1 : 0);
}

console.log((await must([BINARY, "--version"])).trim());
const results = await compare(9, {
  "start-up": () => measure([BINARY, "--version"], {}),
  "100 rows": await gateOn(20),
  "1,000 rows": await gateOn(200),
  "10,000 rows": await gateOn(2000),
  "1,000 rows, misquoted": await gateOn(200, true),
  "10,000 rows, misquoted": await gateOn(2000, true),
});
printRatios(results, results["start-up"]);
