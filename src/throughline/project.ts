import { join, resolve } from "node:path";
import { type Invocation, UsageError } from "../shared/cli/program.ts";
import { statIfPresent } from "../shared/storage/files.ts";
import { findRepositoryRoot } from "../shared/storage/repository.ts";

/**
 * The real path of the folder that a command is about: `--project`, else the enclosing repository, else this folder.
 *
 * @throws {UsageError} if `--project` names no folder.
 */
export function projectRoot(invocation: Invocation): string {
  const given = invocation.value("project");
  const root = given ? resolve(given) : findRepositoryRoot(Deno.cwd()) ?? Deno.cwd();
  if (!statIfPresent(root)?.isDirectory) throw new UsageError(`--project must name a folder, and ${root} is not one.`);
  return Deno.realPathSync(root);
}

/** Whether manifestation has been used here, which is known without loading its code. */
export function hasProjects(root: string): boolean {
  return statIfPresent(join(root, ".manifestation")) !== undefined;
}
