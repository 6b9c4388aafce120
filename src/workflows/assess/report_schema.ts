import * as z from "zod";
import { tabulate } from "../../core/collections.ts";
import { SEVERITIES } from "../../engine/finding.ts";
import { countSchema, findingSchema } from "../../report/schema.ts";
import { importReportSchema } from "../../judgment/outcome.ts";
import { compatibilitySchema } from "./compatibility_schema.ts";
import { autofixSchema, improvementSchema, issueSchema, sortingSchema } from "./feedback/schemas.ts";
import { STATUSES } from "./verdict.ts";

const resultSchema = z.looseObject({
  id: z.string(),
  skill: z.string(),
  type: z.string(),
  status: z.enum(STATUSES),
  severity: z.enum(SEVERITIES),
  desc: z.string(),
  evidence: z.string(),
  fix_skill: z.string(),
  hint: z.string().optional().describe("How to unblock it"),
  path: z.string().optional().describe("The file that the evidence names"),
  line: z.int().min(1).optional(),
  matches: z.array(z.object({
    path: z.string().optional().describe("Absent for a line of a command's output"),
    line: z.int().min(1).optional(),
    text: z.string().optional(),
    known: z.boolean().optional(),
  })).optional().describe("The first lines or files that make it fail, new ones first"),
  match_count: countSchema.optional().describe("How many matches there are"),
  new_matches: countSchema.optional().describe("How many of them are not known"),
  known: z.boolean().optional().describe(
    "The whole failure is in the baseline or the base, and does not count",
  ),
  command: z.string().optional().describe("The shell text of a command that failed"),
  no_files: z.literal(true).optional().describe("It passed, but none of the files that it names is there"),
  warning: z.string().optional().describe("The target looks mistyped, or the regex cannot match"),
  judge: z.string().optional().describe("Who answered a review"),
  domain: z.string().optional().describe("Of a review"),
  unconfined: z.array(z.string()).optional().describe("Programs that ran outside the sandbox"),
  waiver: z.object({ reason: z.string(), until: z.string().optional() }).optional()
    .describe("The status stands, but does not count in overall_status"),
}).describe("Also carries the entry's scope, tags, provenance, source, verified, learning_id and note");

export const assessmentSchema = z.object({
  schemaVersion: z.literal(1),
  project: z.string(),
  timestamp: z.string(),
  overall_status: z.enum(["PASS", "FAIL", "INCOMPLETE"]),
  summary: z.object({
    ...tabulate(["total", ...STATUSES] as const, () => countSchema),
    no_files: countSchema.optional().describe("Of those that pass, the ones that read no file"),
    known: countSchema.optional().describe("Of those that fail, the ones that do not count"),
  }).catchall(countSchema),
  skills: z.array(
    z.object({
      id: z.string(),
      applied: z.boolean(),
      reason: z.string(),
      misfit: z.string().optional().describe("Why it plainly does not fit the project"),
    }),
  ),
  checkpoints: z.array(resultSchema),
  problems: z.array(findingSchema).describe(
    "Checkpoint files that could not be read, and entries that a change breaks",
  ),
  notices: z.array(z.string()).describe("Copies of skills, fields and edits that have no effect"),
  overrides: z.array(z.string()).describe("What settings, flags and the environment switched off"),
  dependency_compatibility: z.array(compatibilitySchema).optional(),
  answers: importReportSchema.shape.answers.optional().describe("Under --judge"),
  autofix: autofixSchema.optional(),
  review: sortingSchema.optional(),
  improvements: z.array(improvementSchema).optional(),
  issues: z.array(issueSchema).optional(),
});

export type Assessment = z.infer<typeof assessmentSchema>;
export type CheckpointResult = z.infer<typeof resultSchema>;
