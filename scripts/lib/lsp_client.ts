// The editor's side of the protocol, for tests and benchmarks.
import { Buffer } from "node:buffer";
import { PassThrough, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  type Diagnostic,
  type MessageConnection,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";

const PATIENCE_MS = 30_000;

export const uriOf = (file: string): string => pathToFileURL(file).href;

export class LspClient {
  /** What the server writes goes in here. */
  readonly incoming = new PassThrough();
  readonly connection: MessageConnection;
  readonly #versions = new Map<string, number>();
  readonly #latest = new Map<string, PublishDiagnosticsParams>();
  #onPublish = (): void => {};

  constructor(send: (bytes: Uint8Array) => void) {
    const outgoing = new Writable({
      write(chunk: Buffer, _, done): void {
        send(new Uint8Array(chunk));
        done();
      },
    });
    const reader = new StreamMessageReader(this.incoming);
    reader.partialMessageTimeout = 0;
    this.connection = createMessageConnection(reader, new StreamMessageWriter(outgoing));
    this.connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      this.#latest.set(params.uri, params);
      this.#onPublish();
    });
    this.connection.listen();
  }

  static of(child: Deno.ChildProcess): LspClient {
    const writer = child.stdin.getWriter();
    const client = new LspClient((bytes) => void writer.write(bytes));
    const write = (bytes: Uint8Array): void => void client.incoming.write(Buffer.from(bytes));
    child.stdout.pipeTo(new WritableStream({ write }));
    return client;
  }

  async start(folder?: string, capabilities: object = {}): Promise<void> {
    const rootUri = folder === undefined ? null : uriOf(folder);
    await this.connection.sendRequest("initialize", { processId: null, rootUri, capabilities });
    await this.connection.sendNotification("initialized", {});
  }

  async stop(): Promise<void> {
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    this.connection.dispose();
  }

  /** Opens the file with this text, or replaces its text. */
  async type(file: string, text: string): Promise<void> {
    const uri = uriOf(file);
    const version = (this.#versions.get(uri) ?? 0) + 1;
    this.#versions.set(uri, version);
    await (version === 1
      ? this.notify("didOpen", { textDocument: { uri, version, languageId: "markdown", text } })
      : this.notify("didChange", { textDocument: { uri, version }, contentChanges: [{ text }] }));
  }

  async close(file: string): Promise<void> {
    this.#versions.delete(uriOf(file));
    await this.notify("didClose", { textDocument: { uri: uriOf(file) } });
  }

  notify(method: string, params: object): Promise<void> {
    return this.connection.sendNotification(`textDocument/${method}`, params);
  }

  /** Waits for diagnostics of the file's current text that `accepts` takes. */
  diagnostics(file: string, accepts: (found: Diagnostic[]) => boolean = () => true): Promise<Diagnostic[]> {
    const uri = uriOf(file);
    return new Promise((resolve, reject) => {
      const giveUp = (): void =>
        reject(new Error(`${file} last had ${JSON.stringify(this.#latest.get(uri))}`));
      const timer = setTimeout(giveUp, PATIENCE_MS);
      this.#onPublish = (): void => {
        const latest = this.#latest.get(uri);
        if (!latest || latest.version !== this.#versions.get(uri) || !accepts(latest.diagnostics)) return;
        clearTimeout(timer);
        resolve(latest.diagnostics);
      };
      this.#onPublish();
    });
  }
}
