import type { Scratch } from "../../support/scratch.ts";
import type { Random } from "../random.ts";
import type { Call, Operation } from "./history.ts";

/** A server as the model-based test sees it. */
export interface Subject {
  name: string;
  prepare(project: Scratch): void;
  /** @param tag Unique in the round, so that whatever a call stores can be traced to it. */
  nextCall(random: Random, tag: string, history: readonly Operation[]): Call;
  /** Whether the server makes a promise about sending this again after a lost reply. */
  mayRepeat(call: Call): boolean;
  /** Whether this was a write that the server acknowledged. */
  wrote(operation: Operation): boolean;
  /** What a new process is asked once all others have gone: a write, then reads. */
  lastCalls: readonly Call[];
  /** What is wrong with the history, given the files that it left. */
  judge(project: Scratch, history: readonly Operation[]): Promise<string[]>;
}
