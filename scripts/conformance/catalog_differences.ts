import type { SkillRecord } from "../../src/skill/record.ts";
export interface Difference {
  check: string;
  ours: string;
  theirs: string;
  record: SkillRecord;
  text: string;
}
export const DIFFERENCE_KINDS: { name: string; most: number; covers(d: Difference): boolean }[] = [];
