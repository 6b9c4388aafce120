// How trust rises and falls. Pure: a skill's state comes from its folder, and its counters from the ledger.
/** In the order in which a name is looked up. */
export const STATES = ["proposed", "verified", "trusted", "autonomous", "rejected"] as const;
export type State = typeof STATES[number];

export const ACTIVE_STATES = ["verified", "trusted", "autonomous"] as const satisfies State[];
export type ActiveState = typeof ACTIVE_STATES[number];

export const DAY_SECONDS = 86_400;
const SWEEP = { corrections: 3, days: 30 } as const;

const PROMOTIONS: Partial<Record<State, { to: State; streak: number; uses: number }>> = {
  verified: { to: "trusted", streak: 3, uses: 0 },
  trusted: { to: "autonomous", streak: 5, uses: 10 },
};

export interface TrustEvent {
  skill_name: string;
  event_type: string;
  timestamp: number;
  detail: Record<string, unknown> | null;
}

/** An event without its skill and its time. */
export type NewEvent = [type: string, detail: TrustEvent["detail"]];

export interface Counters {
  use_count: number;
  correction_count: number;
  clean_uses_since_correction: number;
  last_used_at: number | null;
  verified_at: number | null;
  last_promoted_at: number | null;
  last_demoted_at: number | null;
}

export interface Move {
  to: State | undefined;
  events: NewEvent[];
}

export function isActive(state: State): state is ActiveState {
  return ACTIVE_STATES.some((active) => active === state);
}

export function countersOf(events: readonly TrustEvent[]): Counters {
  const counters: Counters = {
    use_count: 0,
    correction_count: 0,
    clean_uses_since_correction: 0,
    last_used_at: null,
    verified_at: null,
    last_promoted_at: null,
    last_demoted_at: null,
  };
  for (const { event_type: type, timestamp, detail } of events) {
    if (type === "used") {
      counters.use_count++;
      counters.last_used_at = timestamp;
      counters.correction_count += Number(detail?.corrected === true);
      counters.clean_uses_since_correction = detail?.corrected ? 0 : counters.clean_uses_since_correction + 1;
    }
    if (type === "verified") counters.verified_at = timestamp;
    if (type === "verified" || type === "promoted") counters.last_promoted_at = timestamp;
    if (type === "demoted") counters.last_demoted_at = timestamp;
    // The streak starts again for a new text, and for each state that was earned.
    if (type === "proposed" || (type === "promoted" && !detail?.manual)) {
      counters.clean_uses_since_correction = 0;
    }
  }
  return counters;
}

/** How many more clean uses lead to the next state; undefined if there is none to earn. */
export function usesToPromotion(state: State, counters: Counters): { to: State; uses: number } | undefined {
  const next = PROMOTIONS[state];
  return next &&
    {
      to: next.to,
      uses: Math.max(1, next.streak - counters.clean_uses_since_correction, next.uses - counters.use_count),
    };
}

export function stepBelow(state: ActiveState): State {
  return STATES[STATES.indexOf(state) - 1]!;
}

/** The uses that a hook has seen and that are not counted yet, oldest first. */
export function openUses(events: readonly TrustEvent[]): { task: string; session: unknown }[] {
  const sessions = new Map<string, unknown>();
  for (const { event_type: type, detail } of events) {
    // A new proposal does not earn from the uses of the text that it replaces.
    if (type === "proposed") sessions.clear();
    if (typeof detail?.task !== "string") continue;
    if (type === "use_opened") sessions.set(detail.task, detail.session);
    else sessions.delete(detail.task);
  }
  return [...sessions].map(([task, session]) => ({ task, session }));
}

/** Whether the last use is one that a hook saw, and was corrected since the user last wrote. */
export function isJustCorrected(events: readonly TrustEvent[]): boolean {
  const last = events.findLast(({ event_type }) =>
    ["used", "proposed", "correction_settled"].includes(event_type)
  );
  return last?.detail?.corrected === true && last.detail.task !== undefined;
}

/** `task` is that of the open use which this one closes. */
export function afterUse(
  state: State,
  counters: Counters,
  pinned: boolean,
  corrected: boolean,
  task?: string,
): Move {
  if (!isActive(state)) return { to: undefined, events: [] };
  const used: NewEvent = ["used", task === undefined ? { corrected } : { corrected, task }];
  if (corrected) {
    const move = pinned ? undefined : moved(state, stepBelow(state), { reason: "corrected use" });
    return { to: move?.to, events: [used, ["corrected", null], ...move?.events ?? []] };
  }
  const next = usesToPromotion(state, counters);
  if (next?.uses !== 1) return { to: undefined, events: [used] };
  const reason = `${counters.clean_uses_since_correction + 1} clean uses in a row`;
  return { to: next.to, events: [used, ...moved(state, next.to, { reason }).events] };
}

export function recentCorrections(events: readonly TrustEvent[], now: number): number {
  return events.filter(({ event_type, timestamp }) =>
    event_type === "corrected" && timestamp >= now - SWEEP.days * DAY_SECONDS
  ).length;
}

export function correctionsToSweep(events: readonly TrustEvent[], now: number): number {
  return Math.max(0, SWEEP.corrections - recentCorrections(events, now));
}

export function afterSweep(
  state: State,
  events: readonly TrustEvent[],
  pinned: boolean,
  now: number,
): Move | undefined {
  if (!isActive(state) || pinned || correctionsToSweep(events, now) > 0) return undefined;
  return moved(state, "proposed", {
    reason: `${recentCorrections(events, now)} corrections in ${SWEEP.days} days`,
  });
}

export function moved(from: State, to: State, why: { reason: string } | { manual: true }): Move {
  const rises = from === "rejected" || STATES.indexOf(to) > STATES.indexOf(from);
  return { to, events: [[rises ? "promoted" : "demoted", { from, to, ...why }]] };
}

/** `modified` is the time of `SKILL.md`. */
export function isStale(
  modified: number,
  { last_demoted_at: demoted }: Counters,
  days: number,
  now: number,
): boolean {
  return now - Math.max(modified, demoted ?? 0) > days * DAY_SECONDS;
}

export interface JudgeCalibration {
  verdicts: number;
  passes: number;
  pass_rate: number | null;
  warning: "too-strict" | "too-lenient" | null;
}

/** Staleness and approval carry no verdict, and a malformed proposal says nothing about the judge. */
export function calibrate(events: readonly TrustEvent[]): JudgeCalibration {
  const judged = events.filter(({ event_type: type, detail }) =>
    (type === "verified" || type === "rejected") && detail?.verdict !== undefined &&
    detail.reason_code !== "malformed-frontmatter"
  );
  const verdicts = judged.length;
  const passes = judged.filter(({ event_type }) => event_type === "verified").length;
  return {
    verdicts,
    passes,
    pass_rate: verdicts === 0 ? null : Number((passes / verdicts).toFixed(3)),
    warning: calibrationWarning(verdicts, passes),
  };
}

function calibrationWarning(verdicts: number, passes: number): JudgeCalibration["warning"] {
  if (verdicts < 10) return null;
  if (passes * 100 < verdicts * 60) return "too-strict";
  return passes * 100 > verdicts * 95 ? "too-lenient" : null;
}
