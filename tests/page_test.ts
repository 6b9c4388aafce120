// The HTML reports, in a real browser.
import assert from "node:assert/strict";
import process from "node:process";
import { branchWithSpec, edit, PRD } from "./coherence_fixture.ts";
import { skill, skillText, test } from "./harness.ts";

const browserPath = (Deno.env.get("PATH") ?? "").split(":").map((folder) => `${folder}/chromium`).find(
  (path) => {
    try {
      return Deno.statSync(path).isFile;
    } catch {
      return false;
    }
  },
);
const ATTACK = "</script><script>window.ran=1</script><img src=//x.invalid/a onerror=window.ran=1>";

/** Playwright swaps `process.cwd` for one that remembers its first answer, which would mislead later commands. */
async function loadPlaywright() {
  const { cwd, chdir } = process;
  const playwright = await import("playwright-core");
  Object.assign(process, { cwd, chdir });
  return playwright;
}

/** The page must make no request, raise no error and run nothing of a skill's. */
async function inBrowser(path, use) {
  const browser = await (await loadPlaywright()).chromium.launch({ executablePath: browserPath });
  try {
    const page = await browser.newPage();
    const events = [];
    page.on("request", (request) => events.push(request.url())).on("pageerror", (error) => events.push(error))
      .on("console", (message) => events.push(message.text()));
    await page.goto(`file://${path}`);
    await use(page);
    const others = events.filter((event) => event !== `file://${path}`);
    assert.deepEqual({ others, ran: await page.evaluate("window.ran") }, { others: [], ran: undefined });
  } finally {
    await browser.close();
  }
}

const words = (prefix, from, to) =>
  Array.from({ length: to - from }, (_, at) => `${prefix}${from + at}`).join(" ");
const LONG_NAME = "w".repeat(64);

/** More skills than a page of rows holds, and one of each kind that the page treats differently. */
function catalog() {
  const many = Array.from({ length: 140 }, (_, at) =>
    skill(`s${at}`, {
      description: `Sorts bed${at} and row${at}. Use when lot${at} is due.`,
      body: `1. Read \`f${at}\`.\n`,
    }));
  const own = (name, parts) =>
    skill(name, { description: `Tends ${name}. Use when ${name} is due.`, ...parts });
  return Object.assign(
    {
      "plugins/garden/.claude-plugin/plugin.json": '{ "name": "garden" }',
      "plugins/garden/skills/hoe/SKILL.md": skillText("hoe"),
    },
    ...many,
    skill("evil", { description: JSON.stringify(ATTACK), body: "Wait.\n" }),
    skill("wordy", {
      description: `Use when ${words("herb", 0, 110)} or a quince is ripe.`,
      body: "Pick.\n",
    }),
    own("linkless", { body: "See [a](gone.md).\n" }),
    own("linkless-too", { body: "See [a](lost.md), [b](missing.md) and [c](absent.md).\n" }),
    own(LONG_NAME, { body: `See [a](${"mulch".repeat(30)}.md).\n` }),
    // The first and the last are copies only by way of the middle one.
    own("copy-a", { body: words("pea", 0, 300) }),
    own("copy-b", { body: words("pea", 45, 345) }),
    own("copy-c", { body: words("pea", 90, 390) }),
    own("copy", { body: "Trace it.\n" }),
  );
}

const shown = (page) => page.locator("tr.skill .name button").allTextContents();
const opened = (page) => page.locator("tr.skill:has(+ tr.detail) .name button").allTextContents();
const texts = (page, selector) => page.locator(selector).allTextContents();
/** Unlike `page.click`, this waits for no frame to be painted, which is most of a step's time. */
const press = (page, selector) => page.locator(selector).first().dispatchEvent("click");

