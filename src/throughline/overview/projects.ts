// manifestation's projects. Its code brings a schema library with it, so it is loaded only where there are some.
import type { ProjectView, Review, Step, TaskView } from "../../manifestation/mod.ts";
import type { Problem } from "../events/problems.ts";
import { hasProjects, repositoryOf } from "../project.ts";
import { gitOutput } from "./git.ts";

export interface TaskDetail extends TaskView {
  /** Its `step` in words. */
  activity: string | null;
  /** The steps that its work has been through since it last changed. The result of any other is of earlier work. */
  stepsTaken: Step[];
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
  /** What a failed final review found, for as long as the project's branch waits to be merged. */
  openFindings: string[];
}

const OUTPUT_CHARACTERS = 20_000;

export async function readProjects(root: string, problems: Problem[]): Promise<ProjectSummary[]> {
  if (!hasProjects(repositoryOf(root))) return [];
  const { projects, broken } = await (await import("../../manifestation/mod.ts")).readProjects(repositoryOf(root));
  for (const { problem } of broken) problems.push({ source: "manifestation", message: problem });
  return await Promise.all(projects.map((project) => summarize(root, project)));
}

async function summarize(root: string, project: ProjectView): Promise<ProjectSummary> {
  const { id, brief, phase, running, interrupted, last_run, cost_usd, next, questions, tasks, spec } = project;
  return {
    ...{ id, brief, phase, running, interrupted, last_run, cost_usd, next, questions },
    tasks: tasks.map(({ id, title, status, step, attempts, history }) => (
      { id, title, status, step, attempts, lastFinding: history.at(-1)?.findings[0]?.split("\n")[0] }
    )),
    uncovered: tasks.length > 0 ? spec.filter(({ covered_by }) => covered_by.length === 0).length : 0,
    finalVerdict: project.final_review?.verdict,
    openFindings: await openFindings(root, project),
  };
}

async function openFindings(root: string, { phase, branch, final_review }: ProjectView): Promise<string[]> {
  if (phase !== "DONE" || final_review?.verdict !== "FAIL") return [];
  return await gitOutput(root, ["branch", "--list", "--no-merged", "HEAD", branch]) ? final_review.findings : [];
}

export async function readProjectDetail(root: string, id: string): Promise<ProjectDetail | undefined> {
  const { readProjects, STEP_DESCRIPTIONS } = await import("../../manifestation/mod.ts");
  const [project] =
    (await readProjects(repositoryOf(root), { only: id, outputCharacters: OUTPUT_CHARACTERS })).projects;
  if (!project) return undefined;
  const tasks = project.tasks.map((task) => ({
    ...task,
    activity: task.step && STEP_DESCRIPTIONS[task.step],
    stepsTaken: stepsTaken(task, Object.keys(STEP_DESCRIPTIONS) as Step[]),
  }));
  return { ...project, tasks };
}

/** `steps` are in the order in which a task takes them. */
function stepsTaken({ status, step, history }: TaskView, steps: Step[]): Step[] {
  if (status === "DONE") return steps;
  if (step) return steps.slice(0, steps.indexOf(step));
  const failedAt = status === "BLOCKED" ? history.at(-1)?.step : undefined;
  // Work that failed to land or to replay has been moved onto other commits.
  if (!failedAt || failedAt === "land" || failedAt === "replay") return [];
  return steps.slice(0, steps.indexOf(failedAt) + 1);
}
