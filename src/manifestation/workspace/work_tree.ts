// A folder that is filled from commits and read back into them, with its submodules.
import { join } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { isCheckout } from "../../shared/storage/repository.ts";
import { copyFile, entryAt, makeFoldersWritable, removeFile, removeTree } from "./files.ts";
import { writeWorkspaceFolder } from "./git_folder.ts";
import { GitIndex } from "./git_index.ts";
import { isUnder, nulSeparated } from "./paths.ts";
import { openRepository } from "./repository.ts";
import { Store } from "./store.ts";

export interface TrackedFile {
  path: string;
  object: string;
  isSubmodule: boolean;
}

/** The submodules among `files` that the user has initialised in the checkout at `root`. */
export function initialisedSubmodules(root: string, files: readonly TrackedFile[]): TrackedFile[] {
  return files.filter(({ path, isSubmodule }) => isSubmodule && isCheckout(join(root, path)));
}

/** What may differ from the index. A modified file may turn out to have only been touched. */
export interface Differences {
  modified: string[];
  deleted: string[];
  /** Not ignored. A nested repository is listed as a folder, with a slash at its end. */
  untracked: string[];
}

const HIDDEN_FOLDERS = [".manifestation", ".claude-state"];

export class WorkTree {
  readonly root: string;
  readonly index: GitIndex;
  readonly #store: Store;
  readonly #submodules = new Map<string, WorkTree>();
  /** What the index holds, where this process knows it. */
  #indexed?: { commit: string; files: TrackedFile[] };

  constructor(store: Store, root: string, indexFile: string) {
    this.root = root;
    this.index = new GitIndex(store.git.in(root), store.gitFolder, indexFile);
    this.#store = store;
    // The index is ours alone, so a lock can only be that of a git which was killed.
    removeFile(`${indexFile}.lock`);
  }

  /** Makes the tracked files those of `commit`, and replaces `.git`. Gives them all, those of submodules too. */
  async switchTo(commit: string): Promise<TrackedFile[]> {
    if (entryAt(this.root)?.isDirectory === false) await removeTree(this.root);
    Deno.mkdirSync(this.root, { recursive: true });
    const own = join(this.root, ".git");
    await removeTree(own);
    this.#indexed = undefined;
    await this.#insisting(["read-tree", "--reset", "-u", commit]);
    const { settings, gitFolder, repository } = this.#store;
    await writeWorkspaceFolder(own, commit, settings, [gitFolder, repository.commonFolder]);
    const files = await this.#trackedFiles();
    await this.#hideStateFiles(files);
    this.#indexed = { commit, files };
    copyFile(this.index.file, join(own, "index"));

    const inner: TrackedFile[][] = [];
    for (const { path, object, submodule } of await this.#submodulesAmong(files)) {
      if (!await submodule.#store.has(object)) {
        const message = `The submodule ${path} lacks its commit ${object}. Run \`git fetch\` in it, then try again.`;
        throw new ToolError("operation_failed", "SUBMODULE_MISSING", message, { path });
      }
      inner.push((await submodule.switchTo(object)).map((file) => ({ ...file, path: `${path}/${file.path}` })));
    }
    return [files, ...inner].flat();
  }

  /** Removes all that is not tracked, apart from the paths `kept`. */
  async clean(files: readonly TrackedFile[], kept: readonly string[]): Promise<void> {
    const cleanOne = (tree: WorkTree, prefix: string): Promise<void> => {
      const own = kept.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
      return tree.#insisting(["clean", "-ffdxq", ...own.map((path) => `-e/${path.replace(/[\\*?[ ]/g, "\\$&")}`)]);
    };
    await cleanOne(this, "");
    for (const { path } of files.filter(({ isSubmodule }) => isSubmodule)) {
      const submodule = this.#submoduleAt(path);
      if (submodule) await cleanOne(submodule, `${path}/`);
      else {
        // One that the user has not initialised is an empty folder, into which git never looks.
        await removeTree(join(this.root, path));
        Deno.mkdirSync(join(this.root, path));
      }
    }
  }

