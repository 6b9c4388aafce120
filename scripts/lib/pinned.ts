import manifest from "../../package.json" with { type: "json" };

export const PINNED_DENO: string = manifest.optionalDependencies.deno;
