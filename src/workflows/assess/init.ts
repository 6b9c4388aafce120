// `assess init`: proposes the skills that fit the project, and writes that choice into the settings.
import { join, relative } from "node:path";
import { stringify } from "yaml";
import * as z from "zod";
import { isRecord } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import { findRepository } from "../../git/repository.ts";
import { paragraphs, type Screen, titled } from "../../report/terminal.ts";
import { wrap } from "../../report/wrap.ts";
import { MAX_SETTINGS_BYTES, SETTINGS_FILE } from "../../settings/load.ts";
import { lstat, readNamedFile } from "../../store/files.ts";
import { hashJson } from "../../store/hash.ts";
import { editUserFile, refuseHardLinks } from "../../store/user_file.ts";
import { decodeVerbatim, encodeUtf8 } from "../../text/decode.ts";
import { redact } from "../../text/secrets.ts";
import { plural } from "../../text/strings.ts";
import { parseYaml } from "../../text/yaml.ts";
import { runSkills } from "./assess.ts";
import type { AssessContext } from "./context.ts";
import { baseId } from "./discover.ts";
import { withFit } from "./fit.ts";
import type { SkillRun } from "./report.ts";

export const skillChoiceSchema = z.object({
  schemaVersion: z.literal(1),
  file: z.string().describe("The settings file"),
  written: z.boolean(),
  skills: z.array(z.object({ id: z.string(), chosen: z.boolean(), reason: z.string() })),
});
export type SkillChoice = z.infer<typeof skillChoiceSchema>;

export async function chooseSkills(
  context: AssessContext,
  { write }: { write: boolean },
): Promise<SkillChoice> {
  const file = context.flags.config ?? SETTINGS_FILE;
  const inherited = context.flags.config === undefined ? inheritedFile(context.project.root) : undefined;
  if (write && context.settings.skills) {
    throw new UserError(
      `${inherited ?? file} chooses its skills already`,
      "Edit assess.skills there; --print shows a proposal",
    );
  }
  const runs = await withFit(context, await runSkills(context, {}));
  const proposals = runs.filter(({ skill }) => !skill.shadowedBy).map(proposalFor);
  // Skills that share an id are chosen together.
  const skills = [...Map.groupBy(proposals, ({ id }) => id).values()]
    .map((same) => same.find(({ chosen }) => chosen) ?? same[0]!);
  const ids = skills.filter(({ chosen }) => chosen).map(({ id }) => id);
  const written = write && ids.length > 0;
  if (written) {
    refuseHardLinks(file);
    const start = inherited === undefined ? "" : copyOfSettings(inherited);
    editUserFile(
      file,
      (before) => encodeUtf8(withChoice(file, before ? decodeVerbatim(before) : start, ids)),
    );
  }
  return { schemaVersion: 1, file, written, skills };
}

/** The root's settings, if the project has none of its own. Other projects read them too, so no choice goes there. */
function inheritedFile(project: string): string | undefined {
  const atRoot = join(findRepository(project) ?? project, SETTINGS_FILE);
  return !lstat(join(project, SETTINGS_FILE)) && lstat(atRoot) ? relative(project, atRoot) : undefined;
}

/** A project's own file is read in place of the root's, so it starts with the sections that applied so far. */
function copyOfSettings(inherited: string): string {
  const { assess, coherence } = settingsIn(decodeVerbatim(readNamedFile(inherited, MAX_SETTINGS_BYTES)));
  const sections = Object.entries({ assess, coherence }).filter(([, section]) =>
    isRecord(section) && Object.keys(section).length > 0
  );
  const comment = `# In this folder, assess and coherence read this file in place of ${inherited}.\n`;
  return comment + (sections.length > 0 ? stringify(Object.fromEntries(sections)) : "");
}

function proposalFor({ skill, applied, reason, misfit, verdicts }: SkillRun): SkillChoice["skills"][number] {
  const id = baseId(skill);
  if (misfit) return { id, chosen: false, reason: misfit };
  const isBlocked = verdicts.length > 0 && verdicts.every(({ verdict }) => verdict.evidence === reason);
  if (!applied || isBlocked) return { id, chosen: false, reason: redact(reason) };
  const failing = verdicts.filter(({ verdict }) => verdict.status === "fail").length;
  return { id, chosen: true, reason: `${plural(verdicts.length, "checkpoint")}, ${failing} failing` };
}

/** Adds `assess.skills` to the text of valid settings, and changes no other byte. */
function withChoice(file: string, text: string, ids: readonly string[]): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const section = /^\uFEFF?assess:[ \t]*(?:#.*)?\r?\n(?=(?:\s*#.*\r?\n|\s*\n)*( *))/m.exec(text);
  const indent = section?.[1] || "  ";
  const list = stringify({ skills: ids }).replace(/^(?=.)/gm, indent).replaceAll("\n", lineBreak);
  const at = section ? section.index + section[0].length : text.length;
  const opening = section ? "" : `${/[^\n]$/.test(text) ? lineBreak : ""}assess:${lineBreak}`;
  const next = text.slice(0, at) + opening + list + text.slice(at);

  const before = settingsIn(text);
  const wanted = { ...before, assess: { ...isRecord(before.assess) ? before.assess : {}, skills: ids } };
  if (hashJson(settingsIn(next)) === hashJson(wanted)) return next;
  throw new UserError(
    `${file} has a layout to which nothing can be added safely`,
    `Add this under assess yourself: skills: [${ids.join(", ")}]`,
  );
}

function settingsIn(text: string): Record<string, unknown> {
  const parsed = parseYaml(text.replace(/^\uFEFF/, ""));
  return parsed.ok && isRecord(parsed.document.value) ? parsed.document.value : {};
}

export function choiceText(screen: Screen, { file, written, skills }: SkillChoice): string {
  const rows = (wanted: boolean): string[] =>
    skills.filter(({ chosen }) => chosen === wanted)
      .flatMap(({ id, reason }) => wrap(`${id}: ${reason}`, screen.width, "  ", "      "));
  const conclusion = written
    ? `Wrote the choice to ${file}, under assess.skills. Edit it there, and commit it.`
    : `${rows(true).length === 0 ? "No skill fits, so nothing" : "Nothing"} was written.`;
  return paragraphs([
    titled(screen, "Chosen", rows(true)),
    titled(screen, "Left out", rows(false)),
    wrap(conclusion, screen.width),
  ]);
}
