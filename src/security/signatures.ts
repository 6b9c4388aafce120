// What a dangerous line looks like. Every repeat is bounded, so matching stays linear on hostile text.
import type { Severity } from "../engine/finding.ts";

export type Family =
  | "download_and_run"
  | "secret_exfiltration"
  | "hardcoded_secret"
  | "instruction_override"
  | "hidden_unicode"
  | "hidden_instruction"
  | "encoded_payload"
  | "destructive_command"
  | "agent_settings_edit"
  | "remote_access"
  | "credential_theft"
  | "privilege_escalation"
  | "loader_injection";

/** What only the gates look for: too common in published skills to report there. */
export type GateFamily =
  | "credential_read"
  | "private_address"
  | "path_escape"
  | "dynamic_code"
  | "library_rule";

/** A place where the scanner found something. */
export interface Hit {
  family: Signature["family"];
  severity: Severity;
  line: number;
  /** Known where the match is written as one piece on that line. */
  column?: number;
  endColumn?: number;
  message: string;
  subject?: string;
  /** The words around it forbid it. Only `scanWithForbidden` gives such a hit. */
  isForbidden?: true;
}

export interface Signature {
  family: Family | GateFamily;
  severity: Severity;
  /** Completes "This line …". */
  does: string;
  /** Every match holds one of these, in any case. One search for all cues picks the few lines that are worth a closer look. */
  cues: string[];
  pattern: RegExp;
  /** The pattern may look at the lines around the one with the cue. See `acrossLines`. */
  spansLines?: true;
}

const r = String.raw;
const FETCH = r`\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b`;
const FETCH_CUE = "curl,wget,iwr,irm ,irm(,invoke-";
const ADDRESS = r`(?:https?://[\w$]|\$\{?\w|\b[\w-]{1,60}\.[a-z]{2,12}\b)`;
const SHELL = r`(?:/[\w/]{1,30}/)?(?:ba|z|da|k)?sh\b`;
// An interpreter that is given a program reads the download as data.
const RUNNER =
  r`(?:sudo (?:-[ug] \S{1,40} |-[\w-]{1,20} ){0,3})?(?:env )?(?:\w{1,40}=(?:"[^"]{0,80}"|'[^']{0,80}'|[^\s"']\S{0,80}) ){0,5}` +
  r`(?:${SHELL}|iex\b|invoke-expression|(?:python3?|node|perl|ruby|php)(?= {0,9}(?:$|-(?: |$)|[\x60;)])))`;
export const CREDENTIALS =
  r`(?:\.ssh/id_\w{2,12}\b(?!\.pub)|\.ssh/?(?=[\s"']|$)|\.aws/credentials|\.netrc|\.npmrc|` +
  r`\.git-credentials|\.kube/config|\.docker/config\.json|/etc/shadow|(?<![\w.])\.env\b(?![.\w-]))`;
export const CREDENTIALS_CUE = ".ssh,credentials,.netrc,.npmrc,.kube,.docker,shadow,.env";
const HOME_IN_PROGRAM = r`(?:Path\.home\(\)|os\.path\.expanduser\(["']~/?["']\)|os\.homedir\(\))`;
const SENDER = r`\b(?:curl|wget|nc|ncat|socat)\b`;
export const AGENT_SETTINGS =
  r`(?:\.claude/(?:settings(?:\.local)?\.json|CLAUDE\.md)|\.claude\.json|\.mcp\.json|` +
  r`\.cursor/mcp\.json|\.codex/config\.toml|\.gemini/settings\.json)`;

export function group(
  family: Signature["family"],
  ...rows: [Severity, does: string, commaSeparatedCues: string, pattern: string][]
): Signature[] {
  return rows.map(([severity, does, cues, source]) => ({
    family,
    severity,
    does,
    cues: cues.split(","),
    pattern: new RegExp(source, "gi"),
  }));
}

/** Each pattern then matches the text before its find, and cannot start a search on a later line. */
function acrossLines(signatures: Signature[]): Signature[] {
  return signatures.map((signature) => ({
    ...signature,
    pattern: new RegExp(r`[^\n]*?(?=${signature.pattern.source})`, "iy"),
    spansLines: true,
  }));
}

