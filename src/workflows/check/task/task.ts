// A task under its lock. A change is written to a journal first, so that after a kill the next run
// finishes it: either all of a verdict's files are written and committed, or none.
import * as z from "zod";
import { messageOf, UserError } from "../../../core/errors.ts";
import { childOf, parentOf, pathInside } from "../../../core/paths.ts";
import { dayOf } from "../../../core/time.ts";
import { commitOnly, onlyStaged, requireIdleRepository } from "../../../git/commit.ts";
import { jsonDocument } from "../../../report/json.ts";
import { Journal } from "../../../store/journal.ts";
import type { OpenFolder, TextEdit } from "../../../store/open_folder.ts";
import type { JsonChange } from "../../../text/json_edit.ts";
import { listSome } from "../../../text/strings.ts";
import { HISTORY_FOLDERS } from "./history.ts";
import { type Ledger, LEDGER_FILE, readLedger } from "./ledger.ts";
import type { TaskPlace } from "./locate.ts";
import { readStatus, STATUS_FILE, statusEdit, type TaskStatus } from "./status_file.ts";

const JOURNAL = ".skillrev/journal.json";
/** A journal may have been planted, so it can name only what check itself writes or commits. */
const OWN_FILE =
  /^(?:\.(?:analysis|bugfix|test)\/[\w.-]+\.md|\.(?:summary|target|plan|convergence-baseline|type-profile)\.md|\.(?:status|library-state|skillrev\/ledger)\.json)$/;

const journalSchema = z.object({
  schemaVersion: z.literal(1),
  message: z.string(),
  files: z.array(
    z.object({
      path: z.string().regex(OWN_FILE),
      text: z.string(),
      replaces: z.string().nullable().optional(),
      commit: z.boolean(),
    }),
  ),
});
type JournalEntry = z.infer<typeof journalSchema>;

export interface TaskOptions {
  /** The folder that the command runs in. */
  cwd: string;
  commit: boolean;
  /** Let a pass count even if some input was not read. */
  allowIncomplete?: boolean;
  notify(message: string): void;
}

export interface NamedTask extends TaskOptions {
  /** `--task`. Without it, the nearest task is meant. */
  task?: string;
}

/** By path: the whole text of a file that is new or skillrev's own, or an edit to any other. */
export type TaskFiles = ReadonlyMap<string, string | TextEdit>;

export interface TaskChange {
  /** The commit message, without its prefix `task-ai(<notebook>):check `. */
  message: string;
  files?: TaskFiles;
  /** Files that the user also edits: written, and left for them to commit. */
  uncommitted?: TaskFiles;
  status?: readonly JsonChange[];
  ledger?: Partial<Ledger>;
  /** Writes outside the task, which a journal that may have been planted must not order. It runs just before that. */
  writeOutside?: () => Promise<void>;
}

export interface Applied {
  files: string[];
  commit: string | null;
}

export class Task implements TaskPlace {
  readonly name: string;
  readonly folder: OpenFolder;
  readonly repository: string | undefined;
  readonly status: TaskStatus;
  readonly ledger: Ledger;
  readonly now = new Date();
  readonly day = dayOf(this.now);

  constructor(place: TaskPlace, readonly options: TaskOptions) {
    ({ name: this.name, folder: this.folder, repository: this.repository } = place);
    const status = readStatus(place.folder);
    if (!status) throw new UserError(`${place.folder.pathOf(STATUS_FILE)} is gone`);
    this.status = status;
    this.ledger = readLedger(place.folder);
  }

  requireCommittable(): Promise<void> {
    return requireCommittable(this, this.options);
  }

  /** This object does not see the change: open the task again for that. */
  apply(
    { message, files = new Map(), uncommitted = new Map(), status, ledger, writeOutside }: TaskChange,
  ): Promise<Applied> {
    const own = new Map(files);
    if (ledger) {
      own.set(LEDGER_FILE, jsonDocument({ ...this.ledger, ...ledger, sequence: this.ledger.sequence + 1 }));
    }
    if (status) own.set(STATUS_FILE, statusEdit(this.folder, status, this.now));
    return writeChange(this, this.options, { message, files: own, uncommitted, writeOutside });
  }
}

export function commitPrefix(name: string): string {
  return `task-ai(${name}):check `;
}

export function isInterrupted({ folder }: TaskPlace): boolean {
  return folder.info(JOURNAL) !== undefined;
}

export async function requireCommittable({ repository }: TaskPlace, { commit }: TaskOptions): Promise<void> {
  if (commit && repository) await requireIdleRepository(repository, "pass --no-commit");
}

/** The caller holds the lock. */
export async function writeChange(
  place: TaskPlace,
  options: TaskOptions,
  { message, files = new Map(), uncommitted = new Map(), writeOutside }: TaskChange,
): Promise<Applied> {
  await requireCommittable(place, options);
  const entries = (map: TaskFiles, commit: boolean): JournalEntry["files"] =>
    [...map].map(([path, content]) => ({ ...place.folder.plan(path, content), commit }));
  const entry: JournalEntry = {
    schemaVersion: 1,
    message,
    files: [...entries(uncommitted, false), ...entries(files, true)],
  };
  await warnOfStagedText(place, options, entry);
  await writeOutside?.();
  journalOf(place.folder).begin(entry);
  try {
    return await finish(place, options, entry);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      messageOf(error),
      "The result is saved, and the next check command finishes writing it",
    );
  }
}

/** Returns whether there was anything to finish. */
export async function recover(place: TaskPlace, options: TaskOptions): Promise<boolean> {
  for (const folder of ["", parentOf(JOURNAL), ...HISTORY_FOLDERS]) place.folder.removeLeftovers(folder);
  const entry = journalOf(place.folder).pending();
  if (!entry) return false;
  await requireCommittable(place, options);
  await finish(place, options, entry);
  options.notify(`finished what an interrupted run had begun: ${entry.message}`);
  return true;
}

/** Call it before the files are written, while the disk still shows what the user left there. */
async function warnOfStagedText(place: TaskPlace, options: TaskOptions, entry: JournalEntry): Promise<void> {
  if (!options.commit || !place.repository) return;
  for (const { path, oid } of await onlyStaged(place.repository, pathsToCommit(place, entry))) {
    options.notify(
      `the staged version of ${path} differs from the file on the disk, which takes its place. ` +
        `Run git show ${oid} to get the staged text back`,
    );
  }
}

function pathsToCommit({ folder, repository }: TaskPlace, { files }: JournalEntry): string[] {
  return files.filter(({ commit }) => commit).map(({ path }) =>
    childOf(pathInside(repository!, folder.path)!, path)
  );
}

function journalOf(folder: OpenFolder): Journal<JournalEntry> {
  return new Journal(folder, JOURNAL, journalSchema);
}

async function finish(place: TaskPlace, options: TaskOptions, entry: JournalEntry): Promise<Applied> {
  const { name, folder, repository } = place;
  journalOf(folder).write(entry.files);
  let commit: string | undefined;
  if (options.commit && repository) {
    const result = await commitOnly(
      repository,
      pathsToCommit(place, entry),
      commitPrefix(name) + entry.message,
    );
    commit = result.commit;
    if (result.filtered.length > 0) {
      options.notify(
        `nothing was committed, since Git filters ${
          listSome(result.filtered)
        } and skillrev runs no filter. ` +
          "Commit the task's files yourself",
      );
    }
  }
  journalOf(folder).end();
  return { files: entry.files.map(({ path }) => path), commit: commit ?? null };
}
