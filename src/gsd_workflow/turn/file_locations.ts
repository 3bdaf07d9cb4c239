// Whether the files that an agent asks to touch are in the project.
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt, entriesIn, realPath } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import { isWithin, realLocation } from "../../shared/storage/paths.ts";
import { commonGitFolder, mainCheckout } from "../../shared/storage/repository.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { asObject, type JsonObject, objectsIn } from "../../shared/values.ts";
import type { Discovery } from "../discovery/discover.ts";
import { repositoryAround, stateBase } from "../discovery/project_root.ts";
import { userHome } from "../settings.ts";

/** The arguments in which kiro's and Claude's file tools name a file, such as `path`, `file_path` and `image_paths`. */
const PATH_ARGUMENT = /(^|_)paths?$|Paths?$/;

/**
 * The paths that a tool call states.
 *
 * @param isMcpTool The arguments of such a tool are its server's business, so only ACP's own fields count.
 */
export function statedPaths({ locations, content, rawInput }: JsonObject, isMcpTool: boolean): string[] {
  const input = isMcpTool ? {} : asObject(rawInput);
  const fromInput = [input, ...objectsIn(input.operations)].flatMap((part) => Object.entries(part))
    .flatMap(([name, value]) => PATH_ARGUMENT.test(name) ? value : []);
  return [...[...objectsIn(locations), ...objectsIn(content)].map(({ path }) => path), ...fromInput]
    .filter((path) => typeof path === "string");
}

/** Whether `stated`, taken from the working folder, is in the project or one of its worktrees once links are followed. */
export function isInProject(stated: string, discovery: Discovery, env: Environment): boolean {
  return attempt(() => {
    const path = stated.startsWith("file:") ? fileURLToPath(stated) : stated;
    const expanded = path.replace(/^~(?=$|[\\/])/, () => userHome(env) ?? sep);
    if (/^~[\w.-]+([\\/]|$)/.test(expanded)) return false;
    const absolute = isAbsolute(expanded) ? expanded : Deno.cwd() + sep + expanded;
    const folders = projectFolders(discovery, env);
    // A tool may resolve `link/..` by name, or leave it to the system, which follows the link first.
    return [resolve(absolute), absolute].map(realLocation).every((real) =>
      folders.some((folder) => isWithin(folder, real))
    );
  }) ?? false;
}

/** By real path. They are read anew each time, since a worktree may be added during the turn. */
function projectFolders({ root, start }: Discovery, env: Environment): string[] {
  const repository = repositoryAround(root ?? start, env);
  const project = root ?? repository ?? start;
  const copies = repository ? checkoutsOf(repository).map((other) => join(other, relative(repository, project))) : [];
  // GSD may keep `.gsd`, with its worktrees, elsewhere. A repository could commit a link to any other folder.
  const [state, base] = [realPath(join(project, ".gsd")), stateBase(env)];
  const isOwnState = state && base && resolve(state, "..") === join(base, "projects");
  return [project, ...copies, ...isOwnState ? [state] : []];
}

/** The main checkout and its linked worktrees. Each must name the repository in turn. */
function checkoutsOf(repository: string): string[] {
  const common = commonGitFolder(repository);
  const linked = entriesIn(join(common, "worktrees")).flatMap(({ name }) => {
    const record = join(common, "worktrees", name);
    const gitFile = attempt(() => readTextFile(join(record, "gitdir")))?.trim();
    return gitFile ? [resolve(record, gitFile, "..")] : [];
  });
  return [mainCheckout(repository), ...linked].flatMap((checkout) => realPath(checkout) ?? [])
    .filter((checkout) => attempt(() => Deno.realPathSync(commonGitFolder(checkout)) === realPath(common)));
}
