// An agent's transcript: JSON lines, of any size, of which only the end is read.
import { isRecord } from "../../core/collections.ts";
import { systemReason, UserError } from "../../core/errors.ts";
import { readUpTo } from "../../store/files.ts";
import { decodeLossy, normalizeNewlines } from "../../text/decode.ts";
import { parseRecord, valueText } from "../../text/json.ts";

export interface Transcript {
  isWhole: boolean;
  tasks: ConversationTask[];
  /** Lines that hold no JSON record. */
  damagedLines: number;
}

/** A request of the user's, and all that follows it up to the next one. */
export interface ConversationTask {
  /** The client's id of the request. Undefined if it gives none, or the request was not read. */
  id: string | undefined;
  /** Unix seconds. */
  startedAt: number | undefined;
  userMessages: string[];
  replies: string[];
  calls: AgentCall[];
  /** What Stop hooks have asked of the agent. */
  hookFeedback: string[];
  /** The user stopped the agent, or denied it a call, at some point of it. */
  wasInterrupted: boolean;
}

export interface AgentCall {
  name: string;
  input: unknown;
  result?: { text: string; isError: boolean };
}

export class UnknownTranscript extends UserError {}

type Item = Record<string, unknown>;

interface Turn {
  /** `queued` is what the user typed while the agent was working. */
  speaker: "user" | "queued" | "agent";
  items: Item[];
  record: Item;
}

