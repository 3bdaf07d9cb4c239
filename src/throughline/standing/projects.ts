// manifestation's projects. Its code brings a schema library with it, so it is loaded only where there are some.
import type { ProjectView, TaskView } from "../../manifestation/mod.ts";
import type { Problem } from "../events/problems.ts";
import { hasProjects, repositoryOf } from "../project.ts";

export type { ProjectView as ProjectDetail, TaskView as TaskDetail };

export interface ProjectSummary
  extends Pick<ProjectView, "id" | "brief" | "phase" | "running" | "interrupted" | "cost_usd" | "next"> {
  /** Those of the interview that await an answer. */
  questions: string[];
  /** Why the last run stopped, if that was an error. */
  error?: string;
  tasks: (Pick<TaskView, "id" | "title" | "status" | "step" | "attempts"> & { lastFinding?: string })[];
}

const OUTPUT_CHARACTERS = 20_000;

export async function readProjects(root: string, problems: Problem[]): Promise<ProjectSummary[]> {
  if (!hasProjects(repositoryOf(root))) return [];
  const { projects, broken } = await (await import("../../manifestation/mod.ts")).readProjects(repositoryOf(root));
  for (const { problem } of broken) problems.push({ source: "manifestation", message: problem });
  return projects.map(({ id, brief, phase, running, interrupted, cost_usd, next, questions, tasks, last_run }) => ({
    id,
    brief,
    phase,
    running,
    interrupted,
    cost_usd,
    next,
    questions,
    error: last_run?.stopped === "error" && !running && !interrupted ? last_run.reason.split("\n")[0] : undefined,
    tasks: tasks.map(({ id, title, status, step, attempts, findings }) => (
      { id, title, status, step, attempts, lastFinding: findings.at(-1)?.split("\n")[0] }
    )),
  }));
}

export async function readProjectDetail(root: string, id: string): Promise<ProjectView | undefined> {
  const { readProjects } = await import("../../manifestation/mod.ts");
  return (await readProjects(root, { only: id, outputCharacters: OUTPUT_CHARACTERS })).projects[0];
}
