// An answer, a test run and an ACCEPT of `check` hold for the work on the disk, whatever Git shows of it.
import assert from "node:assert/strict";
import { answerTo, importAnswer, judged, packetFor, passingJudge, seedWork } from "./check_fixture.ts";
import { type Sandbox, test } from "./harness.ts";

const CLOSE = ["check", "stage", "close"];
const problemOf = ({ json }) => json.answers?.[0].problems[0].message ?? `verdict ${json.verdict}`;

async function next(box: Sandbox, ...flags: string[]) {
  const { code, json } = await box.json(["check", "next", "--judge", passingJudge(box), ...flags]);
  return { code, verdict: json.review?.verdict, unread: json.review?.unread?.map(({ path }) => path) ?? [] };
}

function commitIn(box: Sandbox, folder: string, files: Record<string, string>) {
  box.write(files).git("-C", folder, "init", "--quiet", "--template=");
  box.git("-C", folder, "add", "--all");
  box.git("-C", folder, "commit", "--quiet", "--message=change");
  return box;
}

const marked = (flag: string) => (box: Sandbox) => {
  box.commit({ "lib/a.txt": "one\n" }).git("update-index", flag, "lib/a.txt");
  return "lib/a.txt";
};

/** Each commits a file whose edits no diff of the repository shows, and returns its path. */
const HIDING_PLACES = {
  "a submodule": (box) => {
    commitIn(box, "lib", { "lib/a.txt": "one\n" }).commit();
    return "lib/a.txt";
  },
  "a submodule's submodule": (box) => {
    commitIn(commitIn(box, "lib/deep", { "lib/deep/a.txt": "one\n" }), "lib", {}).commit();
    return "lib/deep/a.txt";
  },
  "a file marked assume-unchanged": marked("--assume-unchanged"),
  "a file marked skip-worktree": marked("--skip-worktree"),
};

for (const [name, hide] of Object.entries(HIDING_PLACES)) {
  test(`an edit in ${name} is unread, and makes an answer and a test run stale`, async (box) => {
    const path = hide(box);
    seedWork(box);
    const answer = answerTo(await packetFor(box, "post-exec"));
    box.write({ [path]: "two\n" });
    assert.match(problemOf(await importAnswer(box, answer)), /is stale: lib\/.*a.txt/);
    assert.deepEqual(await next(box, "--test=true"), { code: 3, verdict: null, unread: [path] });

    const { stderr } = await box.run(["check", "next", "--test", `echo three > ${path}`]);
    assert.match(stderr, /the work changed while they ran/);
    assert.equal((await next(box, "--test=false")).verdict, "NEEDS_FIX");
    assert.equal((await judged(box.write({ [path]: "one\n" }), "post-exec")).verdict, "ACCEPT");
    await box.write({ [path]: "two\n" }).refuses(CLOSE, /since the ACCEPT, lib\/.*a.txt/);
    assert.equal((await box.write({ [path]: "one\n" }).run(CLOSE)).code, 0);
  });
}

test("a submodule's new file and its next commit are changes, and its filters never run", async (box) => {
  commitIn(box, "lib", { "lib/a.txt": "one\n", "lib/.gitattributes": "* filter=spy\n" }).commit();
  seedWork(box);
  commitIn(box, "lib", { "lib/a.txt": "two\n" }).commit();
  const answer = answerTo(await packetFor(box, "post-exec"));
  commitIn(box, "lib", { "lib/a.txt": "six\n" });
  assert.match(problemOf(await importAnswer(box, answer)), /is stale: lib has changed/);

  box.git("-C", "lib", "config", "filter.spy.clean", `touch ${box.base}/ran; cat`);
  box.write({ "lib/a.txt": "ten\n", "lib/new.txt": "new\n" });
  assert.deepEqual(
    { unread: (await next(box)).unread, filterRan: box.exists("../ran") },
    { unread: ["lib", "lib/a.txt", "lib/new.txt"], filterRan: false },
  );
});

test("marked files that are as Git has them, or that a sparse checkout leaves out, hide nothing", async (box) => {
  const files = { "crlf.txt": "one\r\n", "link": { symlink: "crlf.txt" }, "sparse.txt": "one\n" };
  seedWork(box.commit({ ".gitattributes": "*.txt text\n", ...files }));
  box.git("update-index", "--skip-worktree", ...Object.keys(files));
  assert.deepEqual(await next(box.write({ "sparse.txt": null })), { code: 0, verdict: "ACCEPT", unread: [] });
});

test("a failure of the tests stands when the same files are committed", async (box) => {
  seedWork(box).write({ "new.js": "1\n", "empty.js": "" });
  assert.equal((await next(box, "--test=false")).verdict, "NEEDS_FIX");
  assert.deepEqual(await next(box.commit()), { code: 1, verdict: "NEEDS_FIX", unread: [] });
});

for (const fileMode of ["true", "false"]) {
  test(`a mode that changes after the ACCEPT stops the stage, with core.fileMode ${fileMode}`, async (box) => {
    seedWork(box).git("config", "core.fileMode", fileMode);
    assert.equal((await judged(box, "post-exec")).verdict, "ACCEPT");
    if (fileMode === "true") Deno.chmodSync(box.path("work.txt"), 0o755);
    box.git("update-index", "--chmod=+x", "work.txt");
    await box.commit().refuses(CLOSE, /since the ACCEPT, work.txt has changed/);
  });
}

test("a commit that is undone on the disk can be reviewed, and closes once the undoing is committed", async (box) => {
  seedWork(box.commit({ "b.txt": "old\n" })).commit({ "b.txt": "debug\n" }).write({ "b.txt": "old\n" });
  assert.equal((await judged(box, "post-exec")).verdict, "ACCEPT");
  await box.refuses(CLOSE, /the last commit holds another version of b.txt than was accepted/);
  assert.equal((await box.commit().run(CLOSE)).code, 0);
});
