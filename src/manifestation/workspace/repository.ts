// The user's repository, which is only read here.
import { join, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { Git } from "../../shared/process/git.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { isExecutableFile } from "../../shared/process/which.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { portablePath, realLocation } from "../../shared/storage/paths.ts";
import { findRepositoryRoot, gitFolder } from "../../shared/storage/repository.ts";
import { clip } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { installedPackagesTest } from "./dependencies.ts";
import { isStatePath } from "./paths.ts";

export interface Repository {
  root: string;
  /** The folder that was asked for, from the root. It is empty for the root itself. */
  subfolder: string;
  git: Git;
  env: Variables;
  shallow: boolean;
  gitFolder: string;
  /** The git folder that all its worktrees share. */
  commonFolder: string;
}

/** How the working tree differs from HEAD, apart from state folders and installed packages. */
export interface WorkingChanges {
  head: string;
  present: string[];
  deleted: string[];
  /** Edited submodules and nested repositories, whose files no commit of this repository can hold. */
  leftOut: string[];
}

const FIRST_COMMIT = "`git add -A && git commit --allow-empty -m 'First commit'`";
const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

/**
 * The repository whose work tree holds the absolute `path`.
 *
 * @example
 * ```ts
 * const { root, subfolder } = await openRepository(Deno.cwd(), Deno.env.toObject());
 * ```
 * @throws {ToolError} `NOT_A_REPOSITORY`, `DUBIOUS_OWNERSHIP` or `NO_COMMITS`
 */
export async function openRepository(path: string, env: Variables): Promise<Repository> {
  const refuse = (code: string, problem: string): ToolError =>
    new ToolError("validation", code, `${path} ${problem}`, { path });
  if (path.includes("\0") || !statIfPresent(path)?.isDirectory) {
    const remedy = `Give a git repository, or make one with \`git init\` and ${FIRST_COMMIT}.`;
    throw refuse("NOT_A_REPOSITORY", `is not a folder. ${remedy}`);
  }
  const real = realLocation(path);
  const { code, stdout, stderr } = await new Git(real, env).attempt([
    ...["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--is-shallow-repository"],
    ...["--verify", "--quiet", "HEAD"],
  ]);
  const [top, own, common, shallow] = stdout.split(/\r?\n/);
  if (!top || !own || !common) {
    const found = findRepositoryRoot(real);
    if (found && stderr.includes("safe.directory")) {
      const trust = shellLine(["git", "config", "--global", "--add", "safe.directory", found]);
      const remedy = `Work as its owner or, if you trust it, run \`${trust}\`.`;
      throw refuse("DUBIOUS_OWNERSHIP", `belongs to another user, so git refuses to read it. ${remedy}`);
    }
    const remedy = found ? "Put that right, then try again." : `Run \`git init\` there, then ${FIRST_COMMIT}.`;
    throw refuse("NOT_A_REPOSITORY", `is not a git work tree (${clip(stderr.trim(), 400)}). ${remedy}`);
  }
  if (code !== 0) throw refuse("NO_COMMITS", `is a git repository with no commit. Make one: ${FIRST_COMMIT}.`);
  const root = realLocation(resolve(top));
  return {
    root,
    subfolder: portablePath(root, real),
    git: new Git(root, env),
    env,
    shallow: shallow === "true",
    gitFolder: resolve(own),
    commonFolder: resolve(real, common),
  };
}

/** The full id of the commit that a revision such as `main~2` names, if it names one. */
export async function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const { code, stdout } = await git.attempt(args);
  return code === 0 ? stdout.trim() : undefined;
}

export async function workingChanges({ git, root, subfolder }: Repository): Promise<WorkingChanges> {
  const lines = await git.list([
    ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
    ...["--untracked-files=all", "--ignore-submodules=none"],
  ]);
  const isInstalled = installedPackagesTest(root);
  const changes: WorkingChanges = { head: "", present: [], deleted: [], leftOut: [] };
  for (const line of lines) {
    const [type, ...fields] = line.split(" ");
    const [state = "", second = ""] = fields;
    if (type === "#" && state === "branch.oid") changes.head = second;
    const path = fields.slice(type === "1" ? 7 : type === "u" ? 9 : 0).join(" ");
    if (type === "#" || isStatePath(path, subfolder)) continue;
    if (type === "?") {
      if (!isInstalled(path)) changes[path.endsWith("/") ? "leftOut" : "present"].push(path);
      continue;
    }
    // For a submodule, the second field says whether it has other commits, edits and untracked files.
    if (/^S.(M|.U)/.test(second)) changes.leftOut.push(`${path}/`);
    if (state !== ".M" || !second.startsWith("S.")) {
      changes[type === "1" && state.includes("D") ? "deleted" : "present"].push(path);
    }
  }
  return changes;
}

/** What the user has not committed, apart from state folders and installed packages. */
export async function uncommittedPaths(repository: Repository): Promise<string[]> {
  const { present, deleted, leftOut } = await workingChanges(repository);
  return [...new Set([...present, ...deleted, ...leftOut])];
}

/** The hooks that the user's own `git commit` would run. */
export async function commitHooks({ git, root, commonFolder }: Repository): Promise<string[]> {
  // The last value is the one with which we turn hooks off.
  const paths = await git.list(["config", "-z", "--type=path", "--get-all", "core.hooksPath"]);
  const folder = resolve(root, paths.at(-2) ?? join(commonFolder, "hooks"));
  return COMMIT_HOOKS.filter((name) => isExecutableFile(join(folder, name)));
}

export async function hasIdentity(git: Git): Promise<boolean> {
  const answers = await Promise.all(["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].map((v) => git.attempt(["var", v])));
  return answers.every(({ code }) => code === 0);
}

/** @throws {ToolError} `NO_GIT_IDENTITY` unless commits can be made in the user's name. */
export async function requireIdentity({ git }: Repository): Promise<void> {
  if (await hasIdentity(git)) return;
  const message = "Git has no identity to commit with. " +
    "Set one with `git config user.name NAME` and `git config user.email ADDRESS`, then call run again.";
  throw new ToolError("operation_failed", "NO_GIT_IDENTITY", message);
}

/** Where a checkout's own records lie: in its git folder, which `git clean` and clones do not reach. */
export function localPath(root: string, name: string): string {
  return join(gitFolder(root), "manifestation", name);
}
