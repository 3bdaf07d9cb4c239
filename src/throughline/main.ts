import { runProgram } from "../shared/cli/run_program.ts";
import { IS_WORKER } from "../shared/process/worker.ts";
import { program } from "./program.ts";

await (IS_WORKER ? (await import("../gsd_workflow/program.ts")).loadWorker() : runProgram(program));
