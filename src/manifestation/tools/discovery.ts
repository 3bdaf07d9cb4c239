import * as z from "zod";
import { outline } from "../../shared/cli/output.ts";
import { ToolError } from "../../shared/errors.ts";
import { discard, settleFolder } from "../../shared/storage/atomic_write.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { withLock } from "../../shared/storage/lock.ts";
import { LONGEST_TIMER_MS } from "../../shared/time.ts";
import { ADDITIVE, type Call, defineTool } from "../../shared/tools/define_tool.ts";
import { jsonObject } from "../../shared/tools/fields.ts";
import { clip, type JsonObject } from "../../shared/values.ts";
import type { Context } from "../context.ts";
import { answersAsText, holdAnswers, releaseAnswers } from "../design/answers.ts";
import { inBackground } from "../design/background_call.ts";
import { consult, type DesignSession } from "../design/consult.ts";
import {
  draftSpec,
  newProject,
  readUsersSpec,
  repeatedProject,
  repositoryAt,
  type Start,
} from "../design/new_project.ts";
import { planWarnings } from "../design/plan_rules.ts";
import { makeNewPlan } from "../design/planning.ts";
import { interviewPrompt, MAX_ROUNDS, specPrompt } from "../design/prompts.ts";
import { interviewer, specWriter } from "../design/roles.ts";
import { requirePhase } from "../project/next.ts";
import { logEvent, type Project, projectPath, saveProject } from "../project/project.ts";
import { NO_APPROVAL, writeApproval } from "../project/registry.ts";
import { reply } from "../project/views.ts";
import { homeFolder } from "../settings.ts";
import { localPath } from "../workspace/mod.ts";
import { changeDesign, designReplySchema, stillWorking, waitSeconds, withoutSecrets } from "./design_call.ts";
import { projectId, words } from "./fields.ts";
import { planDataSchema, planReply } from "./plan.ts";
import { renderPlanReply } from "./rendering.ts";

const MAX_QUESTIONS = 5;

const questions = z.array(z.string());

export const startProject = defineTool({
  name: "start_project",
  description: "Begin building something in a git repository. Returns questions for the user.",
  annotations: { ...ADDITIVE, openWorldHint: true },
  input: z.object({
    brief: words.min(1).describe("What to build, in the user's words"),
    repo_path: words.min(1).describe("A git work tree, or a folder in one"),
    quick: z.boolean().optional().describe("For a small, clear change: returns the plan at once"),
    spec_path: words.optional().describe("The user's own Markdown spec"),
    wait_seconds: waitSeconds,
  }),
  output: designReplySchema.extend({
    /** Absent while `working`, since the project is saved only once its agent has answered. */
    project_id: z.string().optional(),
    questions,
    repo_path: z.string(),
    subfolder: z.string().optional(),
    ...planDataSchema.partial().shape,
  }),
  waits: true,
  run: async ({ brief, repo_path, quick = false, spec_path, wait_seconds }, context: Context, call) => {
    const { env, cwd } = context;
    if (quick && spec_path) {
      const message = "Give either quick or spec_path: quick takes the brief as the spec, with no sign-off.";
      throw new ToolError("validation", "VALIDATION_INVALID_ARGUMENT", message, { argument: "quick" });
    }
    // A bad setting is refused before a model is paid.
    homeFolder(env);
    const { root, subfolder } = await repositoryAt(env, cwd, repo_path);
    const spec = spec_path ? readUsersSpec(env, [`${root}/${subfolder}`, root, cwd], spec_path) : undefined;
    const start: Start = { root, subfolder, brief: withoutSecrets(call, brief), quick, spec };
    const key = await sha256(JSON.stringify(start));
    const project = await inBackground(call, {
      key,
      input: start,
      waitSeconds: wait_seconds,
      version: () => repeatedProject(start)?.state.updated_at,
      work(call): Promise<Project> {
        // A retry may reach another process, which then waits here and finds this call's project.
        const lock = localPath(root, `start-${key.slice(0, 12)}.lock`);
        const work = (): Promise<Project> => startOnce(context, start, call).finally(() => discard(lock));
        return withLock(lock, work, { timeoutMs: LONGEST_TIMER_MS });
      },
    });
    const place = { repo_path: root, ...subfolder && { subfolder } };
    if (!project) return { phase: "DISCOVERY" as const, ...stillWorking("start_project"), questions: [], ...place };
    const { phase, interview, plan } = project.state;
    return {
      ...plan && phase === "PLAN" ? planReply(project, call, planWarnings(plan, project.chunks)) : reply(project),
      questions: phase === "DISCOVERY" ? interview.at(-1)?.questions ?? [] : [],
      ...place,
    };
  },
  render({ project_id, tasks, quality_commands = [], setup_command = null, ...rest }): string {
    if (!project_id || !tasks) return outline({ project_id, ...rest }).join("\n");
    return `project_id: ${project_id}\nphase: ${rest.phase}\n\n${
      renderPlanReply({ ...rest, project_id, tasks, quality_commands, setup_command })
    }`;
  },
});

