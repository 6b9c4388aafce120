import { Command, CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { attempt, Interrupted, messageOf, UserError } from "../core/errors.ts";
import { TOOL_VERSION } from "../core/version.ts";
import { addAssess } from "./assess.ts";
import { addAudit } from "./audit.ts";
import { addCheck } from "./check.ts";
import { addCheckpoints } from "./checkpoints.ts";
import { addCoherence } from "./coherence.ts";
import { addCompletions } from "./completions.ts";
import { printNotice, printResult, printToStderr } from "./console.ts";
import { EXIT, type ExitCode, type Finish } from "./exit.ts";
import { requireOwnOutputs } from "./input_files.ts";
import { addLint } from "./lint.ts";
import { addLsp } from "./lsp.ts";
import { examples } from "./options.ts";
import { addReview } from "./review.ts";
import { addRoute } from "./route.ts";
import { addRubric } from "./rubric.ts";
import { addRules } from "./rules.ts";
import { addSchema } from "./schema.ts";
import { addSemantic } from "./semantic.ts";
import { addTriage } from "./triage.ts";
import { addTriggers } from "./triggers.ts";
import { addTrust } from "./trust.ts";
import { addHook } from "./trust_hook.ts";

/** By the job that they do, as `--help` lists them. */
const COMMANDS: Record<string, readonly ((program: Command, finish: Finish) => void)[]> = {
  "Will it load and work?": [addLint, addLsp],
  "Which skills need me?": [addTriage, addReview, addSemantic],
  "What am I installing?": [addAudit],
  "Will it be picked?": [addRoute, addTriggers],
  "Does this project, spec or plan hold up?": [addAssess, addCheckpoints, addCoherence, addCheck],
  "May the agent use the skills that it wrote itself?": [addTrust, addHook],
  "Reference:": [addRules, addRubric, addSchema, addCompletions],
};

export async function run(args: readonly string[]): Promise<ExitCode> {
  let code: ExitCode = EXIT.ok;
  try {
    await buildProgram((result) => code = result).parseAsync(withNestedHelp(args), { from: "user" });
    return code;
  } catch (error) {
    return reportFailure(error);
  }
}

/** Commander's own `help` takes only one name. */
function withNestedHelp(args: readonly string[]): readonly string[] {
  return args[0] === "help" && args.length > 2 ? [...args.slice(1), "--help"] : args;
}

export function buildProgram(finish: Finish): Command {
  const program = new Command("skillrev")
    .description("Reviews agent skills and the work done with them. Offline; runs no model.")
    .version(`skillrev ${TOOL_VERSION} (Deno ${Deno.version.deno})`)
    .option("-C <dir>", "run as if started in this folder", changeFolder)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: printResult, writeErr: printToStderr, outputError: () => {} })
    .addHelpText("after", examples("lint", "triage", "review my-skill"));
  for (const [job, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(job);
    for (const add of commands) add(program, finish);
  }
  program.helpCommand("help [command]", "show a command's flags and examples");
  // Set after the commands are added, so that only this list leaves out the arguments.
  program.configureHelp({ subcommandTerm: (command) => command.name() });
  for (const command of program.commands) command.hook("preSubcommand", passFlagsDown);
  program.hook("preAction", (_, command) => requireOwnOutputs(command.opts()));
  return program;
}

/** So that `assess --skills x packet` means the same as `assess packet --skills x`. */
function passFlagsDown(parent: CommandUnknownOpts, child: CommandUnknownOpts): void {
  for (const [name, value] of Object.entries(parent.opts())) {
    if (parent.getOptionValueSource(name) !== "default") child.setOptionValueWithSource(name, value, "cli");
  }
}

function changeFolder(folder: string): string {
  attempt(`enter ${folder}`, () => Deno.chdir(folder));
  return folder;
}

function reportFailure(error: unknown): ExitCode {
  if (error instanceof Interrupted) return EXIT.interrupted;
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return EXIT.ok;
    const cause = error.message.replace(/^error: /, "").replaceAll("\n", " ").replace(/\.$/, "");
    if (error.code !== "commander.help") printNotice(`${cause}. See --help`, "error");
  } else if (error instanceof UserError) printNotice(error.message, "error");
  else {
    printNotice(`${messageOf(error)}. This is a bug in skillrev; SKILLREV_DEBUG=1 shows where`, "error");
    if (Deno.env.get("SKILLREV_DEBUG") && error instanceof Error) printToStderr(`${error.stack}\n`);
  }
  return EXIT.unusable;
}
