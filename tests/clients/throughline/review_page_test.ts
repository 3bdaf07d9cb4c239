// One project is followed in the browser from its interview to its end, through a parallel run.
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { assert } from "../../support/assert.ts";
import { findChromium, withBrowser } from "../../support/browser.ts";
import { HOSTILE, HOSTILE_SHOWN } from "../../support/full_project.ts";
import { BRIEF, INVOICE_EXPORT, pathWithNode, RIGHT_DATES } from "../../support/invoice_export.ts";
import { commitFiles, hangOnce } from "../../support/manifestation.ts";
import {
  assertSound,
  assertWholeWordsInLargeText,
  hides,
  openView,
  PHONE,
  shows,
  tabAndEnter,
  withPage,
} from "../../support/page.ts";
import { FLAVOUR, outsideTool } from "../../support/project.ts";
import { withDashboard } from "../../support/running.ts";
import { type Scratch, withScratch } from "../../support/scratch.ts";
import { approveEverything, ScriptedAgent } from "../../support/scripted_agent.ts";

const ignore = !await outsideTool("Chromium", findChromium);

const PASSWORD = "correct-horse-battery";
const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7";
const KEY = ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`).join(`\n${KEY_LINE}\n${KEY_LINE}\n`);

/** `quoting` also writes markup, secrets and a long file. */
function script() {
  const { planner, "implementer:quoting": quoting } = INVOICE_EXPORT;
  const notes = {
    "docs/notes é.md": `${HOSTILE}\r\n${PASSWORD}\n${KEY}\nThe end\n`,
    "docs/long.md": "A line\n".repeat(2500),
  };
  return {
    ...INVOICE_EXPORT,
    planner: { ...planner, output: { ...planner.output, copy_files: [".env.test"] } },
    "implementer:quoting": { ...quoting, write: { ...quoting.write, ...notes } },
  };
}

const text = async (page: Page, selector: string) =>
  (await page.locator(selector).allInnerTexts()).join(" ").replace(/\s+/g, " ");

async function openTask(page: Page, name: string) {
  await page.locator(".graph").getByText(name).click();
  await page.getByRole("article").getByRole("heading", { name }).waitFor();
}

async function review(page: Page) {
  await page.getByRole("link", { name: "Format dates" }).waitFor();
  assert.match(await text(page, "a.row:has-text('Blocked task')"), /3 attempts · Not GREEN/);
  await page.getByRole("link", { name: "Format dates" }).click();
  await shows(page, "toUTCString", "which has not landed");
  assert.match(await text(page, ".attempt.bad"), /^Attempt 3 Blocked here Not GREEN/);
  assert.match(await text(page, ".attempt.plain"), /^Attempt 2 .*TODO.* Attempt 1 Not GREEN/);
  assert.match(await text(page, ".run h4"), /Failed After the change · exit 1$/);
  assert.equal(await page.locator(".task .badge.good").count(), 0);
  assert.match(
    await text(page, ".section"),
    /^Values Blocked Format amounts Format dates File format Built .* Download Planned .* Email delivery Not built No task/,
  );
  assert.match(
    await text(page, ".graph"),
    /amounts · 2 attempts.* Done .* Blocked .* download · Waits for dates Pending$/,
  );
  assert.equal(await page.locator(".graph .edge").count(), 4);
  await assertSound(page);

  await openTask(page, "Format amounts");
  await shows(page, "export function currencyOf", "The reviewer passed it");
  assert.match(
    await text(page, ".checks"),
    /^2 tests went from failing to passing .*two decimals .*a refund is negative/,
  );
  assert.match(await text(page, ".checks"), /no test notices export\/amounts\.mjs:6 currencyOf.* node --test passed/);
  assert.match(await text(page, ".line:has(.badge)"), /6 \+ export function currencyOf.*No test notices this/);
  assert.match(await text(page, ".attempt"), /^Attempt 1 Settled Not GREEN/);
  assert.equal(await page.locator(".attempt.bad").count(), 0);
  assert.match(await text(page, ".run h4"), /^RED Before the change · exit 1 .* GREEN After the change · exit 0/);
  await assertSound(page);

  await openTask(page, "Quote fields");
  await shows(page, "docs/notes é.md", HOSTILE_SHOWN, "[REDACTED:DB_PASSWORD]", "+2,500");
  assert.match(await text(page, ".line:has-text('The end')"), /^7 \+ The end/);
  assert.equal(await page.getByText("A line").count(), 0);
  await assertSound(page);
  await page.getByText("docs/long.md").click();
  await shows(page, "A line", "500 more lines left out");
  assert.doesNotMatch(await page.content(), new RegExp(`${PASSWORD}|${KEY_LINE}`));
}

async function steps(t: Deno.TestContext, project: Scratch, browser: Browser, url: string) {
  const step = (name: string, work: (page: Page) => Promise<unknown>, address = url, options = {}) =>
    t.step(name, () => withPage(browser, address, options, work));
  async function report(folder: string, env = {}) {
    await project.run("throughline", ["report", "../report.html", "--project", folder], { env });
    return pathToFileURL(`${project.outer}/report.html`).href;
  }
  const start = await commitFiles(project, {
    "export/units.mjs": "export const CENTS = 100;\n",
    ".gitignore": ".env.test\n",
  });
  project.write(".env.test", `DB_PASSWORD=${PASSWORD}\n`);
  const agent = new ScriptedAgent(project, script());
  const env = { ...agent.env, PATH: await pathWithNode(project), MANIFESTATION_MEMORY: "off" };
  const connect = () => project.connect("throughline", { args: ["manifestation"], env });
  let server = await connect();
  const { project_id } = await server.data("start_project", { brief: BRIEF, repo_path: project.root });
  const runToEnd = () => project.run("throughline", ["manifestation", "run", "--project-id", project_id], { env });

  await step("a project that waits for the user, or whose agent is logged out, needs attention", async (page) => {
    await shows(page, "Waiting for you", "Who reads the file?");
    await approveEverything(server, project.root, BRIEF);
    await shows(page, "no run has been started");
    const loggedOut = { exit: 1, stdout: "Not logged in" };
    agent.amend({ "tester:amounts": loggedOut, "tester:quoting": loggedOut, "tester:dates": loggedOut });
    await runToEnd();
    await page.getByRole("link", { name: "Run failed" }).click();
    await shows(page, "Log the agent in");
    await hides(page, "In progress");
  });

  await step(
    "the graph shows the attempt and step of tasks that run side by side, until the run is killed",
    async (page) => {
      const hang = hangOnce(project);
      const held = (id: string) => ({ [`tester:${id}`]: { ...script()[`tester:${id}`], shell: hang.command(id) } });
      agent.amend({ ...held("amounts"), ...held("quoting"), ...held("dates") });
      await openView(page, "Projects");
      const running = server.data("run", { project_id }).catch(() => {});
      const sleepers = await Promise.all(["amounts", "quoting", "dates"].map(hang.reached));
      await page.getByText("Attempt 1: the tester is writing the tests").nth(3).waitFor();
      assert.match(await text(page, ".graph"), /(In progress.*){3}Waits for amounts, quoting/);
      await assertSound(page);
      await server.kill("SIGKILL");
      for (const pid of sleepers) Deno.kill(pid, "SIGKILL");
      await running;
      await shows(page, "Run interrupted", "Attempt 1, stopped while the tester");
      await hides(page, "In progress");
      await openView(page, "Overview");
      await shows(page, "Run interrupted");
    },
  );

  await runToEnd();
  await step("the review goes from the spec to each task's proof and diff", review);

  await step(
    "the report holds the same on a dark phone, and names its branch, commit and time",
    async (page) => {
      assert.match(
        await text(page, ".origin"),
        new RegExp(`\\d\\d:\\d\\d .+ on branch main at commit ${start.slice(0, 8)}$`),
      );
      await review(page);
      await openTask(page, "Format amounts");
      await assertWholeWordsInLargeText(page);
    },
    await report("."),
    { ...PHONE, colorScheme: "dark", offline: true },
  );

  await step("the keyboard reaches a task from the spec, its diff and the next task", async (page) => {
    await shows(page, "Format amounts");
    await tabAndEnter(page, "Format amounts");
    await page.locator("article:focus", { hasText: "export function currencyOf" }).waitFor();
    await tabAndEnter(page, "export/amounts.mjs");
    await hides(page, "export function currencyOf");
    await tabAndEnter(page, "Next: Quote fields");
    await page.locator("article:focus", { hasText: "a comma is quoted" }).waitFor();
  }, `${url}#/projects`);

  agent.amend({
    "implementer:dates": RIGHT_DATES,
    "reviewer:dates": INVOICE_EXPORT.reviewer,
    "reviewer:download": INVOICE_EXPORT.reviewer,
    reviewer: { output: { verdict: "FAIL", findings: ["Nothing is sent by email"] } },
  });
  server = await connect();
  await server.data("reset_task", { project_id, task_id: "dates" });
  await runToEnd();
  await project.git("switch", "--quiet", "--create", "records");
  await project.git("add", "--all");
  await project.git("commit", "--quiet", "--message", "Keep the project");
  await project.git("clone", "--quiet", "--no-local", "--single-branch", ".", "../clone");

  await step("a clone's report of the finished project is approved, and marks what was not built", async (page) => {
    await shows(page, "1 spec section not built", "The final review failed");
    await openView(page, "Projects");
    await shows(
      page,
      "Plan approved",
      "4 of 4 approved · 3 built",
      "Review of the whole change",
      "Nothing is sent by email",
    );
    await shows(page, "The commits are not in this clone");
    assert.match(await text(page, ".section summary"), /Download Built Email delivery Not built$/);
    await assertSound(page);
  }, await report("../clone", { MANIFESTATION_HOME: `${project.outer}/elsewhere` }));

  await step("a project that is not on the branch, or is mistyped, is not replaced by another", async (page) => {
    await shows(page, "Format amounts");
    await project.git("switch", "--quiet", "main");
    await server.data("start_project", { brief: "Import payments", repo_path: project.root });
    await shows(page, "Import payments", "Not on this branch", `“${project_id}” on main`);
    await hides(page, "Agent calls");
    await assertSound(page);
    await page.getByRole("link", { name: "Import payments" }).click();
    await shows(page, "Agent calls");
    await page.goto(`${page.url()}/nothing`);
    await shows(page, "The plan has no task nothing");
    await page.goto(`${url}#/projects/mistyped`);
    await shows(page, "“mistyped” on main");
  }, `${url}#/projects`);
}

Deno.test(
  "the review page, on a parallel run",
  { ignore },
  (t) =>
    withScratch(
      FLAVOUR,
      (project) => withBrowser((browser) => withDashboard(project, (url) => steps(t, project, browser, url))),
    ),
);
