import {
  type Command,
  type CommandUnknownOpts,
  InvalidArgumentError,
  Option,
} from "@commander-js/extra-typings";
import { gateFailures } from "../catalog/gate.ts";
import type { Progress } from "../catalog/scan.ts";
import { UserError } from "../core/errors.ts";
import { jsonDocument } from "../report/json.ts";
import type { Shard } from "../workflows/triage/conclude.ts";
import type { TriageOutcome } from "../workflows/triage/triage.ts";
import { printNotice, withInterrupt, withProgress } from "./console.ts";
import { EXIT, type ExitCode, type Finish, type GateFlags } from "./exit.ts";
import { ciRenderers, finishGate, printFailures } from "./findings.ts";
import { points, wholeNumber } from "./flag_values.ts";
import {
  type BaselineFlags,
  CI_FORMATS,
  concurrencyOption,
  examples,
  minScoreOption,
  withBaseline,
  withCatalogFlags,
  withGate,
  withOutput,
} from "./options.ts";
import { emit, type OutputFlags } from "./output.ts";

const FORMATS = [...CI_FORMATS, "html"] as const;
/** The flags that decide what is read, and where its reviews are kept. */
const SOURCE_FLAGS = {
  ref: "--ref",
  worktree: "--worktree",
  allFiles: "--all-files",
  policy: "--policy",
  config: "--config",
} as const;

export function addTriage(program: Command, finish: Finish): void {
  const command = program.command("triage")
    .description("review many skills, and list those to fix or read")
    .argument("[paths...]", "folders or skill ids; default: the current folder")
    .option("--no-cache", "review every skill again, and keep no record for the next run")
    .option("--resume", "has no effect: unchanged skills always come from the cache")
    .addOption(
      new Option("--changed <base>", "only skills that the change edits or breaks, under the base's settings")
        .conflicts(["worktree", "writeBaseline"]),
    )
    .addOption(minScoreOption())
    .addOption(maxDropOption())
    .addOption(concurrencyOption())
    .option("--max-skills <n>", "stop after the first n skills, by id", wholeNumber)
    .addOption(
      new Option("--shard <i/n>", "review only the i-th of n parts, for triage merge").argParser(shardOf)
        .conflicts(["maxSkills", "writeBaseline"]),
    )
    .addHelpText(
      "after",
      examples("triage --output html=triage.html", "triage skills --changed origin/main --fail-on error"),
    );
  withOutput(withBaseline(withGate(withCatalogFlags(command), "never")), FORMATS).action(
    async (paths, flags) => {
      if (flags.maxDrop !== undefined && flags.changed === undefined) {
        throw new UserError("--max-drop needs an earlier version to compare with", "Add --changed <base>");
      }
      const { triage } = await import("../workflows/triage/triage.ts");
      const progress: Progress = (total, action) => withProgress("Reviewing", total, action);
      const asked = { paths, flags: sourceArguments(flags) };
      const outcome = await withInterrupt((signal) => triage(paths, { ...flags, asked, signal, progress }));
      finish(await report(flags, withJudgeScope(outcome, flags.resultDir)));
    },
  );
  addMerge(command, finish);
}

/** `semantic prepare` has no `--changed`, so it is given the skills by name. */
function withJudgeScope(outcome: TriageOutcome, resultDir: string | undefined): TriageOutcome {
  const { queue, summary, asked: { paths, flags } } = outcome;
  const unsure = queue.filter(({ triage }) => triage.next === "judge").map(({ skillId }) => skillId);
  const place = resultDir === undefined ? [] : ["--result-dir", resultDir];
  return { ...outcome, judgeScope: [...summary.changes ? unsure : paths, ...flags, ...place] };
}

function sourceArguments(flags: Partial<Record<keyof typeof SOURCE_FLAGS, string | boolean>>): string[] {
  return Object.entries(SOURCE_FLAGS).flatMap(([key, flag]) => {
    const value = flags[key as keyof typeof SOURCE_FLAGS];
    return typeof value === "string" ? [flag, value] : value ? [flag] : [];
  });
}

function maxDropOption(): Option<"--max-drop <n>", undefined, undefined, number> {
  return new Option("--max-drop <n>", "under --changed, exit 1 if a skill loses more points").argParser(
    points,
  );
}

function shardOf(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) {
    throw new InvalidArgumentError("Give a part and the number of parts, such as 1/4.");
  }
  return { index, count };
}

function addMerge(triage: CommandUnknownOpts, finish: Finish): void {
  const command = triage.command("merge")
    .description("put the shards of one run together, and add the catalog findings")
    .argument("<shards...>", "their result folders, or a folder that holds those")
    .option("--result-dir <dir>", "keep the merged results here, outside the repository")
    .addOption(minScoreOption())
    .addOption(maxDropOption())
    .addHelpText("after", examples("triage merge ../shards --fail-on error --output html=triage.html"));
  withOutput(withBaseline(withGate(command, "never")), FORMATS).action(async (paths, flags) => {
    const { merge } = await import("../workflows/triage/merge.ts");
    const outcome = await merge(paths, { ...flags, cwd: Deno.realPathSync(".") });
    finish(await report(flags, withJudgeScope(outcome, flags.resultDir)));
  });
}

async function report(
  flags: OutputFlags<typeof FORMATS[number]> & GateFlags & BaselineFlags,
  outcome: TriageOutcome,
): Promise<ExitCode> {
  const { summary, queue, coverage } = outcome;
  const { scoreGates, stopState } = summary;
  const { allFindings, isComplete } = await import("../workflows/triage/summary.ts");
  const findings = allFindings(queue, summary);
  const failures = gateFailures(findings, flags, scoreGates);
  const json = (): string => jsonDocument(summary);
  if (flags.format === "json" && !flags.output) emit({ ...flags, format: "json", output: [] }, { json });
  else {
    // The other formats load the table library and the page, which a cached run would feel.
    const { failedScores, triageForCi, triageHtml, triageMarkdown, triageText } = await import(
      "../workflows/triage/formats.ts"
    );
    emit(flags, {
      text: (screen) => triageText(screen, outcome, flags.failOn, failures),
      json,
      markdown: () => triageMarkdown(outcome, failures),
      html: () => triageHtml(outcome, failures),
      ...ciRenderers(() => triageForCi(outcome), () => failedScores(outcome)),
    });
  }
  for (const notice of outcome.notices) printNotice(notice);
  if (stopState === "interrupted") return EXIT.interrupted;
  const code = await finishGate(flags, {
    findings,
    failures,
    complete: isComplete(summary),
    coverage,
    scoreGates,
  });
  printFailures(failures);
  return code;
}
