// just-bash passes bytes along a pipe as a string with one character for each byte.
import { encodeUtf8 } from "../text/decode.ts";

const CHUNK = 8192;
/** Keeps a byte order mark, because a check may look for it. */
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function toLatin1(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK) {
    // A spread is several times slower here.
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + CHUNK));
  }
  return text;
}

export function fromLatin1(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function latin1AsText(text: string): string {
  return /[\x80-\xff]/.test(text) && !/[^\0-\xff]/.test(text) ? decoder.decode(fromLatin1(text)) : text;
}

export function textAsLatin1(text: string): string {
  return /[^\0-\x7f]/.test(text) ? toLatin1(encodeUtf8(text)) : text;
}

/** Undefined if the bytes are not UTF-8. */
export function latin1AsStrictText(text: string): string | undefined {
  const decoded = latin1AsText(text);
  if (decoded !== text && !decoded.includes("\uFFFD")) return decoded;
  return textAsLatin1(decoded) === text ? decoded : undefined;
}
