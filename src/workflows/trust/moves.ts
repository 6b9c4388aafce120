// Records uses, runs the sweep, and makes the changes of state that the user asks for.
import { UserError } from "../../core/errors.ts";
import type { TextEdit } from "../../store/open_folder.ts";
import { linesWithEndings, withLinesAdded } from "../../text/lines.ts";
import { snippet } from "../../text/secrets.ts";
import { plural } from "../../text/strings.ts";
import { skillDigests, whyNotAccepted } from "./edits.ts";
import { folderOf, type Home, type HomeEntry, PINS, requireName } from "./home.ts";
import {
  ACTIVE_STATES,
  type ActiveState,
  afterSweep,
  afterUse,
  countersOf,
  isActive,
  isJustCorrected,
  isStale,
  type Move,
  moved,
  openUses,
  stepBelow,
  usesToPromotion,
} from "./ladder.ts";
import { readStored, REASON_FILE } from "./proposal.ts";
import { type ActionReport, actionReport } from "./report.ts";

function make(home: Home, entry: HomeEntry, { to, events }: Move, said: string): ActionReport {
  if (events.length > 0) home.apply(entry.name, { moves: to && home.movesFor(entry, to), events });
  return actionReport({
    name: entry.name,
    from: entry.state,
    state: to ?? entry.state,
    said,
    counters: countersOf(home.eventsOf(entry.name)),
  });
}

const STAY: Move = { to: undefined, events: [] };

/** Closes the open use in `task`, or else the latest one, so that a hook does not count it again. */
export function recordUse(home: Home, name: string, corrected: boolean, task?: string): ActionReport {
  const entry = home.find(name);
  const { state } = entry;
  const counters = countersOf(home.eventsOf(entry.name));
  task ??= openUses(home.eventsOf(entry.name)).at(-1)?.task;
  if (corrected && task === undefined && isJustCorrected(home.eventsOf(entry.name))) {
    return make(home, entry, STAY, `stays ${state}: its last use is corrected already`);
  }
  const move = afterUse(state, counters, home.pins().includes(entry.name), corrected, task);
  if (move.events.length === 0) return make(home, entry, move, `is ${state}, so the use is not counted`);
  const doubt = move.to && !corrected ? whyNotAccepted(home, entry) : undefined;
  if (doubt) {
    const said =
      `stays ${state}. Demote it to proposed to have it verified again, or raise it with trust set`;
    const unread = [{ path: "SKILL.md", reason: `the skill ${doubt}` }];
    return {
      ...make(home, entry, { to: undefined, events: move.events.slice(0, 1) }, said),
      unread,
      withheld: true,
    };
  }
  if (move.to) return make(home, entry, move, `${corrected ? "falls" : "rises"} from ${state} to ${move.to}`);
  if (corrected) return make(home, entry, move, `is pinned, so it stays ${state}; the correction is counted`);
  const next = usesToPromotion(state, counters);
  return make(
    home,
    entry,
    move,
    `stays ${state}${next ? `; ${plural(next.uses - 1, "more clean use")} to ${next.to}` : ""}`,
  );
}

export function setState(home: Home, name: string, state: ActiveState): ActionReport {
  const entry = home.find(name);
  // The user vouches for the skill as it is now.
  const vouched = skillDigests(home, entry);
  if (entry.state === state) {
    if (!whyNotAccepted(home, entry)) return make(home, entry, STAY, `is ${state} already`);
    return make(
      home,
      entry,
      { to: undefined, events: [["vouched", { ...vouched }]] },
      `stays ${state}, with its edits`,
    );
  }
  const reason = entry.state === "rejected" ? home.beside(entry, REASON_FILE).split("\n")[0] : "";
  const report = make(
    home,
    entry,
    moved(entry.state, state, { manual: true, ...vouched }),
    `goes from ${entry.state} to ${state}`,
  );
  return { ...report, notes: reason ? [`it had been rejected: ${snippet(reason, 300)}`] : [] };
}

export function demote(home: Home, name: string): ActionReport {
  const entry = home.find(name);
  const { state } = entry;
  if (state === "rejected") {
    throw new UserError(`${entry.name} is rejected, and cannot go lower`, "To restore it, run trust set");
  }
  if (!isActive(state)) return make(home, entry, STAY, "is only proposed, and stays so");
  return make(
    home,
    entry,
    moved(state, stepBelow(state), { manual: true }),
    `falls from ${state} to ${stepBelow(state)}`,
  );
}

export function setPin(home: Home, text: string, pinned: boolean): ActionReport {
  const [name, pins] = [requireName(text), home.pins()];
  // The skill may have been deleted while its pin is still listed.
  const state = pins.includes(name) ? home.statesOf(name)[0] ?? null : home.find(name).state;
  const word = pinned ? "pinned" : "unpinned";
  if (pins.includes(name) === pinned) {
    return actionReport({ name, from: state, state, said: `is ${word} already` });
  }
  const edit: TextEdit = (listed = "") =>
    pinned
      ? withLinesAdded(listed, `${name}\n`)
      : linesWithEndings(listed).filter((line) => line.trim() !== name).join("");
  home.apply(name, { files: [[PINS, edit]], events: [[word, null]] });
  return actionReport({ name, from: state, state, said: `is ${word}` });
}

/** Stale proposals are rejected first, so that a skill that this sweep demotes is not rejected at once. */
export function sweep(home: Home, warn: (message: string) => void): ActionReport[] {
  for (const path of home.strays(ACTIVE_STATES)) {
    warn(`${path} was passed over: it cannot be read as a skill`);
  }
  const stale = rejectStale(home, warn);
  const pins = home.pins();
  return [
    ...stale,
    ...forEach(home.entries(), warn, (entry) => {
      const move = afterSweep(entry.state, home.eventsOf(entry.name), pins.includes(entry.name), home.now);
      return move &&
        make(home, entry, move, `falls from ${entry.state} to proposed: ${move.events[0]![1]!.reason}`);
    }),
  ];
}

export function rejectStale(home: Home, warn: (message: string) => void): ActionReport[] {
  const [pins, days] = [home.pins(), home.config().proposalDays];
  const proposals = home.namesIn("proposed").filter((name) => !pins.includes(name)).map((
    name,
  ): HomeEntry => ({
    name,
    state: "proposed",
  }));
  return forEach(proposals, warn, (entry) => {
    if (!isStale(home.modified(entry), countersOf(home.eventsOf(entry.name)), days, home.now)) {
      return undefined;
    }
    if (readStored(home, entry).kind === "rule") return undefined;
    const reason = `stale: not verified within ${days} days`;
    home.apply(entry.name, {
      files: [[`${folderOf(entry)}/${REASON_FILE}`, `${reason}\n`]],
      moves: home.movesFor(entry, "rejected"),
      events: [["rejected", { reason: "stale" }]],
    });
    return actionReport({
      name: entry.name,
      from: "proposed",
      state: "rejected",
      said: `is rejected as ${reason}${home.config().notes.map((note) => ` (${note})`).join("")}`,
    });
  });
}

/** An error with one skill does not stop the work on the others. */
function forEach(
  entries: readonly HomeEntry[],
  warn: (message: string) => void,
  act: (entry: HomeEntry) => ActionReport | undefined,
): ActionReport[] {
  return entries.flatMap((entry) => {
    try {
      return act(entry) ?? [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(`${entry.name} was passed over: ${error.message}`);
      return [];
    }
  });
}
