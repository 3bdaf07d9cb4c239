// The stdio loop. It answers the opening requests itself, so a client is ready before the SDK and zod are loaded.
import { type Line, readLines } from "../lines.ts";
import { stdinChunks } from "../stdio.ts";
import { type JsonObject, quote } from "../values.ts";
import { ClientOutput } from "./client_output.ts";
import { initializeResult } from "./handshake.ts";
import { errorReply, MAX_LINE_BYTES, METHOD_NOT_FOUND, parseMessage, resultReply } from "./json_rpc.ts";
import type { SdkConnection } from "./sdk_connection.ts";
import type { ServerDefinition } from "./server_definition.ts";

/** Serves MCP on stdin and stdout. Returns at the end of input, once the calls already received are answered. */
export async function serveMcp(
  server: ServerDefinition,
  input: AsyncIterable<Line> = readLines(stdinChunks(), MAX_LINE_BYTES),
): Promise<void> {
  const output = new ClientOutput();
  const send = (message: JsonObject): Promise<void> => output.send(JSON.stringify(message));
  let initialize: JsonObject | undefined;
  let sdk: SdkConnection | undefined;

  for await (const line of input) {
    const message = parseMessage(line);
    if (message.kind === "invalid") send(message.reply);
    if (message.kind === "notification") sdk?.notify(message.method, message.params);
    if (message.kind === "response") sdk?.respond(message.message);
    if (message.kind !== "request") continue;

    const { id, method, params } = message;
    if (method === "initialize") {
      initialize = params;
      send(resultReply(id, initializeResult(server, params)));
    } else if (method === "ping") send(resultReply(id, {}));
    else if (method === "tools/list") send(resultReply(id, { tools: server.listing }));
    else if (!methodsOf(server).includes(method)) {
      send(errorReply(id, METHOD_NOT_FOUND, `Method not found: ${quote(method)}. Call tools/list to see the tools.`));
    } else {
      sdk ??= await (await import("./sdk_connection.ts")).connectSdk(server, initialize, send);
      await sdk.request(id, method, params);
    }
  }
  await sdk?.drain();
  await output.flush();
}

function methodsOf({ loadPrompts, loadResources }: ServerDefinition): string[] {
  return [
    "tools/call",
    ...loadPrompts ? ["prompts/list", "prompts/get"] : [],
    ...loadResources ? ["resources/list", "resources/templates/list", "resources/read"] : [],
  ];
}
