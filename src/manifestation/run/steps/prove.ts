// RED and GREEN: the server runs the task's command itself, on commits alone.
import { redact } from "../../../shared/storage/redact.ts";
import { headOf, type Work, type Writer } from "../../model/progress.ts";
import { EXIT_CODE_ONLY, type Proof, provenTests } from "../../model/proof.ts";
import { probeChange, probeWarnings } from "../../probes/mod.ts";
import { checkRed, isDependencyManifest, type ProofRequest, type ProofResult, proveChange } from "../../proof/mod.ts";
import { listed } from "../../text.ts";
import { pathMatcher } from "../../workspace/mod.ts";
import {
  blamingSetupOn,
  failed,
  type Finding,
  finding,
  firstOpenStep,
  type StepInput,
  type StepResult,
} from "./step.ts";

/** Beyond this many, the names of a refactor's tests are not stored, and its command is run after each later task. */
const MOST_STORED_NAMES = 200;

export function proveRed(input: StepInput): Promise<StepResult> {
  const { services, journal, task, work } = input;
  return blamingSetupOn("tester", work, async () => {
    const request = { base: work.base, red: work.red ?? work.base, command: task.test_command, tests: task.test_files };
    const verdict = await services.judge(task.id, (runner) => checkRed(runner, request));
    const observed = { red_log: journal.logOf(task.id, verdict.run, "red"), red_exit_code: verdict.run.code };
    if ("problem" in verdict) {
      journal.event("red.judged", { task_id: task.id, problem: verdict.problem });
      return { ...failed(work, finding(["tester"], `Not RED: ${verdict.problem}`, verdict.run)), observed };
    }
    journal.event("red.judged", { task_id: task.id, kind: verdict.kind });
    return { work: { ...work, step: firstOpenStep(task, work) }, observed };
  });
}

/** @param probe Whether to ask how much the tests prove. If not, the answer of the last proof is kept. */
export function proveGreen(input: StepInput, { probe = true }: { probe?: boolean } = {}): Promise<StepResult> {
  const { services, journal, task, work } = input;
  if (!task.test_command) return Promise.resolve({ work: { ...work, proof: proofOf(work), step: "gate" } });
  return blamingSetupOn("implementer", work, () =>
    services.judge(task.id, async (runner) => {
      const request = await proofRequest(input);
      const result = await proveChange(runner, request);
      const { green } = result.runs;
      const observed = { green_log: journal.logOf(task.id, green, "green"), green_exit_code: green.code };
      const problem = objection(input, result);
      journal.event("green.judged", { task_id: task.id, problem: problem?.text.split("\n")[0] });
      if (problem) return { ...failed(work, problem), observed };

      const proof = proofOf(work, result);
      if (!probe) Object.assign(proof, { untested: work.proof?.untested, warnings: work.proof?.warnings });
      else if (task.kind === "tdd") {
        const report = await probeChange(runner, request, result);
        if (report.proves === "nothing") {
          const unproven = `Unproven: ${probeWarnings(report).join(" ")}`;
          return { ...failed(work, finding(["tester"], unproven)), observed };
        }
        proof.untested = report.untested.map(({ file, line, name }) => ({ file, line, name }));
        proof.warnings?.push(...probeWarnings(report));
      }
      return { work: { ...work, proof: redact(proof), step: "gate" }, observed };
    }));
}

/** The tests that this task may take away: those that it names, and those of the tasks that it supersedes. */
export function removableTests({ task, done }: Pick<StepInput, "task" | "done">): string[] {
  const superseded = done.filter(({ id }) => task.supersedes.includes(id));
  return [
    ...task.removes_tests ?? [],
    ...superseded.flatMap(({ test_files, proof }) => [...test_files, ...provenTests(proof)]),
  ];
}

export function removalProblem(names: readonly string[]): string {
  return `Tests that passed before are gone or skipped, and the task's removes_tests does not name them: ${
    listed(names)
  }`;
}

