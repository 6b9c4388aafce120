import { isWithin } from "../../../core/paths.ts";
import { replace } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted, wholeSubject } from "../../../text/secrets.ts";
import { listSome, plural } from "../../../text/strings.ts";
import { examples, exampleSkill } from "../example.ts";
import { brokenAnchors } from "../references/anchors.ts";
import {
  type MissingFile,
  missingFromEntry,
  missingFromFurtherPages,
  missingFromPages,
} from "../references/missing.ts";
import { suggestHolder } from "../references/neighbours.ts";
import { orphanFiles } from "../references/orphans.ts";
import { surroundingsOf } from "../references/page.ts";
import { entryReferences, isShared, type Reference, startsAtPlugin } from "../references/reader.ts";
import { pathFix, suggestPath } from "../references/suggestions.ts";
import type { Skill } from "../skill.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

const CROPS = { "references/crops.md": "# Peas\n\nSow in March.\n" };
const LINKED = { body: "See [the crops](references/crops.md).", files: CROPS };
const SHARING = {
  ".claude-plugin/plugin.json": '{ "name": "garden", "description": "Plans a garden", "version": "1.0.0" }\n',
  ...exampleSkill({
    folder: "skills/sowing",
    name: "sowing",
    body: "Read `${CLAUDE_PLUGIN_ROOT}/shared/crops.md`.",
  }),
};
const LONGEST_QUOTE = 200;

export const relativeLinks: SkillRule = {
  id: "relative_links",
  kind: "skill",
  category: "links",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "Markdown links in SKILL.md resolve",
  detail: "The target is decoded and its fragment dropped; case counts. Links in code or comments, URLs, " +
    "absolute paths and placeholders such as `phaseN.md` are not checked. " +
    "In a command or an agent, only links that start with " +
    "`../` or `${CLAUDE_PLUGIN_ROOT}` count, since the others are about the user's project. A link to a file that the text makes is a note, as is one in a template.",
  examples: examples({ body: "See [the crops](references/Crops.md).", files: CROPS }, LINKED),
  check: (skill) =>
    problemsOf(
      skill,
      missingFromEntry(skill),
      (link) => link.form === "link" && (skill.role === "skill" || isShared(link)),
    ),
};

export const referencedPathsExist: SkillRule = {
  id: "referenced_paths_exist",
  kind: "skill",
  category: "links",
  severity: "warning",
  summary: "Files that SKILL.md offers as the skill's own exist",
  detail:
    "It reads paths in prose, code spans and shell blocks, after `@` and after `${CLAUDE_SKILL_DIR}`; case counts. " +
    "A path under references/ is the skill's own. So is a script or an asset when the words around it say so, or when the skill " +
    "ships that folder and runs or lists it; and a file in another folder when the text says to read it. " +
    "It is a note if it may be another's: a script that is only run, a page that lies at the plugin's root, a file in a skill nearby, " +
    "and most paths in a guide to writing skills or in a template for one. " +
    "These do not count: placeholders, examples, files that the text makes, shows in full or tests for, paths in the user's project, " +
    "and paths that exist at the project's root, where a tree diagram draws them, or in a skill that the sentence names.",
  examples: examples({ body: "Read `references/crop.md`.", files: CROPS }, {
    body: "Read `references/crops.md`.",
    files: CROPS,
  }),
  check: (skill) =>
    problemsOf(skill, missingFromEntry(skill), (one) => one.form !== "link" && !isShared(one)),
};

export const sharedPathsExist: SkillRule = {
  id: "shared_paths_exist",
  kind: "skill",
  category: "links",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "Files that the text reaches by ../, .claude/ or ${CLAUDE_PLUGIN_ROOT} exist",
  detail:
    "Such files are often left behind when a skill or a plugin is copied into a catalog. It reads skills, their " +
    "pages, commands and agents. After `../`, only Markdown files and paths through a folder such as scripts/ or " +
    "references/ count. In a project's own `.claude` folder, so does a page or a script under `.claude/` that the text says to read or run. Examples, build output and files that the text makes or tests for do not, and a page that is named in passing is a note.",
  examples: {
    bad: SHARING,
    good: { ...SHARING, "shared/crops.md": CROPS["references/crops.md"] },
  },
  check: (skill) =>
    problemsOf(
      skill,
      [...missingFromEntry(skill), ...missingFromPages(skill)],
      (one) => one.form !== "link" && isShared(one),
    ),
};

export const referenceLinksResolve: SkillRule = {
  id: "reference_links",
  kind: "skill",
  category: "links",
  severity: "info",
  summary: "Links and paths in the skill's other pages resolve",
  detail:
    "Templates, examples and tests are left out. Only links to Markdown files and scripts count, since pages are often " +
    "copied from a web site. In a page that lies under references/ or that SKILL.md points to, other paths are " +
    "read as in `referenced_paths_exist`.",
  examples: examples({ ...LINKED, files: { "references/crops.md": "See [peas](peas.md).\n" } }, {
    ...LINKED,
    files: { "references/crops.md": "See [peas](peas.md).\n", "references/peas.md": "Sow in March.\n" },
  }),
  check: (skill) =>
    problemsOf(
      skill,
      [...missingFromPages(skill), ...missingFromFurtherPages(skill)],
      (one) => one.form === "link" ? /\.(?:md|py|sh)$/i.test(one.path) : !isShared(one),
    ),
};

