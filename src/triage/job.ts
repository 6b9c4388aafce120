// The messages between a triage run and its workers.
import type { FrozenSkill } from "../skill/freeze.ts";
import type { ReviewOptions } from "../skill/options.ts";
import type { PathKind, TreeSource } from "../snapshot/tree.ts";

export interface Job {
  /** Comes with a worker's first job. */
  setup?: { options: ReviewOptions; tree: TreeSource };
  skills: FrozenSkill[];
}

export interface Reviewed {
  /** The record, as a line of `scan-results.jsonl`. */
  json: string;
  /** Every path that the review looked for, with what it found there. Links can leave a skill. */
  probes: [path: string, kind: PathKind][];
  /** Whether the same input is sure to give the same record. */
  cacheable: boolean;
}
