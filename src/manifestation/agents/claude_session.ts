// One headless conversation with the Claude Code CLI, over its stream of JSON lines.
import type { ToolError } from "../../shared/errors.ts";
import { readLines } from "../../shared/lines.ts";
import { startChild } from "../../shared/process/child.ts";
import { collect } from "../../shared/process/run_command.ts";
import { finishesWithin } from "../../shared/time.ts";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { listed } from "../text.ts";
import { agentError, type AgentReply, type AgentRequest, timedOut } from "./agent.ts";
import { answerControl, isReaderTool } from "./claude_permissions.ts";
import { notLoggedIn, replyFrom, usageOf } from "./claude_result.ts";

const MAX_LINE_BYTES = 16 * 1024 * 1024;
/** After SIGINT the CLI ends its own commands and reports what it has spent. */
const INTERRUPT_GRACE_MS = 800;
const PIPE_GRACE_MS = 500;

export interface Launch {
  program: string;
  args: string[];
  env: Variables;
  /** What this server was started with, which may explain a missing login. */
  serverEnv: Variables;
  timeoutMs: number;
}

export async function converse(launch: Launch, request: AgentRequest): Promise<AgentReply> {
  const { program, args, env, serverEnv, timeoutMs } = launch;
  const child = startChild(program, args, { cwd: request.cwd, env, stdin: "piped" });
  request.onStart(child.process.pid);
  const stdin = child.process.stdin.getWriter();
  const stderr = collect(child.process.stderr, 8192);
  // A CLI that has stopped reading tells why through its exit.
  const send = (message: JsonObject): void =>
    void stdin.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)).catch(() => {});
  const endInput = (): void => void stdin.close().catch(() => {});

  let result: JsonObject | undefined;
  let assistant: JsonObject | undefined;
  let fault: ToolError | undefined;
  let stopping: Promise<void> | undefined;
  const stop = (): void => void (stopping ??= child.stop({ signal: "SIGINT", graceMs: INTERRUPT_GRACE_MS }));
  const abandon = (error: ToolError): void => {
    fault ??= error;
    stop();
  };

  function receive(message: JsonObject): void {
    if (message.type === "control_request") send(answerControl(message, request));
    if (message.type === "assistant") assistant = message;
    // The CLI would retry a refused login ten times.
    if (message.subtype === "api_retry" && message.error === "authentication_failed") abandon(notLoggedIn(serverEnv));
    if (message.subtype === "init" && request.readOnly && !onlyReads(message.tools)) abandon(unconfined(message.tools));
    if (message.type === "result") {
      result = message;
      endInput();
    }
  }

  async function listen(): Promise<void> {
    for await (const line of readLines(child.process.stdout, MAX_LINE_BYTES)) {
      const message = typeof line === "string" ? tryParseJson(line) : undefined;
      if (isObject(message)) receive(message);
    }
  }

  const timer = setTimeout(() => abandon(timedOut(request.role, timeoutMs)), timeoutMs);
  if (request.signal.aborted) stop();
  request.signal.addEventListener("abort", stop);
  const heard = listen();
  if (request.readOnly) {
    const hooks = { PreToolUse: [{ hookCallbackIds: ["read_only"] }] };
    send({ type: "control_request", request_id: "hooks", request: { subtype: "initialize", hooks } });
  }
  send({ type: "user", message: { role: "user", content: request.prompt } });

  const { code } = await child.exited;
  clearTimeout(timer);
  request.signal.removeEventListener("abort", stop);
  endInput();
  await stopping;
  if (!await finishesWithin(Promise.all([heard, stderr.done]), PIPE_GRACE_MS)) await stderr.abandon();
  const ending = { code, result, assistant, stderr: stderr.output.text() };
  return fault ? { ...usageOf(ending), error: fault } : replyFrom(ending, serverEnv);
}

function onlyReads(tools: unknown): boolean {
  return Array.isArray(tools) && tools.every(isReaderTool);
}

function unconfined(tools: unknown): ToolError {
  const message = `Claude Code gave a read-only role the tools ${listed([tools].flat().map(String), 10)}, so it was ` +
    "stopped. Update Claude Code, and check its managed settings.";
  return agentError("AGENT_NOT_CONFINED", message);
}
