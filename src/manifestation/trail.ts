// One trail: what the project has decided goes into the prompts, and how the work went goes back.
import { locateDecisions } from "../decision_state/locate.ts";
import type { Decisions } from "../decision_state/mod.ts";
import { asText, clip, messageOf, oneLine } from "../shared/values.ts";
import { data } from "./agents/quoting.ts";
import { branchOf } from "./project/next.ts";
import { describeCounts } from "./model/proof.ts";
import { logEvent, type Project, PROJECTS_FOLDER } from "./project/project.ts";
import type { Task } from "./model/plan.ts";
import { progressOf } from "./model/state.ts";
import type { Variables } from "./settings.ts";

/** Where a failure to read or write the trail is reported. It never fails the work itself. */
export interface TrailContext {
  env: Variables;
  warn(message: string): void;
}

const MOST_ITEMS = 100;

/** The constraints, goals and decisions that bear on a subject, quoted for a prompt. */
export async function recall(
  context: TrailContext,
  project: Project,
  subject: string,
  files: string[] = [],
): Promise<string> {
  const known = await withDecisions(
    context,
    project,
    "read",
    (decisions) => decisions.taskContext({ task: subject, files }),
  );
  if (!known) return "";
  const matches = known.matches.filter(({ id }) => id !== project.state.decision?.id);
  const lines = [
    ...known.state.constraints.map((item) => `Constraint: ${asText(item)}`),
    ...known.state.goals.map((item) => `Goal: ${asText(item)}`),
    ...matches.map((match) => `Record: ${JSON.stringify(match)}`),
  ];
  const quoted = data("what this project has recorded", lines.join("\n"));
  return quoted && `${quoted}\nKeep to these constraints and accepted decisions, and do not repeat what failed.`;
}

/** One decision for each approved plan, with the spec as its evidence. The caller saves the state. */
export async function recordPlan(context: TrailContext, project: Project, planHash: string): Promise<void> {
  const { state, chunks, id } = project;
  if (state.decision?.plan_hash === planHash) return;
  const spec = `${PROJECTS_FOLDER}/${id}/spec.md`;
  const tasks = (state.plan?.tasks ?? []).map(({ title }) => oneLine(title));
  const share = Math.floor(8000 / chunks.length);
  const recorded = await withDecisions(context, project, "write", async (decisions) =>
    decisions.recordDecision({
      title: clip(oneLine(state.brief), 200),
      decision: clip(`Build it test-first, as the approved spec says, in these steps: ${tasks.join("; ")}.`, 4000),
      context: clip(state.brief, 2000),
      rationale: `The user approved each chunk of the spec, and the plan, in project ${id}.`,
      tags: ["manifestation"],
      supersedes: [await decisionId(decisions, project) ?? []].flat(),
      evidence_context: {
        summary: clip(`The approved spec for: ${oneLine(state.brief)}`, 200),
        sources: [spec],
        findings: chunks.slice(0, MOST_ITEMS)
          .map(({ title, text }) => ({ text: clip(`${title}: ${text}`, Math.min(share, 2000)), source_refs: [spec] })),
      },
    }));
  if (!recorded) return;
  state.decision = { id: recorded.id, plan_hash: planHash };
  logEvent(project, "decision.recorded", { decision_id: recorded.id });
}

export async function recordBlocked(context: TrailContext, project: Project, task: Task): Promise<void> {
  const { history, forgiven } = progressOf(project.state, task.id);
  const headlines = history.slice(forgiven).flatMap(({ findings }) =>
    findings.map((text) => text.split("\nOutput:")[0] ?? "")
  );
  await reflect(context, project, {
    outcome: "failure",
    summary: `Task ${task.id} (${oneLine(task.title)}) is BLOCKED in project ${project.id}. ${clip(task.body, 2000)}`,
    lessons: [...new Set(headlines.reverse())].slice(0, 10).map((text) => clip(text, 1000)),
  });
}

export async function recordDone(context: TrailContext, project: Project): Promise<void> {
  const { state } = project;
  const tasks = state.plan?.tasks ?? [];
  const proofs = tasks.map(({ id, title }) => {
    const { proof } = progressOf(state, id);
    const red = proof?.red ? `RED at ${proof.red.slice(0, 12)} (${proof.red_kind})` : "no RED";
    const green = `GREEN at ${proof?.green.slice(0, 12)} (${describeCounts(proof?.green_counts ?? null)})`;
    return `${id} (${oneLine(title)}): ${red}, ${green}, replay ${proof?.replay}.`;
  });
  const setbacks = tasks.flatMap(({ id }) =>
    progressOf(state, id).history.flatMap(({ findings }) => findings.slice(0, 1))
      .map((finding) => clip(`An attempt at ${id} failed first: ${finding.split("\n")[0]}`, 500))
  );
  await reflect(context, project, {
    outcome: "success",
    summary: clip(`Project ${project.id} is DONE, on branch ${branchOf(project)}.\n${proofs.join("\n")}`, 8000),
    lessons: [...new Set(setbacks)].slice(0, 10),
  });
}

async function reflect(
  context: TrailContext,
  project: Project,
  reflection: { outcome: "success" | "failure"; summary: string; lessons: string[] },
): Promise<void> {
  const recorded = await withDecisions(
    context,
    project,
    "write",
    async (decisions) => decisions.reflectOutcome({ ...reflection, decision_id: await decisionId(decisions, project) }),
  );
  if (recorded) logEvent(project, "reflection.recorded", { reflection_id: recorded.id, outcome: reflection.outcome });
}

/** The plan's decision, unless it has been deleted or lies on another branch. */
function decisionId(decisions: Decisions, { state: { decision } }: Project): Promise<string | undefined> {
  return decision ? decisions.record(decision.id).then(() => decision.id, () => undefined) : Promise.resolve(undefined);
}

/** Gives `undefined` where the trail is turned off, there is no store, or the work failed. */
async function withDecisions<T>(
  { env, warn }: TrailContext,
  { root }: Project,
  access: "read" | "write",
  work: (decisions: Decisions) => Promise<T>,
): Promise<T | undefined> {
  if (/^(off|0|false|no)$/i.test(env.MANIFESTATION_MEMORY?.trim() ?? "")) return undefined;
  try {
    if (!locateDecisions(root).exists) return undefined;
    const { Decisions } = await import("../decision_state/mod.ts");
    const decisions = new Decisions(root);
    return await work(decisions).finally(() => decisions.close());
  } catch (error) {
    warn(`Could not ${access} the project's decisions, and went on without: ${messageOf(error)}`);
    return undefined;
  }
}
