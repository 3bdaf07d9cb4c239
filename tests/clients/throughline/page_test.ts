// Every view, on a project in which every store has something to show.
import type { Page } from "playwright-core";
import { assert } from "../../support/assert.ts";
import { fillProject, HOSTILE_SHOWN, recordDecision } from "../../support/full_project.ts";
import { assertSound, assertWholeWordsInLargeText, DARK_PHONE, pageTest } from "../../support/page.ts";
import { hides, openArticle, openView, shows, tabAndEnter } from "../../support/page_actions.ts";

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
  await openArticle(page, ".results", "Store totals in SQLite");
  await expect("It is a single file.", "No server is needed", "Stale: changed");
  assert.match(await page.locator(".chain").innerText(), /MySQL\s+Superseded[^]*SQLite\s+Accepted/);
  await page.goBack();
  await openArticle(page, ".results", "Round half up");
  await shows(page, "The auditors want half to even");
  await page.goBack();
  await openArticle(page, ".results", "onerror");
  await shows(page, "Evidence", "javascript:alert(1)", "medium confidence");
  assert.equal(await page.locator(".sheet h2").innerText(), HOSTILE_SHOWN);

  await openView(page, "Projects");
  await shows(page, "Overflow is not specified", "reset_task", "Unknown", "1 of 1 approved");
  assert.match(
    await page.locator(".graph").innerText(),
    /Build add[^]*Done\s+Build mul[^]*Blocked\s+Build div\s+div · Waits for mul\s+Pending/,
  );
  await openArticle(page, ".graph", "Build div");
  await expect(HOSTILE_SHOWN.split(" [link]")[0]);
  await openArticle(page, ".graph", "Build add");
  await page.locator("summary", { hasText: "Behaviour" }).click();
  await expect("not ok 1 - add", "It does what the brief says.");
  assert.match(await page.getByLabel("After the change").innerText(), /^ok 1 - add\n# <\/script><b>$/m);

  await openView(page, "Timeline");
  await shows(page, "brief → explore", "task.blocked", "Round half up", HOSTILE_SHOWN);
  await page.getByRole("button", { name: "gdd-state" }).click();
  await hides(page, "task.blocked");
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

pageTest("the page, on a project with every store", async ({ project, url, dashboard, step, writeReport }) => {
  await fillProject(project);

  await step("every view shows its data, and stored markup as text", url, async (page) => {
    assert.ok(await brightness(page) > 200);
    await tour(page, assertSound);
  });

  await step("every view is dark and fits at 375 px, also in large text", url, async (page) => {
    assert.ok(await brightness(page) < 50);
    await tour(page, assertSound);
    for (const view of ["Overview", "Pipeline", "Decisions", "Timeline"]) {
      await openView(page, view);
      await assertWholeWordsInLargeText(page);
    }
  }, DARK_PHONE);

  await step("search forgives a typo, and narrows by status", url, (page) => search(page, "totels"));

  await step("the keyboard alone reaches a decision, a task and the spec", url, async (page) => {
    await tabAndEnter(page, "Skip to content");
    await page.locator("main:focus").waitFor();
    await tabAndEnter(page, "Decisions", "Shift+Tab");
    await page.getByRole("searchbox").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.insertText("sqlite");
    await shows(page, "1 result");
    await tabAndEnter(page, "Store totals in SQLite");
    await page.locator("article:focus", { hasText: "It is a single file." }).waitFor();
    await tabAndEnter(page, "Store totals in MySQL");
    await page.locator("article:focus", { hasText: "It needs a server" }).getByRole("heading", { name: "MySQL" })
      .waitFor();
    await tabAndEnter(page, "Projects", "Shift+Tab");
    await shows(page, "Build add");
    await tabAndEnter(page, "Build add");
    await page.locator("article:focus", { hasText: "not ok 1 - add" }).waitFor();
    await tabAndEnter(page, "Behaviour", "Shift+Tab");
    await shows(page, "It does what the brief says.");
  });

  await step("the report, opened offline, has the same views and a search", await writeReport(), async (page) => {
    await tour(page, () => Promise.resolve());
    await search(page, "TOTALS");
    await assertSound(page);
  }, { offline: true });

  await step("it follows other processes, names a broken store, and says when it is cut off", url, async (page) => {
    await shows(page, "notes.txt has changed");
    await project.run("throughline", ["gdd-state", "add-blocker", "--text", "The printer is offline"]);
    await shows(page, "The printer is offline");
    project.write("notes.txt", "One writer\n");
    await hides(page, "notes.txt has changed");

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
    await dashboard.stop();
    await shows(page, "no longer updating", "Works offline");
    await openView(page, "Pipeline");
    await shows(page, "The pipeline cannot be loaded");
  });
});
