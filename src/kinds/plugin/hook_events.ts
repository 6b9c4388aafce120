import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { HOOK_EVENTS } from "./shapes.ts";

export interface UnknownEvent {
  event: string;
  meant: string | undefined;
  message: string;
  hint: string;
}

/** The keys of a map of hooks that are no event of Claude Code. A string under one is a note, and no hook. */
export function unknownEvents(events: Record<string, unknown>): UnknownEvent[] {
  if (typeof events.event === "string") {
    const message = '"event" is not an event, so this hook never runs';
    const hint =
      'Make the event the key, as in "Stop": [{ "hooks": [{ "type": "command", "command": "…" }] }]';
    return [{ event: "event", meant: undefined, message, hint }];
  }
  const unknown = Object.keys(events).filter((key) =>
    !HOOK_EVENTS.includes(key) && typeof events[key] !== "string"
  );
  return unknown.map((event) => {
    const meant = nearMiss(event, HOOK_EVENTS);
    const advice = event === "hooks"
      ? 'Put the events here directly; only a file of hooks has the outer "hooks" key'
      : "Use an event such as SessionStart, PreToolUse, PostToolUse or Stop";
    const message = `${quoted(event)} is not an event, so its hooks never run`;
    return { event, meant, message, hint: meant ? `Did you mean "${meant}"?` : advice };
  });
}
