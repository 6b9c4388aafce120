// The names of code that occur nowhere in a project. A judge may skip a review for that, so none is claimed in doubt.
import { unique } from "../../../core/collections.ts";
import { isNamedAsMedia } from "../../../security/files.ts";
import { escapeRegExp } from "../../../text/strings.ts";
import { mayHide } from "./encodings.ts";
import { repeatsQuestions } from "./passage_index.ts";
import type { ProjectFiles } from "./project_files.ts";

export function absentNames(project: ProjectFiles, names: readonly string[]): Set<string> {
  const unindexed = unique(names).filter((name) => !project.index().mayHold(name));
  if (unindexed.length === 0 || project.unlisted) return new Set();
  const absent = new Map(unindexed.map((name) => [name, wholeName(name)]));
  // The index leaves out some files and very long lines.
  for (const file of project.searchable(undefined)) {
    if (isNamedAsMedia(file.path) || repeatsQuestions(file)) continue;
    if (file.obstacle) return new Set();
    const text = file.searchableText();
    for (const [name, pattern] of absent) {
      if ((text.includes(name) && pattern.test(text)) || mayHide(file, name)) absent.delete(name);
    }
  }
  return new Set(absent.keys());
}

function wholeName(name: string): RegExp {
  return new RegExp(String.raw`(?<!\w)${escapeRegExp(name)}(?!\w)`);
}
