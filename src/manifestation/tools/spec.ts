import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { type Call, defineTool, DESTRUCTIVE, READ_ONLY } from "../../shared/tools/define_tool.ts";
import { quote } from "../../shared/values.ts";
import type { Context } from "../context.ts";
import { consult, type DesignSession } from "../design/consult.ts";
import { mergeTexts } from "../design/hand_edits.ts";
import { setSpec } from "../design/new_project.ts";
import { revisionPrompt } from "../design/prompts.ts";
import { specWriter } from "../design/roles.ts";
import { type Chunk, chunksNamed, parseSpec, replaceChunk, sameText } from "../model/spec.ts";
import { requirePhase } from "../project/next.ts";
import { readOwnText } from "../project/own_text.ts";
import { impliedPhase, logEvent, openChunks, type Project, projectPath, saveProject } from "../project/project.ts";
import { reply } from "../project/views.ts";
import { listed } from "../text.ts";
import { changeDesign, designReplySchema, waitSeconds, withoutSecrets } from "./design_call.ts";
import { projectId, words } from "./fields.ts";
import { changeProject, viewProject } from "./project_access.ts";

const output = designReplySchema.extend({
  chunk: z.object({ id: z.string(), title: z.string(), text: z.string(), index: z.number(), total: z.number() })
    .nullable(),
});

type ChunkReply = z.infer<typeof output>;

const AFTER_DISCOVERY = ["SPEC", "PLAN", "EXECUTE", "DONE"] as const;

export const nextSpecChunk = defineTool({
  name: "next_spec_chunk",
  description: "The first spec chunk that the user has not approved, or null.",
  annotations: READ_ONLY,
  input: z.object({ project_id: projectId }),
  output,
  run: async ({ project_id }, context: Context, call) => {
    const project = await viewProject(context, project_id, call);
    requirePhase(project, "next_spec_chunk", ...AFTER_DISCOVERY);
    return showing(project, openChunks(project)[0]);
  },
});

export const reviewSpecChunk = defineTool({
  name: "review_spec_chunk",
  description: "Record the user's decision on a chunk, never your own.",
  annotations: { ...DESTRUCTIVE, openWorldHint: true },
  input: z.object({
    project_id: projectId,
    decision: z.enum(["approve", "revise"]),
    feedback: words.optional().describe("With revise: what to change"),
    chunk_id: words.optional().describe("Default: the current chunk"),
    wait_seconds: waitSeconds,
  }),
  output,
  waits: true,
  run({ project_id, decision, feedback, chunk_id, wait_seconds }, context: Context, call): Promise<ChunkReply> {
    if (decision === "approve") {
      return changeProject(context, project_id, call, (project) => approve(project, chunk_id, feedback, call));
    }
    const request = { tool: "review_spec_chunk", projectId: project_id, input: [chunk_id, feedback] };
    return changeDesign<Pick<ChunkReply, "chunk">>(
      context,
      call,
      { ...request, waitSeconds: wait_seconds, meanwhile: { chunk: null } },
      (session) => revise(session, chunk_id, withoutSecrets(session.call, feedback ?? "")),
    );
  },
});

function approve(project: Project, id: string | undefined, feedback: string | undefined, call: Call): ChunkReply {
  requirePhase(project, "review_spec_chunk", "SPEC");
  const chunk = chosenChunk(project, id);
  if (feedback) call.warn("The feedback changed nothing, since the chunk was approved. To apply it, use revise.");
  if (openChunks(project).includes(chunk)) project.state.approved_chunks.push({ title: chunk.title, text: chunk.text });
  project.state.phase = impliedPhase(project);
  saveProject(project);
  logEvent(project, "spec.approved", { chunk_id: chunk.id, title: chunk.title });
  return showing(project, openChunks(project)[0]);
}

/** Naming a chunk reopens it in any later phase. */
async function revise(session: DesignSession, id: string | undefined, feedback: string): Promise<ChunkReply> {
  const { env, project, call } = session;
  requirePhase(project, "review_spec_chunk", ...id ? AFTER_DISCOVERY : ["SPEC" as const]);
  const chunk = chosenChunk(project, id);
  if (!feedback) {
    const message = "Argument feedback is missing: with revise, say what the user wants changed.";
    throw new ToolError("validation", "VALIDATION_INVALID_ARGUMENT", message, { argument: "feedback" });
  }
  const { sections } = await consult(session, specWriter, { prompt: await revisionPrompt(session, chunk, feedback) });

  // The user may have edited spec.md while the model worked.
  const base = project.spec;
  const edited = readOwnText(projectPath(project, "spec.md")) || base;
  const same = parseSpec(edited).filter((other) => sameText(other, chunk));
  const target = same.find(({ id }) => id === chunk.id) ?? same[0];
  if (target) setSpec(project, replaceChunk(edited, target, sections));
  else {
    setSpec(project, await mergeTexts(env, { edited, base, result: replaceChunk(base, chunk, sections) }));
    call.warn(`Chunk ${chunk.id} was edited during its revision. spec.md now holds both the edit and the revision.`);
  }
  const { section, start } = target ?? chunk;
  const revised = project.chunks.find(({ end }) => end > (section.parts > 1 ? start : section.start)) ?? chunk;
  const { state } = project;
  state.approved_chunks = state.approved_chunks.filter((text) => !sameText(text, chunk) && !sameText(text, revised));
  saveProject(project, { "spec.md": project.spec });
  logEvent(project, "spec.revised", { chunk_id: chunk.id, feedback });
  return showing(project, revised);
}

function chosenChunk(project: Project, id: string | undefined): Chunk {
  const [chunk] = id ? chunksNamed(project.chunks, id) : openChunks(project);
  if (chunk) return chunk;
  const message = `The spec has no chunk ${quote(id)}. Use one of: ${listed(project.chunks.map(({ id }) => id), 40)}.`;
  throw new ToolError("validation", "CHUNK_NOT_FOUND", message, { chunk_id: id });
}

function showing(project: Project, chunk: Chunk | undefined): ChunkReply {
  if (!chunk) return { ...reply(project), chunk: null };
  const { id, title, text } = chunk;
  return {
    ...reply(project),
    next: `Show the user this chunk in full, then call review_spec_chunk with their decision and chunk_id "${id}".`,
    chunk: { id, title, text, index: project.chunks.indexOf(chunk) + 1, total: project.chunks.length },
  };
}
