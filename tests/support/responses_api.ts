// A scripted stand-in for the Responses API on loopback, and the environment that points the real Codex at it.
// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import type { Scratch } from "./scratch.ts";
import { type Refusal, type ScriptedApi, type ScriptedRequest, startScriptedApi } from "./scripted_api.ts";

/** An MCP tool has the namespace `mcp__SERVER`, with underscores for dashes. Codex's own tools have none. */
export type CodexTurn =
  | { text: string }
  | { tool: string; namespace?: string; input: unknown }
  | Refusal;

/** Codex does not flag errors. */
type ToolResult = { text: string };

export type CodexRequest = ScriptedRequest<ToolResult>;
export type ResponsesApi = ScriptedApi<ToolResult>;

export function startResponsesApi(script: (request: CodexRequest) => CodexTurn | Promise<CodexTurn>): ResponsesApi {
  return startScriptedApi<Exclude<CodexTurn, Refusal>, ToolResult>({
    serves: (http) => http.method === "POST" && http.url.endsWith("/v1/responses"),
    toolResults,
    errorBody: (error) => ({ error }),
    events(turn, number) {
      const id = `resp_${number}`;
      const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item: itemFor(turn, number) },
        { type: "response.completed", response: { id, usage } },
      ];
    },
  }, script);
}

/**
 * Writes a fresh `config.toml` in the scratch home and gives the variables to add to the scratch environment.
 * `codex mcp add` appends to that file. The model's name is unknown to Codex, which therefore offers plain function tools.
 */
export function codexEnvironment(project: Scratch, api: Pick<ResponsesApi, "url">): Record<string, string> {
  const [home, temporary] = [join(project.home, ".codex"), join(project.outer, "tmp")];
  for (const folder of [home, temporary]) Deno.mkdirSync(folder, { recursive: true });
  const config = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "${api.url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`;
  Deno.writeTextFileSync(join(home, "config.toml"), config);
  // Whatever else Codex might fetch ends at the stand-in too.
  const proxy = { HTTPS_PROXY: api.url, NO_PROXY: "127.0.0.1" };
  return { CODEX_HOME: home, TMPDIR: temporary, SCRIPTED_API_KEY: "dummy", ...proxy };
}

/**
 * Options for `codex exec` that let a server's writing tools run with nobody there to approve them.
 * It is also made required, since Codex begins the turn without an optional server that is slow to start.
 */
export function relyOnServer(server: string): string[] {
  return ['default_tools_approval_mode="approve"', "required=true"]
    .flatMap((setting) => ["-c", `mcp_servers.${server}.${setting}`]);
}

function toolResults(body: any): CodexRequest["results"] {
  return body.input.filter((item: any) => item.type === "function_call_output").map(({ output }: any) => ({
    text: Array.isArray(output) ? output.map((part) => part.text ?? "").join("\n") : output,
  }));
}

function itemFor(turn: Exclude<CodexTurn, { status: number }>, number: number) {
  if ("text" in turn) {
    return { type: "message", id: `msg_${number}`, role: "assistant", content: [{ type: "output_text", ...turn }] };
  }
  const { tool: name, namespace, input } = turn;
  return { type: "function_call", call_id: `call_${number}`, namespace, name, arguments: JSON.stringify(input) };
}
