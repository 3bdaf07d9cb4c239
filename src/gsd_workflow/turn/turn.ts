// What the two transports have in common.
import type { CommandLine } from "../../shared/process/own_command.ts";
import type { Launch } from "../launches.ts";
import type { Permissions } from "../settings.ts";
import type { Activity } from "./activity.ts";
import type { Evidence } from "./evidence.ts";

export interface Turn {
  prompt: string;
  /** The default is kiro. */
  agent?: CommandLine;
  model?: string;
  effort?: string;
  permissions: Permissions;
  isInProject(path: string): boolean;
  mount?: { launch: Launch; evidence: Evidence };
  startUpLimitMs: number;
  activity: Activity;
  /** Aborted with a `TurnError` at the time limit or on a signal. */
  signal: AbortSignal;
}

export type TurnFault = "failure" | "notMounted" | "timeLimit" | "interrupted";

/** Any ending of a turn but the agent's own, orderly one. */
export class TurnError extends Error {
  override readonly name: string = "TurnError";
  readonly fault: TurnFault;

  constructor(fault: TurnFault, message: string) {
    super(message);
    this.fault = fault;
  }
}

export const KIRO = "kiro-cli";

/** How long an agent has between SIGTERM and SIGKILL. */
export const KILL_AFTER_MS = 1500;

/** Settles as `work` does, unless the signal is aborted first. */
export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  const aborted = Promise.withResolvers<never>();
  const onAbort = (): void => aborted.reject(signal.reason);
  if (signal.aborted) onAbort();
  signal.addEventListener("abort", onAbort);
  try {
    return await Promise.race([aborted.promise, work]);
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
}

/** @throws {TurnError} for every stop reason but `end_turn`, unknown ones included. */
export function checkStopReason(stopReason: unknown): void {
  if (stopReason === "end_turn") return;
  throw new TurnError("failure", `The agent stopped early, with the reason ${JSON.stringify(stopReason ?? null)}.`);
}
