// Tells the addresses that a program contacts from those that it only shows.
import type { Literal, Program } from "./literals.ts";
import { hostMeantBy, hostOf, UNKNOWN, URL_START } from "./values.ts";

const USES_NETWORK =
  /\b(?:requests\.|httpx|aiohttp|urllib3|urlopen|urlretrieve|http\.client|fetch\w*\(|axios|got\(|https?\.(?:get|request)|[wW]eb[sS]ocket|XMLHttpRequest|Net::HTTP|URI\.open|HTTParty|Faraday|feedparser|\.goto\(|(?:session|client)\.(?:get|post|request))/;
const CONTACTS =
  /(?:^|\.)(?:fetch\w*|urlopen|urlretrieve|Request|request|axios|got|goto|WebSocket|EventSource|connect|download\w*|read_(?:csv|json|html)|\w*Provider)$|(?:requests|httpx|axios|https?|session|client|HTTP\w*|Faraday)\.\w+$/;
const CONNECTS =
  /(?:HTTPS?Connection|SMTP(?:_SSL)?|IMAP4(?:_SSL)?|FTP|create_connection|\.connect|HTTP\.(?:new|start))$/;
/** The variable or key that a string is given to. */
const RECEIVER =
  /([\w-]+)["']?\]?(?:: ?\w+)? ?([:=])\s*(?:[\w.]+\((?:["']\w+["'], ?)?|[\w.]+ (?:\|\||\?\?|or) )?\(?\s*[fr]?$/;
const NAMES_SERVICE = /api|base_?ur[li]|endpoint|webhook|server|rpc|token_?ur[li]/i;
const NAMES_LINK =
  /link|href|html|share|metadata|refer|origin|scope|schema|xmlns|namespace|^ns$|_ns$|docs?(?:_|url|$)|homepage|website|help|example|redirect|placeholder|agent|licen[sc]e|^(?:id|source|src|iss|aud|audience)$/i;
/** A request whose address is a name, and not a string. */
const REQUESTS_NAME =
  /(?:(?<![\w.]|function |def )(?:fetch|axios|got)|\b(?:urlopen|urlretrieve|goto|(?:requests|httpx|axios|https?)\.(?:get|post|put|head)))\(\s{0,40}([A-Za-z_$][\w$.]*)(?![\w$.]|["'`])/g;
const ASSIGNMENT = /(?<![\w$.])([\w$]+) ?= ?(?![=>])/g;
const FROM_COMMAND_LINE = /\barg[sv]\b/;

export function usesNetwork(code: string): boolean {
  return USES_NETWORK.test(code);
}

/**
 * The offset of the first request whose address comes from the command line. In a program that
 * shows no remote host, that of any request whose address is not built from a string.
 */
export function openRequestIn({ code, bare }: Program, showsHost: boolean): number | undefined {
  const requests = [...bare.matchAll(REQUESTS_NAME)];
  if (requests.length === 0) return undefined;
  const given = new Set<string>();
  const built = new Set<string>();
  for (const { 0: head, 1: name, index } of bare.matchAll(ASSIGNMENT)) {
    const value = code.slice(index + head.length, index + head.length + 100).split("\n", 1)[0]!;
    if (/^f?["'`]|^[A-Z_]+ \+|:\/\/|Request\(/.test(value)) built.add(name!);
    else if (FROM_COMMAND_LINE.test(value)) given.add(name!);
  }
  return requests.find(({ 1: name = "" }) =>
    FROM_COMMAND_LINE.test(name) || given.has(name) || (!showsHost && !built.has(name))
  )?.index;
}

/** `before` is the code that leads up to the string. */
export function contactedHost(
  { text, group }: Literal,
  before: string,
  mayContact: boolean,
): string | undefined {
  const isUrl = URL_START.test(text);
  if (!isUrl && !/^[\w-]+(?:\.[\w-]+)+$/.test(text)) return undefined;
  const [, receiver = "", mark] = RECEIVER.exec(before) ?? [];
  const callee = group?.callee || group?.parent?.callee || "";
  if (!isUrl) {
    const isHost = /(?:^|_)(?:host(?:name)?|server)$/i.test(receiver) ||
      (CONNECTS.test(callee) && !/sqlite|duckdb/.test(callee));
    return isHost && !/^127\./.test(text) ? hostOf(text) : undefined;
  }
  if (NAMES_LINK.test(receiver) || /\/auth\/[\w.]+$/.test(text) && text.includes("googleapis")) {
    return undefined;
  }
  const host = hostOf(withoutInterpolation(text));
  if (CONTACTS.test(callee) || NAMES_SERVICE.test(receiver)) return host;
  // A key of a record, or a base that only serves to parse a request's path.
  if (/[\w.]\[$/.test(before.slice(-2)) || (callee === "URL" && host === "localhost")) return undefined;
  // An address that is built into a record, or compared, is one to show.
  const isShown = (mark === ":" && text.includes("{") && /url$/i.test(receiver)) ||
    /(?:==|\bin|\bif) $/.test(before.slice(-4));
  if (!mayContact || isShown || host === undefined) return undefined;
  return mark === "=" && /url$/i.test(receiver) ? host : hostMeantBy(host);
}

export function withoutInterpolation(text: string): string {
  return text.replace(/[$#]?\{[^{}]*\}|%s/g, UNKNOWN);
}