async function proofRequest(input: StepInput): Promise<ProofRequest> {
  const { services, task, work } = input;
  const isShared = pathMatcher(task.shared_files);
  const written = work.red ? await services.store.changes(work.base, work.red) : [];
  return {
    base: work.base,
    redBase: work.red,
    head: headOf(work),
    command: task.test_command,
    tests: written.map(({ path }) => path).filter((path) => !isShared(path)),
    refactor: task.kind !== "tdd",
    allowRemoved: removableTests(input),
  };
}

/** Why the engine's result does not make the task GREEN, and whose work is at fault. */
function objection(input: StepInput, result: ProofResult): Finding | undefined {
  const { plan, task, done } = input;
  const { verdict, reason, evidence, files, removed } = result;
  const editedTests = files.some(({ kind, status, inlineTests }) =>
    status !== "added" && (kind === "test" || inlineTests)
  );
  const testWriter: Writer = task.kind === "tdd" && editedTests ? "tester" : "implementer";
  if (verdict === "failing" || verdict === "inconclusive") {
    const lacksSetup = !plan.setup_command && files.some(({ path }) => isDependencyManifest(path));
    const hint = lacksSetup ? " The plan has no setup_command, so a new dependency is not installed." : "";
    return finding(["implementer"], `Not GREEN: ${reason}${hint}`, evidence);
  }
  const { base, red, green } = result.runs;
  const rewrites = [...base?.modified ?? [], ...red?.modified ?? []];
  const rewritten = green.modified.filter((path) => !rewrites.includes(path) && !isDependencyManifest(path));
  if (rewritten.length > 0) {
    return finding(["implementer"], `Not GREEN: the test command changed tracked files: ${listed(rewritten)}`);
  }
  if (removed.length > 0) return finding([testWriter], removalProblem(removed));
  if (verdict === "weakened") return finding([testWriter], `Not GREEN: ${reason}`, evidence);
  if (task.kind !== "tdd") return undefined;
  if (verdict === "unchanged") return finding(["implementer"], "Not GREEN: the implementation changes no source");
  if (verdict === "unproven") return finding(["tester", "implementer"], `Unproven: ${reason}`, evidence);
  for (const { id, proof } of done.filter(({ id }) => !task.supersedes.includes(id))) {
    const changed = result.changedExpectations.filter((name) => proof.fail_to_pass?.includes(name));
    const problem = `This work changes what the earlier task ${id} proved, and does not supersede it: ${
      listed(changed)
    }`;
    if (changed.length > 0) return finding(["tester", "implementer"], problem);
  }
  return undefined;
}

function proofOf(work: Work, result?: ProofResult): Proof {
  const { red, green } = result?.runs ?? {};
  const redRun = work.red ? red : undefined;
  const passed = green?.results?.passed ?? [];
  const note = (label: string, names: readonly string[] = []): string[] =>
    names.length > 0 ? [`${label}: ${listed(names)}.`] : [];
  return {
    base: work.base,
    red: work.red ?? null,
    green: headOf(work),
    red_exit_code: redRun?.code ?? null,
    green_exit_code: green?.code ?? null,
    red_counts: redRun ? redRun.results?.counts ?? EXIT_CODE_ONLY : null,
    green_counts: green ? green.results?.counts ?? EXIT_CODE_ONLY : null,
    red_kind: redRun ? result?.redKind ?? null : null,
    replay: redRun ? "confirmed" : "not_applicable",
    ...redRun ? { fail_to_pass: result?.failToPass } : passed.length <= MOST_STORED_NAMES && { pass_to_pass: passed },
    warnings: [
      ...note("These tests now expect something else", result?.changedExpectations),
      ...note("These tests failed before the task began, and still do", result?.oldFailures),
      ...flakyWarnings(result?.flaky ?? []),
    ],
  };
}

export function flakyWarnings(names: readonly string[]): string[] {
  return names.length > 0 ? [`These tests are flaky. They failed, then passed when run again: ${listed(names)}.`] : [];
}
