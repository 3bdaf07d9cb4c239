// The only importer of the ACP SDK, which pairs requests with their answers and refuses the agent's unknown ones.
import { type AnyMessage, client, RequestError } from "@agentclientprotocol/sdk";
import type { CommandLine } from "../../shared/process/own_command.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { finishesWithin } from "../../shared/time.ts";
import { asObject, clip, isObject, type JsonObject, messageOf, tryParseJson } from "../../shared/values.ts";
import { notice } from "../notices.ts";
import { byLine, Peer } from "../peer.ts";
import { TurnError } from "./turn.ts";

export interface AcpHandlers {
  onNotification(method: string, params: JsonObject): void;
  /** Gives the option to select, or none to cancel. */
  onPermission(params: JsonObject): string | undefined;
}

export interface AcpConnection {
  readonly peer: Peer;
  /** Rejects with a `TurnError` when the agent exits. */
  readonly gone: Promise<never>;
  /** @throws {TurnError} if the agent refuses or exits. */
  request(method: string, params: JsonObject): Promise<JsonObject>;
  notify(method: string, params: JsonObject): void;
}

/** How long an answer that the agent wrote just before it exited may take through the SDK. */
const LAST_ANSWER_MS = 200;

/** @throws {ToolError} if the agent cannot be started. */
export function connectAgent(command: CommandLine, handlers: AcpHandlers): AcpConnection {
  const incoming = new TransformStream<AnyMessage, AnyMessage>();
  const toSdk = incoming.writable.getWriter();
  const peer = new Peer(command, {
    readStdout: byLine((line) => {
      const message = tryParseJson(line);
      if (!isMessage(message)) return notice(`agent: ${clip(redactText(line), 500)}`);
      if (!("method" in message) || "id" in message) return void toSdk.write(message).catch(() => {});
      // Not through the SDK: its schema rejects updates of unknown kinds, and kiro's without a title.
      handlers.onNotification(message.method, asObject(message.params));
    }),
  });
  const { agent } = client({ name: "gsd-workflow" })
    .onRequest("session/request_permission", asObject, ({ params }) => {
      const optionId = handlers.onPermission(params);
      return { outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId } };
    })
    .connect({
      readable: incoming.readable,
      writable: new WritableStream({ write: (message) => peer.send(JSON.stringify(message)) }),
    });

  const gone = peer.ended.then((status) => {
    throw new TurnError("failure", `The agent ${peer.describeEnd(status)}`);
  });
  gone.catch(() => {});
  return {
    peer,
    gone,
    request(method: string, params: JsonObject): Promise<JsonObject> {
      const answer = agent.request(method, params).then(asObject, (error: unknown) => {
        const data = error instanceof RequestError && error.data
          ? ` ${clip(redactText(JSON.stringify(error.data)), 500)}`
          : "";
        throw new TurnError(
          "failure",
          `The agent refused ${method}: ${messageOf(error)}${data}.${peer.describeStderr()}`,
        );
      });
      return Promise.race([
        answer,
        peer.ended.then(async () => await finishesWithin(answer, LAST_ANSWER_MS) ? answer : gone),
      ]);
    },
    notify: (method, params) => void agent.notify(method, params).catch(() => {}),
  };
}

function isMessage(value: unknown): value is AnyMessage {
  return isObject(value) && (typeof value.method === "string" || ("id" in value && !("method" in value)));
}
