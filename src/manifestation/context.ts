import type { Agent } from "./agents/agent.ts";
import { chooseAgent } from "./agents/choose.ts";
import { Runs } from "./run/runs.ts";
import type { Variables } from "./settings.ts";

/** What every tool works with. */
export interface Context {
  cwd: string;
  env: Variables;
  /** Chosen on use, so that a bad agent setting does not break the tools that call none. */
  agent(): Agent;
  runs: Runs;
}

export function createContext(cwd: string, env: Variables, agent?: Agent): Context {
  return { cwd, env, agent: () => agent ?? chooseAgent(env), runs: new Runs() };
}
