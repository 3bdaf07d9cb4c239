// Editors start a server in the home directory or in their own folder. The project is then one of the client's roots.
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt, isFolder, isPresent } from "../try_fs.ts";
import { isWithin, projectAncestors, realLocation, strayPlace } from "../storage/paths.ts";
import { commonGitFolder, findRepositoryRoot, isCheckout, otherWorktree } from "../storage/repository.ts";
import type { Envelope } from "../tools/envelope.ts";
import type { Toolset } from "../tools/toolset.ts";
import type { ServerDefinition } from "./server_definition.ts";

/** A server's tools, loaded for the project that the client has open. */
export class ProjectTools {
  readonly #server: ServerDefinition;
  readonly #listRoots: () => Promise<string[]>;
  /** Kept when the roots change, since a toolset may have work under way. */
  readonly #byFolder = new Map<string, Toolset>();
  #current?: Promise<Toolset>;
  #followsWorktrees: boolean;

  constructor(server: ServerDefinition, listRoots: () => Promise<string[]>) {
    this.#server = server;
    this.#listRoots = listRoots;
    this.#followsWorktrees = server.followsWorktrees ?? false;
  }

  async current(): Promise<Toolset> {
    const worktree = this.#followsWorktrees ? await this.#enteredWorktree() : undefined;
    return await (worktree ? this.#toolsIn(worktree) : this.#current ??= this.#load());
  }

  rootsChanged(): void {
    this.#current = undefined;
  }

  /** Claude Code's roots change when it enters or leaves a worktree, but it sends no notification, so each call asks. */
  async #enteredWorktree(): Promise<string | undefined> {
    const own = findRepositoryRoot(Deno.cwd());
    if (!own || !isFolder(resolve(commonGitFolder(own), "worktrees"))) return undefined;
    const uris = await this.#listRoots();
    const roots = foldersOf(uris);
    // A client that does not answer must not delay every call.
    if (uris.length === 0) this.#followsWorktrees = false;
    if (roots.some((root) => findRepositoryRoot(root) === realLocation(own))) return undefined;
    return roots.map((root) => otherWorktree(own, root)).find(Boolean);
  }

  async #load(): Promise<Toolset> {
    const [cwd, { statePath }] = [Deno.cwd(), this.#server];
    if (statePath === undefined) return await this.#toolsIn(cwd);
    if (statePath.includes("${")) {
      const notice = `No project was found: ${statePath} holds a variable that nothing expanded. Give the real path.`;
      return withNotice(await this.#toolsIn(cwd), () => notice);
    }
    if (isAbsolute(statePath) || isProject(cwd, statePath)) return await this.#toolsIn(cwd);
    const root = chooseRoot(await this.#listRoots(), cwd, statePath);
    if (root) return await this.#toolsIn(root);
    const notice = `No project was found: the server runs in ${cwd}, which is not one, and the client named ` +
      "no other folder. Unless a new project starts there, open the project, or start the server in it.";
    return withNotice(await this.#toolsIn(cwd), () => isProject(cwd, statePath) ? undefined : notice);
  }

  async #toolsIn(folder: string): Promise<Toolset> {
    const tools = this.#byFolder.get(folder) ?? await this.#server.loadTools(folder);
    this.#byFolder.set(folder, tools);
    return tools;
  }
}

function isProject(folder: string, statePath: string): boolean {
  return hasState(folder, statePath) || isInRepository(folder);
}

function hasState(start: string, statePath: string): boolean {
  return projectAncestors(start).some((folder) => isPresent(resolve(folder, statePath)));
}

function isInRepository(start: string): boolean {
  return projectAncestors(start).some(isCheckout);
}

function foldersOf(uris: readonly string[]): string[] {
  return uris.flatMap((uri) => attempt(() => fileURLToPath(uri)) ?? [])
    .filter((root) => isFolder(root) && !strayPlace(root)).map(realLocation);
}

/** The working folder if it lies in a root. Otherwise the first root with our state, or with a repository, or at all. */
function chooseRoot(uris: readonly string[], cwd: string, statePath: string): string | undefined {
  const roots = foldersOf(uris);
  if (!strayPlace(cwd) && roots.some((root) => isWithin(root, realLocation(cwd)))) return cwd;
  return roots.find((root) => hasState(root, statePath)) ?? roots.find(isInRepository) ?? roots[0];
}

/** Adds a notice to every reply for as long as there is one. It is asked after the call, which may start the project. */
function withNotice(tools: Toolset, notice: () => string | undefined): Toolset {
  return { ...tools, call: async (name, args, caller) => noted(await tools.call(name, args, caller), notice()) };
}

function noted(envelope: Envelope, message: string | undefined): Envelope {
  if (message === undefined) return envelope;
  if (envelope.success) {
    return { ...envelope, data: { ...envelope.data, warnings: [{ message }, ...envelope.data.warnings ?? []] } };
  }
  return { ...envelope, error: { ...envelope.error, message: `${envelope.error.message} ${message}` } };
}
