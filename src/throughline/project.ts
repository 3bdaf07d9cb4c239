import { join, resolve } from "node:path";
import { type Invocation, UsageError } from "../shared/cli/program.ts";
import { statIfPresent } from "../shared/storage/files.ts";
import { ancestors, isWithin } from "../shared/storage/paths.ts";
import { findRepositoryRoot, otherWorktree } from "../shared/storage/repository.ts";
import { entriesIn, isFolder, isPresent } from "../shared/try_fs.ts";

const MANIFEST =
  /^(package\.json|deno\.jsonc?|Cargo\.toml|go\.mod|pyproject\.toml|setup\.py|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|.+\.[cf]sproj)$/;

/**
 * The real path of the folder that a command is about: `--project`, else the enclosing repository, else this folder.
 *
 * @throws {UsageError} if `--project` names no folder.
 */
export function projectRoot(invocation: Invocation): string {
  const given = invocation.value("project");
  const root = given ? resolve(given) : repositoryOf(Deno.cwd());
  if (!statIfPresent(root)?.isDirectory) throw new UsageError(`--project must name a folder, and ${root} is not one.`);
  return Deno.realPathSync(root);
}

/** As `projectRoot`, but in a monorepo's package it is that package, since servers launched there look there. */
export function packageRoot(invocation: Invocation, start: string = launchFolder()): string {
  if (invocation.value("project")) return projectRoot(invocation);
  const repository = repositoryOf(start);
  const hasState = (folder: string): boolean =>
    [".design/STATE.md", ".claude-state"].some((name) => isPresent(join(folder, name)));
  const below = [...ancestors(start)].filter((folder) => isWithin(repository, folder));
  return Deno.realPathSync(below.find((folder) => hasState(folder) || isPackage(folder)) ?? repository);
}

/** Claude Code runs a hook wherever the agent's shell has gone, and says where it was launched. */
function launchFolder(): string {
  const named = Deno.env.get("CLAUDE_PROJECT_DIR");
  return named && isFolder(named) && !otherWorktree(repositoryOf(named), Deno.cwd()) ? resolve(named) : Deno.cwd();
}

export function isPackage(folder: string): boolean {
  return entriesIn(folder).some(({ name }) => MANIFEST.test(name));
}

/** The checkout that holds `folder`, or outside git that folder. manifestation keeps its projects there. */
export function repositoryOf(folder: string): string {
  return findRepositoryRoot(folder) ?? folder;
}

/** Whether manifestation has been used here, which is known without loading its code. */
export function hasProjects(root: string): boolean {
  return statIfPresent(join(root, ".manifestation")) !== undefined;
}