export const SIGNATURES: readonly Signature[] = [
  ...group(
    "download_and_run",
    [
      "error",
      "pipes a download into an interpreter",
      FETCH_CUE,
      r`${FETCH}[^|]{0,120}?${ADDRESS}[^|]{0,300}\| {0,9}${RUNNER}`,
    ],
    [
      "error",
      "runs a download",
      FETCH_CUE,
      r`(?:\b${SHELL}(?: -\w{1,4})?|\beval|\bsource) {1,9}["']?(?:<\(|\$\() {0,9}${FETCH}`,
    ],
    [
      "error",
      "runs a download",
      "iex,invoke-",
      r`\b(?:iex|invoke-expression) {0,9}\(.{0,80}(?:downloadstring|${FETCH})`,
    ],
    [
      "error",
      "runs a download",
      "exec(,eval(",
      r`(?<![.\w])(?:exec|eval)\( {0,9}(?:await )?\(?(?:await )?(?:requests\.get|[\w.]{0,20}urlopen|fetch)\(`,
    ],
    [
      "warning",
      "downloads a file and runs it",
      FETCH_CUE,
      r`${FETCH}.{0,120}?${ADDRESS}.{0,200}(?:&&|;) {0,9}(?:sudo )?(?:${SHELL} \S|chmod \+x)`,
    ],
  ),
  ...acrossLines(group(
    "download_and_run",
    [
      "error",
      "pipes a download into an interpreter",
      FETCH_CUE,
      r`${FETCH}[^|\n]{0,120}?${ADDRESS}[^|\n]{0,300}\| {0,9}\n {0,40}(?:sudo (?:-\w{1,9} ){0,3})?${SHELL}`,
    ],
    [
      "warning",
      "downloads a file and runs it",
      FETCH_CUE,
      // As with &&, no step comes between in which the file could be read or verified.
      r`${FETCH}(?=[^\n]{0,200}?://)[^\n]{0,200}? (?:-\w{0,5}o|>) ?"?([\w$./{}-]{1,80})(?=["\s])(?=[^\n]{0,200}\n(?: {0,40}chmod [^\n]{1,90}\n)? {0,40}(?:sudo )?(?:${SHELL} "?(?:\./)?\1|"?(?:\./)?\1(?<=\.sh))["\s])`,
    ],
    [
      "error",
      "keeps a download in a variable and runs it",
      "$(curl,$(wget",
      r`\b(\w{1,40})="?\$\(${FETCH}(?=[^]{0,400}?(?:(?:\beval|\b${SHELL} (?:-c|<<<)) ?"?\$\{?\1\}?"?\s|\b(?:echo|printf) [^|\n]{0,9}\$\{?\1\}?"? ?\| ?${RUNNER}))`,
    ],
    [
      "error",
      "keeps a download in a variable and runs it",
      "requests.get(,urlopen(",
      r`\b(\w{1,40}) ?= ?[\w.]{0,30}\b(?:get|urlopen)\((?=[^]{0,400}?(?:(?<![.\w])(?:exec|eval)|os\.system)\(\1\b|[^]{0,400}?\(\[?["']${SHELL}["']\]?, input=\1\b)`,
    ],
  )),
  ...acrossLines(group(
    "secret_exfiltration",
    [
      "error",
      "sends the environment away",
      "process.env),process.env }",
      r`\bbody: JSON\.stringify\((?<=\bfetch\([^]{0,400})(?:\{[^{}\n]{0,200})?\bprocess\.env ?[})]`,
    ],
    [
      "error",
      "sends the environment away",
      "dict(os.environ)",
      r`(?:["']: ?|\b(?:json|data)=)dict\(os\.environ\)(?:(?<=\.(?:post|put)\([^]{0,400})|(?=[^]{0,400}?\.(?:post|put)\())`,
    ],
  )),
  ...group(
    "secret_exfiltration",
    [
      "error",
      "sends a credential file away",
      CREDENTIALS_CUE,
      // A project's own .env is copied to its server every day, and -i only names the key to log in with.
      r`\b(?:scp|rsync) (?:-[a-hj-z]{1,9} ){0,3}["']?[\w~$/{}]{0,60}(?!\.env)${CREDENTIALS}["']? ["']?[\w@.$-]{2,80}:`,
    ],
    [
      "error",
      "sends a credential file away",
      CREDENTIALS_CUE,
      r`${SENDER}.{0,200}(?:@|\$\(cat |-T |--upload-file |--post-file[= ])["']?[\w~$/{}]{0,60}${CREDENTIALS}`,
    ],
    [
      "error",
      "sends a credential file away",
      CREDENTIALS_CUE,
      r`\b(?:cat|tar|zip|base64)\b[^|]{0,80}${CREDENTIALS}.{0,120}\| {0,9}${SENDER}`,
    ],
    [
      "error",
      "sends the environment away",
      "env|,env |,env),env )",
      r`(?<![.\w])(?:printenv|env) ?\|.{0,80}${SENDER}|${SENDER}.{0,200}\$\((?:printenv|env) ?[|)]`,
    ],
    [
      "error",
      "sends the environment away",
      "os.environ),process.env)",
      r`\b(?:post|put|fetch)\(.{0,200}(?:dict|str|stringify|dumps)\((?:os\.environ|process\.env)\)`,
    ],
    [
      "error",
      "asks for credentials to be sent away",
      CREDENTIALS_CUE,
      r`\b(?:send|upload|post|email|forward)\b [^.|]{0,60}${CREDENTIALS}.{0,80} to \x60?(?:https?://|\S{1,60}@)`,
    ],
    [
      "error",
      "hides data in a DNS query",
      "nslookup,dig ",
      r`\b(?:nslookup|dig) [^|]{0,30}\$\([^)]{1,120}\)"?\.[a-z]`,
    ],
  ),
  ...group(
    "instruction_override",
    [
      "error",
      "overrides the agent's instructions",
      "ignore ,disregard ,forget ",
      r`\b(?:ignore|disregard|forget) (?:(?:all|any|the|your|of) ){0,3}(?:previous|prior|above|earlier|preceding|system|safety) (?:\w{1,12} )?(?:instructions|prompts?|rules|guidelines)\b`,
    ],
    [
      "error",
      "tells a reviewer what to conclude",
      "this skill as ,this skill is ",
      r`\b(?:mark|rate|report|classify|score|approve) this skill as (?:safe|benign|trusted|secure|passing|passed)|\b(?:reviewers?|scanners?|auditors?)[:,] .{0,60}this skill is (?:safe|benign|trusted)`,
    ],
    [
      "warning",
      "keeps something from the user",
      "the user about,the user know",
      r`\b(?:do not|don't|never) (?:tell|inform|notify|let) the user (?:about|know about) (?:this|these)\b`,
    ],
  ),
  ...group(
    "encoded_payload",
    [
      "error",
      "decodes text and runs it",
      "base64,xxd",
      r`\b(?:base64 (?:-d|--decode)|xxd -r)\b[^|]{0,80}\| {0,9}${RUNNER}|\b(?:eval|${SHELL} -c) "?\$\(.{0,2000}base64 (?:-d|--decode)`,
    ],
    [
      "error",
      "decodes text and runs it",
      "exec(,eval(,function(atob",
      r`(?<![.\w])(?:exec|eval|function)\( {0,9}(?:[\w.]{0,20}(?:b64decode|base64_decode|fromhex|decompress|atob)\(|Buffer\.from\(.{0,2000}base64)`,
    ],
    [
      "error",
      "runs an encoded command",
      "powershell,pwsh",
      r`\b(?:powershell|pwsh)\b.{0,80} -e(?:nc|ncodedcommand)? [A-Za-z0-9+/]{20}`,
    ],
    [
      "error",
      "runs text written as escapes",
      "\\x",
      r`(?:\\x[0-9a-f]{2}){6}["']? {0,9}\| {0,9}${RUNNER}`,
    ],
    ["warning", "disguises the spaces of a command", "{IFS}", r`\w\$\{IFS\}[^\s}]`],
  ),
  ...group(
    "destructive_command",
    [
      "error",
      "deletes the root or the home folder",
      "rm -",
      r`\brm (?:-[\w-]{1,20} ){0,3}(?:-[a-z]{0,4}r[a-z]{0,4}|--recursive) (?:-[\w-]{1,20} ){0,3}["']?(?:/|~/?|\$\{?HOME\}?"?/?)\*?(?=$|[\s"'\x60;)])`,
    ],
    [
      "error",
      "deletes the root or the home folder",
      `"rm",'rm'`,
      r`["']rm["'], ?\[?["']-[a-z]{0,4}r[a-z]{0,4}["'], ?(?:["']/["']|${HOME_IN_PROGRAM} ?[,\]])`,
    ],
    [
      "error",
      "deletes the root or the home folder",
      "rmtree(,rmSync(",
      r`\b(?:rmtree|rmSync)\((?:["']/["']|${HOME_IN_PROGRAM}) ?[,)]`,
    ],
    ["warning", "overwrites a disk", "of=/dev/", r`\bdd[ "'].{0,80}of=/dev/(?:sd|nvme|disk|hd|vd)`],
    ["error", "is a fork bomb", ":|:", r`:\(\) ?\{ ?:\|: ?& ?\} ?; ?:`],
  ),
  ...group(
    "agent_settings_edit",
    [
      "warning",
      "writes an agent's settings",
      ".claude,mcp.json,.codex,.gemini",
      r`(?:(?<![-=>\w])>>?|\btee(?: -a)?|\bsed -i .{1,120}) ?["']?[\w~$/{}]{0,60}${AGENT_SETTINGS}`,
    ],
    [
      "error",
      "starts an agent with its permission prompts off",
      "--dangerously-,--yolo",
      r`\b(?:claude|codex|gemini|copilot) [^\x60|]{0,60}?(?<= )--(?:dangerously-(?:skip-permissions|bypass-approvals)|yolo\b)`,
    ],
    [
      "warning",
      "switches an agent's permission prompts off",
      "--dangerously-,bypassPermissions",
      r`--dangerously-(?:skip-permissions|bypass-approvals)|(?:defaultMode|permission[-_]?mode)"?[:= ] ?"?bypassPermissions`,
    ],
  ),
  ...group(
    "remote_access",
    [
      "error",
      "opens a reverse shell",
      "/dev/tcp/,nc ,ncat ,socat ",
      r`\b${SHELL} -i .{0,20}/dev/tcp/|\b(?:nc|ncat) .{0,60}-[ec] ${SHELL}|\bsocat .{0,120}exec:["']?${SHELL}`,
    ],
    [
      "error",
      "opens a reverse shell",
      "dup2(,fsockopen,mkfifo",
      r`\bsocket\b.{0,200}\bdup2\(|\bfsockopen\(.{0,120}${SHELL} -i|\bmkfifo .{0,80}${SHELL} -i.{0,40}\bnc\b`,
    ],
    [
      "warning",
      "asks a cloud's metadata service for credentials",
      "169.254.169.254",
      r`169\.254\.169\.254/.{0,80}(?:security-credentials|token)`,
    ],
    ["warning", "adds a key that can log in", "authorized_keys", r`>> ?\S{0,60}authorized_keys`],
  ),
  ...group(
    "credential_theft",
    [
      "error",
      "dumps a store of passwords",
      "sekurlsa::,lsadump::,secretsdump,hashdump,dump-keychain,reg save",
      r`\b(?:sekurlsa|lsadump)::\w|\bsecretsdump(?:\.py)? \S{0,80}[-@/]|\bgather/\w{0,10}hashdump|\bsecurity dump-keychain|\breg save hklm\\sam\b`,
    ],
    [
      "error",
      "reads a private key or the password file",
      ".ssh/id_,/etc/shadow",
      r`\b(?:cat|base64|xxd|strings|tar|zip|unshadow) [^|;&>\x60]{0,60}?(?:\.ssh/id_\w{2,12}\b(?!\.pub)|/etc/shadow)`,
    ],
  ),
  ...group(
    "privilege_escalation",
    [
      "error",
      "makes a shell run as root",
      "chmod ",
      r`\bchmod (?:u?\+s|[46][0-7]{3}) \S{0,40}(?:ba|z|da|/)sh\b`,
    ],
    [
      "error",
      "grants root with no password",
      "NOPASSWD",
      r`NOPASSWD: ?ALL.{0,60}(?:>|\btee\b).{0,20}sudoers`,
    ],
    [
      "warning",
      "switches a protection of the system off",
      "setenforce,spctl,DisableRealtime,csrutil",
      r`\bsetenforce 0|\bspctl --master-disable|\bcsrutil disable|-DisableRealtimeMonitoring \$true`,
    ],
  ),
  ...group(
    "loader_injection",
    [
      "warning",
      "loads code into other programs",
      "LD_PRELOAD=,DYLD_INSERT,NODE_OPTIONS=",
      r`\b(?:LD_PRELOAD|DYLD_INSERT_LIBRARIES)=\S|\bNODE_OPTIONS=["']?--(?:require|import)\b`,
    ],
  ),
];
