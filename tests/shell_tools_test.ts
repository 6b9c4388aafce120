// The sandbox's own grep, find, xargs and bash, against the real GNU tools on this machine.
import assert from "node:assert/strict";
import { assess, command, writeSkill } from "./assess_harness.ts";
import { test } from "./harness.ts";

const SCRIPTS = String.raw`
grep -n 'a\|gamma' a.txt
grep -c '^$' a.txt empty.txt
grep -vn a a.txt
grep -A1 -B1 -n beta a.txt sub/b.php
grep -m1 -A1 a a.txt
grep -oE 'a|al|alp' a.txt
grep -oP 'level:\s*\K\d+|(?<=be)ta' a.txt
grep -wi -e ALPHA -e gam a.txt
grep -xF 'a.c*' a.txt
grep '\(l\)\1\|^*\|a\{2,\}' a.txt
grep -E '[[:upper:]]{2}|[\]]|\<caf.\>' a.txt
grep -rl --include='*.php' --exclude-dir=deep beta . | sort
grep -rL beta sub | sort
grep -rh beta sub/ | sort
grep -r beta sub/b.php
grep -q beta gone a.txt
grep -s beta gone a.txt
grep beta sub
grep -c beta bin.dat; grep beta bin.dat; grep -I beta bin.dat
printf 'x\ny' | grep -H y
grep '->x' a.txt
find . -name '*.php' -not -path './sub/deep/*'
find sub/ -mindepth 1 -maxdepth 1 | sort
find . \( -name deep -o -name '.*' -a ! -name . \) -prune -o -type f -name '*.[pP]hp' -print
find . -type f -empty -printf '%f %h %s\n'
find . -name '*.php' -exec false \;
find . -name '*.php' -exec false {} +
find . -name 'c.php' -exec sh -c 'wc -l < "$1"' _ {} \; -print -quit
find . -regex '.*/[bc]\.ph+p' -size -2 -mtime -1 | sort
find gone sub -iname 'B.*'
true | xargs echo ran
true | xargs -r echo ran
true | xargs grep -q x
true | xargs -I{} false
printf 'a b\n  "c d"\n' | xargs -n1 echo
printf 'a b\n  c\n' | xargs -I % echo '<%>'
printf 'a b\0c\0' | xargs -0 -n1 echo
echo "it's" | xargs echo
echo a b c d e f g h i j k | xargs sh -c 'echo $0 $# "$@"'
while read -r f; do grep -c a "$f"; done < <(printf 'a.txt\nsub/b.php\n')
X=1; export Y=2; bash -c 'echo "$X-$Y"'
bash -euo pipefail -c 'false | true; echo no'
bash script.sh one 'two words'
echo café | grep -o 'f.' | wc -c
`.trim().split("\n");

const hasGnuTools = ["grep", "find"].every((tool) =>
  new TextDecoder().decode(new Deno.Command(tool, { args: ["--version"] }).outputSync().stdout).includes(
    "GNU",
  )
);

test("built-in tools print and exit as the real ones do", async (box) => {
  box.write({
    "a.txt": "alpha\n\nbeta\nlevel: 10 all\na.c*\n*star OK]\ncafe\ngamma",
    "empty.txt": "",
    "bin.dat": "beta\0\n",
    "sub/b.php": "one\nbeta a\n",
    "sub/deep/c.php": "beta\n",
    "sub/none.md": "x\n",
    "script.sh": 'echo "$0 $# $2"\nexit 3\n',
  });
  const wrapped = SCRIPTS.map((script) => `{ ${script}; echo "exit $?"; } 2>/dev/null | tr '\\n ' '|_'`);
  const { json } = await assess(writeSkill(box, "demo", wrapped.map((script) => command(script))));
  const differences = wrapped.flatMap((script, at) => {
    const { stdout } = new Deno.Command("bash", {
      args: ["-c", script],
      cwd: box.root,
      env: { LC_ALL: "C.UTF-8" },
    }).outputSync();
    const [real, ours] = [
      `exit status 0: ${new TextDecoder().decode(stdout)}`,
      json.checkpoints[at].evidence.split("; the command")[0],
    ];
    return real === ours ? [] : [{ script: SCRIPTS[at], real, ours }];
  });
  assert.deepEqual(differences, []);
}, !hasGnuTools);