export const linkAnchors: SkillRule = {
  id: "link_anchors",
  kind: "skill",
  category: "links",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "A link's #fragment names a heading of the page that it leads to",
  detail:
    "Headings become fragments as they do on GitHub; an HTML `id` or `name` and `{#name}` count too. Only Markdown files " +
    "of the same skill are looked into. A link in a page other than SKILL.md gives a note, since these pages are often " +
    "copied from a web site.",
  examples: examples({ body: "See [peas](references/crops.md#pea).", files: CROPS }, {
    body: "See [peas](references/crops.md#peas).",
    files: CROPS,
  }),
  *check(skill): Iterable<Problem> {
    for (const { link, meant } of brokenAnchors(skill)) {
      const { page, path, fragment, range, spelling } = link;
      const edit = meant && range && spelling &&
        replace({ ...range, column: spelling.range.endColumn }, `#${meant}`);
      const target = quoted(`${path}#${fragment}`, LONGEST_QUOTE);
      yield {
        ...placeOf(link),
        severity: page.isEntry ? "warning" : "info",
        message: `The link to ${target} names no heading of ${path ? "that" : "this"} page`,
        hint: meant
          ? `Did you mean ${quoted(`#${meant}`)}?`
          : "Name a heading that exists, or remove the fragment",
        fix: edit ? { safe: false, edits: [edit] } : undefined,
      };
    }
  },
};

export const linkLeavesSkill: SkillRule = {
  id: "link_leaves_skill",
  kind: "skill",
  category: "portability",
  severity: "info",
  summary: "Links and paths in SKILL.md stay inside the skill, or inside its plugin",
  detail: "Such a path resolves in the repository, but breaks when the skill is installed alone. " +
    "A plugin is installed whole, so its skills may point at anything below its root.",
  examples: {
    bad: {
      ...exampleSkill({ body: "See [the crops](../crops.md)." }),
      "crops.md": CROPS["references/crops.md"],
    },
    good: exampleSkill(LINKED),
  },
  *check(skill): Iterable<Problem> {
    const leaving = entryReferences(skill).filter((reference) => leaves(skill, reference));
    const first = leaving.find(({ form }) => form === "link") ?? leaving[0];
    if (!first) return;
    const others = leaving.length > 1 ? `, and ${plural(leaving.length - 1, "other link")} too` : "";
    const what = first.form === "link" ? "link to" : "path";
    yield {
      ...placeOf(first),
      message: `The ${what} ${quotedPath(first)} leaves the skill${others}`,
      hint: "Copy what is needed into references/, or say that the other files must be installed too",
    };
  },
};

export const orphanFile: SkillRule = {
  id: "orphan_file",
  kind: "skill",
  category: "links",
  severity: "info",
  summary: "Every file under references/ is mentioned somewhere in the bundle",
  detail: "An agent does not open a page that nothing points to. Naming its folder counts.",
  examples: examples({ files: CROPS }, LINKED),
  *check(skill): Iterable<Problem> {
    const orphans = orphanFiles(skill);
    if (orphans.length === 0) return;
    yield {
      path: orphans[0],
      message: `Nothing in the bundle mentions ${listSome(orphans)}`,
      hint: "Link each from SKILL.md and say when to read it, or remove it",
    };
  },
};

function leaves(skill: Skill, reference: Reference): boolean {
  const { form, exists, own, resolved, page, range } = reference;
  if (!exists || own !== undefined || reference.isInProject || startsAtPlugin(reference)) return false;
  const { plugin, pluginRoot } = skill.placement;
  if (plugin !== undefined && isWithin(pluginRoot!, resolved!)) return false;
  return form === "link" ||
    (skill.tree(resolved!) === "file" && !surroundingsOf(page, range!).inComment);
}

/** One problem for each missing file of a page. Its fix mends every place of that page which asks for the file. */
function problemsOf(
  skill: Skill,
  missing: readonly MissingFile[],
  isReported: (first: Reference) => boolean,
): Problem[] {
  return missing.filter(({ first }) => isReported(first)).map((file) => {
    const { first, certainty, requests } = file;
    const { hint, meant } = suggestHolder(skill, first) ?? suggestPath(skill, first);
    return {
      ...placeOf(first),
      severity: certainty === "doubtful" ? "info" : undefined,
      message: missingMessage(first),
      hint,
      subject: wholeSubject(first.form === "link" ? first.path : first.own ?? first.path),
      fix: meant && pathFix(requests(), meant),
    };
  });
}

function missingMessage(reference: Reference): string {
  if (reference.form === "link") return `The link to ${quoted(reference.path)} does not resolve`;
  if (!isShared(reference)) return `${quoted(reference.own ?? reference.path)} is not in the skill`;
  return `${quotedPath(reference)} ${startsAtPlugin(reference) ? "is not in the plugin" : "does not exist"}`;
}

function quotedPath({ form, variable, path }: Reference): string {
  return quoted((form === "import" ? "@" : "") + variable + path, LONGEST_QUOTE);
}

function placeOf({ page, line, range }: Reference): Pick<Problem, "path" | "line"> {
  return { path: page.path, line, ...range };
}
