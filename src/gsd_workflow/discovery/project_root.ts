import { dirname, join, resolve, sep } from "node:path";
import { attempt, isFile, isFolder, isPresent, isWorldWritable, realPath } from "../../shared/try_fs.ts";
import { type Environment, isSamePath } from "../../shared/platform.ts";
import { ancestors } from "../../shared/storage/paths.ts";
import { findRepositoryRoot, gitFolder, isCheckout } from "../../shared/storage/repository.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { isObject, tryParseJson } from "../../shared/values.ts";
import { pathVariable, userHome } from "../settings.ts";
import type { Refusal, Trace } from "./findings.ts";

export type ProjectSearch = {
  /** The folders that may hold a pin, nearest first. */
  folders: string[];
} & ({ root: string } | { root?: undefined; refusal: Refusal });

/** The user's own folders, by real path. None of them is ever a project. */
interface UserFolders {
  home?: string;
  gsdHome?: string;
  stateBase?: string;
}

const START_GSD = "Run gsd interactively in the project's folder to set it up.";

export function gsdHome(env: Environment): string | undefined {
  const home = userHome(env);
  return pathVariable(env, "GSD_HOME") ?? (home && join(home, ".gsd"));
}

/** The real path of the folder under which GSD keeps projects' state. */
export function stateBase(env: Environment): string | undefined {
  return real(pathVariable(env, "GSD_STATE_DIR") ?? gsdHome(env));
}

/** The repository around `folder`, a real path. A home directory that is kept in git does not count. */
export function repositoryAround(folder: string, env: Environment): string | undefined {
  const repository = findRepositoryRoot(folder);
  return repository && !isSamePath(repository, real(userHome(env))) ? repository : undefined;
}

/** Finds the GSD project that `start`, a real path, belongs to. */
export function findProject(start: string, env: Environment, trace: Trace): ProjectSearch {
  const user = userFolders(env);
  const none = (problem: string, remedy: string = START_GSD): Refusal =>
    trace.failed("root", { reason: "not-a-project", problem, remedy }, start);
  if (!isFolder(start)) {
    return { folders: [], refusal: none(`${start} is not a folder.`, "Name the project's folder with --project.") };
  }

  const owner = worktreeOwner(start, user);
  if (owner === null) {
    const problem = `${start} is in a GSD worktree that no repository's .gsd leads to.`;
    return { folders: [], refusal: none(problem, "Start in the project's own checkout, or run gsd there.") };
  }
  const inRepository = ancestors(owner ?? start).some((folder) => !isSamePath(folder, user.home) && isCheckout(folder));
  const folders = walk(owner ?? start, user, inRepository);

  for (const folder of owner ? folders.slice(0, 1) : folders) {
    const marker = join(folder, ".gsd");
    if (isPresent(marker) && realPath(marker) === undefined) {
      const remedy = "Restore the folder that it leads to, or remove the link and run gsd there.";
      const problem = `${marker} is a link that leads nowhere.`;
      return { folders, refusal: trace.failed("root", { reason: "state-missing", problem, remedy }, marker) };
    }
    if (!isFolder(marker)) continue;
    if (realPath(marker) === user.gsdHome) {
      trace.skipped("root", "this is GSD's home, not a project's state", marker);
      continue;
    }
    const adopted = !inRepository && folder !== start;
    const note = adopted ? "; an ancestor was adopted outside any repository, which GSD itself does not do" : "";
    trace.matched("root", owner ? "owns this GSD worktree" : `holds .gsd${note}`, folder);
    return { folders, root: folder };
  }
  const last = folders.at(-1);
  const problem = last === undefined
    ? `${owner ?? start} is the home directory or is writable by everyone, so it is never taken for a project.`
    : `There is no .gsd folder in ${owner ?? (last === start ? start : `${start} or above it, up to ${last}`)}.`;
  return { folders, refusal: none(problem) };
}

function userFolders(env: Environment): UserFolders {
  return { home: real(userHome(env)), gsdHome: real(gsdHome(env)), stateBase: stateBase(env) };
}

function real(path: string | undefined): string | undefined {
  return path && (realPath(path) ?? path);
}

function walk(start: string, user: UserFolders, inRepository: boolean): string[] {
  const folders: string[] = [];
  for (const folder of ancestors(start)) {
    if (isSamePath(folder, user.home) || (!inRepository && isWorldWritable(folder))) break;
    folders.push(folder);
    // Even an empty `.git` ends the walk, since a pin from further up would be run.
    if (isPresent(join(folder, ".git"))) break;
  }
  return folders;
}

/** The project that owns the GSD worktree around `start`; `null` for a worktree without one. Outermost wins. */
function worktreeOwner(start: string, user: UserFolders): string | null | undefined {
  for (const worktree of [...ancestors(start)].reverse()) {
    const [layout, holder, grandparent] = dirname(worktree).split(sep).reverse();
    const above = dirname(dirname(worktree));
    if (layout === ".gsd-worktrees") return above;
    if (layout !== "worktrees") continue;
    if (holder === ".gsd") return dirname(above);
    if (grandparent !== "projects") continue;
    // Tried under any base, because a client may have withheld the variables that name it.
    const owner = [repositoryOf(worktree), recordedRepository(above)]
      .find((folder) => folder && realPath(join(folder, ".gsd")) === above);
    if (owner) return realPath(owner);
    if (dirname(dirname(above)) === user.stateBase) return null;
  }
  return undefined;
}

function repositoryOf(worktree: string): string | undefined {
  const folder = attempt(() => gitFolder(worktree));
  const common = folder && smallText(join(folder, "commondir"))?.trim();
  return folder && common ? dirname(resolve(folder, common)) : undefined;
}

function recordedRepository(stateFolder: string): string | undefined {
  const meta = tryParseJson(smallText(join(stateFolder, "repo-meta.json")) ?? "");
  return isObject(meta) && typeof meta.gitRoot === "string" ? resolve(stateFolder, meta.gitRoot) : undefined;
}

function smallText(path: string): string | undefined {
  return isFile(path) ? attempt(() => readTextFile(path)) : undefined;
}
