// The user's checkout during a run: what in it counts as a change, and committing that.
import { join } from "node:path";
import * as z from "zod";
import { Git } from "../../shared/process/git.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { unlessMissing } from "../../shared/storage/files.ts";
import { gitFolder } from "../../shared/storage/repository.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { tryParseJson } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { isUnder, outputFolders } from "./build_output.ts";
import { localPath } from "./local_files.ts";
import { type Change, type Index, readIndex, readStatus, type Status } from "./status.ts";
import { differences, fileSignature, fingerprintOf } from "./watch.ts";

export interface Sight extends Status {
  /** Tracked and untracked, without build output. */
  changes: Change[];
  /** Files and folders that are there but that no commit will hold. */
  unseen: string[];
  /** Index flags that the user did not set. */
  newFlags: string[];
  flagged: string[];
}

const memorySchema = z.object({
  format: z.literal(1),
  /** Untracked files that are not work: the server's own commands made them, or they were ignored when it began. */
  byproducts: z.array(z.string()),
  /** What was ignored, and what the user had flagged, when the task began. */
  ignored: z.array(z.string()),
  flagged: z.array(z.string()),
});

type Memory = z.infer<typeof memorySchema>;

export class Checkout {
  readonly root: string;
  readonly git: Git;
  readonly branch: string;
  /** The paths and globs that the task in hand lists. */
  listed: readonly string[] = [];
  #memory: Memory;
  #index?: { signature: string; content: Index };
  #lastSight?: Sight;

  constructor(root: string, branch: string, env: Variables) {
    this.root = root;
    this.branch = branch;
    this.git = new Git(root, env);
    const stored = memorySchema.safeParse(tryParseJson(readTextFile(localPath(root, "checkout.json")) ?? ""));
    this.#memory = stored.data ?? { format: 1, byproducts: [], ignored: [], flagged: [] };
    this.#memory.byproducts = this.#memory.byproducts.filter((path) => this.#exists(path));
  }

  async look(): Promise<Sight> {
    return this.#interpret(...await this.#read());
  }

  #read(): Promise<[Status, Index]> {
    return Promise.all([readStatus(this.git), this.index()]);
  }

  #interpret(status: Status, { paths, flagged }: Index): Sight {
    // A changed ignore rule must not turn the user's .env into something to commit or delete.
    const onceIgnored = new Set(this.#memory.ignored);
    const isListed = (path: string): boolean => this.listed.includes(path);
    this.keepAsByproducts(status.untracked.filter((path) => isUnder(onceIgnored, path) && !isListed(path)));

    const byproducts = new Set(this.#memory.byproducts.filter((path) => !isListed(path)));
    const output = new Set(outputFolders(paths, this.listed).map((folder) => `${folder}/`));
    const changes = [...status.tracked];
    const unseen = new Set([...status.ignored, ...this.#memory.flagged.filter((path) => this.#exists(path))]);
    for (const path of status.untracked.filter((path) => !/(^|\/)__pycache__\//.test(path))) {
      if (isUnder(output, path)) unseen.add(path.slice(0, path.indexOf("/") + 1));
      else if (byproducts.has(path) || path.endsWith("/")) unseen.add(path);
      else changes.push({ path, kind: "added", unstaged: true });
    }
    const usersFlags = new Set(this.#memory.flagged);
    const newFlags = flagged.filter((path) => !usersFlags.has(path));
    return this.#lastSight = { ...status, changes, unseen: [...unseen], flagged, newFlags };
  }

  /** The latest look, for a caller that knows that nothing has run since. */
  async lastSight(): Promise<Sight> {
    return this.#lastSight ?? await this.look();
  }

  /** Call it after changing the checkout behind this object's back. */
  forgetSight(): void {
    this.#lastSight = undefined;
  }

  isAt(commit: string, { head, branch, staged, newFlags }: Sight): boolean {
    return head === commit && branch === this.branch && !staged && newFlags.length === 0;
  }

  /** Takes what is ignored and flagged now, while no agent is at work, as the user's own doing. */
  async takeStock(): Promise<Sight> {
    this.#remember({ ignored: [] });
    const seen = await this.#read();
    const { ignored, flagged } = this.#interpret(...seen);
    this.#remember({ ignored, flagged });
    return this.#interpret(...seen);
  }

  /** Creates the project's branch where HEAD is, and switches to it. */
  async createBranch(): Promise<void> {
    await this.git.run(["switch", "--quiet", "--no-track", "--create", this.branch]);
    this.#lastSight &&= { ...this.#lastSight, branch: this.branch };
  }

  /** As `takeStock`, between two tasks of a run. */
  async noteIgnored(): Promise<void> {
    this.#remember({ ignored: (await this.lastSight()).ignored });
  }

  keepAsByproducts(paths: readonly string[]): void {
    if (paths.length > 0) this.#remember({ byproducts: [...new Set([...this.#memory.byproducts, ...paths])] });
  }

  /** Gives a function that names all that has changed since the latest look. */
  async watch(): Promise<() => Promise<string[]>> {
    const sight = await this.lastSight();
    const before = fingerprintOf(this.root, sight, sight.flagged);
    return async () => {
      const after = await this.look();
      return differences(before, fingerprintOf(this.root, after, after.flagged));
    };
  }

  /** Commits exactly these changes, on an index that holds nothing else. */
  async commit(changes: readonly Change[], message: string): Promise<string> {
    const { paths: tracked, flagged } = await this.index();
    const paths = changes.map(({ path }) => path);
    this.forgetSight();
    await this.git.run(STAGE, { input: nulSeparated(paths) });
    await this.git.run(["commit", "--quiet", "--no-verify", "--allow-empty", "--cleanup=whitespace", "-m", message]);
    // What the index now holds is known, which saves asking git.
    const changed = new Set(paths);
    const present = changes.filter(({ kind }) => kind !== "deleted").map(({ path }) => path);
    const content = { paths: [...tracked.filter((path) => !changed.has(path)), ...present], flagged };
    this.#index = { signature: this.#indexSignature(), content };
    // A ref that was just written is a plain file, except in a linked worktree or a reftable.
    const written = readTextFile(join(gitFolder(this.root), "refs", "heads", this.branch))?.trim();
    return written ?? await this.git.run(["rev-parse", "HEAD"]);
  }

  async index(): Promise<Index> {
    const signature = this.#indexSignature();
    if (this.#index?.signature !== signature) this.#index = { signature, content: await readIndex(this.git) };
    return this.#index.content;
  }

  #indexSignature(): string {
    return fileSignature(join(gitFolder(this.root), "index"));
  }

  #exists(path: string): boolean {
    return unlessMissing(() => Deno.lstatSync(join(this.root, path))) !== undefined;
  }

  #remember(change: Partial<Memory>): void {
    const memory = { ...this.#memory, ...change };
    if (JSON.stringify(memory) === JSON.stringify(this.#memory)) return;
    const path = localPath(this.root, "checkout.json");
    writeAtomically(path, JSON.stringify(memory), { temporary: `${path}.tmp` });
    this.#memory = memory;
  }
}

/** Makes the index say what the files on stdin now are, or that they are gone. */
export const STAGE: readonly string[] = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];

export function nulSeparated(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}
