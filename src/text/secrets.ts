import { clip, head, squeeze } from "./strings.ts";

export const REDACTED = "[REDACTED]";
export const LONGEST_SUBJECT = 20_000;

// Every repeat is bounded or cannot be retried, so matching stays linear on hostile text.
const ISSUED_TOKENS = [
  "(?:AKIA|ASIA)[0-9A-Z]{16}",
  "gh[pousr]_[A-Za-z0-9]{30,255}",
  "github_pat_\\w{30,255}",
  "glpat-[\\w-]{20,255}",
  "xox[abeprs]-[A-Za-z0-9-]{16,255}",
  "sk-(?=[\\w-]{0,60}[A-Za-z0-9]{16})[\\w-]{20,255}",
  "[rs]k_(?:live|test)_[A-Za-z0-9]{16,255}",
  "whsec_[A-Za-z0-9]{24,255}",
  "AIza[\\w-]{35}",
  "ya29\\.[\\w-]{30,2000}",
  "(?:npm|hf|gsk|dop_v1|shpat)_[A-Za-z0-9]{30,255}",
  "pypi-Ag[\\w-]{40,2000}",
  "SG\\.[\\w-]{22}\\.[\\w-]{43}",
  "eyJ[\\w-]{10,2000}\\.eyJ[\\w-]{10,4000}\\.[\\w-]{10,2000}",
  "hooks\\.slack\\.com/services/T\\w{8,20}/B\\w{8,20}/\\w{20,40}",
];
const ISSUED_TOKEN = new RegExp(`\\b(?:${ISSUED_TOKENS.join("|")})`, "g");
/** Every token that `issuedTokensIn` finds contains one of these, so a scan can look for them first. */
export const TOKEN_CUES =
  "akia asia ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox sk- k_live_ whsec_ aiza ya29. npm_ hf_ gsk_ dop_v1_ shpat_ pypi-ag sg. hooks.slack"
    .split(" ");
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,100}:)([^\s/@]{3,200})(?=@)/g;
const LABELLED_VALUE =
  /((?:secret|token|passw(?:or)?d|(?:api|access|private|account)[-_ ]?key|_(?:pass|pwd|key)\b)\w{0,20}\\?["'`]?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}\\?["'`]?|(?:\b(?:Bearer|Basic)|--(?:token|password|secret|api-key)|\bpassword is|_secret_access_key)[ \t]{1,8}["']?)([\w+/~.!@#%^&*=-]{8,2000})/gi;
/** Places where any value is a credential, however plain it looks. */
const PASSWORD_ARGUMENT = new RegExp(
  `((?:${
    [
      "[A-Z]_(?:PASSWORD|PASSWD|PASS|PWD)=|PGPASSWORD=",
      "\\bcurl [^\\n]{0,200}?(?:-u|--user) [\"']?[\\w.@-]{1,60}:",
      "\\bmysql\\w{0,8} [^\\n]{0,200}?(?<= )-p",
      "\\bsshpass -p ?|\\bredis-cli [^\\n]{0,200}?(?<= )-a ",
      "\\bCookie: [\\w.-]{1,60}=",
    ].join("|")
  })\\\\?["']?)([^\\s"'\`\\\\;]{4,2000})`,
  "g",
);
const KEY_START = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_MATERIAL = /[A-Za-z0-9+/=]{16,}/g;
const KEY_WITH_MATERIAL = new RegExp(`${KEY_START.source}(?:\\s|\\\\n){1,40}[A-Za-z0-9+/]{60}`, "g");
const KEY_LINE_IN_HUNK =
  /^((?:[ +-]|@@ [^@\n]{1,60}@@ )[ \t]{0,40}["']?)([A-Za-z0-9+/=]{64,76}(?=(?:\\n)?["']?[ +,;]{0,3}$)|[A-Za-z0-9+/=]{4,76}(?=.{0,8}\n[ +-][ \t]{0,40}["']?-----END [A-Z ]{0,30}PRIVATE KEY))/gm;
// A JSON Web Token (eyJ…) counts as a sample too: docs are full of them, and a real one soon expires.
const SAMPLE_TOKEN = /^eyJ|your|example|placeholder|fake|dummy|_test_|12345|abcde|(.)\1{4}/i;
const PLACEHOLDER =
  /^[$%{<[*]|your|example|placeholder|change[-_]?(?:me|this)|dummy|redacted|xxx|\.\.\.|^(?:pass(?:word)?|pwd|secret|token)$/i;

/** Replaces likely secrets. Every line keeps its number. */
export function redact(text: string): string {
  return redactKeysInHunks(redactPrivateKeys(text))
    .replace(ISSUED_TOKEN, REDACTED)
    .replace(URL_PASSWORD, unlessPlaceholder)
    .replace(PASSWORD_ARGUMENT, unlessPlaceholder)
    .replace(
      LABELLED_VALUE,
      (all, label: string, value: string) => looksRandom(value) ? label + REDACTED : all,
    );
}

function unlessPlaceholder(all: string, label: string, value: string): string {
  return PLACEHOLDER.test(value) ? all : label + REDACTED;
}

/** A copy of a JSON value with every string in it redacted. */
export function redactValues<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, item) => typeof item === "string" ? redact(item) : item);
}

