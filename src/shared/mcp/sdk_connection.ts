// The only importer of the MCP SDK, which dispatches requests and carries their cancellation and progress.
import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import { isJSONRPCRequest, JSONRPCMessageSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { finishesWithin, sleep } from "../time.ts";
import type { Envelope } from "../tools/envelope.ts";
import { asObject, type JsonObject, quote } from "../values.ts";
import { VERSION } from "../version.ts";
import { capabilitiesOf } from "./handshake.ts";
import { errorReply, INVALID_PARAMS, INVALID_REQUEST, isRequestId, type RequestId } from "./json_rpc.ts";
import { ProjectTools } from "./project_tools.ts";
import type { ServerDefinition } from "./server_definition.ts";
import { ToolCalls } from "./tool_calls.ts";

export interface SdkConnection {
  /** Hands over a request. Waits only while too many are unanswered, which holds back a client that floods us. */
  request(id: RequestId, method: string, params: JsonObject): Promise<void>;
  notify(method: string, params: JsonObject): void;
  /** Hands over the client's response to a request of ours. */
  respond(message: JsonObject): void;
  /** Resolves when every request is answered. Calls that wait on an agent are cancelled first. */
  drain(): Promise<void>;
}

const MAX_OPEN_REQUESTS = 1000;
const CANCEL_GRACE_MS = 3000;
const ROOTS_TIMEOUT_MS = 5000;
const RESOURCE_NOT_FOUND = -32002;

/** @param initialize The parameters of the client's `initialize`, which has been answered already. */
export async function connectSdk(
  definition: ServerDefinition,
  initialize: JsonObject | undefined,
  send: (message: JsonObject) => Promise<void>,
): Promise<SdkConnection> {
  const open = new Map<RequestId, PromiseWithResolvers<void>>();
  const answers = (): Promise<void>[] => [...open.values()].map(({ promise }) => promise);
  const endOfInput = new AbortController();

  function settle(id: unknown): void {
    if (!isRequestId(id)) return;
    open.get(id)?.resolve();
    open.delete(id);
  }

  const tools = new ProjectTools(definition, () => listRoots(server, endOfInput.signal));
  const calls = new ToolCalls(() => tools.current());
  const server = createServer(definition, calls);
  const transport = await connectTransport(server, initialize);
  transport.send = (message) => {
    if (!("method" in message)) settle(message.id);
    return send(message);
  };

  function deliver(message: JsonObject): void {
    const parsed = JSONRPCMessageSchema.safeParse(message);
    if (parsed.success) transport.onmessage?.(parsed.data);
  }

  return {
    async request(id: RequestId, method: string, params: JsonObject): Promise<void> {
      while (open.size >= MAX_OPEN_REQUESTS) await Promise.race(answers());
      const request = { jsonrpc: "2.0", id, method, params };
      // The SDK would drop a malformed request without a reply. All but `_meta` has been checked already.
      if (!isJSONRPCRequest(request)) {
        return void send(errorReply(id, INVALID_REQUEST, '"params._meta" is malformed. Leave it out or correct it.'));
      }
      if (!open.has(id)) open.set(id, Promise.withResolvers());
      transport.onmessage?.(request);
    },
    notify(method: string, params: JsonObject): void {
      deliver({ jsonrpc: "2.0", method, params });
      // A cancelled request is never answered.
      if (method === "notifications/cancelled") settle(params.requestId);
      if (method === "notifications/roots/list_changed") tools.rootsChanged();
    },
    respond: deliver,
    async drain(): Promise<void> {
      // The SDK starts a handler a few microtasks after delivery.
      await sleep(0);
      endOfInput.abort();
      await calls.finish();
      await finishesWithin(Promise.all([...answers(), calls.settled()]), CANCEL_GRACE_MS);
    },
  };
}

type Transport = Parameters<Server["connect"]>[0];

/** Connects the SDK and replays `initialize`, so that it knows the client's capabilities. Its reply is dropped. */
async function connectTransport(server: Server, initialize: JsonObject | undefined): Promise<Transport> {
  const replied = Promise.withResolvers<void>();
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: () => Promise.resolve(replied.resolve()),
  };
  await server.connect(transport);
  const request = { jsonrpc: "2.0", id: 0, method: "initialize", params: initialize };
  if (initialize && isJSONRPCRequest(request)) {
    transport.onmessage?.(request);
    await replied.promise;
  }
  return transport;
}

/** The URIs of the client's roots. None if it has no such capability, fails or does not answer. */
async function listRoots(server: Server, endOfInput: AbortSignal): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  // The SDK cancels a request whenever its signal aborts, even one that has been answered.
  const pending = new AbortController();
  const abort = (): void => pending.abort();
  endOfInput.addEventListener("abort", abort);
  try {
    endOfInput.throwIfAborted();
    const { roots } = await server.listRoots(undefined, { signal: pending.signal, timeout: ROOTS_TIMEOUT_MS });
    return roots.map(({ uri }) => uri);
  } catch {
    return [];
  } finally {
    endOfInput.removeEventListener("abort", abort);
  }
}

function createServer(definition: ServerDefinition, calls: ToolCalls): Server {
  const server = new Server({ name: definition.name, version: VERSION }, { capabilities: capabilitiesOf(definition) });
  const { toResult = envelopeResult } = definition;
  // Not `setRequestHandler`: its schemas would answer bad arguments with a zod dump in place of our envelope.
  server.fallbackRequestHandler = async ({ method, params = {} }, { signal, sendNotification }) => {
    if (method !== "tools/call") return await answerLookup(definition, method, params);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const envelope = await calls.run(params.name, params.arguments, signal, (message) => {
      if (progressToken === undefined) return;
      sendNotification({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } });
    });
    return toResult(envelope);
  };
  return server;
}

/** The envelope goes in both fields, since each client shows the model only one of them. */
function envelopeResult(envelope: Envelope): JsonObject {
  return {
    content: [{ type: "text", text: JSON.stringify(envelope) }],
    structuredContent: envelope,
    ...!envelope.success && { isError: true },
  };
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
