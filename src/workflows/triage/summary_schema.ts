import * as z from "zod";
import { SEVERITIES } from "../../engine/finding.ts";
import { countSchema, markedFindingSchema } from "../../report/schema.ts";
import { NEXT_STEPS } from "../../quality/next.ts";
import { PRIORITIES, REASON_CODES } from "../../quality/priority.ts";
import { scoreSchema, versionsSchema } from "../../quality/record.ts";

const tallySchema = z.record(z.enum(SEVERITIES), countSchema);

export const summarySchema = z.object({
  schemaVersion: z.literal(1),
  source: z.object({ origin: z.enum(["index", "ref", "worktree"]), commit: z.string().nullable() }),
  shard: z.object({ index: z.int().min(1), count: z.int().min(1) }).optional(),
  discovered: countSchema.describe("Skills selected for this run"),
  completed: countSchema.describe("Skills that got a score"),
  failed: countSchema.describe("Unreadable skills; each has a record that says why"),
  skipped: countSchema.describe("Symlinks, submodules and misnamed files that could be or hold a skill"),
  cacheHits: countSchema,
  stopState: z.enum(["completed", "max_skills", "interrupted"]),
  scoreBands: z.record(z.enum(["0-49", "50-74", "75-100"]), countSchema),
  priorities: z.record(z.enum(PRIORITIES), countSchema),
  reasons: z.record(z.enum(REASON_CODES), countSchema),
  next: z.record(z.enum(NEXT_STEPS), countSchema).describe("How many skills have each next step"),
  queue: z.array(z.object({
    next: z.enum(["fix", "read"]),
    plugin: z.string().nullable().describe("The plugin that ships all of these skills"),
    shipped: z.boolean().describe("False for a fault of a test's fixture, an archive or translated docs"),
    skillIds: z.array(z.string()).describe("Several if they share the cause, lowest score first"),
    files: z.array(z.string()).describe("In place of skills: commands, agents or other files of plugins"),
    rule: z.string().nullable().describe("Null if the cause is no finding"),
    path: z.string().nullable().describe("With line, where the first skill or file has that finding"),
    line: z.number().int().nullable(),
    cause: z.string(),
    moreCauses: countSchema.describe("Further causes of these skills, which have no row"),
  })).describe("Every skill and plugin file to fix or read, worst first"),
  scoreGates: z.object({
    failures: z.array(
      z.object({ skillId: z.string(), gate: z.enum(["min-score", "max-drop"]), message: z.string() }),
    ),
    unchecked: z.array(z.string()).describe("What has no score to hold against them"),
  }).optional().describe("Under --min-score or --max-drop"),
  findings: tallySchema.describe("Those of the catalog and of plugin files included"),
  silenced: countSchema.describe("Findings that a comment silences"),
  baseline: z.object({ known: countSchema, new: tallySchema }).optional(),
  semantic: z.object({
    verified: countSchema,
    disagreeing: countSchema.describe("Verified reviews with a level other than the local one"),
    lapsed: countSchema.describe("Imported reviews that no longer hold"),
  }),
  topPriorities: z.array(z.object({
    skillId: z.string(),
    priority: z.enum(PRIORITIES),
    local_quality_score: scoreSchema.nullable(),
    semantic_score: scoreSchema.nullable().describe("From a verified review"),
    reasonCodes: z.array(z.enum(REASON_CODES)),
  })).max(25),
  changes: z.array(
    z.object({
      skillId: z.string(),
      before: scoreSchema.nullable(),
      after: scoreSchema.nullable(),
      unreadableBefore: z.string().optional().describe("Why a skill that the base has got no score there"),
    }),
  ).optional()
    .describe("Under --changed. A score is null if the skill was absent or unreadable"),
  catalogFindings: z.array(markedFindingSchema.extend({ skillId: z.string(), otherId: z.string() })).describe(
    "They are in no record",
  ),
  pluginFiles: countSchema.describe(
    "How many commands, agents, manifests and files of hooks or servers were linted",
  ),
  pluginFindings: z.array(markedFindingSchema).describe("The findings of those files. They are in no record"),
  skippedPaths: z.array(z.object({ path: z.string(), reason: z.string() })),
  unchecked: z.array(z.string()).describe("The files of reviewed skills that were not read"),
  ignoredSkills: z.array(z.string()).describe("Skills and plugin files that the settings leave out"),
  policy: z.string(),
  overrides: z.array(z.string()).describe("What the settings switched off or changed"),
  versions: versionsSchema,
});

export type Summary = z.infer<typeof summarySchema>;
