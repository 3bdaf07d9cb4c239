// Whether the user, on this machine, approved exactly what state.json now says.
import { ToolError } from "../../shared/errors.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import type { Variables } from "../settings.ts";
import { type Project, projectPath } from "./project.ts";
import { readApproval, writeApproval } from "./registry.ts";
import { finderIn, parseSpec } from "../model/spec.ts";
import { type Task, taskSchema } from "../model/plan.ts";
import { type Proof, proofSchema } from "../model/proof.ts";
import { progressOf, tasksWith } from "../model/state.ts";

export function planHash({ id, state, chunks }: Project): Promise<string> {
  const { tasks = [], quality_commands, setup_command, copy_files = [], parallel_tests = false } = state.plan ?? {};
  const findApproved = finderIn(state.approved_chunks);
  const spec = chunks.map((chunk) => findApproved(chunk) ?? chunk).map(({ title, text }) => [title, text]).sort();
  // Parsed again, which puts the keys in a fixed order.
  const canonical = tasks.map((task) => taskSchema.parse(task));
  // Left out when unused, so that an approval from before these options existed still holds.
  const options = copy_files.length > 0 || parallel_tests ? [copy_files, parallel_tests] : [];
  return sha256(JSON.stringify([id, spec, canonical, quality_commands, setup_command, ...options]));
}

/** Approves the plan as it stands, with the tasks that are DONE. */
export async function recordApproval(env: Variables, project: Project): Promise<void> {
  const proofs = tasksWith(project.state, "DONE").map((task) =>
    proofHash(task, progressOf(project.state, task.id).proof)
  );
  const [plan_hash, ...proof_hashes] = await Promise.all([planHash(project), ...proofs]);
  await writeApproval(env, project, { plan_hash, proof_hashes });
}

/** Adds a proof that a run on this machine has just made. */
export async function approveProof(env: Variables, project: Project, task: Task, proof: Proof): Promise<void> {
  const { plan_hash, proof_hashes } = await readApproval(env, project);
  await writeApproval(env, project, { plan_hash, proof_hashes: [...proof_hashes, await proofHash(task, proof)] });
}

/** Why the plan may not run here, or `undefined` if it may. */
export async function approvalProblem(env: Variables, project: Project): Promise<string | undefined> {
  if (!["EXECUTE", "DONE"].includes(project.state.phase)) return "The plan has not been approved";
  const approval = await readApproval(env, project);
  if (approval.plan_hash === null) return "This machine has no approval for the plan in this repository";
  if (approval.plan_hash !== await planHash(project)) return "The plan in state.json is not the one that was approved";
  for (
    const task of project.state.phase === "DONE" ? project.state.plan?.tasks ?? [] : tasksWith(project.state, "DONE")
  ) {
    if (approval.proof_hashes.includes(await proofHash(task, progressOf(project.state, task.id).proof))) continue;
    return `state.json says that task ${task.id} is DONE, but no run on this machine proved it`;
  }
  return undefined;
}

/** @throws {ToolError} `PLAN_NOT_APPROVED` */
export async function requireApproval(env: Variables, project: Project): Promise<void> {
  const problem = await approvalProblem(env, project);
  const message = problem
    ? `${problem}. Show the user its tasks and commands (status), and call approve_plan once they agree.`
    : await editedPlanPage(project) !== undefined && PLAN_PAGE_EDITED;
  if (message) throw new ToolError("state_conflict", "PLAN_NOT_APPROVED", message, { project_id: project.id });
}

/** The user may change their mind while a run goes on. @throws {ToolError} `PLAN_NOT_APPROVED` */
export async function refuseEditedPages(project: Project): Promise<void> {
  const chunks = parseSpec(readTextFile(projectPath(project, "spec.md")) ?? project.spec);
  const isSameSpec = chunks.length === project.chunks.length && chunks.every(finderIn(project.chunks));
  const message = isSameSpec
    ? await editedPlanPage(project) !== undefined && PLAN_PAGE_EDITED
    : "spec.md was edited, which voids the plan's approval. Call next_spec_chunk.";
  if (message) throw new ToolError("state_conflict", "PLAN_NOT_APPROVED", message);
}

export const PLAN_PAGE_EDITED =
  "plan.md was edited by hand, and it is only a rendering. Call make_plan, which takes the edit as feedback.";

/** The text of plan.md, if someone has edited it. */
export async function editedPlanPage(project: Project): Promise<string | undefined> {
  const text = readTextFile(projectPath(project, "plan.md"));
  return text !== undefined && await pageHash(text) !== project.state.plan_page_hash ? text : undefined;
}

/** Editors and git change line endings and trailing space without anyone meaning a change. */
export function pageHash(text: string): Promise<string> {
  return sha256(text.split(/\r\n?|\n/).map((line) => line.trimEnd()).join("\n").trim());
}

function proofHash(task: Task, proof: Proof | null): Promise<string> {
  return sha256(
    JSON.stringify([taskSchema.parse(task), proofSchema.nullable().parse(proof)]),
  );
}
