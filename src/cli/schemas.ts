import * as z from "zod";
import { assessmentSchema } from "../assess/report_schema.ts";
import { importReportSchema } from "../judgment/outcome.ts";
import { packetSchema } from "../judgment/packet_schema.ts";
import { semanticAnswerSchema } from "../semantic/answer.ts";
import { manifestSchema, verifyReportSchema } from "../semantic/schemas.ts";
import { SEVERITIES } from "../report/finding.ts";
import { findingSchema } from "../report/schema.ts";
import { settingsSchema } from "../settings/schema.ts";
import { recordSchema } from "../skill/record.ts";
import { summarySchema } from "../triage/summary_schema.ts";

const rulesSchema = z.object({
  schemaVersion: z.literal(1),
  rules: z.array(z.object({
    id: z.string(),
    category: z.string(),
    severity: z.enum(SEVERITIES),
    validation: z.boolean().describe("Whether the rule counts in the validation score"),
    summary: z.string(),
    detail: z.string(),
  })),
});

export const SCHEMAS: Readonly<Record<string, z.ZodType>> = {
  review: recordSchema,
  triage: summarySchema,
  assess: assessmentSchema,
  finding: findingSchema,
  packet: packetSchema,
  import: importReportSchema,
  "semantic-answer": semanticAnswerSchema,
  "semantic-manifest": manifestSchema,
  "semantic-verify": verifyReportSchema,
  rules: rulesSchema,
  settings: settingsSchema,
};
