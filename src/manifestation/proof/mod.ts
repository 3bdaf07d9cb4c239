/**
 * The proof engine: which tests fail without a change's source and pass with it. It judges from commits alone, and
 * knows no project, task, agent or tool.
 *
 * @example
 * ```ts ignore
 * const runner = new TestRunner(workspace);
 * const { verdict, reason, evidence } = await proveChange(runner, { base, head, command: "npm test" });
 * console.log(verdict, reason, evidence && errorExcerpt(evidence));
 * ```
 * @module
 */
export { isDependencyManifest } from "../workspace/mod.ts";
export { type ChangedFile, classifyChange, type FileKind, type SplitOptions } from "./change.ts";
export { judgeRed, type RedKind } from "./diagnosis.ts";
export { stoppedByOldFailure } from "./early_stop.ts";
export { type ProofRequest, type ProofResult, proveChange, type Verdict } from "./engine.ts";
export { errorExcerpt } from "./excerpt.ts";
export { isCode, looksLikeTest } from "./paths.ts";
export { checkRed, judgeProbe } from "./red.ts";
export { baselineProblem, checkRegressions, type Regressions } from "./regressions.ts";
export { type Counts, passesByName, type TestResults, type TestRun } from "./results.ts";
export { changedRunnerConfig, holdsRunnerConfig, isRunnerConfig } from "./runner_config.ts";
export { RunCache, TestRunner } from "./test_runner.ts";
