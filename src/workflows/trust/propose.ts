import { basename, dirname, join, resolve } from "node:path";
import { unique } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import { gateFinding } from "../../kinds/gated_text/rules.ts";
import { isEntryFileName } from "../../kinds/skill/discover.ts";
import { scanText } from "../../security/scan.ts";
import { inputName, lstat, readInput } from "../../store/files.ts";
import { redact } from "../../text/secrets.ts";
import { codePointCount, groupDigits, listSome } from "../../text/strings.ts";
import { digestsOfFolder } from "./edits.ts";
import { readSkillText } from "./header.ts";
import { folderOf, type Home, requireName, STAGING, withHome } from "./home.ts";
import { isActive, type NewEvent } from "./ladder.ts";
import { canMatch, NEVER_MATCHES } from "./match.ts";
import { HINT_FILE } from "./proposal.ts";
import { type ActionReport, actionReport } from "./report.ts";

export interface ProposalRequest {
  name: string;
  file: string;
  hint: string;
  approved?: boolean;
  force?: boolean;
}

const MAX_SKILL_BYTES = 65_536;
const SHORTEST_HINT = 20;

export async function propose(request: ProposalRequest): Promise<ActionReport> {
  const [name, hint] = [requireName(request.name), request.hint.trim()];
  if (codePointCount(hint) < SHORTEST_HINT) {
    throw new UserError(
      `the hint has ${codePointCount(hint)} characters, and needs ${SHORTEST_HINT}`,
      "Say which future task would test the skill",
    );
  }
  const source = inputName(request.file);
  const bytes = readInput(request.file, MAX_SKILL_BYTES);
  if (bytes.length > MAX_SKILL_BYTES) {
    throw new UserError(
      `${source} is past the limit of ${groupDigits(MAX_SKILL_BYTES)} bytes`,
      "Shorten the skill",
    );
  }
  const { text, fault, warning } = readSkillText(bytes, name);
  // Verification rejects an unknown kind. An approved skill skips verification, so it is checked here.
  if (fault && (fault.field !== "kind" || request.approved)) {
    throw new UserError(`${source}: ${fault.message}`);
  }
  const notes = [warning ?? [], fault ? `${fault.message}, so verification will fail` : []].flat();
  const leftBehind = filesBeside(request.file, text);
  if (leftBehind.length > 0) {
    notes.push(
      `only the text is stored, so the skill will lack ${
        listSome(leftBehind)
      }. Put what it needs into the text`,
    );
  }
  const findings = scanText("SKILL.md", text).filter(({ severity }) => severity === "error")
    .map((hit) => gateFinding(source, hit, "Remove it, and propose the skill again"));
  if (findings.length > 0) {
    return actionReport({
      name,
      from: null,
      state: null,
      said: "was not proposed: the security scan found an error",
      findings,
      notes,
    });
  }
  return await withHome((home) => store(home, { ...request, name, hint }, bytes, notes), true);
}

/** The files in a skill's own folder that its text names. */
function filesBeside(file: string, text: string): string[] {
  const folder = dirname(resolve(file));
  // A draft in the project names the project's files, which will still be there.
  if (!isEntryFileName(basename(file)) || folder === resolve(".")) return [];
  const named = unique(text.match(/(?<![\w./-])(?:\.\/)?\w[\w/-]{0,200}\.\w{1,5}\b/g) ?? []);
  return named.filter((path) => !isEntryFileName(path) && lstat(join(folder, path))?.isFile);
}

function store(
  home: Home,
  { name, hint, approved = false, force }: ProposalRequest,
  bytes: Uint8Array,
  notes: string[],
): ActionReport {
  const taken = home.statesOf(name);
  const active = taken.find(isActive);
  if (active) {
    throw new UserError(
      `${name} is ${active} already, and an active skill is never replaced`,
      "Choose another name, or demote it first",
    );
  }
  if (taken.length > 0 && !force) {
    throw new UserError(`${name} is ${taken[0]} already`, "Pass --force to replace it");
  }
  const state = approved ? "verified" : "proposed";
  const draft = `${STAGING}/${name}`;
  home.folder.write(`${draft}/SKILL.md`, bytes);
  home.folder.write(`${draft}/${HINT_FILE}`, hint);
  const archived = taken.map((state) => home.archiving({ name, state }));
  const approval: NewEvent[] = approved
    ? [["verified", { reason: "approved by the user", ...digestsOfFolder(home, draft) }]]
    : [];
  home.apply(name, {
    moves: [...archived, [draft, folderOf({ name, state })]],
    events: [["proposed", { hint: redact(hint), approved }], ...approval],
  });
  return actionReport({
    name,
    from: taken[0] ?? null,
    state,
    said: approved ? "is verified, by your approval" : "is proposed, and waits for a task that fits its hint",
    notes: [
      ...notes,
      ...approved || canMatch(hint) ? [] : [NEVER_MATCHES],
      ...archived.map(([, to]) => `the old copy is in ${home.folder.pathOf(to)}`),
    ],
  });
}
