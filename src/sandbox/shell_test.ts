import assert from "node:assert/strict";
import { Blocked, type ShellReport } from "./protocol.ts";
import { ShellSession } from "./session.ts";
import { runShell } from "./shell.ts";
import { DiskCache, View } from "./view.ts";

/** The results are those of Bash 5.2 with GNU's tools. */
const RESULTS: [name: string, script: string, stdout: string, code: number][] = [
  [
    "eval runs its text in the current shell",
    "f() { eval 'local z=1; [ 1 ] && return 3'; }; f; echo $? \"[$z]\"",
    "3 []\n",
    0,
  ],
  [
    "eval keeps a regex and a name in braces",
    "n=a; eval '[[ \"a b\" =~ ^a\\ (b|c)$ ]] && [ 1 ] && echo ${n}_${BASH_REMATCH[1]}'",
    "a_b\n",
    0,
  ],
  [
    "a sourced file may hold a here-document",
    "printf 'f() { [ 1 ] && cat <<X\\n$((2 * 3))\\nX\\n}\\n' > lib; . ./lib; f",
    "6\n",
    0,
  ],
  [
    "a sourced file declares, returns and knows its name",
    "echo 'declare -A m=([a]=$1); echo ${BASH_SOURCE[0]}; return 4; echo no' > lib; . ./lib x; echo $? ${m[a]}",
    "./lib\n4 x\n",
    0,
  ],
  ["a script knows its name", "echo 'echo ${BASH_SOURCE[0]}' > s.sh; bash s.sh", "s.sh\n", 0],
  [
    "set -e is suspended in a command that is named at run time",
    'set -e; run() { "$@" && echo ok; }; f() { false; echo on; }; run f',
    "on\nok\n",
    0,
  ],
  [
    "set -e ends the script after a failed eval",
    "set -e; eval 'false; echo a' || echo no; eval 'false && true'; echo no",
    "a\n",
    1,
  ],
  [
    "set -e ends the script after a failed comparison",
    "set -e; n=2; [ $n -gt 3 ] && echo no; ! [ $n -gt 1 ]; echo a; [ $n -lt 1 ]; echo no",
    "a\n",
    1,
  ],
  [
    "a comparison reads odd numbers",
    'for n in 7 010 08 "" -3; do [ "$n" -ge 9 ]; a=$?; [[ $n -ge 9 ]]; echo $a$?; done',
    "11\n01\n11\n21\n11\n",
    0,
  ],
  ["a leading zero makes a number octal", "n=010; echo $((n + 1))", "9\n", 0],
  [
    "a local array expands",
    'f() { local a=("$@"); local -a b=($1 "$(echo c d)"); echo ${#a[@]} ${#b[@]}; }; f "a b" c; echo ${#a[@]}',
    "2 3\n0\n",
    0,
  ],
  ["an index is calculated", "a=(x y z); i=0; echo ${a[${#a[@]} - 1]} ${a[$((i + 1))]}", "z y\n", 0],
  ["a loop without a list keeps spaces", 'set -- "a b" c; for x; do echo "$x"; done', "a b\nc\n", 0],
  ["a dot in =~ matches a line break", "t=$'a\\nb'; r='a.b'; [[ $t =~ a.*b && $t =~ $r ]]", "", 0],
  ["read decodes UTF-8", "printf 'é\\tü\\n' | { read -r a b; echo ${#a} $b; }", "1 ü\n", 0],
  [
    "awk concatenates before it compares",
    'echo a b | awk -v v=c \'{ print ($0 ~ "^" v), ($1 $2 == "ab") }\'',
    "0 1\n",
    0,
  ],
  [
    "awk takes an unset flag for 0",
    "echo a | awk '/b/ { on = !on } on == 0 { i = 2; print 8 / i++ > \"/dev/stdout\" }'",
    "4\n",
    0,
  ],
  ["awk has no lazy repeats", "echo a-b-c | awk '{ sub(/.*?-/, \"\"); print }'", "c\n", 0],
  ["sed is quiet after #n", "echo a | sed '#n'", "", 0],
  [
    "sort orders versions and sizes",
    "printf '%s\\n' 1.10 1.9 1.9~a .a | sort -V; printf '%s\\n' 1M 2K 3 | sort -hr",
    ".a\n1.9~a\n1.9\n1.10\n1M\n2K\n3\n",
    0,
  ],
  ["paste reads standard input", "seq 3 | paste -sd,", "1,2,3\n", 0],
];

const BLOCKS: [script: string, cause: string][] = [
  ["__launch() { :; }; ./gone.sh", "a function with the name __launch"],
  ["eval 'eval ./gone.sh' || true", "the script ./gone.sh is not there"],
  ["! command . ./gone.sh", "the script ./gone.sh is not there"],
  ["eval if || true", "the text of eval cannot be parsed"],
  ["set -u; f() { echo $none; }; f; true", "set -u for none"],
  ["readonly a=(*.md)", "an array that expands"],
  ["f() { local -n a=$1; a+=(x); }; f b", "a name reference"],
  ["r='\\d'; [[ 1 =~ $r ]] || true", "\\d in the regex"],
  ["! sed y/ab/c/ /dev/null", "sed lacks"],
  ["! sed -n 0p /dev/null", "sed lacks"],
  ["! sed l /dev/null", "sed lacks"],
  ["! TZ=Asia/Tokyo date -d 2020-01-01", "a local time in the zone"],
];

async function run(script: string): Promise<ShellReport> {
  const folder = Deno.realPathSync(Deno.makeTempDirSync());
  const mounts = [{ at: "/project", real: folder }];
  const context = { mounts, variables: { CLAUDE_PLUGIN_ROOT: "/skill" }, allowed: [] };
  const session = new ShellSession(
    new View(mounts, new DiskCache()),
    context,
    () => assert.fail("a program ran"),
  );
  try {
    return await runShell(session, { kind: "shell", script });
  } finally {
    Deno.removeSync(folder);
  }
}

for (const [name, script, stdout, code] of RESULTS) {
  Deno.test(name, async () => {
    const report = await run(script);
    assert.deepEqual([report.stdout, report.code], [stdout, code]);
  });
}

Deno.test("what the shell would get wrong blocks the check, and the cause is named", async () => {
  for (const [script, cause] of BLOCKS) {
    await assert.rejects(
      run(script),
      (error) => error instanceof Blocked && error.reason.includes(cause),
      script,
    );
  }
});
