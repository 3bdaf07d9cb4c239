import { messageOf } from "../../shared/values.ts";

/** `keep` leaves alone something of the user's that stands where ours would. */
export type Action = "add" | "update" | "remove" | "none" | "keep" | "fail";

/** One thing that setup looks after, and what it needs. Planning a step changes nothing. */
export interface Step {
  action: Action;
  subject: string;
  file: string;
  /** What is written, or why nothing is. */
  detail?: string;
  apply?(): void | Promise<void>;
}

/** A file that cannot be read fails its own step, and the others go on. */
export async function planOrFail(
  subject: string,
  file: string,
  plan: () => Step[] | Promise<Step[]>,
): Promise<Step[]> {
  try {
    return await plan();
  } catch (error) {
    return [{ action: "fail", subject, file, detail: `It was left as it is: ${messageOf(error)}` }];
  }
}

export async function applyOrFail(step: Step): Promise<Step> {
  try {
    await step.apply?.();
    return step;
  } catch (error) {
    return { ...step, action: "fail", detail: messageOf(error) };
  }
}
