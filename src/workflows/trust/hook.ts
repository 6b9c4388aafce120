// What trust does when a conversation starts, when the user writes, and when the agent has finished.
import { UserError } from "../../core/errors.ts";
import { homeFolder } from "../../store/result_folder.ts";
import { dispatchVerification } from "./dispatch.ts";
import { withHome } from "./home.ts";
import { rejectStale } from "./moves.ts";
import { offerChangedSince, offerText } from "./offer.ts";
import {
  isFromUser,
  readTranscript,
  type Transcript,
  UnknownTranscript,
  wasAnswered,
  withLatest,
} from "./transcript.ts";
import { closeUses, correctionRequest, openUsesOf, settleCorrections } from "./uses.ts";

/** A hook's input. A text that the client did not give is empty. */
export interface HookEvent {
  session: string;
  transcriptPath: string;
  folder: string;
  prompt: string;
  lastReply: string;
  /** The agent is finishing what a Stop hook asked of it. */
  followsHook: boolean;
  hasBackgroundTasks: boolean;
}

export interface HookReply {
  /** Added to what the agent knows. */
  context?: string;
  /** What the agent must do before it stops. */
  request?: string;
  /** Shown to the user. */
  notice?: string;
}

type Warn = (message: string) => void;

export async function onSessionStart(): Promise<HookReply> {
  return { context: await withHome(offerText) };
}

export async function onPrompt({ session, transcriptPath, prompt }: HookEvent): Promise<HookReply> {
  // The client also sends this event when a background task reports back.
  if (!isFromUser(prompt)) return {};
  return await withHome((home) => {
    if (home.entries().length === 0) return {};
    settleCorrections(home);
    const task = transcriptSoFar(transcriptPath)?.tasks.findLast(wasAnswered);
    if (!task) return {};
    openUsesOf(home, session, task);
    const parts = [correctionRequest(home, session)];
    if (offerChangedSince(home, task.startedAt ?? Infinity)) {
      parts.push(
        "skillrev: the skills have changed, and any earlier list of them no longer holds.",
        offerText(home),
      );
    }
    return { context: parts.filter(Boolean).join("\n") };
  });
}

export async function onStop(event: HookEvent, warn: Warn): Promise<HookReply> {
  return await withHome(async (home) => {
    for (const { name, said } of rejectStale(home, warn)) warn(`${name} ${said}`);
    if (home.entries().length === 0) return {};
    const transcript = withLatest(transcriptAt(event.transcriptPath, warn), event.prompt, event.lastReply);
    const task = transcript.tasks.at(-1)!;
    // Without its id the task may be the very one of the use.
    const counted = task.id === undefined ? [] : closeUses(home, event.session, transcript.tasks);
    const notice = counted.filter(({ from, state }) => from !== state)
      .map(({ name, said }) => `skillrev: ${name} ${said}`).join("\n");
    if (event.followsHook || event.hasBackgroundTasks) return { notice };
    return { notice, request: await dispatchVerification(home, transcript, event.folder, warn) };
  });
}

/** Before the first turn there is no file, or one without a turn. */
function transcriptSoFar(path: string): Transcript | undefined {
  try {
    return transcriptAt(path, () => {});
  } catch (error) {
    if (error instanceof UnknownTranscript) return undefined;
    throw error;
  }
}

/** The hook's input can stand in for a missing transcript, but one in an unknown form is refused. */
function transcriptAt(path: string, warn: Warn): Transcript | undefined {
  if (path === "") return undefined;
  try {
    return readTranscript(path.replace(/^~(?=\/)/, () => homeFolder() ?? "~"));
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof UnknownTranscript) throw error;
    warn(error.message);
    return undefined;
  }
}
