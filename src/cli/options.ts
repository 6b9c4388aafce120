// Flags that several commands share. This file and the command definitions load at every start,
// so they import the code that does the work only inside their actions.
import { type Command, InvalidArgumentError, Option, type OptionValues } from "@commander-js/extra-typings";
import type { SkillSources } from "../workflows/assess/discover.ts";
import type { AssessFlags } from "../workflows/assess/context.ts";
import type { ProfileFlags } from "../workflows/coherence/profile.ts";
import type { ChangeFlags } from "../workflows/coherence/project.ts";
import type { SuiteFlags } from "../workflows/triggers/suite.ts";
import { CLIENT_IDS, type ClientId } from "../clients/ids.ts";
import { type FailOn, SEVERITIES } from "../engine/finding.ts";
import type { CatalogRequest } from "../catalog/catalog.ts";
import type { ReviewFlags } from "../catalog/options.ts";
import type { GateFlags } from "./exit.ts";
import { clientList, folder, points, reportPath, seconds, wholeNumber } from "./flag_values.ts";
import type { OutputFlags } from "./output.ts";

/** A command, with more flags. Commander cannot infer them through a generic function. */
type With<Args extends unknown[], Flags extends OptionValues, More> = Command<
  Args,
  { [Key in keyof (Flags & More)]: (Flags & More)[Key] }
>;

type AnyOption = Option<string, unknown, unknown, unknown, boolean, unknown>;

export interface FolderFlags {
  resultDir?: string;
}

export function examples(...lines: string[]): string {
  return `\n${lines.length > 1 ? "Examples" : "Example"}:\n${
    lines.map((line) => `  skillrev ${line}`).join("\n")
  }`;
}

function adding<Args extends unknown[], Flags extends OptionValues, More>(
  command: Command<Args, Flags>,
  options: readonly AnyOption[],
): With<Args, Flags, More> {
  for (const option of options) command.addOption(option);
  return command as unknown as With<Args, Flags, More>;
}

export const CI_FORMATS = ["text", "json", "markdown", "sarif", "code-scanning", "github"] as const;

/** The first format is the default. */
export function withOutput<Args extends unknown[], Flags extends OptionValues, const Format extends string>(
  command: Command<Args, Flags>,
  formats: readonly Format[],
): With<Args, Flags, OutputFlags<Format>> {
  const parseOutput = (text: string, earlier: unknown): unknown[] => {
    const [, name, path = text] = /^([a-z]+|code-scanning)=(.*)$/s.exec(text) ?? [];
    if (name !== undefined && !formats.some((format) => format === name)) {
      throw new InvalidArgumentError(`The formats are ${formats.join(", ")}.`);
    }
    return [...earlier as unknown[] ?? [], { format: name, path: reportPath(path) }];
  };
  return adding(command, [
    new Option("--format <format>", "the form of the report").choices(formats).default(formats[0]),
    new Option("--json", "short for --format json").implies({ format: "json" }),
    new Option("--output <[format=]file>", "write the report to a file; may repeat").argParser(parseOutput),
  ]);
}

export function withGate<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  failOn: FailOn,
): With<Args, Flags, GateFlags> {
  return adding(command, [
    new Option("--fail-on <severity>", "exit 1 at or above this severity").choices([...SEVERITIES, "never"])
      .default(failOn),
    new Option("--allow-incomplete", "exit 0, not 3, when something was not checked"),
  ]);
}

export interface BaselineFlags {
  baseline?: string;
  writeBaseline?: string;
}

export function withBaseline<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, BaselineFlags> {
  return adding(command, [
    new Option("--baseline <file>", "fail only on findings that this file does not hold"),
    new Option("--write-baseline <file>", "accept today's findings, and list them in this file").argParser(
      reportPath,
    ),
  ]);
}

/** Where skills are read from, how they are reviewed, and where results go. */
export function withCatalogFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, CatalogRequest & FolderFlags> {
  return adding(command, [
    new Option("--ref <commit>", "read a commit, not the Git index"),
    new Option("--worktree", "read plain folders; the default outside a repository").conflicts("ref"),
    ...ruleOptions(),
  ]);
}

/** The same without the flags that say where skills are read from. */
export function withRuleFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, ReviewFlags & FolderFlags & { config?: string }> {
  return adding(command, ruleOptions());
}

export function clientOption(
  description: string,
): Option<"--client <names>", undefined, undefined, ClientId[]> {
  return new Option("--client <names>", description).choices(CLIENT_IDS).argParser(clientList) as never;
}

