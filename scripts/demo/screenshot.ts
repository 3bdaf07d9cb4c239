// scripts/run screenshot: runs the demo, then photographs its project's dashboard into docs/images.
import { join } from "node:path";
import { playDemo } from "./play.ts";
import { findChromium, withBrowser } from "../../tests/support/browser.ts";
import { buildWhatIsPossible } from "../lib/build.ts";
import { EXECUTABLES } from "../lib/executables.ts";
import { runScript } from "../lib/main.ts";
import { ROOT } from "../lib/project.ts";
import { withDashboard } from "../../tests/support/running.ts";
import { withScratch } from "../../tests/support/scratch.ts";

/** `follow` is the text of a link on the overview. */
const SHOTS: { file: string; colorScheme: "light" | "dark"; follow?: string; shownWhen: string }[] = [
  { file: "dashboard.png", colorScheme: "light", shownWhen: "Needs attention" },
  { file: "dashboard-dark.png", colorScheme: "dark", shownWhen: "Needs attention" },
  { file: "decisions.png", colorScheme: "light", follow: "Stale evidence", shownWhen: "Stale: changed" },
];

const SCREEN = { viewport: { width: 1200, height: 600 }, deviceScaleFactor: 1.5, locale: "en-GB" };

await runScript(async () => {
  findChromium();
  const [flavour] = await buildWhatIsPossible(EXECUTABLES);
  await withScratch(flavour, async (project) => {
    await playDemo(project, EXECUTABLES);
    await withDashboard(project, (url) =>
      withBrowser(async (browser) => {
        for (const { file, colorScheme, follow, shownWhen } of SHOTS) {
          const page = await browser.newPage({ ...SCREEN, colorScheme });
          await page.goto(url);
          if (follow) await page.getByRole("link", { name: follow }).first().click();
          await page.getByText(shownWhen).first().waitFor();
          const height = Math.ceil(Number(await page.evaluate("document.body.scrollHeight")));
          await page.setViewportSize({ ...SCREEN.viewport, height });
          await page.mouse.move(0, 0);
          await page.screenshot({ path: join(ROOT, "docs", "images", file) });
          console.log(`Wrote docs/images/${file}`);
        }
      }));
  });
});
