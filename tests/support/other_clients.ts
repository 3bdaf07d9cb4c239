// Points the real Gemini CLI, Copilot CLI and OpenCode at a scripted API on loopback, with telemetry and updates off.
// deno-lint-ignore-file no-explicit-any
import type { Scratch } from "./scratch.ts";
import { type ScriptedApi, type ScriptedRequest, startScriptedApi } from "./scripted_api.ts";

type GeminiTurn = { text: string } | { tool: string; input: unknown };
type ToolResult = { text: string };

export function startGeminiApi(script: (request: ScriptedRequest<ToolResult>) => GeminiTurn): ScriptedApi<ToolResult> {
  return startScriptedApi<GeminiTurn, ToolResult>({
    serves: (http) => http.url.includes(":streamGenerateContent"),
    toolResults: (body) =>
      body.contents.flatMap(({ parts }: any) => parts).filter((part: any) => part.functionResponse)
        .map(({ functionResponse: { response } }: any) => ({ text: response.output ?? response.error })),
    errorBody: (error) => ({ error }),
    events(turn) {
      const part = "tool" in turn ? { functionCall: { name: turn.tool, args: turn.input } } : turn;
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
    },
  }, script);
}

/** Whatever else a client might fetch ends at the stand-in too. */
function proxyTo({ url }: { url: string }) {
  return { HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" };
}

export function geminiEnvironment(project: Scratch, api: { url: string }): Record<string, string> {
  const settings = {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: "gemini-api-key" } },
  };
  project.write("../home/.gemini/settings.json", `// Mine\n${JSON.stringify(settings, null, 2)}\n`);
  return {
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: api.url,
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    ...proxyTo(api),
  };
}

export function copilotEnvironment(project: Scratch, api: { url: string }): Record<string, string> {
  project.write("../home/.copilot/config.json", JSON.stringify({ trustedFolders: [project.root] }));
  return {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_BASE_URL: api.url,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "claude-sonnet-4.5",
    ...proxyTo(api),
  };
}

export function opencodeEnvironment(_project: Scratch, api: { url: string }): Record<string, string> {
  const provider = { anthropic: { options: { baseURL: `${api.url}/v1`, apiKey: "dummy" } } };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider, model: "anthropic/claude-sonnet-4-5", share: "disabled" }),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    npm_config_offline: "true",
    ...proxyTo(api),
  };
}
