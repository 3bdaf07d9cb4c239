// A whole project as the brief, the dashboard and the report show it.
import { taskGraph } from "../model/graph.ts";
import type { Task } from "../model/plan.ts";
import { type Attempt, headOf, type Progress, type Review, type Step } from "../model/progress.ts";
import type { Proof } from "../model/proof.ts";
import type { Spending } from "../model/spending.ts";
import { type Phase, progressOf, type State } from "../model/state.ts";
import type { Variables } from "../settings.ts";
import { excerpt } from "../text.ts";
import { branchOf, type NextCall, nextCall } from "./next.ts";
import { openChunks, type Project, type ProjectRef, readLog, readProject } from "./project.ts";
import { findingsOf, flagsOf, stepOf } from "./views.ts";

/** One task, with how far it has come. */
export interface TaskView extends Task, Spending {
  /** The tasks that must be DONE first, whether the plan names them or implies them. */
  depends_on: string[];
  status: Progress["status"];
  /** For a task in hand: what it is doing, or where it resumes if the project is not `running`. */
  step: Step | null;
  /** How many have ended. */
  attempts: number;
  /** Each attempt with its own findings. Those of a DONE task are settled. */
  history: Attempt[];
  /** From every attempt, the latest last. The first line of each says what was wrong; test output may follow. */
  findings: string[];
  proof: Proof | null;
  /** The latest review. */
  review: Review | null;
  /** The latest run of each quality command. One that already failed can have an exit code above 0 and be `passed`. */
  quality: { command: string; exit_code: number; passed: boolean; output: string | null }[];
  /** Of the latest RED and GREEN runs; null if unknown. A GREEN run that failed has an exit code above 0. */
  red_exit_code: number | null;
  green_exit_code: number | null;
  /** Null until that step has run, and unless `outputCharacters` asks for it. */
  red_output: string | null;
  green_output: string | null;
  /** The commits of the proven change, or of a BLOCKED task's work, as `BASE..HEAD`. A clone may lack them. */
  range: string | null;
}

/** One project. Its `cost_usd` is null where the agent did not report it. */
export interface ProjectView extends Spending {
  id: string;
  brief: string;
  phase: Phase;
  branch: string;
  /** The branch's last commit when the latest run ended. */
  tip: string | null;
  created_at: string;
  updated_at: string;
  /** The questions that await an answer. */
  questions: string[];
  /** `covered_by` has task ids. A chunk is built when it has some and they are all DONE. */
  spec: { id: string; title: string; text: string; approved: boolean; covered_by: string[] }[];
  /** Also true of a finished project in a clone. */
  plan_approved: boolean;
  /** Whether this machine holds the approval of this plan and of these proofs. */
  approved_here: boolean;
  tasks: TaskView[];
  /** The ignored files that each workspace gets. */
  copy_files: string[];
  /** The review of the whole change, which only a plan of several tasks has. */
  final_review: NonNullable<State["final_review"]> | null;
  /** The repository's commit hooks, which did not run on the project's commits. */
  skipped_hooks: string[];
  /** Whether a run's process is alive. */
  running: boolean;
  /** Whether a run began, never recorded its end, and is not alive. `last_run` is then the run before it. */
  interrupted: boolean;
  last_run: State["last_run"];
  agent_calls: number;
  /** The call that continues it; null when it is DONE. */
  next: NextCall | null;
}

interface ViewOptions {
  env: Variables;
  outputCharacters: number;
}

/** @throws {ToolError} naming a file that is broken. */
export async function readProjectView(ref: ProjectRef, options: ViewOptions): Promise<ProjectView> {
  const project = readProject(ref);
  const { state } = project;
  const flags = await flagsOf(options.env, project);
  const open = new Set(openChunks(project));
  const planned = state.plan?.tasks ?? [];
  const graph = taskGraph(planned);
  const tasks = planned.map((task) => taskView(project, task, graph.get(task.id) ?? [], options));
  const isApprovedHere = !flags.unapproved && !flags.planPageEdited;
  return {
    id: project.id,
    brief: state.brief,
    phase: state.phase,
    branch: branchOf(project),
    tip: state.tip ?? null,
    created_at: state.created_at,
    updated_at: state.updated_at,
    questions: state.phase === "DISCOVERY" ? state.interview.at(-1)?.questions ?? [] : [],
    spec: project.chunks.map((chunk) => {
      const { id, title, text } = chunk;
      const covered_by = planned.filter(({ covers }) => covers.includes(id)).map((task) => task.id);
      return { id, title, text, approved: !open.has(chunk), covered_by };
    }),
    plan_approved: isApprovedHere || (state.phase === "DONE" && tasks.every(({ proof }) => proof)),
    approved_here: isApprovedHere,
    tasks,
    copy_files: state.plan?.copy_files ?? [],
    final_review: state.final_review ?? null,
    skipped_hooks: state.skipped_hooks ?? [],
    running: flags.running,
    interrupted: flags.interrupted,
    last_run: state.last_run,
    agent_calls: state.agent_calls,
    cost_usd: state.cost_usd,
    tokens: state.tokens,
    next: nextCall(project, flags),
  };
}

function taskView(
  project: Project,
  task: Task,
  dependencies: readonly string[],
  options: ViewOptions,
): TaskView {
  const progress = progressOf(project.state, task.id);
  const { status, history, proof, review = null, quality = [], cost_usd, tokens } = progress;
  const unlanded = status === "BLOCKED" && progress.work;
  const output = (log: string | undefined): string | null => {
    const text = options.outputCharacters > 0 ? readLog(project, log) : null;
    return text && excerpt(text, options.outputCharacters);
  };
  return {
    ...task,
    depends_on: [...dependencies],
    status,
    step: stepOf(progress) ?? null,
    attempts: history.length,
    history,
    findings: findingsOf(project.state, task.id),
    proof,
    review,
    quality: quality.map(({ log, ...run }) => ({ ...run, output: output(log) })),
    red_exit_code: progress.red_exit_code ?? proof?.red_exit_code ?? null,
    green_exit_code: progress.green_exit_code ?? proof?.green_exit_code ?? null,
    red_output: output(progress.red_log),
    green_output: output(progress.green_log),
    range: proof ? `${proof.base}..${proof.green}` : unlanded ? `${unlanded.base}..${headOf(unlanded)}` : null,
    cost_usd,
    tokens,
  };
}
