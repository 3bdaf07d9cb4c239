// Imported records, addresses, the timeline and a server that stops answering.
import type { Page } from "playwright-core";
import { assert } from "../../support/assert.ts";
import { appendGsdEvents, recordDecision } from "../../support/full_project.ts";
import { assertSound, DARK_PHONE, pageTest } from "../../support/page.ts";
import { hides, openArticle, openView, shows, showsArticle } from "../../support/page_actions.ts";
import { eventually } from "../../support/project.ts";
import type { Scratch } from "../../support/scratch.ts";

const QUEUE = `---
deciders: [platform, billing]
---
# Use a queue for exports

Status: accepted

## Context

Exports are slow &amp; large: see [the notes](https://example.invalid/?a=1&amp;b=2), [a file](../notes.md) and
[this](javascript:globalThis.hacked=1). ![A chart](https://example.invalid/chart.png) A List<Invoice> is <b>big</b>.

<script>globalThis.hacked = 1</script>

#### Numbers

| Kind | ${"Seconds | ".repeat(12)}
| - | ${"-: | ".repeat(12)}
| CSV | 40 |

## Decision

We use a **queue**, from __init__.py, for in/*.csv,out/*.csv.

3. Put the job on it
   - [x] with \`retry\`

\`\`\`js
queue.add("<export>"); // ${"long ".repeat(40)}
\`\`\`

## Appendix

${"Filler. ".repeat(3000)}

The last word is quokka.
`;

const REASON = `${"The summary is too short. ".repeat(20)}\nAdd the verification.`;

async function prepare(project: Scratch) {
  await project.git("init", "--quiet");
  project.write("adr/0001-queue.md", QUEUE);
  project.write("adr/0002-retry.md", "# Retry failed exports\n\nStatus: pondering\n\n## Decision\n\nThree times.\n");
  await project.run("throughline", ["decision-state", "import-adr", "adr"]);
  const server = await project.connect("throughline", { args: ["decision-state"] });
  const record = async (title: string, more = {}) =>
    (await server.data("record_decision", { title, decision: title, ...more })).id;
  const old = await record("Round down");
  const successor = await record("Round to even", { supersedes: [old] });
  const alternatives = [{ option: "Print on A4" }, { option: "Print on Letter" }];
  const paper = await record("Print on A4", { alternatives, rationale: `${"> ".repeat(3900)}Deep` });
  await server.data("revise_decision", { id: paper, status: "deprecated", reason: "Nobody prints" });
  await server.close();

  const call = { call: "c1", tool: "gsd_task_complete", task: "M001/S01/T02" };
  const at = (second: number) => new Date(Date.UTC(2025, 0, 1, 0, 0, second));
  appendGsdEvents(project, [
    { type: "call", ...call, ts: at(0) },
    { type: "result", ...call, ok: false, error: REASON, ts: at(1) },
    ...Array.from({ length: 150 }, (_, second) => ({ type: "ready", ts: at(2 + second) })),
  ]);
  const busy = Array.from(
    { length: 2100 },
    (_, second) => JSON.stringify({ type: "noise", timestamp: at(999 + second) }),
  );
  project.write(".design/telemetry/events.jsonl", `${busy.join("\n")}\n`);
  return { old, successor, paper };
}

async function readWholeRecord(page: Page) {
  await openView(page, "Decisions");
  await page.getByRole("searchbox").fill("quokka billing");
  await shows(page, "1 result");
  await openArticle(page, ".results", "Use a queue");
  await shows(page, "The last word is quokka.", "slow & large", "A List<Invoice> is <b>big</b>", "<script>globalThis");
  await shows(page, "[Image: A chart, https://example.invalid/chart.png]", "a file (../notes.md)");
  await shows(page, "from __init__.py, for in/*.csv,out/*.csv.", "deciders: platform, billing");
  const record = page.locator(".record");
  const texts = (selector: string) => record.locator(selector).allInnerTexts();
  assert.deepEqual([await texts("h3"), await texts("h4")], [["Context", "Decision", "Appendix"], ["Numbers"]]);
  assert.deepEqual([await texts("strong"), await texts("ol[start='3'] ul li")], [["queue"], ["☑ with retry"]]);
  assert.deepEqual((await texts("tbody td")).slice(0, 2), ["CSV", "40"]);
  assert.match(await record.locator("pre").innerText(), /^queue\.add\("<export>"\);/);
  assert.equal(await record.locator("a").getAttribute("href"), "https://example.invalid/?a=1&b=2");
  await assertSound(page);
}

async function keepPlace(page: Page) {
  async function expect(search: string, status: string, shown: string) {
    await showsArticle(page, shown);
    const fields = [page.getByRole("searchbox"), page.getByLabel("Status")];
    assert.deepEqual(await Promise.all(fields.map((field) => field.inputValue())), [search, status]);
  }
  await openView(page, "Decisions");
  await page.getByRole("searchbox").pressSequentially("exports");
  await shows(page, "2 results");
  await page.getByLabel("Status").selectOption("Unknown");
  await expect("exports", "unknown", "Retry failed exports");
  await page.reload();
  await expect("exports", "unknown", "Retry failed exports");
  await page.goBack();
  await openArticle(page, ".results", "Use a queue");
  await expect("exports", "", "Use a queue for exports");
  await page.waitForURL(/decisions\/dec-/);
  const address = page.url();
  await page.goBack();
  await page.goBack();
  await expect("", "", "Print on A4");
  await page.goto("about:blank");
  await page.goto(address);
  await expect("exports", "", "Use a queue for exports");
}

