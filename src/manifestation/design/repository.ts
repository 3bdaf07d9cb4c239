import { join, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { homeVariable } from "../../shared/platform.ts";
import { Git } from "../../shared/process/git.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { realLocation, refuseStrayStateFolder } from "../../shared/storage/paths.ts";
import { clip } from "../../shared/values.ts";
import type { Context } from "../context.ts";
import { PROJECTS_FOLDER } from "../project/project.ts";

const FIRST_COMMIT = "`git add -A && git commit --allow-empty -m 'First commit'`";

/** The root of the work tree that holds `given`. @throws {ToolError} `NOT_A_REPOSITORY` or `NO_COMMITS` */
export async function repositoryAt({ cwd, env }: Context, given: string): Promise<string> {
  const expanded = given.replace(/^~(?=$|[\\/])/, () => env[homeVariable()] ?? "~");
  const path = resolve(cwd, expanded);
  const refuse = (code: string, problem: string): ToolError =>
    new ToolError("validation", code, `${path} ${problem}`, { path });
  if (given.includes("\0") || !statIfPresent(path)?.isDirectory) {
    throw refuse(
      "NOT_A_REPOSITORY",
      `is not a folder. Give a git repository, or make one with \`git init\` and ${FIRST_COMMIT}.`,
    );
  }
  const git = new Git(path, env);
  const [top, head] = await Promise.all([
    git.attempt(["rev-parse", "--show-toplevel"]),
    git.attempt(["rev-parse", "--verify", "--quiet", "HEAD"]),
  ]);
  if (top.code !== 0) {
    const said = clip(top.stderr.trim(), 400);
    throw refuse("NOT_A_REPOSITORY", `is not a git work tree (${said}). Run \`git init\` there, then ${FIRST_COMMIT}.`);
  }
  if (head.code !== 0) throw refuse("NO_COMMITS", `is a git repository with no commit. Make one: ${FIRST_COMMIT}.`);
  const root = realLocation(resolve(top.stdout.replace(/\r?\n$/, "")));
  refuseStrayStateFolder(join(root, PROJECTS_FOLDER), { name: "repo_path", value: expanded });
  return root;
}
