// Makes the commit in a workspace runnable: dependencies, requested files, the set-up command and the environment.
import { join, posix } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { projectVariables, type Variables } from "../settings.ts";
import { tail } from "../text.ts";
import { pruneCargoTargets } from "./cargo_target.ts";
import { cancelled, type CommandResult } from "./command.ts";
import { copyFiles, findCopyFiles } from "./copy_files.ts";
import {
  changedSince,
  copyDependencies,
  findDependencies,
  holdsCopyOfProject,
  isAmong,
  removeCaches,
} from "./dependencies.ts";
import { workspaceVariables } from "./environment.ts";
import { entryAt, removeTree, writeFile } from "./files.ts";
import { isCache, isDependencyManifest } from "./paths.ts";
import {
  createOverlay,
  findOutsidePython,
  importsCheckout,
  type OutsidePython,
  restoreEditableInstalls,
  siteFolders,
  writeImportHook,
} from "./python.ts";
import type { RecordFile } from "./record.ts";
import type { Move } from "./repoint.ts";
import type { Repository } from "./repository.ts";
import { setupInputTest } from "./setup_inputs.ts";
import { initialisedSubmodules, type TrackedFile, type WorkTree } from "./work_tree.ts";

export interface WorkspaceOptions {
  /** Runs in the workspace's root, after the dependencies are copied. */
  setupCommand?: string;
  /** Ignored files, folders or globs to copy from the checkout. */
  copyFiles?: readonly string[];
  /** For an agent that only reads: no dependencies are copied, and no git filter runs. */
  filesOnly?: boolean;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

interface Parts {
  repository: Repository;
  tree: WorkTree;
  record: RecordFile;
  /** The workspace's folder for what is not the project's. */
  folder: string;
  options: WorkspaceOptions;
  forAgent: boolean;
  run(command: string): Promise<CommandResult>;
}

/** What the user's checkout has to offer. It is looked up once, so that their installs do not disturb a run. */
interface Sources {
  dependencies: string[];
  copies: string[];
}

/** Husky writes its hooks at every install, from no code of the project's. */
const HOOKS_FOLDER = ".husky/";

export class Installation {
  readonly #parts: Parts;
  readonly #move: Move;
  readonly #overlay: string;
  readonly #importHook: string;
  #sources?: Sources;
  #python?: Promise<OutsidePython | undefined>;
  #outsideSites: string[] = [];
  #env: Variables;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#move = { from: parts.repository.root, to: parts.tree.root };
    this.#overlay = join(parts.folder, "python");
    this.#importHook = join(parts.folder, "python-path");
    this.#env = workspaceVariables(parts.repository.env, this.#move);
  }

  get env(): Variables {
    return this.#env;
  }

