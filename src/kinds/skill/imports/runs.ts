// Whether a page has the agent run a script.
import { lastSegment } from "../../../core/paths.ts";

const REACH = 240;
const MOST_MENTIONS = 200;
const PATH_START = /[\w./${}~<>"'-]*$/;
const INTERPRETER =
  /(?:^|[\s`(])(?:python[\d.]*|(?:ba|z)?sh|node|tsx|ts-node|bun|(?:uv|deno|bun) run|source|\$\{?[A-Z_]+\}?)(?: +-[\w=,-]+){0,8} +$/;
const STARTS_COMMAND = /(?:^[ \t]*(?:\$ )?|&& |!`|\b[Rr]un:? `)$/;

/** `path` starts at the skill or the plugin. The text may write more of it, or less. */
export function runsScript(text: string, path: string): boolean {
  return callsOf(text, path).length > 0;
}

/** Whether one of `pages` runs it by the whole of `path`. To name it from the plugin's root is enough. */
export function isRunBy(pages: readonly string[], path: string): boolean {
  return pages.some((page) =>
    page.includes(path) && (page.includes(`PLUGIN_ROOT}/${path}`) || runsScript(page, path))
  );
}

/** As `runsScript`, but with no interpreter. */
export function callsDirectly(text: string, path: string): boolean {
  return callsOf(text, path).includes("direct");
}

function callsOf(text: string, path: string): ("direct" | "interpreted")[] {
  const calls: ("direct" | "interpreted")[] = [];
  const name = lastSegment(path);
  let mentions = 0;
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (++mentions > MOST_MENTIONS) break;
    if (/^(?:[\w/-]|\.\w)/.test(text.slice(at + name.length, at + name.length + 2))) continue;
    const line = text.slice(Math.max(0, at - REACH), at).split("\n").at(-1)!;
    const folders = PATH_START.exec(line)![0];
    const before = line.slice(0, line.length - folders.length);
    const written = `/${folders.replace(/["']/g, "").replace(/^\.\//, "")}${name}`;
    if (!written.endsWith(`/${path}`) && !`/${path}`.endsWith(written)) continue;
    if (INTERPRETER.test(before)) calls.push("interpreted");
    else if (/^"?[.$~]/.test(folders) && STARTS_COMMAND.test(before)) calls.push("direct");
  }
  return calls;
}