export function configOption(): Option<"--config <file>"> {
  return new Option("--config <file>", "read settings from this file, not from skillrev.yaml");
}

function ruleOptions(): AnyOption[] {
  return [
    new Option("--all-files", "bring all of a skill's files into its bundle"),
    new Option("--policy <name>", "apply a built-in policy").choices(["aas", "none"]),
    clientOption("make it an error if a skill does not load in these clients; may repeat"),
    new Option("--strict-spec", "make keys that only some clients know an error"),
    configOption(),
    new Option("--result-dir <dir>", "keep results here, outside the repository"),
  ];
}

/** Which skills a model is shown, and how. */
export function withListingFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, Pick<SuiteFlags, "staged" | "ref" | "client" | "config">> {
  return adding(command, [
    new Option("--staged", "read the Git index, not the work tree").conflicts("ref"),
    new Option("--ref <commit>", "read a commit, not the work tree"),
    new Option("--client <name>", "cut the listing as this client would").choices(CLIENT_IDS),
    configOption(),
  ]);
}

export interface JudgeFlags {
  judge?: string;
  judgeDir?: string;
  judgeTimeout: number;
  judgeJobs: number;
}

export function withJudge<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, JudgeFlags> {
  return adding(command, [
    new Option("--judge <command>", "pipe each packet to this shell command and import what it prints"),
    new Option("--judge-dir <dir>", "start the judge in this folder, such as an empty one").argParser(folder),
    new Option("--judge-timeout <seconds>", "the time for one answer").argParser(seconds).default(600),
    new Option("--judge-jobs <n>", "how many packets are judged at once").argParser(wholeNumber).default(4),
  ]);
}

export function minScoreOption(): Option<"--min-score <n>", undefined, undefined, number> {
  return new Option("--min-score <n>", "exit 1 if a skill scores less").argParser(points);
}

export function concurrencyOption(): Option<"--concurrency <n>", undefined, number, number> {
  return new Option("--concurrency <n>", "how many worker threads").argParser(wholeNumber)
    .default(Math.min(navigator.hardwareConcurrency, 8), "one a core, up to 8");
}

function repeatable(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

function many(flags: string, description: string): Option<string, undefined, undefined, string[]> {
  return new Option(flags, `${description}; may repeat`).argParser(repeatable);
}

export function withSkillSources<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, SkillSources & { config?: string }> {
  return adding(command, skillSourceOptions());
}

function skillSourceOptions(): AnyOption[] {
  return [
    many("--skills <dir>", "take checkpoints from the skills below this folder"),
    many("--checkpoints <file>", "take checkpoints from this file"),
    configOption(),
  ];
}

/** Which checkpoints run, and what they may reach. */
export function withAssessFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, AssessFlags> {
  return adding(command, [
    ...skillSourceOptions(),
    new Option("--force", "ignore preconditions"),
    new Option("--mechanical-only", "leave the reviews out"),
    new Option("--pre-push", "run the pre-push pack, and allow its four programs"),
    many("--allow-run <programs>", "let checks run these, unconfined: php,vendor/bin/phpstan or skill:php"),
    new Option("--allow-github", "let checks send GET requests to GitHub through gh"),
    new Option("--timeout <seconds>", "the time for one check").argParser(seconds).default(10),
    many("--exclude <segment>", "also leave this folder out of content checks"),
    many("--exclude-only <segment>", "leave out this folder and not the usual ones"),
    new Option("--budget <KiB>", "how much of the project a packet may hold (default: 400)").argParser(
      wholeNumber,
    ),
    new Option("--result-dir <dir>", "keep packets, answers and the history here"),
  ]);
}

export interface TaskFlags {
  task?: string;
  commit: boolean;
}

export function withTaskFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, TaskFlags> {
  return adding(command, [
    new Option("--task <name>", "the task's name or folder, if it is not the nearest"),
    new Option("--no-commit", "write the task's files, and commit nothing"),
  ]);
}

export type SpecFlags = ChangeFlags & ProfileFlags;

/** Where a spec's change set comes from, and which rules apply. */
export function withSpecFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): With<Args, Flags, SpecFlags> {
  return adding(command, [
    new Option("--base <ref>", "the base branch; default: the remote's default branch, else main or master"),
    new Option("--changed-files <file>", "take the change set from this list of paths, not from Git"),
    new Option("--profile <name>", "legacy skips what older specs predate (default: current)").choices([
      "current",
      "legacy",
    ]),
    configOption(),
  ]);
}
