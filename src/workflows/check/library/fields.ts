// Sets a field in the front matter of a library's note or skill, and never damages the others.
import { UserError } from "../../../core/errors.ts";
import { hashJson } from "../../../store/hash.ts";
import { normalizeNewlines } from "../../../text/decode.ts";
import { type FrontMatter, readFrontMatter, withField } from "../../../text/front_matter.ts";
import { splitLines } from "../../../text/strings.ts";

export function frontMatterOf(text: string): FrontMatter {
  return readFrontMatter(splitLines(normalizeNewlines(text.replace(/^\uFEFF/, ""))));
}

/** YAML has more forms than an edit of lines can serve, so the result is read back. */
export function withCheckedField(path: string, text: string, key: string, value: string): string {
  const before = frontMatterOf(text);
  const edited = withField(text, key, value);
  const after = frontMatterOf(edited);
  const others = ({ fields }: FrontMatter): string =>
    hashJson([...fields].filter(([name]) => name !== key).map(([name, field]) => [name, field.value]));
  const isSet = String(after.fields.get(key)?.value) === value;
  if (isSet && others(before) === others(after) && (before.problem || !after.problem)) return edited;
  throw new UserError(
    `${key} cannot be set in the front matter of ${path}`,
    "Write it as plain key: value lines",
  );
}
