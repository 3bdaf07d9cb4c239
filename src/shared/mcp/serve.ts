// The stdio loop. It answers the opening requests itself, so a client is ready before the SDK and zod are loaded.
import { pumpLines } from "../pump.ts";
import { stdinSource } from "../stdio.ts";
import { type JsonObject, quote } from "../values.ts";
import { ClientOutput } from "./client_output.ts";
import { initializeResult } from "./handshake.ts";
import { errorReply, MAX_LINE_BYTES, METHOD_NOT_FOUND, parseMessage, resultReply } from "./json_rpc.ts";
import type { SdkConnection } from "./sdk_connection.ts";
import type { ServerDefinition } from "./server_definition.ts";

/** Serves MCP on stdin and stdout. Returns at the end of input, once the calls already received are answered. */
export async function serveMcp(server: ServerDefinition): Promise<void> {
  // No stack is ever shown, and capturing one for each missing file and each of the SDK's trial parses slows every call.
  Object.assign(Error, { stackTraceLimit: 0 });
  const output = new ClientOutput();
  let isClientWaiting = false;
  let sdk: SdkConnection | undefined;

  async function send(message: JsonObject, isLastOwed: boolean = false): Promise<void> {
    await output.send(JSON.stringify(message), isLastOwed && isClientWaiting);
  }

  await pumpLines(stdinSource(), MAX_LINE_BYTES, async (line, cameAlone) => {
    isClientWaiting = cameAlone;
    const message = parseMessage(line);
    if (message.kind === "invalid") send(message.reply);
    if (message.kind === "notification" && message.method === "notifications/cancelled") sdk?.cancel(message.params);
    if (message.kind !== "request") return;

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
  });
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
