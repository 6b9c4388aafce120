import { type Command, Option } from "@commander-js/extra-typings";
import { jsonDocument } from "../report/json.ts";
import type { PrivateFolder } from "../store/private_folder.ts";
import type { TriageResult } from "../triage/triage.ts";
import { printNotice, withInterrupt, withProgress } from "./console.ts";
import { EXIT, type ExitCode, type Finish, type GateFlags } from "./exit.ts";
import { ciRenderers, gateFindings } from "./findings.ts";
import { importedReviews } from "./imported_reviews.ts";
import {
  type BaselineFlags,
  CI_FORMATS,
  concurrencyOption,
  examples,
  wholeNumber,
  withBaseline,
  withCatalogFlags,
  withGate,
  withOutput,
} from "./options.ts";
import { emit, type OutputFlags } from "./output.ts";

const FORMATS = [...CI_FORMATS, "html"] as const;

export function addTriage(program: Command, finish: Finish): void {
  const command = program.command("triage")
    .description("review many skills and rank them by who needs reading first")
    .argument("[paths...]", "folders or skill ids; default: the current folder")
    .option("--resume", "reuse the records of unchanged skills")
    .addOption(
      new Option("--changed <base>", "only skills that differ from the merge base, under the base's settings")
        .conflicts(["worktree", "writeBaseline"]),
    )
    .addOption(concurrencyOption())
    .option("--max-skills <n>", "stop after the first n skills, by id", wholeNumber)
    .addHelpText(
      "after",
      examples("triage --output html=triage.html", "triage skills --changed origin/main --fail-on error"),
    );
  withOutput(withBaseline(withGate(withCatalogFlags(command), "never")), FORMATS).action(
    async (paths, flags) => {
      const { withCatalog } = await import("../skill/catalog.ts");
      const { selectSkills } = await import("../skill/select.ts");
      const { workTreeNotices } = await import("../skill/work_tree.ts");
      const { openResultFolder } = await import("../store/result_folder.ts");
      const { triage } = await import("../triage/mod.ts");
      await withInterrupt((signal) =>
        withCatalog(flags, paths, async (catalog) => {
          const folder = openResultFolder(catalog.snapshot, flags.resultDir);
          const selection = await selectSkills(catalog, paths, flags.changed);
          const { resume = false, maxSkills, concurrency } = flags;
          const baseline = flags.baseline === undefined
            ? undefined
            : await (await import("../skill/baseline.ts")).loadBaseline(catalog, flags.baseline);
          const semantic = await importedReviews(catalog, selection.sites, flags.resultDir);
          const options = { resume, concurrency, maxSkills, semantic, baseline, signal };
          const total = Math.min(selection.sites.length, maxSkills ?? Infinity);
          const [notices, result] = await Promise.all([
            workTreeNotices(catalog.snapshot, catalog.sites, selection.scopes),
            withProgress("Reviewing", total, (onProgress) =>
              triage(catalog, selection, folder, { ...options, onProgress })),
          ]);
          finish(await report(flags, result, folder));
          for (const notice of [...catalog.notices, ...notices]) {
            printNotice(notice);
          }
        })
      );
    },
  );
}

async function report(
  flags: OutputFlags<typeof FORMATS[number]> & GateFlags & BaselineFlags,
  result: TriageResult,
  folder: PrivateFolder,
): Promise<ExitCode> {
  const { RESULTS_FILE, triageForCi, triageHtml, triageMarkdown, triageText } = await import(
    "../triage/mod.ts"
  );
  const forCi = triageForCi(result);
  emit(flags, {
    text: (screen) => triageText(screen, result, folder.pathOf(RESULTS_FILE)),
    json: () => jsonDocument(result.summary),
    markdown: () => triageMarkdown(result),
    html: () => triageHtml(result),
    ...ciRenderers(() => forCi),
  });
  return result.summary.stopState === "interrupted" ? EXIT.interrupted : await gateFindings(flags, forCi);
}
