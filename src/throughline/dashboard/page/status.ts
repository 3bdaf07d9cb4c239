// The words for the state of a project, a task and a decision, which several views show.
import type { ProjectDetail, ProjectSummary, RecordSummary, TaskDetail } from "../api_types.ts";

/** Why an unfinished project is not moving. */
export interface Halt {
  tone: "bad" | "warn";
  kind: string;
  reason: string;
}

const WAITS: Record<string, string> = {
  submit_answers: "The interview needs your answers.",
  next_spec_chunk: "The spec needs your approval.",
  make_plan: "It needs a plan.",
  approve_plan: "The plan needs your approval on this machine.",
};

/** None for a project that only waits for a BLOCKED task, which tells its own reason. */
export function haltOf(project: ProjectSummary | ProjectDetail): Halt | undefined {
  const { running, interrupted, next, last_run, questions } = project;
  if (running || !next) return undefined;
  const wait = WAITS[next.tool];
  if (wait) return { tone: "warn", kind: "Waiting for you", reason: [wait, ...questions].join(" ") };
  if (interrupted) {
    return { tone: "bad", kind: "Run interrupted", reason: "The run's process ended before it had finished." };
  }
  if (last_run?.stopped === "error") return { tone: "bad", kind: "Run failed", reason: last_run.reason };
  if (next.tool === "reset_task") return undefined;
  return last_run && last_run.stopped !== "blocked" && last_run.stopped !== "done"
    ? { tone: "warn", kind: "Run stopped", reason: last_run.reason }
    : { tone: "warn", kind: "Waiting for you", reason: "Its tasks are ready, and no run has been started." };
}

/** A task that was begun is only in progress while its project's run is alive. */
export function taskStatus({ status }: Pick<TaskDetail, "status">, { running }: { running: boolean }): string {
  return status === "IN_PROGRESS" && !running ? "STOPPED" : status;
}

const STALE_PHRASES = { missing: "is missing", changed: "has changed", moved: "has moved" };

export function staleSentence({ path, reason, moved_to }: NonNullable<RecordSummary["stale"]>[number]): string {
  return `${path} ${STALE_PHRASES[reason]}${moved_to ? ` to ${moved_to}` : ""}`;
}

export function staleLabel({ stale, source_path }: RecordSummary): string {
  return stale?.some(({ path }) => path === source_path) ? "Outdated import" : "Stale evidence";
}