  /**
   * Follows a switch to the commit that has `files`, and removes all else that an earlier one left.
   *
   * @throws {ToolError} `SETUP_FAILED`, `COPY_FAILED`, `WRITE_FAILED` or `CANCELLED`
   */
  async prepare(files: readonly TrackedFile[], onClean: () => void): Promise<void> {
    const { repository, tree, record, folder, options } = this.#parts;
    if (options.filesOnly) return await tree.clean(files, []).then(onClean);
    const paths = files.map(({ path }) => path);
    const sources = this.#sources ??= await this.#findSources(files);
    const usesPython = paths.some((path) => path.endsWith(".py"));
    const python = usesPython ? await this.#findPython() : undefined;
    const installedFrom = await this.#installInputs(files, sources, python);
    const { dependencies } = record.value;
    await removeCaches(tree.root, dependencies);
    const isCurrent = record.value.installedFrom === installedFrom &&
      !await changedSince(join(folder, "installed"), tree.root, dependencies, repository.env);

    record.update({ copies: sources.copies, setupWrote: {}, ...!isCurrent && { installedFrom: undefined } });
    await tree.clean(files, [...isCurrent ? dependencies : [], ...await pruneCargoTargets(tree.root, paths)]);
    onClean();
    if (!isCurrent) await this.#copyDependencies(sources.dependencies, python);
    await copyFiles(sources.copies, repository.root, tree.root);
    const importHook = usesPython ? this.#importHook : undefined;
    if (importHook) writeImportHook(importHook, this.#move);
    this.#env = workspaceVariables(repository.env, this.#move, { importHook, overlay: python && this.#overlay });
    this.restorePython();
    if (isCurrent && !record.value.setupBuilds) return;

    record.update({ installedFrom: undefined, setupBuilds: false });
    if (options.setupCommand) await this.#setUp(options.setupCommand);
    writeFile(join(folder, "installed"), crypto.randomUUID());
    record.update({ installedFrom });
  }

  /** Whether a file that differs from the commit is our doing, and not an agent's. */
  isByproduct(path: string): boolean {
    const { dependencies, copies, setupWrote } = this.#parts.record.value;
    return isAmong(dependencies, path) || isAmong(copies, path) || setupWrote[path] === this.#signature(path);
  }

  /** Undoes what a command did to an outside Python's editable installs. */
  restorePython(): void {
    restoreEditableInstalls(this.#outsideSites, this.#move);
  }

  async #findSources(files: readonly TrackedFile[]): Promise<Sources> {
    const { repository, record, folder, options } = this.#parts;
    const { root, git, env } = repository;
    const submodules = initialisedSubmodules(root, files);
    const found = await Promise.all(["", ...submodules.map(({ path }) => path)].map(async (prefix) => {
      const inner = await findDependencies(join(root, prefix), (args) => git.in(join(root, prefix)).list(args));
      return inner.map((path) => posix.join(prefix, path));
    }));
    const dependencies = found.flat();
    if (record.value.installedFrom && await changedSince(join(folder, "copied"), root, dependencies, env)) {
      record.update({ installedFrom: undefined });
    }
    const copies = await findCopyFiles(repository, options.copyFiles ?? []);
    return { dependencies, copies: copies.filter((path) => !isAmong(dependencies, path)) };
  }

  /** The outside Python, if an agent or a set-up command could change it, or if it imports the checkout's code. */
  async #findPython(): Promise<OutsidePython | undefined> {
    const { repository: { root, env }, options, forAgent } = this.#parts;
    const python = await (this.#python ??= findOutsidePython(root, projectVariables(env)));
    if (!python || !(forAgent || options.setupCommand || importsCheckout(python, this.#move))) return undefined;
    this.#outsideSites = python.sites;
    return python;
  }

  #installInputs(files: readonly TrackedFile[], sources: Sources, python?: OutsidePython): Promise<string> {
    const { setupCommand } = this.#parts.options;
    const isInput = setupCommand && setupInputTest(setupCommand, this.#move.to, files.map(({ path }) => path));
    const inputs = isInput ? files.filter(({ path }) => isInput(path)) : [];
    return sha256(JSON.stringify([setupCommand, inputs, sources.dependencies, python]));
  }

  async #copyDependencies(paths: readonly string[], python: OutsidePython | undefined): Promise<void> {
    const { repository, record, folder, options } = this.#parts;
    if (paths.length > 0) options.onProgress?.("Copying dependencies into the workspace");
    writeFile(join(folder, "copied"), crypto.randomUUID());
    record.update({ dependencies: [...paths] });
    try {
      record.update({ dependencies: await copyDependencies(paths, this.#move, options.signal) });
    } catch (error) {
      throw options.signal?.aborted ? cancelled() : explainWriteError(error, this.#move.to);
    }
    await removeTree(this.#overlay);
    if (python) await createOverlay(python, this.#overlay, this.#importHook, projectVariables(repository.env));
  }

  async #setUp(command: string): Promise<void> {
    const { tree, record, options, run } = this.#parts;
    options.onProgress?.("Running the set-up command");
    const { code, timedOut, output } = await run(command).finally(() => this.restorePython());

    const installed = await findDependencies(tree.root, (args) => tree.index.list(args));
    record.update({ dependencies: installed });
    await tree.index.attempt(["update-index", "-q", "--refresh"]);
    const isOutput = (path: string): boolean => !this.isByproduct(path);
    const written = Object.values(await tree.differences()).flat().filter(isOutput);
    const ignored = await tree.index.list([
      "ls-files",
      "-z",
      "--others",
      "--ignored",
      "--exclude-standard",
      "--directory",
    ]);
    // Git also lists a folder whose only content is ignored, such as one that holds only `node_modules`.
    const ours = [...installed, ...record.value.copies];
    const built = [...written, ...ignored.filter((path) => !ours.some((own) => `${own}/`.startsWith(path)))]
      .filter((path) =>
        isOutput(path) && !isDependencyManifest(path) && !isCache(path) && !path.startsWith(HOOKS_FOLDER)
      );
    const sites = [this.#overlay, ...installed.map((path) => join(tree.root, path))].flatMap(siteFolders);
    record.update({
      setupWrote: Object.fromEntries(written.map((path) => [path, this.#signature(path)])),
      setupBuilds: built.length > 0 || holdsCopyOfProject(tree.root, installed, sites),
    });
    if (code === 0) return;
    const said = tail(redactText(output).trim(), 1500);
    const message =
      `The set-up command \`${command}\` ${timedOut ? "ran out of time" : `failed with exit code ${code}`} ` +
      `in a workspace:\n${said}\nMake it work in a fresh clone, or change it.`;
    throw new ToolError("operation_failed", "SETUP_FAILED", message, { command, output: said });
  }

  #signature(path: string): string {
    const info = entryAt(join(this.#move.to, path));
    return info ? `${info.size} ${info.mtime?.getTime()}` : "absent";
  }
}
