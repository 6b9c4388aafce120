import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { CheckResult } from "../workflows/check/run.ts";
import type { CheckReport, NextReport } from "../workflows/check/report.ts";
import type { TestCommand } from "../workflows/check/test_command.ts";
import { UserError } from "../core/errors.ts";
import { jsonDocument } from "../report/json.ts";
import { nearMiss } from "../text/nearest.ts";
import { addTaskCommands, taskOptions } from "./check_task.ts";
import { printNotice, withInterrupt } from "./console.ts";
import { EXIT, type ExitCode, type Finish } from "./exit.ts";
import { ALLOW_INCOMPLETE, emitPacket, reportOutcomes, withJudging } from "./judging.ts";
import { seconds } from "./flag_values.ts";
import { examples, withJudge, withOutput, withTaskFlags } from "./options.ts";
import { emit, type OutputFlags } from "./output.ts";

const FORMATS = ["text", "json", "markdown"] as const;
const CHECKPOINT_NAMES = [
  "post-plan",
  "mid-exec",
  "post-exec",
  "skill-review",
  "skill-deep-review",
  "audit-validate",
] as const;
const RESULT_DIR = ["--result-dir <dir>", "keep packets and judgments here"] as const;
const TEST = [
  "--test <command>",
  "run the project's tests with this shell command; a failure is NEEDS_FIX",
  testLine,
] as const;
const TEST_TIMEOUT = ["--test-timeout <seconds>", "the time for the tests", seconds, 1800] as const;
const REQUIRE_TESTS = [
  "--require-tests",
  "exit 3 and pass no work whose tests skillrev has not seen",
] as const;

const ABOUT = `
This is not the linter: to find faults in skills, run skillrev lint.
--checkpoint names a gate in a task's life, such as post-plan. It has nothing to
do with a skill's checkpoints.yaml, which is for assess and checkpoints.
If a judge is needed, this writes a packet and exits 3; --json and
--format markdown print it.
`;

export function addCheck(program: Command, finish: Finish): void {
  const command = program.command("check")
    .description("give a verdict on a task's plan or work, or on a text (the linter is lint)")
    .argument("[focus]", "what a review of a text should look at most")
    .addOption(
      new Option("--checkpoint <name>", "the gate to pass; without it, the text in --target is reviewed")
        .choices(
          CHECKPOINT_NAMES,
        ),
    )
    .option("--target <file>", "the text, or - for standard input; or the skill")
    .option("--type <type>", "what the text is: plan, fix, design or code; or a task type such as ml")
    .option(...TEST)
    .option(...TEST_TIMEOUT)
    .option(...REQUIRE_TESTS)
    .option(...RESULT_DIR)
    .option(...ALLOW_INCOMPLETE)
    .addHelpText(
      "after",
      ABOUT +
        examples(
          "check init rate-limit",
          "check next --judge llm --test 'npm test'",
          "check --checkpoint mid-exec --judge llm --test 'npm test'",
          'check "error handling" --target design.md --type design',
        ),
    );
  withOutput(withJudge(withTaskFlags(command)), FORMATS).action(async (focus, flags) => {
    if (focus !== undefined && flags.target === undefined && flags.checkpoint === undefined) {
      const meant = nearMiss(focus, [...CHECKPOINT_NAMES, ...command.commands.map((sub) => sub.name())]);
      const spelling = CHECKPOINT_NAMES.some((name) => name === meant) ? `--checkpoint ${meant}` : meant;
      if (meant) throw new UserError(`"${focus}" is no subcommand`, `Did you mean check ${spelling}?`);
    }
    const { runCheck } = await import("../workflows/check/run.ts");
    const result = await withJudging(
      flags,
      ({ judge }, signal) => runCheck({ ...taskOptions(flags), focus, test: testOf(flags, signal) }, judge),
    );
    finish(await show(flags, result));
  });
  addNext(command as unknown as Command, finish);
  addImport(command as unknown as Command, finish);
  addTaskCommands(command as unknown as Command, finish);
}

function testLine(text: string): string {
  // A shell exits 0 for an empty line, as it would for an unset "$TESTS".
  if (text.trim() === "") throw new InvalidArgumentError("Give the command that runs the tests.");
  return text;
}

