import { finishesWithin } from "../../../src/shared/time.ts";
import { clip, messageOf } from "../../../src/shared/values.ts";
import { withScratch } from "../../support/scratch.ts";
import { JOB_HANG_MS, type Part } from "../part.ts";
import { type Tally, tallyJobs } from "../tally.ts";
import { CALL_LIMITS } from "./calls.ts";
import { Capped, type Case } from "./capped.ts";
import { COMPANION_LIMITS } from "./companion.ts";
import { DECISION_STATE_LIMITS } from "./decision_state.ts";
import { GSD_WORKFLOW_LIMITS } from "./gsd_workflow.ts";
import { LARGE_SIZES } from "./large_sizes.ts";
import { LOCK_LIMITS } from "./locks.ts";
import { MANIFESTATION_LIMITS } from "./manifestation.ts";

const PAST_LIMITS = [
  CALL_LIMITS,
  LOCK_LIMITS,
  DECISION_STATE_LIMITS,
  MANIFESTATION_LIMITS,
  GSD_WORKFLOW_LIMITS,
  COMPANION_LIMITS,
].flat();

function tryCase({ name, check }: Case, counted: string): Promise<Tally> {
  return withScratch("binary", async (project) => {
    const capped = new Capped(project);
    const checked = check(capped).then(() => undefined, messageOf);
    const problem = await finishesWithin(checked, JOB_HANG_MS) ? await checked : "it hung";
    await capped.stop();
    return { counts: { [counted]: 1 }, findings: problem === undefined ? [] : [`${name}: ${clip(problem, 600)}`] };
  });
}

export const limits: Part = {
  needs: ["gdd-state", "decision-state", "manifestation", "gsd-workflow", "throughline"],
  async run({ quick, filter }): Promise<Tally> {
    if (!await withScratch("binary", (project) => new Capped(project).capHolds())) {
      console.log("  This system does not enforce the cap on memory, so the limits are checked without it.");
    }
    const jobs = Object.entries({ "large sizes": LARGE_SIZES, "cases past a limit": PAST_LIMITS }).flatMap((
      [counted, cases],
    ) =>
      cases.filter(({ name, slow }) => name.includes(filter) && !(quick && slow)).map((one) => () =>
        tryCase(one, counted)
      )
    );
    return await tallyJobs(jobs, navigator.hardwareConcurrency);
  },
};
