// Agent calls outside a run: the interview, the spec and the plan.
import type { Call } from "../../shared/tools/define_tool.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { Agent } from "../agents/agent.ts";
import { ask, type Question } from "../agents/ask.ts";
import type { RoleDefinition } from "../agents/role.ts";
import { addSpending } from "../model/spending.ts";
import { logEvent, type Project } from "../project/project.ts";
import type { Variables } from "../settings.ts";
import { openRepository, withTemporaryWorkspaces } from "../workspace/mod.ts";

/** What one design tool's call works with. */
export interface DesignSession {
  env: Variables;
  agent(): Agent;
  project: Project;
  call: Call;
  /** Takes the facts of each agent call. The default is the project's event log. */
  log?(facts: JsonObject): void;
}

/**
 * Adds the cost to the project's state, which the caller saves. An agent that cannot be kept from writing gets a copy
 * of the working tree, so it cannot reach the user's files, and their edits are never taken for its own.
 */
export async function consult<Output>(
  session: DesignSession,
  role: RoleDefinition<Output>,
  question: Question<Output>,
): Promise<Output> {
  const { env, project, call, log = (facts) => logEvent(project, "agent.call", facts) } = session;
  const { root, state } = project;
  const agent = session.agent();
  call.progress(`The ${role.name.replace("_", " ")} is working`);
  const options = { signal: call.signal, filesOnly: true };
  return await withTemporaryWorkspaces(await openRepository(root, env), options, async (workspaces) => {
    const workspace = workspaces.workspace("design");
    if (!agent.confined) await workspace.checkout((await workspaces.store.snapshot()).commit);
    const changedFiles = async (): Promise<string[]> => (await workspace.commit("Edits")).changes.map((c) => c.path);
    return await ask(
      {
        agent,
        ...agent.confined ? { cwd: root } : { cwd: workspace.root, env: workspace.env },
        repository: root,
        subfolder: state.subfolder,
        scratch: workspace.scratch,
        signal: call.signal,
        onStart: (pid) => workspace.track(pid),
        admit: () => undefined,
        account(usage, facts): void {
          state.agent_calls++;
          addSpending(state, usage);
          log(facts);
        },
        watch: () => Promise.resolve(changedFiles),
      },
      role,
      question,
    );
  });
}
