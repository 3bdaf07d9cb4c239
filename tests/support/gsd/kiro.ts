// A scripted stand-in for kiro-cli, with its `acp` and `chat` commands.
import { join } from "node:path";
import { expandVariables } from "../../../src/shared/client_settings.ts";
import { readLines } from "../../../src/shared/lines.ts";
import { stdinChunks } from "../../../src/shared/stdio.ts";
import { readTextFile } from "../../../src/shared/storage/text_file.ts";
import { sleep } from "../../../src/shared/time.ts";
import { isObject, type JsonObject } from "../../../src/shared/values.ts";
import type { AcpServer } from "../../../src/gsd_workflow/launches.ts";
import type { McpClient } from "../mcp_client.ts";
import { type KiroScript, note, play, startMount } from "./kiro_script.ts";

const METADATA = {
  contextUsagePercentage: 12.5,
  turnDurationMs: 900,
  meteringUsage: [{ value: 0.25, unit: "credit" }, { value: 0.5, unit: "credit" }, { value: 9, unit: "token" }],
};

export async function kiro(script: KiroScript): Promise<void> {
  if (Deno.args[0] === "--version") return console.log(`kiro-cli ${script.version ?? "2.32.0"}`);
  if (script.stubborn) Deno.addSignalListener("SIGTERM", () => note(script, { signal: "SIGTERM" }));
  note(script, { args: Deno.args });
  await (Deno.args[0] === "chat" ? chat(script) : acp(script));
  if (!script.stubborn) Deno.exit(0);
}

async function acp(script: KiroScript): Promise<void> {
  const send = (message: JsonObject): void => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const notify = (method: string, params: JsonObject): void => send({ method, params: { sessionId: "s1", ...params } });
  const cancelled = Promise.withResolvers<void>();
  let answered = Promise.withResolvers<void>();
  let server: McpClient | undefined;
  let isStarting = false;

  async function mount({ name: serverName, command, args, env }: AcpServer): Promise<void> {
    isStarting = true;
    // The list that kiro sends before its servers are up says nothing about them.
    notify("_kiro.dev/commands/available", { commands: [], tools: [] });
    const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
    if (script.mount !== "fail") server = await startMount({ command, args, env: variables });
    if (!server) return notify("_kiro.dev/mcp/server_init_failure", { serverName, error: "connection closed" });
    notify("_kiro.dev/mcp/server_initialized", { serverName });
    notify("_kiro.dev/mcp/server_initialized", { serverName });
    // Long enough for a client that does not wait to be caught at it.
    await sleep(80);
    isStarting = false;
    notify("_kiro.dev/commands/available", { commands: [], tools: [] });
  }

  async function prompt(id: unknown): Promise<void> {
    if (isStarting && !script.hello?.agentInfo) Deno.exit(70);
    const stopReason = await play(script, server, {
      update: (update) => notify("session/update", { update }),
      ask(request: JsonObject): Promise<void> {
        answered = Promise.withResolvers();
        // With the id of the open prompt, which a careless client takes for the end of the turn.
        send({ id, ...request });
        return answered.promise;
      },
      cancelled: cancelled.promise,
    });
    notify("_kiro.dev/metadata", METADATA);
    send({ id, result: { stopReason } });
  }

  for await (const line of readLines(stdinChunks(), Infinity)) {
    const message = JSON.parse(String(line));
    const { id, method, params } = message;
    note(script, { line, received: message });
    if (method === undefined) answered.resolve();
    else if (method === "initialize") {
      const agentInfo = { name: "Kiro CLI Agent", version: "2.32.0" };
      send({ id, result: { protocolVersion: 1, agentCapabilities: {}, authMethods: [], agentInfo, ...script.hello } });
    } else if (method === "session/new") {
      const models = { currentModelId: "auto", availableModels: [{ modelId: "auto" }, { modelId: "large" }] };
      send({ id, result: { sessionId: "s1", models, ...script.session } });
      if (params.mcpServers?.length && script.mount !== "ignore") mount(params.mcpServers.at(-1));
    } else if (method === "session/prompt") prompt(id);
    else if (method === "session/cancel" && id === undefined) !script.stubborn && cancelled.resolve();
    else if (id !== undefined) send({ id, result: {} });
  }
}

async function chat(script: KiroScript): Promise<void> {
  const asJson = Deno.args.includes("stream-json");
  const emit = (type: string, data: JsonObject): void => void (asJson && console.log(JSON.stringify({ type, data })));
  const server = Deno.args.includes("--agent") ? await mountProfile(script) : undefined;
  emit("runStarted", { payloadSchema: "acp", acpProtocolVersion: 1, ...script.hello });
  const stopReason = await play(script, server, {
    update(update: JsonObject): void {
      if (asJson) emit("sessionUpdate", { update });
      else if (isObject(update.content)) console.log(`\x1b[32m${update.content.text}\x1b[0m`);
      else console.error(`[tool] ${update.title ?? "status: Completed"}`);
    },
  });
  emit("metadata", METADATA);
  emit("runFinished", { status: "success", stopReason, finalText: "(all narration)" });
  await server?.close();
}

async function mountProfile(script: KiroScript): Promise<McpClient> {
  const name = Deno.args[Deno.args.indexOf("--agent") + 1];
  const path = join(Deno.env.get("HOME") ?? "", ".kiro", "agents", `${name}.json`);
  const profile = JSON.parse(readTextFile(path) ?? "{}");
  if (profile.name !== name) Deno.exit(4);
  const isRetry = readTextFile(`${path}.bak`) !== undefined;
  Deno.copyFileSync(path, `${path}.bak`);
  note(script, { profile, mode: Deno.statSync(path).mode });
  const fails = script.mount === "fail" || (script.mount === "fail-once" && !isRetry);
  const server = profile.mcpServers.gsdworkflow;
  for (const key in server.env) server.env[key] = expandVariables(server.env[key], (name) => Deno.env.get(name));
  return (fails ? undefined : await startMount(server)) ?? Deno.exit(3);
}
