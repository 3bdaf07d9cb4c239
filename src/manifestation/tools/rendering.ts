// Replies as text for a terminal.
import { counted, dollars } from "../../shared/amounts.ts";
import { columns, outline } from "../../shared/cli/output.ts";
import { oneLine } from "../../shared/values.ts";
import { describeCounts, renderPlan } from "../project/pages.ts";
import type { Plan } from "../model/plan.ts";
import type { TaskSummary } from "../project/views.ts";

interface Reply {
  project_id: string;
  phase: string;
  next: string;
  next_offset?: number;
}

interface Spending {
  agent_calls: number;
  cost_usd: number | null;
}

interface Status extends Reply {
  questions?: string[];
  spec: { approved: number; total: number };
  plan_approved: boolean;
  totals: Spending & { tasks: number; done: number };
  running: boolean;
  step: string | null;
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
  data: Reply & Spending & { stopped: string | null; reason: string; tasks: TaskSummary[] },
): string {
  return lines(
    `Stopped: ${data.stopped}. ${data.reason}`,
    `This run: ${spending(data)}`,
    taskTable(data),
    `Next: ${data.next}`,
  );
}

export function renderStatus(data: Status): string {
  const { spec, totals } = data;
  return lines(
    `${data.project_id}: ${data.phase}${data.running ? `, running (${data.step ?? "starting"})` : ""}`,
    ...(data.questions ?? []).map((question) => `  - ${question}`),
    spec.total > 0 && `Spec: ${spec.approved} of ${spec.total} chunks approved`,
    totals.tasks > 0 &&
      `Plan: ${data.plan_approved ? "approved" : "not approved"}, ${totals.done} of ${totals.tasks} tasks done`,
    `So far: ${spending(totals)}`,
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
  const rows = tasks.map(({ id, status, title, proof }) => {
    const green = proof?.green_counts ? `GREEN ${describeCounts(proof.green_counts)}` : "no tests";
    const proven = proof?.red ? `RED ${proof.red_kind}; ${green}; replay ${proof.replay}` : `no RED; ${green}`;
    return [id, status, oneLine(title), proof ? proven : ""];
  });
  const findings = tasks.filter(({ status }) => status !== "DONE")
    .flatMap(({ id, findings }) => findings.map((finding) => `  ${id}: ${finding.split("\n")[0]}`));
  return lines(columns(rows), ...findings, next_offset !== undefined && `  More: status --offset ${next_offset}`);
}

function spending({ agent_calls, cost_usd }: Spending): string {
  return `${counted(agent_calls, "agent call")}, ${cost_usd === null ? "cost unknown" : dollars(cost_usd)}`;
}

function lines(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join("\n");
}
