import { type Command, Option } from "@commander-js/extra-typings";
import { gateFailures } from "../catalog/gate.ts";
import type { Progress } from "../catalog/scan.ts";
import { attempt, UserError } from "../core/errors.ts";
import { jsonDocument } from "../report/json.ts";
import type { LintOutcome, LintRequest } from "../workflows/lint/lint.ts";
import { printNotice, withInterrupt, withProgress } from "./console.ts";
import { EXIT, type ExitCode, type Finish, type GateFlags } from "./exit.ts";
import { ciRenderers, finishGate, printFailures } from "./findings.ts";
import { count } from "./flag_values.ts";
import {
  type BaselineFlags,
  CI_FORMATS,
  concurrencyOption,
  examples,
  withBaseline,
  withGate,
  withOutput,
  withRuleFlags,
} from "./options.ts";
import { emit, type OutputFlags, wantsFormat } from "./output.ts";

interface ReportFlags extends OutputFlags<typeof CI_FORMATS[number]>, GateFlags, BaselineFlags {
  diff?: boolean;
  watch?: boolean;
}

const NOT_ON_DISK = ["staged", "ref"];

export function addLint(program: Command, finish: Finish): void {
  const command = program.command("lint")
    .description("find what is broken in skills, and fix what can be fixed")
    .argument("[paths...]", "folders, files or skill ids; default: the current folder")
    .addOption(new Option("--fix", "apply the safe fixes").conflicts([...NOT_ON_DISK, "watch"]))
    .addOption(
      new Option("--unsafe-fixes", "apply the fixes that guess or grant something too").conflicts([
        ...NOT_ON_DISK,
        "watch",
      ]),
    )
    .addOption(
      new Option("--diff", "show the fixes as a diff, and change nothing").conflicts("writeBaseline"),
    )
    .addOption(new Option("--staged", "read the Git index, not the work tree").conflicts("ref"))
    .option("--ref <commit>", "read a commit, not the work tree")
    .addOption(
      new Option("--changed <base>", "only skills that the change edits or breaks, under the base's settings")
        .conflicts("writeBaseline"),
    )
    .addOption(
      new Option("--watch", "lint again whenever a file changes").conflicts(["ref", "writeBaseline"]),
    )
    .option("--max-findings <n>", "how many findings the text report shows, worst first", count, 200)
    .option("--no-cache", "lint every skill again, and keep no result for the next run")
    .addOption(concurrencyOption())
    .addHelpText(
      "after",
      examples("lint", "lint skills/pdf --fix", "lint --changed origin/main --format github"),
    );
  withOutput(withBaseline(withGate(withRuleFlags(command), "error")), CI_FORMATS).action(
    async (paths, flags) => {
      const { lint } = await import("../workflows/lint/lint.ts");
      const { fix, unsafeFixes: unsafe = false, diff } = flags;
      const progress: Progress = (total, action) => withProgress("Linting", total, action);
      await withInterrupt(async (signal) => {
        const request: LintRequest = {
          ...flags,
          fixes: fix || unsafe || diff ? { unsafe, write: !diff } : undefined,
          shown: wantsFormat(flags, "text") && !diff ? flags.maxFindings : 0,
          signal,
          progress,
        };
        const outcome = await lint(paths, request);
        if (!flags.watch) return finish(await report(flags, outcome));
        await keepLinting(flags, outcome.root, signal, () => lint(paths, request));
        finish(EXIT.interrupted);
      });
    },
  );
}

async function report(flags: ReportFlags, outcome: LintOutcome): Promise<ExitCode> {
  const { findings, unchecked } = outcome.report;
  const failures = gateFailures(findings, flags);
  const json = (): string => jsonDocument(outcome.report);
  if (flags.format === "json" && !flags.output) emit({ ...flags, format: "json", output: [] }, { json });
  else {
    // The other formats load every rule and the table library, which takes a tenth of a cached run.
    const { lintForCi, lintMarkdown, lintText } = await import("../workflows/lint/formats.ts");
    const diff = flags.diff ? await import("../workflows/lint/diff.ts") : undefined;
    emit(flags, {
      text: (screen) => diff ? diff.fixesDiff(screen, outcome.fixes) : lintText(screen, outcome),
      json,
      markdown: () => lintMarkdown(outcome.report, failures),
      ...ciRenderers(() => lintForCi(outcome)),
    });
  }
  if (flags.diff && outcome.fixes.length === 0) printNotice("there is nothing to fix");
  for (const notice of outcome.notices) printNotice(notice);
  for (const refusal of outcome.refusals) printNotice(refusal, "error");
  const complete = unchecked.length === 0;
  const code = await finishGate(flags, { findings, failures, complete, coverage: outcome.coverage });
  if (outcome.refusals.length > 0) return EXIT.unusable;
  // The report ends on its count of errors, which needs no explaining.
  if (flags.failOn !== "error" && !flags.watch) printFailures(failures);
  return code;
}

/** Prints only what differs from the last time, so that writing a report into the project starts no loop. */
async function keepLinting(
  flags: ReportFlags & { config?: string; baseline?: string },
  root: string,
  signal: AbortSignal,
  run: () => Promise<LintOutcome>,
): Promise<void> {
  const { watch } = await import("../workflows/lint/watch.ts");
  let last: string | undefined;
  const folder = Deno.cwd();
  const runInFolder = async (): Promise<LintOutcome> => {
    // A switch of branches may remove the folder and make it again.
    attempt(`enter ${folder}`, () => Deno.chdir(folder));
    return await run();
  };
  const named = [flags.config, flags.baseline].filter((path) => path !== undefined);
  await watch(root, named, signal, async () => {
    // A file is often broken for a moment while it is being edited.
    const outcome = await runInFolder().catch((error) =>
      error instanceof UserError ? error : Promise.reject(error)
    );
    const state = outcome instanceof UserError
      ? outcome.message
      : jsonDocument({ ...outcome.report, cacheHits: 0 });
    if (state === last) return;
    last = state;
    if (outcome instanceof UserError) printNotice(outcome.message, "error");
    else await report(flags, outcome);
    printNotice("watching for changes; Ctrl-C stops");
  });
}
