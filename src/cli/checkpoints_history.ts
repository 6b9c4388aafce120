import type { Command } from "@commander-js/extra-typings";
import type { FeedbackEvent } from "../workflows/assess/feedback/history.ts";
import { jsonDocument } from "../report/json.ts";
import { printNotice, printResult } from "./console.ts";
import { wholeNumber } from "./flag_values.ts";
import { examples, type FolderFlags, withOutput } from "./options.ts";
import { emit } from "./output.ts";

const RESULT_DIR = ["--result-dir <dir>", "the folder that assess was given"] as const;

export function addHistoryCommands(checkpoints: Command): void {
  for (const [kind, meaning] of [["dismiss", "noise"], ["confirm", "real"]] as const) {
    checkpoints.command(kind)
      .description(`record that a checkpoint's finding was ${meaning}`)
      .argument("<skill/id>", "the checkpoint")
      .option("--reason <text>", "why")
      .option(...RESULT_DIR)
      .addHelpText("after", examples(`checkpoints ${kind} widget-repo/WR-01`))
      .action((checkpoint, flags) => record({ kind, checkpoint, reason: flags.reason }, flags));
  }
  checkpoints.command("missed")
    .description("record a defect that no checkpoint caught")
    .argument("<skill>", "the skill that should have caught it")
    .argument("<defect>", "what went wrong")
    .option("--checkpoint <id>", "the checkpoint that came closest")
    .option(...RESULT_DIR)
    .addHelpText("after", examples("checkpoints missed widget-repo 'The release lacked its licence file'"))
    .action((skill, defect, flags) =>
      record({ kind: "missed", skill, defect, checkpoint: flags.checkpoint }, flags)
    );

  const command = checkpoints.command("calibrate")
    .description("list checkpoints that never fire, are mostly dismissed, or missed a defect")
    .argument("[skills...]", "default: all in the history")
    .option("--runs <n>", "how many quiet runs make a checkpoint idle", wholeNumber, 10)
    .option(...RESULT_DIR)
    .addHelpText("after", examples("checkpoints calibrate widget-repo --runs 20"));
  withOutput(command, ["text", "json"]).action(async (skills, flags) => {
    const { calibrateSkills, calibrationText } = await import("../workflows/assess/feedback/mod.ts");
    const cwd = Deno.realPathSync(".");
    const { calibration, damaged } = calibrateSkills(skills, flags.runs, { ...flags, cwd });
    emit(flags, {
      text: (screen) => calibrationText(screen, calibration),
      json: () => jsonDocument(calibration),
    });
    if (damaged > 0) printNotice(`${damaged} files of the history could not be read`);
  });
}

async function record(
  event: FeedbackEvent,
  { resultDir }: FolderFlags,
): Promise<void> {
  const { recordFeedback } = await import("../workflows/assess/feedback/mod.ts");
  recordFeedback(event, { cwd: Deno.realPathSync("."), resultDir });
  printResult("Recorded.\n");
}
