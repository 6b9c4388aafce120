import type { Command } from "@commander-js/extra-typings";
import { jsonDocument } from "../report/json.ts";
import { printNotice } from "./console.ts";
import { EXIT, type Finish } from "./exit.ts";
import { wholeNumber } from "./flag_values.ts";
import { examples, withListingFlags, withOutput } from "./options.ts";
import { emit } from "./output.ts";

export function addRoute(program: Command, finish: Finish): void {
  const command = program.command("route")
    .description("show the likeliest skills for a request, with the words that drew each")
    .argument("<request>", "what a user would type, in quotes")
    .argument("[paths...]", "folders or skill ids; default: the current folder")
    .option("--top <n>", "how many skills to show", wholeNumber, 5)
    .option("--allow-incomplete", "exit 0, not 3, when a skill was not read")
    .addHelpText("after", examples('route "merge these two PDFs"'));
  withOutput(withListingFlags(command), ["text", "json"]).action(async (request, paths, flags) => {
    const report = await (await import("../workflows/triggers/route.ts")).route(request, paths, flags);
    const { routeText } = await import("../workflows/triggers/formats.ts");
    emit(flags, { text: (screen) => routeText(screen, report), json: () => jsonDocument(report) });
    if (report.unchecked.length === 0 || flags.allowIncomplete) return;
    printNotice("exit 3, since not every skill was read. --allow-incomplete accepts that");
    finish(EXIT.incomplete);
  });
}