  /** A checkout tries only the half of a filter that writes files. @throws {ToolError} `FILTER_FAILED` */
  async checkFilters(files: readonly TrackedFile[]): Promise<void> {
    if (!this.#store.settings.config.some(([key]) => key.startsWith("filter."))) return;
    const paths = files.map(({ path }) => path).filter((path) => entryAt(join(this.root, path))?.isFile);
    const fields = await this.index.list(["check-attr", "-z", "--stdin", "filter"], nulSeparated(paths));
    const samples = new Map(paths.map((path, at) => [fields[at * 3 + 2], path]));
    const { stderr } = await this.index.attempt(["hash-object", "--", ...samples.values()]);
    if (/filter .* failed/.test(stderr)) throw this.index.failure("hash-object", stderr);
  }

  /** Makes the index that of `commit`, and gives its files. The folder stays as it is. */
  async resetIndex(commit: string): Promise<TrackedFile[]> {
    if (this.#indexed?.commit === commit) return this.#indexed.files;
    this.#indexed = undefined;
    await this.index.run(["read-tree", "--reset", commit]);
    return await this.#trackedFiles();
  }

  /** Records the files `present` as they now are, drops `deleted`, and gives the tree that results. */
  async stage(present: readonly string[], deleted: readonly string[]): Promise<string> {
    this.#indexed = undefined;
    await this.index.stage(present, deleted);
    return await this.index.writeTree();
  }

  async differences(): Promise<Differences> {
    const [fields, untracked] = await Promise.all([
      this.index.list(["diff-files", "-z", "--name-status", "--ignore-submodules=all"]),
      this.index.list(["ls-files", "-z", "--others", "--exclude-standard"]),
    ]);
    const paths = (isDeleted: boolean): string[] =>
      fields.filter((_, at) => at % 2 === 1 && (fields[at - 1] === "D") === isDeleted);
    return { modified: paths(false), deleted: paths(true), untracked };
  }

  /** What was changed inside submodules, where no commit of this repository can hold it. */
  async changesInSubmodules(files: readonly TrackedFile[]): Promise<string[]> {
    const paths: string[] = [];
    for (const { path, submodule } of await this.#submodulesAmong(files)) {
      if (!statIfPresent(submodule.root)) continue;
      await submodule.index.attempt(["update-index", "-q", "--refresh"]);
      paths.push(...Object.values(await submodule.differences()).flat().map((inner) => `${path}/${inner}`));
    }
    return paths;
  }

  async #trackedFiles(): Promise<TrackedFile[]> {
    return (await this.index.list(["ls-files", "-z", "--stage"])).map((line) => ({
      path: line.slice(line.indexOf("\t") + 1),
      object: line.slice("100644 ".length, line.indexOf("\t") - " 0".length),
      isSubmodule: line.startsWith("160000"),
    }));
  }

  /** Where our own records are committed, a linter would complain of them. Git is told not to miss them. */
  async #hideStateFiles(files: readonly TrackedFile[]): Promise<void> {
    const paths = files.map(({ path }) => path).filter((path) =>
      HIDDEN_FOLDERS.some((folder) => isUnder(folder, path))
    );
    if (paths.length === 0) return;
    await this.index.run(["update-index", "--skip-worktree", "-z", "--stdin"], nulSeparated(paths));
    for (const folder of HIDDEN_FOLDERS) await removeTree(join(this.root, folder));
  }

  /** Those that the user has initialised, each with a store that borrows from the user's copy. */
  async #submodulesAmong(files: readonly TrackedFile[]): Promise<(TrackedFile & { submodule: WorkTree })[]> {
    const { root, env } = this.#store.repository;
    const found: (TrackedFile & { submodule: WorkTree })[] = [];
    for (const file of initialisedSubmodules(root, files)) {
      let submodule = this.#submodules.get(file.path);
      if (!submodule) {
        const name = (await sha256(file.path)).slice(0, 12);
        const repository = await openRepository(join(root, file.path), env);
        const store = await Store.open(repository, join(this.#store.gitFolder, "submodules", name));
        submodule = new WorkTree(store, join(this.root, file.path), `${this.index.file}-${name}`);
        this.#submodules.set(file.path, submodule);
      }
      found.push({ ...file, submodule });
    }
    return found;
  }

  #submoduleAt(path: string): WorkTree | undefined {
    const outer = [...this.#submodules].find(([folder]) => path.startsWith(`${folder}/`));
    return this.#submodules.get(path) ?? (outer && outer[1].#submoduleAt(path.slice(outer[0].length + 1)));
  }

  /** Tries again after mending what may be in the way: a read-only folder that a test left, or a broken index. */
  async #insisting(args: readonly string[]): Promise<void> {
    const { code, stderr } = await this.index.attempt(args);
    if (code === 0 && !stderr.includes("Permission denied")) return;
    makeFoldersWritable(this.root);
    if (args[0] === "read-tree") removeFile(this.index.file);
    await this.index.run(args);
  }
}
