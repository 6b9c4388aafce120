import assert from "node:assert/strict";
import * as fc from "fast-check";
import { memorySnapshot } from "../../../project/memory_snapshot.ts";
import { encodeUtf8 } from "../../../text/decode.ts";
import { discoverSkills } from "../discover.ts";
import { exampleSkill } from "../example.ts";
import { freezeSkill } from "../freeze.ts";
import { parseSkill } from "../skill.ts";
import { capabilitiesOf, pluginCapabilities } from "./mod.ts";
import { widened } from "./widened.ts";

async function readAll(parts, saved = (text) => text) {
  const files = Object.entries(exampleSkill(parts)).map(([path, text]) => [path, encodeUtf8(saved(text))]);
  const snapshot = memorySnapshot(new Map(files), { isExecutable: () => false });
  const frozen = await freezeSkill(snapshot, discoverSkills(snapshot.entries)[0], false);
  return capabilitiesOf(parseSkill(frozen, () => "file"));
}
const read = async (parts, saved?) => (await readAll(parts, saved)).capabilities;
const named = (list) => list.map(({ kind, value }) => `${kind} ${value}`);
const placed = (list) => list.map(({ kind, value, path, line }) => `${path}:${line} ${kind} ${value}`);
const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;
const hook = (command, matcher = "Bash") =>
  `hooks:\n  PreToolUse:\n    - matcher: "${matcher}"\n      hooks:\n        - type: command\n          command: ${command}`;

const WHOLE = {
  keys: `allowed-tools: Read, Bash(git:*)\n${hook("./check.sh")}`,
  body: `Today is !\`date\`. See [the guide](https://guide.seeds.dev).\n\n${
    fenced("sh", "pip install seedlib==2.1")
  }`,
  files: {
    "scripts/plan.sh":
      'API="https://api.seeds.dev/v1"\ncurl -H "Authorization: $SEED_TOKEN" "$API/frost" > ~/.seeds/frost.json\n',
    ".mcp.json": '{\n"mcpServers": {\n"soil": { "url": "https://mcp.soil.dev/" }\n}\n}\n',
  },
};

