// One project's folder: reading it, saving it, and its audit trail.
import { join } from "node:path";
import { brokenFile, ToolError } from "../../shared/errors.ts";
import { appendEvent, newEventSessionId } from "../../shared/storage/jsonl.ts";
import { listFolder, readBytesIfPresent, statIfPresent } from "../../shared/storage/files.ts";
import { formatJson, parseJsonFile } from "../../shared/storage/json_file.ts";
import { resolveInside } from "../../shared/storage/paths.ts";
import { conflictLine, readTextFile, styledLike } from "../../shared/storage/text_file.ts";
import { commitChanges, type TransactionArea } from "../../shared/storage/transaction.ts";
import { decodeArguments } from "../../shared/tools/decode_arguments.ts";
import { toJsonSchema } from "../../shared/tools/json_schema.ts";
import type { JsonObject } from "../../shared/values.ts";
import { migrateState } from "../model/migrate.ts";
import { readOwnText } from "./own_text.ts";
import { type Chunk, finderIn, parseSpec } from "../model/spec.ts";
import { SAFE_ID } from "../model/plan.ts";
import { FORMAT, type Phase, type State, stateSchema } from "../model/state.ts";

export const PROJECTS_FOLDER = ".manifestation";

const SESSION_ID = newEventSessionId("manifestation");

export interface ProjectRef {
  /** The repository's work tree. */
  root: string;
  id: string;
}

export interface Project extends ProjectRef {
  state: State;
  /** The text of spec.md; empty during DISCOVERY. */
  spec: string;
  chunks: Chunk[];
}

export type Page = "spec.md" | "plan.md" | "report.md";

/** A path in the project's folder. A cloned repository could hold links there, so none may lead out of it. */
export function projectPath({ root, id }: ProjectRef, ...parts: string[]): string {
  return resolveInside(root, join(PROJECTS_FOLDER, id, ...parts));
}

export function projectExists({ root, id }: ProjectRef): boolean {
  return SAFE_ID.test(id) && statIfPresent(join(root, PROJECTS_FOLDER, id, "state.json")) !== undefined;
}

export function projectsIn(root: string): ProjectRef[] {
  return listFolder(join(root, PROJECTS_FOLDER)).map(({ name }) => ({ root, id: name })).filter(projectExists)
    .sort((left, right) => left.id < right.id ? -1 : 1);
}

export function transactionArea(ref: ProjectRef): TransactionArea {
  return { root: projectPath(ref), scratch: projectPath(ref, ".local") };
}

/** Reads a project, with the phase that spec.md now implies. @throws {ToolError} naming a file that is broken. */
export function readProject(ref: ProjectRef): Project {
  const state = readState(ref);
  const spec = state.phase === "DISCOVERY" ? "" : readSpec(ref);
  const project = { root: ref.root, id: ref.id, state, spec, chunks: parseSpec(spec) };
  if (state.phase !== "DISCOVERY" && project.chunks.length === 0) {
    throw brokenFile(
      projectPath(ref, "spec.md"),
      "is missing or empty",
      "Restore it, or write its `##` sections again",
    );
  }
  state.phase = impliedPhase(project);
  return project;
}

/** The chunks that the user has yet to approve. */
export function openChunks({ state, chunks }: Project): Chunk[] {
  const findApproved = finderIn(state.approved_chunks);
  return chunks.filter((chunk) => !findApproved(chunk));
}

export function impliedPhase(project: Project): Phase {
  const { phase, approved_chunks } = project.state;
  if (phase === "DISCOVERY") return phase;
  if (openChunks(project).length > 0) return "SPEC";
  const lostAChunk = !approved_chunks.every(finderIn(project.chunks));
  return phase === "SPEC" || lostAChunk || !project.state.plan ? "PLAN" : phase;
}

/** Saves the state and the given pages, all or none. */
export function saveProject(project: Project, pages: Partial<Record<Page, string>> = {}): void {
  project.state.updated_at = new Date().toISOString();
  const changes = Object.entries(pages).map(([path, text]) => ({
    path,
    content: styledLike(readBytesIfPresent(projectPath(project, path)), text),
  }));
  commitChanges(transactionArea(project), [...changes, { path: "state.json", content: formatJson(project.state) }]);
}

export function logEvent(ref: ProjectRef, type: string, payload: JsonObject = {}): void {
  appendEvent(projectPath(ref, "events.jsonl"), {
    type,
    timestamp: new Date().toISOString(),
    sessionId: SESSION_ID,
    payload: { project_id: ref.id, ...payload },
  });
}

export function readLog(ref: ProjectRef, name: string | undefined): string | null {
  return name === undefined ? null : readTextFile(projectPath(ref, "logs", name)) ?? null;
}

function readState(ref: ProjectRef): State {
  const path = projectPath(ref, "state.json");
  const stored = migrateState(parseJsonFile(readOwnText(path) ?? "", path, { newestFormat: FORMAT }));
  let parsed = stateSchema.safeParse(stored);
  // A hand may type a status in another letter case, or a number in quotes.
  if (!parsed.success) parsed = stateSchema.safeParse(decodeArguments(stored, toJsonSchema(stateSchema, "input")));
  // The folder's name is the id, so that a copied folder is a project of its own.
  if (parsed.success) return { ...parsed.data, project_id: ref.id };
  const [issue] = parsed.error.issues;
  throw brokenFile(
    path,
    `is not a project's state (${issue?.path.join(".")}: ${issue?.message})`,
    "Repair or restore it",
  );
}

function readSpec(ref: ProjectRef): string {
  const path = projectPath(ref, "spec.md");
  const spec = readOwnText(path) ?? "";
  const line = conflictLine(spec.split("\n"));
  if (!line) return spec;
  const message = `${path} has a git conflict at line ${line}. Resolve it first.`;
  throw new ToolError("state_conflict", "FILE_CONFLICTED", message, { path, line });
}
