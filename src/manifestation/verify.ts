// `manifestation verify`: the proof for two given commits, of which the first adds the tests.
import { printEnvelope, printNotice } from "../shared/cli/output.ts";
import { type Invocation, UsageError } from "../shared/cli/program.ts";
import { ToolError } from "../shared/errors.ts";
import { success } from "../shared/tools/envelope.ts";
import { quote } from "../shared/values.ts";
import { describeCounts, EXIT_CODE_ONLY } from "./model/proof.ts";
import {
  changedRunnerConfig,
  errorExcerpt,
  holdsRunnerConfig,
  judgeRed,
  looksLikeTest,
  proveChange,
  type RedKind,
  type TestRun,
  TestRunner,
} from "./proof/mod.ts";
import { mayHoldInlineTests, splitInlineTests } from "./syntax/mod.ts";
import { bareLines, keepsLines, listed } from "./text.ts";
import {
  openRepository,
  pathMatcher,
  type Repository,
  resolveCommit,
  type Store,
  withTemporaryWorkspaces,
} from "./workspace/mod.ts";

interface Request {
  /** The commit before `red`, if there is one. */
  parent: string | undefined;
  red: string;
  green: string;
  command: string;
  shared: readonly string[];
}

type Outcome = { kind: RedKind; redRun: TestRun; greenRun: TestRun } | { problem: string; evidence?: TestRun };

export async function verifyCommand(invocation: Invocation): Promise<number> {
  const command = invocation.value("test")?.trim();
  if (!command) throw new UsageError("--test is missing. Give the command that runs the tests, in quotes.");
  const json = invocation.has("json");
  const repository = await openRepository(Deno.cwd(), Deno.env.toObject());
  const greenName = invocation.value("green") ?? "HEAD";
  const green = await commitNamed(repository, greenName);
  const red = await commitNamed(repository, invocation.value("red") ?? `${greenName}~1`);
  const parent =
    await (repository.shallow ? commitNamed(repository, `${red}^`) : resolveCommit(repository.git, `${red}^`));

  const notice = json ? () => {} : printNotice;
  const options = { setupCommand: invocation.value("setup"), onProgress: notice };
  const outcome = await withTemporaryWorkspaces(repository, options, (workspaces) => {
    const runner = new TestRunner(workspaces.workspace("verdict"), {
      folder: repository.subfolder,
      onStart: (line, purpose) => notice(`${purpose}: ${line}`),
    });
    return verify(runner, { parent, red, green, command, shared: invocation.values("shared") });
  }).catch((error): Outcome => {
    if (!(error instanceof ToolError && error.code === "SETUP_FAILED")) throw error;
    return { problem: `the setup command did not succeed. ${error.message}` };
  });
  if ("problem" in outcome) {
    if (outcome.evidence) notice(errorExcerpt(outcome.evidence));
    throw new ToolError("operation_failed", "NOT_VERIFIED", `Not verified: ${outcome.problem.replace(/\.$/, "")}.`);
  }

  const proof = {
    red,
    green,
    red_exit_code: outcome.redRun.code,
    green_exit_code: outcome.greenRun.code,
    red_counts: outcome.redRun.results?.counts ?? EXIT_CODE_ONLY,
    green_counts: outcome.greenRun.results?.counts ?? EXIT_CODE_ONLY,
    red_kind: outcome.kind,
    replay: "confirmed",
  } as const;
  const render = (): string =>
    `Verified: RED at ${red.slice(0, 12)} (${proof.red_kind}; ${describeCounts(proof.red_counts)}), ` +
    `GREEN at ${green.slice(0, 12)} (${describeCounts(proof.green_counts)}).`;
  return printEnvelope(success(proof), { json, render });
}

async function commitNamed({ git }: Repository, name: string): Promise<string> {
  const commit = await resolveCommit(git, name);
  if (commit) return commit;
  const message = `There is no commit ${quote(name)}. Check --red and --green; a shallow clone needs a depth of 3.`;
  throw new ToolError("validation", "UNKNOWN_REVISION", message, { revision: name });
}

async function verify(runner: TestRunner, request: Request): Promise<Outcome> {
  const { parent, red, green, command } = request;
  const { store } = runner.workspace;
  const testPaths = parent ? (await store.changes(parent, red)).map(({ path }) => path) : await store.files(red);
  const altered = await alteredTests(store, request, testPaths);
  if (altered.length > 0) {
    return {
      problem: `tests or their configuration changed between red and green: ${listed(altered)}. ` +
        "If both commits may change a file, name it with --shared",
    };
  }

  const redRun = await runner.run(command, red, { purpose: "red" });
  const verdict = judgeRed(redRun, testPaths);
  if ("problem" in verdict) return { problem: `the red commit is not RED: ${verdict.problem}`, evidence: redRun };
  const { verdict: result, reason, evidence, runs, failToPass } = await proveChange(runner, {
    base: red,
    head: green,
    command,
  });
  if (runs.green.code !== 0) {
    const cause = ["failing", "inconclusive"].includes(result) ? reason : `It exits with ${runs.green.code}`;
    return { problem: `the command does not pass at the green commit. ${cause}`, evidence: runs.green };
  }
  if (result !== "proven") return { problem: `the green commit proves nothing. ${reason}`, evidence };
  const unproven = redRun.results?.failed.filter((name) => !failToPass.includes(name)) ?? [];
  if (unproven.length === 0) return { kind: verdict.kind, redRun, greenRun: runs.green };
  return { problem: `the source does not make these tests of the red commit pass: ${listed(unproven)}` };
}

/** The files in which the green commit changes the red commit's tests, or the script that runs them. */
async function alteredTests(store: Store, request: Request, testPaths: readonly string[]): Promise<string[]> {
  const { red, green, command } = request;
  const isShared = pathMatcher(request.shared);
  const altered = [];
  for (const { path } of await store.changes(red, green)) {
    const isAltered = testPaths.includes(path) && !(isShared(path) && await keepsAddedTests(store, request, path));
    const changesScript = holdsRunnerConfig(path) &&
      changedRunnerConfig(path, { before: await store.read(red, path), after: await store.read(green, path) }, command);
    if (isAltered || changesScript) altered.push(path);
  }
  return altered;
}

/** The green commit may add to a shared file's tests, but must keep the lines that the red commit added, in order. */
async function keepsAddedTests(store: Store, { parent, red, green }: Request, path: string): Promise<boolean> {
  const isInline = mayHoldInlineTests(path) && !looksLikeTest(path);
  if (!isInline && (!looksLikeTest(path) || path.includes("__snapshots__"))) return true;
  async function testsAt(commit: string | undefined): Promise<string> {
    const text = (commit && await store.read(commit, path)) ?? "";
    return isInline ? (await splitInlineTests(text)).tests : text;
  }
  const old = new Set(bareLines(await testsAt(parent)));
  const added = bareLines(await testsAt(red)).filter((line) => !old.has(line));
  return keepsLines(await testsAt(green), added);
}
