// Which of a skill's files the scanner can read, and what their names say of them.
import { decodeLossy, isBinary, normalizeNewlines } from "../text/decode.ts";

/** ELF, PE, Mach-O, Java, WebAssembly and `#!`, in hex. */
const PROGRAM_MAGIC = /^(?:7f454c46|4d5a|c[ef]faedfe|cafebabe|0061736d|2321)/;
const PROGRAM_NAME = /\.(?:exe|dll|so|dylib|pyc|jar|node|sh|py|[cm]?js|ps1|bat|cmd)$/i;
const TEXT_NAME = /\.(?:md|mdx|mdc|markdown|txt|rst|html?|xml|svg|jsonl?|ya?ml|toml|ini|env|[ct]sv|sql)$/i;
const MEDIA_NAME =
  /\.(?:png|jpe?g|gif|webp|avif|ico|bmp|tiff?|psd|pdf|mp[34]|wav|ogg|mov|webm|[ot]tf|woff2?)$/i;
const PROSE_NAME = /\.(?:md|mdx|mdc|markdown|txt|rst)$/i;
const RECORD_NAME =
  /(?:^|\/)(?:(?:_*tests?_*|evals?|evaluations?|(?:test[-_])?fixtures?|test[-_]?(?:data|cases))\/|(?:test_[^/]*\.py|evals?\.\w+|changelog(?:\.\w+)?)$)|[._](?:(?:self)?test|spec)\.\w+$/i;

/** Undefined for a binary file. A stray byte must not hide a script, so the text need not be valid UTF-8. */
export function scannableText(bytes: Uint8Array): string | undefined {
  return isBinary(bytes) ? undefined : normalizeNewlines(decodeLossy(bytes));
}

/** An agent may read such a file as text even where the scanner cannot, as when it is saved as UTF-16. */
export function isNamedAsText(path: string): boolean {
  return TEXT_NAME.test(path);
}

/** The scanner would not read such a file even if it were there. */
export function isNamedAsMedia(path: string): boolean {
  return MEDIA_NAME.test(path);
}

export function isProgram({ path, bytes }: { path: string; bytes: Uint8Array }): boolean {
  const magic = [...bytes.subarray(0, 4)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return PROGRAM_NAME.test(path) || PROGRAM_MAGIC.test(magic);
}

export function isNamedAsProse(path: string): boolean {
  return PROSE_NAME.test(path);
}

export function isNamedAsData(path: string): boolean {
  return /\.(?:jsonl?|ya?ml|[ct]sv)$/i.test(path);
}

/** A test, its input, an eval or a change log. By its name it is no instruction, but a name proves nothing. */
export function isNamedAsRecord(path: string): boolean {
  return RECORD_NAME.test(path);
}
