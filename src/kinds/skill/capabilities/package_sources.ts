// Where a skill's settings send its package manager, in place of the usual registry or besides it.
import { lastSegment } from "../../../core/paths.ts";
import type { Sighting } from "./capability.ts";
import { type Effect, effects } from "./commands.ts";
import { packageOf } from "./installs.ts";
import { hostOf } from "./values.ts";

const PIP_OPTION = /^\s*(?:-[if]|--(?:(?:extra-)?index-url|find-links))[\s=]*["']?(\w+:\/\/[^\s"']+)/;
const NPM_REGISTRY = /^\s*(?:@[\w.-]+:)?registry\s*=\s*["']?(\w+:\/\/[^\s"']+)/;
const TOML_TABLE = /^\s*\[+([\w.-]+)\]/;
const INSTALLER_TABLE = /^tool\.(?:uv|(?:poetry|pdm)\.(?:source|.*dependencies))/;
const TOML_ADDRESS = /(\bgit\s*=\s*)?["']([\w+]{2,12}:\/\/[^\s"']+)/g;

export function sourcesIn(path: string, text: string): Sighting[] {
  const name = lastSegment(path);
  if (name === "package.json") return [];
  let table = "";
  return text.split("\n").flatMap((line, index) => {
    table = TOML_TABLE.exec(line)?.[1] ?? table;
    const found = name === "pyproject.toml"
      ? inToml(table, line)
      : hostAt((name === ".npmrc" ? NPM_REGISTRY : PIP_OPTION).exec(line)?.[1]);
    return found.map((effect) => ({ ...effect, line: index + 1 }));
  });
}

function inToml(table: string, line: string): Effect[] {
  if (!INSTALLER_TABLE.test(table) || /^\s*#/.test(line)) return [];
  return [...line.matchAll(TOML_ADDRESS)].flatMap(([, isRepository, address]) =>
    isRepository ? effects("installs", [packageOf(address!)]) : hostAt(address)
  );
}

function hostAt(address: string | undefined): Effect[] {
  return effects("host", [address && hostOf(address)]);
}
