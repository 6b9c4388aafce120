// What skillrev remembers about a task, beside the files that it shares with other tools.
import * as z from "zod";
import type { OpenFolder } from "../../../store/open_folder.ts";
import { parseStored } from "../../../store/stored_json.ts";
import type { Loop } from "../decide/budget.ts";
import { EXEMPTIONS, FIX_STATES, FIX_STEPS } from "../decide/fix_protocol.ts";
import { STATUSES } from "../decide/statuses.ts";
import { LIFECYCLE_VERDICTS } from "../decide/verdict.ts";

export const LEDGER_FILE = ".skillrev/ledger.json";

export const loopSchema = z.object({
  round: z.int().min(1),
  maxRounds: z.int().min(1),
  cleanRounds: z.int().min(0),
  files: z.int().min(0),
}) satisfies z.ZodType<Loop>;

const digestsSchema = z.record(z.string(), z.string());

const findingSchema = z.object({
  id: z.string(),
  stage: z.int(),
  summary: z.string(),
  blocks: z.boolean(),
  state: z.enum(FIX_STATES),
  exempt: z.enum(EXEMPTIONS).optional(),
  /** A digest of the work when the finding was raised. */
  raisedOn: z.string(),
  /** Digests of the command and the work in the red step. */
  red: z.object({ command: z.string(), work: z.string().optional(), files: digestsSchema.optional() })
    .optional(),
  /** The files that changed between the red step and the green one. */
  fixed: z.array(z.string()).optional(),
  steps: z.array(z.object({ step: z.enum(FIX_STEPS), command: z.string(), exit: z.int(), at: z.string() })),
});

export const TEST_STATUSES = ["passed", "failed", "not-seen"] as const;

const testRunSchema = z.object({
  command: z.string(),
  exit: z.int(),
  /** A digest of the work that the tests ran on. There is none without Git. */
  work: z.string().optional(),
  /** For a failure: the same before the run, which may have left a report behind. */
  workBefore: z.string().optional(),
});

/** Digests of what a PASS approved. */
const approvalSchema = z.object({
  plan: z.string(),
  target: z.string().optional(),
  /** By id. */
  requirements: digestsSchema.optional(),
  /** The path of the test criteria, if there were any. */
  criteriaFile: z.string().optional(),
});

const ledgerSchema = z.object({
  schemaVersion: z.literal(1),
  /** Counts the changes to this file, so that no two reviews share a packet. */
  sequence: z.int().min(0).default(0),
  usedHashes: z.array(z.string()).default([]),
  /** Failing verdicts in a row, by checkpoint. */
  failures: z.record(z.string(), z.int().min(0)).default({}),
  loop: loopSchema.extend({ checkpoint: z.string() }).optional(),
  last: z.object({
    checkpoint: z.string(),
    verdict: z.enum(LIFECYCLE_VERDICTS),
    stage: z.int(),
    from: z.enum(STATUSES),
    convergence: z.number().optional(),
    /** What a PASS or an ACCEPT was given for. */
    plan: z.string().optional(),
    demands: digestsSchema.optional(),
    work: z.object({
      base: z.string(),
      files: digestsSchema,
      details: digestsSchema.optional(),
      blobs: digestsSchema.optional(),
    }).optional(),
    /** A digest of the plan, and what it answers to, if the verdict asks for another plan. */
    rejected: z.string().optional(),
    tests: z.enum(TEST_STATUSES).optional(),
  }).optional(),
  approved: approvalSchema.optional(),
  /** The last run of `--test` that a verdict rested on. */
  testRun: testRunSchema.optional(),
  /** For a digest of each results file that a verdict has seen, one of the stage and criteria that it was for. */
  results: digestsSchema.optional(),
  /** Digests of the test-first cycles that were on record when the last stage was closed. */
  spentCycles: z.array(z.string()).optional(),
  stageClosed: z.boolean().default(false),
  startCommit: z.string().optional(),
  findings: z.array(findingSchema).default([]),
  /** Digests of the lines of `.summary.md` that check wrote, and may replace. Version 0.1 kept none. */
  summaryLines: z.array(z.string()).optional(),
});

export type Approval = z.infer<typeof approvalSchema>;
export type Ledger = z.infer<typeof ledgerSchema>;
export type TestRun = z.infer<typeof testRunSchema>;
export type TrackedFinding = z.infer<typeof findingSchema>;

export function readLedger(folder: OpenFolder): Ledger {
  const text = folder.read(LEDGER_FILE)?.text ?? '{"schemaVersion": 1}';
  return parseStored(folder.pathOf(LEDGER_FILE), text, ledgerSchema, "Restore it from Git");
}
