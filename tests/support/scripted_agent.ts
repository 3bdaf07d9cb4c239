// A stand-in for the model, for manifestation's tests, demo and benchmarks. Git and the tests around it are real.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { McpClient } from "./mcp_client.ts";
import type { Scratch } from "./scratch.ts";

/** What the agent does in one call, in this order. */
export interface Turn {
  /** Files to write in the repository; `null` removes one. */
  write?: Record<string, string | null>;
  /** Run by bash in the repository. */
  shell?: string;
  /** The role's output. The default suits a tester or an implementer. */
  output?: unknown;
  cost_usd?: number;
  /** Printed in place of a proper reply. */
  stdout?: string;
  exit?: number;
}

/** Turns by `role` or `role:task-id`. A list is played one turn a call, and its last turn repeats. */
export type Script = Record<string, Turn | Turn[]>;

export interface AgentCall {
  /** The entry of the script that answered it. */
  key: string;
  pid: number;
  role: string;
  prompt: string;
  schema: unknown;
  read_only: boolean;
  task?: { id: string };
}

/** One question, a spec of one section, and a reviewer with nothing to say. Add a planner and the writers. */
export const AGREEABLE: Script = {
  interviewer: [{ output: { questions: ["What should it do?"] } }, { output: { questions: [] } }],
  spec_writer: { output: { sections: [{ title: "Behaviour", text: "It does what the brief says." }] } },
  reviewer: { output: { verdict: "PASS", findings: [] } },
};

const MAIN = fileURLToPath(new URL("./scripted_agent_main.ts", import.meta.url));

export class ScriptedAgent {
  /** Add this to the server's environment. */
  readonly env: Record<string, string>;
  readonly #folder: string;
  #script: Script = {};

  constructor(project: Scratch, script: Script) {
    this.#folder = Deno.makeTempDirSync({ dir: project.outer, prefix: "agent-" });
    Deno.writeTextFileSync(join(this.#folder, "calls.jsonl"), "");
    this.amend({ ...AGREEABLE, ...script });
    const argv = [Deno.execPath(), "run", "-A", "--no-config", "--no-lock", MAIN, this.#folder];
    this.env = { MANIFESTATION_AGENT_COMMAND: JSON.stringify(argv) };
  }

  /** Replaces some entries of the script, from the next call on. */
  amend(script: Script): void {
    this.#script = { ...this.#script, ...script };
    Deno.writeTextFileSync(join(this.#folder, "script.json"), JSON.stringify(this.#script));
  }

  /** The calls that have begun, of one role or of all. */
  calls(role?: string): AgentCall[] {
    const lines = Deno.readTextFileSync(join(this.#folder, "calls.jsonl")).split("\n").slice(0, -1);
    return lines.map((line): AgentCall => JSON.parse(line)).filter((call) => role === undefined || call.role === role);
  }
}

/** Plays a user who agrees to everything, from the brief to an approved plan. Gives the project's id. */
export async function approveEverything(
  client: Pick<McpClient, "data">,
  repository: string,
  brief: string,
  spec_path?: string,
): Promise<string> {
  let reply = await client.data("start_project", { brief, repo_path: repository, ...spec_path && { spec_path } });
  const project_id = String(reply.project_id);
  while (reply.phase === "DISCOVERY") {
    reply = await client.data("submit_answers", { project_id, answers: "You decide." });
  }
  while (reply.phase === "SPEC") reply = await client.data("review_spec_chunk", { project_id, decision: "approve" });
  await client.data("make_plan", { project_id });
  await client.data("approve_plan", { project_id });
  return project_id;
}
