// What `check` and `trust` must leave as it was in the files that they share with people and other tools.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { answerTo, importAnswer, packetFor, seedTask, statusOf, W } from "./check_fixture.ts";
import { type Sandbox, test } from "./harness.ts";
import { Trust } from "./trust_fixture.ts";

const NOTES = ".library/.memory/.experiences/documentation";
const modeOf = (box: Sandbox, path: string) => Deno.statSync(box.path(path)).mode! & 0o777;
/** `box.read` would drop a byte order mark. */
const verbatim = (box: Sandbox, path: string) =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(box.path(path)));

const styles = fc.record({
  mark: fc.constantFrom("", "\uFEFF"),
  newline: fc.constantFrom("\n", "\r\n"),
  mode: fc.constantFrom(0o600, 0o640, 0o664),
  number: fc.constantFrom("12345678901234567890", "1.50", "1E+400", "-0"),
  note: fc.constantFrom("- HIGH: mine  ", "```\nNone.\n```", "\tZoë's <b>|note", "- Next: call Acme"),
});

/** Each file as the pieces that must stay, and in a list each piece that check may change. */
function sharedFiles({ number, note }) {
  return {
    [`${W}/.status.json`]: [
      `{\n\t"id" : ${number}, "type":"documentation",\n\t"status": `,
      ['"planning"'],
      `,\n\t"stage": { "seen": ${number}, "current": `,
      ["2"],
      `, "history": [{"convergence": 0.50, "cost": ${number}}`,
      [""],
      "] }",
      [""],
      "\n}",
    ],
    [`${W}/.library-state.json`]: [`{"id":  ${number}`, [""], "}"],
    [`${W}/.summary.md`]: [
      `# Mine\n\n${note}\n`,
      [""],
      `## Known Issues\n${note}\n## Current State of Acme\n${note}`,
    ],
    [`${W}/.analysis/.summary.md`]: [`${note}\n\n\nno newline`],
    [`${W}/.type-profile.md`]: [`${note}\n\n\n`],
    [`${NOTES}/limit-eval.md`]: ["---\nquality_status: ", ["old"], ` # why\nid: ${number}\n---\n${note}`],
    [`${NOTES}/.index.md`]: ["| Topic | Path |\n|-|-|\n", [""], `\n${note}\n\n`],
    ".library/.changelog": ["an open line"],
  };
}

test("from plan to closed stage, check keeps every foreign byte and each file's mode", async (box) => {
  seedTask(box).stage({ "work.txt": "" });
  for (const style of await fc.sample(styles, { seed: 3, numRuns: 3 })) {
    const styled = (text: string) => text.replaceAll("\n", style.newline);
    const files = Object.entries(sharedFiles(style));
    for (const [path, pieces] of files) {
      box.write({ [path]: style.mark + styled(pieces.flat().join("")) });
      Deno.chmodSync(box.path(path), style.mode);
    }
    box.write({ "work.txt": `${box.read("work.txt")}more\n` });
    const learned = { lessons: ["Keep it small"], profile_updates: ["Check links"] };
    for (const step of ["post-plan", "status --set executing", "post-exec", "stage close"]) {
      const { code } = step.startsWith("post-")
        ? await importAnswer(box, answerTo(await packetFor(box, step), learned), "--no-commit")
        : await box.run(["check", ...step.split(" "), "--no-commit"]);
      assert.equal(code, 0, step);
    }
    for (const [path, pieces] of files) {
      const kept = pieces.map((piece) => Array.isArray(piece) ? "[^]*" : RegExp.escape(styled(piece)));
      assert.match(verbatim(box, path), new RegExp(`^${style.mark}${kept.join("")}[^]*$`), path);
      assert.notEqual(verbatim(box, path), style.mark + styled(pieces.flat().join("")), path);
      assert.equal(modeOf(box, path), style.mode, path);
    }
    assert.match(box.read(".library/.changelog"), /an open line\n\d+ \| /);
  }
});

