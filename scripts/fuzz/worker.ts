import { crashOf, type ParserName } from "../lib/parsers.ts";
import { serve } from "../lib/watchdog.ts";
import { inputFor } from "./mutate.ts";

export interface Trial {
  target: ParserName;
  seed: number;
  index: number;
}

export interface Outcome {
  crash: string | undefined;
}

await serve<Trial, Outcome>(async ({ target, seed, index }) => ({
  crash: await crashOf(target, inputFor(target, seed, index)),
}));
