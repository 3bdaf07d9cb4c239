// What this machine knows of each project, kept outside the repository so that nothing in there can forge it.
import { join } from "node:path";
import * as z from "zod";
import { brokenFile, ToolError } from "../../shared/errors.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { listFolder } from "../../shared/storage/files.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { formatJson, readJsonFile } from "../../shared/storage/json_file.ts";
import { realLocation } from "../../shared/storage/paths.ts";
import { findRepositoryRoot } from "../../shared/storage/repository.ts";
import { quote } from "../../shared/values.ts";
import { homeFolder, type Variables } from "../settings.ts";
import { projectExists, type ProjectRef, projectsIn } from "./project.ts";

const FORMAT = 1;

const entrySchema = z.object({
  project_id: z.string(),
  repo_path: z.string(),
  plan_hash: z.string().nullable(),
  /** The hashes of the proofs that a run here made, or that the user accepted with the plan. */
  proof_hashes: z.array(z.string()),
});

export type Approval = Pick<z.infer<typeof entrySchema>, "plan_hash" | "proof_hashes">;

export const NO_APPROVAL: Approval = { plan_hash: null, proof_hashes: [] };

export async function readApproval(env: Variables, ref: ProjectRef): Promise<Approval> {
  return readEntry(await entryPath(env, ref)) ?? NO_APPROVAL;
}

/** Also registers the project. */
export async function writeApproval(env: Variables, ref: ProjectRef, approval: Approval): Promise<void> {
  const entry = { format: FORMAT, project_id: ref.id, repo_path: ref.root, ...approval };
  const path = await entryPath(env, ref);
  writeAtomically(path, formatJson(entry), { temporary: `${path}.tmp` });
}

/** The projects of the repository around `cwd`, then the other registered ones, which may be gone. */
export function knownProjects(
  env: Variables,
  cwd: string,
  onBroken: (error: unknown) => void = () => {},
): ProjectRef[] {
  const root = enclosingRepository(cwd);
  const near = root ? projectsIn(root) : [];
  const folder = join(homeFolder(env), "projects");
  const names = listFolder(folder).map(({ name }) => name).filter((name) => name.endsWith(".json")).sort();
  const registered = names.flatMap((name) => {
    try {
      const entry = readEntry(join(folder, name));
      return entry ? [{ root: entry.repo_path, id: entry.project_id }] : [];
    } catch (error) {
      onBroken(error);
      return [];
    }
  });
  return [...near, ...registered.filter((ref) => !near.some(({ id }) => ref.root === root && ref.id === id))];
}

/** @throws {ToolError} `PROJECT_NOT_FOUND` */
export function locateProject(env: Variables, cwd: string, typedId: string): ProjectRef {
  const id = typedId.trim();
  const root = enclosingRepository(cwd);
  if (root && projectExists({ root, id })) return { root, id };
  const refs = knownProjects(env, cwd).filter((ref) => ref.id === id);
  const found = refs.find(projectExists);
  if (found) return found;
  const message = refs[0]
    ? `Project ${id} is no longer in ${refs[0].root}. If the repository has moved, call this from inside it.`
    : `There is no project ${quote(id)}. Call list_projects to see the ids, or start_project to begin one.`;
  throw new ToolError("validation", "PROJECT_NOT_FOUND", message, { project_id: id });
}

export function enclosingRepository(folder: string): string | undefined {
  const root = findRepositoryRoot(folder);
  return root && realLocation(root);
}

/** The repository is part of the name, so that a clone on the same machine does not inherit an approval. */
async function entryPath(env: Variables, { root, id }: ProjectRef): Promise<string> {
  return join(homeFolder(env), "projects", `${id}.${(await sha256(root)).slice(0, 12)}.json`);
}

function readEntry(path: string): z.infer<typeof entrySchema> | undefined {
  try {
    const content = readJsonFile(path, { newestFormat: FORMAT });
    const entry = entrySchema.safeParse(content);
    if (!content || entry.success) return entry.data;
  } catch (error) {
    // The usual remedy is to restore the file from git, which never held this one.
    if (!(error instanceof ToolError) || error.code !== "FILE_BROKEN") throw error;
  }
  throw brokenFile(path, "is not a registry entry", "Delete it, then approve the project's plan again");
}
