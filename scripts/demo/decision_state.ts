import { outline } from "../../src/shared/cli/output.ts";
import type { Scratch } from "../../tests/support/scratch.ts";
import { chapter, exhibit, step } from "./narration.ts";

const NAME = "decision-state";
const SOURCE = "forecast/cache.js";

export default async function demoDecisionState(project: Scratch): Promise<void> {
  chapter(`${NAME}: what was decided, what failed, and which reasons no longer hold`);
  project.write(SOURCE, "export const MAX_AGE_HOURS = 24;\n");
  const server = await project.connect(NAME);
  await server.data("update_state", { append: { constraints: "The tide forecast must work with no signal" } });
  step("An agent notes a constraint.");

  const first = await server.data("record_decision", {
    title: "Fetch the tide forecast on every view",
    decision: "Ask the forecast service each time, so that heights are always fresh.",
  });
  await server.data("reflect_outcome", {
    decision_id: first.id,
    outcome: "failure",
    summary: "The chart was blank at sea",
    lessons: "Try every screen in flight mode",
  });
  step(`It records ${first.id}, and later that it failed.`);

  const second = await server.data("record_decision", {
    title: "Cache a day of the tide forecast",
    decision: "Keep the last forecast on the device, and refresh it when there is a signal.",
    rationale: "Tides are predictable, so a forecast that is a day old is still right.",
    alternatives: [{ option: "Ship a year of tables", reason: "too large for every harbour" }],
    files: "forecast/",
    applies_when: ["the chart is blank at sea", "heights look out of date"],
    supersedes: first.id,
    evidence_context: {
      summary: "The cache already has an age limit",
      sources: [{ path: SOURCE, excerpt: "MAX_AGE_HOURS = 24", verification_status: "verified_by_agent" }],
      findings: [{ text: "Entries live for one day", source_refs: SOURCE, confidence: "high" }],
      limitations: "Storm surges were not considered",
    },
  });
  await server.close();
  step("A second decision supersedes the first, with evidence that the server checks against the file.");
  exhibit(String(second.brief_path), project.read(String(second.brief_path)));

  project.write(SOURCE, "export const MAX_AGE_HOURS = 1;\n");
  console.log();
  step(`Someone edits ${SOURCE}. A new process is then asked about two tasks.`);
  const later = await project.connect(NAME);
  for (const task of ["Refresh the tide forecast more often", "Translate the billing emails into Welsh"]) {
    exhibit(`get_task_context, "${task}"`, outline(await later.data("get_task_context", { task })).join("\n"));
  }
  exhibit(`${NAME} check`, (await project.run(NAME, ["check"])).stdout);

  await later.data("revise_decision", {
    id: second.id,
    title: "Cache an hour of the tide forecast",
    reconfirm: true,
    reason: "Surges make a day too long",
  });
  step("The agent reads the file, then corrects and reconfirms the decision under the same id.");
  exhibit(`${NAME} check`, (await project.run(NAME, ["check"])).stdout);

  const { id } = await later.data("record_decision", { title: "A customer's private berth", decision: "Not for git" });
  exhibit(
    "forget, for a record that should never have been written",
    outline(await later.data("forget", { id })).join("\n"),
  );
  await later.close();
  exhibit("What git sees", await project.git("status", "--short", "--untracked-files=all", ".claude-state"));
}
