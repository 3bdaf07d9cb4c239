import { initializeAndList } from "../../shared/mcp/client_handshake.ts";
import { finishesWithin } from "../../shared/time.ts";
import { type JsonObject, messageOf } from "../../shared/values.ts";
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
    const handshake = initializeAndList("gsd-workflow", {
      send: (line) => server.send(line),
      responseTo(id: number): Promise<JsonObject> {
        const { promise, resolve } = Promise.withResolvers<JsonObject>();
        onAnswer = (message) => message.id === id && !("method" in message) && resolve(message);
        return Promise.race([promise, died]);
      },
    });
    const limit = startUpLimitMs(env, warn);
    if (!await finishesWithin(handshake, limit)) {
      return `GSD's server did not answer within ${limit} ms.${server.describeStderr()}`;
    }
    const { name, version, tools } = await handshake;
    return { name, version, ...summariseTools({ tools }) };
  } catch (error) {
    return messageOf(error);
  } finally {
    if (peer) await stopServer(peer);
  }
}
