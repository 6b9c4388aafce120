import { type Command, Option } from "@commander-js/extra-typings";
import { SEVERITIES } from "../report/finding.ts";
import { jsonDocument } from "../report/json.ts";
import { printNotice, withInterrupt, withProgress } from "./console.ts";
import { EXIT, type Finish, gateExit } from "./exit.ts";
import { importedReviews } from "./imported_reviews.ts";
import {
  concurrencyOption,
  examples,
  wholeNumber,
  withCatalogFlags,
  withGate,
  withOutput,
} from "./options.ts";
import { emit } from "./output.ts";

export function addTriage(program: Command, finish: Finish): void {
  const command = program.command("triage")
    .description("review many skills and rank them by who needs reading first")
    .argument("[paths...]", "folders or skill ids; default: the current folder")
    .option("--resume", "reuse the records of unchanged skills")
    .addOption(
      new Option("--changed <base>", "only skills that differ from the merge base").conflicts("worktree"),
    )
    .addOption(concurrencyOption())
    .option("--max-skills <n>", "stop after the first n skills, by id", wholeNumber)
    .addHelpText("after", examples("triage", "triage skills --changed origin/main --fail-on error"));
  withOutput(withGate(withCatalogFlags(command), "never"), ["text", "json"]).action(async (paths, flags) => {
    const { withCatalog } = await import("../skill/catalog.ts");
    const { selectSkills } = await import("../skill/select.ts");
    const { workTreeNotices } = await import("../skill/work_tree.ts");
    const { openResultFolder } = await import("../store/result_folder.ts");
    const { RESULTS_FILE, triage, triageText } = await import("../triage/mod.ts");
    await withInterrupt((signal) =>
      withCatalog(flags, paths, async (catalog) => {
        const folder = openResultFolder(catalog.snapshot, flags.resultDir);
        const selection = await selectSkills(catalog, paths, flags.changed);
        const { resume = false, maxSkills, concurrency } = flags;
        const semantic = await importedReviews(catalog, selection.sites, flags.resultDir);
        const [result, notices] = await Promise.all([
          withProgress(
            "Reviewing",
            Math.min(selection.sites.length, maxSkills ?? Infinity),
            (onProgress) =>
              triage(catalog, selection, folder, {
                resume,
                concurrency,
                maxSkills,
                semantic,
                signal,
                onProgress,
              }),
          ),
          workTreeNotices(catalog.snapshot, catalog.sites, selection.scopes),
        ]);
        const { summary } = result;
        emit(flags, {
          text: (screen) => triageText(screen, result, folder.pathOf(RESULTS_FILE)),
          json: () => jsonDocument(summary),
        });
        for (const notice of notices) printNotice(notice);
        const found = SEVERITIES.filter((severity) => summary.findings[severity] > 0);
        const incomplete = summary.skipped > 0 || summary.stopState !== "completed";
        finish(
          summary.stopState === "interrupted"
            ? EXIT.interrupted
            : gateExit(flags, found, incomplete ? ["error"] : []),
        );
      })
    );
  });
}
