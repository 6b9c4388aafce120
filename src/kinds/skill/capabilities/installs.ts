// The packages that a command fetches, and those that a skill's own manifests ask for.
import { isRecord } from "../../../core/collections.ts";
import { lastSegment } from "../../../core/paths.ts";
import type { Sighting } from "./capability.ts";
import { lenientRecord } from "./lenient_json.ts";
import { UNKNOWN, URL_START } from "./values.ts";

/** Each is matched against the first words of a command. The packages follow. */
const INSTALLS = new RegExp(
  `^(?:${
    [
      "(?:pip[\\d.]*|pipx|uv pip|uv tool|conda|mamba|micromamba|gem|cargo|go|brew|port|snap|flatpak|scoop) install",
      "(?:apt|apt-get|dnf|yum|zypper|choco|winget|deno|dotnet tool|gh extension|claude plugin|clawh?d?hub) install",
      "(?:npm|pnpm|bun) (?:install|i|add)|yarn (?:global )?add|(?:uv|poetry|cargo|apk|bundle) add",
      "go get|composer require|dotnet add package|pacman -s\\w*|install-(?:module|package)|(?:docker|podman) pull",
    ].join("|")
  })(?= |$)`,
);
/** These fetch one package and run it. */
const RUNS =
  /^(?:npx|bunx|uvx|pipx run|uv tool run|(?:pnpm|yarn) dlx|npm exec|(?:p?npm|yarn|bun) create|npm init)(?= )/;
const NAMES_PACKAGE = /^--(?:with|from|package|spec)$/;
const TAKES_VALUE =
  /^(?:-[cift]|--(?:(?:extra-)?index(?:-url)?|registry|prefix|target|python|channel|version|tag|branch|features|filter|source|find-links|trusted-host|constraint|group|root|cwd|only-binary|no-binary)|-(?:Scope|Repository|\w+Version))$/;
const PACKAGE = /^(?:@[\w.-]+\/)?\w[\w.+/-]*(?=$|[@=<>~![;:])/;
const STAND_IN =
  /^(?:package|pkg|packages?[-_]?(?:name|\d)|name|foo|(?:my|your|some)[-_].*|.*\.(?:[jt]s|py|sh))$/;
const OF_PYTHON = /^(?:pip|uv|poetry)/;
const PACKAGE_FILE = /\/|\.(?:txt|in|lock|toml|whl|zip|tar\.gz)$/;
/** npm's short forms for a repository. */
const REPOSITORY =
  /^(?:[\w@/.-]{1,200}?@)??(?:github:|((?:gitlab|bitbucket|gist):)|git@([\w.-]+:))([\w./-]+)/;
/** These parts of a query give a version, a time or a signature, and do not say which file is meant. */
const PASSING_PARAMETER =
  /^(?:(?:v|ver|version|ref|tag|t|ts|_|\w*token|sig|signature|expires|x-amz-[\w-]+|utm_\w+)=|[\d*]*$|[\w-]+=\*$)/i;

/** `words` start with the program's name. A manifest stands for the packages in it. */
export function installedBy(words: readonly string[]): string[] {
  // As in `apt-get -y install`.
  const start = words.findIndex((word, at) => at > 0 && !/^-(?:[gqy]+|-global|-yes|-quiet)$/.test(word));
  const rest = start < 0 ? [] : words.slice(start);
  const head = [words[0], ...rest.slice(0, 3)].join(" ").toLowerCase();
  const installs = INSTALLS.exec(head)?.[0];
  const verb = installs ?? RUNS.exec(head)?.[0] ?? /^uv run(?= )/.exec(head)?.[0];
  if (!verb) return /^npm ci\b/.test(head) ? ["package.json"] : [];
  const args = rest.slice(verb.split(" ").length - 1);
  const named: string[] = [];
  let takesPlain = verb !== "uv run";
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!;
    if (arg === "--no-install") return [];
    if (NAMES_PACKAGE.test(arg) || (verb === "npx" && arg === "-p")) {
      named.push(...args[++at]?.split(",") ?? []);
      takesPlain &&= arg === "--with";
    } else if (/^(?:-r|--requirement)$/.test(arg)) named.push(lastSegment(args[++at] ?? ""));
    else if (TAKES_VALUE.test(arg) || (/conda|mamba/.test(verb) && arg === "-n")) at++;
    else if (!arg.startsWith("-")) {
      if (takesPlain) named.push(/ (?:create|init)$/.test(verb) ? initializerOf(arg) : arg);
      if (arg === "skills" && args[at + 1] === "add") named.push(args[at + 2] ?? "");
      if (!installs) break;
    }
  }
  if (named.length === 0 && /^(?:npm|pnpm|bun) i(?:nstall)?$/.test(verb)) return ["package.json"];
  return named.flatMap((word) => (OF_PYTHON.test(verb) ? pythonPackageOf(word) : packageOf(word)) ?? []);
}