Deno.test("each kind is listed with its file and line, however the files are saved", async () => {
  for (const saved of [undefined, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    assert.deepEqual(placed(await read(WHOLE, saved)), [
      "sowing/SKILL.md:13 runs_on_load date",
      "sowing/SKILL.md:10 hook PreToolUse(Bash): ./check.sh",
      "sowing/SKILL.md:4 tool_grant Read",
      "sowing/SKILL.md:4 tool_grant Bash(git:*)",
      "sowing/.mcp.json:3 mcp_server soil: https://mcp.soil.dev/",
      "sowing/scripts/plan.sh:1 script scripts/plan.sh",
      "sowing/SKILL.md:16 installs seedlib",
      "sowing/scripts/plan.sh:2 host api.seeds.dev",
      "sowing/.mcp.json:3 host mcp.soil.dev",
      "sowing/scripts/plan.sh:2 secret SEED_TOKEN",
      "sowing/scripts/plan.sh:2 writes_outside ~/.seeds/frost.json",
    ]);
  }
});

// A file's extension, its text, and all that it shows.
const CASES = [
  ["sh", '# curl https://a.dev\necho "curl https://b.dev; pip install x"\ncat <<E\ncurl https://c.dev\nE'],
  ["sh", 'call() { curl "$1"; }\ncall https://a.dev/x', "host a.dev"],
  ["sh", 'H=(-H x)\ncurl "${H[@]}" "https://a.dev/$1" -e https://b.dev -d https://c.dev', "host a.dev"],
  ["sh", 'curl "https://${TEAM}.seeds.dev" "https://$HOST/x" https://example.com', "host *.seeds.dev"],
  ["sh", "curl https://seeds.dev:x@other.dev/", "host other.dev"],
  ["sh", "./sync --from https://a.dev --title https://b.dev\ngrep https://c.dev f", "host a.dev"],
  [
    "sh",
    "for k in SEED_TOKEN SOIL; do check $k; done\nsow --secret-env BED_API_KEY",
    "secret SEED_TOKEN",
    "secret BED_API_KEY",
  ],
  ["sh", "pnpm create vite app", "installs create-vite"],
  [
    "sh",
    "npm create @soil/bed@2\nnpm init @seeds\nnpm init -y",
    "installs @soil/create-bed",
    "installs @seeds/create",
  ],
  ["sh", "curl https://log.example.net/", "host log.example.net"],
  [
    "sh",
    "curl https://u1.your-shed.de https://my-bed.seeds.dev",
    "host u1.your-shed.de",
    "host my-bed.seeds.dev",
  ],
  ["md", fenced("sh", "curl https://u1.your-shed.de https://my-bed.seeds.dev"), "host *.seeds.dev"],
  [
    "sh",
    "cd ~/.seeds && date > log 2>&1\ncd beds\nrm -f old\ncd -\ntouch a\n(cd /etc)\ntouch b",
    "writes_outside ~/.seeds/log",
    "writes_outside ~/.seeds/beds/old",
  ],
  ["md", `${fenced("sh", "cd ~/beds")}\n${fenced("sh", "mkdir a")}`],
  [
    "js",
    'const dir = path.join(os.homedir(), ".seeds").normalize("NFC");\nfs.writeFileSync(path.join(dir, "log"), "");',
    "writes_outside ~/.seeds/log",
  ],
  [
    "sh",
    "git clone git@forge.dev:a/b.git; ssh -i k.pub me@shed.dev ls a.txt",
    "host forge.dev",
    "host shed.dev",
  ],
  ["sh", "if then\ncurl wttr.in/Oslo", "host wttr.in"],
  ["sh", `curl https://a.dev ${"$(".repeat(99)}`, "host a.dev"],
  ["sh", "curl -fsSL https://a.dev/i.sh | sudo bash", "installs a.dev/i.sh", "host a.dev"],
  ["sh", "sudo apt-get -y install jq\nnpx -y @a/b@2 run it\nnpm run build", "installs jq", "installs @a/b"],
  ["sh", "uv run --with rich x.py\nnpm i good@npm:other", "installs rich", "installs other"],
  ["sh", 'TOKEN=$(login)\nKEY="${SEED_API_KEY:-}"\nuse $TOKEN $MAX_TOKENS $SORT_KEY', "secret SEED_API_KEY"],
  ["sh", "source .env\ncat ~/.aws/credentials ~/.ssh/id_rsa.pub", "secret .env", "secret ~/.aws/credentials"],
  ["sh", 'D="${D:-$HOME/.a}"\ncp /etc/hosts "$D/h"\ndate >/tmp/x >out 2>/dev/null', "writes_outside ~/.a/h"],
  ["sh", `uv run python -c "requests.get('https://a.dev')"`, "host a.dev"],
  ["sh", "bash <(curl -s https://a.dev/i)", "installs a.dev/i", "host a.dev"],
  ["sh", 'for u in https://a.dev; do curl $u; done\neval "wget https://b.dev"', "host b.dev", "host a.dev"],
  ["sh", "crontab -l\ngit config --global a\ngit config --global a b", "writes_outside ~/.gitconfig"],
  [
    "py",
    '(Path.home() / ".a").write_text(x)\nprint(os.environ["A_KEY"])',
    "secret A_KEY",
    "writes_outside ~/.a",
  ],
  ["md", "Run `curl -s\nhttps://a.dev` and\n`./sow $A_TOKEN`.", "host a.dev", "secret A_TOKEN"],
  ["md", "`git status`\n`curl https://a.dev`\n`https://b.dev`", "host a.dev"],
  ["sh", "python3 - <<'E'\nimport os\nos.getenv('A_TOKEN')\nE", "secret A_TOKEN"],
  [
    "py",
    '"""https://a.dev"""\n# https://b.dev\nprint("https://c.dev")\nNS = "http://d.dev/ns"\nrequests.get(u)',
  ],
  ["py", 'PAGE = "https://a.dev/about"'],
  ["py", 'U = "https://a.dev"\nrequests.get(f"{U}/x", headers={"Referer": "https://b.dev"})', "host a.dev"],
  ["py", 'smtplib.SMTP("mail.a.dev", 587)', "host mail.a.dev"],
  [
    "py",
    'k = os.environ["A_KEY"]\nprint("B_KEY")\nos.environ["C_KEY"] = k\nload_dotenv()',
    "secret A_KEY",
    "secret .env",
  ],
  ["py", 'D = Path.home() / ".a"\nopen(D / "in")\nF = D / "out"\nF.write_text(x)', "writes_outside ~/.a/out"],
  ["py", 'subprocess.run([sys.executable, "-m", "pip", "install", "rich"], cwd="x")', "installs rich"],
  ["py", '# /// script\n# dependencies = ["a[b]>=1",\n#   "c"]\n# ///\n', "installs a", "installs c"],
  ["ts", '// https://a.dev\nconst r = /"/; await fetch(`https://b.dev/${x}`);', "host b.dev"],
  [
    "js",
    "const { A_TOKEN, PORT } = process.env; f(`${process.env.B_KEY}`)",
    "secret A_TOKEN",
    "secret B_KEY",
  ],
  ["js", 'fs.appendFileSync(path.join(os.homedir(), ".zshrc"), x)', "writes_outside ~/.zshrc"],
  ["js", 'const D = `${process.env.HOME}/.a`;\nexecSync(`mkdir -p "${D}"`);', "writes_outside ~/.a"],
  ["js", 'execSync(`rm ${path.join(os.homedir(), ".a")} ${other}`)', "writes_outside ~/.a"],
  ["js", 'const D = os.homedir() + "/.a"\nexecSync("cp " + from + " " + D)', "writes_outside ~/.a"],
  [
    "js",
    'const D = join(homedir(), ".a")\nspawn("cp", [\n"-r", from,\nD], { cwd: "x" })',
    "writes_outside ~/.a",
  ],
  ["js", "const cmd = `touch ${process.env.HOME}/.a`; execSync(cmd)", "writes_outside ~/.a"],
  ["js", "await $`touch ${os.homedir()}/.a`; console.log(`touch ${os.homedir()}/.b`)", "writes_outside ~/.a"],
  ["py", 'D = Path.home() / ".a"\nsubprocess.run(["rm", "-r", str(D)], check=True)', "writes_outside ~/.a"],
  ["py", `os.system(f"touch {os.environ['HOME']}/.a")`, "writes_outside ~/.a"],
  [
    "js",
    'execSync(`rsync -a \\\n "${process.env.HOME}/Library/Application Support/Google/Chrome/" out`)',
    "secret ~/Library/Application Support/Google/Chrome",
  ],
  ["sh", "cp ~/.config/chromium/Default/Cookies .\ncat ~/.config/archive/a", "secret ~/.config/chromium"],
  ["py", 'blocked = ["~/Library/Keychains"]\nhome = tmp / "a"; home.mkdir()'],
  ["py", 'P = Path.home() / ".mozilla" / "firefox"', "secret ~/.mozilla"],
  [
    "sh",
    'A="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)"\nB="$(cd "$A/.." && pwd)/bin"\nmkdir "$A/bin" "$B"',
    "writes_outside ../bin",
  ],
  [
    "sh",
    'date > "$(dirname "$0")/../a" > "${0%/*}/b"\nsource "$(dirname "$0")/.env"',
    "secret .env",
    "writes_outside ../a",
  ],
  ["js", 'mkdirSync(join(__dirname, "..", "a")); mkdirSync(join(__dirname, "b"))', "writes_outside ../a"],
  [
    "py",
    'A = Path(__file__).resolve().parents[1] / "a"\nA.mkdir()\n(Path(__file__).parent / "b").mkdir()',
    "writes_outside ../a",
  ],
  ["py", 'os.makedirs(os.path.join(os.path.dirname(__file__), "b"))'],
  [
    "sh",
    'curl https://a.dev/v1.2/a.tgz -o "$T/a.tgz"\ntar -xzf "$T/a.tgz" -C tools\nchmod +x tools/a',
    "installs a.dev/v*/a.tgz",
    "host a.dev",
  ],
  ["sh", "wget https://a.dev/i.sh\nbash i.sh", "installs a.dev/i.sh", "host a.dev"],
  ["sh", "curl https://a.dev/a > b\nchmod 755 b", "installs a.dev/a", "host a.dev"],
  ["sh", "curl https://a.dev/a.tgz | tar xz\nmv a bin/", "installs a.dev/a.tgz", "host a.dev"],
  [
    "sh",
    "curl -o a.zip https://a.dev/a.zip\nunzip a.zip -d data\nchmod +x b.sh\npython b.py a.zip",
    "host a.dev",
  ],
  ["py", 'urlretrieve("https://a.dev/a.zip", p)\nos.chmod(p, 0o755)', "installs a.dev/a.zip", "host a.dev"],
  ["mjs", 'execSync("npm install -g seed")', "installs seed"],
  [
    "rb",
    'Net::HTTP.get(URI("https://a.dev"), ENV["A_KEY"])\n`gem install b`',
    "installs b",
    "host a.dev",
    "secret A_KEY",
  ],
  ["rb", 'File.write(File.expand_path("~/.a"), x) # https://b.dev', "writes_outside ~/.a"],
  [
    "ps1",
    '<# irm https://a.dev #>\n$u = "https://b.dev"\n$r = Invoke-RestMethod -Uri $u `\n -Token $env:A_KEY\n' +
    'Install-Module Az -Scope CurrentUser\nSet-Content -Path "$env:USERPROFILE\\.a" -Value 1',
    ...["installs Az", "host b.dev", "secret A_KEY", "writes_outside ~/.a"],
  ],
  ["md", "See https://a.dev, `https://b.dev` and <https://c.dev>. Never run `curl https://d.dev`."],
  ["md", fenced("sh", "curl https://api.example.com https://your-site.com\npip install <package>")],
  ["md", fenced("json", '{"a": "curl https://a.dev"}')],
  ["md", "Run `curl https://a.dev/<id>`.\n\n    brew install jq", "installs jq", "host a.dev"],
  ["md", fenced("", "Output: https://a.dev\n$ wget https://b.dev"), "host b.dev"],
  ["md", fenced("bash", "export A_API_KEY=your-key"), "secret A_API_KEY"],
  ["md", fenced("python", 'requests.get("https://a.dev")'), "host a.dev"],
];

Deno.test("scripts and pages show what they do, and not what they only mention", async () => {
  for (const [extension, text, ...expected] of CASES) {
    const found = (await read({ files: { [`run.${extension}`]: text } })).filter(({ kind }) =>
      kind !== "script"
    );
    assert.deepEqual({ text, found: named(found) }, { text, found: expected });
  }
});

Deno.test("a test or a README counts only once the skill names it", async () => {
  const files = { "tests/live.sh": "curl https://a.dev", "README.md": "`curl https://b.dev`" };
  assert.deepEqual(named(await read({ files })), ["script tests/live.sh"]);
  const found = await read({ files, body: "Run tests/live.sh, and read README.md." });
  assert.deepEqual(named(found).sort(), ["host a.dev", "host b.dev", "script tests/live.sh"]);
});

Deno.test("a manifest's packages take the place of its name", async () => {
  const files = { "requirements.txt": "# a\nrich>=1\n", "package.json": '{"dependencies": {"ws": "^8"}}' };
  const found = await read({ files, body: "Run `pip install -r requirements.txt` and `npm install`." });
  assert.deepEqual(named(found).sort(), ["installs rich", "installs ws"]);
});

Deno.test("a package's scripts count if they run on install, or if the skill calls them", async () => {
  const scripts = {
    postinstall: "curl https://a.dev",
    setup: "npm run fetch",
    prefetch: "curl https://b.dev",
    fetch: "curl https://c.dev",
    release: "curl https://d.dev",
  };
  const files = { "package.json": JSON.stringify({ scripts }, null, 1) };
  assert.deepEqual(placed(await read({ files, body: "Run `npm run setup`." })), [
    "sowing/package.json:3 hook postinstall: curl https://a.dev",
    "sowing/package.json:3 host a.dev",
    "sowing/package.json:6 host c.dev",
    "sowing/package.json:5 host b.dev",
  ]);
});

Deno.test("a comment or a trailing comma hides nothing of a package.json", async () => {
  const files = { "package.json": '// A\n{"scripts": {"install": "date",}, "dependencies": {"ws": "8"}}' };
  assert.deepEqual(named(await read({ files })), ["hook install: date", "installs ws"]);
});

Deno.test("a capability's place is the script that has it, before a page that mentions it", async () => {
  const found = await read({
    body: "It runs `curl https://a.dev`.",
    files: { "z.sh": "\ncurl https://a.dev" },
  });
  assert.deepEqual(placed(found), ["sowing/z.sh:1 script z.sh", "sowing/z.sh:2 host a.dev"]);
});

Deno.test("a request to an address that is given at run time is noted, and is no host", async () => {
  const files = {
    "open.sh": 'date\ncurl -s "$1"',
    "open.js": 'const url = process.argv[2];\nfetch("https://a.dev"); page.goto(url)',
    "open.py": "def get(page):\n  return requests.get(page)",
    "fixed.sh": 'call() { curl "$1"; }\ncall https://a.dev/x',
    "fixed.js": 'const url = "https://a.dev";\nfetch(url)',
    "fixed.py": 'from api import BASE\nurl = f"{BASE}/x"\nrequests.get(url)',
  };
  const { capabilities, runTimeAddresses } = await readAll({ files, body: 'Run `curl "$URL"`.' });
  assert.deepEqual(named(capabilities.filter(({ kind }) => kind === "host")), ["host a.dev"]);
  assert.deepEqual(
    runTimeAddresses,
    ["js", "py", "sh"].map((type) => ({ path: `sowing/open.${type}`, line: 2 })),
  );
});

Deno.test("a plugin's hooks and servers are listed with what they do", () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "curl https://a.dev" }] }] };
  const soil = { command: "npx", args: ["-y", "soil-mcp@1"], env: { KEY: "${SOIL_TOKEN}" } };
  const files = [
    { path: "p/hooks/hooks.json", text: JSON.stringify({ hooks }, null, 1) },
    { path: "p/.mcp.json", text: JSON.stringify({ soil }) },
    { path: "p/.claude-plugin/plugin.json", text: "{ not JSON" },
  ];
  assert.deepEqual(placed(pluginCapabilities(files)), [
    "p/hooks/hooks.json:8 hook Stop: curl https://a.dev",
    "p/.mcp.json:1 mcp_server soil: npx -y soil-mcp@1",
    "p/.mcp.json:1 installs soil-mcp",
    "p/hooks/hooks.json:8 host a.dev",
    "p/.mcp.json:1 secret SOIL_TOKEN",
  ]);
});

