// All that a run tells the outside: checkpoints in state.json, events, logs, progress and warnings.
import { dirname } from "node:path";
import { createFile } from "../../shared/storage/atomic_write.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { ensureFolder, removeIfPresent } from "../../shared/storage/folders.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { Usage } from "../agents/agent.ts";
import type { Progress } from "../model/progress.ts";
import { addSpending } from "../model/spending.ts";
import { progressOf, type State } from "../model/state.ts";
import { logEvent, type Page, type Project, projectPath, saveProject } from "../project/project.ts";
import type { TestRun } from "../proof/mod.ts";
import { excerpt } from "../text.ts";

const LOG_CHARACTERS = 1024 * 1024;

export class Journal {
  /** Its state changes only through this class. */
  readonly project: Project;
  readonly listeners: Set<(message: string) => void> = new Set();
  /** What each task in hand is doing, or under `undefined` the run itself. */
  readonly #activities = new Map<string | undefined, string>();
  readonly #warnings = new Set<string>();
  #reportedWarnings = 0;
  readonly #logs = new WeakMap<TestRun, string>();
  readonly #logCounts = new Map<string, number>();
  /** As they were when the run began. The user may clean the folder away, or switch to a branch without it. */
  readonly #pages: Partial<Record<Page, string>>;

  constructor(project: Project) {
    this.project = project;
    const plan = readTextFile(projectPath(project, "plan.md"));
    this.#pages = { "spec.md": project.spec, ...plan && { "plan.md": plan } };
  }

  progress(taskId: string): Readonly<Progress> {
    return progressOf(this.project.state, taskId);
  }

  /** Stores a change to the project. If that fails, the change is not made. */
  update(change: Partial<State>, pages: Partial<Record<Page, string>> = {}): void {
    const { project } = this;
    const state = { ...project.state, ...change };
    const lostPages = statIfPresent(projectPath(project, "spec.md")) ? {} : this.#pages;
    saveProject({ ...project, state }, { ...lostPages, ...pages });
    Object.assign(project.state, state);
  }

  /** Stores a change to one task. If that fails, the change is not made. */
  updateTask(taskId: string, change: Partial<Progress>): void {
    const current = this.progress(taskId);
    this.update({
      progress: this.project.state.progress.map((each) => each === current ? { ...each, ...change } : each),
    });
  }

  /** As `updateTask`, for a finished step. If storing fails, the change is kept for the run's last save to store. */
  checkpoint(taskId: string, change: Partial<Progress>): void {
    Object.assign(progressOf(this.project.state, taskId), change);
    this.update({});
  }

  /** Counts an agent call. The next checkpoint stores it. */
  recordAgentCall(taskId: string | undefined, usage: Usage, facts: JsonObject): void {
    const { state } = this.project;
    state.agent_calls++;
    addSpending(state, usage);
    if (taskId !== undefined) addSpending(progressOf(state, taskId), usage);
    this.event("agent.call", facts);
  }

  recordCommand(taskId: string | undefined, run: TestRun, purpose: string): void {
    this.event("command.run", {
      task_id: taskId,
      purpose,
      command: run.command,
      exit_code: run.code,
      timed_out: run.timedOut,
      counts: run.results?.counts ?? null,
      duration_ms: Math.round(run.durationMs),
      log: `logs/${this.logOf(taskId, run, purpose)}`,
    });
  }

  /** The file under logs/ that holds a command's output. It is written the first time that it is asked for. */
  logOf(taskId: string | undefined, run: TestRun, purpose: string): string {
    const known = this.#logs.get(run);
    if (known) return known;
    const owner = taskId === undefined ? "plan" : `${taskId}.${this.progress(taskId).history.length + 1}`;
    const stem = `${owner}.${purpose.split(" ")[0]}`;
    const count = (this.#logCounts.get(stem) ?? 0) + 1;
    this.#logCounts.set(stem, count);
    const log = count === 1 ? `${stem}.log` : `${stem}-${count}.log`;
    const path = projectPath(this.project, "logs", log);
    try {
      ensureFolder(dirname(path));
      removeIfPresent(path);
      createFile(path, excerpt(redactText(run.output), LOG_CHARACTERS), { sync: false });
    } catch (error) {
      throw explainWriteError(error, path);
    }
    this.#logs.set(run, log);
    return log;
  }

  event(type: string, payload: JsonObject = {}): void {
    logEvent(this.project, type, payload);
  }

  /** Every task in hand with its step, on one line, in the plan's order. */
  get activity(): string {
    const owners = [...this.project.state.plan?.tasks.map(({ id }) => id) ?? [], undefined];
    return owners.flatMap((owner) => this.#activities.get(owner) ?? []).join("; ") || "Starting";
  }

  /** Says what a task, or the run itself, is doing now. */
  announce(taskId: string | undefined, activity: string): void {
    this.#activities.delete(undefined);
    this.#activities.set(taskId, redactText(activity));
    this.tell(this.activity);
  }

  /** Tells those who listen of something that passes, such as a set-up command. */
  readonly tell = (message: string): void => this.listeners.forEach((listener) => listener(message));

  /** The task is no longer in hand. */
  dismiss(taskId: string): void {
    this.#activities.delete(taskId);
  }

  readonly warn = (message: string): void => void this.#warnings.add(redactText(message));

  /** The warnings that no caller has been given yet. */
  takeWarnings(): string[] {
    const fresh = [...this.#warnings].slice(this.#reportedWarnings);
    this.#reportedWarnings = this.#warnings.size;
    return fresh;
  }
}
