import { PROTOCOL_VERSIONS } from "../../shared/mcp/handshake.ts";
import { finishesWithin } from "../../shared/time.ts";
import { isObject, type JsonObject, messageOf } from "../../shared/values.ts";
import { VERSION } from "../../shared/version.ts";
import { audit } from "../audit.ts";
import { type Mounted, projectFolder } from "../discovery/discover.ts";
import { EventLog, eventLogPath } from "../events/event_log.ts";
import { warn } from "../notices.ts";
import type { Peer } from "../peer.ts";
import { summariseTools } from "../relay/open_requests.ts";
import { startServer, stopServer } from "../relay/server_process.ts";
import { startUpLimitMs } from "../settings.ts";

export interface Probe {
  name: string;
  version: string;
  tools: number;
  hasCompletion: boolean;
}

/** Starts the server and lists its tools. Resolves to what it said, or to what went wrong. */
export async function probe(discovery: Mounted, env: Record<string, string>): Promise<Probe | string> {
  audit(discovery.server, new EventLog(eventLogPath(undefined, env, warn), projectFolder(discovery)));
  let onAnswer: (message: JsonObject) => void = () => {};
  let peer: Peer | undefined;
  try {
    const server = peer = startServer(discovery.server, env, (_line, messages) => messages.forEach(onAnswer));
    const died = server.ended.then((status) => Promise.reject(new Error(`GSD's server ${server.describeEnd(status)}`)));
    let lastId = 0;
    const ask = (method: string, params: JsonObject): Promise<JsonObject> => {
      const { promise, resolve, reject } = Promise.withResolvers<JsonObject>();
      const id = ++lastId;
      onAnswer = (message) => {
        if (message.id !== id || "method" in message) return;
        if (isObject(message.result)) resolve(message.result);
        else reject(new Error(`GSD's server refused ${method}: ${JSON.stringify(message.error)}`));
      };
      server.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
      return Promise.race([promise, died]);
    };
    const interview = interviewServer(server, ask);
    const limit = startUpLimitMs(env, warn);
    if (await finishesWithin(interview, limit)) return await interview;
    return `GSD's server did not answer within ${limit} ms.${server.lastWords()}`;
  } catch (error) {
    return messageOf(error);
  } finally {
    if (peer) await stopServer(peer);
  }
}

async function interviewServer(
  server: Peer,
  ask: (method: string, params: JsonObject) => Promise<JsonObject>,
): Promise<Probe> {
  const clientInfo = { name: "gsd-workflow", version: VERSION };
  const hello = await ask("initialize", { protocolVersion: PROTOCOL_VERSIONS[0], capabilities: {}, clientInfo });
  server.send(JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" }));
  const tools: unknown[] = [];
  let cursor: unknown;
  do {
    const page = await ask("tools/list", { cursor });
    if (Array.isArray(page.tools)) tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  const { name = "unnamed", version = "unknown" } = isObject(hello.serverInfo) ? hello.serverInfo : {};
  return { name: String(name), version: String(version), ...summariseTools({ tools }) };
}
