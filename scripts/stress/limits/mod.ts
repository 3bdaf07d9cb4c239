import { finishesWithin } from "../../../src/shared/time.ts";
import { clip, messageOf } from "../../../src/shared/values.ts";
import { withScratch } from "../../lib/scratch.ts";
import { JOB_HANG_MS, type Part } from "../part.ts";
import { type Tally, tallyJobs } from "../tally.ts";
import { Capped, type Case } from "./capped.ts";
import { LARGE_SIZES } from "./large_sizes.ts";
import { PAST_LIMITS } from "./past_limits.ts";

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
  needs: ["gdd-state", "decision-state", "manifestation", "gsd-workflow"],
  run({ quick, filter }): Promise<Tally> {
    const jobs = Object.entries({ "large sizes": LARGE_SIZES, "cases past a limit": PAST_LIMITS }).flatMap((
      [counted, cases],
    ) =>
      cases.filter(({ name, slow }) => name.includes(filter) && !(quick && slow)).map((one) => () =>
        tryCase(one, counted)
      )
    );
    return tallyJobs(jobs, navigator.hardwareConcurrency);
  },
};
