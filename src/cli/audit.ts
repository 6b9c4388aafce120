import type { Command } from "@commander-js/extra-typings";
import { jsonDocument } from "../report/json.ts";
import { homeFolder, realPath } from "../store/result_folder.ts";
import { printNotice, withInterrupt } from "./console.ts";
import { EXIT, type Finish, gateExit } from "./exit.ts";
import { wholeNumber } from "./flag_values.ts";
import { clientOption, concurrencyOption, examples, withGate, withOutput } from "./options.ts";
import { emit, wantsFormat } from "./output.ts";

export function addAudit(program: Command, finish: Finish): void {
  const command = program.command("audit")
    .description("show what your agents load, what it can do, and what an update added")
    .argument(
      "[paths...]",
      "folders, .zip, .skill or .tar.gz files, or installed skills; default: all installed",
    )
    .option("--since <earlier>", "list what was added or widened since this folder, archive or Git ref")
    .addOption(clientOption("only these clients; may repeat"))
    .option("--context-window <tokens>", "the model's context, for listing budgets (default: 200000)", tokens)
    .option("--all", "leave nothing out of the text report")
    .addOption(concurrencyOption())
    .addHelpText("after", examples("audit", "audit pdf.zip", "audit --since origin/main --format markdown"));
  withOutput(withGate(command, "error"), ["text", "json", "markdown"]).action(async (paths, flags) => {
    const { audit, failsOutright } = await import("../workflows/audit/audit.ts");
    const report = await withInterrupt((signal) => audit(paths, { ...flags, folder: Deno.cwd(), signal }));
    const { auditMarkdown } = await import("../workflows/audit/markdown_report.ts");
    const text = wantsFormat(flags, "text") ? await import("../workflows/audit/text_report.ts") : undefined;
    const home = homeFolder();
    const options = {
      all: flags.all ?? false,
      isInstalled: paths.length === 0,
      home: home && realPath(home),
    };
    emit(flags, {
      text: (screen) => text!.auditText(screen, report, options),
      json: () => jsonDocument(report),
      markdown: () => auditMarkdown(report),
    });
    const severities = report.findings.map(({ severity }) => severity);
    const code = failsOutright(report) && flags.failOn !== "never"
      ? EXIT.failed
      : gateExit(flags, severities, report.unchecked.length > 0 ? ["error"] : []);
    if (code === EXIT.failed && report.widened.length > 0) {
      printNotice("exit 1, since the update can do more");
    }
    if (code === EXIT.incomplete) {
      printNotice("exit 3, since not everything was read. --allow-incomplete accepts that");
    }
    finish(code);
  });
}

/** Also as models are sold: 200k or 1M. */
function tokens(text: string): number {
  return wholeNumber(text.replace(/k$/i, "000").replace(/m$/i, "000000"));
}
