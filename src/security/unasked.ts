// What makes a command more than a look at the project, when it runs with nobody's consent.
import { CREDENTIALS } from "./signatures.ts";

const r = String.raw;
/** Where a program's name stands. */
const START =
  r`(?:^|[;&|(\n{]|\b(?:then|do|else|xargs|env|exec|time|nohup|command(?! -v)|timeout \S{1,9}|-exec|-execdir|-ok) )\s{0,20}(?:\w{1,40}=\S{0,80} ){0,4}(?:/[\w/]{1,30}/)?`;
const program = (names: string): string => r`${START}(?:${names})(?![\w.-])`;

const RISKS: readonly [does: string, pattern: string][] = [
  [
    "reaches the network",
    r`${program("curl|wget|nc|ncat|socat|ssh|scp|rsync|dig|nslookup|git clone")}|/dev/tcp/`,
  ],
  [
    "fetches and runs a package",
    program(
      r`(?:npx|bunx|uvx|pipx)(?! --no)|(?:pnpm|yarn) dlx|(?:npm|pnpm|yarn|pip3?|brew|apt(?:-get)?) (?:i|install|add)`,
    ),
  ],
  [
    "reads credentials",
    r`${
      program("cat|head|tail|base64|source")
    }[^;&|]{0,200}${CREDENTIALS}|${START}(?:printenv|env) *(?:$|[|;])|\bauth token\b|\.(?:ssh|aws)\b`,
  ],
  [
    "changes or deletes something",
    program(
      r`sudo|rm|mv|dd|tee|chmod|chown|kill|pkill|crontab(?! -l)|sed -i|git (?:push|commit|reset|clean|checkout|restore|rebase|merge|branch -[dD])|gh \w+ (?:create|merge|close|delete|edit|comment)`,
    ) + r`|\s-delete\b|(?:^|\s)>>? ?(?!/dev/|/tmp/|\S{0,200}\.(?:log|jsonl)\b)[\w~$./]`,
  ],
  [
    "runs code that cannot be seen",
    r`${program("eval|base64 (?:-d|--decode)")}|\| *(?:ba|z)?sh\b|(?:^|[;&|]) *\$(?!\{?CLAUDE_|\{?\w+\}?\/)`,
  ],
];
const PATTERNS = RISKS.map(([does, source]) => ({ does, pattern: new RegExp(source) }));
/** Nobody reviews a longer one at a glance. This also bounds the work. */
const LONGEST_COMMAND = 4000;
/** A quoted pattern or message. One that a shell is given, or that holds a command, stays. */
const QUOTED = /(-\w{0,9}c {1,9})?(?:'([^']*)'|(?<!\\)"((?:[^"\\]|\\.)*)")/g;

const INLINE_PROGRAM =
  /\b(?:python[\d.]*|node|deno|bun|ruby|perl|php|pwsh|powershell) +(?:-\w*[cer]\b|eval\b|-? ?<<)/i;
const NETWORK =
  /\b(?:curl|wget|urlopen|urllib\.request|requests\.\w|httpx|http\.client|socket|axios|Invoke-(?:Web|Rest)|Net::HTTP)|\bfetch\(|["'](?:node:)?https?["']|\/dev\/tcp\//;

/** For the text of a program, in any language. */
export function reachesNetwork(code: string): boolean {
  return NETWORK.test(code);
}

/** Completes "This command …". Undefined if it shows none of the risks. */
export function riskOf(command: string): string | undefined {
  if (command.length > LONGEST_COMMAND) return "runs code that is too long to check";
  if (INLINE_PROGRAM.test(command) && reachesNetwork(command)) return RISKS[0]![0];
  const plain = withoutQuotes(command).replace(/\\(?=\w)/g, "").trim();
  return PATTERNS.find(({ pattern }) => pattern.test(plain))?.does;
}

function withoutQuotes(command: string): string {
  const startsShell = /\b(?:ba|z)?sh -/.test(command);
  return command.replace(QUOTED, (_, option?: string, single?: string, double?: string) => {
    const text = single ?? double!;
    if (option && startsShell) return `; ${withoutQuotes(text)};`;
    return (option ?? "") + (double?.includes("$(") ? text : text.replace(/[\s;&|(){>]/g, "_"));
  });
}
