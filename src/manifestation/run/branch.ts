// The project's branch in the user's repository, and the refs that keep unfinished work.
import { ToolError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/values.ts";
import type { Task } from "../model/plan.ts";
import type { State } from "../model/state.ts";
import { branchOf } from "../project/next.ts";
import { moveBranch, readBranch, type Repository, type Store } from "../workspace/mod.ts";

export type CommitKind = "tests" | "implementation";

/** The commits of one task, as found on the branch. */
export interface TaskCommits {
  base: string;
  red?: string;
  green: string;
}

/** The line that marks each of a project's commits. */
export function projectTrailer(projectId: string): string {
  return `Manifestation-Project: ${projectId}`;
}

export class Branch {
  readonly name: string;
  readonly #projectId: string;
  readonly #repository: Repository;
  readonly #store: Store;

  constructor(repository: Repository, store: Store, projectId: string) {
    this.name = branchOf({ id: projectId });
    this.#projectId = projectId;
    this.#repository = repository;
    this.#store = store;
  }

  /** @throws {ToolError} `BRANCH_DELETED` */
  async tip(): Promise<string> {
    const tip = await readBranch(this.#repository, this.name);
    if (tip) return tip;
    const message =
      `The branch ${this.name} was deleted during the run. Restore it, or call run, which makes it again.`;
    throw new ToolError("state_conflict", "BRANCH_DELETED", message, { branch: this.name });
  }

  /** The branch's commits that `commit` does not have. */
  async commitsAfter(commit: string): Promise<string[]> {
    const tip = await this.tip();
    return tip === commit ? [] : (await this.#store.git.run(["rev-list", `${commit}..${tip}`])).split("\n");
  }

  /** Gives false, and changes nothing, if the branch is no longer at `from`. */
  async advance(from: string, to: string): Promise<boolean> {
    await this.#store.deliver(to);
    try {
      await moveBranch(this.#repository, this.name, { from, to });
      return true;
    } catch (error) {
      if (error instanceof ToolError && error.code === "BRANCH_MOVED" && await this.tip() !== from) return false;
      throw error;
    }
  }

  /** Keeps an attempt's work in the user's repository, and gives the ref. */
  async saveAttempt(taskId: string, attempt: number, commit: string): Promise<string> {
    const ref = `refs/manifestation/${this.#projectId}/${taskId}-attempt-${attempt}`;
    await this.#store.deliver(commit, ref);
    return ref;
  }

  commitMessage(task: Task, kind: CommitKind): string {
    const type = kind === "tests" ? "test" : task.kind === "tdd" ? "feat" : task.kind;
    return `${type}: ${oneLine(task.title).replaceAll("\0", "")}\n\n${this.#trailers(task, kind)}`;
  }

  /** Finds a task's latest commits by their trailers, which a rebase keeps. */
  async findCommits(task: Task, tip: string): Promise<TaskCommits | undefined> {
    const marker = `--grep=${projectTrailer(this.#projectId)}`;
    const entries = await this.#store.git.list(["log", "-z", "--format=%H %P %n%B", "--fixed-strings", marker, tip]);
    // A squash joins the messages of the commits that it replaces.
    const unsquashed = entries.filter((entry) => entry.split("Manifestation-Step:").length === 2);
    const latest = (kind: CommitKind): string[] =>
      unsquashed.find((entry) => entry.includes(this.#trailers(task, kind)))?.split(" ") ?? [];
    const [green, greenParent] = latest("implementation");
    const [red, redParent] = latest("tests");
    const base = task.kind === "tdd" ? redParent : greenParent;
    return green && base ? { base, green, ...task.kind === "tdd" && { red } } : undefined;
  }

  /** The commit on which the project's work began, given the bases of its tasks. */
  async startOf(bases: readonly string[], tip: string): Promise<string> {
    const known = [];
    for (const base of bases) if (await this.#store.has(base)) known.push(base);
    return await this.#store.git.run(["merge-base", "--octopus", tip, ...known, tip]);
  }

  /**
   * Adds a commit that undoes the unproven commits, since a branch that is checked out can only move forward.
   * Gives false if the user has changed the same lines since.
   */
  async takeOut({ base, head }: NonNullable<State["unproven"]>): Promise<boolean> {
    if (!await this.#store.has(head)) return true;
    const tip = await this.tip();
    const message = "Take out the work that was not proven";
    const { commit, conflicts } = await this.#store.pick(base, tip, { base: head, message });
    if (conflicts.length > 0) return false;
    return (await this.#store.changes(tip, commit)).length === 0 || await this.advance(tip, commit);
  }

  #trailers(task: Task, kind: CommitKind): string {
    return `${projectTrailer(this.#projectId)}\nManifestation-Task: ${task.id}\nManifestation-Step: ${kind}`;
  }
}
