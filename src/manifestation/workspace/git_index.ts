import { ToolError } from "../../shared/errors.ts";
import type { Git, GitResult } from "../../shared/process/git.ts";
import { clip } from "../../shared/values.ts";
import { nulSeparated } from "./paths.ts";

/** Git on a folder's files with the store's settings and an index of our own. A `.git` in that folder has no say. */
export class GitIndex {
  readonly folder: string;
  readonly file: string;
  readonly #git: Git;
  readonly #env: Record<string, string>;

  constructor(git: Git, gitFolder: string, file: string) {
    this.folder = git.folder;
    this.file = file;
    this.#git = git;
    this.#env = { GIT_DIR: gitFolder, GIT_WORK_TREE: git.folder, GIT_INDEX_FILE: file, LC_ALL: "C" };
  }

  attempt(args: readonly string[], input?: string): Promise<GitResult> {
    return this.#git.attempt(args, { input, env: this.#env });
  }

  /** @throws {ToolError} `FILTER_FAILED`, `OBJECTS_MISSING` or `GIT_FAILED` */
  async run(args: readonly string[], input?: string): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, input);
    if (code !== 0) throw this.failure(args[0] ?? "", stderr);
    return stdout.replace(/\n$/, "");
  }

  async list(args: readonly string[], input?: string): Promise<string[]> {
    return (await this.run(args, input)).split("\0").filter(Boolean);
  }

  /** Records the files `present` as they now are, and drops `deleted`. */
  async stage(present: readonly string[], deleted: readonly string[]): Promise<void> {
    const update = ["update-index", "-z", "--replace"];
    if (deleted.length > 0) await this.run([...update, "--force-remove", "--stdin"], nulSeparated(deleted));
    if (present.length > 0) await this.run([...update, "--add", "--remove", "--stdin"], nulSeparated(present));
  }

  /** Git would otherwise fetch every file that a partial clone lacks. */
  writeTree(): Promise<string> {
    return this.run(["write-tree", "--missing-ok"]);
  }

  failure(command: string, stderr: string): ToolError {
    const said = clip(stderr.trim(), 600);
    const error = (code: string, message: string): ToolError =>
      new ToolError("operation_failed", code, message, { path: this.folder });
    if (/(smudge|clean|external) filter|filter-process/.test(stderr)) {
      const remedy = "Make the filter work in a fresh clone, or unset it for this repository, then try again.";
      return error("FILTER_FAILED", `A git filter does not work outside your checkout: ${said}\n${remedy}`);
    }
    if (/promisor remote|unable to read (sha1 file|tree)|failed to unpack tree/.test(stderr)) {
      const remedy = "In a partial clone, check that commit out once while its remote can be reached, then try again.";
      return error("OBJECTS_MISSING", `The repository lacks some files of a commit: ${said}\n${remedy}`);
    }
    return error("GIT_FAILED", `git ${command} failed in ${this.folder}: ${said} Put that right, then try again.`);
  }
}
