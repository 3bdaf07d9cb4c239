// The repository in which the server makes its commits. It borrows the user's objects, and lends all to the workspaces.
import { join } from "node:path";
import { Git } from "../../shared/process/git.ts";
import { copyTree, entryAt, removeTree } from "./files.ts";
import { type GitSettings, readGitSettings, withoutFilters, writeStoreFolder } from "./git_folder.ts";
import { GitIndex } from "./git_index.ts";
import { nulSeparated } from "./paths.ts";
import { type Repository, resolveCommit, workingChanges } from "./repository.ts";

export interface Change {
  path: string;
  kind: "added" | "modified" | "deleted";
}

export interface Edit {
  /** Takes `paths` from this commit. A path that it lacks is deleted. */
  from?: string;
  paths?: readonly string[];
  /** New texts by path. `null` deletes the file. */
  files?: Record<string, string | null>;
  message?: string;
  /** The default is the commit that is edited. */
  parent?: string;
}

const SET_ENTRIES = ["update-index", "--replace", "-z", "--index-info"];

/** Git's own diff, whatever the repository or the user has set up for showing one. */
const PLAIN_DIFF = [
  ...["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"],
  ...["--src-prefix=a/", "--dst-prefix=b/", "--inter-hunk-context=0"],
];

/**
 * Reads and makes commits without a checkout. Nothing reaches the user's repository but by `deliver`.
 *
 * @example
 * ```ts ignore
 * const red = await store.compose(base, { from: head, paths: ["tests/test_slug.py"] });
 * ```
 */
export class Store {
  readonly repository: Repository;
  readonly settings: GitSettings;
  readonly gitFolder: string;
  /** It has the user's objects but none of their refs. */
  readonly git: Git;
  readonly #answers = new Map<string, string>();

  private constructor(repository: Repository, settings: GitSettings, folder: string) {
    this.repository = repository;
    this.settings = settings;
    this.gitFolder = join(folder, ".git");
    this.git = new Git(folder, repository.env);
  }

  static async open(
    repository: Repository,
    folder: string,
    { filters = true }: { filters?: boolean } = {},
  ): Promise<Store> {
    const settings = await readGitSettings(repository);
    const store = new Store(repository, filters ? settings : withoutFilters(settings), folder);
    writeStoreFolder(store.gitFolder, repository, store.settings);
    return store;
  }

  async has(commit: string): Promise<boolean> {
    return await resolveCommit(this.git, commit) !== undefined;
  }

  async isAncestor(ancestor: string, commit: string): Promise<boolean> {
    return (await this.git.attempt(["merge-base", "--is-ancestor", ancestor, commit])).code === 0;
  }

  treeOf(commit: string): Promise<string> {
    return this.#askOnce(["rev-parse", `${commit}^{tree}`]);
  }

  files(commit: string): Promise<string[]> {
    return this.git.list(["ls-tree", "-r", "-z", "--name-only", commit]);
  }

  /** A file's text with the line endings that are stored. */
  async read(commit: string, path: string): Promise<string | undefined> {
    const { code, stdout } = await this.git.attempt(["cat-file", "blob", `${commit}:${path}`]);
    return code === 0 ? stdout : undefined;
  }

  async changes(from: string, to: string): Promise<Change[]> {
    if (from === to) return [];
    const fields = (await this.#askOnce(["diff-tree", "-r", "-z", "--name-status", "--no-renames", from, to])).split(
      "\0",
    );
    return fields.flatMap((path, at): Change[] => {
      const status = fields[at - 1];
      return at % 2 === 0 ? [] : [{ path, kind: status === "A" ? "added" : status === "D" ? "deleted" : "modified" }];
    });
  }

  diff(
    from: string,
    to: string,
    paths: readonly string[] = [],
    { context = 3 }: { context?: number } = {},
  ): Promise<string> {
    return this.git.run([...PLAIN_DIFF, `--unified=${context}`, from, to, "--", ...paths]);
  }

