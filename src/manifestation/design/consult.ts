// Agent calls outside a run: the interview, the spec and the plan.
import { Git } from "../../shared/process/git.ts";
import type { Call } from "../../shared/tools/define_tool.ts";
import type { JsonObject } from "../../shared/values.ts";
import { type AgentContext, ask, type Question } from "../agents/ask.ts";
import type { RoleDefinition } from "../agents/role.ts";
import { withScratchFolder } from "../checkout/local_files.ts";
import { watchCheckout } from "../checkout/watch.ts";
import type { Context } from "../context.ts";
import { logEvent, type Project } from "../project/project.ts";
import { addSpending } from "../model/spending.ts";
import { liveRun } from "../run/run_record.ts";
import { agentTimeoutMs } from "../settings.ts";
import { markAgent } from "./agent_marks.ts";

export const HEARTBEAT_MS = 5000;

/** Adds the cost to the project's state, which the caller saves. */
export async function consult<Output>(
  { context, project, call }: { context: Context; project: Project; call: Call },
  role: RoleDefinition<Output>,
  question: Question<Output>,
  log: (facts: JsonObject) => void = (facts) => logEvent(project, "agent.call", facts),
): Promise<Output> {
  const { root, state } = project;
  const agent = context.agent();
  const working = (): void => call.progress(`The ${role.name.replace("_", " ")} is working`);
  call.stepAside();
  working();
  const heartbeat = setInterval(working, HEARTBEAT_MS);
  const withdrawals: (() => void)[] = [];
  const desk = (scratch: string): AgentContext => ({
    agent,
    cwd: root,
    repository: root,
    scratch,
    signal: call.signal,
    onStart: (pid) => withdrawals.push(markAgent(root, pid, scratch, agentTimeoutMs(context.env))),
    admit: () => undefined,
    account(usage, facts): void {
      state.agent_calls++;
      addSpending(state, usage);
      log(facts);
    },
    // While another project runs here, changes cannot be laid at this agent's door.
    watch: async () => await liveRun(root) ? () => Promise.resolve([]) : watchCheckout(new Git(root, context.env)),
  });
  try {
    return await withScratchFolder(context.env, (scratch) => ask(desk(scratch), role, question));
  } finally {
    clearInterval(heartbeat);
    for (const withdraw of withdrawals) withdraw();
  }
}
