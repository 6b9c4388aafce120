import { type Command, type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { lazy } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { jsonDocument } from "../report/json.ts";
import { reportCoverage } from "./checkpoints.ts";
import { withInterrupt } from "./console.ts";
import { EXIT, type Finish, gateExit } from "./exit.ts";
import { ciRenderers, writeBaseline } from "./findings.ts";
import { reportOutcomes, withJudging } from "./judging.ts";
import { seconds } from "./flag_values.ts";
import {
  CI_FORMATS,
  examples,
  withAssessFlags,
  withBaseline,
  withGate,
  withJudge,
  withOutput,
} from "./options.ts";
import { emit, onlyFormats } from "./output.ts";

const AS_CHANGED = [
  "--changed <base>",
  "ask what assess --changed asks: the reviews as the base has them",
] as const;
const NAMES = "skills, review domains or built-in packs; default: all skills";

export function addAssess(program: Command, finish: Finish): void {
  const command = program.command("assess")
    .description("check this project against its skills' checkpoints")
    .argument("[names...]", NAMES)
    .option("--verbose", "also list what passed, was skipped or is pending")
    .addOption(
      new Option("--changed <base>", "fail only on what the change adds, under the base's settings")
        .conflicts("writeBaseline"),
    )
    .option("--autofix", "hand failures to --fixer and check again; without one, print the plan")
    .option("--fixer <command>", "a shell command that gets each fix_skill's failures on standard input")
    .addOption(
      new Option("--fixer-timeout <seconds>", "the time for one call of the fixer").argParser(seconds)
        .default(1800),
    )
    .option("--review", "sort failures into fixable ones, gaps in a skill and faulty checkpoints")
    .option("--autoimprove", "--autofix and --review, then propose changes to the skills")
    .option("--create-issues", "file each gap and faulty checkpoint in its skill's repository, through gh")
    .option("--check-coverage", "the same as checkpoints coverage")
    .option("--no-history", "do not record this run for checkpoints calibrate")
    .addHelpText(
      "after",
      examples(
        "assess",
        "assess --mechanical-only --changed origin/main",
        "assess --skills ~/skills --allow-run php",
      ),
    );
  const assess = withOutput(withBaseline(withGate(withJudge(withAssessFlags(command)), "error")), [
    ...CI_FORMATS,
    "junit",
  ]);
  assess.action(async (names, flags) => {
    if (flags.checkCoverage) {
      return finish(await reportCoverage(names, onlyFormats(flags, ["text", "json"], "--check-coverage")));
    }
    const {
      assessmentForCi,
      assessmentJunit,
      assessmentMarkdown,
      assessmentText,
      fullRun,
      openSeverities,
      withAssessContext,
    } = await import("../workflows/assess/mod.ts");
    await withJudging(
      flags,
      (hooks, signal) =>
        withAssessContext(Deno.realPathSync("."), names, flags, signal, async (context) => {
          const { assessment, update } = await fullRun(context, flags, hooks);
          if (update) await writeBaseline(flags.writeBaseline!, update.findings, update.coverage);
          const forCi = lazy(() => assessmentForCi(assessment, context.project.root));
          emit(flags, {
            text: (screen) => assessmentText(screen, assessment, flags.verbose ?? false),
            json: () => jsonDocument(assessment),
            markdown: () => assessmentMarkdown(assessment, forCi()),
            junit: () => assessmentJunit(assessment),
            ...ciRenderers(forCi),
          });
          const { failed, unchecked } = openSeverities(assessment);
          const refused = assessment.answers?.some(({ status }) => status === "refused");
          finish(gateExit(flags, refused ? ["error"] : failed, unchecked));
        }),
    );
  });
  addInit(assess, finish);
  addPacket(assess, finish);
  addImport(assess, finish);
}

function addInit(assess: CommandUnknownOpts, finish: Finish): void {
  const command = assess.command("init")
    .description("choose the skills that fit this project, and write them to skillrev.yaml")
    .option("--print", "show the choice and write nothing")
    .addHelpText("after", examples("assess init"));
  withOutput(withAssessFlags(command), ["text", "json"]).action(async (flags) => {
    const { choiceText, chooseSkills, withAssessContext } = await import("../workflows/assess/mod.ts");
    const choice = await withInterrupt((signal) =>
      withAssessContext(
        Deno.realPathSync("."),
        [],
        { ...flags, withAllSkills: true },
        signal,
        (context) => chooseSkills(context, { write: !flags.print }),
      )
    );
    emit(flags, { text: (screen) => choiceText(screen, choice), json: () => jsonDocument(choice) });
    finish(choice.skills.some(({ chosen }) => chosen) ? EXIT.ok : EXIT.failed);
  });
}

function addPacket(assess: CommandUnknownOpts, finish: Finish): void {
  const command = assess.command("packet")
    .description("write a packet for each review domain; name one domain to print it")
    .argument("[names...]", NAMES)
    .option(...AS_CHANGED)
    .addHelpText("after", examples("assess packet", "assess packet security --format markdown"));
  withOutput(withJudge(withAssessFlags(command)), ["text", "json", "markdown"]).action(
    async (names, flags) => {
      const { packetListText, withAssessContext, writeReviewPackets } = await import(
        "../workflows/assess/mod.ts"
      );
      const { packets, list, answers } = await withJudging(
        flags,
        (hooks, signal) =>
          withAssessContext(
            Deno.realPathSync("."),
            names,
            flags,
            signal,
            (context) => writeReviewPackets(context, hooks),
          ),
      );
      if (answers) return finish(await reportOutcomes(flags, answers));
      const named = packets.find(({ subject }) => names.length === 1 && subject.domain === names[0]);
      const { packetMarkdown } = await import("../judgment/markdown.ts");
      emit(flags, {
        text: (screen) => packetListText(screen, list),
        json: () => jsonDocument(named ?? list),
        markdown(): string {
          if (named || packets.length === 1) return packetMarkdown(named ?? packets[0]!);
          throw new UserError(
            `there are ${packets.length} packets`,
            `Name one domain, such as ${packets[0]!.subject.domain}`,
          );
        },
      });
    },
  );
}

function addImport(assess: CommandUnknownOpts, finish: Finish): void {
  const command = assess.command("import")
    .description("check answers to packets and store those that hold")
    .argument("[names...]", "the names that the packets were made with")
    .requiredOption("--input <path>", "an answer, a folder of answers, or - for standard input")
    .option(...AS_CHANGED)
    .addHelpText("after", examples("assess import --input answer.json"));
  withOutput(withAssessFlags(command), ["text", "json"]).action(async (names, flags) => {
    const { importReviews, withAssessContext } = await import("../workflows/assess/mod.ts");
    const replies = (await import("../judgment/inputs.ts")).repliesAt(flags.input);
    const answers = await withInterrupt((signal) =>
      withAssessContext(
        Deno.realPathSync("."),
        names,
        { ...flags, withAllPacks: true },
        signal,
        (context) => importReviews(context, replies),
      )
    );
    finish(await reportOutcomes(flags, answers));
  });
}
