import * as z from "zod";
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
  finding: findingSchema,
  rules: rulesSchema,
  settings: settingsSchema,
};

/** Output schemas stay open to new fields, so that a later release's documents still pass them. */
export function toJsonSchema(schema: z.ZodType): unknown {
  return z.toJSONSchema(schema, { io: "input" });
}
