import type { Command } from "@commander-js/extra-typings";
import { jsonDocument } from "../report/json.ts";
import { printNotice } from "./console.ts";
import { type Finish, gateExit } from "./exit.ts";
import { importedReviews } from "./imported_reviews.ts";
import { examples, withCatalogFlags, withGate, withOutput } from "./options.ts";
import { emit } from "./output.ts";

export function addReview(program: Command, finish: Finish): void {
  const command = program.command("review")
    .description("show one skill's findings, quality levels and what to improve")
    .argument("<skill>", "an id, a path or a unique folder name")
    .option("--merge-gate", "mark the skill P0, for review before a merge")
    .addHelpText("after", examples("review my-skill", "review --worktree ./drafts/my-skill --json"));
  withOutput(withGate(withCatalogFlags(command), "error"), ["text", "json"]).action(async (name, flags) => {
    const { findSkill, reviewOne, reviewText, withCatalog } = await import("../skill/mod.ts");
    await withCatalog(flags, [name], async (catalog) => {
      const site = await findSkill(catalog, name);
      const { record, frozen, notices } = await reviewOne(catalog, site, flags);
      record.semantic = (await importedReviews(catalog, [site], flags.resultDir)).get(site.id);
      emit(flags, {
        text: (screen) => reviewText(screen, record, frozen, catalog.snapshot),
        json: () => jsonDocument(record),
      });
      for (const notice of notices) printNotice(notice);
      finish(gateExit(flags, record.findings.map((finding) => finding.severity)));
    });
  });
}
