import { assert } from "../../support/assert.ts";
import { recordDecision } from "../../support/full_project.ts";
import { assertSound, pageTest, PHONE } from "../../support/page.ts";
import { openView, shows } from "../../support/page_actions.ts";

const ADVICE = {
  Overview: "throughline setup",
  Pipeline: "gdd-state init",
  Projects: "/manifestation",
  Timeline: "No events yet",
  Decisions: "import-adr",
};

pageTest(
  "the page, on an empty project",
  ({ project, url, step }) =>
    step("each view says what to do, and fills once a store appears", url, async (page) => {
      for (const [view, advice] of Object.entries(ADVICE)) {
        await openView(page, view);
        await shows(page, advice);
        await assertSound(page);
      }
      assert.deepEqual([...Deno.readDirSync(project.root)], []);
      await recordDecision(project, "Start small");
      await shows(page, "Start small");
    }, PHONE),
);
