// The questions that a judge is asked about a Kiro, spec-kit or OpenSpec spec, and the rules for the answer.
import * as z from "zod";
import rubric from "../../../rubrics/coherence-tasks.md" with { type: "text" };
import { isRecord } from "../../core/collections.ts";
import { unlessUserError, UserError } from "../../core/errors.ts";
import { lastSegment } from "../../core/paths.ts";
import { answerBase, type AnswerRules, toJsonSchema } from "../../judgment/answer.ts";
import { makePacket, type Packet, type Source, sourceOf } from "../../judgment/packet.ts";
import { uncheckedParts } from "../../kinds/spec/folder_gate.ts";
import type { ListedTask, TracedItem } from "../../kinds/spec/folder_spec.ts";
import type { FolderTrace } from "../../kinds/spec/folder_trace.ts";
import type { Layout } from "../../kinds/spec/layouts/layout.ts";
import { readTasks } from "../../kinds/spec/layouts/tasks.ts";
import { readDocument } from "../../text/document.ts";
import { Suggester } from "../../kinds/spec/suggest.ts";
import type { SchemaProblem } from "../../text/schema_problems.ts";
import { redact } from "../../text/secrets.ts";
import { clip } from "../../text/strings.ts";
import { folderBasis } from "./folder_judgment.ts";
import { ROW_FIELDS } from "./packet.ts";
import { openDocument } from "./spec_files.ts";

const rowSchema = z.strictObject({
  ...ROW_FIELDS,
  tasks: z.array(z.string()).max(50).default([])
    .describe(
      "The ids of the tasks that deliver it, from the subject's list. Needed unless the verdict is gap",
    ),
}).meta({ id: "item" });

type Row = z.infer<typeof rowSchema>;
export type FolderAnswer = { packetHash: string; judge: string; rows: Record<string, Row> };

const TASK = `\
Judge whether the tasks of a feature's spec deliver what the spec promises. Each question is one promise; answer it \
under its id. The subject lists the id of every task. Where a question proposes tasks, they cite the promise or its \
story: keep or change them by what the sources show. With the verdict covered or fail, one piece of evidence must \
quote the lines of a task that you name.`;

export function folderPacket(root: string, trace: FolderTrace, layout: Layout): Packet {
  const { spec } = trace;
  if (!trace.hasItemsAndTasks) {
    throw new UserError(`there is nothing to judge: ${spec.exemption ?? uncheckedParts(trace).at(-1)}`);
  }
  const background = (layout.background?.(spec) ?? [])
    .flatMap((path) => unlessUserError(() => openDocument(root, path)) ?? []);
  const citingEither = (
    { id, parent }: TracedItem,
  ): string[] => [...trace.citing(id), ...trace.citing(parent ?? "")];
  return makePacket({
    kind: "coherence",
    subject: {
      stem: spec.stem,
      layout: spec.layout,
      basis: folderBasis(spec),
      tasks: Object.fromEntries(spec.tasks.map(({ id, text }) => [id, clip(redact(text), 60)])),
      presentSpecs: background.map(({ path }) => path),
    },
    task: TASK,
    rubric,
    questions: askedItems(trace).map((item) => ({
      id: item.id,
      question: `Do the tasks deliver this ${item.kind}? ${clip(redact(item.text), 300)}`,
      at: `${item.path}:${item.line}`,
      proposed: citingEither(item),
    })),
    sources: [...spec.documents, ...background].map(({ path, bytes, text }) => sourceOf(path, bytes, text)),
    omitted: [{
      path: "the project's other files",
      reason: "the question is what the tasks say, not what is built",
    }],
    answerSchema: toJsonSchema(schemaFor(trace)),
  });
}

export function folderAnswerRules(trace: FolderTrace, packet: Packet): AnswerRules<FolderAnswer> {
  const tasks = new Map(tasksAsShown(trace, packet).map((task) => [task.id, task]));
  const ownPaths = new Set(ownSources(trace, packet).map(({ path }) => path));
  const problemsOf = ({ verdict, tasks: named, evidence }: Row, suggest: Suggester): [string, string][] => {
    const unknown = named.filter((id) => !tasks.has(id));
    if (unknown.length > 0) {
      return unknown.map((
        id,
      ) => ["tasks", `names ${id}, which does not exist. ${suggest.id(id, () => tasks.keys())}`]);
    }
    // What the present spec has already needs no task.
    const isUnchanged = verdict === "covered" && evidence.some(({ path }) => !ownPaths.has(path));
    if (verdict === "gap" || isUnchanged) return [];
    if (named.length === 0) return [["tasks", `must name a task for the verdict ${verdict}`]];
    const cited = named.map((id) => tasks.get(id)!);
    const quotesTask = evidence.some(({ path, startLine, endLine }) =>
      cited.some((task) => path === task.path && startLine <= task.endLine && endLine >= task.line)
    );
    const { id, path, line, endLine } = cited[0]!;
    return quotesTask ? [] : [[
      "evidence",
      `must quote a task that is named, such as ${id} on lines ${line}-${endLine} of ${path}`,
    ]];
  };
  return {
    schema: schemaFor(trace),
    crossCheck({ rows }): SchemaProblem[] {
      const suggest = new Suggester();
      return askedItems(trace).flatMap(({ id }) => {
        const row = rowSchema.safeParse(isRecord(rows) ? rows[id] : undefined).data;
        return (row ? problemsOf(row, suggest) : []).map(([field, message]) => ({
          path: ["rows", id, field],
          message,
        }));
      });
    },
  };
}

/** The spec's documents, under the paths that they had then. They come first in a packet. */
function ownSources({ spec }: FolderTrace, { sources }: Packet): Source[] {
  return sources.slice(0, spec.documents.length);
}

/** Since the packet was made, the folder may have moved, and a ticked box may have moved the lines of the tasks. */
function tasksAsShown(trace: FolderTrace, packet: Packet): ListedTask[] {
  const { taskFile, tasks } = trace.spec;
  const now = taskFile!;
  const shown = ownSources(trace, packet).find(({ path }) => lastSegment(path) === lastSegment(now.path));
  const { path, text } = shown!;
  const listed = text === redact(now.text) ? tasks : readTasks(readDocument(path, now.bytes, text));
  return listed.map((task) => ({ ...task, path }));
}

function askedItems({ items }: FolderTrace): TracedItem[] {
  return items.filter(({ isAsked }) => isAsked);
}

function schemaFor(trace: FolderTrace): z.ZodType<FolderAnswer> {
  const shape = Object.fromEntries(askedItems(trace).map(({ id }) => [id, rowSchema]));
  return z.strictObject({ ...answerBase, rows: z.strictObject(shape) });
}
