// The sandbox's shell and built-in tools, against the real GNU tools on this machine.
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
LC_ALL=C grep -cP '^\xEF\xBB\xBF' bom.txt; cat bom.txt | grep -c ^hi
for n in "" 1.5 "5 a" " 5 " 010; do [ "$n" -le 150 ]; echo $?; done
[ -f a.txt -o "" -eq 0 ]; echo $?; t=test; $t "" -eq 0; echo $?; [ -d "" ] || [[ -e "" ]]
for n in "" 85.5 08 010 80%; do [[ $n -lt 90 ]]; echo $?; (( $n < 9 )); echo $?; done
echo $((1 << 40)) $((7 / 2 + 2 ** 3)) $((10#08 > 7 ? 1 : 1 / 0))
set -e; f() { false; echo in; }; f || echo or; x=$(false; echo a); echo $x; read x < empty.txt || echo end
bash -ec 'f() { [ a = b ] && echo x; }; f; echo no'
for d in */ sub/*/ sub/deep/*/; do [ -d "$d" ] && echo $d; done; echo */b.php; compgen -G '*.none'
echo café | while read -r w; do [ $w = café ]; done; echo $?; echo a | if grep -q a; then echo y; fi
env X=1 sh -c 'sh -c "echo \$X"'
awk 'length > 5 { print NR }' a.txt; awk -F. -v OFS=- '/\./ { print $2, $1 }' a.txt
awk 'NR == FNR { seen[$0]; next } $0 in seen' a.txt sub/deep/c.php
awk '/none/ { n++ } END { print n == 0, int(-3.7), split("", parts) }' a.txt
printf 'a b\r\n' | awk '{ print length($2) }'; awk '{ exit 3 } END { exit }' a.txt
sed -n '/\<all\>/p; /\(l\)\1/=' a.txt; sed -n p gone
printf -- '---\na\n---\nb\n' | sed -n '/^---$/,/^---$/{//!p}'
sed -E ':a;N;$!ba;s/\n(.)/,\u\1/2g' a.txt; echo abc | sed -E 's/a|ab/X/;s/x*/-/g'
printf 'b\nB\n_\n10\n9\nb\n' | sort | uniq -c; printf 'v1.10\nv1.9\n' | sort -V
printf 'a,2\nb,10\nc,2\n' | sort -t, -k2,2nr -u; printf 'a\na\n' | sort -cu
cut -d: -f2 a.txt | tac; printf 'a\0b' | tr '\0a-c' '\nA-C'; head -n -6 a.txt; tail -c +45 a.txt
head -c3 bom.txt | od -An -tx1; printf '\357\273\277\xff\r' | od -c
date -d '2020-03-31 30 days ago' +%F; date -d 2020-02-31; [ $(date -d '1 week ago' +%s) -lt $(date +%s) ]
stat -c '%Y %a %F' a.txt link; ls -l script.sh | cut -c1-10
sha256sum -c empty.txt; echo $?; expr abc : 'a\(.\)'; expr 1.5 + 1
`.trim().split("\n");

const hasGnuTools = ["grep", "find", "sed", "sort"].every((tool) =>
  new TextDecoder().decode(new Deno.Command(tool, { args: ["--version"] }).outputSync().stdout).includes(
    "GNU",
  )
);

test("built-in tools print and exit as the real ones do", async (box) => {
  box.write({
    "a.txt": "alpha\n\nbeta\nlevel: 10 all\na.c*\n*star OK]\ncafe\ngamma",
    "empty.txt": "",
    "bom.txt": "\uFEFFhi\n",
    "bin.dat": "beta\0\n",
    "sub/b.php": "one\nbeta a\n",
    "sub/deep/c.php": "beta\n",
    "sub/none.md": "x\n",
    "script.sh": 'echo "$0 $# $2"\nexit 3\n',
  });
  Deno.chmodSync(box.path("script.sh"), 0o750);
  Deno.symlinkSync("sub", box.path("link"));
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
