import { childOf, isWithin, lastSegment } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { type ConfigRule, declarationsOf } from "../config.ts";
import { exampleHook, examplePlugin, MANIFEST } from "./example.ts";

const HOOKS = "hooks/hooks.json";

/** Where a part is often put, where Claude Code looks for it, and the key that can name another place. */
const PARTS = [
  { found: "plugin.json", meant: MANIFEST, key: "" },
  { found: "hooks.json", meant: HOOKS, key: "hooks" },
  { found: ".claude-plugin/hooks.json", meant: HOOKS, key: "hooks" },
  { found: ".claude-plugin/hooks", meant: "hooks", key: "hooks" },
  { found: ".claude-plugin/.mcp.json", meant: ".mcp.json", key: "mcpServers" },
  { found: ".claude-plugin/mcp.json", meant: ".mcp.json", key: "mcpServers" },
  { found: ".claude-plugin/commands", meant: "commands", key: "commands" },
  { found: ".claude-plugin/agents", meant: "agents", key: "agents" },
  { found: ".claude-plugin/skills", meant: "skills", key: "skills" },
];
/** These clients keep their hooks at a plugin's root. */
const OTHER_MANIFESTS = [".codex-plugin", ".cursor-plugin", ".github/plugin"];

export const misplacedPart: ConfigRule = {
  id: "misplaced_part",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  summary: "The parts of a Claude Code plugin lie where it looks for them",
  detail:
    "Only the manifest belongs in `.claude-plugin`, and the hooks belong in `hooks/hooks.json`. A part that the manifest " +
    "names, or that is in its right place too, does not count. A plugin loads without its manifest, so that is a note.",
  examples: {
    bad: examplePlugin({}, { "hooks.json": exampleHook("date")[HOOKS]! }),
    good: exampleHook("date"),
  },
  *check(config, context): Iterable<Problem> {
    if (config.client !== "claude-code") return;
    const isNamed = (folder: string): boolean =>
      context.plugins.some(({ skillPaths, promptPaths, configPaths }) =>
        [...skillPaths, ...[...promptPaths, ...configPaths].map(({ path }) => path)].some((path) =>
          isWithin(folder, path)
        )
      );
    for (const { at, fields, root } of declarationsOf(config, context)) {
      // A manifest that has strayed into hooks/ makes no plugin of that folder.
      if (root === undefined || lastSegment(root) === "hooks") continue;
      const has = (path: string): boolean => context.tree(childOf(root, path)) !== "absent";
      // A plugin that has a manifest is judged there.
      if (config.format === "marketplace" && has(MANIFEST)) continue;
      const servesOthers = OTHER_MANIFESTS.some(has) || (has(MANIFEST) && has("plugin.json"));
      for (const { found, meant, key } of PARTS) {
        if (!has(found) || has(meant) || key in fields || (servesOthers && !found.includes("/"))) continue;
        if (isNamed(childOf(root, found))) continue;
        yield {
          ...config.rangeOf([...at, "name"]),
          severity: meant === MANIFEST ? "info" : "warning",
          message: `Claude Code does not read ${quoted(childOf(root, found), 200)}`,
          hint: `Move it to ${quoted(childOf(root, meant), 200)}`,
        };
      }
    }
  },
};
