import type { Command } from "@commander-js/extra-typings";
import { jsonDocument } from "../report/json.ts";
import { printResult } from "./console.ts";
import { pickNamed } from "./named.ts";
import { examples } from "./options.ts";

export function addSchema(program: Command): void {
  program.command("schema")
    .description("list the JSON Schemas, or print one")
    .argument("[name]", "a schema's name")
    .addHelpText("after", examples("schema review"))
    .action(async (name) => {
      const { SCHEMAS } = await import("./schemas.ts");
      const { toJsonSchema } = await import("../judgment/answer.ts");
      if (name === undefined) return printResult(`${Object.keys(SCHEMAS).join("\n")}\n`);
      printResult(jsonDocument(toJsonSchema(pickNamed("schema", SCHEMAS, name))));
    });
}
