// Tells a folder of the project's own code, such as src/build, from the generated one whose name it has.
import { ancestorsOf, lastSegment, parentOf } from "../../../core/paths.ts";
import { isExcludedBy } from "../excludes.ts";

const MANIFEST = new RegExp(
  String
    .raw`^(?:(?:composer|package|deno)\.jsonc?|go\.mod|pyproject\.toml|setup\.py|Cargo\.toml|Gemfile|pom\.xml|` +
    String.raw`build\.(?:gradle(?:\.kts)?|sbt)|mix\.exs|Package\.swift|pubspec\.yaml|.+\.[cf]sproj)$`,
);
const NEVER_OWN = ["node_modules", ".git"];

/**
 * The tracked paths that have an excluded name, but lie neither at the root nor beside a package's manifest.
 * What the user has `chosen` to exclude stays out wherever it lies.
 */
export function ownFolders(
  tracked: readonly string[],
  excludes: readonly string[],
  chosen: readonly string[],
): Set<string> {
  const packages = new Set(["", ...tracked.filter((path) => MANIFEST.test(lastSegment(path))).map(parentOf)]);
  const staysOut = (path: string): boolean =>
    isExcludedBy([...NEVER_OWN, ...chosen], path) ||
    excludes.some((name) => isExcludedBy([name], path) && packages.has(folderHolding(path, name)));
  const named = [...withFolders(tracked)].filter((path) => isExcludedBy(excludes, path));
  const out = new Set(named.filter(staysOut));
  return new Set(named.filter((path) => ![path, ...ancestorsOf(path)].some((place) => out.has(place))));
}

/** `paths`, and every folder that holds one of them. */
export function withFolders(paths: Iterable<string>): Set<string> {
  const all = new Set(paths);
  for (const path of all) all.add(parentOf(path));
  return all;
}

/** A name may have several segments, as `var/cache` has. */
function folderHolding(path: string, name: string): string {
  return path.slice(0, -name.length).replace(/\/$/, "");
}
