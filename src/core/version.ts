import manifest from "../../deno.json" with { type: "json" };

export const TOOL_VERSION: string = manifest.version;
