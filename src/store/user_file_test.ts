import assert from "node:assert/strict";
import { join } from "node:path";
import { editUserFile, FileChanged, replaceUserFile } from "./user_file.ts";

const bytes = (text: string) => new TextEncoder().encode(text);
const namesIn = (folder: string) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

function test(name: string, body: (path: string, folder: string) => unknown, ignore = false) {
  Deno.test(name, { ignore }, async () => {
    const folder = Deno.makeTempDirSync();
    try {
      await body(join(folder, "notes.md"), folder);
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  });
}

/** Runs `code` in a process of its own, with `editUserFile` and `path` in scope. */
function inChild(path: string, code: string) {
  const script = `import { editUserFile } from "${import.meta.resolve("./user_file.ts")}";
    const path = ${JSON.stringify(path)}; ${code}`;
  return new Deno.Command(Deno.execPath(), { args: ["eval", script] }).output();
}

test("an edit writes exactly its bytes, keeps the mode, and leaves no other file", (path, folder) => {
  const before = Uint8Array.of(0xef, 0xbb, 0xbf, 0x61, 0x0d, 0x0a, 0xff, 0x00);
  const next = Uint8Array.of(...before, 0x0d);
  for (const mode of [0o600, 0o666, 0o755, 0o444]) {
    Deno.writeFileSync(path, before);
    Deno.chmodSync(path, mode);
    replaceUserFile(path, before, next);
    assert.deepEqual(
      { content: Deno.readFileSync(path), mode: Deno.statSync(path).mode! & 0o777, names: namesIn(folder) },
      { content: next, mode, names: ["notes.md"] },
    );
    Deno.removeSync(path);
  }
});

test("a file with hard links is refused, unless its content stays", (path, folder) => {
  Deno.writeTextFileSync(path, "old");
  Deno.linkSync(path, join(folder, "twin.md"));
  assert.throws(() => replaceUserFile(path, bytes("old"), bytes("new")), /has hard links/);
  replaceUserFile(path, bytes("old"), bytes("old"));
  assert.deepEqual([Deno.statSync(path).nlink, Deno.readTextFileSync(path)], [2, "old"]);
  assert.deepEqual(namesIn(folder), ["notes.md", "twin.md"]);
});

test("a file that root edits still belongs to its owner", (path) => {
  Deno.writeTextFileSync(path, "old");
  Deno.chownSync(path, 1234, 5678);
  editUserFile(path, () => bytes("new"));
  const { uid, gid } = Deno.statSync(path);
  assert.deepEqual({ uid, gid }, { uid: 1234, gid: 5678 });
}, Deno.uid() !== 0);

test("a new file gets the usual mode, even under the longest name", (path, folder) => {
  const long = join(folder, "n".repeat(255));
  replaceUserFile(long, null, bytes("new"));
  Deno.writeTextFileSync(path, "");
  assert.deepEqual(
    { text: Deno.readTextFileSync(long), mode: Deno.statSync(long).mode },
    { text: "new", mode: Deno.statSync(path).mode },
  );
});

test("a file that was removed, changed or created after it was read is left alone", (path, folder) => {
  assert.throws(() => replaceUserFile(path, bytes(""), bytes("ours")), FileChanged);
  assert.deepEqual(namesIn(folder), []);
  Deno.writeTextFileSync(path, "theirs");
  assert.throws(() => replaceUserFile(path, bytes("theirz"), bytes("ours")), /notes\.md changed after it/);
  assert.throws(() => replaceUserFile(path, null, bytes("ours")), FileChanged);
  assert.equal(Deno.readTextFileSync(path), "theirs");
});

test("what an editor saves during the edit is kept", (path, folder) => {
  Deno.writeTextFileSync(path, "old");
  const racing = () => {
    Deno.writeTextFileSync(path, "theirs");
    return bytes("ours");
  };
  assert.throws(() => editUserFile(path, racing), FileChanged);
  assert.deepEqual(
    { text: Deno.readTextFileSync(path), names: namesIn(folder) },
    { text: "theirs", names: ["notes.md"] },
  );
});

test("a symlink, a folder and a path in no folder are refused", (path, folder) => {
  Deno.writeTextFileSync(path, "old");
  Deno.symlinkSync("notes.md", join(folder, "link"));
  Deno.symlinkSync("absent", join(folder, "dangling"));
  Deno.mkdirSync(join(folder, "sub"));
  const write = (name: string) => () => editUserFile(join(folder, name), () => bytes("new"));
  assert.throws(write("link"), /link is a symlink/);
  assert.throws(write("dangling"), /dangling is a symlink/);
  assert.throws(write("sub"), /sub is not a regular file/);
  assert.throws(write("absent/a.md"), /cannot write \S+absent\/a\.md: no such file or directory$/);
  assert.deepEqual(
    {
      text: Deno.readTextFileSync(path),
      link: Deno.readLinkSync(join(folder, "link")),
      names: namesIn(folder),
    },
    { text: "old", link: "notes.md", names: ["dangling", "link", "notes.md", "sub"] },
  );
});

test("an edit that fails, or returns what it was given, does not touch the file", (path, folder) => {
  Deno.writeTextFileSync(path, "old");
  const { ino } = Deno.statSync(path);
  editUserFile(path, (before) => before!);
  assert.throws(() => editUserFile(path, () => assert.fail("no layout")), /no layout/);
  assert.deepEqual({ ino: Deno.statSync(path).ino, names: namesIn(folder) }, { ino, names: ["notes.md"] });
});

test("parallel runs lose nothing", async (path, folder) => {
  const runs = await Promise.all([..."abc"].map((letter) =>
    inChild(
      path,
      `for (let count = 0; count < 60; count++) {
        editUserFile(path, (before) => Uint8Array.of(...before ?? [], ${letter.charCodeAt(0)}));
      }`,
    )
  ));
  assert.deepEqual(
    {
      codes: runs.map(({ code }) => code),
      letters: [...Deno.readTextFileSync(path)].sort().join(""),
      names: namesIn(folder),
    },
    { codes: [0, 0, 0], letters: "a".repeat(60) + "b".repeat(60) + "c".repeat(60), names: ["notes.md"] },
  );
});

test("a killed run blocks nobody, and the next edit clears away what it left", async (path, folder) => {
  Deno.writeTextFileSync(path, "old");
  await inChild(
    path,
    `Deno.renameSync = () => Deno.kill(Deno.pid, "SIGKILL"); editUserFile(path, () => Uint8Array.of(1));`,
  );
  assert.deepEqual(
    { text: Deno.readTextFileSync(path), files: namesIn(folder).length },
    { text: "old", files: 3 },
  );
  replaceUserFile(path, bytes("old"), bytes("new"));
  assert.deepEqual(namesIn(folder), ["notes.md"]);
});

test("a symlink under the lock's name is not followed", (path, folder) => {
  let lockName = "";
  editUserFile(path, () => {
    [lockName] = namesIn(folder);
    return bytes("old");
  });
  Deno.symlinkSync("absent", join(folder, lockName));
  assert.throws(() => editUserFile(path, () => bytes("new")), /is in the way/);
  assert.deepEqual(namesIn(folder), [lockName, "notes.md"]);
});
