// Builds the small plugins that are the examples of rules.
import type { ExampleFiles } from "../../../engine/rule.ts";

export const MANIFEST = ".claude-plugin/plugin.json";

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function examplePlugin(fields: object = {}, files: ExampleFiles = {}): ExampleFiles {
  return { [MANIFEST]: json({ name: "garden", ...fields }), ...files };
}

export function exampleCommand(body: string): string {
  return `---\ndescription: Plans the sowing.\n---\n\n${body}\n`;
}

export function exampleHook(command: string, event = "SessionStart"): ExampleFiles {
  return examplePlugin({}, {
    "hooks/hooks.json": json({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } }),
  });
}

export function exampleMarketplace(entries: readonly object[], files: ExampleFiles = {}): ExampleFiles {
  return {
    ".claude-plugin/marketplace.json": json({
      name: "allotment",
      owner: { name: "Allotment Club" },
      plugins: entries,
    }),
    ...files,
  };
}