async function startOnce({ env, agent }: Context, start: Start, call: Call): Promise<Project> {
  const repeated = repeatedProject(start);
  if (repeated) {
    // The first call may have ended before its folder was synced.
    settleFolder(projectPath(repeated));
    call.warn("The same call started this project less than five minutes ago, so no second one was started.");
    return repeated;
  }
  const project = newProject(start);
  const { state, spec, chunks } = project;
  // Held back, so that a failed call leaves no folder behind.
  const calls: JsonObject[] = [];
  const session: DesignSession = { env, agent, project, call, log: (facts) => calls.push(facts) };
  const planned = start.quick ? await makeNewPlan(session) : undefined;
  if (!spec) state.interview.push({ questions: await nextQuestions(session) });
  state.created_at = new Date().toISOString();
  await writeApproval(env, project, NO_APPROVAL);
  saveProject(project, { ...spec && { "spec.md": spec }, ...planned && { "plan.md": planned.page } });
  logEvent(project, "project.started", { brief: clip(state.brief, 2000) });
  for (const facts of calls) logEvent(project, "agent.call", facts);
  if (spec) logEvent(project, "spec.drafted", { chunks: chunks.map(({ id }) => id) });
  if (state.plan) logEvent(project, "plan.made", { tasks: state.plan.tasks.map(({ id }) => id) });
  return project;
}

export const submitAnswers = defineTool({
  name: "submit_answers",
  description: "Pass on the user's answers. Returns more questions, or drafts the spec.",
  annotations: { ...ADDITIVE, openWorldHint: true },
  input: z.object({
    project_id: projectId,
    answers: z.union([z.string(), z.array(z.unknown()), jsonObject()], "expected text, a list or a map")
      .describe("Text, a list in the questions' order, or a map by question"),
    wait_seconds: waitSeconds,
  }),
  output: designReplySchema.extend({ questions }),
  waits: true,
  run: ({ project_id, answers, wait_seconds }, context: Context, call) =>
    changeDesign<{ questions: string[] }>(context, call, {
      tool: "submit_answers",
      projectId: project_id,
      input: answers,
      waitSeconds: wait_seconds,
      meanwhile: { questions: [] },
    }, async (session) => {
      const { project } = session;
      requirePhase(project, "submit_answers", "DISCOVERY");
      const { state } = project;
      const round = state.interview.at(-1) ?? { questions: [] };
      const text = withoutSecrets(session.call, answersAsText(answers, round.questions));
      if (!text && round.questions.length > 0) {
        const message = 'Argument answers is empty. Give what the user said; "you decide" is an answer too.';
        throw new ToolError("validation", "VALIDATION_INVALID_ARGUMENT", message, { argument: "answers" });
      }
      round.answers = holdAnswers(project, text);

      const mayAskAgain = state.interview.length < MAX_ROUNDS && round.questions.length > 0;
      const questions = mayAskAgain ? await nextQuestions(session) : [];
      if (questions.length > 0) state.interview.push({ questions });
      else draftSpec(project, (await consult(session, specWriter, { prompt: await specPrompt(session) })).sections);
      saveProject(project, project.spec ? { "spec.md": project.spec } : {});
      releaseAnswers(project);
      logEvent(project, "answers.submitted", { answers: clip(round.answers, 4000) });
      if (project.spec) logEvent(project, "spec.drafted", { chunks: project.chunks.map(({ id }) => id) });
      return { ...reply(project), questions };
    }),
});

async function nextQuestions(session: DesignSession): Promise<string[]> {
  const { questions } = await consult(session, interviewer, { prompt: await interviewPrompt(session) });
  return [...new Set(questions)].slice(0, MAX_QUESTIONS).map((question) => clip(question, 1500));
}
