// What a reader does on the page, and waits to see.
import type { Page } from "playwright-core";
import { assert } from "./assert.ts";

export async function shows(page: Page, ...texts: string[]) {
  for (const text of texts) await page.getByRole("main").getByText(text).filter({ visible: true }).first().waitFor();
}

export async function openView(page: Page, name: string) {
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();
  await page.getByRole("heading", { name, level: 1 }).waitFor();
}

/** Waits until the open decision or task has that title. */
export async function showsArticle(page: Page, name: string) {
  await page.getByRole("article").getByRole("heading", { name, level: 2 }).waitFor();
}

/** Clicks a link to a decision or a task, and waits until it is open and has the focus, which also scrolls the page. */
export async function openArticle(page: Page, list: ".results" | ".graph", name: string) {
  await page.locator(list).getByRole("link", { name }).click();
  await page.locator("article:focus").getByRole("heading", { name, level: 2 }).waitFor();
}

/** Waits until that text is nowhere on the page. */
export async function hides(page: Page, text: string) {
  await page.getByText(text).first().waitFor({ state: "detached" });
}

/** Presses Tab until the focus is on that text, where it must be visible, and then Enter. */
export async function tabAndEnter(page: Page, text: string, key = "Tab") {
  const focused = page.locator(":is(a, button, summary):focus", { hasText: text });
  for (let presses = 0; await focused.count() === 0; presses++) {
    assert.ok(presses < 40, `The keyboard cannot reach ${text}.`);
    await page.keyboard.press(key);
  }
  assert.equal(await focused.evaluate((element) => getComputedStyle(element).outlineStyle), "solid");
  await page.keyboard.press("Enter");
}