for (const [at, { newline, mode, note }] of (await fc.sample(styles, { seed: 5, numRuns: 2 })).entries()) {
  test(`parallel runs of trust pin and check import lose nothing (style ${at + 1})`, async (box) => {
    const trust = new Trust(seedTask(box, {}, { [`${W}/.summary.md`]: `Mine\n${note}\n` }));
    const names = ["a", "b", "old"];
    for (const name of names) trust.place("verified", name);
    const pins = `${trust.home}/skills/.pinned`;
    box.write({ [pins]: ["# zebra first", "zebra", "", "old", "# no newline"].join(newline) });
    Deno.chmodSync(pins, mode);
    const answer = answerTo(await packetFor(box, "post-plan"));
    const [first, second] = await Promise.all([
      ...[1, 2].map(() => box.run(["check", "import", "--input", "-"], { stdin: JSON.stringify(answer) })),
      ...names.map((name) => trust.json(name === "old" ? "unpin" : "pin", name)),
    ]);
    const lines = box.read(pins).split(newline);
    const summary = box.read(`${W}/.summary.md`);
    assert.deepEqual(lines.slice(0, 4), ["# zebra first", "zebra", "", "# no newline"]);
    assert.deepEqual(lines.slice(4).sort(), ["", "a", "b"]);
    assert.ok(summary.includes(`Mine\n${note}\n`), summary);
    assert.deepEqual({
      mode: modeOf(box, pins),
      verdicts: [first, second].filter(({ code }) => code === 0).length,
      entries: summary.match(/post-plan PASS/g)!.length,
    }, { mode, verdicts: 1, entries: 1 });
  });
}

test("a shared file that cannot be read, or is a symlink, is refused and left as it is", async (box) => {
  seedTask(box).write({ ".library/.changelog": "", "../real.md": "Mine" });
  const answer = JSON.stringify(answerTo(await packetFor(box, "post-plan")));
  for (
    const [name, content, error] of [
      [".library-state.json", '{"mine": 1,', /library-state.json:1 is not valid JSON/],
      [".analysis/.summary.md", new Uint8Array([0x5a, 0x6f, 0xeb]), /is not UTF-8/],
      [".analysis/.summary.md", { symlink: `${box.base}/real.md` }, /is a symlink/],
    ]
  ) {
    const path = `${W}/${name}`;
    const before = Deno.readFileSync(box.write({ [path]: content }).path(path));
    await box.refuses(["check", "import", "--input", "-"], error, { stdin: answer });
    assert.deepEqual({ bytes: Deno.readFileSync(box.path(path)), status: statusOf(box).status }, {
      bytes: before,
      status: "planning",
    });
    box.write({ [path]: null });
  }
});

test("finishing an interrupted change overwrites no later edit", async (box) => {
  const files = [{ path: ".summary.md", text: "Saved\n", replaces: null, commit: false }];
  seedTask(box).write({
    [`${W}/.skillrev/journal.json`]: JSON.stringify({ schemaVersion: 1, message: "m", files }),
    [`${W}/.summary.md`]: "Mine\n",
  });
  await box.refuses(
    ["check", "status"],
    /summary.md was edited during a change to it. Move your version aside/,
  );
  assert.equal(box.read(`${W}/.summary.md`), "Mine\n");
  await box.write({ [`${W}/.summary.md`]: null }).run(["check", "status"]);
  assert.equal(box.read(`${W}/.summary.md`), "Saved\n");
});

test("a file that Git would filter is not committed, and the filter does not run", async (box) => {
  seedTask(box, {}, { ".gitattributes": ".summary.md filter=crypt\n" });
  box.git("config", "filter.crypt.clean", `touch ${box.base}/ran; cat`);
  const head = box.git("rev-parse", "HEAD");
  const { code, json, stderr } = await importAnswer(box, answerTo(await packetFor(box, "post-plan")));
  assert.match(
    stderr,
    /nothing was committed, since Git filters limit\/.working\/.analysis\/.summary.md and/,
  );
  assert.deepEqual({
    code,
    commit: json.commit,
    head: box.git("rev-parse", "HEAD"),
    staged: box.git("diff", "--cached", "--name-only"),
    filterRan: box.exists("../ran"),
    status: statusOf(box).status,
  }, { code: 0, commit: null, head, staged: "", filterRan: false, status: "review" });
});

test("staged text that a commit replaces is named, and can be had back", async (box) => {
  const [plan, target] = [`${W}/.plan.md`, `${W}/.target.md`];
  const onDisk = seedTask(box).read(plan);
  box.stage({ [plan]: "My staged note\n", [target]: "Staged as it is on the disk\n" }).write({
    [plan]: onDisk,
  });
  const { stderr } = await importAnswer(box, answerTo(await packetFor(box, "post-plan")));
  const notices = [...stderr.matchAll(/the staged version of (\S+) .* git show (\w+)/g)];
  assert.deepEqual(
    notices.map(([, path, oid]) => ({ path, text: box.git("show", oid) })),
    [{ path: plan, text: "My staged note" }],
  );
});
