// The client's side of the opening exchange, for checking that a server works.
import { asObject, isObject, type JsonObject } from "../values.ts";
import { VERSION } from "../version.ts";
import { PROTOCOL_VERSIONS } from "./handshake.ts";

export interface ServerSummary {
  name: string;
  version: string;
  tools: unknown[];
}

export interface ServerLink {
  /** Sends one line. */
  send(line: string): Promise<void>;
  /** Resolves to the response with this id. Rejects if the server ends first. */
  responseTo(id: number, method: string): Promise<JsonObject>;
}

/** Initializes a server and lists all its tools. @throws with what went wrong. */
export async function initializeAndList(clientName: string, { send, responseTo }: ServerLink): Promise<ServerSummary> {
  const post = (message: JsonObject): Promise<void> => send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  let id = 0;

  async function ask(method: string, params: JsonObject): Promise<JsonObject> {
    const [{ result, error }] = await Promise.all([responseTo(++id, method), post({ id, method, params })]);
    if (isObject(result)) return result;
    throw new Error(`The server refused ${method}: ${JSON.stringify(error)}`);
  }

  const clientInfo = { name: clientName, version: VERSION };
  const hello = await ask("initialize", { protocolVersion: PROTOCOL_VERSIONS[0], capabilities: {}, clientInfo });
  await post({ method: "notifications/initialized" });
  const tools: unknown[] = [];
  let cursor: unknown;
  do {
    const page = await ask("tools/list", { cursor });
    if (Array.isArray(page.tools)) tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  const { name = "unnamed", version = "unknown" } = asObject(hello.serverInfo);
  return { name: String(name), version: String(version), tools };
}
