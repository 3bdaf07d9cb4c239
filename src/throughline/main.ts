import { runProgram } from "../shared/cli/run_program.ts";
import { program } from "./program.ts";

await runProgram(program);
