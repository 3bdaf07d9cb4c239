// This process's runs: starting one, finding it again, and stopping one wherever it runs.
import { ToolError } from "../../shared/errors.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { logLine } from "../../shared/stdio.ts";
import { acquireLock, type Lock } from "../../shared/storage/lock.ts";
import { sleep } from "../../shared/time.ts";
import { messageOf, quote } from "../../shared/values.ts";
import type { Agent } from "../agents/agent.ts";
import type { State } from "../model/state.ts";
import { requireApproval } from "../project/approval.ts";
import { branchOf, wrongPhase } from "../project/next.ts";
import type { Project, ProjectRef } from "../project/project.ts";
import {
  announceRun,
  isStopRequested,
  liveRun,
  readRunRecord,
  requestStop,
  runInProgress,
  withdrawRun,
} from "../project/run_record.ts";
import type { Variables } from "../settings.ts";
import { listed } from "../text.ts";
import { localPath, openRepository, readBranch, type Repository, Workspaces } from "../workspace/mod.ts";
import { Budget } from "./budget.ts";
import { Journal } from "./journal.ts";
import { prepareBranch } from "./preflight.ts";
import { ALL_DONE, type Ending, executeRun, type Limits } from "./run.ts";

export interface StartedRun {
  readonly limits: Limits;
  readonly journal: Journal;
  readonly budget: Budget;
  readonly control: AbortController;
  readonly ended: Promise<Ending>;
  ending?: Ending;
}

const STOP_POLL_MS = 100;
const STOP_PATIENCE_MS = 10_000;
const RUN_LOCK_PATIENCE_MS = 2000;

export class Runs {
  /** A run stays here after its end until a caller has seen how it ended, or it would get new limits unasked. */
  readonly #started = new Map<string, StartedRun>();

  /** The run to wait on, if there is one. One that is being cancelled is seen out first. */
  async current(ref: ProjectRef): Promise<StartedRun | undefined> {
    const started = this.#started.get(keyOf(ref));
    if (started?.control.signal.aborted) await started.ended;
    return this.#started.get(keyOf(ref));
  }

  forgetResult(ref: ProjectRef): void {
    if (this.#started.get(keyOf(ref))?.ending) this.#started.delete(keyOf(ref));
  }

  /** Hold the project's lock. @throws {ToolError} for a refusal before the first step. */
  async start(context: { env: Variables; agent(): Agent }, project: Project, limits: Limits): Promise<StartedRun> {
    const { root, state } = project;
    const { plan } = state;
    const other = await liveRun(root);
    if (other) throw runInProgress(other);
    if (!plan || state.phase === "SPEC") throw wrongPhase(project, "run");
    await requireApproval(context.env, project);
    const stops = ["next", "done", ...plan.tasks.map(({ id }) => id)];
    if (!stops.includes(limits.until)) {
      const message = `Argument until cannot be ${quote(limits.until)}. Use one of: ${listed(stops, 30)}.`;
      throw new ToolError("validation", "TASK_NOT_FOUND", message, { argument: "until" });
    }

    const agent = context.agent();
    const repository = await openRepository(root, context.env);
    const journal = new Journal(project);
    const budget = new Budget(limits, agent, averageCost(state));
    const control = new AbortController();
    const parts = { limits, journal, budget, control };
    // The user may have merged the branch and deleted it.
    if (state.phase === "DONE" && !await readBranch(repository, branchOf(project))) {
      return { ...parts, ended: Promise.resolve(ALL_DONE), ending: ALL_DONE };
    }

    const release = await claimRepository(repository, project, control);
    await (state.phase === "DONE" ? Promise.resolve() : prepareBranch(repository, agent, journal)).catch((error) => {
      release();
      throw error;
    });
    const started: StartedRun = {
      ...parts,
      ended: executeRun({ ...parts, repository, plan, agent, signal: control.signal }).then((ending) => {
        withdrawHook();
        release();
        started.ending = ending;
        if (ending.stopped === "cancelled") this.forgetResult(project);
        return ending;
      }),
    };
    const withdrawHook = onShutdown(async () => {
      control.abort();
      await started.ended;
    });
    this.#started.set(keyOf(project), started);
    return started;
  }

  /** Gives whether the project was running. @throws {ToolError} if its server does not stop. */
  async stop(env: Variables, ref: ProjectRef): Promise<boolean> {
    const record = await liveRun(ref.root);
    if (record?.project_id !== ref.id) {
      this.forgetResult(ref);
      // A server that was killed may have left its agents running.
      if (!record && readRunRecord(ref.root)) (await lockForRun(await openRepository(ref.root, env)))?.release();
      return false;
    }
    requestStop(ref.root, record);
    this.#started.get(keyOf(ref))?.control.abort();
    const deadline = Date.now() + STOP_PATIENCE_MS;
    while ((await liveRun(ref.root))?.run_id === record.run_id) {
      if (Date.now() > deadline) {
        const message =
          `Process ${record.server.pid} has not stopped its run. End that process, then call stop_run again.`;
        throw new ToolError("operation_failed", "RUN_NOT_STOPPED", message, { pid: record.server.pid });
      }
      await sleep(STOP_POLL_MS / 2);
    }
    return true;
  }
}

/** Makes this the repository's one run, which any process can ask to stop. Gives the function that ends the claim. */
async function claimRepository(
  repository: Repository,
  { id }: ProjectRef,
  control: AbortController,
): Promise<() => void> {
  const { root } = repository;
  const lock = await lockForRun(repository);
  if (!lock) throw runInProgress(readRunRecord(root));
  try {
    const record = announceRun(root, id);
    const watcher = setInterval(() => isStopRequested(root, record) && control.abort(), STOP_POLL_MS);
    return () => {
      clearInterval(watcher);
      try {
        withdrawRun(root, record);
      } catch (error) {
        logLine(`Could not clear up after the run: ${messageOf(error)}`);
      }
      lock.release();
    };
  } catch (error) {
    lock.release();
    throw error;
  }
}

/** Takes the repository's run lock, and ends the agents and commands that a dead holder left. */
async function lockForRun(repository: Repository): Promise<Lock | undefined> {
  const lock = await acquireLock(localPath(repository.root, "run.lock"), { timeoutMs: RUN_LOCK_PATIENCE_MS });
  try {
    const dead = lock && readRunRecord(repository.root);
    if (!dead) return lock;
    await (await Workspaces.open(repository, dead.project_id)).close();
    withdrawRun(repository.root, dead);
    return lock;
  } catch (error) {
    lock?.release();
    throw error;
  }
}

function averageCost({ cost_usd, agent_calls }: State): number | undefined {
  return cost_usd === null || agent_calls === 0 ? undefined : cost_usd / agent_calls;
}

function keyOf({ root, id }: ProjectRef): string {
  return `${root}\0${id}`;
}