/** Each starts from the page with nothing chosen. They share a browser and a report, which are slow to make. */
const TRIAGE_CHECKS = {
  async "the order and the tiles follow the next step"(page, summary) {
    const steps = await texts(page, "tr.skill .next");
    const queued = summary.next.fix + summary.next.read;
    assert.deepEqual(
      await texts(page, ".tile b"),
      [
        summary.next.fix,
        summary.next.read,
        summary.next.judge,
        summary.next.none,
      ].map(String),
    );
    assert.ok(steps.slice(0, queued).every((step) => step === "fix" || step === "read"));
    assert.equal(/skillrev semantic prepare/.test(await page.innerText("body")), summary.next.judge > 0);
    await press(page, ".tile[data-value=fix]");
    assert.deepEqual(await texts(page, "tr.skill .next"), Array(summary.next.fix).fill("fix"));
    assert.equal(await page.inputValue("#next"), "fix");
    assert.match(await page.textContent("tr[data-id=linkless] .why"), /gone\.md/);
  },

  async "rows are built a page at a time, and sort by a column"(page) {
    assert.equal(await page.textContent("#count"), "150 of 150 skills");
    assert.equal((await shown(page)).length, 100);
    await press(page, "#more");
    assert.equal((await shown(page)).length, 150);
    await press(page, "th[data-key=id]");
    assert.deepEqual((await shown(page)).slice(0, 2), ["copy", "copy-a"]);
    await press(page, "th[data-key=id]");
    assert.equal((await shown(page))[0], LONG_NAME);
    await press(page, "#chart button");
    assert.equal(await page.textContent("#count"), "0 of 150 skills");
    await press(page, "#clear");
    assert.equal(await page.textContent("#count"), "150 of 150 skills");
  },

  async "one finding must pass every filter, and shows in its row"(page) {
    await page.selectOption("#category", "catalog");
    await page.selectOption("#severity", "warning");
    assert.deepEqual((await shown(page)).sort(), ["copy-a", "copy-b", "copy-c"]);
    assert.match(await page.textContent("tr[data-id=copy-a] .match"), /^warning near_duplicate .* of copy-b/);
    await page.selectOption("#severity", "error");
    assert.deepEqual(await shown(page), []);
    await press(page, "#clear");
    await page.selectOption("#rule", "relative_links");
    await page.fill("#search", "absent.md");
    assert.deepEqual(await shown(page), ["linkless-too"]);
    assert.match(await page.textContent(".match"), /absent\.md/);
  },

  async "a plugin labels and filters its skills"(page) {
    await page.selectOption("#plugin", "garden");
    assert.deepEqual(await texts(page, "tr.skill .plugin"), ["plugin garden"]);
    assert.equal(await page.textContent("#count"), "1 of 150 skills");
  },

  async "search reads a whole description, and puts an exact name first"(page) {
    await page.fill("#search", "QUINCE");
    assert.deepEqual(await shown(page), ["wordy"]);
    assert.match(await page.textContent(".match"), /^….* or a quince is ripe\.$/);
    await press(page, "th[data-key=id]");
    await press(page, "th[data-key=id]");
    await page.fill("#search", "copy");
    assert.deepEqual(await shown(page), ["copy", "copy-c", "copy-b", "copy-a"]);
  },

  async "the filters, the order and the open rows survive a reload, Back and Forward"(page) {
    const state = async () => ({
      search: await page.inputValue("#search"),
      rule: await page.inputValue("#rule"),
      order: await page.getAttribute("th[data-key=id]", "aria-sort"),
      shown: await shown(page),
      opened: await opened(page),
    });
    await page.locator("#search").pressSequentially("link");
    await page.click("tr[data-id=linkless] button");
    assert.equal(await page.evaluate("document.activeElement.textContent"), "linkless");
    await page.selectOption("#rule", "relative_links");
    await press(page, "th[data-key=id]");
    const chosen = {
      search: "link",
      rule: "relative_links",
      order: "ascending",
      shown: ["linkless", "linkless-too", LONG_NAME],
      opened: ["linkless"],
    };
    assert.deepEqual(await state(), chosen);
    await page.reload();
    assert.deepEqual(await state(), chosen);
    await page.selectOption("#rule", "near_duplicate");
    assert.deepEqual(await opened(page), []);
    await page.goBack();
    assert.deepEqual(await state(), chosen);
    // Back over the order, the rule, the open row and the four keys of the search.
    for (let step = 0; step < 4; step++) await page.goBack();
    assert.equal(await page.textContent("#count"), "150 of 150 skills");
    await page.goForward();
    assert.equal(await page.inputValue("#search"), "link");
  },

  async "an address that fits nothing says what it asks for"(page) {
    await page.evaluate("location.hash = 'rule=retired&sort=constructor&rows=x&open=%'");
    await page.waitForSelector("#clear");
    assert.equal(await page.textContent("#count"), "0 of 150 skills");
    assert.equal(await page.inputValue("#rule"), "retired");
  },

  async "near copies form a group, with links"(page) {
    assert.deepEqual(await texts(page, "#groups li"), ["3 skills: copy-a, copy-b, copy-c"]);
    await press(page, "#groups a");
    assert.deepEqual((await shown(page)).sort(), ["copy-a", "copy-b", "copy-c"]);
    await press(page, "tr[data-id=copy-a]");
    assert.deepEqual(await texts(page, ".copies a"), ["copy-b", "copy-c"]);
    await press(page, ".copies a:last-of-type");
    assert.deepEqual({ first: (await shown(page))[0], opened: await opened(page) }, {
      first: "copy-c",
      opened: ["copy-c"],
    });
  },

  async "a skill's markup is text, and its confidence is labelled"(page) {
    await page.fill("#search", "ONERROR");
    await press(page, "tr.skill");
    assert.deepEqual(await texts(page, ".description"), [ATTACK]);
    assert.match(await page.textContent(".level"), /^level [123] of 3, confidence \d+%$/);
  },

  async "nothing scrolls sideways on a phone"(page) {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.selectOption("#rule", "relative_links");
    await press(page, `tr[data-id=${LONG_NAME}]`);
    await press(page, "summary");
    const tooWide = await page.evaluate(() =>
      [...document.querySelectorAll("html, .card")].filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.outerHTML.slice(0, 60))
    );
    assert.deepEqual({ opened: await opened(page), tooWide }, { opened: [LONG_NAME], tooWide: [] });
  },
};