function testOf(flags: { test?: string; testTimeout: number }, signal: AbortSignal): TestCommand | undefined {
  const { test: command, testTimeout: timeoutSeconds } = flags;
  return command === undefined
    ? undefined
    : { command, timeoutSeconds, timeoutFlag: "--test-timeout", signal };
}

function addNext(check: Command, finish: Finish): void {
  const command = check.command("next")
    .description("review the task's plan or work, whichever is due, and move on if it passes")
    .option(...TEST)
    .option(...TEST_TIMEOUT)
    .option(...REQUIRE_TESTS)
    .option(...RESULT_DIR)
    .option(...ALLOW_INCOMPLETE)
    .addHelpText(
      "after",
      "\nIf the next step is yours, this names it, changes nothing and exits 3.\n" +
        examples("check next --judge llm --test 'npm test'"),
    );
  withOutput(withJudge(withTaskFlags(command)), FORMATS).action(async (flags) => {
    const { runNext } = await import("../workflows/check/next.ts");
    const result = await withJudging(
      flags,
      ({ judge }, signal) => runNext({ ...taskOptions(flags), test: testOf(flags, signal) }, judge),
    );
    finish(await ("next" in result ? showNext(flags, result.next) : show(flags, result)));
  });
}

async function showNext(flags: OutputFlags<typeof FORMATS[number]>, report: NextReport): Promise<ExitCode> {
  const { nextText } = await import("../workflows/check/text_report.ts");
  const { nextMarkdown } = await import("../workflows/check/records.ts");
  emit(flags, {
    text: (screen) => nextText(screen, report),
    json: () => jsonDocument(report),
    markdown: () => nextMarkdown(report),
  });
  const { review, done, stopped, status } = report;
  if (stopped) return EXIT.incomplete;
  if (review) return await verdictExit(review);
  return done.length > 0 || status === "satisfied" ? EXIT.ok : EXIT.incomplete;
}

async function verdictExit({ verdict }: CheckReport): Promise<ExitCode> {
  const { passes } = await import("../workflows/check/decide/verdict.ts");
  return verdict === null ? EXIT.incomplete : passes(verdict) ? EXIT.ok : EXIT.failed;
}

function addImport(check: Command, finish: Finish): void {
  const command = check.command("import")
    .description("verify an answer, give the verdict, move the task and commit its files")
    .requiredOption("--input <file>", "the answer, or - for standard input")
    .option("--target <file>", "where the text or the skill is now, if it has moved")
    .option(...REQUIRE_TESTS)
    .option(...RESULT_DIR)
    .option(...ALLOW_INCOMPLETE)
    .addHelpText("after", examples("check import --input answer.json"));
  withOutput(withTaskFlags(command), FORMATS).action(async (flags) => {
    const reply = (await import("../judgment/inputs.ts")).onlyReplyAt(flags.input);
    // Standard input is read first, while Ctrl-C still ends the command at once.
    const bytes = reply.read();
    const { importCheckAnswer } = await import("../workflows/check/run.ts");
    const result = await withInterrupt(() =>
      importCheckAnswer({ ...reply, read: () => bytes }, taskOptions(flags))
    );
    finish(await show(flags, result));
  });
}

async function show(flags: OutputFlags<typeof FORMATS[number]>, result: CheckResult): Promise<ExitCode> {
  if ("outcome" in result) return await reportOutcomes(flags, [result.outcome]);
  const { checkText, packetText } = await import("../workflows/check/text_report.ts");
  if ("packet" in result) {
    const { checkpoint, name, notes } = result.packet.subject;
    await emitPacket(
      flags,
      result.packet,
      (screen) => packetText(screen, `${checkpoint}: ${name}`, result.files),
    );
    for (const note of notes) printNotice(note);
    return EXIT.incomplete;
  }
  const { report } = result;
  const { analysisText } = await import("../workflows/check/records.ts");
  emit(flags, {
    text: (screen) => checkText(screen, report),
    json: () => jsonDocument(report),
    markdown: () => analysisText(undefined, report),
  });
  return await verdictExit(report);
}