/** The tokens of a line that are very likely real. This is much stricter than what `redact` hides. */
export function issuedTokensIn(line: string): string[] {
  const tokens: string[] = line.match(ISSUED_TOKEN) ?? [];
  return tokens.filter((token) => /\d/.test(token) && /[A-Z]/.test(token) && !SAMPLE_TOKEN.test(token));
}

export function privateKeysIn(text: string): number[] {
  return [...text.matchAll(KEY_WITH_MATERIAL)].map(({ index }) => index);
}

/** Reviewed text for a message. It is redacted before it is cut, because half a secret no longer matches. */
export function snippet(text: string, limit = 80): string {
  return clip(squeeze(redact(head(text, limit + 8000))), limit);
}

export function quoted(text: string, limit = 80): string {
  return `"${snippet(text, limit)}"`;
}

/** All of a text that `quoted` cuts, or that holds a quote itself, so that a baseline can tell it from one that starts alike. */
export function wholeSubject(text: string): string | undefined {
  const whole = snippet(text, LONGEST_SUBJECT);
  return whole === snippet(text) && !whole.includes('"') ? undefined : `"${whole}"`;
}

/** Sixteen bits tell two secrets apart, and are too few to give one away. */
export function shortDigest(secret: string): string {
  let hash = 0;
  for (const char of secret) hash = Math.imul(hash ^ char.codePointAt(0)!, 0x9e3779b1);
  return `#${(hash >>> 16).toString(16).padStart(4, "0")}`;
}

/** A key spans lines, so this must see the whole file before any line of it is shown. */
export function redactPrivateKeys(text: string): string {
  if (!text.includes("PRIVATE KEY")) return text;
  let insideKey = false;
  return text.split("\n").map((line) => {
    const start = line.search(KEY_START);
    const opens = start >= 0;
    const from = insideKey ? 0 : opens ? start : line.length;
    const hidden = line.slice(0, from) + line.slice(from).replace(KEY_MATERIAL, REDACTED);
    const continues = hidden !== line || /^\s*(?:$|[\w-]+: )/.test(line);
    insideKey = (opens || (insideKey && continues)) && !line.includes("-----END ");
    return hidden;
  }).join("\n");
}

/** A hunk of a diff may start inside a key, so there a line of one is known by its shape, or by the key's end below it. */
function redactKeysInHunks(text: string): string {
  if (!text.includes("@@ -")) return text;
  return text.replace(
    KEY_LINE_IN_HUNK,
    (all, lead: string, material: string) =>
      /[a-z]/.test(material) && /[A-Z]/.test(material) ? lead + REDACTED : all,
  );
}

/** Tells a literal credential from a placeholder, a variable or a call that fetches one. */
function looksRandom(value: string): boolean {
  if (
    PLACEHOLDER.test(value) || /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$|^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$/.test(value)
  ) {
    return false;
  }
  if (/\d/.test(value)) return /[A-Za-z]/.test(value);
  const caseChanges = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  return value.length >= 20 && caseChanges * 5 >= value.length;
}
