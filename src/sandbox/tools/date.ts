// GNU date. The time is worked out here, and just-bash only prints it.
import { quoted } from "../../text/secrets.ts";
import { lacksOption } from "../session.ts";
import { runJustBashTool } from "./just_bash.ts";
import { type ExecResult, type OptionTable, parseOrBlock, result, type ToolCall } from "./tool.ts";

const OPTIONS: OptionTable = {
  flags: "uR",
  valued: "dr",
  long: { "date=": "d", "reference=": "r", "utc": "u", "universal": "u", "rfc-email": "R" },
};
const ISO_FORMATS: Record<string, string> = {
  "-I": "+%F",
  "--iso-8601": "+%F",
  "-Iseconds": "+%FT%T%:z",
  "--iso-8601=seconds": "+%FT%T%:z",
};
const ISO_DATE =
  /^(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?: ?(Z|UTC|[-+]\d\d:?\d\d))?)?(?= |$)/;
/** The forms that mail and OpenSSL print, and "Jan 5 2020". */
const WORDED_DATE =
  /^(?:\w{3},? )?(?:\d\d? [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8} +\d\d?,?)(?: \d\d:\d\d:\d\d(?: UTC)?)? \d{4}(?: \d\d:\d\d:\d\d)?( GMT| UTC| [-+]\d{4})?$/;
/** The words of five letters or more that GNU date knows. */
const DATE_WORD =
  /day|tomorrow|uary|march|april|august|mber|october|wednes|thurs|year|month|fortnight|week|hour|minute|second|first|third|th$|hence/i;
const STEP =
  /^(?:([-+]?\d+) *|(last|next) )?(year|month|fortnight|week|day|hour|min(?:ute)?|sec(?:ond)?)s?( ago)?(?: +|$)/;
const SECONDS: Record<string, number> = {
  for: 1_209_600,
  wee: 604_800,
  day: 86_400,
  hou: 3600,
  min: 60,
  sec: 1,
};
const NAMED_DAYS: Record<string, string> = {
  now: "0 days",
  today: "0 days",
  yesterday: "-1 day",
  tomorrow: "1 day",
};

export async function date(call: ToolCall): Promise<ExecResult> {
  const parsed = parseOrBlock({
    ...call,
    args: call.args.map((arg) => Object.hasOwn(ISO_FORMATS, arg) ? ISO_FORMATS[arg]! : arg),
  }, OPTIONS);
  const options = new Map(parsed.options);
  const [format, ...others] = options.has("R")
    ? ["+%a, %d %b %Y %T %z", ...parsed.operands]
    : parsed.operands;
  if (others.length > 0 || format?.startsWith("+") === false) {
    throw lacksOption("date", "operands but one +format");
  }
  const zone = options.has("u") ? "UTC" : call.shell.env.get("TZ") || "UTC";
  const time = options.has("r")
    ? call.session.find(call.shell.cwd, options.get("r")!)?.node.info().mtime
    : timeOf(options.get("d")?.trim() ?? "now", zone);
  if (!time) return result(1, "", `date: invalid date '${options.get("r") ?? options.get("d")}'\n`);

  const print = async (...args: string[]): Promise<string> => {
    const at = ["-d", `@${Math.floor(time.getTime() / 1000)}`, ...options.has("u") ? ["-u"] : []];
    const { stdout, exitCode } = await runJustBashTool({ ...call, args: [...at, ...args] });
    if (exitCode !== 0) throw lacksOption("date", `the time ${time.toISOString()}`);
    return stdout.slice(0, -1);
  };
  if (format === undefined) return result(0, `${await print()}\n`);
  let text = "";
  for (const [piece, modifier = "", letter] of format.slice(1).matchAll(/%([^A-Za-z%]*)(.)|[^%]+|%/gs)) {
    text += letter ? modified(await print(`+%${letter}`), modifier, letter) : piece;
  }
  return result(0, `${text}\n`);
}

function modified(value: string, modifier: string, letter: string): string {
  // just-bash prints a field that it does not know as it is.
  const isKnown = value !== `%${letter}`;
  if (isKnown && modifier === "") return value;
  if (isKnown && modifier === "-") return value.replace(/^[0 ]+(?=\d)/, "");
  if (modifier === ":" && letter === "z") return value.replace(/\d\d$/, ":$&");
  if (modifier === "3" && letter === "N") return value.slice(0, 3);
  throw lacksOption("date", `%${modifier}${letter}`);
}

/** Undefined if GNU date refuses the text too. */
export function timeOf(written: string, zone: string): Date | undefined {
  const text = written.replace(/^(\d\d?)\/(\d\d?)\/(\d{4})/, "$3-$1-$2")
    .replace(/^\d{4}-\d\d?-\d\d?/, (day) => day.replace(/\b\d\b/g, "0$&"));
  if (/^(?:[a-z]{5,}|null|none)$/i.test(text) && !DATE_WORD.test(text)) return undefined;
  if (/^@-?\d+$/.test(text)) return inRange(new Date(Number(text.slice(1)) * 1000));
  const iso = ISO_DATE.exec(text);
  const worded = WORDED_DATE.exec(text);
  const isLocal = text === "" || (iso && !iso[5]) || (worded && !worded[1]);
  if (isLocal && !/^(?:Etc\/)?(?:UTC|GMT)0?$/.test(zone)) {
    throw lacksOption("date", `a local time in the zone ${quoted(zone)}`);
  }
  if (text === "") return new Date(new Date().setUTCHours(0, 0, 0, 0));
  // GNU date refuses an offset right after the year, which is how Git prints one by default.
  if (worded && /\d{4} [-+]\d{4}$/.test(text)) return undefined;
  if (worded) return valid(new Date(worded[1] || text.includes("UTC") ? text : `${text} UTC`));
  if (!iso) return moved(new Date(), text);

  const [whole, year, month, day, clock = "00:00", offset = "Z"] = iso;
  const midnight = valid(new Date(`${year}-${month}-${day}`));
  if (midnight?.getUTCDate() !== Number(day)) return undefined;
  const time = valid(new Date(`${year}-${month}-${day}T${clock}${offset.replace("UTC", "Z")}`));
  const steps = text.slice(whole.length).trim();
  // After a time of day, GNU date reads a signed number as the zone.
  if (iso[4] && !iso[5] && /^[-+]/.test(steps)) throw lacksOption("date", `the date ${quoted(text)}`);
  return time && moved(time, steps);
}

function moved(time: Date, steps: string): Date {
  let rest = steps.toLowerCase().replace(/now|today|yesterday|tomorrow/g, (name) => NAMED_DAYS[name]!);
  while (rest !== "") {
    const [step, number, word, unit = "", ago] = STEP.exec(rest) ?? [];
    if (step === undefined) throw lacksOption("date", `the date ${quoted(steps)}`);
    const count = Number(number ?? (word === "last" ? -1 : 1)) * (ago ? -1 : 1);
    if (unit === "year") time.setUTCFullYear(time.getUTCFullYear() + count);
    else if (unit === "month") time.setUTCMonth(time.getUTCMonth() + count);
    else time.setTime(time.getTime() + count * SECONDS[unit.slice(0, 3)]! * 1000);
    rest = rest.slice(step.length);
  }
  return inRange(time);
}

function inRange(time: Date): Date {
  if (!valid(time)) throw lacksOption("date", "a time so far from now");
  return time;
}

function valid(time: Date): Date | undefined {
  return Number.isNaN(time.getTime()) ? undefined : time;
}
