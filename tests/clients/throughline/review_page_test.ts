// One project is followed in the browser from its interview to its end, through a parallel run.
import type { Page } from "playwright-core";
import { assert } from "../../support/assert.ts";
import { HOSTILE, HOSTILE_SHOWN } from "../../support/full_project.ts";
import { BRIEF, INVOICE_EXPORT, pathWithNode, RIGHT_DATES } from "../../support/invoice_export.ts";
import { commitFiles, hangOnce } from "../../support/manifestation.ts";
import { assertSound, assertWholeWordsInLargeText, DARK_PHONE, pageTest } from "../../support/page.ts";
import { hides, openArticle, openView, shows, tabAndEnter } from "../../support/page_actions.ts";
import { approveEverything, ScriptedAgent } from "../../support/scripted_agent.ts";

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

const openTask = (page: Page, name: string) => openArticle(page, ".graph", name);

async function review(page: Page) {
  await page.getByRole("link", { name: "Format dates" }).waitFor();
  assert.match(await text(page, "a.row:has-text('Blocked task')"), /3 attempts · Not GREEN/);
  await page.getByRole("link", { name: "Format dates" }).click();
  await shows(page, "toUTCString", "which has not landed");
  assert.match(await text(page, ".attempt.bad"), /^Attempt 3 Blocked here Not GREEN/);
  assert.match(await text(page, ".attempt.plain"), /^Attempt 2 .*TODO.* Attempt 1 Not GREEN/);
  assert.match(await text(page, ".run h4"), /Failed After the change · exit 1$/);
  // Only attempt 2 came as far as the quality commands, and passed one of them.
  assert.equal(await page.locator(".task :is(.badge.good, .checks)").count(), 0);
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

pageTest("the review page, on a parallel run", async ({ project, url, step, writeReport }) => {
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

  await step("a project that waits for the user, or whose agent is logged out, needs attention", url, async (page) => {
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

  await step("the graph shows each parallel task's attempt and step, until the run is killed", url, async (page) => {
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
  });

  await runToEnd();
  await step("the review goes from the spec to each task's proof and diff", url, review);

  await step("the report holds the same, and names its branch, commit and time", await writeReport(), async (page) => {
    await shows(page, "Report made");
    assert.match(
      await text(page, ".origin"),
      new RegExp(`\\d\\d:\\d\\d .+ on branch main at commit ${start.slice(0, 8)}$`),
    );
    await review(page);
    await openTask(page, "Format amounts");
    await assertWholeWordsInLargeText(page);
  }, { ...DARK_PHONE, offline: true });

  await step(
    "the keyboard reaches a task from the spec, its diff and the next task",
    `${url}#/projects`,
    async (page) => {
      await shows(page, "Format amounts");
      await tabAndEnter(page, "Format amounts");
      await page.locator("article:focus", { hasText: "export function currencyOf" }).waitFor();
      await tabAndEnter(page, "export/amounts.mjs");
      await hides(page, "export function currencyOf");
      await tabAndEnter(page, "Next: Quote fields");
      await page.locator("article:focus", { hasText: "a comma is quoted" }).waitFor();
    },
  );

  agent.amend({
    "implementer:dates": RIGHT_DATES,
    "reviewer:dates": INVOICE_EXPORT.reviewer,
    "reviewer:download": INVOICE_EXPORT.reviewer,
    reviewer: { output: { verdict: "FAIL", findings: ["Nothing is sent by email"] } },
  });
  server = await connect();
  await server.data("reset_task", { project_id, task_id: "dates" });
  await step(
    "a reset task's test runs are marked as earlier",
    `${url}#/projects/${project_id}/dates`,
    (page) => shows(page, "After the change · exit 1 · from an earlier attempt"),
  );
  await runToEnd();
  await project.git("switch", "--quiet", "--create", "records");
  await project.git("add", "--all");
  await project.git("commit", "--quiet", "--message", "Keep the project");
  await project.git("clone", "--quiet", "--no-local", "--single-branch", ".", "../clone");

  const cloneReport = await writeReport("../clone", { MANIFESTATION_HOME: `${project.outer}/elsewhere` });
  await step(
    "a clone's report of the finished project is approved, and marks what was not built",
    cloneReport,
    async (page) => {
      await shows(page, "1 spec section not built", "The final review failed");
      await openView(page, "Projects");
      await shows(
        page,
        "Plan approved",
        "4 of 4 approved · 3 built",
        "Review of the whole change",
        "Nothing is sent by email",
      );
      await shows(page, "The commits are not in this clone", "Its proofs were not made in this checkout");
      assert.match(await text(page, ".section summary"), /Download Built Email delivery Not built$/);
      await assertSound(page);
    },
  );

  await step("a failed final review needs attention until the branch is merged", url, async (page) => {
    await shows(page, "Review failed", "Nothing is sent by email");
    await project.git("merge", "--quiet", "--no-edit", `manifestation/${project_id}`);
    await shows(page, "Nothing needs attention");
  });

  await step("a task that is only marked as done is not shown as proven", `${url}#/projects`, async (page) => {
    await shows(page, "2 tests went from failing to passing");
    await hides(page, "not made in this checkout");
    const file = `.manifestation/${project_id}/state.json`;
    const state = JSON.parse(project.read(file));
    for (const progress of state.progress) progress.proof = null;
    project.write(file, JSON.stringify(state));
    await shows(page, "It is marked as done, but has no proof", "Plan not approved");
    await project.git("restore", file);
  });

  await step(
    "a package of the repository has the project's events, as it has the project",
    `${await writeReport("export")}#/timeline`,
    (page) => shows(page, "project.done"),
  );

  await step(
    "no other project replaces one that is mistyped or not on the branch",
    `${url}#/projects`,
    async (page) => {
      await shows(page, "Format amounts");
      await project.git("switch", "--quiet", "main");
      await server.data("start_project", { brief: "Import payments", repo_path: project.root });
      await shows(page, "Import payments", "Not on this branch", `“${project_id}” on main`);
      await hides(page, "Agent calls");
      await assertSound(page);
      await page.getByRole("link", { name: "Import payments" }).click();
      await shows(page, "Agent calls");
      await page.waitForURL(/import-payments/);
      await page.goto(`${page.url()}/nothing`);
      await shows(page, "The plan has no task nothing");
      await page.goto(`${url}#/projects/mistyped`);
      await shows(page, "“mistyped” on main");
    },
  );
});
