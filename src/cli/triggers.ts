import { type Command, Option } from "@commander-js/extra-typings";
import { jsonDocument } from "../report/json.ts";
import { paragraphs, plain } from "../report/terminal.ts";
import { groupDigits, plural, shellQuote } from "../text/strings.ts";
import type { WrittenPackets } from "../workflows/triggers/judging.ts";
import { printNotice } from "./console.ts";
import { EXIT, type Finish, gateExit } from "./exit.ts";
import { ciRenderers } from "./findings.ts";
import { emitPacket, outcomesExit, reportOutcomes, withJudging } from "./judging.ts";
import { count, wholeNumber } from "./flag_values.ts";
import {
  CI_FORMATS,
  configOption,
  examples,
  withGate,
  withJudge,
  withListingFlags,
  withOutput,
} from "./options.ts";
import { emit } from "./output.ts";

const PATHS = ["[paths...]", "folders or skill ids; default: the current folder"] as const;
const RESULT_DIR = ["--result-dir <dir>", "keep packets and judgments here, outside the repository"] as const;
const CHANGED = ["--changed <base>", "only the requests that the change made worse, of any skill"] as const;
const AT_RISK = ["--at-risk", "send the judge only the requests that are at risk or close"] as const;
const AGAIN = ["--again", "also send the requests that have a judgment"] as const;
const BATCH = ["--batch <n>", "how many requests a packet holds", wholeNumber, 100] as const;

export function addTriggers(program: Command, finish: Finish): void {
  const command = program.command("triggers")
    .description("test whether labelled requests lead to the right skill")
    .argument(...PATHS).option(...CHANGED).option(...AT_RISK).option(...AGAIN).option(...BATCH).option(
      ...RESULT_DIR,
    )
    .option("--max-findings <n>", "how many findings the text report shows, worst first", count, 30)
    .addHelpText(
      "after",
      examples(
        "triggers",
        "triggers --changed origin/main --format github",
        'triggers --at-risk --judge "claude -p"',
      ),
    );
  const flagged = withOutput(withGate(withJudge(withListingFlags(command)), "error"), [
    ...CI_FORMATS,
    "html",
  ]);
  flagged.action(async (paths, flags) => {
    const { runTriggers } = await import("../workflows/triggers/run.ts");
    const { report, outcomes, notices } = await withJudging(
      flags,
      (hooks) => runTriggers(paths, flags, hooks),
    );
    const { triggersForCi, triggersMarkdown, triggersText } = await import(
      "../workflows/triggers/formats.ts"
    );
    const { triggersHtml } = await import("../workflows/triggers/html_report.ts");
    const failures = outcomes.filter(({ status }) => status !== "imported");
    const complete = report.unchecked.length === 0 && failures.length === 0;
    emit(flags, {
      text: (screen) => triggersText(screen, report, flags.maxFindings),
      json: () => jsonDocument(report),
      markdown: () => triggersMarkdown(report),
      html: () => triggersHtml(report),
      ...ciRenderers(() => triggersForCi(report, complete)),
    });
    for (const notice of notices) printNotice(notice);
    for (const { name, problems: [first] } of failures) {
      printNotice(`${name} was not judged: ${first?.path} ${first?.message}`);
    }
    if (outcomesExit(outcomes) === EXIT.failed) return finish(EXIT.failed);
    const code = gateExit(flags, report.findings.map(({ severity }) => severity), complete ? [] : ["error"]);
    if (code === EXIT.incomplete) {
      printNotice("exit 3, since not everything was read or answered. --allow-incomplete accepts that");
    }
    finish(code);
  });
  for (const add of [addPacket, addImport, addInit]) add(command as unknown as Command, finish);
}

