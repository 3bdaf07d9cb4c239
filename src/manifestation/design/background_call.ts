// Some clients cut a call at 300 s. A design call's work therefore outlives the call, and the next one waits for it.
import { onShutdown } from "../../shared/process/shutdown.ts";
import { finishesWithin, LONGEST_TIMER_MS } from "../../shared/time.ts";
import type { Call } from "../../shared/tools/define_tool.ts";
import { cancelled } from "../workspace/mod.ts";

export const HEARTBEAT_MS = 5000;

const DEFAULT_WAIT_SECONDS = 240;

/** A client that gives up on a call may cancel it and repeat it at once. */
const CANCEL_GRACE_MS = 1000;

export interface BackgroundCall<Result> {
  /** The same for all calls of one tool on one project. */
  key: string;
  /** The arguments that decide the result. */
  input: unknown;
  waitSeconds?: number;
  /** Changes when the project does. A result that nobody has collected is dropped then. */
  version(): string | undefined;
  work(call: Call): Promise<Result>;
}

interface Job {
  input: string;
  control: AbortController;
  result: Promise<unknown>;
  waiters: Set<Call>;
  progress?: string;
  warnings: Parameters<Call["warn"]>[];
  /** Whether a caller was told to call again. A model may then reword the arguments. */
  isExpected: boolean;
  ended?: { version: string | undefined };
}

const jobs = new Map<string, Job>();

/** Gives the work's result, or `undefined` if it goes on after the wait. The command line waits to the end. */
export async function inBackground<Result>(call: Call, request: BackgroundCall<Result>): Promise<Result | undefined> {
  const { key, waitSeconds = DEFAULT_WAIT_SECONDS } = request;
  const input = JSON.stringify(request.input);
  let job = jobs.get(key);
  const isStale = job?.control.signal.aborted || (job?.ended && job.ended.version !== request.version());
  if (!job || isStale || (job.input !== input && !job.isExpected)) jobs.set(key, job = start(call, request, input));
  else if (job.input !== input) {
    call.warn("This work had already begun, and keeps the arguments that it began with. Send anything new afterwards.");
  }

  if (!await waitFor(job, call, call.via === "cli" ? Infinity : waitSeconds)) {
    job.isExpected = true;
    return undefined;
  }
  if (jobs.get(key) === job) jobs.delete(key);
  for (const warning of job.warnings) call.warn(...warning);
  // Calls that share a key are calls of one tool.
  return await job.result as Result;
}

function start({ via }: Call, { work, version }: BackgroundCall<unknown>, input: string): Job {
  const control = new AbortController();
  const call: Call = {
    via,
    signal: control.signal,
    warn: (...warning) => void job.warnings.push(warning),
    progress(message): void {
      job.progress = message;
      for (const waiter of job.waiters) waiter.progress(message);
    },
    stepAside: () => {},
  };
  const withdraw = onShutdown(async () => {
    control.abort();
    await job.result;
  });
  const result = Promise.resolve(call).then(work).finally(() => {
    withdraw();
    job.ended = { version: version() };
  });
  // A failure is reported to whoever collects the result.
  result.catch(() => {});
  const job: Job = { input, control, result, waiters: new Set(), warnings: [], isExpected: false };
  return job;
}

/** Gives whether the job has ended. @throws {ToolError} `CANCELLED`, and then the job ends unless another call waits. */
async function waitFor(job: Job, call: Call, seconds: number): Promise<boolean> {
  const cancellation = Promise.withResolvers<void>();
  const onAbort = (): void => cancellation.resolve();
  if (call.signal.aborted) onAbort();
  call.signal.addEventListener("abort", onAbort);
  call.stepAside();
  job.waiters.add(call);
  const heartbeat = setInterval(() => call.progress(job.progress ?? "Waiting for another call"), HEARTBEAT_MS);
  const ended = job.result.catch(() => {});
  await finishesWithin(Promise.race([ended, cancellation.promise]), Math.min(seconds * 1000, LONGEST_TIMER_MS));
  clearInterval(heartbeat);
  call.signal.removeEventListener("abort", onAbort);
  job.waiters.delete(call);
  if (!call.signal.aborted) return job.ended !== undefined;

  job.isExpected = false;
  finishesWithin(ended, CANCEL_GRACE_MS).then(() => {
    if (!job.ended && job.waiters.size === 0 && !job.isExpected) job.control.abort();
  });
  throw cancelled();
}
