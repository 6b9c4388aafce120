// The subcommands of `check` that need no judge.
import { Argument, type Command, Option } from "@commander-js/extra-typings";
import { EXEMPTIONS, FIX_STEPS } from "../workflows/check/decide/fix_protocol.ts";
import { STATUSES } from "../workflows/check/decide/statuses.ts";
import type { StatusReport } from "../workflows/check/report.ts";
import type { TaskOptions } from "../workflows/check/task/task.ts";
import { jsonDocument } from "../report/json.ts";
import { plain, withoutWorkflowCommands } from "../report/terminal.ts";
import { printNotice, printToStderr, withInterrupt } from "./console.ts";
import { EXIT, type Finish } from "./exit.ts";
import { ALLOW_INCOMPLETE } from "./judging.ts";
import { count, seconds } from "./flag_values.ts";
import { examples, withOutput, withTaskFlags } from "./options.ts";
import { emit, type OutputFlags } from "./output.ts";

const FORMATS = ["text", "json"] as const;

export function addTaskCommands(check: Command, finish: Finish): void {
  for (const add of [addInit, addStatus, addFix, addStage, addBudget]) add(check, finish);
}

export function taskOptions<Flags extends { commit: boolean }>(flags: Flags): Flags & TaskOptions {
  return { ...flags, cwd: Deno.cwd(), notify: printNotice };
}

/** Ctrl-C waits for `action` to end, so that the task's lock is always released. */
async function showStatus(
  flags: OutputFlags<typeof FORMATS[number]>,
  action: (check: typeof import("../workflows/check/mod.ts")) => Promise<StatusReport>,
): Promise<void> {
  const check = await import("../workflows/check/mod.ts");
  const report = await withInterrupt(() => action(check));
  emit(flags, { text: (screen) => check.statusText(screen, report), json: () => jsonDocument(report) });
}

function addInit(check: Command): void {
  const command = check.command("init")
    .description("create a task in <name>/.working, with the status planning")
    .argument("<name>", "letters, digits, _ and -")
    .option("--type <type>", "such as software, documentation or data-pipeline|ml", "")
    .option("--no-commit", "write the task's files, and commit nothing")
    .addHelpText("after", examples("check init rate-limit --type software"));
  withOutput(command, FORMATS).action((name, flags) =>
    showStatus(flags, ({ createTask }) => createTask(name, flags.type, taskOptions(flags)))
  );
}

function addStatus(check: Command): void {
  const command = check.command("status")
    .description("show where the task stands and what comes next")
    .addOption(new Option("--set <status>", "move it, where no verdict is needed for that").choices(STATUSES))
    .addHelpText("after", examples("check status", "check status --set executing"));
  withOutput(withTaskFlags(command), FORMATS).action((flags) =>
    showStatus(flags, ({ taskStatus }) => taskStatus(taskOptions(flags), flags.set))
  );
}

function addStage(check: Command): void {
  const example = examples("check stage close");
  const command = check.command("stage").description("close an accepted stage").addHelpText("after", example)
    .command("close").description("after ACCEPT, add the stage to the task's history").option(
      ...ALLOW_INCOMPLETE,
    ).addHelpText(
      "after",
      example,
    );
  withOutput(withTaskFlags(command), FORMATS).action((flags) =>
    showStatus(flags, ({ closeTaskStage }) => closeTaskStage(taskOptions(flags)))
  );
}

function addFix(check: Command, finish: Finish): void {
  const command = check.command("fix")
    .description("run your test, and record a step of a finding's fix")
    .addArgument(new Argument("<step>", "red must fail; green and suite must pass").choices(FIX_STEPS))
    .argument("<command...>", "the test, after --")
    .requiredOption("--finding <id>", "such as F1")
    .addOption(
      new Option("--exempt <kind>", "with suite: the fix is only this, and needs no test of its own").choices(
        EXEMPTIONS,
      ),
    )
    .option("--timeout <seconds>", "the time for the test", seconds, 1800)
    .addHelpText(
      "after",
      examples("check fix red --finding F1 -- npm test limiter", "check fix suite --finding F1 -- npm test"),
    );
  withOutput(withTaskFlags(command), FORMATS).action(async (step, test, flags) => {
    const { fixText, runFixStep } = await import("../workflows/check/mod.ts");
    const { finding, exempt, timeout: timeoutSeconds } = flags;
    const { report, tail } = await withInterrupt((signal) =>
      runFixStep(taskOptions(flags), {
        step,
        finding,
        exempt,
        command: test,
        timeoutSeconds,
        timeoutFlag: "--timeout",
        signal,
      })
    );
    printToStderr(withoutWorkflowCommands(tail.map((line) => `│ ${plain(line)}\n`).join("")));
    emit(flags, { text: (screen) => fixText(screen, report), json: () => jsonDocument(report) });
    finish(report.ok ? EXIT.ok : EXIT.failed);
  });
}

function addBudget(check: Command): void {
  const command = check.command("budget")
    .description("how many rounds a review may take: from the task's diff, or from the figures given")
    .option("--files <n>", "changed files", count)
    .option("--lines <n>", "lines added and removed", count)
    .option("--dirs <n>", "folders that hold a changed file, without the root", count)
    .option("--type <type>", "the task's type")
    .addOption(
      new Option("--checkpoint <name>", "default: the one that the status calls for").choices(
        ["post-plan", "mid-exec", "post-exec"] as const,
      ),
    )
    .option("--task <name>", "the task's name or folder, if it is not the nearest")
    .addHelpText(
      "after",
      examples("check budget", "check budget --files 6 --lines 201 --dirs 4 --type software"),
    );
  withOutput(command, ["json", "text"]).action(async (flags) => {
    const { reviewBudget } = await import("../workflows/check/mod.ts");
    const budget = await reviewBudget(taskOptions({ ...flags, commit: false }));
    emit(flags, {
      json: () => jsonDocument({ schemaVersion: 1, ...budget }),
      text: () => `${budget.max_rounds}\n`,
    });
  });
}
