/**
 * Checkouts of our own, outside the user's, in which agents write and tests run. It knows no project, task or agent.
 *
 * @example
 * ```ts ignore
 * const repository = await openRepository(Deno.cwd(), Deno.env.toObject());
 * await withTemporaryWorkspaces(repository, {}, async (workspaces) => {
 *   const workspace = workspaces.workspace("verdict");
 *   await workspace.checkout((await workspaces.store.snapshot()).commit);
 *   console.log((await workspace.run("npm test")).output);
 * });
 * ```
 * @module
 */
export { moveBranch, readBranch } from "./branch.ts";
export { cachedStore, withCachedWorkspace } from "./cache.ts";
export { cancelled, type CommandResult, plainText } from "./command.ts";
export { hideCopiedSecrets } from "./copy_files.ts";
export type { WorkspaceOptions } from "./installation.ts";
export { isDependencyManifest, isStatePath, pathMatcher } from "./paths.ts";
export {
  commitHooks,
  localPath,
  openRepository,
  type Repository,
  requireIdentity,
  resolveCommit,
  uncommittedPaths,
} from "./repository.ts";
export type { Change, Edit, Store } from "./store.ts";
export { removeAbandonedWorkspaces, withTemporaryWorkspaces } from "./temporary.ts";
export type { CommandOptions, Work, Workspace } from "./workspace.ts";
export { Workspaces } from "./workspaces.ts";
