// What a thread may do by itself with a line from the client, or from the server.
import { ReusingEncoder } from "../../../shared/lines.ts";
import { isRequestId } from "../../../shared/mcp/json_rpc.ts";
import { type BlockingSource, writeAllSync } from "../../../shared/stdio.ts";
import { isObject, tryParseJson } from "../../../shared/values.ts";
import type { EventLog } from "../../events/event_log.ts";
import { describeCall, isToolCall, logCall, logResult } from "../call_events.ts";
import { withIdentity } from "../idempotency.ts";
import type { Permit } from "./permit.ts";
import { reopen, type ServerPipes } from "./server_pipes.ts";

export interface Lane {
  /** @param name Of the pipe to read, for a lane that has a choice. */
  source(name?: string): BlockingSource;
  /** Says whether the line was passed on, or gives the error from writing it to the client. */
  pass(line: string): boolean | Error;
  close(): void;
}

/** What an empty pipe of the least size holds. The relay waits for our write to the server, so that must never block. */
export const MAX_PASSED_BYTES = 4096;

export const LANES = { calls: callLane, answers: answerLane };

const encoder = new ReusingEncoder();

function callLane({ stdin }: ServerPipes, permit: Permit, log: EventLog): Lane {
  const server = reopen(stdin, { write: true });
  const pass = (text: string): boolean => {
    const callNumber = permit.offered;
    if (!callNumber) return false;
    const message = tryParseJson(text);
    if (!isToolCall(message) || !isRequestId(message.id)) return false;
    const { id } = message;
    const { line, key } = withIdentity(text, message);
    const bytes = encoder.encode(`${line}\n`);
    const call = describeCall(message, callNumber);
    return bytes.length <= MAX_PASSED_BYTES && permit.use({ id, callNumber, call }, () => {
      try {
        writeAllSync(server, bytes);
      } catch {
        // A server that no longer reads is noticed by its exit.
      }
      logCall(log, call, key);
    });
  };
  // While the pipe is open here, the server sees no end to its own input.
  return { source: () => Deno.stdin, pass, close: () => server.close() };
}

function answerLane({ outputs }: ServerPipes, permit: Permit, log: EventLog): Lane {
  const files = new Map(outputs.map((pipe) => [pipe.name, reopen(pipe, { read: true })]));
  const source = (name: string = ""): BlockingSource => {
    const file = files.get(name);
    if (!file) throw new Error(`The server has no output named "${name}".`);
    return file;
  };
  const pass = (line: string): boolean | Error => {
    const message = tryParseJson(line);
    if (!isObject(message) || "method" in message || !("result" in message || "error" in message)) return false;
    if (!permit.renew(message.id, (call) => logResult(log, call, message))) return false;
    try {
      writeAllSync(Deno.stdout, encoder.encode(`${line}\n`));
      return true;
    } catch (error) {
      return error as Error;
    } finally {
      permit.noteDelivery();
    }
  };
  return { source, pass, close: () => files.forEach((file) => file.close()) };
}
