// A scripted stand-in for the Messages API on loopback, and the environment that points the real Claude Code at it.
// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import type { Scratch } from "../../scripts/lib/scratch.ts";

export type ModelTurn =
  | { text: string }
  | { tool: string; input: unknown }
  | { status: number; type: string; message: string };

export interface ModelRequest {
  body: any;
  /** The whole request as JSON text, for checking what reached the model. */
  raw: string;
  /** The tool results so far in this conversation, oldest first. */
  results: { text: string; isError: boolean }[];
}

export interface MessagesApi {
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

/** Plays `turns` in order, one for each tool result in the conversation, then says "Done." */
export function inOrder(...turns: ModelTurn[]) {
  return (request: ModelRequest): ModelTurn => turns[request.results.length] ?? { text: "Done." };
}

export function startMessagesApi(
  script: (request: ModelRequest) => ModelTurn | Promise<ModelTurn>,
  usage = { input_tokens: 10, output_tokens: 5 },
): MessagesApi {
  const requests: ModelRequest[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (http) => {
    if (new URL(http.url).pathname !== "/v1/messages") return new Response("Not found", { status: 404 });
    const raw = await http.text();
    const body = JSON.parse(raw);
    const request = { body, raw, results: toolResults(body) };
    const number = requests.push(request);
    const turn = await script(request);
    if ("status" in turn) {
      const { status, ...error } = turn;
      return Response.json({ type: "error", error }, { status });
    }
    const stream = eventsFor(turn, number, body.model, usage)
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, requests, close: () => server.shutdown() };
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
