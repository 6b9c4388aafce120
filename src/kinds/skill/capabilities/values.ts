// Tells a real host, credential or outside path from its look-alikes, and gives each one spelling.
import { posix } from "node:path";
import { parentOf } from "../../../core/paths.ts";
import { CREDENTIALS } from "../../../security/signatures.ts";

/** Stands for a part of a value that is known only at run time. */
export const UNKNOWN = "*";
/** Starts a path that a script builds from its own place, and stands for the skill's folder. */
export const OWN_FOLDER = "%skill%";
/** It bounds what variables that are built from each other can grow to. */
export const MAX_VALUE_LENGTH = 400;

export const URL_START = /^(?:git\+)?(?:https?|wss?|s?ftp|ssh|git):\/\//i;
const AUTHORITY = /^[a-z+]{2,12}:\/\/(?:[^/\s?#\\]{0,200}@)?(\[[\da-f:]+\]|[^/\s:?#\\"']*)/i;
const HOST =
  /^(?:(?:\*[\w-]*\.)?(?:[\p{L}\d_-]+\.)+(?:\p{L}{2,}|xn--[\w-]+)|\d+(?:\.\d+){3}|\[.*\]|localhost)$/u;
const RESERVED = /\.example\.(?:com|org|net)$|\.(?:example|test|invalid|tld)$/;
const STAND_IN =
  /^(?:(?:your|my)(?:app)?[-_].*|(?:your|my)?(?:domain|company|site|website|app|api|org|server|service|host|store|project|instance|workspace|tenant)|x{3,}|foo|example\d|acme)$/;
const NO_HOST = /^(?:(?:www\.)?example\.\w+|0\.0\.0\.0)$/;
const NAMESPACE =
  /^(?:(?:www\.)?w3\.org|schemas\.[\w.]+|json-schema\.org|schema\.org|purl\.org|ns\.adobe\.com)$/;

/** The host of a URL, or of an address such as `git@host:path`. */
export function hostOf(address: string): string | undefined {
  const written = AUTHORITY.exec(address.includes("://") ? address : `any://${address}`)?.[1] ?? "";
  const labels = written.slice(-MAX_VALUE_LENGTH).toLowerCase().replace(/\.$/, "").split(".");
  // In `{team}.atlassian.net`, the service is real.
  const open = labels.findLastIndex((label) => /[*{}<>$%]/.test(label));
  if (open >= 0 && labels.length - open < 3) return undefined;
  const start = open < 0 ? [] : [UNKNOWN + (/\*(-[\w-]+)$/.exec(labels[open]!)?.[1] ?? "")];
  const host = [...start, ...labels.slice(open + 1)].join(".");
  return HOST.test(host) && !NO_HOST.test(host) && !NAMESPACE.test(host) ? host : undefined;
}

/**
 * The host that a reader would put in place of an example's: `*.vercel.app` for `my-app.vercel.app`, and none for
 * `your-site.com`. Such a name counts as it is only where code that runs as written plainly calls it.
 */
export function hostMeantBy(host: string): string | undefined {
  const labels = host.split(".");
  if (RESERVED.test(host) || STAND_IN.test(labels.at(-2) ?? "")) return undefined;
  const open = labels.findLastIndex((label) => /^your|^my-|^x{3,}$/.test(label));
  if (open < 0) return host;
  return labels.length - open < 3 ? undefined : [UNKNOWN, ...labels.slice(open + 1)].join(".");
}

const SECRET_NAME =
  /(?:^|_)(?:(?:API|ACCESS|AUTH)?(?:KEY|TOKEN)|(?:API|SECRET)_KEYS|SECRET|(?:PG)?PASS(?:WORD|WD|PHRASE)?|PAT|JWT|CREDENTIALS?|CREDS|COOKIES?|AUTH|BEARER|MNEMONIC|NSEC|DSN|ACCESS_KEY_ID|CONNECTION_STRING|WEBHOOK(?:_URL)?|(?:DATABASE|DB|POSTGRES|MONGO(?:DB)?)_UR[LI])(?:_(?:\d+|V\d|B64|BASE64|JSON|PROD|DEV))?$|_PWD$/;
const NO_SECRET =
  /^(?:KEY|PASS|AUTH)$|^(?:YOUR|USE|HAS|IS|NO|SKIP|ENABLE|DISABLE|REQUIRE)_|(?:PUBLIC|PUBLISHABLE|CACHE|SORT|PRIMARY|PARTITION|PROJECT|ISSUE|IDEMPOTENCY|SITE|OBJECT|S3)_KEY$|(?:PAGE|NEXT|MAX)_TOKEN$|(?:CHECKS?|TESTS?|ALL|TOTAL)_PASS$/;

export function isSecretName(name: string): boolean {
  return /^[A-Z]\w{1,80}$/.test(name) && SECRET_NAME.test(name) && !NO_SECRET.test(name);
}

const SECRET_FILE = new RegExp(
  String.raw`(?:${CREDENTIALS}|(?:^|/)\.env\.(?:local|prod\w*|dev\w*)|\.pgpass|\.pypirc|gh/hosts\.yml|` +
    String
      .raw`[/._-](?:credentials?|secrets?|token|(?:api)?key|cookies)(?:\.(?:txt|env))?|/\.?(?:secrets|credentials)/[\w./*-]+|auth-profiles\.json|\.sentryclirc|` +
    String
      .raw`(?:^|[/._-])(?:credentials?|creds|secrets?|tokens?|auth|cookies|service[_-]account)\.(?:json|ya?ml|toml|pickle)|` +
    String.raw`(?:^|/)(?:cookies|token)\.txt|(?:key|private)[\w-]{0,20}\.pem|\.p12)$`,
  "i",
);

const BROWSERS =
  "google[/-]chrome|chromium|BraveSoftware|microsoft[/ -]edge|(?:mozilla/)?firefox|vivaldi|arc|(?:com\\.)?opera(?: ?software)?";
/** A browser's profile holds the user's cookies and passwords. */
const CREDENTIAL_STORE = new RegExp(
  String.raw`^~/(?:(?:Library/Application Support|\.config|AppData/(?:Local|Roaming))/(?:${BROWSERS})|` +
    String.raw`\.mozilla|Library/(?:Cookies|Keychains|Safari))\b`,
  "i",
);
const BESIDE_PROFILE = /\/(?:Application|NativeMessagingHosts|native-messaging-hosts)(?:\/|$)/;

export function secretFileOf(written: string): string | undefined {
  const store = CREDENTIAL_STORE.exec(written)?.[0];
  if (store) return BESIDE_PROFILE.test(written) ? undefined : store;
  const path = withUnknowns(written).replace(/^(?:\*\/|\.\.?\/)+|^\/(?=\.)/, "");
  if (!/^[\w~./*-]{4,200}$/.test(path) || !SECRET_FILE.test(path) || /path\/to\/|^-/.test(path)) {
    return undefined;
  }
  // `/oauth/token` is a route, and `access_token` a field.
  const isFile =
    /^~\/|^\/(?:etc|root|home|Users|run|var)\/|(?:^|\/)\.\w|\.(?:json|ya?ml|toml|txt|pickle|pem|p12)$/;
  return isFile.test(path) &&
      !/^\.(?:token|secrets?|credentials?|\w*[._]\w*(?:token|key|secret))$/i.test(path)
    ? path
    : undefined;
}

/** The name of a field that holds a credential in a file of settings. */
export const SECRET_FIELD =
  /[."'](?:api_?key|(?:access_?|api_?|auth_?)?token|password|(?:client_?)?secret)\b/i;

/** A file of settings in the home folder. It counts as a secret where a credential is taken from it. */
export function settingsFileOf(path: string): string | undefined {
  return /^~\/[\w./*-]+(?:\.(?:json|ya?ml|toml|ini|conf)|rc|config)$/.test(path) ? path : undefined;
}

const SYSTEM_FOLDER =
  /^(?:\/(?:etc|usr|opt|var(?!\/(?:tmp|folders))|root|home|srv|bin|sbin|lib|boot|Users|Library|Applications|System|Volumes)|[A-Z]:)(?:\/|$)/;

/**
 * A path in the home folder or a system folder, or one that leads up from the skill's folder.
 * Temporary folders and devices are none of these.
 */
export function outsidePathOf(written: string): string | undefined {
  if (written.startsWith(OWN_FOLDER)) {
    const fromSkill = posix.join(".", withUnknowns(written.slice(OWN_FOLDER.length)), ".");
    return /^\.\.(?:\/.*)?$/.test(fromSkill) ? fromSkill : undefined;
  }
  const path = withUnknowns(written).replace(/\/{2,}/g, "/").replace(/(?<=.)\/\.?$/, "");
  if (/path\/to\/|\n/.test(path)) return undefined;
  return /^~(?:\/|$)/.test(path) || SYSTEM_FOLDER.test(path) ? path : undefined;
}

/** The folder that holds `path`, which may be the one above the skill. */
export function folderOf(path: string): string {
  const leadsUp = path === OWN_FOLDER || path.endsWith("/..");
  return leadsUp ? `${path}/..` : parentOf(path);
}

function withUnknowns(path: string): string {
  return path.slice(0, MAX_VALUE_LENGTH).replaceAll(OWN_FOLDER, UNKNOWN).replace(/\{[^{}]*\}/g, UNKNOWN)
    .replace(/\*+/g, UNKNOWN);
}

/** The variables of the environment that name a place in the home folder. */
export const HOME_VARIABLES: ReadonlyMap<string, string> = new Map([
  ["HOME", "~"],
  ["USERPROFILE", "~"],
  ["APPDATA", "~/AppData/Roaming"],
  ["LOCALAPPDATA", "~/AppData/Local"],
  ["XDG_CONFIG_HOME", "~/.config"],
  ["XDG_CACHE_HOME", "~/.cache"],
  ["XDG_DATA_HOME", "~/.local/share"],
  ["XDG_STATE_HOME", "~/.local/state"],
  ["CODEX_HOME", "~/.codex"],
]);