  /** The user's working tree, with uncommitted and untracked files, as a child of HEAD. It is HEAD if they agree. */
  async snapshot(): Promise<{ commit: string; tree: string; leftOut: string[] }> {
    const { head, present, deleted, leftOut } = await workingChanges(this.repository);
    const headTree = await this.treeOf(head);
    const tree = present.length + deleted.length === 0 ? headTree : await this.#withIndex(head, async (index) => {
      await index.stage(present, deleted);
      return await index.writeTree();
    }, this.repository.root);
    const commit = tree === headTree ? head : await this.commitTree(tree, head, "Uncommitted changes");
    return { commit, tree, leftOut };
  }

  /** A commit with the files of `base`, but for those that `edit` gives. */
  compose(base: string, { from, paths = [], files = {}, message = "Edit", parent = base }: Edit): Promise<string> {
    return this.#withIndex(base, async (index) => {
      const taken = from === undefined ? new Map<string, string>() : await this.#entries(from, paths);
      const modes = await this.#entries(base, Object.keys(files));
      const entries = new Map(paths.map((path) => [path, taken.get(path)]));
      for (const [path, text] of Object.entries(files)) {
        const mode = (taken.get(path) ?? modes.get(path))?.startsWith("100755") ? "100755" : "100644";
        const args = ["hash-object", "-w", "--no-filters", "--stdin"];
        entries.set(path, text === null ? undefined : `${mode} ${await this.git.run(args, { input: text })}`);
      }
      const absent = `0 ${"0".repeat(base.length)}`;
      await index.run(SET_ENTRIES, nulSeparated([...entries].map(([path, entry = absent]) => `${entry}\t${path}`)));
      return await this.commitTree(await index.writeTree(), parent, message);
    });
  }

  /** A commit with the files of `source`, which is a commit or a tree. */
  commitTree(source: string, parent: string, message: string): Promise<string> {
    const input = `${message.replaceAll("\0", "").trim()}\n`;
    return this.git.run(["commit-tree", "--no-gpg-sign", `${source}^{tree}`, "-p", parent], { input });
  }

  /** Applies what changed from `base` to `commit` on top of `onto`. Files that conflict hold git's markers. */
  pick(
    commit: string,
    onto: string,
    { base = `${commit}^`, message }: { base?: string; message?: string } = {},
  ): Promise<{ commit: string; conflicts: string[] }> {
    return this.#withIndex(onto, async (index) => {
      // `merge-tree` would need no folder, but takes a base only from git 2.40 on.
      const { code, stderr } = await index.attempt(["merge-recursive", base, "--", onto, commit]);
      const unmerged = await index.list(["ls-files", "-z", "--unmerged"]);
      const conflicts = [...new Set(unmerged.map((line) => line.slice(line.indexOf("\t") + 1)))];
      if (code !== 0 && conflicts.length === 0) throw index.failure("merge", stderr);
      await index.stage([], conflicts);
      // Git writes out only what it has merged. A file that one side deleted is kept as the other side has it.
      const sides = unmerged.filter((line) => !/^\S+ \S+ 1\t/.test(line)).map((line) => line.replace(/ \d\t/, "\t"));
      if (sides.length > 0) await index.run(SET_ENTRIES, nulSeparated(sides));
      await index.stage(conflicts.filter((path) => entryAt(join(index.folder, path))?.isFile), []);
      message ??= await this.git.run(["log", "-1", "--format=%B", commit]);
      return { commit: await this.commitTree(await index.writeTree(), onto, message), conflicts };
    });
  }

  /** Copies a commit into the user's repository, and points `ref` at it there. */
  async deliver(commit: string, ref?: string): Promise<void> {
    const { git, commonFolder } = this.repository;
    const largeFiles = join(this.gitFolder, "lfs", "objects");
    const theirs = (path: string): string => join(commonFolder, path.slice(this.gitFolder.length));
    await copyTree(largeFiles, theirs(largeFiles), { skip: (path) => entryAt(theirs(path))?.isFile ?? false });
    // Unlike `git fetch`, this writes objects alone: no FETCH_HEAD, tags or commit graph, and nothing in submodules.
    await git.run([
      ...["-c", "protocol.file.allow=always", "-c", "protocol.version=2", "-c", "core.fsync=objects"],
      // Above the default limit it would leave a `.keep` file, which stops git from ever repacking those objects.
      ...["-c", "fetch.unpackLimit=0", "-c", "transfer.unpackLimit=0"],
      ...["fetch-pack", "--quiet", "--no-progress", this.gitFolder, commit],
    ], { env: { GIT_ALLOW_PROTOCOL: "file" } });
    if (ref) await git.run(["update-ref", "--create-reflog", "-m", "manifestation", ref, commit]);
  }

  /** The store has no refs, so what git says of a commit cannot change. */
  async #askOnce(args: readonly string[]): Promise<string> {
    const answer = this.#answers.get(args.join(" ")) ?? await this.git.run(args);
    this.#answers.set(args.join(" "), answer);
    return answer;
  }

  /** The mode and object of each of `paths` that a commit has. */
  async #entries(commit: string, paths: readonly string[]): Promise<Map<string, string>> {
    if (paths.length === 0) return new Map();
    // Many paths would not fit on a command line.
    const lines = await this.git.list(["ls-tree", "-r", "-z", commit, "--", ...paths.length > 50 ? [] : paths]);
    return new Map(lines.map((line) => {
      const tab = line.indexOf("\t");
      return [line.slice(tab + 1), line.slice(0, tab).replace(/ \w+ /, " ")];
    }));
  }

  /** Each call has an index of its own, so that any number can run at once. */
  async #withIndex<T>(commit: string, work: (index: GitIndex) => Promise<T>, workTree?: string): Promise<T> {
    const folder = join(this.gitFolder, "temporary", crypto.randomUUID());
    Deno.mkdirSync(join(folder, "files"), { recursive: true });
    try {
      const git = this.git.in(workTree ?? join(folder, "files"));
      const index = new GitIndex(git, this.gitFolder, join(folder, "index"));
      await index.run(["read-tree", commit]);
      return await work(index);
    } finally {
      await removeTree(folder);
    }
  }
}
