// Keeps up to `jobs` tasks in hand, each as soon as those that it depends on are DONE.
import type { Task } from "../model/plan.ts";
import { readyTasks, type State } from "../model/state.ts";
import type { Budget } from "./budget.ts";

export interface Schedule {
  /** The project's state, which the jobs change as they go. */
  state: Readonly<State>;
  /** The tasks that this run is for. */
  tasks: readonly Task[];
  jobs: number;
  budget: Pick<Budget, "close" | "jobs">;
  /** Called before more tasks are started. If it throws, the tasks in hand are finished and no others begin. */
  beforeStarting(): Promise<void>;
  workOn(task: Task, workspace: string): Promise<void>;
}

/** Returns when no task can go on. After an error it waits for the other jobs to stop, then throws the first. */
export async function runJobs({ state, tasks, jobs, budget, beforeStarting, workOn }: Schedule): Promise<void> {
  const inHand = new Map<Task, { workspace: string; ended: Promise<void> }>();
  const errors: unknown[] = [];

  function start(task: Task): void {
    // A workspace that holds a writer's uncommitted files stays with that task.
    const held = new Map(state.progress.map(({ task_id, work }) => [task_id, work?.uncommitted?.workspace]));
    const taken = [...held.values(), ...[...inHand.values()].map(({ workspace }) => workspace)];
    const workspace = held.get(task.id) ?? firstFreeWorkspace(taken);
    const ended = workOn(task, workspace).catch((error) => {
      errors.push(error);
      budget.close(error);
    }).finally(() => inHand.delete(task));
    inHand.set(task, { workspace, ended });
  }

  for (;;) {
    await beforeStarting().catch((error) => errors.push(error));
    const waiting = errors.length > 0
      ? []
      : readyTasks(state).filter((task) => tasks.includes(task) && !inHand.has(task));
    for (const task of waiting.slice(0, jobs - inHand.size)) start(task);
    budget.jobs = inHand.size;
    if (inHand.size === 0) break;
    await Promise.race([...inHand.values()].map(({ ended }) => ended));
  }
  if (errors.length > 0) throw errors[0];
}

function firstFreeWorkspace(taken: readonly (string | undefined)[]): string {
  for (let number = 1;; number++) if (!taken.includes(`agent-${number}`)) return `agent-${number}`;
}
