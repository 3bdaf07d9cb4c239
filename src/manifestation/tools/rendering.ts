// Replies as text for a terminal.
import { columns, outline } from "../../shared/cli/output.ts";
import { oneLine } from "../../shared/values.ts";
import { describeCounts } from "../model/proof.ts";
import { describeSpending, type Spending } from "../model/spending.ts";
import { renderPlan } from "../project/pages.ts";
import type { Plan } from "../model/plan.ts";
import type { TaskSummary } from "../project/views.ts";

interface Reply {
  project_id: string;
  phase: string;
  next: string;
  next_offset?: number;
}

type Totals = Spending & { agent_calls: number };

interface Status extends Reply {
  questions?: string[];
  spec: { approved: number; total: number };
  plan_approved: boolean;
  totals: Totals & { tasks: number; done: number };
  running: boolean;
  in_hand: { id: string; step: string }[];
  tasks: TaskSummary[];
  task?: object;
}

interface Listing {
  projects: { project_id: string; repo_path: string; phase: string | null; problem?: string }[];
  next: string;
  next_offset?: number;
}

export function renderPlanReply(data: Reply & Plan): string {
  const [title, _note, ...rest] = renderPlan(data.project_id, data).split("\n\n");
  return `${[title, ...rest].join("\n\n")}\nNext: ${data.next}`;
}

export function renderRun(
  data: Reply & Totals & { stopped: string | null; reason: string; tasks: TaskSummary[] },
): string {
  return lines(
    `Stopped: ${data.stopped}. ${data.reason}`,
    `This run: ${describeSpending(data.agent_calls, data)}`,
    taskTable(data),
    `Next: ${data.next}`,
  );
}

export function renderStatus(data: Status): string {
  const { spec, totals } = data;
  const inHand = data.in_hand.map(({ id, step }) => `${id}: ${step}`).join(", ");
  return lines(
    `${data.project_id}: ${data.phase}${data.running ? `, running (${inHand || "starting"})` : ""}`,
    ...(data.questions ?? []).map((question) => `  - ${question}`),
    spec.total > 0 && `Spec: ${spec.approved} of ${spec.total} chunks approved`,
    totals.tasks > 0 &&
      `Plan: ${data.plan_approved ? "approved" : "not approved"}, ${totals.done} of ${totals.tasks} tasks done`,
    `So far: ${describeSpending(totals.agent_calls, totals)}`,
    data.task ? outline(data.task).join("\n") : taskTable(data),
    `Next: ${data.next}`,
  );
}

export function renderProjects({ projects, next, next_offset }: Listing): string {
  const rows = projects.map((
    project,
  ) => [project.project_id, project.phase ?? "-", project.repo_path, project.problem ?? ""]);
  return lines(columns(rows, ""), next_offset !== undefined && `More: --offset ${next_offset}`, `Next: ${next}`);
}

function taskTable({ tasks, next_offset }: { tasks: TaskSummary[]; next_offset?: number }): string {
  const rows = tasks.map(({ id, status, step, title, proof }) => {
    const green = proof?.green_counts ? `GREEN ${describeCounts(proof.green_counts)}` : "no tests";
    const proven = proof?.red ? `RED ${proof.red_kind}; ${green}; replay ${proof.replay}` : `no RED; ${green}`;
    return [id, status, oneLine(title), proof ? proven : step ? `step: ${step}` : ""];
  });
  const findings = tasks.filter(({ status }) => status !== "DONE")
    .flatMap(({ id, findings }) => findings.map((finding) => `  ${id}: ${finding.split("\n")[0]}`));
  return lines(columns(rows), ...findings, next_offset !== undefined && `  More: status --offset ${next_offset}`);
}

function lines(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join("\n");
}
