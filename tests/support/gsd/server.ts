// A stand-in for GSD's workflow server, in the manner of GSD 2.79 and 3.0 or of current GSD. Its tasks are in a JSON file.
import { join } from "node:path";
import { readLines } from "../../../src/shared/lines.ts";
import { logLine, stdinChunks, writeAllSync } from "../../../src/shared/stdio.ts";
import { readTextFile } from "../../../src/shared/storage/text_file.ts";
import { asObject, isObject, type JsonObject } from "../../../src/shared/values.ts";

export interface ServerSettings {
  mode?: "2.79" | "current";
  /** Whether auto mode is running the task, without which current GSD refuses a completion. The default is true. */
  autoMode?: boolean;
  /** `crash` and `hang` strike before the first answer. `stubborn` outlives its input and ignores SIGTERM. */
  fault?: "crash" | "hang" | "stubborn";
  /** A JSONL file for how it was started, each line that it received, and each signal. */
  record?: string;
}

export interface StandInState {
  tasks: Record<string, { status: string; arguments?: JsonObject }>;
  /** The operation that each idempotency key was first used for. */
  keys: Record<string, string>;
}

export const STATE_FILE: string = join(".gsd", "stand-in.json");

const TOOLS = [
  "gsd_status",
  "gsd_plan_slice",
  "gsd_task_complete",
  "gsd_complete_task",
  "gsd_task_reopen",
  "gsd_slice_reopen",
  "gsd_milestone_reopen",
];

export async function serve(settings: ServerSettings): Promise<void> {
  const { fault, record } = settings;
  const note = (entry: JsonObject): void => {
    if (record) Deno.writeTextFileSync(record, `${JSON.stringify(entry)}\n`, { append: true });
  };
  if (fault === "stubborn") Deno.addSignalListener("SIGTERM", () => note({ signal: "SIGTERM" }));
  if (fault === "stubborn" || fault === "hang") setInterval(() => {}, 1000);
  note({ started: { pid: Deno.pid, cwd: Deno.cwd(), args: Deno.args, env: Deno.env.toObject() } });
  if (fault === "crash") {
    logLine("Cannot load the write gate");
    Deno.exit(7);
  }

  for await (const line of readLines(stdinChunks(), Infinity)) {
    note({ line });
    const { id, method, params }: JsonObject = JSON.parse(String(line));
    if (fault === "hang" || method === undefined) continue;
    const given = asObject(params);
    // A test's hand on the server: it prints what it is told to, or dies.
    if (method === "stand-in/print") print(String(given.line));
    else if (method === "stand-in/exit") Deno.exit(9);
    else if (id !== undefined && !(isObject(given.arguments) && given.arguments.unanswered)) {
      print(JSON.stringify({ jsonrpc: "2.0", id, ...answer(method, given, settings) }));
    }
  }
  note({ endOfInput: true });
}

function print(line: string): void {
  writeAllSync(Deno.stdout, new TextEncoder().encode(`${line}\n`));
}

function answer(method: unknown, params: JsonObject, settings: ServerSettings): JsonObject {
  if (method === "initialize") {
    const serverInfo = { name: "gsd", version: settings.mode === "current" ? "1.21.0" : "2.79.0" };
    return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } };
  }
  if (method === "tools/list") {
    return { result: { tools: TOOLS.map((name) => ({ name, description: name, inputSchema: { type: "object" } })) } };
  }
  if (method === "tools/call") return { result: call(params, settings) };
  return { error: { code: -32601, message: "Method not found" } };
}

function reply(text: string, more: JsonObject = {}): JsonObject {
  return { content: [{ type: "text", text }], ...more };
}

function refusal(text: string): JsonObject {
  return reply(text, { isError: true });
}

function call({ name, arguments: given, _meta }: JsonObject, settings: ServerSettings): JsonObject {
  const args = asObject(given);
  if (name === "gsd_status") return reply("ok");
  if (!TOOLS.includes(String(name))) return refusal(`Tool ${name} not found`);
  if (Deno.cwd() !== Deno.env.get("GSD_WORKFLOW_PROJECT_ROOT")) return refusal("projectDir is outside the project");

  const state: StandInState = JSON.parse(readTextFile(STATE_FILE) ?? '{"tasks":{},"keys":{}}');
  if (settings.mode === "current") {
    const meta = asObject(_meta);
    const key = String(meta["io.opengsd/idempotency-key"] ?? meta["claudecode/toolUseId"] ?? "");
    if (!key.trim()) return refusal("A mutation needs an identity in _meta");
    const operation = JSON.stringify([name, args]);
    if (state.keys[key] === operation) return reply("Replayed");
    if (state.keys[key]) return refusal("This key belongs to another operation");
    state.keys[key] = operation;
  }
  const result = mutate(state, String(name), args, settings);
  Deno.writeTextFileSync(STATE_FILE, JSON.stringify(state));
  return result;
}

function mutate({ tasks }: StandInState, name: string, args: JsonObject, settings: ServerSettings): JsonObject {
  const isCurrent = settings.mode === "current";
  const { milestoneId, sliceId, taskId } = args;
  if (name === "gsd_plan_slice") {
    for (const planned of Array.isArray(args.tasks) ? args.tasks : []) {
      tasks[`${milestoneId}/${sliceId}/${planned.taskId}`] = { status: "pending" };
    }
    return reply(`Planned slice ${sliceId}`);
  }
  if (name === "gsd_slice_reopen" || name === "gsd_milestone_reopen") {
    const scope = name === "gsd_slice_reopen" ? `${milestoneId}/${sliceId}/` : `${milestoneId}/`;
    const reset = isCurrent && args.keepCompleted ? [] : Object.keys(tasks).filter((task) => task.startsWith(scope));
    for (const task of reset) tasks[task] = { status: "pending" };
    return reply(`Reopened ${scope}`, { structuredContent: { tasksReset: reset.length } });
  }
  if (!milestoneId || !sliceId || !taskId) return refusal("milestoneId, sliceId and taskId are required");
  const task = `${milestoneId}/${sliceId}/${taskId}`;
  if (name === "gsd_task_reopen") {
    tasks[task] = { status: "pending" };
    return reply(`Reopened task ${taskId}`);
  }
  if (isCurrent && settings.autoMode === false) {
    return refusal("Error completing task: Canonical Task completion requires a running or replay-matched Attempt");
  }
  if (!args.verification) return refusal("verification is required");
  if ((tasks[task]?.status ?? "pending") !== "pending") return refusal(`Task ${taskId} is already complete`);
  const nextStage = !isCurrent ? undefined : args.blockerDiscovered ? "route" : "verify";
  tasks[task] = { status: nextStage ?? "complete", arguments: args };
  const structuredContent = { operation: "complete_task", taskId, sliceId, milestoneId, nextStage };
  return reply(`Completed task ${taskId} (${sliceId}/${milestoneId})`, { structuredContent });
}
