import * as z from "zod";
import { isRecord, tabulate } from "../../../core/collections.ts";
import { answerBase, type AnswerRules, proseSchema, quoteSchema } from "../../../judgment/answer.ts";
import { readStoredAnswer } from "../../../judgment/driver.ts";
import type { Damage, Judgment } from "../../../judgment/folder.ts";
import { excerptOf, type Packet, type Source } from "../../../judgment/packet.ts";
import { packetSchema } from "../../../judgment/packet_schema.ts";
import { Blocked } from "../../../sandbox/protocol.ts";
import { lineAt } from "../../../text/decode.ts";
import type { SchemaProblem } from "../../../text/schema_problems.ts";
import { quoted, redact, REDACTED } from "../../../text/secrets.ts";
import { mayHide } from "./encodings.ts";
import type { ProjectFiles } from "./project_files.ts";

const absenceSchema = z.strictObject({
  path: z.string().min(1).max(300).optional().describe("A path or glob. Alone, it says that no file matches"),
  text: z.string().min(1).max(500).optional().describe(
    "Exact text that no file, or no file matching path, holds",
  ),
});

const reviewSchema = z.strictObject({
  status: z.enum(["pass", "fail", "skip"]),
  reason: proseSchema,
  evidence: z.array(quoteSchema).max(10).default([]),
  absent: z.array(absenceSchema).max(10).default([]),
  present: z.array(z.string().min(1).max(300)).max(10).default([]).describe(
    "Paths of listed files, whose being there is the point",
  ),
}).meta({ id: "review" });

export type Absence = z.infer<typeof absenceSchema>;
export type JudgedReview = z.infer<typeof reviewSchema>;
export interface ReviewsAnswer {
  packetHash: string;
  judge: string;
  reviews: Record<string, JudgedReview>;
}

/** As it is stored: with the quoted lines and the digest of each file that the packet does not hold whole. */
export interface BoundAnswer extends ReviewsAnswer {
  quotedFiles?: Source[];
}

export function bindQuotes(files: ProjectFiles, packet: Packet, answer: ReviewsAnswer): BoundAnswer {
  const whole = new Set(packet.sources.filter(({ lines }) => !lines).map(({ path }) => path));
  const quotes = Object.values(answer.reviews).flatMap(({ evidence }) => evidence).filter(({ path }) =>
    !whole.has(path)
  );
  const quotedFiles = [...Map.groupBy(quotes, ({ path }) => path)].flatMap(([path, some]) => {
    const source = files.quotable(path)?.source();
    return source ? excerptOf(source, some.map(({ startLine, endLine }) => [startLine, endLine])) : [];
  });
  return quotedFiles.length === 0 ? answer : { ...answer, quotedFiles };
}

/** Checks a stored answer again, against the lines that were stored with it. */
export function readBoundAnswer(judgment: Judgment<Packet>): { answer: BoundAnswer } | Damage {
  const { quotedFiles: stored = [], ...answer } = isRecord(judgment.answer) ? judgment.answer : {};
  const quotedFiles = packetSchema.shape.sources.safeParse(stored).data ?? [];
  const read = readStoredAnswer({ ...judgment, answer }, {
    schema: reviewsAnswerSchema(judgment.packet.questions.map(({ id }) => id)),
    wholeSource: (path) => quotedFiles.find((source) => source.path === path),
  });
  return "answer" in read ? { answer: { ...read.answer, quotedFiles } } : read;
}

/** `ids` are the packet's questions: each needs an answer, and no other may have one. */
export function reviewsAnswerSchema(ids: readonly string[]): z.ZodType<ReviewsAnswer> {
  return z.strictObject({ ...answerBase, reviews: z.strictObject(tabulate(ids, () => reviewSchema)) });
}

export const anyReviewsAnswerSchema = z.strictObject({
  ...answerBase,
  reviews: z.record(z.string(), reviewSchema),
});

export function reviewsAnswerRules(ids: readonly string[], files: ProjectFiles): AnswerRules<ReviewsAnswer> {
  return {
    schema: reviewsAnswerSchema(ids),
    wholeSource: (path) => files.quotable(path)?.source(),
    crossCheck: ({ reviews }) =>
      ids.flatMap((id): SchemaProblem[] => {
        const review = isRecord(reviews) ? reviews[id] : undefined;
        if (!isRecord(review)) return [];
        const [evidence = [], absent = [], present = []] = [review.evidence, review.absent, review.present]
          .map((list) => Array.isArray(list) ? list.slice(0, 10) : []);
        if (evidence.length + absent.length + present.length === 0) {
          return [{
            path: ["reviews", id],
            message: "needs a quote in evidence, or an entry in absent or present",
          }];
        }
        const problems = {
          absent: absent.map((entry) => {
            const absence = absenceSchema.safeParse(entry).data;
            return absence && absenceProblem(files, absence);
          }),
          present: present.map((path) =>
            typeof path === "string" && !files.has(path) && "is no file of the project"
          ),
        };
        return Object.entries(problems).flatMap(([list, messages]) =>
          messages.flatMap((message, index) =>
            message ? [{ path: ["reviews", id, list, index], message }] : []
          )
        );
      }),
  };
}

/** Why an absence cannot be confirmed; undefined if it can. */
export function absenceProblem(files: ProjectFiles, { path, text }: Absence): string | undefined {
  try {
    if (path !== undefined && /^\/|(?:^|\/)\.\.(?:\/|$)/.test(path)) {
      return "names a path outside the project";
    }
    if (text === undefined) {
      if (path === undefined) return "needs a path, a text or both";
      const [found] = files.existing(path);
      if (found !== undefined) return `is not absent: ${found} exists`;
    }
    const unseen = path === undefined ? files.unlisted : files.unseen(path);
    if (unseen !== undefined) return `cannot be confirmed: ${files.shorten(unseen.reason)}`;
    if (text === undefined) return undefined;
    const searched = files.searchable(path);
    if (path !== undefined && searched.length === 0 && files.existing(path).length > 0) {
      return `cannot be confirmed: ${path} is ignored or excluded`;
    }
    for (const file of searched) {
      // A stored answer is redacted, and so must be compared with redacted text.
      const content = text.includes(REDACTED) ? redact(file.searchableText()) : file.searchableText();
      const offset = content.indexOf(text);
      if (offset >= 0) return `is not absent: ${file.path}:${lineAt(content, offset)} holds ${quoted(text)}`;
      if (file.obstacle) {
        return `cannot be confirmed: ${files.shorten(file.obstacle.reason)}. ${file.obstacle.hint}`;
      }
      if (mayHide(file, text)) return `cannot be confirmed: ${file.path} is not UTF-8. Save it as UTF-8`;
    }
    return undefined;
  } catch (error) {
    if (error instanceof Blocked) return `cannot be confirmed: ${error.reason}`;
    throw error;
  }
}
