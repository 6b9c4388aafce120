import assert from "node:assert/strict";
import { type Sandbox, skill, test, waitFor } from "./harness.ts";
import { answerTo } from "./semantic_answers.ts";

/** A judge script. `$answer` is a good answer to the packet in `$packet`, and `$try` counts its calls. */
function judge(box: Sandbox, body: string) {
  box.write({
    "../template.json": JSON.stringify(answerTo("HASH")),
    "../judge.sh": `
      packet=$(cat)
      hash=$(sed -n 's/^packetHash: //p' <<<"$packet")
      answer=$(sed "s/HASH/$hash/" ../template.json)
      echo "$hash" >> ../calls
      try=$(grep -c "$hash" ../calls)
      ${body}`,
  });
  return ["--judge", "bash ../judge.sh"];
}

const calls = (box: Sandbox) => box.exists("../calls") ? box.read("../calls").split("\n").length - 1 : 0;

async function ask(box: Sandbox, body: string, ...flags: string[]) {
  const { code, json } = await box.stage(skill("a")).json([
    "semantic",
    "packet",
    "a",
    ...judge(box, body),
    ...flags,
  ]);
  const { status, tries, problems } = json.answers[0];
  assert.equal((await box.run(["semantic", "verify", "a"])).code, status === "imported" ? 0 : 1);
  return `${code} ${status} after ${tries}: ${problems[0]?.message ?? ""}`;
}

test("a judge that answers well", async (box) => {
  assert.equal(await ask(box, 'echo "$answer"'), "0 imported after 1: ");
});

test("a judge that answers badly gets the problems, twice", async (box) => {
  const mends =
    'if grep -q "level must be 1, 2 or 3" <<<"$packet"; then echo "$answer"; else echo "${answer/:2,/:4,}"; fi';
  assert.match(await ask(box, "echo 'I think it is fine.'"), /^1 refused after 3: does not start with \{/);
  assert.match(await ask(box, "yes"), /^1 refused after 3: is larger than the limit/);
  assert.equal(await ask(box, mends), "0 imported after 2: ");
});

test("a slow judge is ended, with its children", async (box) => {
  const outcome = await ask(box, "sleep 600 & echo $! > ../child; wait", "--judge-timeout", "1");
  assert.match(outcome, /^3 unanswered after 1: .*took more than 1 s/);
  const state = () =>
    new Deno.Command("ps", { args: ["-o", "stat=", "-p", box.read("../child").trim()] }).outputSync();
  await waitFor(() => /^\s*(Z|$)/.test(new TextDecoder().decode(state().stdout)));
});

test("a judge that does not answer", async (box) => {
  assert.match(await ask(box, "true"), /^3 unanswered after 3: .*printed nothing/);
  assert.match(await ask(box, 'echo "$answer"; echo quota >&2; exit 9'), /status 9 \(quota\)/);
  await box.refuses(["semantic", "packet", "a", "--judge", "no-such-judge"], /judge cannot be started/);
});

test("a batch runs in parallel, and resumes after an interrupt", async (box) => {
  for (const name of "abcd") box.write(skill(name, { keys: "risk: critical" }));
  const prepare = ["semantic", "prepare", "--judge-jobs", "2"];
  // The first two calls answer only once both have started; later ones hang.
  const stalls = "[ $(wc -l < ../calls) -gt 2 ] && exec sleep 600; touch ../in-$hash; " +
    'until [ $(ls ../in-* | wc -l) = 2 ]; do sleep 0.02; done; echo "$answer"';
  const child = box.stage().spawn([...prepare, ...judge(box, stalls)]);
  await waitFor(() => calls(box) === 4);
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 130);
  const { code, json } = await box.json([...prepare, ...judge(box, 'echo "$answer"')]);
  assert.deepEqual([code, json.answers.map(({ name }: { name: string }) => name), calls(box)], [
    0,
    ["c", "d"],
    6,
  ]);
  assert.match((await box.run(["semantic", "verify", "--all"])).stdout, /4 of 4 reviews hold/);
});