/** The package that `npm create` fetches: `create-x` for `x`, `@a/create-x` for `@a/x`, and `@a/create` for `@a`. */
function initializerOf(name: string): string {
  const [, scope, rest] = /^(@[\w.-]+)(?:\/(.*))?/.exec(name) ?? [];
  if (scope === undefined) return `create-${name}`;
  return rest === undefined ? `${scope}/create` : `${scope}/create-${rest}`;
}

/** Without its version, so that a newer one widens nothing. */
export function packageOf(word: string): string | undefined {
  const [, service = "", host = "", repository] = REPOSITORY.exec(word) ?? [];
  if (repository) return service + host + repository;
  // An alias installs another package than its name says.
  const source = word.replace(/^[\w@/.[\]-]{1,200}?(?:@npm:| ?@ ?(?=[\w+]+:\/\/))/, "");
  if (URL_START.test(source)) return source.replace(URL_START, "").replace(/^[^/]*@|[@#?][^/]*$/g, "");
  const name = PACKAGE.exec(source.replace(/^(?:npm|jsr):/, "").replace(/ (?=[=<>~!;])/, ""))?.[0];
  return name && !STAND_IN.test(name) && !/^[\d.]+$/.test(name) ? name : undefined;
}

/** Python's index takes `Foo_bar` and `foo-bar` for one name. In npm they are two packages. */
function pythonPackageOf(word: string): string | undefined {
  const name = packageOf(word);
  return name === undefined || PACKAGE_FILE.test(name) ? name : name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** The address of a program that is downloaded and run, without the versions in its path. */
export function downloadOf(url: string): string | undefined {
  const [, start = "", query = ""] = /^([^?#]*)(?:\?([^#]*))?/.exec(url)!;
  const file = packageOf(start);
  if (file === undefined) return undefined;
  // A file host tells its files apart by the query alone.
  const parameters = query.split("&").filter((one) => !PASSING_PARAMETER.test(one)).sort();
  const address = parameters.length > 0 ? `${file}?${parameters.join("&")}` : file;
  return address.replace(/[/?].*/, (path) => path.replace(/(?<!\d)\d+(?:\.\d+)+/g, UNKNOWN));
}

export function isManifest(path: string): boolean {
  return /^(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt)$/.test(lastSegment(path));
}

export function installsInManifest(path: string, text: string): Sighting[] {
  if (path.endsWith(".toml")) return dependencyList(text, 0, text.length);
  const lines = text.split("\n");
  if (!path.endsWith(".json")) {
    return lines.flatMap((line, index) => {
      const requirement = line.split(/(?:^|\s)#/)[0]!.trim().replace(/^(?:-e|--editable)[\s=]+/, "");
      return installs(pythonPackageOf(requirement), index + 1);
    });
  }
  const lineOfKey = new Map(lines.map((line, index) => [/^\s*"([^"]+)"/.exec(line)?.[1], index + 1]));
  const manifest = lenientRecord(text);
  return ["dependencies", "devDependencies", "optionalDependencies"].flatMap((key) => {
    const section = manifest[key];
    return Object.entries(isRecord(section) ? section : {}).flatMap(([name, version]) =>
      installs(dependencyOf(name, String(version)), lineOfKey.get(name) ?? 1)
    );
  });
}

/** In place of a version, `owner/name` is a repository on GitHub. */
function dependencyOf(name: string, version: string): string | undefined {
  return packageOf(/^\w[\w.-]*\//.test(version) ? `github:${version}` : `${name}@${version}`);
}

/** `uv run` installs what the `# /// script` comment of a Python file lists. */
export function installsInHeader(code: string): Sighting[] {
  const header = /^# \/\/\/ script\n(?:#(?! \/\/\/).*\n){1,200}/m.exec(code);
  return header ? dependencyList(code, header.index, header.index + header[0].length) : [];
}

function dependencyList(text: string, start: number, end: number): Sighting[] {
  const list = /^(?:# )?dependencies ?= ?\[((?:"[^"\n]*"|'[^'\n]*'|[^\]"']){0,20000})/m.exec(
    text.slice(start, end),
  );
  if (!list) return [];
  const first = text.slice(0, start + list.index).split("\n").length;
  return list[1]!.split("\n").flatMap((text, index) =>
    [...text.matchAll(/["'](\w[^"']*)["']/g)].flatMap((match) =>
      installs(pythonPackageOf(match[1]!), first + index)
    )
  );
}

function installs(value: string | undefined, line: number): Sighting[] {
  return value ? [{ kind: "installs", value, line }] : [];
}
