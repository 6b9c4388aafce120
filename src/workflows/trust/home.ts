// The folder that holds the skills. Every change is made under one lock and goes through a journal,
// so that after a kill the next command finishes it.
import { join, resolve } from "node:path";
import * as z from "zod";
import { isRecord, lazy, unique } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import { parentOf } from "../../core/paths.ts";
import { lstat } from "../../store/files.ts";
import { Journal } from "../../store/journal.ts";
import { resembles } from "../../store/lookalike.ts";
import { OpenFolder, type TextEdit } from "../../store/open_folder.ts";
import { PrivateFolder } from "../../store/private_folder.ts";
import { homeFolder, realPath } from "../../store/result_folder.ts";
import { decodeLossy } from "../../text/decode.ts";
import { parseRecord, valueText } from "../../text/json.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { type NewEvent, type State, STATES, type TrustEvent } from "./ladder.ts";
import { appendOnce, eventLine, LEDGER, readLedger, type TrustLedger } from "./ledger.ts";

export const PINS = "skills/.pinned";
export const STAGING = "skillrev/staging";
const JOURNAL = "skillrev/journal.json";
const NAME = /^[a-z][a-z0-9-]{0,63}$/;

const journalSchema = z.object({
  schemaVersion: z.literal(1),
  /** Written before the moves, so that a folder arrives with its records. */
  files: z.array(z.tuple([z.string(), z.string(), z.string().nullable().optional()])),
  moves: z.array(z.tuple([z.string(), z.string()])),
  events: z.array(z.string()),
  ledgerSize: z.int().min(0),
});
type JournalEntry = z.infer<typeof journalSchema>;

interface LedgerBySkill extends Pick<TrustLedger, "damaged"> {
  events: Map<string, TrustEvent[]>;
}

export interface HomeEntry {
  name: string;
  state: State;
}

export interface HomeChange {
  files?: [path: string, content: string | TextEdit][];
  moves?: JournalEntry["moves"];
  events: readonly NewEvent[];
}

export interface Config {
  proposalDays: number;
  userCharLimit: number;
  /** What the file holds that could not be used. */
  notes: string[];
}

export function requireName(text: string): string {
  const name = text.trim();
  if (NAME.test(name)) return name;
  throw new UserError(
    `${quoted(name)} cannot name a skill`,
    "Use up to 64 lower-case letters, digits and hyphens, starting with a letter",
  );
}

export function folderOf({ name, state }: HomeEntry): string {
  return `skills/.${state}/${name}`;
}

function locateHome(): OpenFolder {
  const [named, home] = [Deno.env.get("COMPOUNDED_HOME"), homeFolder()];
  if (!named && !home) {
    throw new UserError("there is no home folder", "Name the skills' folder in COMPOUNDED_HOME");
  }
  const path = named ? named.replace(/^~(?=\/|$)/, () => home ?? "~") : join(home!, ".claude", "compounded");
  return new OpenFolder(realPath(resolve(path)));
}

/** A home that does not exist is created only if `creates` says that there will be something to put in it. */
export async function withHome<T>(action: (home: Home) => T | Promise<T>, creates = false): Promise<T> {
  const home = new Home(locateHome());
  if (!creates && !home.folder.info("skills") && !home.folder.info("skillrev")) return await action(home);
  return await home.own.withLock(() => {
    home.recover();
    return action(home);
  });
}

export class Home {
  /** Unix seconds. */
  readonly now = Math.floor(Date.now() / 1000);
  /** skillrev's part of the home. */
  readonly own: PrivateFolder;
  readonly #journal: Journal<JournalEntry>;
  #ledger = this.#loadLedger();

  constructor(readonly folder: OpenFolder) {
    if (folder.info("")?.isDirectory === false) {
      throw new UserError(`${folder.path} is not a folder`, "Check COMPOUNDED_HOME");
    }
    this.own = new PrivateFolder(folder.pathOf("skillrev"), folder.path);
    this.#journal = new Journal(folder, JOURNAL, journalSchema);
  }

  /** Each name once, in the first state that has it. */
  entries(): HomeEntry[] {
    const all = STATES.flatMap((state) => this.namesIn(state).map((name) => ({ name, state })));
    return [...Map.groupBy(all, ({ name }) => name).values()].map(([first]) => first!);
  }

  namesIn(state: State): string[] {
    return this.folder.list(`skills/.${state}`, "isDirectory").filter((name) => NAME.test(name));
  }

  /** Symlinks, folders whose names no skill can have, and a misspelt folder of a state. */
  strays(states: readonly State[]): string[] {
    return states.flatMap((state) => {
      const folder = `skills/.${state}`;
      const misnamed = this.folder.list(folder, "isDirectory").filter((name) =>
        !NAME.test(name) && !name.startsWith(".")
      );
      const misspelt = this.folder.list("skills", "isDirectory").filter((name) =>
        name !== `.${state}` && resembles(name, state) &&
        !this.folder.list(`skills/${name}`).includes("SKILL.md")
      );
      return [
        ...[...misnamed, ...this.folder.list(folder, "isSymlink")].map((name) => `${folder}/${name}`),
        ...misspelt.map((name) => `skills/${name}`),
      ];
    });
  }

  statesOf(name: string): State[] {
    return STATES.filter((state) => this.folder.info(folderOf({ name, state }))?.isDirectory);
  }

