import type { Command } from "@commander-js/extra-typings";
import { printResult } from "./console.ts";
import { pickNamed } from "./named.ts";
import { examples } from "./options.ts";

export function addRubric(program: Command): void {
  program.command("rubric")
    .description("list the built-in rubrics, or print one")
    .argument("[name]", "a rubric's name")
    .addHelpText("after", examples("rubric skill-quality"))
    .action(async (name) => {
      const { RUBRICS } = await import("./rubrics.ts");
      printResult(
        name === undefined ? `${Object.keys(RUBRICS).join("\n")}\n` : pickNamed("rubric", RUBRICS, name),
      );
    });
}
