import { isRecord } from "../../core/collections.ts";
import type { JsonPath } from "../../text/json_edit.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { HOOK_EVENTS } from "./shapes.ts";

export interface UnknownEvent {
  event: string;
  meant: string | undefined;
  message: string;
  hint: string;
}

/** Claude Code's manual lists these as taking no hook that asks a model. */
const WITHOUT_MODEL = [
  "ConfigChange CwdChanged Elicitation ElicitationResult FileChanged InstructionsLoaded Notification PostCompact",
  "PreCompact SessionEnd SessionStart Setup StopFailure SubagentStart WorktreeCreate WorktreeRemove",
].join(" ").split(" ");
const WITHOUT_HTTP = ["SessionStart", "Setup"];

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

export interface UnsupportedType {
  /** From the map of events. */
  at: JsonPath;
  type: string;
  message: string;
  hint: string;
}

/** The hooks whose type their event does not take. */
export function* unsupportedTypes(events: Record<string, unknown>): Iterable<UnsupportedType> {
  for (const event of WITHOUT_MODEL) {
    const refused = ["prompt", "agent", ...WITHOUT_HTTP.includes(event) ? ["http"] : []];
    for (const [groupAt, { hooks }] of recordsIn(events[event])) {
      for (const [hookAt, hook] of recordsIn(hooks)) {
        const type = refused.find((one) => one === hook.type);
        if (type === undefined) continue;
        yield {
          at: [event, groupAt, "hooks", hookAt, "type"],
          type,
          message: `${event} takes no hook of the type "${type}", so this one never runs`,
          hint: 'Use the type "command"',
        };
      }
    }
  }
}

function recordsIn(list: unknown): [number, Record<string, unknown>][] {
  const items: unknown[] = Array.isArray(list) ? list : [];
  return items.flatMap((item, at): [number, Record<string, unknown>][] => isRecord(item) ? [[at, item]] : []);
}
