// plan.md, and the parts from which the project's pages are put together.
import { codeSpan } from "../../shared/markdown.ts";
import { oneLine } from "../../shared/values.ts";
import { taskGraph } from "../model/graph.ts";
import type { Plan } from "../model/plan.ts";

export type Fact = [label: string, value: string | undefined];

/** Holds no progress, so that it changes only when the plan does. */
export function renderPlan(id: string, plan: Plan): string {
  const graph = taskGraph(plan.tasks);
  return page(
    `# Plan for ${id}`,
    "This page is a rendering. An edit to it stops `run`, and the next `make_plan` takes the edit as feedback.",
    facts([
      ["Quality commands, run after every task", codeSpans(plan.quality_commands) || "none"],
      ["Setup command, run in each workspace", plan.setup_command ? codeSpan(plan.setup_command) : "none"],
      ["Ignored files that each workspace gets, and agents can read", codeSpans(plan.copy_files)],
      ["Test commands", plan.parallel_tests ? "may run at the same time" : undefined],
    ]),
    ...plan.tasks.length > 1
      ? [
        "## Order",
        "A task starts once those that it waits for are DONE. Tasks that do not wait for each other run side by side.",
        facts([...graph].map(([id, needs]) => [id, needs.length > 0 ? `after ${needs.join(", ")}` : "at once"])),
      ]
      : [],
    ...plan.tasks.flatMap((task) => [
      `## ${task.id}: ${oneLine(task.title)}`,
      task.body.trim(),
      facts([
        ["Kind", task.kind === "tdd" ? "tdd" : `${task.kind} (no RED: no test has to fail first)`],
        ["Test command", task.test_command ? codeSpan(task.test_command) : "none"],
        ["Test files", codeSpans(task.test_files)],
        ["Shared files, which both writers may change", codeSpans(task.shared_files)],
        ["May rewrite the tests of", task.supersedes.join(", ")],
        ["May remove these tests", codeSpans(task.removes_tests)],
        ["Covers", task.covers.join(", ")],
      ]),
    ]),
  );
}

export function codeSpans(texts: readonly string[] = []): string {
  return texts.map(codeSpan).join(", ");
}

/** A list of the facts that have a value. */
export function facts(rows: readonly Fact[]): string {
  return rows.filter(([, value]) => value).map(([label, value]) => `- ${label}: ${value}`).join("\n");
}

export function page(...blocks: (string | false)[]): string {
  return `${blocks.filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n")}\n`;
}
