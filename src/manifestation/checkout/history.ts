import type { Git } from "../../shared/process/git.ts";

/** Git's own diff, whatever programs the repository or the user has set up for showing one. */
const PLAIN_DIFF = ["diff", "--no-ext-diff", "--no-textconv", "--no-color"];

export function diffBetween(git: Git, from: string, to: string, paths: readonly string[] = []): Promise<string> {
  return git.run([...PLAIN_DIFF, from, to, "--", ...paths]);
}

export async function addedLines(git: Git, from: string, to: string, path: string): Promise<string[]> {
  const [, ...hunks] = (await diffBetween(git, from, to, [path])).split(/^@@.*$/m);
  return hunks.join("\n").split("\n").filter((line) => line.startsWith("+")).map((line) => line.slice(1));
}

export function changedPaths(git: Git, from: string, to: string, filter: string = "ADMT"): Promise<string[]> {
  return git.list(["diff-tree", "-r", "-z", "--name-only", `--diff-filter=${filter}`, from, to]);
}

/** A file's text at a commit, with LF endings and no byte order mark. */
export async function textAt(git: Git, commit: string, path: string): Promise<string | undefined> {
  const { code, stdout } = await git.attempt(["cat-file", "blob", `${commit}:${path}`]);
  return code === 0 ? stdout.replace(/\r\n?/g, "\n") : undefined;
}

export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return (await git.attempt(["merge-base", "--is-ancestor", ancestor, commit])).code === 0;
}
