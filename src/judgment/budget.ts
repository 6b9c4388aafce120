import type { Omitted, Source } from "./packet.ts";

export interface Sourced {
  sources: Source[];
  omitted: Omitted[];
}

/** A source that is made only if there is room, and what to say if there is none. */
export interface Offer extends Omitted {
  size: number;
  source(): Source;
}

/** Takes each offer in turn that still fits. What does not fit, or was never on offer, is named as omitted. */
export function withinRoom(room: number, candidates: Iterable<Offer | Omitted>): Sourced {
  const found: Sourced = { sources: [], omitted: [] };
  for (const candidate of candidates) {
    if ("size" in candidate && candidate.size <= room) {
      found.sources.push(candidate.source());
      room -= candidate.size;
    } else found.omitted.push({ path: candidate.path, reason: candidate.reason });
  }
  return found;
}
