// scripts/run screenshot: runs the demo, then photographs its project's dashboard, and the review of a larger feature,
// into docs/images.
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { playDemo } from "./play.ts";
import { findChromium, withBrowser } from "../../tests/support/browser.ts";
import { buildWhatIsPossible } from "../lib/build.ts";
import { EXECUTABLES } from "../lib/executables.ts";
import { runScript } from "../lib/main.ts";
import { ROOT } from "../lib/project.ts";
import { withDashboard } from "../../tests/support/running.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { approveEverything, ScriptedAgent } from "../../tests/support/scripted_agent.ts";
import { BRIEF, INVOICE_EXPORT, pathWithNode } from "../../tests/support/invoice_export.ts";

interface Shot {
  file: string;
  colorScheme?: "light" | "dark";
  /** The texts of the links to follow from the overview. */
  follow?: string[];
  shownWhen: string;
  /** The picture ends above this heading. */
  endsAt?: string;
}

const DEMO_SHOTS: Shot[] = [
  { file: "dashboard.png", shownWhen: "Needs attention" },
  { file: "dashboard-dark.png", colorScheme: "dark", shownWhen: "Needs attention" },
  { file: "decisions.png", follow: ["Cache an hour"], shownWhen: "Revisions" },
];

const REVIEW_SHOT: Shot = {
  file: "review.png",
  follow: [BRIEF, "Format amounts"],
  shownWhen: "No test notices this",
  endsAt: "Test runs",
};

const SCREEN = { viewport: { width: 1200, height: 600 }, deviceScaleFactor: 1.5, locale: "en-GB" };

async function runInvoiceExport(project: Scratch): Promise<void> {
  await project.git("init", "--quiet");
  project.write("export/units.mjs", "export const CENTS = 100;\n");
  await project.git("add", "--all");
  await project.git("commit", "--quiet", "--message", "Start the export");
  const env = { ...new ScriptedAgent(project, INVOICE_EXPORT).env, PATH: await pathWithNode(project) };
  const id = await approveEverything(await project.connect("manifestation", { env }), project.root, BRIEF);
  await project.run("manifestation", ["run", "--project-id", id], { env });
}

async function photograph(browser: Browser, url: string, shot: Shot): Promise<void> {
  const { file, colorScheme, follow = [], shownWhen, endsAt } = shot;
  const page = await browser.newPage({ ...SCREEN, colorScheme });
  await page.goto(url);
  for (const name of follow) await page.getByRole("link", { name }).first().click();
  await page.getByText(shownWhen).first().waitFor();
  await page.evaluate("scrollTo(0, 0)");
  const end = endsAt ? await page.getByRole("heading", { name: endsAt }).boundingBox() : null;
  const height = Math.floor(end?.y ?? Number(await page.evaluate("document.body.scrollHeight")));
  await page.setViewportSize({ ...SCREEN.viewport, height });
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(ROOT, "docs", "images", file) });
  console.log(`Wrote docs/images/${file}`);
}

await runScript(async () => {
  findChromium();
  const [flavour] = await buildWhatIsPossible(EXECUTABLES);
  const scenes: [(project: Scratch) => Promise<void>, Shot[]][] = [
    [(project) => playDemo(project, EXECUTABLES), DEMO_SHOTS],
    [runInvoiceExport, [REVIEW_SHOT]],
  ];
  await withBrowser(async (browser) => {
    for (const [prepare, shots] of scenes) {
      await withScratch(flavour, async (project) => {
        await prepare(project);
        await withDashboard(project, async (url) => {
          for (const shot of shots) await photograph(browser, url, shot);
        });
      });
    }
  });
});