test("the triage page filters, searches, sorts and keeps its view in the address", async (box) => {
  box.write(catalog());
  const { stdout } = await box.run(["triage", "--json", "--output", "html=../page.html"]);
  await inBrowser(`${box.base}/page.html`, async (page) => {
    for (const [name, check] of Object.entries(TRIAGE_CHECKS)) {
      await page.goto(`file://${box.base}/page.html#`);
      await check(page, JSON.parse(stdout)).catch((cause) => {
        throw new Error(`Not so: ${name}`, { cause });
      });
    }
  });
}, !browserPath);

test("the coherence page shows the matrix, and a spec's markup as text", async (box) => {
  await edit(branchWithSpec(box), [PRD, "\n## Out", `- **FR-3:** ${ATTACK}\n\n## Out`]).run([
    "coherence",
    "validate",
    "--output",
    "html=../page.html",
  ]);
  await inBrowser(`${box.base}/page.html`, async (page) => {
    assert.equal(await page.textContent("h1"), "Coherence of dawn-switch: FAIL");
    assert.ok((await page.locator("tr.gap td").allTextContents()).some((cell) => cell.endsWith(ATTACK)));
  });
}, !browserPath);

test(
  "the triage page links a shared cause to its skills, and filters the findings of plugin files",
  async (box) => {
    const plugin = (name) => ({
      [`${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name, hooks: "./gone.json" }),
      [`${name}/skills/${name}-care/SKILL.md`]: skillText(`${name}-care`),
    });
    const misnamed = ["a", "b", "c", "d"].map((name) => ({ [`${name}/SKILL.md`]: skillText("Other") }));
    box.write(Object.assign(plugin("garden"), plugin("shed"), ...misnamed));
    await box.run(["triage", "--output", "html=../page.html"]);
    await inBrowser(`${box.base}/page.html`, async (page) => {
      await press(page, "#causes a");
      assert.deepEqual((await shown(page)).sort(), ["a", "b", "c", "d"]);
      await press(page, "#clear");
      const places = () => texts(page, "#plugin-findings tr:visible code");
      assert.equal((await places()).length, 2);
      await page.selectOption("#plugin", "shed");
      assert.match((await places()).join(), /^shed[^,]*$/);
      await page.setViewportSize({ width: 390, height: 800 });
      await page.fill("#search", "quince");
      assert.deepEqual(await places(), []);
    });
  },
  !browserPath,
);
