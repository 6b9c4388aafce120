// The append-only list of events, from which every counter is derived.
import { isRecord } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import { jsonLine } from "../../report/json.ts";
import type { OpenFolder } from "../../store/open_folder.ts";
import { decodeLossy } from "../../text/decode.ts";
import { parseRecord, valueText } from "../../text/json.ts";
import type { TrustEvent } from "./ladder.ts";

export const LEDGER = "skillrev/events.jsonl";
const FORMAT_VERSION = 1;
const MAX_BYTES = 256 << 20;

export function eventLine(event: TrustEvent): string {
  return jsonLine({ schemaVersion: FORMAT_VERSION, ...event });
}

export interface TrustLedger {
  events: TrustEvent[];
  /** For each line that holds no whole event, the skill that it names, if that can still be read. */
  damaged: (string | undefined)[];
}

export function readLedger(home: OpenFolder): TrustLedger {
  return parseLedger(decodeLossy(home.bytes(LEDGER, MAX_BYTES) ?? new Uint8Array()));
}

export function parseLedger(text: string): TrustLedger {
  const ledger: TrustLedger = { events: [], damaged: [] };
  for (const line of text.split("\n").filter((line) => line.trim() !== "")) {
    const event = parseEvent(line);
    if (event) ledger.events.push(event);
    else ledger.damaged.push(/"skill_name":"([^"]+)"/.exec(line)?.[1]);
  }
  return ledger;
}

function parseEvent(line: string): TrustEvent | undefined {
  const { schemaVersion, skill_name, event_type, timestamp, detail } = parseRecord(line);
  if (Number(valueText(schemaVersion)) > FORMAT_VERSION) {
    throw new UserError(`${LEDGER} is in a format that needs a newer skillrev`);
  }
  const isWhole = typeof skill_name === "string" && typeof event_type === "string" &&
    typeof timestamp === "number";
  return isWhole
    ? { skill_name, event_type, timestamp, detail: isRecord(detail) ? detail : null }
    : undefined;
}

/** Appends those of `lines` that an earlier try has not put after `offset`. */
export function appendOnce(home: OpenFolder, lines: readonly string[], offset: number): void {
  const bytes = home.bytes(LEDGER, MAX_BYTES) ?? new Uint8Array();
  const written = new Set(decodeLossy(bytes.subarray(offset)).split("\n"));
  const text = lines.filter((line) => !written.has(line)).map((line) => `${line}\n`).join("");
  if (text !== "") home.append(LEDGER, text);
}
