// The real jq, compiled to WebAssembly. It has no files, environment or network of its own.
import type { JqResult } from "jq-wasm/inline";
import { lazy } from "../core/collections.ts";

export const JQ_COMPILE_ERROR = 3;

const load = lazy(async () => (await import("jq-wasm/inline")).loadJq());

export async function runJq(input: string, filter: string, flags: readonly string[] = []): Promise<JqResult> {
  // The space keeps a filter that starts with a minus from being read as an option.
  return (await load()).raw(input, ` ${filter}`, [...flags]);
}
