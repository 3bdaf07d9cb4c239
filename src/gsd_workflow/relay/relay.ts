// One client and one GSD server, with lines passed between them as they were written.
import type { Line } from "../../shared/lines.ts";
import { INTERNAL_ERROR, parseMessage } from "../../shared/mcp/json_rpc.ts";
import { isShuttingDown, onShutdown } from "../../shared/process/shutdown.ts";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";
import type { Server } from "../discovery/findings.ts";
import type { EventLog } from "../events/event_log.ts";
import { notice } from "../notices.ts";
import type { Peer } from "../peer.ts";
import { isToolCall } from "./call_events.ts";
import type { Client } from "./client.ts";
import { type KeyOrigin, withIdentity } from "./idempotency.ts";
import { OpenRequests } from "./open_requests.ts";
import { startServer, stopServer } from "./server_process.ts";

/** Our exit code, or why the server never answered, with the requests that another must now answer. */
export type RelayEnd = { code: number } | { problem: string; unanswered: string[] };

export interface RelayOptions {
  server: Server;
  env: Record<string, string>;
  client: Client;
  log: EventLog;
  /** How long the server may take over its first answer. */
  silenceLimitMs: number;
}

/** Past this much that the server has not read, the client is made to wait. */
const MAX_BACKLOG_CHARS = 32 * 1024 * 1024;

export class Relay {
  readonly #options: RelayOptions;
  readonly #requests: OpenRequests;
  readonly #peer: Peer;
  readonly #silent = Promise.withResolvers<void>();
  /** The requests so far, until the server first answers. */
  #startUpRequests: string[] | undefined = [];
  #silenceTimer: ReturnType<typeof setTimeout> | undefined;
  #isAbandoned = false;
  #backlogChars = 0;

  /** @throws {ToolError} if the server cannot be started. */
  constructor(options: RelayOptions) {
    this.#options = options;
    this.#requests = new OpenRequests(options.log);
    this.#peer = startServer(options.server, options.env, (line, messages) => this.#fromServer(line, messages));
    options.log.append("mount", { source: options.server.source, serverPid: this.#peer.pid });
    options.client.onLine = (line) => this.#fromClient(line);
    const logged = this.#peer.ended.then(({ code, signal }) => options.log.append("exit", { code, signal }));
    onShutdown(() => logged);
  }

  async run(): Promise<RelayEnd> {
    let stopped: Promise<void> | undefined;
    this.#options.client.listen().then(() => stopped = this.#isAbandoned ? undefined : stopServer(this.#peer));
    const status = await Promise.race([this.#peer.ended, this.#silent.promise]);
    clearTimeout(this.#silenceTimer);
    if (isShuttingDown()) return { code: 0 };
    this.#isAbandoned = true;
    await (status ? stopped : this.#peer.stop(0, 500));

    const { wasSignalled } = this.#peer;
    const ending = status && !wasSignalled ? this.#peer.describeEnd(status) : undefined;
    const wasAskedToEnd = stopped !== undefined && (wasSignalled || status?.success);
    if (this.#startUpRequests && !(wasAskedToEnd && this.#startUpRequests.length === 0)) {
      const silence = status ? "before the end of input" : `within ${this.#options.silenceLimitMs} ms`;
      const problem = `GSD's server ${ending ?? `did not answer ${silence}.${this.#peer.describeStderr()}`}`;
      return { problem, unanswered: this.#startUpRequests };
    }
    const lost = this.#failOpenRequests(ending ?? "was stopped at the end of input.");
    if (wasAskedToEnd && (wasSignalled || lost === 0)) return { code: 0 };
    notice(`GSD's server ${ending} Reconnect this MCP server to start another.`);
    return { code: 1 };
  }

  #fromClient(line: Line): void | Promise<void> {
    const message = typeof line === "string" ? tryParseJson(line) : undefined;
    if (typeof line !== "string" || message === undefined) {
      // GSD's server would drop such a line without a word.
      const parsed = parseMessage(line);
      return parsed.kind === "invalid" ? void this.#options.client.send(JSON.stringify(parsed.reply)) : undefined;
    }
    const identified = isToolCall(message) ? withIdentity(line, message) : undefined;
    // Logged before it is sent, so that a call which reached GSD is never missing from the log.
    if (isObject(message)) this.#track(line, message, identified?.key);
    return this.#toServer(identified?.line ?? line);
  }

  #toServer(line: string): void | Promise<void> {
    this.#backlogChars += line.length;
    const sent = this.#peer.send(line).then(() => void (this.#backlogChars -= line.length));
    return this.#backlogChars > MAX_BACKLOG_CHARS ? sent : undefined;
  }

  /** @param key Given for a tool call. */
  #track(line: string, message: JsonObject, key?: KeyOrigin): void {
    if (message.method === "notifications/cancelled") this.#requests.cancel(message.params);
    if (message.method === undefined || message.id === undefined) return;
    if (this.#startUpRequests) {
      this.#startUpRequests.push(line);
      this.#silenceTimer ??= setTimeout(() => this.#silent.resolve(), this.#options.silenceLimitMs);
    }
    if (key) this.#requests.openCall(message, key);
    else this.#requests.open(message);
  }

  #fromServer(line: string, messages: JsonObject[]): void | Promise<void> {
    if (this.#isAbandoned) return;
    for (const message of messages) {
      if ("method" in message) continue;
      if (this.#startUpRequests) clearTimeout(this.#silenceTimer);
      this.#startUpRequests = undefined;
      // Logged before the client hears of it, so that no agent can end its turn ahead of the evidence.
      this.#requests.answer(message);
    }
    return this.#options.client.send(line);
  }

  #failOpenRequests(ending: string): number {
    const message = "The outcome of this request is unknown: check GSD's state before repeating it. " +
      `GSD's server ${ending}`;
    const { client } = this.#options;
    const fail = (id: unknown, message: string): void =>
      void client.send(JSON.stringify({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } }));
    const ids = this.#requests.ids();
    for (const id of ids) fail(id, message);
    // More may come while a slow client reads these.
    client.onLine = (line): void => {
      const late = parseMessage(line);
      if (late.kind === "request") fail(late.id, `This request was not sent. GSD's server ${ending}`);
    };
    return ids.length;
  }
}
