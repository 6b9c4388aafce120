// Decides which capabilities of a new version the old one did not have.
import { groupBy } from "../../../core/collections.ts";
import { type Capability, type CapabilityKind, keyOf } from "./capability.ts";

/** It keeps the time linear. Past it, a narrower grant or hook is listed as widened. */
const MOST_COMPARED = 200;
const GRANT = /^([^(]+)\((.*)\)$/s;
const HOOK = /^(\w+)(?:\((.*?)\))?(?: \[if (.*?)\])?: (.*)$/s;
/** A path starts at the disk's root, the home folder, the project or, with none of these, the current folder. */
const PATH_START = /^(?:\/\/|~|\/|[A-Za-z]:[\\/])?/;

/** Where a capability is written does not count. Each kind and value is listed once. */
export function widened(before: readonly Capability[], after: readonly Capability[]): Capability[] {
  const known = new Set(before.map(keyOf));
  const byKind = groupBy(before, ({ kind }) => kind);
  return after.filter((capability) => {
    if (known.has(keyOf(capability))) return false;
    known.add(keyOf(capability));
    const covers = COVERS[capability.kind];
    return !covers ||
      !byKind.get(capability.kind)?.slice(0, MOST_COMPARED).some(({ value }) =>
        covers(value, capability.value)
      );
  });
}

/** Whether an old value already allowed all that a new one does. */
const COVERS: Partial<Record<CapabilityKind, (old: string, next: string) => boolean>> = {
  tool_grant: coversGrant,
  hook: coversHook,
};

function coversGrant(old: string, next: string): boolean {
  const [oldTool, oldScope] = partsOfGrant(old);
  const [tool, scope] = partsOfGrant(next);
  // The name of an MCP server grants all its tools.
  const isServer = oldTool.startsWith("mcp__") && oldTool.split("__").length === 2;
  if (!coversText(oldTool, tool) && !(isServer && tool.startsWith(`${oldTool}__`))) return false;
  if (oldScope === "*" || oldScope === scope) return true;
  if (tool === "Bash") return coversText(oldScope, scope) || oldScope === `${scope} *`;
  return coversPath(oldScope.replace(/^\.\//, ""), scope.replace(/^\.\//, ""));
}

function coversPath(old: string, next: string): boolean {
  if (old === next || old === "//**") return true;
  if (PATH_START.exec(old)![0] !== PATH_START.exec(next)![0]) return false;
  // One star stays within a folder, but alone it stands for any path.
  return old.endsWith("**") && next !== "*" && !next.includes("..") && coversText(old, next);
}

/** `Bash(git:*)` is the older spelling of `Bash(git *)`. */
function partsOfGrant(grant: string): [tool: string, scope: string] {
  const [, tool = grant, scope = "*"] = GRANT.exec(grant) ?? [];
  return [tool, scope.trim().replace(/:\*$/, " *").trim()];
}

/** Only a star at the end is followed. Any other pattern covers nothing but itself. */
function coversText(pattern: string, text: string): boolean {
  return pattern === text || (pattern.endsWith("*") && text.startsWith(pattern.replace(/\*\*?$/, "")));
}

function coversHook(old: string, next: string): boolean {
  const [, oldEvent, oldMatcher, oldCondition, oldCommand] = HOOK.exec(old) ?? [];
  const [, event, matcher, condition, command] = HOOK.exec(next) ?? [];
  if (event === undefined || event !== oldEvent || command !== oldCommand) return false;
  if (oldCondition !== undefined && !coversGrant(oldCondition, condition ?? "*")) return false;
  if (oldMatcher === undefined) return true;
  const tools = new Set(oldMatcher.split("|"));
  return matcher?.split("|").every((tool) => tools.has(tool)) ?? false;
}