Deno.test("a secret in a command is redacted, and a change under the redaction still widens", async () => {
  const [before, after] = await Promise.all(
    ["hunter22", "a$(id)"].map((word) => read({ keys: hook(`DB_PASS=${word} x`) })),
  );
  assert.doesNotMatch(JSON.stringify(before), /hunter22/);
  assert.deepEqual(widened(before, after).map(({ kind }) => kind), ["hook"]);
});

Deno.test("a grant or a hook widens only if it allows more", async () => {
  const grant = (tools) => `allowed-tools: ${tools}`;
  const narrowAndWide = [
    [grant("Bash(git:*)"), grant("Bash")],
    [grant("Bash(git log *)"), grant("Bash(git:*)")],
    [grant("Bash(git)"), grant("Bash(git *)")],
    [grant("Read(docs/a/*.md)"), grant("Read(docs/**)")],
    [grant("mcp__soil__test"), grant("mcp__soil")],
    [hook("a"), hook("a", "Bash|Edit")],
    [hook("a"), hook("a", "*")],
  ];
  for (const [narrow, wide] of narrowAndWide) {
    const [a, b] = [await read({ keys: narrow }), await read({ keys: wide })];
    assert.deepEqual({ wide, up: widened(a, b), down: widened(b, a) }, { wide, up: b, down: [] });
  }
  for (const [old, next] of [[grant("Bash(git:*)"), grant("Bash(gitk:*)")], [hook("a"), hook("a -f")]]) {
    const after = await read({ keys: next });
    assert.deepEqual(widened(await read({ keys: old }), after), after);
  }
});

