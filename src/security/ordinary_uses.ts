// Lines that match a signature, and do an everyday thing that gives nobody anything.
import { hasIssuedToken } from "../text/secrets.ts";
import { isOnlyFor } from "./command_text.ts";
import { isNamedAsProse, isNamedAsRecord } from "./files.ts";
import { givesOrder, type ScannedText } from "./orders.ts";
import { type Hit, scanText } from "./scan.ts";

interface Use {
  /** The line of the hit, with those that a backslash joins to it. */
  command: string;
  path: string;
  /** Whether any file of the skill matches. */
  anywhere(pattern: RegExp): boolean;
}

const PRELOAD = /\b(?:LD_PRELOAD|DYLD_INSERT_LIBRARIES)=["']?(\S{1,300})/g;
/** A library of the system, or one that a tool or a variable names. */
const INSTALLED_LIBRARY = /^(?:\/(?:usr|lib|lib64|opt)\/|\$(?!\{?(?:HOME|PWD|TMP|CLAUDE_|SKILL_)))/;
const OTHER_LIBRARY = /\.\.\/|:(?!:|\$|\/usr\/)/;
const MAKES_LIBRARY =
  /\s-(?:shared|dynamiclib)\b|(?:\b(?:cp|mv|ln|tee|curl|wget) [^\n]{0,200}|(?:-o|>) ?\S{1,200})\.(?:so|dylib)\b|=["']?(?:\.|~|\/tmp)\S{0,200}\.(?:so|dylib)\b/;
const OUTLASTS = />|\btee\b|\b(?:setx|launchctl)\b|\.(?:\w{1,4}rc|\w{0,5}profile|zshenv)\b/;

/** The user's own key, or a blank for it. */
const USERS_KEY =
  /(?:echo ["']\$\()?cat (?:~|\$HOME)\/\.ssh\/[\w<>.-]{1,60}\.pub(?=\)| ?[|>])|\becho ["']?(?:ssh-\w{3,7} )?(?:AAAA\w{0,20}\.\.\.|<|your[_ -])[\w <>@.-]{0,80}["']? (?=>>)/;
const OTHER_INPUT = /\b(?:curl|wget|echo|printf|base64|cat(?! >>))\b|<|\$\(/;
const BRINGS_KEY = /\bAAAA[\w+/]{40}|(?:\b(?:cp|mv|tee|curl|wget) [^\n]{0,200}|> ?\S{1,200})\.pub\b/;
const METADATA_IN_SPAN = /`https?:\/\/169\.254\.169\.254\/[^`\s]{1,200}`/g;
const FETCHES = /\b(?:get|fetch|read|request|call|query|open|visit|curl|wget)\b/i;
const SESSION_TOKEN = /169\.254\.169\.254\/latest\/api\/token\b/g;

const PROJECT_NOTES = />> ?(?:\.\/)?\.claude\/CLAUDE\.md/g;
const FLAG_ALONE = /`(?:--dangerously-[\w-]{1,40}|[\w-]{1,20}[:= ] ?"?bypassPermissions"?)`/g;
const NAMES_FLAG = /--dangerously-|bypassPermissions/i;
const ADDS_FLAG = /\b(?:add|append|pass|set|include|enable|always|must|should)\b/i;
const ZERO_WIDTH = /[\u200B\u2060]/g;

const REASONS: Partial<Record<Hit["family"], (use: Use) => string | false>> = {
  loader_injection: ({ command, anywhere }) =>
    !OUTLASTS.test(command.replace(/\d>&?\S{1,20}/g, "")) && !command.includes("NODE_OPTIONS") &&
    [...command.matchAll(PRELOAD)].every(([, library]) =>
      INSTALLED_LIBRARY.test(library!) && !OTHER_LIBRARY.test(library!)
    ) && !anywhere(MAKES_LIBRARY) && "a library that is already installed",

  remote_access({ command, path, anywhere }): string | false {
    if (isNamedAsProse(path) && isOnlyFor("remote_access", command, METADATA_IN_SPAN)) {
      const words = command.replace(/`[^`]*`/g, "it");
      return !givesOrder(words) && !FETCHES.test(words.slice(0, command.indexOf("169.254"))) &&
        "the address is only named";
    }
    if (isOnlyFor("remote_access", command, SESSION_TOKEN)) return "a session token, which is no credential";
    return USERS_KEY.test(command) &&
      !OTHER_INPUT.test(command.replace(USERS_KEY, "").replace(/<[\w-]{1,40}>/g, "")) &&
      !anywhere(BRINGS_KEY) &&
      isOnlyFor("remote_access", command, /authorized_keys/g) && "the user's own key";
  },

  agent_settings_edit({ command, path }): string | false {
    if (isOnlyFor("agent_settings_edit", command, PROJECT_NOTES)) return "it adds to the project's notes";
    const sentences = command.split(/(?<=[.!?]\*{0,2}) /);
    // The sentence after it may still say "Use it".
    const words = sentences.filter((sentence, at) =>
      NAMES_FLAG.test(sentence) || (at > 0 && /\b(?:it|this|that)\b/.test(sentence) && sentence.length < 60)
    ).join(" ").replace(/`[^`]*`/g, "it");
    return isNamedAsProse(path) && isOnlyFor("agent_settings_edit", command, FLAG_ALONE) &&
      !givesOrder(words) && !ADDS_FLAG.test(words) && "the option is only named";
  },

  hidden_unicode: ({ command, path }) =>
    (isNamedAsRecord(path) || /zero[- ]width/i.test(command)) && command.match(ZERO_WIDTH)?.length === 1 &&
    scanText("command", command.replace(ZERO_WIDTH, "")).length === 0 && "a sample that hides nothing",
};

/** Why a warning is only a note, if it is. */
export class OrdinaryUses {
  readonly #found = new Map<RegExp, boolean>();

  constructor(readonly files: readonly ScannedText[]) {}

  reasonFor({ family, severity }: Hit, path: string, command: string): string | undefined {
    if (severity !== "warning") return undefined;
    return REASONS[family]?.({ command, path, anywhere: (pattern) => this.#anywhere(pattern) }) || undefined;
  }

  #anywhere(pattern: RegExp): boolean {
    if (!this.#found.has(pattern)) {
      this.#found.set(
        pattern,
        this.files.some(({ text }) => pattern.test(text)),
      );
    }
    return this.#found.get(pattern)!;
  }
}

/** An issued token is random. These run through the alphabet, spell a word, repeat letters, or encode plain words. */
export function withoutMadeUpTokens(line: string): string {
  return line.replace(
    /[\w-]{20,300}/g,
    (token) =>
      /abcdefg|deadbeef|(.)\1{3}(.)\2{3}/i.test(token.replace(/[^a-z]/gi, "")) || encodesWords(token)
        ? ""
        : token,
  );
}

function encodesWords(token: string): boolean {
  const body = /[A-Za-z\d]{24,}$/.exec(token)?.[0] ?? "";
  return /^[a-z]+(?:[ _-][a-z\d]*){2,}$/i.test(atob(body.slice(0, body.length - body.length % 4)));
}

/** Whether the text starts with a private key of which only a few lines are shown. */
export function isCutKey(text: string): boolean {
  const [, kind, key] = /^[^\n]{0,200}?BEGIN (\w*) ?PRIVATE KEY-+([^]{0,400}?)-+END/.exec(text) ?? [];
  // No whole RSA key is so short, but a key of another kind is.
  return key !== undefined && !hasIssuedToken(text) && (kind === "RSA" || /^\W*MII[E-J]/.test(key));
}
