import type { ConfigRule } from "../config.ts";
import { hookOutput } from "./hook_output.ts";
import { hookQuotes } from "./hook_quotes.ts";
import { hookSyntax } from "./hook_syntax.ts";
import { marketplaceEntry, notInMarketplace } from "./marketplace.ts";
import { misplacedPart } from "./misplaced.ts";
import { manifestPath } from "./paths.ts";
import { reservedPluginName } from "./reserved_names.ts";
import { hookLineEndings, hookNotExecutable, hookPath } from "./scripts.ts";
import { hookEvent, pluginJsonValid, pluginShape } from "./syntax.ts";
import { hookInput, hookTimeout, serverVariable } from "./variables.ts";

export const CONFIG_RULES: readonly ConfigRule[] = [
  pluginJsonValid,
  pluginShape,
  reservedPluginName,
  manifestPath,
  misplacedPart,
  marketplaceEntry,
  notInMarketplace,
  hookEvent,
  hookPath,
  hookNotExecutable,
  hookLineEndings,
  hookSyntax,
  hookQuotes,
  hookInput,
  hookOutput,
  hookTimeout,
  serverVariable,
];
