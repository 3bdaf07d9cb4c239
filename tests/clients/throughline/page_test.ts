import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { findChromium, withBrowser } from "../../support/browser.ts";
import { type Running, withDashboard } from "../../support/running.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import { fullProjectTest, HOSTILE_SHOWN, recordDecision } from "../../support/full_project.ts";
import {
  assertSound,
  assertWholeWordsInLargeText,
  openView,
  PHONE,
  shows,
  tabAndEnter,
  withPage,
} from "../../support/page.ts";
import { outsideTool } from "../../support/project.ts";

const ignore = !await outsideTool("Chromium", findChromium);

/** Goes through every view as a reader would, and calls `check` on each. */
async function tour(page: Page, check: (page: Page) => Promise<void>) {
  async function expect(...texts: string[]) {
    await shows(page, ...texts);
    await check(page);
  }
  await expect("The tax table is missing", "Build mul", "notes.txt has changed", "M001/S01/T02", HOSTILE_SHOWN);

  await openView(page, "Pipeline");
  await expect("No connection has been probed", "Totals fit a phone", "Amounts are in cents", HOSTILE_SHOWN);
  assert.deepEqual(await page.locator(".steps li").allInnerTexts(), ["Brief", "Explore", "Plan", "Design", "Verify"]);
  assert.equal(await page.locator("[aria-current=step]").innerText(), "Explore");

  await openView(page, "Decisions");
  await expect("4 decisions", HOSTILE_SHOWN);
  await page.getByRole("link", { name: "Store totals in SQLite" }).click();
  await expect("It is a single file.", "No server is needed", "Stale: changed");
  assert.match(await page.locator(".chain").innerText(), /MySQL\s+Superseded[^]*SQLite\s+Accepted/);
  await page.goBack();
  await page.getByRole("link", { name: "Round half up" }).click();
  await shows(page, "The auditors want half to even");
  await page.goBack();
  await page.getByRole("link", { name: "onerror" }).click();
  await shows(page, "Evidence", "javascript:alert(1)", "medium confidence");
  assert.equal(await page.locator(".sheet h2").innerText(), HOSTILE_SHOWN);

  await openView(page, "Projects");
  await shows(page, "Overflow is not specified", "reset_task", "Unknown", "1 of 1 approved");
  assert.match(
    await page.locator(".graph").innerText(),
    /Build add[^]*Done\s+Build mul[^]*Blocked\s+Build div\s+div · Waits for mul\s+Pending/,
  );
  await page.locator(".graph").getByText("Build div").click();
  await expect(HOSTILE_SHOWN.split(" [link]")[0]);
  await page.locator(".graph").getByText("Build add").click();
  await page.locator("summary", { hasText: "Behaviour" }).click();
  await expect("not ok 1 - add", "It does what the brief says.");
  assert.match(await page.getByLabel("After the change").innerText(), /^ok 1 - add\n# <\/script><b>$/m);

  await openView(page, "Timeline");
  await shows(page, "brief → explore", "task.blocked", "Round half up", HOSTILE_SHOWN);
  await page.getByRole("button", { name: "gdd-state" }).click();
  await page.getByText("task.blocked").waitFor({ state: "detached" });
  await expect("brief → explore");
}

async function search(page: Page, query: string) {
  await openView(page, "Decisions");
  await page.getByRole("searchbox").fill(query);
  await shows(page, "2 results");
  await page.getByLabel("Status").selectOption("Superseded");
  await shows(page, "1 result");
  assert.deepEqual(await page.locator(".result .row-title").allInnerTexts(), ["Store totals in MySQL"]);
  await page.getByRole("searchbox").fill("zeppelin");
  await shows(page, "No decision matches");
}

async function brightness(page: Page) {
  const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  return Math.max(...colour.match(/\d+/g).map(Number));
}

async function steps(t: Deno.TestContext, project: Scratch, browser: Browser, url: string, run: Running) {
  const step = (name: string, work: (page: Page) => Promise<unknown>, options = {}, address = url) =>
    t.step(name, () => withPage(browser, address, options, work));

  await step("every view shows its data, and stored markup as text", async (page) => {
    assert.ok(await brightness(page) > 200);
    await tour(page, assertSound);
  });

  await step("every view is dark and fits at 375 px, also in large text", async (page) => {
    assert.ok(await brightness(page) < 50);
    await tour(page, assertSound);
    for (const view of ["Overview", "Pipeline", "Decisions", "Timeline"]) {
      await openView(page, view);
      await assertWholeWordsInLargeText(page);
    }
  }, { ...PHONE, colorScheme: "dark" });

  await step("search forgives a typo, and narrows by status", (page) => search(page, "totels"));

  await step("the keyboard alone reaches a decision, a task and the spec", async (page) => {
    await tabAndEnter(page, "Skip to content");
    await page.locator("main:focus").waitFor();
    await tabAndEnter(page, "Decisions", "Shift+Tab");
    await page.getByRole("searchbox").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.insertText("sqlite");
    await shows(page, "1 result");
    await tabAndEnter(page, "Store totals in SQLite");
    await page.locator("article:focus").waitFor();
    await tabAndEnter(page, "Store totals in MySQL");
    await page.getByRole("heading", { name: "Store totals in MySQL" }).waitFor();
    await tabAndEnter(page, "Projects", "Shift+Tab");
    await shows(page, "Build add");
    await tabAndEnter(page, "Build add");
    await page.locator("article:focus", { hasText: "not ok 1 - add" }).waitFor();
    await tabAndEnter(page, "Behaviour", "Shift+Tab");
    await shows(page, "It does what the brief says.");
  });

  await project.run("throughline", ["report", "../report.html"]);
  const report = pathToFileURL(`${project.outer}/report.html`).href;
  await step(
    "the report, opened from disk and offline, has the same views and a search",
    async (page) => {
      await tour(page, () => Promise.resolve());
      await search(page, "TOTALS");
      await assertSound(page);
    },
    { offline: true },
    report,
  );

  await step(
    "it follows other processes' writes, names a broken store, and says when it is cut off",
    async (page) => {
      await project.run("throughline", ["gdd-state", "add-blocker", "--text", "The printer is offline"]);
      await shows(page, "The printer is offline");
      project.write("notes.txt", "One writer\n");
      await page.getByText("notes.txt has changed").waitFor({ state: "detached" });

      await openView(page, "Decisions");
      await page.getByRole("searchbox").fill("paper");
      await recordDecision(project, "Print on A4 paper");
      await shows(page, "Print on A4 paper, from now on.");
      assert.equal(await page.locator("input:focus").inputValue(), "paper");

      await openView(page, "Timeline");
      await shows(page, "Print on A4 paper");
      await recordDecision(project, "Print in black");
      await shows(page, "Print in black");

      project.write(".design/STATE.md", "Not a state file");
      await openView(page, "Overview");
      await shows(page, "gdd-state has a broken file", ".design/STATE.md", "Works offline");
      await run.stop();
      await shows(page, "no longer updating", "Works offline");
    },
  );
}

fullProjectTest("the page, on a project with every store", async (t, project) => {
  await withBrowser((browser) => withDashboard(project, (url, run) => steps(t, project, browser, url, run)));
}, { ignore });