function addPacket(triggers: Command, finish: Finish): void {
  const command = triggers.command("packet")
    .description("write packets that ask a judge which skill it picks; --format markdown prints them")
    .argument(...PATHS).option(...CHANGED).option(...AT_RISK).option(...AGAIN).option(...BATCH).option(
      ...RESULT_DIR,
    )
    .addHelpText("after", examples("triggers packet --at-risk", "triggers packet --client claude-code"));
  withOutput(withJudge(withListingFlags(command)), ["text", "json", "markdown"]).action(
    async (paths, flags) => {
      if (flags.judge !== undefined) {
        const { runTriggers } = await import("../workflows/triggers/run.ts");
        const { outcomes } = await withJudging(flags, (hooks) => runTriggers(paths, flags, hooks));
        if (outcomes.length === 0) printNotice("no request is left to judge");
        return finish(await reportOutcomes(flags, outcomes));
      }
      const list = await (await import("../workflows/triggers/judging.ts")).writePackets(paths, flags);
      const { packetMarkdown } = await import("../judgment/markdown.ts");
      const packets = list.packets.map(({ packet: { packetHash, questions }, files: [markdown, json] }) => (
        { packetHash, questions: questions.length, markdown, json }
      ));
      emit(flags, {
        text: () => packetsText(list, paths),
        json: () => jsonDocument({ schemaVersion: 1, ...list, packets }),
        markdown: () => list.packets.map(({ packet }) => packetMarkdown(packet)).join("\n"),
      });
      for (const line of list.unchecked) printNotice(`not checked: ${line}`);
    },
  );
}

function packetsText(
  { packets, requests, alreadyJudged, notSent }: WrittenPackets,
  paths: readonly string[],
): string {
  const next = ["skillrev triggers import", ...paths.map(shellQuote), "--input <answer or folder>"].join(" ");
  return paragraphs([
    packets.length === 0 ? ["No request is left to judge."] : [
      `${plural(packets.length, "packet")} for ${plural(requests, "request")}:`,
      ...packets.map(({ files: [markdown] }) => `  ${plain(markdown)}`),
    ],
    [
      ...alreadyJudged > 0 ? [`Judged already: ${groupDigits(alreadyJudged)}. --again sends those too.`] : [],
      ...notSent > 0 ? [`Not sent: ${groupDigits(notSent)}.`] : [],
      ...packets.length > 0 ? [plain(`Next: have each answered, then run ${next}`)] : [],
    ],
  ]);
}

function addImport(triggers: Command, finish: Finish): void {
  const command = triggers.command("import")
    .description("check a judge's answers and store them")
    .argument("[paths...]", "the same as for the packets")
    .requiredOption("--input <file>", "an answer, a folder of answers, or - for standard input")
    .option(...RESULT_DIR)
    .addHelpText("after", examples("triggers import --input answers/"));
  withOutput(withListingFlags(command), ["text", "json"]).action(async (paths, flags) => {
    const replies = (await import("../judgment/inputs.ts")).repliesAt(flags.input);
    const { importPicks } = await import("../workflows/triggers/judging.ts");
    finish(await reportOutcomes(flags, await importPicks(paths, replies, flags)));
  });
}

function addInit(triggers: Command, finish: Finish): void {
  const command = triggers.command("init")
    .description("start a skill's trigger file from requests that a judge writes; never overwrites one")
    .argument("<skill>", "its folder or id")
    .addOption(
      new Option("--input <file>", "the answer to the packet, or - for standard input").conflicts("judge"),
    )
    .addOption(configOption())
    .option(...RESULT_DIR)
    .addHelpText(
      "after",
      examples('triggers init pdf --judge "claude -p"', "triggers init pdf --input answer.json"),
    );
  withOutput(withJudge(command), ["text", "json", "markdown"]).action(async (name, flags) => {
    const { onlyReplyAt } = await import("../judgment/inputs.ts");
    const { initTriggers } = await import("../workflows/triggers/init.ts");
    const reply = flags.input === undefined ? undefined : onlyReplyAt(flags.input);
    const result = await withJudging(flags, (hooks) => initTriggers(name, reply, flags, hooks));
    if ("outcome" in result) return finish(await reportOutcomes(flags, [result.outcome]));
    const { TRIGGER_FILE, TRIGGER_FILE_FORM } = await import("../kinds/triggers/find.ts");
    await emitPacket(flags, result.packet, () =>
      paragraphs([
        ["Packet that asks for requests:", ...result.files.map((file) => `  ${plain(file)}`)],
        [plain(
          `Next: have it answered, then run skillrev triggers init ${shellQuote(name)} --input <answer>`,
        )],
        [`Or write the skill's ${TRIGGER_FILE} by hand:`, `  ${TRIGGER_FILE_FORM}`],
      ]));
  });
}
