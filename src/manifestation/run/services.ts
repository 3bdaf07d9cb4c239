// What a run's steps work with: the branch, the workspaces in which agents write and tests are judged, and the agent.
import type { Agent } from "../agents/agent.ts";
import { ask, type Question } from "../agents/ask.ts";
import type { RoleDefinition } from "../agents/role.ts";
import type { Plan } from "../model/plan.ts";
import { RunCache, TestRunner } from "../proof/mod.ts";
import type { Variables } from "../settings.ts";
import type { Repository, Store, Workspace, Workspaces } from "../workspace/mod.ts";
import { Branch } from "./branch.ts";
import type { Budget } from "./budget.ts";
import type { Journal } from "./journal.ts";
import { Pool } from "./pool.ts";

export interface Services {
  readonly env: Variables;
  readonly signal: AbortSignal;
  readonly store: Store;
  readonly branch: Branch;
  /** Whoever holds its one item may land a task. */
  readonly landing: Pool<"turn">;
  /** Files that the plan's commands were seen to create, such as a report that nobody ignored. */
  readonly byproducts: ReadonlySet<string>;
  agentWorkspace(name: string): Workspace;
  /** Runs commands in a workspace that no agent has been in, once it is this caller's turn. */
  judge<T>(taskId: string | undefined, work: (runner: TestRunner) => Promise<T>): Promise<T>;
  /** Asks an agent within the run's caps. `prepare` fills the workspace, and is not called if the call is refused. */
  ask<Output>(
    role: RoleDefinition<Output>,
    workspace: Workspace,
    prepare: () => Promise<Question<Output>>,
  ): Promise<Output>;
}

export interface ServiceOptions {
  repository: Repository;
  workspaces: Workspaces;
  plan: Plan;
  jobs: number;
  agent: Agent;
  budget: Budget;
  journal: Journal;
  signal: AbortSignal;
}

export function createServices(options: ServiceOptions): Services {
  const { repository, workspaces, plan, jobs, agent, budget, journal, signal } = options;
  const cache = new RunCache();
  const byproducts = new Set<string>();
  // Test suites share ports and databases, so by default there is one place to run them.
  const verdictWorkspaces = new Pool(
    Array.from({ length: plan.parallel_tests ? jobs : 1 }, (_, at) => workspaces.workspace(`verdict-${at + 1}`)),
  );
  return {
    env: repository.env,
    signal,
    store: workspaces.store,
    branch: new Branch(repository, workspaces.store, journal.project.id),
    landing: new Pool(["turn"]),
    byproducts,
    agentWorkspace: (name) => workspaces.workspace(name, { forAgent: true }),
    judge: (taskId, work) =>
      verdictWorkspaces.use((workspace) =>
        work(
          new TestRunner(workspace, {
            cache,
            onFinish: (run, purpose) => {
              for (const path of run.created) byproducts.add(path);
              journal.recordCommand(taskId, run, purpose);
            },
          }),
        )
      ),
    ask: (role, workspace, prepare) =>
      budget.spend(async (allowance) => {
        const question = await prepare();
        return await ask(
          {
            agent,
            cwd: workspace.root,
            repository: repository.root,
            subfolder: journal.project.state.subfolder,
            env: workspace.env,
            scratch: workspace.scratch,
            signal,
            onStart: (pid) => workspace.track(pid),
            admit: allowance.admit,
            account: (usage, facts) => {
              allowance.account(usage);
              journal.recordAgentCall(question.task?.id, usage, facts);
            },
            watch: () => Promise.resolve(() => changedPaths(workspace)),
          },
          role,
          question,
        );
      }),
  };
}

async function changedPaths(workspace: Workspace): Promise<string[]> {
  return (await workspace.commit("Changes by a read-only role")).changes.map(({ path }) => path);
}
