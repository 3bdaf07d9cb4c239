// Which two commits a change lies between.
import { ToolError } from "../../shared/errors.ts";
import { quote } from "../../shared/values.ts";
import { type Repository, resolveCommit } from "../workspace/mod.ts";

const USUAL_DEFAULT_BRANCHES = ["main", "master", "trunk", "develop"];

const SHALLOW_REMEDY = "This is a shallow clone. Run git fetch --unshallow, and fetch the base branch too. " +
  "In GitHub Actions, give actions/checkout fetch-depth: 0.";

/**
 * The base is where the head left `base` or the default branch, so that later work there is not taken for part of the
 * change. Without `head`, the head is the commit under the working tree.
 *
 * @throws {ToolError} `UNKNOWN_REVISION`, `NO_BASE` or `SHALLOW_CLONE`
 */
export async function resolveRange(
  repository: Repository,
  named: { base?: string; head?: string },
): Promise<{ base: string; head: string }> {
  const head = await commitNamed(repository, named.head ?? "HEAD");
  const given = named.base === undefined ? undefined : await commitNamed(repository, named.base);
  const tips = given ? [given] : await defaultBranchTips(repository);
  const fork = tips.length > 0 ? (await repository.git.attempt(["merge-base", head, ...tips])).stdout.trim() : "";
  if (!fork) {
    if (given && !repository.shallow) return { base: given, head };
    const problem = `Cannot tell where this change left ${given ? quote(named.base) : "the default branch"}.`;
    throw failure(repository, "NO_BASE", problem, "Name the base with --base, such as --base origin/main.");
  }
  if (named.head === undefined || fork !== head || given === head) return { base: fork, head };
  // The head is already merged. Against a later base, its change would be read backwards.
  if (!given) return { base: await commitNamed(repository, `${named.head}^`), head };
  const problem = `${quote(named.head)} is already part of ${quote(named.base)}, so it adds nothing to that base.`;
  throw new ToolError("validation", "NO_BASE", `${problem} Give an earlier --base, such as ${head.slice(0, 7)}~1.`);
}

async function commitNamed(repository: Repository, revision: string): Promise<string> {
  const commit = await resolveCommit(repository.git, revision);
  if (commit) return commit;
  throw failure(repository, "UNKNOWN_REVISION", `There is no commit ${quote(revision)}.`, "Check --base and --head.");
}

function failure({ shallow }: Repository, code: string, problem: string, remedy: string): ToolError {
  return new ToolError(
    "validation",
    shallow ? "SHALLOW_CLONE" : code,
    `${problem} ${shallow ? SHALLOW_REMEDY : remedy}`,
  );
}

/** The default branch here and on each remote, since any of them may be ahead of the others. */
async function defaultBranchTips({ git }: Repository): Promise<string[]> {
  const listing = await git.run(["for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"]);
  const branchOf = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
  const targets = new Map(
    listing.split("\n").filter(Boolean).map((line) => {
      const [ref = "", target = ""] = line.split(" ");
      return [ref, branchOf(target)];
    }),
  );
  const refs = [...targets.keys()];
  const configured = (await git.attempt(["config", "init.defaultBranch"])).stdout.trim();
  const candidates = [
    targets.get("refs/remotes/origin/HEAD"),
    ...targets.values(),
    ...USUAL_DEFAULT_BRANCHES,
    configured,
  ];
  const name = candidates.find((candidate) => refs.some((ref) => branchOf(ref) === candidate));
  if (name !== undefined) return refs.filter((ref) => branchOf(ref) === name);
  // A repository with one branch and no remote has no other default.
  return refs.length === 1 && listing.startsWith("refs/heads/") ? refs : [];
}
