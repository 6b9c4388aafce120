// One file of the project, as packets see it.
import { lazy } from "../../../core/collections.ts";
import { type Source, sourceOf } from "../../../judgment/packet.ts";
import { HOLDS_SECRETS, usuallyHoldsSecrets } from "../../../judgment/secret_files.ts";
import { cleanText } from "../../../sandbox/file_tasks.ts";
import type { FileNode } from "../../../sandbox/nodes.ts";
import { Blocked } from "../../../sandbox/protocol.ts";
import { sha256 } from "../../../store/hash.ts";
import { textOf } from "../../../text/decode.ts";
import { splitLines } from "../../../text/strings.ts";

const MAX_READ_BYTES = 8 << 20;

export class ProjectFile {
  constructor(readonly path: string, readonly node: FileNode) {}

  readonly #content = lazy((): Uint8Array | Blocked =>
    orBlocked(() =>
      this.size <= MAX_READ_BYTES ? this.node.bytes() : new Blocked(
        `${this.path} is too large to search`,
        "Narrow the path or the target, so that it stays out",
      )
    )
  );

  /** Undefined if it is binary, very large or unreadable. */
  readonly text: () => string | undefined = lazy(() => this.#bytes() && textOf(this.#bytes()!));
  readonly lines: () => string[] = lazy(() => splitLines(this.text() ?? ""));
  readonly digest: () => string = lazy(() => sha256(this.#bytes() ?? `${this.size} bytes`));
  readonly source: () => Source = lazy(() => sourceOf(this.path, this.#bytes()!, this.text()!));

  get size(): number {
    return this.node.info().size;
  }

  /** Why the file was not read, if it was not. */
  get obstacle(): Blocked | undefined {
    const content = this.#content();
    return content instanceof Blocked ? content : undefined;
  }

  /** What a content check would search, also if the file is not UTF-8. */
  searchableText(): string {
    return this.text() ?? (this.obstacle ? "" : cleanText(this.node));
  }

  /** Why the file must stay out of packets, if it must. */
  get withheld(): string | undefined {
    if (usuallyHoldsSecrets(this.path)) return HOLDS_SECRETS;
    return this.text() === undefined ? "not UTF-8 text, or too large" : undefined;
  }

  #bytes(): Uint8Array | undefined {
    const content = this.#content();
    return content instanceof Blocked ? undefined : content;
  }
}

export function orBlocked<T>(action: () => T): T | Blocked {
  try {
    return action();
  } catch (error) {
    if (error instanceof Blocked) return error;
    throw error;
  }
}
