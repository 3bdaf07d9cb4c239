// scripts/run screenshot: runs the demo, then photographs its project's dashboard into docs/images.
import { join } from "node:path";
import type { DemoPart } from "./demo/narration.ts";
import { findChromium, withBrowser } from "./lib/browser.ts";
import { buildWhatIsPossible } from "./lib/build.ts";
import { EXECUTABLES } from "./lib/executables.ts";
import { runScript } from "./lib/main.ts";
import { loadPart } from "./lib/parts.ts";
import { ROOT } from "./lib/project.ts";
import { withDashboard } from "./lib/running.ts";
import { withScratch } from "./lib/scratch.ts";

const SHOTS = [
  { file: "dashboard.png", view: "overview", colorScheme: "light", shownWhen: "Needs attention" },
  { file: "dashboard-dark.png", view: "overview", colorScheme: "dark", shownWhen: "Needs attention" },
  { file: "decisions.png", view: "decisions", colorScheme: "light", shownWhen: ".claude-state/decisions" },
] as const;

const SCREEN = { viewport: { width: 1200, height: 600 }, deviceScaleFactor: 1.5, locale: "en-GB" };

await runScript(async () => {
  findChromium();
  const [flavour] = await buildWhatIsPossible(EXECUTABLES);
  await withScratch(flavour, async (project) => {
    await project.git("init", "--quiet");
    for (const { name } of EXECUTABLES) await (await loadPart<DemoPart>("demo", name))?.(project);
    await withDashboard(project, (url) =>
      withBrowser(async (browser) => {
        for (const { file, view, colorScheme, shownWhen } of SHOTS) {
          const page = await browser.newPage({ ...SCREEN, colorScheme });
          await page.goto(`${url}#/${view}`);
          await page.getByText(shownWhen).first().waitFor();
          await page.screenshot({ path: join(ROOT, "docs", "images", file), fullPage: true });
          console.log(`Wrote docs/images/${file}`);
        }
      }));
  });
});
