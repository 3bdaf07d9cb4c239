// Sets up a browser test, and checks what must hold on every view.
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { assert } from "./assert.ts";
import { findChromium, withBrowser } from "./browser.ts";
import { FLAVOUR, outsideTool } from "./project.ts";
import { type Running, withDashboard } from "./running.ts";
import { type Scratch, withScratch } from "./scratch.ts";

const ignore = !await outsideTool("Chromium", findChromium);

export const PHONE = { viewport: { width: 375, height: 740 } };
export const DARK_PHONE = { ...PHONE, colorScheme: "dark" } as const;

export interface PageTest {
  project: Scratch;
  /** The dashboard's address. */
  url: string;
  dashboard: Running;
  /** Opens `address` in a new page, as one step of the test. */
  step(name: string, address: string, work: (page: Page) => unknown, options?: BrowserContextOptions): Promise<unknown>;
  /** Writes a report of the project, or of another folder, and gives its address. */
  writeReport(folder?: string, env?: Record<string, string>): Promise<string>;
}

/** A test with a browser, and the dashboard of an empty project. */
export function pageTest(name: string, body: (test: PageTest) => Promise<unknown>) {
  Deno.test(
    name,
    { ignore },
    (t) =>
      withScratch(FLAVOUR, (project) =>
        withBrowser((browser) =>
          withDashboard(project, async (url, dashboard) => {
            await body({
              project,
              url,
              dashboard,
              step: (name, address, work, options = {}) =>
                t.step(name, () => withPage(browser, address, options, work)),
              async writeReport(folder = ".", env = {}) {
                const args = ["report", "../report.html", "--project", folder];
                const { code, stderr } = await project.run("throughline", args, { env });
                assert.equal(code, 0, stderr);
                return pathToFileURL(`${project.outer}/report.html`).href;
              },
            });
          })
        )),
  );
}

/**
 * Opens a page for `work`. Afterwards it fails if the page asked any other origin for anything, logged an error (as it
 * does when its policy stops something), or ran stored text.
 */
async function withPage(
  browser: Browser,
  url: string,
  options: BrowserContextOptions,
  work: (page: Page) => unknown,
) {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  const own = url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`;
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => request.url().startsWith(own) || faults.push(`Requested ${request.url()}`));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    // Some tests stop the server under the page, or break a file that it reads.
    if (message.type() === "error" && !/net::ERR_|status of 500/.test(message.text())) faults.push(message.text());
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

/** Doubles the size of the text, and fails if a word of a tab, a stage or a badge is split over two lines. */
export async function assertWholeWordsInLargeText(page: Page) {
  const broken = await page.evaluate(() => {
    document.documentElement.style.fontSize = "200%";
    const texts = [...document.querySelectorAll(".side nav a, .steps li, .badge")].flatMap((
      one,
    ) => [...one.childNodes]);
    return texts.filter((node) => node instanceof Text).flatMap((node) =>
      [...node.data.matchAll(/\w+/g)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        return range.getClientRects().length > 1;
      }).map(String)
    );
  });
  assert.deepEqual(broken, []);
  await assertSound(page);
}

/** No accessibility violation, nothing wider than the screen, no stored HTML, and no link but to the page or the web. */
export async function assertSound(page: Page) {
  if (!await page.evaluate("'axe' in globalThis")) await page.evaluate(axe.source);
  const faults = await page.evaluate(async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    const tooWide = (element: Element) =>
      element.getBoundingClientRect().right > innerWidth + 1 && !element.matches(".scroller *");
    const strays = document.querySelectorAll(
      "#app :is(img, script, b, a:not([href^='#'], .markdown [href^='https://']))",
    );
    return [
      ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ...[...document.querySelectorAll("#app *")].filter(tooWide).map(({ outerHTML }) => `Too wide: ${outerHTML}`),
      ...[...strays].map(({ outerHTML }) => `Stray: ${outerHTML}`),
    ];
  });
  assert.deepEqual(faults, []);
}
