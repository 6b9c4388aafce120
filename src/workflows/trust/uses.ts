// Counts uses from a conversation. The user's next turn opens a use, and the end of the agent's answer to
// that turn counts it as clean, unless the agent has recorded a correction in between.
import { isProse, readMarkdown } from "../../text/markdown.ts";
import { splitLines } from "../../text/strings.ts";
import type { Home, HomeEntry } from "./home.ts";
import { isActive, isJustCorrected, openUses, type TrustEvent } from "./ladder.ts";
import { recordUse } from "./moves.ts";
import { activeEntries, ANNOUNCEMENT, whyNotOffered } from "./offer.ts";
import type { ActionReport } from "./report.ts";
import { inputText, onlyReads, ranTrust } from "./tool_calls.ts";
import type { ConversationTask } from "./transcript.ts";

/** The agent said that it used the skill, or it read the skill and then acted. */
function wasUsedIn({ replies, calls }: ConversationTask, { name, state }: HomeEntry): boolean {
  const announced = new RegExp(
    `(?:^|[.!] )[ *_\`-]{0,8}${ANNOUNCEMENT}[ *_\`]{0,8}${name}(?![a-z0-9-])`,
    "im",
  );
  if (replies.some((reply) => announced.test(reply) && announced.test(proseOf(reply)))) return true;
  // The agent reads a trusted skill in order to ask about it.
  if (state === "trusted") return false;
  const file = `/skills/.${state}/${name}/SKILL.md`;
  const read = calls.findIndex((call) =>
    call.name === "Read" && call.result?.isError === false &&
    inputText(call, "file_path").replaceAll("\\", "/").endsWith(file)
  );
  return read >= 0 && !calls.slice(read).every(onlyReads);
}

/** A line in a code block is only quoted. */
function proseOf(reply: string): string {
  return readMarkdown(splitLines(reply)).lines.filter(isProse).map(({ raw }) => raw).join("\n");
}

/** The user has written again, so a further correction is about another use. */
export function settleCorrections(home: Home): void {
  for (const { name } of home.entries()) {
    if (isJustCorrected(home.eventsOf(name))) home.apply(name, { events: [["correction_settled", null]] });
  }
}

/** Opens the uses of `task`, to which the user is now replying. */
export function openUsesOf(home: Home, session: string, task: ConversationTask): void {
  if (task.id === undefined) return;
  for (const entry of activeEntries(home)) {
    // The agent's answer was interrupted, perhaps before it could record a correction.
    for (const id of openIn(home, session, entry.name)) if (id !== task.id) drop(home, entry, id);
    if (!wasUsedIn(task, entry) || ranTrust(task.calls, "use", entry.name)) continue;
    if (isKnown(home.eventsOf(entry.name), task) || whyNotOffered(home, entry)) continue;
    home.apply(entry.name, { events: [["use_opened", { session, task: task.id }]] });
  }
}

function drop(home: Home, { name }: HomeEntry, task: string): void {
  home.apply(name, { events: [["use_dropped", { task }]] });
}

/** Whether a hook has seen this use before, or someone has recorded it by hand since the task began. */
function isKnown(events: readonly TrustEvent[], { id, startedAt = Infinity }: ConversationTask): boolean {
  return events.some(({ event_type, timestamp, detail }) =>
    detail?.task === undefined ? event_type === "used" && timestamp >= startedAt : detail.task === id
  );
}

/** The tasks of this conversation in which the use of a skill is open. */
function openIn(home: Home, session: string, name: string): string[] {
  return openUses(home.eventsOf(name)).filter((use) => use.session === session).map(({ task }) => task);
}

/** Undefined if this conversation has no open use. */
export function correctionRequest(home: Home, session: string): string | undefined {
  const names = activeEntries(home).map(({ name }) => name).filter((name) =>
    openIn(home, session, name).length
  );
  if (names.length === 0) return undefined;
  return `skillrev: before this message you used ${
    names.join(" and ")
  }. If the user now objects to a skill's ` +
    "work, reverts it or asks for another way, record that before you answer:\n" +
    names.map((name) => `skillrev trust use ${name} --corrected\n`).join("") +
    "Otherwise run nothing, and the use counts as clean.";
}

/** Called when the agent has finished the last of `tasks`. Returns the reports of the uses that it counted. */
export function closeUses(home: Home, session: string, tasks: readonly ConversationTask[]): ActionReport[] {
  const task = tasks.at(-1)!;
  const reports: ActionReport[] = [];
  for (const entry of home.entries()) {
    // What the user types while the agent works opens a use too, but its task has had no reply yet.
    for (const id of openIn(home, session, entry.name).filter((id) => id !== task.id)) {
      // If the agent ran `trust use` and the use is still open, that command failed or was denied.
      const isInDoubt = ranTrust(task.calls, "use", entry.name) || !isActive(entry.state);
      const wasInterrupted = tasks.some((earlier) => earlier.id === id && earlier.wasInterrupted);
      if (isInDoubt || wasInterrupted) drop(home, entry, id);
      else reports.push(recordUse(home, entry.name, false, id));
    }
  }
  return reports;
}
