import type { AssessSettings } from "../../settings/schema.ts";

export const DEFAULT_EXCLUDES = (
  ".git .svn .hg vendor node_modules var/cache .Build .build build Documentation-GENERATED-temp " +
  ".ddev/.global_commands .ddev/db_snapshots .idea .vscode coverage .nyc_output __pycache__ .pytest_cache .tox target dist out"
).split(" ");

export interface ExcludeFlags {
  exclude?: readonly string[];
  excludeOnly?: readonly string[];
}

/** The path segments that content checks leave out, those of them that the user chose, and what that changes. */
export function resolveExcludes(
  flags: ExcludeFlags,
  settings: AssessSettings,
): { excludes: string[]; chosenExcludes: string[]; changes: string[] } {
  const fromEnvironment = (name: string): string[] | undefined => Deno.env.get(name)?.split(/\r?\n/);
  const clean = (list: readonly string[]): string[] =>
    list.map((item) => item.trim().replace(/^(?:\.?\/)+|\/+$/g, "")).filter(Boolean);
  const replacement = flags.excludeOnly ?? fromEnvironment("EXCLUDE_PATHS") ?? settings.excludeOnly;
  const added = clean([
    ...settings.exclude ?? [],
    ...fromEnvironment("EXCLUDE_PATHS_ADD") ?? [],
    ...flags.exclude ?? [],
  ]);
  return {
    excludes: [...clean(replacement ?? DEFAULT_EXCLUDES), ...added],
    chosenExcludes: [...clean(replacement ?? []), ...added],
    changes: [
      ...replacement
        ? [
          `in place of the usual folders, content checks leave out ${
            clean(replacement).join(", ") || "nothing"
          }`,
        ]
        : [],
      ...added.length > 0 ? [`content checks also leave out ${added.join(", ")}`] : [],
    ],
  };
}

export function isExcludedBy(excludes: readonly string[], path: string): boolean {
  const whole = `/${path}`;
  return excludes.some((exclude) => whole.endsWith(`/${exclude}`));
}
