import { encodeUtf8 } from "../../../src/text/decode.ts";
import { crashOf } from "../../lib/parsers.ts";
import { serve } from "../../lib/watchdog.ts";
import { LOADS } from "./shapes.ts";

export interface Load {
  /** An index into `LOADS`. */
  group: number;
  shape: string;
  size: number;
}

export interface Timing {
  ms: number;
  crash?: string;
}

await serve<Load, Timing>(async ({ group, shape, size }) => {
  const [parser, , shapes] = LOADS[group]!;
  const bytes = encodeUtf8(shapes[shape]!(size));
  const start = performance.now();
  const crash = await crashOf(parser, bytes);
  return { ms: performance.now() - start, crash };
});
