// The stdio loop. It answers the opening requests itself, so a client is ready before the SDK and zod are loaded.
import { readLines } from "../lines.ts";
import { shutDown } from "../process/shutdown.ts";
import { LineWriter, stdinChunks } from "../stdio.ts";
import { type JsonObject, quote } from "../values.ts";
import { initializeResult } from "./handshake.ts";
import { errorReply, MAX_LINE_BYTES, METHOD_NOT_FOUND, parseMessage, resultReply } from "./json_rpc.ts";
import type { SdkConnection } from "./sdk_connection.ts";
import type { ServerDefinition } from "./server_definition.ts";

/** Serves MCP on stdin and stdout. Returns at the end of input, once the calls already received are answered. */
export async function serveMcp(server: ServerDefinition): Promise<void> {
  // No stack is ever shown, and capturing one for each missing file and each of the SDK's trial parses slows every call.
  Object.assign(Error, { stackTraceLimit: 0 });
  const output = new LineWriter(Deno.stdout);
  // A closed stdout means that the client has gone.
  const send = (message: JsonObject): Promise<void> => output.write(JSON.stringify(message)).catch(() => shutDown(0));
  let sdk: SdkConnection | undefined;

  for await (const line of readLines(stdinChunks(), MAX_LINE_BYTES)) {
    const message = parseMessage(line);
    if (message.kind === "invalid") send(message.reply);
    if (message.kind === "notification" && message.method === "notifications/cancelled") sdk?.cancel(message.params);
    if (message.kind !== "request") continue;

    const { id, method, params } = message;
    if (method === "initialize") send(resultReply(id, initializeResult(server, params)));
    else if (method === "ping") send(resultReply(id, {}));
    else if (method === "tools/list") send(resultReply(id, { tools: server.listing }));
    else if (!methodsOf(server).includes(method)) {
      send(errorReply(id, METHOD_NOT_FOUND, `Method not found: ${quote(method)}. Call tools/list to see the tools.`));
    } else {
      sdk ??= await (await import("./sdk_connection.ts")).connectSdk(server, send);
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