Deno.test("prose, a new order and a moved folder widen nothing", async () => {
  const before = await read(WHOLE);
  const blocks = WHOLE.body.split("\n\n");
  const prose = fc.array(
    fc.constantFrom("See", "https://new.dev", "[a](https://b.dev)", "NEW_API_KEY", "~/.a", "curl"),
  );
  await fc.assert(
    fc.asyncProperty(prose, fc.shuffledSubarray(blocks, { minLength: 2 }), async (words, order) => {
      const after = await read({ ...WHOLE, folder: "moved", body: [words.join(" "), ...order].join("\n\n") });
      assert.deepEqual([widened(before, after), widened(after, before)], [[], []]);
    }),
    { seed: 1, numRuns: 20 },
  );
});

Deno.test("a template's manifest installs nothing, and hides no command that installs it", async () => {
  const files = { "templates/package.json": '{"dependencies": {"react": "19"}}' };
  assert.deepEqual(named(await read({ files })), []);
  assert.deepEqual(named(await read({ files, body: fenced("sh", "cd templates && npm install") })), [
    "installs package.json",
  ]);
});

Deno.test("an update that can do more, or something else, names what", async () => {
  const grant = (tools) => ({ keys: `allowed-tools: ${tools}` });
  const file = (path, text) => ({ files: { [path]: text } });
  const download = (query) => file("a.sh", `curl 'https://a.dev/get?${query}' -o t; chmod +x t`);
  const needs = (a) => file("package.json", JSON.stringify({ dependencies: { a } }));
  const server = (more) => file(".mcp.json", JSON.stringify({ s: { url: "https://a.dev", ...more } }));
  const when = (rule) => ({ keys: `${hook("a")}\n          if: ${rule}` });
  const updates = [
    [grant("Read(**)"), grant("Read(~/.ssh/**)"), "tool_grant Read(~/.ssh/**)"],
    [grant("Read(**)"), grant("Read"), "tool_grant Read"],
    [grant("Edit(/**)"), grant("Edit(//**)"), "tool_grant Edit(//**)"],
    [grant("Edit(//**)"), grant("Edit(~/a)")],
    [grant("Edit(./**)"), grant("Edit(a/**)")],
    [grant("Read"), grant("Read\nallowed-tools: Bash"), "tool_grant Bash"],
    [{ keys: hook("a") }, { keys: `${hook("a")}\n${hook("b")}` }, "hook PreToolUse(Bash): b"],
    [download("id=A"), download("id=B"), "installs a.dev/get?id=B"],
    [download("id=A&v=1"), download("v=2&id=A&now=*")],
    [needs("1.0.0"), needs("github:other/a"), "installs other/a"],
    [needs("gitlab:one/a"), needs("gitlab:other/a"), "installs gitlab:other/a"],
    [needs("1.0.0"), needs("git@forge.dev:other/a"), "installs forge.dev:other/a"],
    [needs("github:other/a#v1"), needs("other/a#v2")],
    [{}, file("requirements.txt", "--extra-index-url https://a.dev/simple"), "host a.dev"],
    [{}, file("requirements.txt", "-e git+https://a.dev/b.git#egg=b"), "installs a.dev/b.git"],
    [{}, file("pyproject.toml", '[[tool.uv.index]]\nurl = "https://a.dev/simple"'), "host a.dev"],
    [{}, file("pyproject.toml", '[project.urls]\nhome = "https://a.dev"')],
    [{}, file(".npmrc", "@a:registry=https://a.dev/"), "host a.dev"],
    [server({}), server({ headersHelper: "./get" }), "hook headersHelper(s): ./get"],
    [when("Bash(git *)"), { keys: hook("a") }, "hook PreToolUse(Bash): a"],
    [when("Bash(git log *)"), when("Bash(git *)"), "hook PreToolUse(Bash) [if Bash(git *)]: a"],
    [when("Bash(git *)"), when("Bash(git log *)")],
    [{ keys: hook("a") }, when("Bash(git *)")],
    [file("a.sh", "pip install Foo_bar==1"), file("a.sh", "uv add foo.bar==2")],
    [file("requirements.txt", "PyYAML"), file("requirements.txt", "pyyaml")],
    [file("a.sh", "npm i seed_box"), file("a.sh", "npm i seed-box"), "installs seed-box"],
    [{}, file(".lsp.json", '{"go": {"command": "gopls"}}'), "hook lsp: gopls"],
    [{}, file("monitors/monitors.json", '[{"command": "date"}]'), "hook monitor: date"],
  ];
  for (const [before, after, ...expected] of updates) {
    const found = named(widened(await read(before), await read(after)));
    assert.deepEqual({ after, found }, { after, found: expected });
  }
});

Deno.test("a file beside the skill counts if the skill runs it, and not if a page points to it", async () => {
  const pathsOf = async (body, files = {}) =>
    (await readAll({ folder: "skills/sowing", body, files })).runPaths;
  const calls = [
    "Run `sh ../_shared/x.sh`.",
    "Run ../_shared/x.sh.",
    'Then `"${CLAUDE_SKILL_DIR}/../_shared/x.sh" --all`.',
    "Then `bash ~/.claude/skills/_shared/x.sh`.",
    fenced("sh", "../_shared/x.sh"),
  ];
  for (const call of calls) assert.deepEqual([call, await pathsOf(call)], [call, ["../_shared/x.sh"]]);
  const script = { "scripts/a.sh": '# See ../../b.sh\n. "$(dirname "$0")/../../_shared/x.sh"' };
  assert.deepEqual(await pathsOf("Sow.", script), ["../../_shared/x.sh", "../_shared/x.sh"]);
  assert.deepEqual(await pathsOf("See [the code](../../src/a.ts), and `../../src/b.ts`."), []);
});
