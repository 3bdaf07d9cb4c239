// manifestation's tools in the test's own process, with a scripted implementation of the agent interface.
// deno-lint-ignore-file no-explicit-any
import type { Scratch } from "../../scripts/lib/scratch.ts";
import { AGREEABLE, approveEverything, type Script } from "../../scripts/lib/scripted_agent.ts";
import type { Agent, AgentRequest } from "../../src/manifestation/agents/agent.ts";
import { createContext } from "../../src/manifestation/context.ts";
import { toolsFor } from "../../src/manifestation/tools/mod.ts";
import { assert } from "./assert.ts";
import { commitFiles, HONEST, type Setup } from "./manifestation.ts";

class InProcessAgent implements Agent {
  name = "a scripted agent";
  confined = false;
  #requests: (AgentRequest & { key: string })[] = [];

  constructor(readonly project: Scratch, public script: Script) {}

  amend(script: Script) {
    this.script = { ...this.script, ...script };
  }

  prompts(role?: string) {
    return this.#requests.filter((request) => !role || request.role === role).map(({ prompt }) => prompt);
  }

  async check() {}

  call(request: AgentRequest) {
    const key = `${request.role}:${request.task?.id}` in this.script
      ? `${request.role}:${request.task?.id}`
      : request.role;
    const turns = [this.script[key]].flat();
    const turn = turns[this.#requests.filter((earlier) => earlier.key === key).length] ?? turns.at(-1);
    this.#requests.push({ ...request, key });
    for (const [path, content] of Object.entries(turn.write ?? {})) this.project.write(path, content!);
    return Promise.resolve({ output: turn.output ?? { summary: "Done." }, costUsd: turn.cost_usd ?? 0 });
  }
}

export async function inProcess(project: Scratch, script: Script = {}, { files = {}, env = {} }: Setup = {}) {
  await commitFiles(project, files);
  const agent = new InProcessAgent(project, { ...AGREEABLE, ...HONEST, ...script });
  const tools = toolsFor(createContext(project.root, { ...project.env, TMPDIR: project.outer, ...env }, agent));
  const caller = { via: "mcp", signal: new AbortController().signal, progress() {}, stepAside() {} } as const;
  async function data(tool: string, args: unknown): Promise<any> {
    const envelope = await tools.call(tool, args, caller);
    assert.ok(envelope.success, JSON.stringify(envelope));
    return envelope.data;
  }
  let id: string;
  return {
    agent,
    data,
    approve: async () => id = await approveEverything({ data }, project.root, "Build sums"),
    call: (tool: string, args: object = {}) => data(tool, { project_id: id, ...args }),
  };
}
