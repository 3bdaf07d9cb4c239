// manifestation's tools in the test's own process, with a scripted implementation of the agent interface.
import { dirname, join } from "node:path";
import type { Scratch } from "./scratch.ts";
import { nextTurn } from "./script_turns.ts";
import { AGREEABLE, approveEverything, type Script } from "./scripted_agent.ts";
import type { Agent, AgentRequest } from "../../src/manifestation/agents/agent.ts";
import { createContext } from "../../src/manifestation/context.ts";
import { toolsFor } from "../../src/manifestation/tools/mod.ts";
import { clientOf } from "./in_process.ts";
import { commitFiles, HONEST, type Setup } from "./manifestation.ts";

class InProcessAgent implements Agent {
  name = "a scripted agent";
  confined = false;
  #requests: (AgentRequest & { key: string })[] = [];

  constructor(public script: Script) {}

  amend(script: Script) {
    this.script = { ...this.script, ...script };
  }

  prompts(role?: string) {
    return this.#requests.filter((request) => !role || request.role === role).map(({ prompt }) => prompt);
  }

  async check() {}

  call(request: AgentRequest) {
    const { key, turn } = nextTurn(this.script, request, this.#requests.map(({ key }) => key));
    this.#requests.push({ ...request, key });
    for (const [path, content] of Object.entries(turn.write ?? {})) {
      Deno.mkdirSync(dirname(join(request.cwd, path)), { recursive: true });
      Deno.writeTextFileSync(join(request.cwd, path), content!);
    }
    return Promise.resolve({ output: turn.output, costUsd: turn.cost_usd ?? 0, tokens: null });
  }
}

export async function inProcess(project: Scratch, script: Script = {}, { files = {}, env = {} }: Setup = {}) {
  await commitFiles(project, files);
  const agent = new InProcessAgent({ ...AGREEABLE, ...HONEST, ...script });
  const tools = toolsFor(createContext(project.root, { ...project.env, TMPDIR: project.outer, ...env }, agent));
  const { data } = clientOf(tools);
  let id: string;
  return {
    agent,
    data,
    approve: async () => id = await approveEverything({ data }, project.root, "Build sums"),
    call: (tool: string, args: object = {}) => data(tool, { project_id: id, ...args }),
  };
}
