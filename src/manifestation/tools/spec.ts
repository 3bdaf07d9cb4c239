import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { type Call, defineTool, DESTRUCTIVE, READ_ONLY } from "../../shared/tools/define_tool.ts";
import { quote } from "../../shared/values.ts";
import { specWriter } from "../agents/roles.ts";
import type { Context } from "../context.ts";
import { consult } from "../design/consult.ts";
import { background, revisionPrompt } from "../design/prompts.ts";
import { changeProject, viewProject } from "./project_access.ts";
import { requirePhase } from "../project/next.ts";
import { impliedPhase, logEvent, openChunks, type Project, readProject, saveProject } from "../project/project.ts";
import { type Chunk, chunksNamed, parseSpec, replaceChunk, sameText } from "../model/spec.ts";
import { reply, replySchema } from "../project/views.ts";
import { listed } from "../text.ts";
import { projectId, words } from "./fields.ts";

const output = replySchema.extend({
  chunk: z.object({ id: z.string(), title: z.string(), text: z.string(), index: z.number(), total: z.number() })
    .nullable(),
});

const AFTER_DISCOVERY = ["SPEC", "PLAN", "EXECUTE", "DONE"] as const;

export const nextSpecChunk = defineTool({
  name: "next_spec_chunk",
  description: "The first chunk of the spec that the user has not approved; null when none is left.",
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
  description: "Record the user's decision on a chunk, never your own. Returns the next or the revised chunk.",
  annotations: { ...DESTRUCTIVE, openWorldHint: true },
  input: z.object({
    project_id: projectId,
    decision: z.enum(["approve", "revise"]),
    feedback: words.optional().describe("With revise: what to change"),
    chunk_id: words.optional().describe("Default: the current chunk. Revising an approved one reopens it"),
  }),
  output,
  waits: true,
  run: ({ project_id, decision, feedback, chunk_id }, context: Context, call) =>
    changeProject(context, project_id, call, async (project) => {
      const reopens = decision === "revise" && Boolean(chunk_id);
      requirePhase(project, "review_spec_chunk", ...reopens ? AFTER_DISCOVERY : ["SPEC" as const]);
      const chunk = chosenChunk(project, chunk_id);
      if (decision === "revise") return await revise(context, project, chunk, feedback, call);
      if (feedback) call.warn("The feedback changed nothing, since the chunk was approved. To apply it, use revise.");
      if (openChunks(project).includes(chunk)) {
        project.state.approved_chunks.push({ title: chunk.title, text: chunk.text });
      }
      project.state.phase = impliedPhase(project);
      saveProject(project);
      logEvent(project, "spec.approved", { chunk_id: chunk.id, title: chunk.title });
      return showing(project, openChunks(project)[0]);
    }),
});

async function revise(
  context: Context,
  project: Project,
  chunk: Chunk,
  feedback: string | undefined,
  call: Call,
): Promise<z.infer<typeof output>> {
  if (!feedback) {
    const message = "Argument feedback is missing: with revise, say what the user wants changed.";
    throw new ToolError("validation", "VALIDATION_INVALID_ARGUMENT", message, { argument: "feedback" });
  }
  const prompt = revisionPrompt(project, chunk, feedback, await background(context, project, call));
  const { sections } = await consult({ context, project, call }, specWriter, { prompt });
  // The user may have edited spec.md while the model worked.
  const { spec, chunks } = readProject(project);
  const target = chunks.find(({ id }) => id === chunk.id);
  if (!target || !sameText(target, chunk)) {
    const message = `Chunk ${chunk.id} was edited in spec.md during its revision. The edit is kept: look at it again.`;
    throw new ToolError("state_conflict", "SPEC_CHANGED", message, { chunk_id: chunk.id });
  }
  project.spec = replaceChunk(spec, target, sections);
  project.chunks = parseSpec(project.spec);
  const from = target.section.parts > 1 ? target.start : target.section.start;
  const revised = project.chunks.find(({ end }) => end > from) ?? chunk;
  const { state } = project;
  state.approved_chunks = state.approved_chunks.filter((text) => !sameText(text, chunk) && !sameText(text, revised));
  state.phase = "SPEC";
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

function showing(project: Project, chunk: Chunk | undefined): z.infer<typeof output> {
  if (!chunk) return { ...reply(project), chunk: null };
  const { id, title, text } = chunk;
  return {
    ...reply(project),
    next: `Show the user this chunk in full, then call review_spec_chunk with their decision and chunk_id "${id}".`,
    chunk: { id, title, text, index: project.chunks.indexOf(chunk) + 1, total: project.chunks.length },
  };
}
