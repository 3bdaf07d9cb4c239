// What the stand-in kiro does in a turn, whichever transport carries it.
import type { JsonObject } from "../../../src/shared/values.ts";
import { McpClient } from "../mcp_client.ts";

export type Step =
  | { say: string }
  | { edit: string; content: string }
  /** Calls a tool on the mount. With `unanswered` in its arguments, the turn goes on without a result. */
  | { call: string; arguments: JsonObject }
  /** Prints a line as it is. */
  | { print: string }
  /** Sends an ACP request to the client and waits for the answer. */
  | { ask: JsonObject }
  /** Starts a process that ignores SIGTERM, then stays busy until it is cancelled. */
  | { hang: true }
  | { exit: number; stderr?: string };

export interface KiroScript {
  steps?: Step[];
  version?: string;
  stopReason?: string;
  /** Laid over its answers to `initialize` and `session/new`. */
  hello?: JsonObject;
  session?: JsonObject;
  /** `ignore` never starts the server, and `fail` reports that it could not. `fail-once` is for chat. */
  mount?: "ignore" | "fail" | "fail-once";
  /** It heeds neither a cancel nor SIGTERM. */
  stubborn?: boolean;
  /** A JSONL file for its arguments, what it received, and the processes that it started. */
  record?: string;
}

export interface ServerLaunch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** How a transport shows the turn. */
export interface Stage {
  update(update: JsonObject): void;
  ask?(request: JsonObject): Promise<unknown>;
  cancelled?: Promise<void>;
}

export function note({ record }: KiroScript, entry: JsonObject): void {
  if (record) Deno.writeTextFileSync(record, `${JSON.stringify(entry)}\n`, { append: true });
}

/** Starts a server with none of our own environment, in a folder of our choosing, as the worst agent would. */
export async function startMount({ command, args, env }: ServerLaunch): Promise<McpClient | undefined> {
  // Only a bundle needs this, to find the code cache.
  const cache = { DENO_DIR: Deno.env.get("DENO_DIR") ?? "", DENO_NO_UPDATE_CHECK: "1" };
  const server = new McpClient([command, ...args], { cwd: "/", env: { ...cache, ...env } });
  try {
    await server.initialize();
    await server.request("tools/list");
    return server;
  } catch {
    return undefined;
  }
}

/** Resolves to the stop reason. */
export async function play(script: KiroScript, server: McpClient | undefined, stage: Stage): Promise<string> {
  for (const step of script.steps ?? []) {
    if ("say" in step) {
      stage.update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: step.say } });
    } else if ("edit" in step) Deno.writeTextFileSync(step.edit, step.content);
    else if ("print" in step) console.log(step.print);
    else if ("ask" in step) await stage.ask?.(step.ask);
    else if ("call" in step) await callTool(step.call, step.arguments, server, stage);
    else if ("exit" in step) {
      console.error(step.stderr ?? "");
      Deno.exit(step.exit);
    } else {
      const args = ["-c", "trap '' TERM; while :; do sleep 1; done"];
      const helper = new Deno.Command("/bin/sh", { args, stdin: "null", stdout: "null", stderr: "null" }).spawn();
      note(script, { hanging: [Deno.pid, helper.pid] });
      await (stage.cancelled ?? helper.status);
      return "cancelled";
    }
  }
  return script.stopReason ?? "end_turn";
}

async function callTool(name: string, args: JsonObject, server: McpClient | undefined, stage: Stage): Promise<void> {
  const toolCallId = `tooluse_${crypto.randomUUID().slice(0, 8)}`;
  stage.update({
    sessionUpdate: "tool_call",
    toolCallId,
    title: `Running: @gsdworkflow/${name}`,
    rawInput: { ...args, __tool_use_purpose: "record it" },
    _meta: { kiro: { toolName: name, mcpServerName: "gsdworkflow" } },
  });
  const answer = server?.request("tools/call", { name, arguments: args, _meta: { progressToken: 0 } }).catch(() => {});
  // The ping proves that the call has reached the server.
  const reply = await (args.unanswered ? server?.request("ping") : answer);
  if (args.unanswered) return;
  const rawOutput = { items: [{ Json: reply?.result }] };
  stage.update({ sessionUpdate: "tool_call_update", toolCallId, status: "completed", rawOutput });
}