/** The larger size is read only if the smaller one does not reach back to the last request. */
const TAIL_BYTES = [8 << 20, 64 << 20] as const;
/** A client also logs its requests to the model, with CLAUDE.md in them, in records of other types. */
const TURN_TYPES: readonly unknown[] = [undefined, "user", "assistant", "message"];
const HOOK_FEEDBACK = /^\s*Stop hook feedback:/;
const INTERRUPTION = /^\s*\[Request interrupted/;
const DENIAL = /^\s*The user doesn't want to (?:proceed with|take) this/;
/** What a client puts into the user's turn. */
const CLIENT_TEXT =
  /^\s*<(?:system-reminder|bash-std|local-command-|task-notification|teammate-message|ide_)/;

export function isFromUser(text: string): boolean {
  return text.trim() !== "" && ![CLIENT_TEXT, HOOK_FEEDBACK, INTERRUPTION].some((form) => form.test(text));
}

export function readTranscript(path: string): Transcript {
  const read = (limit: number): Transcript => parseTranscript(...readTail(path, limit), path);
  try {
    const transcript = read(TAIL_BYTES[0]);
    if (transcript.isWhole || transcript.tasks.at(-1)?.userMessages.length) return transcript;
  } catch (error) {
    // One long record can fill the smaller tail.
    if (!(error instanceof UnknownTranscript)) throw error;
  }
  return read(TAIL_BYTES[1]);
}

function readTail(path: string, limit: number): [text: string, isWhole: boolean] {
  try {
    // A pipe cannot be read from its end, and could block for ever.
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) throw new Error("it is not a regular file");
    const file = Deno.openSync(path);
    try {
      const start = file.seekSync(Math.max(0, size - limit), Deno.SeekMode.Start);
      const text = decodeLossy(readUpTo(file, limit));
      return start === 0 ? [text, true] : [text.slice(text.indexOf("\n") + 1 || text.length), false];
    } finally {
      file.close();
    }
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${systemReason(error)}`);
  }
}

/** A whole file that is not JSON is the task in plain words. */
export function parseTranscript(text: string, isWhole: boolean, name = "the transcript"): Transcript {
  const records = recordsIn(text);
  const turns = records.flatMap((record) => turnOf(record) ?? []);
  if (turns.length > 0 || records.length === 0) {
    const damagedLines = records.filter((record) => Object.keys(record).length === 0).length;
    return { isWhole, tasks: tasksIn(turns), damagedLines };
  }
  if (text.includes("\0")) throw new UnknownTranscript(`${name} is not UTF-8 text`, "Save it as UTF-8");
  if (!isWhole || /^\s*(?:\[\s*)?\{/.test(text)) {
    throw new UnknownTranscript(
      `${name} is in an unknown form: no record in it is a turn of the user or the agent`,
      "Pass a transcript of Claude Code, JSON lines with a role and a content, or the task as plain text",
    );
  }
  return { isWhole, tasks: [{ ...newTask(), userMessages: [text] }], damagedLines: 0 };
}

/** The records are one on each line, or all in one list, as `jq --slurp` leaves them. */
function recordsIn(text: string): Item[] {
  const list = /^\s*\[/.test(text) && parseRecord(`{"list":${text}}`).list;
  if (Array.isArray(list) && list.some(isRecord)) return list.filter(isRecord);
  return normalizeNewlines(text).split("\n").filter((line) => line.trim() !== "").map(parseRecord);
}

/** A record that names no speaker counts as the user's. */
function turnOf(record: Item): Turn | undefined {
  const { type, role, message, content, attachment, isSidechain, isCompactSummary } = record;
  if (isSidechain || isCompactSummary) return undefined;
  if (isRecord(attachment) && attachment.type === "queued_command") {
    return { speaker: "queued", items: itemsOf(attachment.prompt), record };
  }
  const inner = isRecord(message) ? message : {};
  const named = inner.role ?? role ?? type ?? "user";
  const items = itemsOf(inner.content ?? content);
  if (!TURN_TYPES.includes(type) || items.length === 0) return undefined;
  if (named === "assistant") return { speaker: "agent", items, record };
  return named === "user" ? { speaker: "user", items, record } : undefined;
}

function itemsOf(content: unknown): Item[] {
  if (typeof content === "string") return [{ text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

function textsOf(items: readonly Item[]): string[] {
  return items.flatMap(({ text }) => typeof text === "string" ? [text] : []);
}

function newTask({ uuid, timestamp }: Item = {}): ConversationTask {
  return {
    id: typeof uuid === "string" ? uuid : undefined,
    startedAt: Date.parse(valueText(timestamp)) / 1000 || undefined,
    userMessages: [],
    replies: [],
    calls: [],
    hookFeedback: [],
    wasInterrupted: false,
  };
}

export function wasAnswered({ replies, calls }: ConversationTask): boolean {
  return replies.length + calls.length > 0;
}

/** Messages that follow each other with nothing from the agent between them are one request. */
function tasksIn(turns: readonly Turn[]): ConversationTask[] {
  const tasks: ConversationTask[] = [];
  const callsById = new Map<unknown, AgentCall>();
  for (const { speaker, items, record } of turns) {
    const texts = textsOf(items);
    const said = record.isMeta ? "" : texts.filter(isFromUser).join("\n");
    const isRequest = speaker === "user" && said !== "";
    // The mark may share its record with the next request, so it is noted before that starts a task.
    const interrupts = speaker === "user" && texts.some((text) => INTERRUPTION.test(text));
    if (interrupts && tasks.length > 0) tasks.at(-1)!.wasInterrupted = true;
    if (tasks.length === 0 || (isRequest && wasAnswered(tasks.at(-1)!))) tasks.push(newTask());
    if (isRequest && tasks.at(-1)!.userMessages.length === 0) tasks[tasks.length - 1] = newTask(record);
    const task = tasks.at(-1)!;
    if (said !== "") (speaker === "agent" ? task.replies : task.userMessages).push(said);
    if (speaker === "user" && HOOK_FEEDBACK.test(texts[0] ?? "")) task.hookFeedback.push(texts[0]!);
    for (const { type, id, name, input, tool_use_id, content, is_error } of items) {
      if (type === "tool_use" && typeof name === "string") {
        task.calls.push({ name, input });
        if (id !== undefined) callsById.set(id, task.calls.at(-1)!);
      }
      const call = type === "tool_result" ? callsById.get(tool_use_id) : undefined;
      if (call) call.result = { text: textsOf(itemsOf(content)).join("\n"), isError: Boolean(is_error) };
      if (call?.result?.isError && DENIAL.test(call.result.text)) task.wasInterrupted = true;
    }
  }
  return tasks;
}

/** Adds what a hook's input says of the last task, which the client may not have written down yet. */
export function withLatest(transcript: Transcript | undefined, request: string, reply: string): Transcript {
  const { tasks = [], isWhole = false, damagedLines = 0 } = transcript ?? {};
  const last = tasks.at(-1) ?? newTask();
  const endingIn = (texts: string[], text: string): string[] =>
    text.trim() === "" || text.trim() === texts.at(-1)?.trim() ? texts : [...texts, text];
  const latest = {
    ...last,
    userMessages: endingIn(last.userMessages, request),
    replies: endingIn(last.replies, reply),
  };
  return { isWhole, damagedLines, tasks: [...tasks.slice(0, -1), latest] };
}
