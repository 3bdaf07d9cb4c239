// The only importer of the MCP SDK, which dispatches requests and carries their cancellation and progress.
import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import { isJSONRPCNotification, isJSONRPCRequest, McpError } from "@modelcontextprotocol/sdk/types.js";
import { finishesWithin } from "../time.ts";
import { asObject, type JsonObject, quote } from "../values.ts";
import { VERSION } from "../version.ts";
import { capabilitiesOf } from "./handshake.ts";
import { errorReply, INVALID_PARAMS, INVALID_REQUEST, isRequestId, type RequestId } from "./json_rpc.ts";
import type { ServerDefinition } from "./server_definition.ts";
import { ToolCalls } from "./tool_calls.ts";

export interface SdkConnection {
  /** Hands over a request. Waits only while too many are unanswered, which holds back a client that floods us. */
  request(id: RequestId, method: string, params: JsonObject): Promise<void>;
  cancel(params: JsonObject): void;
  /** Resolves when every request is answered. Calls that wait on an agent are cancelled first. */
  drain(): Promise<void>;
}

const MAX_OPEN_REQUESTS = 1000;
const CANCEL_GRACE_MS = 3000;
const RESOURCE_NOT_FOUND = -32002;

/** @param send Is told whether the message answers the only open request. */
export async function connectSdk(
  definition: ServerDefinition,
  send: (message: JsonObject, isLastOwed?: boolean) => Promise<void>,
): Promise<SdkConnection> {
  const calls = new ToolCalls(await definition.loadTools());
  const open = new Map<RequestId, PromiseWithResolvers<void>>();

  function settle(id: unknown): void {
    if (!isRequestId(id)) return;
    open.get(id)?.resolve();
    open.delete(id);
  }

  const transport: Parameters<Server["connect"]>[0] = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send(message: JsonObject): Promise<void> {
      const isAnswer = !("method" in message);
      const sent = send(message, isAnswer && open.size === 1);
      if (isAnswer) settle(message.id);
      return sent;
    },
  };
  const server = createServer(definition, calls);
  await server.connect(transport);
  // `onmessage` would first try each request as two kinds of response, and those failures take a twentieth of a write.
  const dispatch: (request: JsonObject) => void = Reflect.get(server, "_onrequest").bind(server);

  const answers = (): Promise<void>[] => [...open.values()].map(({ promise }) => promise);
  return {
    async request(id: RequestId, method: string, params: JsonObject): Promise<void> {
      while (open.size >= MAX_OPEN_REQUESTS) await Promise.race(answers());
      if (!open.has(id)) open.set(id, Promise.withResolvers());
      const request = { jsonrpc: "2.0", id, method, params };
      // All but `_meta` has been checked already.
      if (params._meta === undefined || isJSONRPCRequest(request)) return dispatch(request);
      settle(id);
      await send(errorReply(id, INVALID_REQUEST, '"params._meta" is malformed. Leave it out or correct it.'));
    },
    cancel(params: JsonObject): void {
      const message = { jsonrpc: "2.0", method: "notifications/cancelled", params };
      if (!isJSONRPCNotification(message)) return;
      transport.onmessage?.(message);
      // A cancelled request is never answered.
      settle(params.requestId);
    },
    async drain(): Promise<void> {
      // The SDK starts a handler a few microtasks after delivery.
      await new Promise((resolve) => setTimeout(resolve));
      await calls.finish();
      await finishesWithin(Promise.all([...answers(), calls.settled()]), CANCEL_GRACE_MS);
    },
  };
}

function createServer(definition: ServerDefinition, calls: ToolCalls): Server {
  const server = new Server({ name: definition.name, version: VERSION }, {
    capabilities: capabilitiesOf(definition),
    // The default builds an Ajv instance, which only elicitation needs.
    jsonSchemaValidator: { getValidator: () => () => ({ valid: false, data: undefined, errorMessage: "unused" }) },
  });
  // Not `setRequestHandler`: its schemas would answer bad arguments with a zod dump in place of our envelope.
  server.fallbackRequestHandler = ({ method, params = {} }, { signal, sendNotification }) => {
    if (method !== "tools/call") return answerLookup(definition, method, params);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    return calls.run(params.name, params.arguments, signal, (message) => {
      if (progressToken === undefined) return;
      sendNotification({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } });
    });
  };
  return server;
}

async function answerLookup(definition: ServerDefinition, method: string, params: JsonObject): Promise<JsonObject> {
  if (method.startsWith("prompts/")) {
    const prompts = await definition.loadPrompts?.() ?? [];
    if (method === "prompts/list") return { prompts: prompts.map(({ text: _text, ...listed }) => listed) };
    const prompt = prompts.find(({ name }) => name === params.name);
    if (!prompt) throw new McpError(INVALID_PARAMS, `Unknown prompt ${quote(params.name)}. See prompts/list.`);
    const given = Object.entries(asObject(params.arguments));
    const text = prompt.text(Object.fromEntries(given.map(([name, value]) => [name, String(value ?? "")])));
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  }
  if (method === "resources/templates/list") return { resourceTemplates: [] };
  const resources = await definition.loadResources?.() ?? [];
  if (method === "resources/list") return { resources: resources.map(({ text: _text, ...listed }) => listed) };
  const resource = resources.find(({ uri }) => uri === params.uri);
  if (!resource) throw new McpError(RESOURCE_NOT_FOUND, `Unknown resource ${quote(params.uri)}. See resources/list.`);
  return { contents: [{ uri: resource.uri, mimeType: resource.mimeType, text: resource.text }] };
}
