import type { FrontMatter } from "../../text/front_matter.ts";

/** The grants in `allowed-tools` or a key like it, such as `Read` and `Bash(git log *)`. */
export function allowedTools(frontMatter: FrontMatter, key = "allowed-tools"): string[] {
  const value = frontMatter.fields.get(key)?.value;
  return [value].flat().flatMap((item) => typeof item === "string" ? splitGrants(item) : []);
}

/** Spaces and commas separate grants, except inside parentheses. */
function splitGrants(text: string): string[] {
  const grants = [""];
  let depth = 0;
  for (const char of text) {
    if (char === "(") depth++;
    else if (char === ")") depth = Math.max(0, depth - 1);
    if (depth === 0 && /[\s,]/.test(char)) grants.push("");
    else grants[grants.length - 1] += char;
  }
  return grants.filter(Boolean);
}
