// plan.md and report.md.
import { codeSpan } from "../../shared/markdown.ts";
import { oneLine } from "../../shared/values.ts";
import { branchOf } from "./next.ts";
import type { Project } from "./project.ts";
import type { Plan, Task } from "../model/plan.ts";
import { EXIT_CODE_ONLY, progressOf, type Proof } from "../model/state.ts";

/** Holds no progress, so that it changes only when the plan does. */
export function renderPlan(id: string, plan: Plan): string {
  return page(
    `# Plan for ${id}`,
    "This page is a rendering. An edit to it stops `run`, and the next `make_plan` takes the edit as feedback.",
    facts([
      ["Quality commands, run after every task", plan.quality_commands.map(codeSpan).join(", ") || "none"],
      ["Setup command, run in each replay worktree", plan.setup_command ? codeSpan(plan.setup_command) : "none"],
    ]),
    ...plan.tasks.flatMap((task) => [
      `## ${task.id}: ${oneLine(task.title)}`,
      task.body.trim(),
      facts([
        ["Kind", task.kind === "tdd" ? "tdd" : `${task.kind} (no RED: no test has to fail first)`],
        ["Test command", task.test_command ? codeSpan(task.test_command) : "none"],
        ["Test files", task.test_files.map(codeSpan).join(", ")],
        ["Shared files, which both writers may change", task.shared_files.map(codeSpan).join(", ")],
        ["May rewrite the tests of", task.supersedes.join(", ")],
        ["Covers", task.covers.join(", ")],
      ]),
    ]),
  );
}

export function renderReport(project: Project): string {
  const { id, state, chunks } = project;
  const tasks = state.plan?.tasks ?? [];
  const commits = (task: Task): string => {
    const { red, green } = progressOf(state, task.id).proof ?? {};
    return `${task.id} (${[red, green].flatMap((commit) => commit?.slice(0, 12) ?? []).map(codeSpan).join(" → ")})`;
  };
  const failing = state.baseline?.runs.filter(({ exit_code }) => exit_code !== 0) ?? [];
  return page(
    `# Report on ${id}`,
    state.brief.trim().replace(/^/gm, "> "),
    facts([
      ["Branch", `${codeSpan(branchOf(project))}, neither pushed nor merged`],
      ["Agent calls", `${state.agent_calls}, costing $${state.cost_usd?.toFixed(2)} as the agent reported it`],
      ["Quality commands", state.plan?.quality_commands.map(codeSpan).join(", ") || "none"],
      ["Already failing before the work began", failing.map(({ command }) => codeSpan(command)).join(", ")],
    ]),
    "## From spec to commits",
    facts(chunks.map((chunk) => [
      `${chunk.title} (${codeSpan(chunk.id)})`,
      tasks.filter(({ covers }) => covers.includes(chunk.id)).map(commits).join(", ") || "no task covers it",
    ])),
    ...tasks.flatMap((task) => {
      const { proof, history } = progressOf(state, task.id);
      return [
        `## ${task.id}: ${oneLine(task.title)}`,
        facts([
          ["Command", task.test_command ? codeSpan(task.test_command) : "none"],
          ...proof ? proofFacts(proof) : [],
          ["Attempts", String(history.length)],
          ...history.flatMap(({ number, findings }) =>
            findings.map((finding): Fact => [`Finding in attempt ${number}`, oneLine(finding)])
          ),
        ]),
      ];
    }),
  );
}

export function describeCounts(counts: Proof["green_counts"]): string {
  if (counts === null || counts === EXIT_CODE_ONLY) return EXIT_CODE_ONLY;
  return `${counts.passed} passed, ${counts.failed} failed${counts.skipped ? `, ${counts.skipped} skipped` : ""}`;
}

function proofFacts(proof: Proof): Fact[] {
  const red = proof.red &&
    `${codeSpan(proof.red)}, exit ${proof.red_exit_code}, ${describeCounts(proof.red_counts)}, kind ${proof.red_kind}`;
  const green = proof.green_exit_code === null
    ? "no test command"
    : `exit ${proof.green_exit_code}, ${describeCounts(proof.green_counts)}`;
  return [
    ["Base", codeSpan(proof.base)],
    ["RED", red ?? "none, as approved"],
    ["GREEN", `${codeSpan(proof.green)}, ${green}`],
    ["Replay", proof.replay],
  ];
}

type Fact = [label: string, value: string];

function facts(rows: Fact[]): string {
  return rows.filter(([, value]) => value).map(([label, value]) => `- ${label}: ${value}`).join("\n");
}

function page(...blocks: string[]): string {
  return `${blocks.filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n")}\n`;
}