  find(text: string): HomeEntry {
    const name = requireName(text);
    const [state] = this.statesOf(name);
    if (state) return { name, state };
    const meant = nearMiss(name, this.entries().map((entry) => entry.name));
    throw new UserError(
      `there is no skill ${name} in ${this.folder.path}`,
      meant ? `Did you mean ${meant}?` : "See skillrev trust status",
    );
  }

  /** Reads a small file, even a damaged one. Empty if it is absent. */
  text(path: string): string {
    return decodeLossy(this.folder.bytes(path) ?? new Uint8Array());
  }

  /** A file beside a skill's `SKILL.md`. Empty unless it is a regular one. */
  beside(entry: HomeEntry, name: string): string {
    return this.folder.list(folderOf(entry)).includes(name) ? this.text(`${folderOf(entry)}/${name}`) : "";
  }

  /** When `SKILL.md` last changed, or without one its folder. */
  modified(entry: HomeEntry): number {
    const folder = this.folder.pathOf(folderOf(entry));
    return ((lstat(join(folder, "SKILL.md")) ?? lstat(folder))?.mtime?.getTime() ?? Date.now()) / 1000;
  }

  pins(): string[] {
    const text = this.folder.read(PINS)?.text ?? "";
    return unique(text.split("\n").map((line) => line.trim()).filter(Boolean)).sort();
  }

  config(): Config {
    const text = this.folder.list("").includes("config.json") ? this.text("config.json") : "";
    const config = parseRecord(text);
    const isBroken = Object.keys(config).length === 0 && !/^\s*(?:\{\s*\}\s*)?$/.test(text);
    const notes = isBroken ? ["config.json is not a JSON object, so the defaults apply"] : [];
    const setting = (group: string, key: string, usual: number): number => {
      const value = (isRecord(config[group]) ? config[group][key] : undefined) ?? usual;
      const number = Number(valueText(value));
      if (number > 0) return number;
      notes.push(`${group}.${key} in config.json is not a positive number, so ${usual} applies`);
      return usual;
    };
    return {
      proposalDays: setting("skills", "proposal_ttl_days", 30),
      userCharLimit: setting("memory", "user_char_limit", 1500),
      notes,
    };
  }

  allEvents(): TrustEvent[] {
    return [...this.#ledger().events.values()].flat();
  }

  eventsOf(name: string): TrustEvent[] {
    return this.#ledger().events.get(name) ?? [];
  }

  /** Whether the ledger has a damaged line that may have been about this skill. */
  mayHaveLostEvent(name: string): boolean {
    return this.#ledger().damaged.some((named) => named === undefined || named === name);
  }

  /** An older rejected copy is archived. Any other clash is an error. */
  movesFor(entry: HomeEntry, state: State): JournalEntry["moves"] {
    const target = folderOf({ ...entry, state });
    if (!this.folder.info(target)) return [[folderOf(entry), target]];
    if (state === "rejected") return [this.archiving({ ...entry, state }), [folderOf(entry), target]];
    throw new UserError(
      `${entry.name} is ${entry.state}, but ${this.folder.pathOf(target)} exists too`,
      "Remove one of the two",
    );
  }

  archiving(entry: HomeEntry): [string, string] {
    const stem = `skillrev/archive/${entry.name}.${entry.state}.${this.now}`;
    let path = stem;
    for (let number = 2; this.folder.info(path); number++) path = `${stem}.${number}`;
    return [folderOf(entry), path];
  }

  apply(name: string, { files = [], moves = [], events }: HomeChange): void {
    // These calls throw now for a change that could never be finished, so that it stays out of the journal.
    this.#ledger();
    const writes = files.map(([path, content]) => this.folder.plan(path, content));
    for (const [, to] of moves) this.folder.prepare(to);
    const entry: JournalEntry = {
      schemaVersion: 1,
      files: writes.map(({ path, text, replaces }) => [path, text, replaces]),
      moves,
      events: events.map(([event_type, detail]) =>
        eventLine({ skill_name: name, event_type, timestamp: this.now, detail })
      ),
      ledgerSize: this.folder.info(LEDGER)?.size ?? 0,
    };
    this.#journal.begin(entry);
    this.#finish(entry);
  }

  recover(): void {
    const entry = this.#journal.pending();
    if (entry) this.#finish(entry);
    this.folder.remove(STAGING);
  }

  #finish({ files, moves, events, ledgerSize }: JournalEntry): void {
    const exists = (path: string): boolean => this.folder.info(path) !== undefined;
    // Only the last move's source shows whether moves remain, since an earlier one may have been refilled.
    const last = moves.at(-1);
    if (!last || exists(last[0])) {
      for (const [path] of files) this.folder.removeLeftovers(parentOf(path));
      this.#journal.write(files.map(([path, text, replaces]) => ({ path, text, replaces })));
      for (const [from, to] of moves) if (exists(from)) this.folder.move(from, to);
    }
    appendOnce(this.folder, events, ledgerSize);
    this.#journal.end();
    this.#ledger = this.#loadLedger();
  }

  #loadLedger(): () => LedgerBySkill {
    return lazy(() => {
      const { events, damaged } = readLedger(this.folder);
      return { events: Map.groupBy(events, (event) => event.skill_name), damaged };
    });
  }
}
