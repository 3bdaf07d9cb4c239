// Commands that only the harness has, for writes that the product makes only while a second process is at work.
import { requestStop } from "../../../src/manifestation/run/run_record.ts";
import type { Command } from "../../../src/shared/cli/program.ts";

export const innerWrites: readonly Command[] = [
  {
    name: "request-stop",
    summary: "What stop_run writes for a run in another process.",
    run(): Promise<number> {
      requestStop(Deno.cwd(), { format: 1, project_id: "p", server: { pid: 1, started: 0 }, scratch: "scratch" });
      return Promise.resolve(0);
    },
  },
];
