import { parseDocument, visit } from "yaml";

/** The values that are written as a block, after `|` or `>`. `text` has passed `parseYaml`. */
export function blockScalarsOf(text: string): Set<unknown> {
  const values = new Set<unknown>();
  visit(parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false }), {
    Scalar(_, { type, value }): void {
      if (type === "BLOCK_LITERAL" || type === "BLOCK_FOLDED") values.add(value);
    },
  });
  return values;
}
