import { join } from "node:path";
import type { LaunchOptions, Scratch } from "./scratch.ts";
import { FIXTURES } from "./project.ts";

export const STATE = ".design/STATE.md";
export const LOCK = `${STATE}.lock`;
export const EVENTS = ".design/telemetry/events.jsonl";

/** A frozen file of format 1.0, with every block and the loose forms that people write. */
export const SAMPLE = Deno.readTextFileSync(join(FIXTURES, "gdd_state", "STATE-1.0.md"));

/** A small state file at `stage`, with the given blocks after its position. */
export function stateAt(stage: string, blocks: Record<string, string> = {}) {
  const rest = Object.entries(blocks).map(([name, lines]) => `\n<${name}>\n${lines}\n</${name}>\n`).join("");
  return `---\nstage: ${stage}\n---\n<position>\nstage: ${stage}\n</position>\n${rest}`;
}

export function serveState(project: Scratch, text: string | Uint8Array = SAMPLE, options?: LaunchOptions) {
  project.write(STATE, text);
  return project.connect("gdd-state", options);
}

export function lockHeldBy(pid: number, overrides: Record<string, unknown> = {}) {
  return JSON.stringify({ pid, host: Deno.hostname(), acquired_at: new Date().toISOString(), ...overrides });
}

export async function deadPid() {
  const child = new Deno.Command("true").spawn();
  await child.status;
  return child.pid;
}
