// `manifestation verify`: the worktree replay alone, for any two commits.
import { join, relative } from "node:path";
import { printEnvelope, printNotice } from "../shared/cli/output.ts";
import { type Invocation, UsageError } from "../shared/cli/program.ts";
import { ToolError } from "../shared/errors.ts";
import { Git } from "../shared/process/git.ts";
import { realLocation } from "../shared/storage/paths.ts";
import { redactText } from "../shared/storage/redact.ts";
import { success } from "../shared/tools/envelope.ts";
import { quote } from "../shared/values.ts";
import { addedLines, changedPaths, textAt } from "./checkout/history.ts";
import { withScratchFolder } from "./checkout/local_files.ts";
import { Worktrees } from "./checkout/worktree.ts";
import { keepsLines } from "./gate/change_rules.ts";
import { looksLikeTest, matcher } from "./gate/paths.ts";
import { replayInWorktree } from "./gate/replay.ts";
import { changedRunnerConfig, holdsRunnerConfig } from "./gate/runner_config.ts";
import { Shell } from "./gate/shell.ts";
import { describeCounts } from "./project/pages.ts";
import { enclosingRepository } from "./project/registry.ts";
import { EXIT_CODE_ONLY } from "./model/state.ts";
import { listed, tail } from "./text.ts";

export async function verifyCommand(invocation: Invocation): Promise<number> {
  const command = invocation.value("test")?.trim();
  if (!command) throw new UsageError("--test is missing. Give the command that runs the tests, in quotes.");
  const json = invocation.has("json");
  const env = Deno.env.toObject();
  const root = enclosingRepository(Deno.cwd());
  if (!root) {
    throw new ToolError("validation", "NOT_A_REPOSITORY", "This is not a git work tree. Run verify inside one.");
  }
  const git = new Git(root, env);
  const greenName = invocation.value("green") ?? "HEAD";
  const green = await commitNamed(git, greenName);
  const red = await commitNamed(git, invocation.value("red") ?? `${greenName}~1`);

  const testPaths = await pathsChangedBy(git, red);
  const sourcePaths = await changedPaths(git, red, green);
  const isShared = matcher(invocation.values("shared"));
  const altered: string[] = [];
  for (const path of sourcePaths) {
    const isRedsOwn = testPaths.includes(path) && (!isShared(path) || !await keepsSharedTests(git, red, green, path));
    if (isRedsOwn || await changesTestScript(git, red, green, path, command)) altered.push(path);
  }
  if (altered.length > 0) {
    throw notVerified(
      `tests or their configuration changed between red and green: ${listed(altered)}. ` +
        "If both commits may change a file, name it with --shared",
    );
  }

  const shell = new Shell(env);
  const replay = { red, green, command, setup: invocation.value("setup"), testPaths, sourcePaths };
  // The command runs in the same folder of the worktree as the caller is in.
  const subfolder = relative(root, realLocation(Deno.cwd()));
  const replayed = await withScratchFolder(env, (scratch) => {
    const worktrees = new Worktrees(git, scratch);
    return replayInWorktree(worktrees, replay, (line, worktree, purpose) => {
      if (!json) printNotice(`${purpose}: ${line}`);
      return shell.run(line, join(worktree, subfolder));
    }).finally(() => worktrees.clear());
  });
  if (replayed.problem !== undefined) {
    if (!json) printNotice(redactText(tail(replayed.evidence.output.trimEnd(), 3000)));
    throw notVerified(replayed.problem);
  }
  const proof = {
    red,
    green,
    red_exit_code: replayed.red?.code,
    green_exit_code: replayed.green?.code,
    red_counts: replayed.red?.results?.counts ?? EXIT_CODE_ONLY,
    green_counts: replayed.green?.results?.counts ?? EXIT_CODE_ONLY,
    red_kind: replayed.kind,
    replay: "confirmed",
  } as const;
  const render = (): string =>
    `Verified: RED at ${red.slice(0, 12)} (${proof.red_kind}; ${describeCounts(proof.red_counts)}), ` +
    `GREEN at ${green.slice(0, 12)} (${describeCounts(proof.green_counts)}).`;
  return printEnvelope(success(proof), { json, render });
}

function notVerified(reason: string): ToolError {
  return new ToolError("operation_failed", "NOT_VERIFIED", `Not verified: ${reason}.`);
}

async function commitNamed(git: Git, name: string): Promise<string> {
  const { code, stdout } = await git.attempt([
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${name}^{commit}`,
  ]);
  if (code === 0) return stdout.trim();
  const message = `There is no commit ${quote(name)}. Check --red and --green; a shallow clone needs a depth of 3.`;
  throw new ToolError("validation", "UNKNOWN_REVISION", message, { revision: name });
}

async function pathsChangedBy(git: Git, commit: string): Promise<string[]> {
  const parent = await git.attempt(["rev-parse", "--verify", "--quiet", `${commit}^`]);
  if (parent.code === 0) return await changedPaths(git, parent.stdout.trim(), commit);
  if (await git.run(["rev-parse", "--is-shallow-repository"]) === "true") await commitNamed(git, `${commit}^`);
  return await git.list(["ls-tree", "-r", "-z", "--name-only", commit]);
}

/** Sharing a test file allows additions to it, and no more. */
async function keepsSharedTests(git: Git, red: string, green: string, path: string): Promise<boolean> {
  if (!looksLikeTest(path) || path.includes("__snapshots__")) return true;
  return keepsLines(await textAt(git, green, path), await addedLines(git, `${red}^`, red, path));
}

async function changesTestScript(
  git: Git,
  red: string,
  green: string,
  path: string,
  command: string,
): Promise<boolean> {
  if (!holdsRunnerConfig(path)) return false;
  const [before, after] = await Promise.all([red, green].map((commit) => textAt(git, commit, path)));
  return changedRunnerConfig(path, { before, after }, command) !== undefined;
}
