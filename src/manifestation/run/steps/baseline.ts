// Commands that could judge no task stop the run before an agent is paid.
import { ToolError } from "../../../shared/errors.ts";
import { clip } from "../../../shared/values.ts";
import { baselineProblem, stoppedByOldFailure, type TestRun, type TestRunner } from "../../proof/mod.ts";
import { finding, firstOpenStep, type StepInput, type StepResult } from "./step.ts";

/** How runners and linters say that they gave up before looking at any code. */
const STARTUP_FAILURE = new RegExp(
  [
    "Startup Error|Validation Error:|failed to load config|Oops! Something went wrong|^INTERNALERROR",
    "error: (unrecognized arguments|unexpected argument|unknown option)|^\\S*(Error: )?Unknown option|: bad option:",
    "Unrecognized (CLI )?(option|parameter)|flag provided but not defined|^\\S*python[\\d.]*: No module named",
  ].join("|"),
  "i",
);

/** Runs the task's command as things stand. It may well fail there, since the task's tests are still to be written. */
export async function checkBaseline({ services, task, work }: StepInput): Promise<StepResult> {
  if (task.test_command) {
    await services.judge(task.id, async (runner) => {
      const run = await runner.run(task.test_command, work.base, { purpose: "base" });
      const stopped = run.results?.failed.length ? await stoppedByOldFailure(runner, run) : undefined;
      // A task that may change a manifest or the runner's configuration could be the one that sets the runner up.
      const problem = stopped ?? (task.shared_files.length === 0 && startupFailure(run));
      if (problem) throw unusable(`The test command of task ${task.id}`, run, problem);
    });
  }
  return { work: { ...work, step: firstOpenStep(task, work) } };
}

/** @throws {ToolError} `COMMAND_UNUSABLE` if this run of a quality command shows that it could reveal no regression. */
export async function requireUsable(runner: TestRunner, run: TestRun): Promise<void> {
  const problem = baselineProblem(run) ?? startupFailure(run) ?? await stoppedByOldFailure(runner, run);
  if (problem) throw unusable("The quality command", run, problem);
}

function startupFailure({ command, code, output, results }: TestRun): string | undefined {
  if (code === 0 || results?.counts.total) return undefined;
  const words = command.split(/[\s;&|()]+/);
  const isMissingProgram = (line: string): boolean =>
    words.includes(line.match(/: (\S+): command not found$/)?.[1] ?? " ");
  const line = output.split("\n").find((line) => STARTUP_FAILURE.test(line) || isMissingProgram(line));
  return line && `it fails as it starts (${clip(line.trim(), 200)})`;
}

function unusable(subject: string, run: TestRun, problem: string): ToolError {
  const remedy = "Put that right on the branch and call run again, or call make_plan to change the commands";
  const { text } = finding([], `${subject}, \`${run.command}\`, cannot be used: ${problem}. ${remedy}`, run);
  return new ToolError("operation_failed", "COMMAND_UNUSABLE", text);
}
