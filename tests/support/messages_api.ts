// A scripted stand-in for the Messages API on loopback, and the environment that points the real Claude Code at it.
// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import type { Scratch } from "./scratch.ts";
import { type Refusal, type ScriptedApi, type ScriptedRequest, startScriptedApi } from "./scripted_api.ts";

export type ModelTurn =
  | { text: string }
  | { tool: string; input: unknown }
  | Refusal;

type ToolResult = { text: string; isError: boolean };

export type ModelRequest = ScriptedRequest<ToolResult>;
export type MessagesApi = ScriptedApi<ToolResult>;

export function startMessagesApi(
  script: (request: ModelRequest) => ModelTurn | Promise<ModelTurn>,
  usage = { input_tokens: 10, output_tokens: 5 },
): MessagesApi {
  return startScriptedApi<Exclude<ModelTurn, Refusal>, ToolResult>({
    serves: (http) => new URL(http.url).pathname === "/v1/messages",
    toolResults,
    errorBody: (error) => ({ type: "error", error }),
    events: (turn, number, body) => eventsFor(turn, number, body.model, usage),
  }, script);
}

/** Add this to a scratch environment, which holds none of this machine's credentials or settings. */
export function claudeEnvironment(project: Scratch, api: Pick<MessagesApi, "url">): Record<string, string> {
  const temporary = join(project.outer, "tmp");
  Deno.mkdirSync(temporary, { recursive: true });
  return {
    TMPDIR: temporary,
    CLAUDE_CONFIG_DIR: join(project.home, ".claude"),
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "1",
  };
}

function toolResults(body: any): ModelRequest["results"] {
  return body.messages.flatMap((message: any) => Array.isArray(message.content) ? message.content : [])
    .filter((block: any) => block.type === "tool_result")
    .map(({ content, is_error }: any) => ({
      text: Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : content ?? "",
      isError: is_error === true,
    }));
}

function eventsFor(turn: Exclude<ModelTurn, { status: number }>, number: number, model: string, usage: any) {
  const [block, delta] = "tool" in turn
    ? [
      { type: "tool_use", id: `toolu_${number}`, name: turn.tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: turn.text }];
  const message = { id: `msg_${number}`, type: "message", role: "assistant", model, content: [] };
  return [
    { type: "message_start", message: { ...message, usage: { ...usage, output_tokens: 0 } } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: "tool" in turn ? "tool_use" : "end_turn" },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: "message_stop" },
  ];
}
