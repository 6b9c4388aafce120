// `skillrev lsp`: messages in, messages out. The findings come from the code that `lint` runs.
import { fileURLToPath } from "node:url";
import { CodeActionKind, TextDocuments, TextDocumentSyncKind } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { messageOf } from "../core/errors.ts";
import { TOOL_VERSION } from "../core/version.ts";
import { redact } from "../text/secrets.ts";
import { locateFile } from "../workflows/lint/live/place.ts";
import { connect } from "./connection.ts";
import { codeActionsAt, diagnosticOf, FIX_ALL, hoverAt } from "./convert.ts";
import { Session, type SessionOptions } from "./session.ts";

/** So long without a keystroke is a pause. */
const PAUSE_MS = 400;

/** Resolves when the editor is done, to whether it left as the protocol asks. */
export async function serve(
  input: ReadableStream<Uint8Array>,
  write: (text: string) => void,
  pauseMs = PAUSE_MS,
): Promise<boolean> {
  const { connection, listen } = connect(input, write);
  const documents = new TextDocuments(TextDocument);
  const sessions = new Map<string, Session>();
  const sessionOf = (uri: string): Session | undefined => [...sessions.values()].find((one) => one.has(uri));
  let workspaces: string[] = [];
  let takesVersions = false;

  const log = (error: unknown): void => connection.console.error(redact(messageOf(error)));
  const options: SessionOptions = {
    pauseMs,
    log,
    publish({ uri, file, findings }, version): void {
      const diagnostics = findings.map((finding) => diagnosticOf(file, finding));
      connection.sendDiagnostics({ uri, version, diagnostics }).catch(log);
    },
  };
  const close = (uri: string): void => {
    const session = sessionOf(uri);
    if (!session) return;
    session.close(uri);
    connection.sendDiagnostics({ uri, diagnostics: [] }).catch(log);
    if (!session.isEmpty) return;
    sessions.delete(JSON.stringify(session.project.place));
    session.end().catch(log);
  };
  const diskChanged = (): void => sessions.forEach((session) => session.diskChanged());

  connection.onInitialize(({ workspaceFolders, rootUri, rootPath, capabilities }) => {
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? ""];
    workspaces = uris.flatMap((uri) => pathOf(uri) ?? []);
    if (workspaces.length === 0 && rootPath) workspaces = [rootPath];
    takesVersions = capabilities.workspace?.workspaceEdit?.documentChanges === true;
    return {
      serverInfo: { name: "skillrev", version: TOOL_VERSION },
      capabilities: {
        positionEncoding: "utf-16",
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
        hoverProvider: true,
      },
    };
  });
  documents.onDidOpen(({ document }) => {
    close(document.uri);
    const file = pathOf(document.uri);
    if (file === undefined) return;
    const { project, path } = locateFile(file, workspaces);
    const key = JSON.stringify(project);
    if (!sessions.has(key)) sessions.set(key, new Session(project, options));
    sessions.get(key)!.open(document, path);
  });
  documents.onDidChangeContent(({ document }) => sessionOf(document.uri)?.change(document));
  documents.onDidClose(({ document }) => close(document.uri));
  documents.onDidSave(diskChanged);
  connection.onDidChangeWatchedFiles(diskChanged);

  connection.onCodeAction(async ({ textDocument: { uri }, range, context: { only } }) => {
    const version = takesVersions ? documents.get(uri)?.version : undefined;
    const linted = await sessionOf(uri)?.lint(uri);
    const isWanted = (kind = ""): boolean =>
      only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? true;
    return linted ? codeActionsAt(linted, range, version).filter(({ kind }) => isWanted(kind)) : [];
  });
  connection.onHover(async ({ textDocument: { uri }, position }) => {
    const session = sessionOf(uri);
    const linted = await session?.lint(uri);
    return linted ? hoverAt(linted, position, (finding) => session!.project.ruleOf(finding)) : null;
  });

  documents.listen(connection);
  try {
    return await listen();
  } finally {
    await Promise.all([...sessions.values()].map((session) => session.end()));
    connection.dispose();
  }
}

/** Undefined for a buffer that is no file on this machine, such as a new one without a name. */
function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}
