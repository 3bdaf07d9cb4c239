import type { Git } from "../../shared/process/git.ts";
import { isStatePath } from "./build_output.ts";

export interface Change {
  path: string;
  /** A file that git does not track yet is `added`. */
  kind: "added" | "modified" | "deleted";
  /** Whether the file differs from the index. */
  unstaged: boolean;
}

/** All but `staged` leave out the state folders. */
export interface Status {
  head: string;
  branch: string;
  staged: boolean;
  /** Versions that only the index holds, as lines for `update-index --index-info`. */
  stagedOnly: string[];
  tracked: Change[];
  /** A repository inside this one is listed as a folder, with a slash at its end. */
  untracked: string[];
  /** Files, and folders with a slash at their end. */
  ignored: string[];
}

const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ...["--untracked-files=all", "--ignored=matching", "--ignore-submodules=untracked"],
];

export async function readStatus(git: Git): Promise<Status> {
  const status: Status = {
    head: "",
    branch: "",
    staged: false,
    stagedOnly: [],
    tracked: [],
    untracked: [],
    ignored: [],
  };
  for (const line of await git.list(STATUS)) {
    const [type, ...fields] = line.split(" ");
    const [first = "", second = ""] = fields;
    const path = fields.slice(type === "1" ? 7 : type === "u" ? 9 : 0).join(" ");
    if (type === "#" && first === "branch.oid") status.head = second;
    if (type === "#" && first === "branch.head") status.branch = second;
    // ".A" is `git add --intent-to-add`.
    if (type === "u" || (type === "1" && (first[0] !== "." || first === ".A"))) status.staged = true;
    if (isStatePath(path)) continue;
    if (type === "?") status.untracked.push(path);
    if (type === "!") status.ignored.push(path);
    if (type !== "1" && type !== "u") continue;
    status.tracked.push({ path, kind: first.includes("D") ? "deleted" : "modified", unstaged: first[1] !== "." });
    if (type === "1" && /^[AMT][^.]$/.test(first)) status.stagedOnly.push(`${fields[3]} ${fields[6]}\t${path}`);
  }
  return status;
}

export interface Index {
  paths: string[];
  /** Marked assume-unchanged or skip-worktree, so that git does not look at them. */
  flagged: string[];
}

export async function readIndex(git: Git): Promise<Index> {
  const entries = await git.list(["ls-files", "-v", "-z"]);
  const pathsOf = (lines: string[]): string[] => lines.map((line) => line.slice(2)).filter((p) => !isStatePath(p));
  return { paths: pathsOf(entries), flagged: pathsOf(entries.filter((line) => /^[a-zS]/.test(line))) };
}
