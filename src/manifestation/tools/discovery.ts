import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { ADDITIVE, defineTool } from "../../shared/tools/define_tool.ts";
import { jsonObject } from "../../shared/tools/fields.ts";
import { clip, type JsonObject, oneLine } from "../../shared/values.ts";
import { interviewer, specWriter } from "../agents/roles.ts";
import type { Context } from "../context.ts";
import { clearOrphanedAgents } from "../design/agent_marks.ts";
import { answersAsText, holdAnswers, releaseAnswers } from "../design/answers.ts";
import { consult } from "../design/consult.ts";
import { background, interviewPrompt, MAX_ROUNDS, specPrompt } from "../design/prompts.ts";
import { repositoryAt } from "../design/repository.ts";
import { changeProject } from "./project_access.ts";
import { requirePhase } from "../project/next.ts";
import { logEvent, type Project, saveProject } from "../project/project.ts";
import { NO_APPROVAL, writeApproval } from "../project/registry.ts";
import { parseSpec, renderSpec } from "../model/spec.ts";
import { newState } from "../model/state.ts";
import { reply, replySchema } from "../project/views.ts";
import { homeFolder } from "../settings.ts";
import { projectId, words } from "./fields.ts";

const MAX_QUESTIONS = 5;

const questions = z.array(z.string());

export const startProject = defineTool({
  name: "start_project",
  description: "Begin building something in a git repository. Returns questions for the user.",
  annotations: { ...ADDITIVE, openWorldHint: true },
  input: z.object({
    brief: words.min(1).describe("What to build, in the user's words"),
    repo_path: words.min(1).describe("A git work tree with a commit"),
  }),
  output: replySchema.extend({ questions, repo_path: z.string() }),
  waits: true,
  run: async ({ brief, repo_path }, context: Context, call) => {
    // A bad setting is refused before a model is paid.
    homeFolder(context.env);
    const root = await repositoryAt(context, repo_path);
    await clearOrphanedAgents(root);
    const id = newProjectId(brief);
    const project: Project = { root, id, state: newState(id, brief), spec: "", chunks: [] };
    // Held back, so that a failed call leaves no folder behind.
    const calls: JsonObject[] = [];
    const prompt = interviewPrompt(project, await background(context, project, call));
    const asked = await consult({ context, project, call }, interviewer, { prompt }, (facts) => calls.push(facts));
    const questions = firstQuestions(asked.questions);
    project.state.interview.push({ questions });
    await writeApproval(context.env, project, NO_APPROVAL);
    saveProject(project);
    logEvent(project, "project.started", { brief: clip(brief, 2000) });
    for (const facts of calls) logEvent(project, "agent.call", facts);
    return { ...reply(project), questions, repo_path: root };
  },
});

export const submitAnswers = defineTool({
  name: "submit_answers",
  description: "Pass on the user's answers. Returns more questions, or drafts the spec.",
  annotations: { ...ADDITIVE, openWorldHint: true },
  input: z.object({
    project_id: projectId,
    answers: z.union([z.string(), z.array(z.unknown()), jsonObject()], "expected text, a list or a map")
      .describe("Text, a list in the questions' order, or a map of question to answer"),
  }),
  output: replySchema.extend({ questions }),
  waits: true,
  run: ({ project_id, answers }, context: Context, call) =>
    changeProject(context, project_id, call, async (project) => {
      requirePhase(project, "submit_answers", "DISCOVERY");
      const { state } = project;
      const round = state.interview.at(-1) ?? { questions: [] };
      const text = answersAsText(answers, round.questions);
      if (!text && round.questions.length > 0) {
        const message = 'Argument answers is empty. Give what the user said; "you decide" is an answer too.';
        throw new ToolError("validation", "VALIDATION_INVALID_ARGUMENT", message, { argument: "answers" });
      }
      round.answers = holdAnswers(project, text);

      const visit = { context, project, call };
      const known = await background(context, project, call);
      const mayAskAgain = state.interview.length < MAX_ROUNDS && round.questions.length > 0;
      const questions = mayAskAgain
        ? firstQuestions((await consult(visit, interviewer, { prompt: interviewPrompt(project, known) })).questions)
        : [];
      if (questions.length > 0) state.interview.push({ questions });
      else {
        const { sections } = await consult(visit, specWriter, { prompt: specPrompt(known) });
        project.spec = renderSpec(`Spec: ${clip(oneLine(state.brief), 100)}`, sections);
        project.chunks = parseSpec(project.spec);
        state.phase = "SPEC";
      }
      saveProject(project, project.spec ? { "spec.md": project.spec } : {});
      releaseAnswers(project);
      logEvent(project, "answers.submitted", { answers: clip(round.answers, 4000) });
      if (project.spec) logEvent(project, "spec.drafted", { chunks: project.chunks.map(({ id }) => id) });
      return { ...reply(project), questions };
    }),
});

function firstQuestions(asked: readonly string[]): string[] {
  return [...new Set(asked)].slice(0, MAX_QUESTIONS).map((question) => clip(question, 1500));
}

/** A few words of the brief for people, and a random tail so that two never collide. */
function newProjectId(brief: string): string {
  const plain = brief.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const telling = plain.filter((word) => !["a", "an", "the", "to", "of", "that", "please"].includes(word));
  const name = telling.slice(0, 4).join("-").slice(0, 32).replace(/-$/, "") || "project";
  return `${name}-${crypto.randomUUID().slice(0, 6)}`;
}
