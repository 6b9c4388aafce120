// The files that release 0.1.0 took a review to be about. Its stored answers rest on them, so this must not change.
import { compareText, unique } from "../../../core/collections.ts";
import { lastSegment } from "../../../core/paths.ts";
import { termsIn } from "../../../kinds/skill/description_profile.ts";
import type { ProjectFile } from "./project_file.ts";
import type { ProjectFiles } from "./project_files.ts";

const MOST_GUESSED = 24;
const LARGEST_GUESSED_BYTES = 128 << 10;
const POINTS = { named: 100, inNamedFolder: 30, identifier: 20, pathWord: 12, language: 10, overview: 8 };

const NAME = /[\w.@$:*/-]*[\w*/]/g;
/** Spelled as code is: with a capital or underscore inside, or with a call's parenthesis. */
const IDENTIFIER = /\b\w*(?:[a-z][A-Z]|\w_)\w+|\b\w{4,}(?=\()|(?<=`)[^`\n]{4,40}(?=`)/g;
const OVERVIEW =
  /^(?:readme(?:\.\w+)?|agents\.md|composer\.json|package\.json|go\.mod|pyproject\.toml|cargo\.toml|makefile)$/;
const GENERATED = /(?:^|[.-])lock(?:\.|$)|\.min\.|\.(?:map|svg|sum)$/;
const FILES_BY_TOPIC: readonly (readonly [RegExp, RegExp])[] = [
  [/\b(?:ci|workflows?|pipelines?|actions)\b/, /^\.github\/workflows\/|(?:^|\/)(?:ci\/|\.gitlab-ci)/],
  [/\bhooks?\b/, /hook|husky|pre-commit/],
  [/\b(?:docs?|documentation|claims?)\b/, /\.(?:md|rst)$/],
  [/\b(?:tests?|assertions?|mocks?)\b/, /test|spec/],
  [
    /\b(?:code|codebase|class(?:es)?|functions?|methods?|security)\b/,
    /\.(?:php|go|py|rb|rs|java|kt|cs|[cm]?[jt]sx?)$/,
  ],
  [/\b(?:templates?|html|xss)\b/, /\.(?:html|twig|vue)$/],
];

/** Most relevant first. A target names the files; without one they are guessed from the question. */
export function releasedFiles(
  files: ProjectFiles,
  question: string,
  target: string | undefined,
): ProjectFile[] {
  const lower = question.toLowerCase();
  const names = new Set(lower.match(NAME));
  const folders = [...names].filter((name) => name.includes("/")).map((name) => name.replace(/\*.*/, ""))
    .filter((name) => name.length > 2);
  const identifiers = unique(question.match(IDENTIFIER) ?? []).slice(0, 20);
  const words = termsIn(question).filter((word) => word.length > 3).map((word) => word.replace(/s$/, ""));
  const topics = FILES_BY_TOPIC.filter(([topic]) => topic.test(lower)).map(([, paths]) => paths);
  const pointsOf = (file: ProjectFile): number => {
    const path = file.path.toLowerCase();
    if (names.has(path) || names.has(lastSegment(path))) return POINTS.named + Number(names.has(path));
    if (file.size > LARGEST_GUESSED_BYTES || GENERATED.test(lastSegment(path)) || file.withheld) return -1;
    const atMostTwo = (found: readonly unknown[]): number => Math.min(2, found.length);
    return POINTS.inNamedFolder * Number(folders.some((folder) => path.startsWith(folder))) +
      POINTS.identifier * atMostTwo(identifiers.filter((identifier) => file.text()!.includes(identifier))) +
      POINTS.pathWord * atMostTwo(words.filter((word) => path.includes(word))) +
      POINTS.language * Number(topics.some((paths) => paths.test(path))) +
      POINTS.overview * Number(OVERVIEW.test(path));
  };
  const targeted = target === undefined ? undefined : files.matchingWithoutLinks(target);
  const ranked = (targeted ?? [...files.all.values()])
    .map((file) => ({ file, points: pointsOf(file) })).sort((a, b) =>
      b.points - a.points || compareText(a.file.path, b.file.path)
    );
  return (targeted === undefined ? ranked.filter(({ points }) => points >= 0).slice(0, MOST_GUESSED) : ranked)
    .map(({ file }) => file);
}
