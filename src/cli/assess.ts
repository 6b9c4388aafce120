import type { Command } from "@commander-js/extra-typings";
import { jsonDocument } from "../report/json.ts";
import { withInterrupt, withProgress } from "./console.ts";
import { type Finish, gateExit } from "./exit.ts";
import { examples, withGate, withOutput, withWorkbenchFlags } from "./options.ts";
import { emit } from "./output.ts";

export function addAssess(program: Command, finish: Finish): void {
  const command = program.command("assess")
    .description("check this project against its skills' checkpoints")
    .argument("[names...]", "skills or review domains; default: all")
    .option("--mechanical-only", "leave the reviews out")
    .option("--verbose", "also list what passed, was skipped or is pending")
    .addHelpText("after", examples("assess", "assess --skills ~/skills --mechanical-only --allow-run php"));
  withOutput(withGate(withWorkbenchFlags(command), "error"), ["text", "json"]).action(
    async (names, flags) => {
      const { assessmentOf, assessmentText, openSeverities, runSkills, withWorkbench } = await import(
        "../assess/mod.ts"
      );
      await withInterrupt((signal) =>
        withWorkbench(names, flags, signal, async (bench) => {
          const runs = await withProgress("Assessing", bench.skills.length, (report) =>
            runSkills(bench, report));
          const assessment = assessmentOf(bench, runs, flags.failOn);
          emit(flags, {
            text: (screen) =>
              assessmentText(screen, assessment, flags.verbose ?? false),
            json: () =>
              jsonDocument(assessment),
          });
          const { failed, unchecked } = openSeverities(assessment);
          finish(gateExit(flags, failed, unchecked));
        })
      );
    },
  );
}
