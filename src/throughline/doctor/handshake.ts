import { readLines } from "../../shared/lines.ts";
import { initializeAndList, type ServerSummary } from "../../shared/mcp/client_handshake.ts";
import { MAX_LINE_BYTES } from "../../shared/mcp/json_rpc.ts";
import { startChild } from "../../shared/process/child.ts";
import type { CommandLine } from "../../shared/process/own_command.ts";
import { collect } from "../../shared/process/run_command.ts";
import { finishesWithin } from "../../shared/time.ts";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";

const TIMEOUT_S = 20;
const STDERR_BYTES = 600;
const STDERR_GRACE_MS = 1000;

/** Starts a server, initializes it, lists its tools and stops it. @throws with what went wrong. */
export async function handshake(
  [program, ...args]: CommandLine,
  place: { cwd: string; env: Record<string, string> },
): Promise<ServerSummary> {
  const child = startChild(program, args, { ...place, stdin: "piped" });
  const stderr = collect(child.process.stderr, STDERR_BYTES);
  const stdin = child.process.stdin.getWriter();
  const lines = readLines(child.process.stdout, MAX_LINE_BYTES);
  // A server that has stopped reading is reported by the answer that it does not give.
  const send = (line: string): Promise<void> => stdin.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});

  async function responseTo(id: number, method: string): Promise<JsonObject> {
    for (let next = await lines.next(); !next.done; next = await lines.next()) {
      const reply = typeof next.value === "string" ? tryParseJson(next.value) : undefined;
      if (isObject(reply) && reply.id === id && !("method" in reply)) return reply;
    }
    const [{ code }] = await Promise.all([child.exited, finishesWithin(stderr.done, STDERR_GRACE_MS)]);
    throw new Error(`It exited with code ${code} before it answered ${method}. ${stderr.output.text()}`.trim());
  }

  try {
    const greeting = initializeAndList("throughline-doctor", { send, responseTo });
    if (await finishesWithin(greeting, TIMEOUT_S * 1000)) return await greeting;
    throw new Error(`It did not answer within ${TIMEOUT_S} s.`);
  } finally {
    await child.stop();
  }
}
