import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { assert } from "./assert.ts";

export const PHONE = { viewport: { width: 375, height: 740 } };

/**
 * Opens a page for `work`. Afterwards it fails if the page asked any other origin for anything, logged an error (as it
 * does when its policy stops something), or ran stored text.
 */
export async function withPage(
  browser: Browser,
  url: string,
  options: BrowserContextOptions,
  work: (page: Page) => Promise<unknown>,
) {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  const own = url.startsWith("file:") ? url : `${new URL(url).origin}/`;
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => request.url().startsWith(own) || faults.push(`Requested ${request.url()}`));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    // One test stops the server under the page.
    if (message.type() === "error" && !message.text().includes("net::ERR_")) faults.push(message.text());
  });
  try {
    await page.goto(url);
    await work(page);
    assert.equal(await page.evaluate("globalThis.hacked"), undefined);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

export async function shows(page: Page, ...texts: string[]) {
  for (const text of texts) await page.getByRole("main").getByText(text).filter({ visible: true }).first().waitFor();
}

export async function openView(page: Page, name: string) {
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();
  await page.getByRole("heading", { name, level: 1 }).waitFor();
}

/** No accessibility violation, nothing wider than the screen, and no element or link made from stored text. */
export async function assertSound(page: Page) {
  if (!await page.evaluate("'axe' in globalThis")) await page.evaluate(axe.source);
  const faults = await page.evaluate(async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    const tooWide = (element: Element) => element.getBoundingClientRect().right > innerWidth + 1;
    const strays = document.querySelectorAll("#app :is(img, script, b, a:not([href^='#']))");
    return [
      ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ...[...document.querySelectorAll("#app *")].filter(tooWide).map(({ outerHTML }) => `Too wide: ${outerHTML}`),
      ...[...strays].map(({ outerHTML }) => `Stray: ${outerHTML}`),
    ];
  });
  assert.deepEqual(faults, []);
}
