// Commands that only the harness has, for writes that the product makes only while a second process is at work.
import { requestStop } from "../../../src/manifestation/project/run_record.ts";
import type { Command } from "../../../src/shared/cli/program.ts";

export const innerWrites: readonly Command[] = [
  {
    name: "request-stop",
    summary: "What stop_run writes for a run in another process.",
    run(): Promise<number> {
      requestStop(Deno.cwd(), { project_id: "p", run_id: "r", server: { pid: 1, started: 0 } });
      return Promise.resolve(0);
    },
  },
];
