// This process's runs: starting one, finding it again, and stopping one wherever it runs.
import { ToolError } from "../../shared/errors.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { acquireLock, type Lock } from "../../shared/storage/lock.ts";
import { logLine } from "../../shared/stdio.ts";
import { sleep } from "../../shared/time.ts";
import { messageOf, quote } from "../../shared/values.ts";
import { localPath } from "../checkout/local_files.ts";
import type { Context } from "../context.ts";
import { planHash, requireApproval } from "../project/approval.ts";
import { wrongPhase } from "../project/next.ts";
import type { Project, ProjectRef } from "../project/project.ts";
import type { Variables } from "../settings.ts";
import { listed } from "../text.ts";
import { carryOut } from "./plan_loop.ts";
import { preflight } from "./preflight.ts";
import { type Ending, type Limits, Run } from "./run.ts";
import {
  announceRun,
  clearDeadRun,
  isStopRequested,
  liveRun,
  readRunRecord,
  requestStop,
  runInProgress,
  withdrawRun,
} from "./run_record.ts";

export interface Started {
  run: Run;
  ended: Promise<Ending>;
  ending?: Ending;
}

const STOP_POLL_MS = 100;
const STOP_PATIENCE_MS = 10_000;
const RUN_LOCK_PATIENCE_MS = 2000;

export class Runs {
  /** A run stays here after its end until a caller has seen how it ended, or it would get new limits unasked. */
  readonly #started = new Map<string, Started>();

  /** The run to wait on, if there is one. One that is being cancelled is seen out first. */
  async current(place: ProjectRef): Promise<Started | undefined> {
    const started = this.#started.get(keyOf(place));
    if (started?.run.control.signal.aborted) await started.ended;
    return this.#started.get(keyOf(place));
  }

  forgetResult(place: ProjectRef): void {
    if (this.#started.get(keyOf(place))?.ending) this.#started.delete(keyOf(place));
  }

  /** Hold the project's lock. @throws {ToolError} for a refusal before the first step. */
  async start(context: Context, project: Project, limits: Limits): Promise<Started> {
    const { env } = context;
    const { root, state: { plan } } = project;
    const other = await liveRun(root);
    if (other) throw runInProgress(other);
    if (!plan || project.state.phase === "SPEC") throw wrongPhase(project, "run");
    await requireApproval(env, project);
    const stops = ["next", "done", ...plan.tasks.map(({ id }) => id)];
    if (!stops.includes(limits.until)) {
      const message = `Argument until cannot be ${quote(limits.until)}. Use one of: ${listed(stops, 30)}.`;
      throw new ToolError("validation", "TASK_NOT_FOUND", message, { argument: "until" });
    }

    const run = new Run({ project, plan, planHash: await planHash(project) }, { env, agent: context.agent() }, limits);
    const lock = await lockForRun(root, env);
    if (!lock) throw runInProgress(readRunRecord(root));
    const release = (): void => {
      try {
        withdrawRun(root, run.record);
      } catch (error) {
        logLine(`Could not clear up after the run: ${messageOf(error)}`);
      }
      lock.release();
    };
    try {
      announceRun(root, run.record);
      await preflight(run);
    } catch (error) {
      release();
      throw error;
    }

    const watcher = setInterval(() => isStopRequested(root, run.record) && run.control.abort(), STOP_POLL_MS);
    const started: Started = {
      run,
      ended: Promise.resolve(run).then(carryOut).then((ending) => {
        clearInterval(watcher);
        withdrawHook();
        release();
        started.ending = ending;
        if (ending.stopped === "cancelled") this.forgetResult(project);
        return ending;
      }),
    };
    const withdrawHook = onShutdown(async () => {
      run.control.abort();
      await started.ended;
    });
    this.#started.set(keyOf(project), started);
    return started;
  }

  /** Gives whether the project was running. @throws {ToolError} if its server does not stop. */
  async stop(env: Variables, place: ProjectRef): Promise<boolean> {
    const record = await liveRun(place.root);
    if (record?.project_id !== place.id) {
      this.forgetResult(place);
      // A server that was killed may have left its agent running.
      if (!record && readRunRecord(place.root)) (await lockForRun(place.root, env))?.release();
      return false;
    }
    requestStop(place.root, record);
    this.#started.get(keyOf(place))?.run.control.abort();
    const deadline = Date.now() + STOP_PATIENCE_MS;
    while ((await liveRun(place.root))?.scratch === record.scratch) {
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

/** Takes the repository's one run lock, and clears away what a dead holder left. */
async function lockForRun(root: string, env: Variables): Promise<Lock | undefined> {
  const lock = await acquireLock(localPath(root, "run.lock"), { timeoutMs: RUN_LOCK_PATIENCE_MS });
  try {
    if (lock) clearDeadRun(root, env);
    return lock;
  } catch (error) {
    lock?.release();
    throw error;
  }
}

function keyOf({ root, id }: ProjectRef): string {
  return `${root}\0${id}`;
}
