import { findChromium, withBrowser } from "../../support/browser.ts";
import { withDashboard } from "../../support/running.ts";
import { assert } from "../../support/assert.ts";
import { recordDecision } from "../../support/full_project.ts";
import { assertSound, openView, PHONE, shows, withPage } from "../../support/page.ts";
import { outsideTool, projectTest } from "../../support/project.ts";

const ignore = !await outsideTool("Chromium", findChromium);

const ADVICE = {
  Overview: "throughline setup",
  Pipeline: "gdd-state init",
  Projects: "/manifestation",
  Timeline: "No events yet",
  Decisions: "import-adr",
};

projectTest(
  "each empty view says what to do, and fills once a store appears",
  (project) =>
    withBrowser((browser) =>
      withDashboard(project, (url) =>
        withPage(browser, url, PHONE, async (page) => {
          for (const [view, advice] of Object.entries(ADVICE)) {
            await openView(page, view);
            await shows(page, advice);
            await assertSound(page);
          }
          assert.deepEqual([...Deno.readDirSync(project.root)], []);
          await recordDecision(project, "Start small");
          await shows(page, "Start small");
        }))
    ),
  { ignore },
);
