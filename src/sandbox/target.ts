// A checkpoint's target: a literal path, or a pattern with braces and wildcards.
import { Blocked } from "./protocol.ts";

export type TargetShape = "literal" | "braces" | "glob";

const MAX_ALTERNATIVES = 1024;
const INNERMOST_BRACES = /(?<!\$)\{([^{}]*)\}/;

export function shapeOf(target: string): TargetShape {
  return target.includes("*") ? "glob" : INNERMOST_BRACES.test(target) ? "braces" : "literal";
}

export function expandBraces(target: string): string[] {
  const done = new Set<string>();
  const pending = [target];
  for (let steps = 0; pending.length > 0; steps++) {
    if (done.size > MAX_ALTERNATIVES || steps > 20 * MAX_ALTERNATIVES) {
      throw new Blocked(`the target has more than ${MAX_ALTERNATIVES} alternatives`, "Use a wildcard");
    }
    const text = pending.pop()!;
    const pair = INNERMOST_BRACES.exec(text);
    if (!pair) done.add(text);
    else {
      const [before, after] = [text.slice(0, pair.index), text.slice(pair.index + pair[0].length)];
      pending.push(...pair[1]!.split(",").reverse().map((choice) => before + choice + after));
    }
  }
  return [...done];
}
