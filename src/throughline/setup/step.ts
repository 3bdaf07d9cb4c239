import { dirname } from "node:path";
import { settleFolder } from "../../shared/storage/atomic_write.ts";
import { messageOf } from "../../shared/values.ts";
import { refuseProtected } from "./user_files.ts";

/** `keep` leaves alone something of the user's that stands where ours would. */
export type Action = "add" | "update" | "remove" | "none" | "keep" | "fail";

export interface Change {
  action: Action;
  /** What is written, or why nothing is. */
  detail?: string;
  apply?(): unknown;
}

/** One thing that setup looks after. */
export interface Step {
  subject: string;
  file: string;
  /** Reads the files and changes nothing. Gives `undefined` if there is nothing to report. */
  plan(): Change | undefined | Promise<Change | undefined>;
}

export type Outcome = Pick<Step, "subject" | "file"> & Pick<Change, "action" | "detail">;

/** Plans each step from the files as the steps before it left them, and applies it. */
export class StepRunner {
  readonly outcomes: Outcome[] = [];
  readonly #dryRun: boolean;

  constructor({ dryRun }: { dryRun: boolean }) {
    this.#dryRun = dryRun;
  }

  hasFailed(file: string | undefined): boolean {
    return this.outcomes.some((outcome) => outcome.file === file && outcome.action === "fail");
  }

  /** A file that fails is reported once and then left alone, and the steps in other files go on. */
  async run({ subject, file, plan }: Step): Promise<Action | undefined> {
    if (this.hasFailed(file)) return "fail";
    let change: Change | undefined;
    try {
      // A setup that was killed may have left a temporary file, or a change that is not durable yet.
      if (!this.#dryRun) settleFolder(dirname(file));
      const planned = await plan();
      if (planned?.apply) refuseProtected(file);
      change = planned;
      if (!this.#dryRun) await change?.apply?.();
    } catch (error) {
      change = { action: "fail", detail: `${change ? "" : "It was left as it is: "}${messageOf(error)}` };
    }
    if (change) this.outcomes.push({ action: change.action, subject, file, detail: change.detail });
    return change?.action;
  }
}
