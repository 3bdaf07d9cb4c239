import { runProgram } from "../shared/cli/run_program.ts";
import { IS_WORKER } from "../shared/process/worker.ts";
import { loadWorker, program } from "./program.ts";

await (IS_WORKER ? loadWorker() : runProgram(program));
