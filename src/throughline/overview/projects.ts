// manifestation's projects. Its code brings a schema library with it, so it is loaded only where there are some.
import type { ProjectView, Review, TaskView } from "../../manifestation/mod.ts";
import type { Problem } from "../events/problems.ts";
import { hasProjects, repositoryOf } from "../project.ts";

export interface TaskDetail extends TaskView {
  /** Its `step` in words. */
  activity: string | null;
}

export interface ProjectDetail extends ProjectView {
  tasks: TaskDetail[];
}

type Summarized = "id" | "brief" | "phase" | "running" | "interrupted" | "last_run" | "cost_usd" | "next" | "questions";

export interface ProjectSummary extends Pick<ProjectView, Summarized> {
  tasks: (Pick<TaskView, "id" | "title" | "status" | "step" | "attempts"> & { lastFinding?: string })[];
  /** How many sections of the spec the plan leaves out. */
  uncovered: number;
  finalVerdict?: Review["verdict"];
}

const OUTPUT_CHARACTERS = 20_000;

export async function readProjects(root: string, problems: Problem[]): Promise<ProjectSummary[]> {
  if (!hasProjects(repositoryOf(root))) return [];
  const { projects, broken } = await (await import("../../manifestation/mod.ts")).readProjects(repositoryOf(root));
  for (const { problem } of broken) problems.push({ source: "manifestation", message: problem });
  return projects.map(summarize);
}

function summarize(project: ProjectView): ProjectSummary {
  const { id, brief, phase, running, interrupted, last_run, cost_usd, next, questions, tasks, spec } = project;
  return {
    ...{ id, brief, phase, running, interrupted, last_run, cost_usd, next, questions },
    tasks: tasks.map(({ id, title, status, step, attempts, history }) => (
      { id, title, status, step, attempts, lastFinding: history.at(-1)?.findings[0]?.split("\n")[0] }
    )),
    uncovered: tasks.length > 0 ? spec.filter(({ covered_by }) => covered_by.length === 0).length : 0,
    finalVerdict: project.final_review?.verdict,
  };
}

export async function readProjectDetail(root: string, id: string): Promise<ProjectDetail | undefined> {
  const { readProjects, STEP_DESCRIPTIONS } = await import("../../manifestation/mod.ts");
  const [project] =
    (await readProjects(repositoryOf(root), { only: id, outputCharacters: OUTPUT_CHARACTERS })).projects;
  return project &&
    {
      ...project,
      tasks: project.tasks.map((task) => ({ ...task, activity: task.step && STEP_DESCRIPTIONS[task.step] })),
    };
}
