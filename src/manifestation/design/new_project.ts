// What a project starts from: a repository, a brief and perhaps a spec that the user already has.
import { join, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { homeVariable } from "../../shared/platform.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { refuseStrayStateFolder } from "../../shared/storage/paths.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { conflictLine } from "../../shared/storage/text_file.ts";
import { attempt } from "../../shared/try_fs.ts";
import { clip, compareText, oneLine } from "../../shared/values.ts";
import { parseSpec, renderSpec, type Section } from "../model/spec.ts";
import { newState } from "../model/state.ts";
import { readOwnText } from "../project/own_text.ts";
import { type Project, PROJECTS_FOLDER, projectsIn, readProject } from "../project/project.ts";
import type { Variables } from "../settings.ts";
import { openRepository, type Repository } from "../workspace/mod.ts";

export interface Start {
  root: string;
  subfolder: string;
  brief: string;
  quick: boolean;
  /** The text of the user's own spec. */
  spec: string | undefined;
}

const LARGEST_SPEC_BYTES = 400_000;
const REPEAT_WINDOW_MS = 5 * 60 * 1000;

/** @throws {ToolError} `NOT_A_REPOSITORY`, `DUBIOUS_OWNERSHIP`, `NO_COMMITS` or `UNSAFE_STATE_FOLDER` */
export async function repositoryAt(env: Variables, cwd: string, given: string): Promise<Repository> {
  const path = withHome(env, given);
  const repository = await openRepository(resolve(cwd, path), env);
  refuseStrayStateFolder(join(repository.root, PROJECTS_FOLDER), { name: "repo_path", value: path });
  return repository;
}

/** The text of a Markdown spec, without secrets. A relative path is tried in each of `folders`. */
export function readUsersSpec(env: Variables, folders: readonly string[], given: string): string {
  const paths = folders.map((folder) => resolve(folder, withHome(env, given)));
  const path = paths.find((path) => attempt(() => statIfPresent(path))) ?? paths[0] ?? given;
  const refuse = (problem: string): ToolError =>
    new ToolError("validation", "VALIDATION_INVALID_ARGUMENT", `${path} ${problem}.`, { argument: "spec_path" });
  const info = attempt(() => statIfPresent(path));
  if (!info?.isFile) throw refuse("is not a file. Give spec_path the path of a Markdown file");
  if (info.size > LARGEST_SPEC_BYTES) throw refuse("is too long to sign off. Give the part that is to be built now");
  const text = readOwnText(path) ?? "";
  if (text.includes("\0")) throw refuse("is not text. Save the spec as Markdown");
  const line = conflictLine(text.split("\n"));
  if (line) throw refuse(`has a git conflict at line ${line}. Resolve it first`);
  if (!parseSpec(text).some((chunk) => chunk.text)) throw refuse("has no text. Write the spec, or leave spec_path out");
  return redactText(text);
}

/** A project that is not yet saved. */
export function newProject({ root, subfolder, brief, quick, spec }: Start): Project {
  const id = newProjectId(brief);
  const state = { ...newState(id, brief), ...subfolder && { subfolder }, ...quick && { quick } };
  const project: Project = { root, id, state, spec: "", chunks: [] };
  if (spec !== undefined) setSpec(project, spec);
  else if (quick) {
    draftSpec(project, [{ title: "Change", text: brief }]);
    state.approved_chunks = project.chunks.map(({ title, text }) => ({ title, text }));
  }
  return project;
}

export function draftSpec(project: Project, sections: readonly Section[]): void {
  setSpec(project, renderSpec(`Spec: ${clip(oneLine(project.state.brief), 100)}`, sections));
}

export function setSpec(project: Project, spec: string): void {
  project.spec = spec;
  project.chunks = parseSpec(spec);
  project.state.phase = "SPEC";
}

/** The repository's latest project, if the same call started it within five minutes, as a client's retry would find. */
export function repeatedProject({ root, subfolder, brief, quick, spec }: Start): Project | undefined {
  const [latest] = projectsIn(root).flatMap((ref) => attempt(() => readProject(ref)) ?? [])
    .sort((left, right) => compareText(right.state.created_at, left.state.created_at));
  if (!latest) return undefined;
  const { state } = latest;
  const age = Date.now() - Date.parse(state.created_at);
  const usersSpec = state.interview.length === 0 && !state.quick ? latest.spec : undefined;
  const isSame = state.brief === brief && (state.subfolder ?? "") === subfolder && (state.quick ?? false) === quick;
  return isSame && usersSpec === spec && age >= 0 && age < REPEAT_WINDOW_MS ? latest : undefined;
}

function withHome(env: Variables, path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => env[homeVariable()] ?? "~");
}

/** A few words of the brief for people, and a random tail so that two never collide. */
function newProjectId(brief: string): string {
  const plain = brief.replace(/\[REDACTED[^\]]*\]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const telling = (plain.match(/[a-z0-9]+/g) ?? [])
    .filter((word) => !["a", "an", "the", "to", "of", "that", "please"].includes(word));
  const name = telling.slice(0, 4).join("-").slice(0, 32).replace(/-$/, "") || "project";
  return `${name}-${crypto.randomUUID().slice(0, 6)}`;
}