async function openCompletion(page: Page) {
  await page.getByRole("link", { name: "M001/S01/T02" }).click();
  const event = page.locator(".events li[aria-current]");
  assert.match(await event.innerText(), /result[^]*(The summary is too short\.\s+){20}Add the verification\./);
  assert.equal(await page.locator(".events li").first().getAttribute("aria-current"), "true");
  await assertSound(page);
}

pageTest("the page, on imported records and long logs", async ({ project, url, dashboard, step, writeReport }) => {
  const ids = await prepare(project);
  const report = await writeReport();

  for (const [name, address, options] of [["dashboard", url, {}], ["report", report, DARK_PHONE]]) {
    await step(`the ${name} finds and renders all of an imported record`, address, readWholeRecord, options);
    await step(`the ${name} opens a failed GSD completion at its event`, address, openCompletion, options);
    await step(`the ${name} keeps a search through reload, Back and a copied address`, address, keepPlace);
  }

  await step("a report has each source's events, and says which it leaves out", `${report}#/timeline`, async (page) => {
    await shows(page, "leaves out the older events of gdd-state.");
    await page.getByRole("button", { name: "gsd-workflow" }).click();
    await hides(page, "leaves out");
    await page.getByRole("button", { name: "Show older events" }).click();
    await page.reload();
    await shows(page, "gsd_task_complete");
  });

  await step(
    "a decision has its revisions, and is not its own alternative",
    `${url}#/decisions/${ids.paper}`,
    async (page) => {
      await shows(page, "Nobody prints", "Status: accepted → deprecated", "Deep");
      assert.deepEqual(await page.locator(".part", { hasText: "Alternatives" }).locator("li").allInnerTexts(), [
        "Print on Letter",
      ]);
      await page.goto(`${url}#/decisions/dec-%zz`);
      await shows(page, "Not on this branch", "“dec-%zz” on main");
    },
  );

  await step("a conflicted successor and an edited source are marked", `${url}#/decisions/${ids.old}`, async (page) => {
    await shows(page, "Superseded");
    const file = `.claude-state/decisions/${ids.successor}.json`;
    project.write(
      file,
      project.read(file).replace(/^.*"decision": .*$/m, "<<<<<<< ours\n$&\n=======\n$&\n>>>>>>> theirs"),
    );
    await shows(page, "This decision may not hold");
    for (const name of ["Round down", "Round to even"]) {
      await page.locator(".result", { hasText: name }).getByText("Uncertain").waitFor();
    }
    assert.doesNotMatch(await page.getByRole("article").innerText(), /Accepted/);
    await assertSound(page);
    project.write("adr/0001-queue.md", QUEUE.replace("accepted", "rejected"));
    await openView(page, "Overview");
    await shows(page, "Uncertain");
    await page.getByRole("link", { name: "Outdated import" }).first().click();
    await shows(page, "adr/0001-queue.md has changed since it was imported");
  });

  await step("a record whose file breaks is no longer shown", `${url}#/decisions/${ids.paper}`, async (page) => {
    await showsArticle(page, "Print on A4");
    const file = `.claude-state/decisions/${ids.paper}.json`;
    const sound = project.read(file);
    project.write(file, "{");
    await page.getByRole("article").getByRole("alert").getByText(`${ids.paper}.json`).waitFor();
    await hides(page, "Nobody prints");
    project.write(file, sound);
    await showsArticle(page, "Print on A4");
  });

  await step("a suspended server is noticed within five seconds, and so is its return", url, async (page) => {
    // The page's clock is stopped and moved by hand, so that the test is not timed.
    await page.clock.install({ time: 0 });
    await page.reload();
    await shows(page, "Needs attention");
    await page.clock.pauseAt(24 * 60 * 60_000);
    // Once a change has arrived, no request is under way, and the page waits for its clock.
    await recordDecision(project, "Before the pause");
    await eventually("the change", async () => {
      if (await page.getByText("Before the pause").isVisible()) return true;
      await page.clock.runFor(100);
    });
    dashboard.signal("SIGSTOP");
    try {
      await page.clock.runFor(5000);
      await shows(page, "no longer updating");
      await page.clock.runFor(20_000);
    } finally {
      dashboard.signal("SIGCONT");
    }
    await hides(page, "no longer updating");
    await recordDecision(project, "After the pause");
    await page.clock.runFor(2000);
    await shows(page, "After the pause");
  });

  await step(
    "without a server, no record shows under another's address",
    `${url}#/decisions/${ids.paper}`,
    async (page) => {
      await showsArticle(page, "Print on A4");
      await shows(page, "Retry failed exports");
      await dashboard.stop();
      await shows(page, "no longer updating", "Nobody prints");
      await page.getByRole("link", { name: "Retry failed exports" }).click();
      await shows(page, "This decision cannot be loaded");
      await hides(page, "Nobody prints");
      await assertSound(page);
    },
  );
});
